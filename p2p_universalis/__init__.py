"""An unofficial peer-to-peer terminal client for the storytelling game Universalis."""
