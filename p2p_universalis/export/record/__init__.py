"""The open record: a signed game, unencrypted, as Automerge documents (protocol/record.md)."""
