"""Joining a table by a spoken code, which both ends prove without sending it."""
