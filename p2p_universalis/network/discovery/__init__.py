"""Finding tables on the local network, and announcing our own, by mDNS."""
