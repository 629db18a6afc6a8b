"""Speed and memory of the real program on long games. Run it with `python -m tests.benchmark`."""
