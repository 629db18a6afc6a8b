"""The terminal interface: `app.run` opens the lobby or a table."""
