"""Placement games, counted by cases and matrix products, against plain clingo and a published count."""

import random
from collections import Counter

import numpy as np
import pytest

from benchmarks.measure import program_of
from pyreason.engine.counting import pieces as module
from pyreason.engine.counting.linear import linearise
from pyreason.engine.counting.pieces import placed
from pyreason.engine.solving.solver import NoWorldError, OutOfBudgetError
from tests.engine.programs import odds_of, weighted_worlds

FLEET = """
    spot(S,across(1..N-L+1,1..N); S,down(1..N,1..N-L+1)) :- ship(S,L), size(N).
    covers(S,across(X,Y),X..X+L-1,Y) :- spot(S,across(X,Y)), ship(S,L).
    covers(S,down(X,Y),X,Y..Y+L-1) :- spot(S,down(X,Y)), ship(S,L).
    { at(S,P) : spot(S,P) } = 1 :- ship(S,_).
    on(S,X,Y) :- at(S,P), covers(S,P,X,Y).
    holds(X,Y) :- on(_,X,Y)."""
SHOWN = "detail(at(S,P)) :- at(S,P)."
APART = (
    ":- on(S,X,Y), on(T,X,Y), S < T.",
    ":- size(N), X = 1..N, Y = 1..N, 2 { on(S,X,Y) }.",
    "clash :- at(S,P), at(T,Q), S < T, covers(S,P,X,Y), covers(T,Q,X,Y). :- clash.",
)


def sea(size, lengths, *rules):
    return f"size({size}). {' '.join(f'ship({n},{each}).' for n, each in enumerate(lengths))} {FLEET} {' '.join(rules)}"


def knowledge_of(text):
    program = program_of(text)
    return placed(program, linearise(program.circuit, program.world_atoms.values()))


def random_sea(seed):
    chance = random.Random(seed)
    lengths = chance.choice([(3, 2), (3, 2, 2), (4, 3, 3, 2), (4, 4, 3, 3), (4, 3, 3, 2, 2)])

    def square():
        return f"{chance.randint(1, 4)},{chance.randint(1, 4)}"

    evidence = [
        f":- holds({square()}).",
        f":- not holds({square()}).",
        f":- not holds({square()}).",
        f":- holds({square()}), not holds({square()}).",
        f":- not 2 {{ holds({square()}); holds({square()}); on(1,{square()}) }}.",
        f":- #sum {{ 3,a : on(0,{square()}); 2,b : on(1,{square()}); -2,c : holds({square()}) }} = 2.",
        "holds(a,b) :- 3 { on(S,X,1) }.",
        ":- at(0,P), at(1,Q), P > Q.",
        ":- on(0,X,Y), on(1,X+1,Y).",
        "holds(water(X),Y) :- X = 1..4, Y = 1..4, not holds(X,Y).",
    ]
    return sea(4, lengths, chance.choice(APART), *chance.sample(evidence, 4), SHOWN * (seed % 3 > 0))


def test_counts_and_worlds_are_clingos():
    counted = 0
    for seed in range(12):
        text = random_sea(seed)
        try:
            knowledge = knowledge_of(text)
        except (NoWorldError, OutOfBudgetError):
            continue
        counted += 1
        worlds, atoms = weighted_worlds(text), knowledge.program.world_atoms
        counts, listing = Counter(atom for world in worlds for atom in world), knowledge.columns(10**6)
        assert knowledge.worlds == listing.size == len(worlds), seed
        assert [tally.worlds for tally in knowledge.tally(list(atoms.values()))] == [counts[name] for name in atoms]
        assert {frozenset(listing.atoms_of(each)) for each in range(0, listing.size, 20)} <= worlds.keys()
    assert counted >= 11


def test_more_than_five_pieces():
    rooks = "{ holds(P,1..8) } = 1 :- P = 1..7. :- I = 1..8, 2 { holds(P,I) }. :- not holds(1,1), not holds(2,2)."
    assert knowledge_of(rooks).worlds == 2 * 5040 - 720


def test_the_fleets_of_the_usual_game():
    assert knowledge_of(sea(10, (5, 4, 3, 3, 2), APART[1], SHOWN)).worlds == 2 * 15_046_987_768


def test_draws_follow_the_counts():
    knowledge = knowledge_of(sea(6, (4, 3, 3, 2), APART[0], SHOWN, ":- not holds(2,2). :- not holds(5,3)."))
    drawn = knowledge.columns(20_000, seed=3)
    odds = [tally.p for tally in knowledge.tally(list(knowledge.program.world_atoms.values()))]
    assert (drawn.size, drawn.complete) == (20_000, False)
    assert np.abs(drawn.odds(drawn.bits) - odds).max() < 0.012


def test_fleets_on_the_same_squares_are_drawn_as_one_world(monkeypatch):
    monkeypatch.setattr(module, "_MOST_LISTED", 0)
    text = sea(4, (3, 2, 2), APART[0], ":- not holds(2,2). :- on(0,1,1).")
    knowledge, odds = knowledge_of(text), odds_of(weighted_worlds(text))
    atoms = knowledge.program.world_atoms
    assert knowledge.error <= 0.005
    stated = [tally.p for tally in knowledge.tally(list(atoms.values()))]
    assert stated == pytest.approx([odds[name] for name in atoms], abs=knowledge.error)


@pytest.mark.parametrize("rule", ["", f"{APART[0]} weight(a,2,1) :- holds(1,1)."])
def test_what_it_cannot_count_is_declined(rule):
    with pytest.raises(OutOfBudgetError):
        knowledge_of(sea(4, (3, 2, 2), SHOWN, rule))
