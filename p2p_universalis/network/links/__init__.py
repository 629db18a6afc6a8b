"""Encrypted connections between two keys: sockets, TLS, the handshake and frames."""
