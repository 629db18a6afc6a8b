"""Seats for phones and a big screen for the room, served by this laptop."""
