"""The long run: `python -m tests.engine.differential PROGRAMS [FIRST_SEED]`. The dearer checks take a share of them."""

import sys
from collections import Counter

from pyreason.engine.ground import sandbox
from tests.engine.differential.checks import clue, conditions, counting, plain, questions, run, sampling, werewolf


def run_here(worker, activity, job, *arguments, meanwhile=lambda: None):
    """These programs need no sandbox, and the way there and back would take as long as the work."""
    meanwhile()
    return job(*arguments)


sandbox.Worker.run = run_here
programs, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
reached, failures = Counter(), 0
shares = {counting: 1, questions: 100, conditions: 100, plain: 200, clue: 200, werewolf: 1000, sampling: 2000}
for check, every in shares.items():
    print(f"{check.__name__}...", file=sys.stderr)
    for failure in run(check, range(first, first + programs, every), reached):
        failures += 1
        print(failure, flush=True)
print(*(f"{times:8,} {what}" for what, times in sorted(reached.items())), f"{failures:8,} differences", sep="\n")
sys.exit(bool(failures))
