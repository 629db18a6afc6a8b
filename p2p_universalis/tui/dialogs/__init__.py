"""The dialogs for what is no move: inviting, files, branching and checking the network."""
