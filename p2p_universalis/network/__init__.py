"""Discovery, pairing and encrypted links. Knows nothing about games; see protocol/network.md."""
