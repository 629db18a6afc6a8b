"""Keeps every player's copy of a game equal: Automerge documents over a SQLite store.

protocol/replica.md describes what travels. Entries are opaque here; the host judges them.
"""
