"""`python -m tests.search`: the deeper searches. `python -m tests.search 3 "a b" 3`: any other."""

import sys
import time

from tests.search.searches import DEEP, QUICK, honest

searches = QUICK | DEEP
if sys.argv[1:]:
    seats, moves, epochs = sys.argv[1:]
    searches = {f"{seats} seats, {moves}, {epochs} epochs": honest(int(seats), moves, int(epochs))}
for name, search in searches.items():
    began = time.process_time()
    states = search()
    print(f"{name}: {states:,} states hold ({time.process_time() - began:.0f} s)", flush=True)
