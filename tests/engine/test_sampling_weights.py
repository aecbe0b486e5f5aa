"""Weights far outside the range of floats, and weights of 0, in every backend that takes weights."""

import pytest

from benchmarks.measure import program_of
from pyreason.engine.reasoning import BY_CLINGO, COLUMNS, DIAGRAM, SAMPLING, Problem, first_to_count, reason
from pyreason.errors import LogError

ONE_OF_FOUR = "{ holds(a,1..4) } = 1. weight(odds,I,1) :- holds(a,I)."
SCALED = {
    "huge": ("weight((I,N),2000000000,1) :- holds(a,I), N = 1..50.", [0.1, 0.2, 0.3, 0.4]),
    "tiny": ("weight((I,N),1,2000000000) :- holds(a,I), N = 1..50.", [0.1, 0.2, 0.3, 0.4]),
    "huge, then tiny": (
        """{ holds(b,1) }. :- holds(b,1), holds(a,1..2). :- not holds(b,1), holds(a,3..4).
        weight(up(N),2000000000,1) :- holds(a,3..4), N = 1..50.
        weight(down(N),1,2000000000) :- holds(b,1), N = 1..50.""",
        [0.1, 0.2, 0.3, 0.4],
    ),
    "0 is less than tiny": (
        "weight(none,0,1) :- holds(a,4). weight(N,1,2000000000) :- not holds(a,4), N = 1..50.",
        [1 / 6, 2 / 6, 3 / 6, 0],
    ),
}


@pytest.mark.parametrize("backend", [DIAGRAM, COLUMNS, BY_CLINGO, SAMPLING], ids=lambda each: each.name)
@pytest.mark.parametrize("case", SCALED)
def test_odds_do_not_depend_on_the_scale(backend, case):
    rules, odds = SCALED[case]
    problem = Problem(program_of(f"{ONE_OF_FOUR} {rules}"))
    knowledge = first_to_count(problem, [backend])
    tallies = knowledge.tally([problem.program.literal(("holds", "a", item)) for item in range(1, 5)])
    assert [tally.p for tally in tallies] == pytest.approx(odds, abs=knowledge.error + 1e-9)
    assert [tally.state for tally in tallies] == ["open"] * 4
    assert knowledge.error < 0.02
    assert knowledge.secrets().likeliest[0].p == pytest.approx(max(odds), abs=knowledge.error + 1e-9)


def test_a_hundred_heavy_cells():
    knowledge = reason(program_of("{ holds(1..10,1..11) }. weight((P,I),1000,1) :- holds(P,I)."))
    assert knowledge.tally([knowledge.program.literal(("holds", 10, 11))])[0].p == pytest.approx(1000 / 1001)
    drawn = knowledge.columns(2000)
    assert drawn.odds(drawn.bits).mean() == pytest.approx(1000 / 1001, abs=5e-4)


@pytest.mark.parametrize(
    "rule", ["weight(all,0,1).", "weight(I,0,3) :- holds(a,I).", "weight(x,0,1) :- holds(a,1). :- not holds(a,1)."]
)
def test_worlds_that_all_weigh_nothing_have_no_odds(rule):
    with pytest.raises(LogError, match="weighs nothing"):
        reason(program_of(f"{ONE_OF_FOUR} {rule}"))
