"""The first screen: tables nearby, saved games, and the ways to start one."""
