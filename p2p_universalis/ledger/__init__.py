"""Signed entries, which line of them is the story, and sealed rounds. Pure, on the rules."""
