"""The live game on one laptop: the one API that every front end uses.

`session.Session` opens a game. Its `table` is what all viewers share, and each of its `views` is
one seat or spectator, through which moves are played. `game_loop.GameLoop` runs underneath.
"""
