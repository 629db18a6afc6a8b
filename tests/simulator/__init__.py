"""The real ledger, replica and table on a fake clock, network and disk. A seed replays a run."""
