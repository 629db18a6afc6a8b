"""Rough handling: awkward disks and terminals, a monkey at the keys, and fuzzed parsers."""
