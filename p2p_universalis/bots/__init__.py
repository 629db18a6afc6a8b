"""Automatic players: the tutorial's companions, and those of tests and benchmarks."""
