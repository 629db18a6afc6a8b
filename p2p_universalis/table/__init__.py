"""One player's live game: the one API that every front end uses.

`session.Session` opens a game (host, join, resume, one laptop); its `table` is what is played on.
"""
