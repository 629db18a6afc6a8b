"""Installing with no internet: gathering a kit, and sharing it on the LAN."""
