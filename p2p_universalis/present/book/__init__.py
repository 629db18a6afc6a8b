"""The book of a game: what is exported, and the sections that are read on the screen."""
