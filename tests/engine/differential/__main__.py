"""The long run: `python -m tests.engine.differential PROGRAMS [FIRST_SEED]`. The dearer checks take a share of them."""

import sys
from collections import Counter

from tests.engine.differential.checks import clue, counting, questions, run, sampling, werewolf

programs, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
reached, failures = Counter(), 0
for check, every in ((counting, 1), (questions, 50), (clue, 100), (werewolf, 250), (sampling, 1000)):
    for failure in run(check, range(first, first + programs, every), reached):
        failures += 1
        print(failure, flush=True)
print(*(f"{times:8,} {what}" for what, times in sorted(reached.items())), f"{failures:8,} differences", sep="\n")
sys.exit(bool(failures))
