"""`ask`, `why` with a condition, and `worlds`, against clingo alone and against odds worked by hand."""

import random
from collections import Counter, defaultdict
from math import comb

import clingo
import pytest

import pyreason
from benchmarks.measure import plain_program
from pyreason.engine.counting import conditioning
from pyreason.engine.solving.solver import OutOfBudgetError
from tests.analysis.checks import CLUE
from tests.support import EXAMPLES, ROOT

KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nhands: 3\nme: Ann\nmy cards: Plum, Revolver, Rope\n"
WEIGHTS = "weight(fond(C), 3, 1) :- holds(bob, C), card(C, weapon). weight(rare, 1, 5) :- holds(cat, green)."
LAMPS = "cell(1..3, on). { holds(1..3, on) }. { loose(1..3) }. :- loose(N), holds(N, on).\n"


def random_condition(rng):
    """(text, its variables)."""

    def card():
        return rng.choice(["axe", "dagger", "green", "mustard", "scarlett", "rope"])

    def literal(place):
        kinds = [
            f"holds({place}, {card()})",
            f"not holds({place}, {card()})",
            f"holds({place}, ({card()}; {card()}))",
            f"#count {{ X : holds({place}, X), card(X, weapon) }} >= {rng.randint(1, 2)}",
            f"#sum {{ 2 : holds({place}, {card()}); 3 : holds(cat, {card()}) }} = {rng.choice([0, 2, 3, 5])}",
            f"not holds({place}, Y) : card(Y, weapon), Y < {card()}",
        ]
        return rng.choice(kinds)

    start, variables = rng.choice([("1 = 1", ()), ("player(P)", ("P",)), ("holds(P, C), C < h", ("P", "C"))])
    places = ["bob", "cat", "envelope", *variables[:1] * 3]
    return "; ".join([start, *(literal(rng.choice(places)) for _ in range(rng.randint(1, 3)))]), variables


def by_clingo(position, condition, variables):
    """The odds of each row, and under None of any, from every answer set."""
    control = clingo.Control(["0", "--warn=none"])
    row = f"row({','.join(('0', *variables))})"
    control.add(f"{plain_program(position._log)} {row} :- {condition}. #show row/{len(variables) + 1}. #show weight/3.")
    control.ground([("base", [])])
    masses, total = defaultdict(float), 0.0
    with control.solve(yield_=True) as models:
        for model in models:
            atoms, mass = [atom for atom in model.symbols(shown=True) if atom.name != "holds"], 1.0
            for atom in (each for each in atoms if each.name == "weight"):
                mass *= atom.arguments[1].number / atom.arguments[2].number
            rows = [tuple(map(str, atom.arguments[1:])) for atom in atoms if atom.name == "row"]
            for key in rows + [None] * bool(rows):
                masses[key] += mass
            total += mass
    return {key: mass / total for key, mass in masses.items()}


def state_of(p):
    return "no" if not p else "yes" if p > 1 - 1e-12 else "open"


@pytest.mark.parametrize("way", ["columns", "chain rule", "splitting"])
@pytest.mark.parametrize("seed", range(8))
def test_against_clingo(way, seed, monkeypatch):
    rng, reason = random.Random(f"{way}{seed}"), conditioning.reason

    def without_room_for_gates(program, given, watch=(), exact=False):
        known = {abs(program.circuit.source(literal)) for literal in program.world_atoms.values()}
        if len(given) < 3 and any(abs(literal) not in known for literal in (*watch, *given[-1:])):
            raise OutOfBudgetError
        return reason(program, given, watch, exact=exact)

    if way != "columns":
        monkeypatch.setattr(conditioning, "_FEW_WORLDS", 0)
    if way == "splitting":
        monkeypatch.setattr(conditioning, "reason", without_room_for_gates)
    position = pyreason.loads(KRIPKE + "Bob suggests Mustard, Dagger: Cat shows", program=WEIGHTS * (seed % 2))
    condition, variables = random_condition(rng)
    expected, reply = by_clingo(position, condition, variables), position.ask(condition).to_dict()
    rows = {tuple(row["bindings"].values()): row["p"] for row in reply["rows"] if row["state"] != "no"}
    assert rows == pytest.approx({key: p for key, p in expected.items() if key is not None}), condition
    assert [row["state"] for row in reply["rows"]] == [state_of(row["p"]) for row in reply["rows"]]
    assert reply["exact"]
    assert reply["any"] == {"state": state_of(expected.get(None)), "p": pytest.approx(expected.get(None, 0))}
    if way == "columns" and expected:  # as a given, it leaves those worlds and no others
        given = position.add(f"given: {condition}").ask("holds(bob, axe)").to_dict()["rows"][0]["p"]
        both = by_clingo(position, f"{condition}; holds(bob, axe)", ()).get(None, 0)
        assert given == pytest.approx(both / expected[None])


def test_one_player_holds_both_among_millions_of_deals():
    # Neither weapon is hidden in half of the deals. The two then lie among 13 cards, in hands of 5, 4 and 4.
    reply = pyreason.loads(CLUE).ask("holds(P, rope), holds(P, pipe), player(P)")
    expected = {name: comb(size, 2) / comb(13, 2) / 2 for name, size in (("bob", 5), ("cat", 4), ("dan", 4))}
    assert reply.to_dict()["exact"]
    assert dict(reply.to_frame()[["P", "p"]].to_numpy()) == pytest.approx(expected)
    assert "For some values: 14%" in repr(reply)


def test_a_condition_without_variables_has_one_row(cli):
    run = cli("ask", "-", "holds(ann, axe), holds(_, rope)", "--json", stdin=KRIPKE)
    assert (run.status, run.json["rows"]) == (0, [{"bindings": {}, "state": "no", "p": 0}])
    assert cli("ask", "-", "holds(P, rope), P != ann", "--json", stdin=KRIPKE).json["rows"] == []
    assert cli("ask", "-", "holds(ann, rope)", stdin=KRIPKE).out == "Yes.\n"


@pytest.mark.parametrize("command", [("ask", "holds(bob, rope)"), ("why", "holds(bob, rope)"), ("worlds",)])
def test_a_clash_is_the_answer_to_every_question(cli, command):
    run = cli(command[0], EXAMPLES / "mistake.log", *command[1:], "--json")
    assert (run.status, run.json["consistent"]) == (1, False)


@pytest.mark.parametrize("few", [0, 100])
def test_a_choice_that_is_no_part_of_a_world(write, monkeypatch, few):
    monkeypatch.setattr(conditioning, "_FEW_WORLDS", few)
    position = pyreason.load(write("lamps.lp", LAMPS))
    assert position.ask("loose(1)").to_dict()["rows"] == [{"bindings": {}, "state": "open", "p": 0.5}]
    assert position.ask("not loose(1)").to_dict()["any"]["state"] == "open"  # though every world allows it
    assert position.ask("loose(N), holds(N, on)").to_dict()["rows"] == []


def test_sampled_odds_keep_exact_states():
    position = pyreason.load(ROOT / "asp/examples/cave.log")
    reply = position.ask("holds(X, Y), (X, Y) = ((1, 2); (2, 1); (6, 6))").to_dict()
    assert (reply["exact"], [row["state"] for row in reply["rows"]]) == (False, ["yes", "open"])
    sheet = {(cell["place"], cell["item"]): cell["p"] for cell in position.sheet().to_dict()["cells"]}
    assert reply["rows"][1]["p"] == pytest.approx(sheet["6", "6"], abs=reply["error"])


@pytest.mark.parametrize("seed", range(10))
def test_the_lines_that_prove_a_condition_are_irreducible(seed):
    entries = ["Bob suggests Mustard, Dagger: Cat shows", "Cat lacks Dagger, Axe", "given: holds(bob, (axe; green))"]
    entries += ["Bob lacks Green, Dagger", "Cat has Scarlett"]
    condition, _ = random_condition(random.Random(seed))

    def state(lines):
        kept = [entry for line, entry in enumerate(entries, 6) if line in lines]
        return state_of(by_clingo(pyreason.loads(KRIPKE + "\n".join(kept)), condition, ()).get(None))

    why = pyreason.loads(KRIPKE + "\n".join(entries)).why(condition).to_dict()
    assert why["state"] == state(range(6, 11))
    if why["state"] != "open":
        assert state(why["lines"]) == why["state"]
        assert all(state(set(why["lines"]) - {line}) == "open" for line in why["lines"])
        assert sorted({line for step in why["argument"] for line in step["lines"]}) == why["lines"]
        assert why["argument"][-1]["conclusion"] == [{"condition": why["condition"], "state": why["state"]}]


def test_why_of_a_cells_atom_is_why_of_the_cell():
    position = pyreason.load(EXAMPLES / "clue.log")
    as_cell, as_atom = position.why("Dan", "Candlestick").to_dict(), position.why("holds(dan, candlestick)").to_dict()
    assert as_atom == {"condition": "holds(dan, candlestick)", **as_cell}


def test_an_open_condition_has_a_world_on_each_side():
    why = pyreason.loads(KRIPKE).why("holds(P, axe), holds(P, dagger)").to_dict()
    holders = [
        {cell["place"] for cell in world["cells"] if cell["item"] in ("Axe", "Dagger")} for world in why["worlds"]
    ]
    assert (why["state"], [len(places) for places in holders]) == ("open", [1, 2])


def test_knows_in_python():
    question = "does Bob know that I have the Rope?"
    assert pyreason.loads(KRIPKE).knows(question).to_dict() == {"state": "no", "p": 0}
    assert (
        repr(
            pyreason.loads(KRIPKE + "Bob suggests Green, Axe: Cat passes").knows(
                "does Bob know that Cat lacks the Axe?"
            )
        )
        == "Yes."
    )
    with pytest.raises(pyreason.LogError, match="small decks"):
        pyreason.load(EXAMPLES / "werewolf.log").knows(question)


def test_all_the_worlds_once():
    listed = pyreason.loads(KRIPKE, program=WEIGHTS).worlds(all=True).to_dict()["worlds"]
    assert len(listed) == len({str(world["cells"]) for world in listed}) == 300
    odds = [round(world["p"], 12) for world in listed]
    assert (sum(odds), odds) == (pytest.approx(1), sorted(odds, reverse=True))


@pytest.mark.parametrize("form", ["", "loop(N) :- loop(N), holds(N, on). loop(N + 1) :- loop(N), N < 2. loop(1)."])
def test_draws_are_independent_and_by_the_odds(write, form):
    write(
        "two.lp",
        f"cell(1..2, on). {{ holds(1..2, on) }}. weight(a, 3, 1) :- holds(1, on). detail(d) :- holds(2, on). {form}",
    )
    position = pyreason.load("two.lp")
    drawn = position.worlds(sample=8_000, seed=1).to_dict()["worlds"]
    assert all(
        (world["details"] == ["detail(d)"]) == ({"place": "2", "item": "on"} in world["cells"]) for world in drawn
    )
    lit = [{"place": "1", "item": "on"} in world["cells"] for world in drawn]
    pairs = Counter(zip(lit[::2], lit[1::2], strict=True))
    assert [pairs[key] / 4_000 for key in sorted(pairs)] == pytest.approx([1 / 16, 3 / 16, 3 / 16, 9 / 16], abs=0.03)
    samples = [position.worlds(sample=20, seed=seed).to_dict() for seed in (1, 1, *range(2, 12))]
    assert samples[0] == samples[1] != samples[2]
    # A sample that was spread evenly over the odds would always have 15.
    assert (
        len({sum(world["cells"][:1] == [{"place": "1", "item": "on"}] for world in each["worlds"]) for each in samples})
        > 3
    )


def test_a_world_is_told_in_the_games_words(cli):
    out = cli("worlds", EXAMPLES / "werewolf.log").out
    assert "dealt Robber, robbed Eve" in out
    assert "detail" not in out


def test_too_many_worlds_to_list(cli):
    for amount in (("--all",), ("--sample", 10**9)):
        run = cli("worlds", "-", *amount, stdin=CLUE)
        assert (run.status, "100,000" in run.err) == (3, True)
    assert cli("worlds", "-", "--seed", "-1", stdin=KRIPKE).status == 2


@pytest.mark.parametrize("weights", ["", WEIGHTS])
def test_a_gate_that_is_too_wide_to_count_is_split(weights, monkeypatch):
    reason, refused = conditioning.reason, []

    def without_room_at_first(program, given, watch=(), exact=False):
        if len(watch) <= 1 and len(given) + len(watch) == 1:
            refused.append(given)
            raise OutOfBudgetError
        return reason(program, given, watch, exact=exact)

    monkeypatch.setattr("pyreason.engine.reasoning._FEW_WORLDS", 1)  # or clingo would list them
    monkeypatch.setattr(conditioning, "_FEW_WORLDS", 0)
    monkeypatch.setattr(conditioning, "reason", without_room_at_first)
    position = pyreason.loads(KRIPKE, program=weights)
    condition = "2 { holds(bob, mustard); holds(cat, plum); holds(envelope, dagger) }"
    assert position.ask(condition).to_dict()["any"]["p"] == pytest.approx(by_clingo(position, condition, ())[None])
    assert refused
