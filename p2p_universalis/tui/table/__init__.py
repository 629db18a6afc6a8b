"""The table screen. Each folder is one pane, and `screen` puts them together."""
