"""Games that choose something else than holds/2, and derive the cells from it."""

from collections import Counter
from itertools import islice, product

import clingo
import numpy as np
import pytest

import pyreason
from benchmarks.measure import program_of
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import Problem
from pyreason.engine.solving.solver import Solver
from pyreason.engine.worlds import Worlds, at_least, unpack
from tests.engine.programs import odds_of, random_program, weighted_worlds

SHIPS = """
cell(1..4, 1..4). ship(1..2).
{ at(S, R, C, across) : cell(R, C), C < 4; at(S, R, C, down) : cell(R, C), R < 4 } = 1 :- ship(S).
covers(S, R, C..C + 1) :- at(S, R, C, across).
covers(S, R..R + 1, C) :- at(S, R, C, down).
:- covers(1, R, C), covers(2, R, C).
holds(R, C) :- covers(_, R, C).
"""


def few_answer_sets(text):
    """None are given where there are many."""
    control = clingo.Control(["0", "--warn=none"])
    control.add(text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        found = [model.symbols(atoms=True) for model in islice(models, 60)]
    return [set(map(str, atoms)) for atoms in found] if len(found) < 60 else []


@pytest.mark.slow
def test_an_atom_counts_in_a_world_if_one_of_its_answer_sets_has_it():
    ways = Counter()
    for seed in range(400):
        text = random_program(seed)
        program, worlds = program_of(text), {}
        for atoms in few_answer_sets(text):
            worlds.setdefault(frozenset(atoms & program.world_atoms.keys()), set()).update(atoms)
        if worlds and program.world_atoms:
            truth = np.array([[name in world for world in worlds] for name in program.world_atoms])
            columns = Worlds.from_truth(list(program.world_atoms), truth)
            evaluator = Evaluator(program, list(program.literals.values()))
            expected = [[name in atoms for atoms in worlds.values()] for name in program.literals]
            assert unpack(evaluator(columns), columns.size).tolist() == expected, text
            ways[evaluator.direct, evaluator.settled_in(columns), evaluator.needs_clingo(columns)] += 1
    assert len(ways) == 4
    assert min(ways.values()) >= 3


@pytest.mark.parametrize("weights", [(), (1,), (1, 1, 1, 1, 1), (3, 1, 0, 7, 2), (8, 8, 1)])
def test_weighing_columns(weights):
    settings = list(product((0, 1), repeat=len(weights)))
    columns = [sum(setting[at] << world for world, setting in enumerate(settings)) for at in range(len(weights))]
    for bound in range(-1, sum(weights) + 3):
        expected = sum(int(np.dot(setting, weights) >= bound) << world for world, setting in enumerate(settings))
        assert at_least(bound, weights, 2 ** len(settings) - 1, columns) == expected


@pytest.mark.parametrize(
    "deal",
    [
        "{ word(0..7) } = 1. holds(B, W / 2 ** B \\ 2) :- word(W), cell(bit, B). low :- word(0..1).",
        "holds(bit, B) | -holds(bit, B) :- cell(bit, B). low :- -holds(bit, 1), -holds(bit, 2).",
        "{ holds(bit, B); off(B) } = 1 :- cell(bit, B). low :- off(1), off(2).",
    ],
)
def test_choices_that_a_world_settles_are_not_put_to_clingo(write, monkeypatch, deal):
    monkeypatch.delattr(Solver, "possible")
    rules = "cell(bit, 0..2). secret(low) :- low. move(look). answer(look, y) :- low. answer(look, n) :- not low."
    write("own.lp", rules + deal)
    (move,) = pyreason.loads("game: own.lp").advise().to_dict()["moves"]
    assert move["score"] == pytest.approx(0.811278)  # the entropy of one in four


def test_an_answer_that_each_move_chooses_is_not_put_to_clingo(write, monkeypatch):
    monkeypatch.delattr(Solver, "possible")
    rules = "cell(dial, 1..4). { holds(dial, N) : cell(dial, N) } = 1. move(hint(1..20)).\n"
    write("own.lp", rules + "{ answer(M, isnt(N)) : cell(dial, N), not holds(dial, N) } = 1 :- asked(M).")
    assert pyreason.loads("game: own.lp").advise().to_dict()["moves"][0]["score"] == pytest.approx(np.log2(4 / 3))


def test_placements_that_cover_the_same_squares_are_one_world():
    program, worlds = program_of(SHIPS), weighted_worlds(SHIPS)
    listed = Problem(program).candidates.all_worlds(10**6)
    assert listed.size == len(worlds) == 215
    assert {frozenset(listed.atoms_of(index)) for index in range(listed.size)} == worlds.keys()


def test_a_sample_weighs_each_world_once_however_many_placements_give_it(monkeypatch):
    monkeypatch.setattr("pyreason.engine.sampling.importance._WANTED", 3_000)
    text = SHIPS + ":- not holds(2, 2). :- not holds(2, 3)."
    program, odds = program_of(text), odds_of(weighted_worlds(text))
    sampler = Problem(program).sampler
    knowledge = sampler.sample()
    sample, error = knowledge.sample, knowledge.error
    assert sampler.about == pytest.approx(len(weighted_worlds(text)), rel=0.2)
    assert sample.odds(sample.bits) == pytest.approx([odds[name] for name in sample.rows], abs=error)


def test_advice_knows_which_hidden_choices_the_log_rules_out(write):
    rules = "cell(coin, (heads; tails)). { holds(coin, S) : cell(coin, S) } = 1. { blind }. move(look; test).\n"
    rules += "answer(test, blind) :- blind. answer(test, sighted) :- not blind.\n"
    write("own.lp", rules + "answer(look, S) :- holds(coin, S), not blind. answer(look, dark) :- blind.")
    best = pyreason.loads("game: own.lp\ntest: sighted").advise().to_dict()["moves"][0]
    assert (best["move"], best["score"]) == ("look", pytest.approx(1))


@pytest.mark.parametrize("rule", ["secret(R) :- at(1, R, _, _).", "weight(edge, 2, 1) :- at(1, 1, _, across)."])
def test_check_finds_a_secret_or_a_weight_that_no_world_settles(cli, write, rule):
    (fault,) = cli("rules", "check", write("own.lp", f"{rule}{SHIPS}"), "--json").json["faults"]
    assert (fault["severity"], fault["line"], "derive a detail/1" in fault["cause"]) == ("warning", 1, True)
    settled = f"{rule}{SHIPS} detail(at(R, C, Way)) :- at(1, R, C, Way)."
    assert cli("rules", "check", write("own.lp", settled), "--json").json["faults"] == []
