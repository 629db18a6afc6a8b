"""Format 2: seats vote on the line, and what is final stays (protocol/finality.md)."""
