"""A move goes in, and the values that the sums of its `chance/3` weights can take come out, as facts for an entry.

The grounder would otherwise make a rule for every sum of any of the weights: thousands, where worlds give a dozen.
"""

from collections import Counter
from functools import lru_cache
from itertools import compress

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of, sliced
from pyreason.engine.rules.vocabulary import CHANCE, HEARING, LOGGED, ME, in_use, only_answers_count
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Term

_MOST_DISTRIBUTIONS, _CONFLICTS = 2_000, 20_000


def sum_facts(rules: Rules, seating: tuple[Term, ...], step: int, move: Term, answer: Term) -> list[Term]:
    """None at all where the values cannot be told from the header; the entry is then grounded in full."""
    totals, shares = set(), set()
    for weights in _distributions(rules, seating, move):
        totals.add(weights.total())
        own = {weights[answer]}
        if in_use(rules, seating) & HEARING:  # what I heard may stand for any of the answers
            own = {0}
            for weight in weights.values():
                own |= {share + weight for share in own}
        shares |= own
    return [
        (name, step, each) for name, sums in (("_made_total", totals), ("_made_share", shares)) for each in sorted(sums)
    ]


@lru_cache(maxsize=1024)
def _distributions(rules: Rules, seating: tuple[Term, ...], move: Term) -> list[Counter[Term]]:
    """Each way in which some world weighs the move's answers."""
    if CHANCE in outline_of(rules).following([LOGGED, ME]) or not only_answers_count(rules):
        return []
    program = ground(sliced(rules, [CHANCE]), [*seating, ("asked", move)])
    atoms = {
        (answer, weight): literal
        for (own, answer, weight), literal in program.atoms(*CHANCE).items()
        if own == move and isinstance(weight, int) and weight > 0
    }
    try:
        truth = Solver(program, atoms.values()).listing((), _MOST_DISTRIBUTIONS + 1, _CONFLICTS)
    except OutOfBudgetError:
        return []
    if truth.shape[1] > _MOST_DISTRIBUTIONS:
        return []
    return [sum((Counter({answer: weight}) for answer, weight in compress(atoms, true)), Counter()) for true in truth.T]
