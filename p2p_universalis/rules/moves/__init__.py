"""Every move, in a file for each area of the game: its fields, events, rule, price and offers."""
