"""Screens for reading the game: the book, the ledger, the notebook and the like."""
