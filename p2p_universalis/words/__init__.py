"""Everything the program says, in English and Russian."""
