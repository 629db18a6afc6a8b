"""Screens for reading the game: the book, the coins, the notebook and the like."""
