"""The data folder: seat files, the SQLite store, settings, and writing files whole."""
