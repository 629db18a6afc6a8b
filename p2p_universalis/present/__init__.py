"""What any screen shows and offers, as plain data in the viewer's language.

A front end makes a `viewer.Viewer`, draws what the functions here return for it, and hands what the
player types or picks to a `dispatcher.Dispatcher`. `msgspec.json` can encode all that they return.
"""
