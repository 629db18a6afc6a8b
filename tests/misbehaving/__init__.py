"""A modified client with a real seat, against honest tables that the tests start themselves."""
