"""Each check takes a seed's statements, fails where the engine differs from the oracle, and yields what it reached."""

import math
import random
import re
from functools import cached_property
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import pyreason
from benchmarks.measure import plain_program
from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.api import Position
from pyreason.engine.circuit import Construct
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import BACKENDS, SAMPLING, Problem, checked, first_to_count, reason
from pyreason.engine.rules.files import Rules, Source, typed_rules
from pyreason.engine.setup import Setup, Table
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import parse, show
from pyreason.engine.worlds import unpack
from pyreason.errors import LogError
from pyreason.games.reading import own_game, read_log, read_program
from pyreason.games.rule_files import RuleOptions
from tests.analysis.checks import Checker
from tests.engine.differential.generator import CELLS, GRID, Generator
from tests.engine.differential.oracle import Oracle, shown_by_clingo

KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Rope, Axe\nBob lacks Pipe\nCat has Plum"
KRIPKE_CELLS = [f"holds({place},{card})" for place in ("bob", "cat", "envelope") for card in ("mustard", "wrench")]
WEREWOLF = "game: werewolf\nplayers: Ann, Bob, Cat\nroles: Villager, Villager, Villager, Werewolf, Werewolf, Robber"
WEREWOLF_CELLS = [f"holds({place},{role})" for place in ("ann", "bob") for role in ("villager", "werewolf", "robber")]
_MOVES = """move(look(P,I)) :- cell(P,I). move(probe).
answer(look(P,I),yes) :- asked(look(P,I)), holds(P,I). answer(look(P,I),no) :- asked(look(P,I)), not holds(P,I).
answer(probe,yes) :- asked(probe), q. answer(probe,no) :- asked(probe), not q."""
STATEMENTS = {
    "choice rules": r"\n1 1 ",
    "constraints": r"\n1 0 0 ",
    "aggregates": r"\n1 0 1 \d+ 1 ",
    "disjunction": r"\n1 0 [2-9] ",
    "#external": r"\n5 ",
}
_EXACT = [backend for backend in BACKENDS if backend is not SAMPLING]
_FOUND = {"yes": (True, False), "no": (False, True), "open": (True, True)}
_COIN = """move(toss). chance(toss,tails,1) :- asked(toss).
chance(toss,heads,3) :- asked(toss), holds(a,1). chance(toss,heads,1) :- asked(toss), not holds(a,1)."""
_TOSSED = "weight(toss,3,4) :- holds(a,1). weight(toss,1,2) :- not holds(a,1)."
_DECLARED = "#defined p/0. #defined q/0. #defined r/0. #defined -p/0. #defined e/1."
_CONSTANTS = "#const k = 1. #const q = 3. k :- holds(a,k)."
_SHOWS = [
    "#show.",
    "#show holds/2.",
    "#show q/0. #show k/0. #show -p/0.",
    "#show holds(P,I + k) : holds(P,I).",
    "#show (P,I) : holds(P,I), I > k.",
    "#show I : holds(b,I). #show e(q) : not p.",
]
_MENTIONS = "p; q; r; -p; e(1) :- cell(c,_)."  # a condition may name only what the rules do


def text_of(statements):
    return "\n".join([GRID, *statements, "dealt. entered."])


def _rules(statements):
    return Rules((Source("random.lp", "\n".join([GRID, *statements]), shipped=False),))


def _program(statements):
    return Setup(_rules(statements), ("dealt",)).ground(["entered"])


class _Header(Setup):
    """Its table stays off the disk."""

    @cached_property
    def _table(self):
        return Table.of(self.ground())

    def table(self):
        return self._table


def _oracle(text, ours):
    """None where clingo refuses the program, and `ours` must then refuse it too."""
    try:
        return Oracle(text)
    except RuntimeError:
        with pytest.raises(LogError):
            ours()
        return None


def _hangs_on_wording(statements):
    """Whether clingo may keep an #external, or take a sum, in one program and not in an equivalent one."""
    return bool(_program(statements).circuit.constructs & {Construct.DERIVED_EXTERNAL, Construct.LARGE_SUM})


def _worlds_in(listing):
    truth = unpack(listing.bits, listing.size)[list(listing.rows.values())]
    return [frozenset(compress(listing.rows, world)) for world in truth.T.tolist()]


def _assert_same(knowledge, oracle):
    assert bool(knowledge) == bool(oracle.worlds), "consistency"
    if not knowledge:
        return
    atoms = knowledge.program.world_atoms
    assert set().union(*oracle.worlds) <= atoms.keys(), "atoms"
    for name, tally in zip(atoms, knowledge.tally(list(atoms.values())), strict=True):
        assert tally.state == oracle.state(name), f"state of {name}"
        assert tally.worlds in (None, oracle.count(name)), f"worlds of {name}"
        # Twice the stated error is six standard errors, so that chance alone never fails a run.
        assert abs(tally.p - oracle.p(name)) <= 1e-9 + 2 * knowledge.error or not knowledge.error_trusted, (
            f"odds of {name}"
        )
    if knowledge.exact:
        assert knowledge.worlds == len(oracle.worlds), "number of worlds"
        assert set(_worlds_in(knowledge.columns(knowledge.worlds))) == oracle.worlds, "worlds"
    else:
        assert set(_worlds_in(knowledge.draw(200))) <= oracle.worlds, "drawn worlds"


def _forced(problem, backends, oracle):
    for backend in backends:
        try:
            knowledge = first_to_count(problem, [backend])
        except OutOfBudgetError:
            continue
        try:
            _assert_same(knowledge, oracle)
        except AssertionError as error:
            raise AssertionError(f"{backend.name}: {error}") from None
        yield backend.name


def counting(seed, statements):
    """Exact backends with no check by clingo to mend them; then that check, the evaluator, the solver and the prover.

    The first backend that counts is always tried, and the others and the dearer checks take turns.
    """
    program = _program(statements)
    if not (oracle := _oracle(text_of(statements), lambda: checked(program, lambda: reason(program)))):
        yield "refused"
        return
    yield from program.circuit.constructs
    yield from (name for name, aspif in STATEMENTS.items() if re.search(aspif, program.aspif))
    forced = _EXACT[seed % len(_EXACT)]
    header = _Header(_rules(statements[: 1 + seed % len(statements)]), (), tabulate=True)
    yield from _forced(Problem(program, setup=header), [forced], oracle)
    knowledge = reason(program)
    _assert_same(knowledge, oracle)
    result = checked(program, lambda: knowledge, program.literals.values())
    assert bool(result) == bool(oracle.worlds), "consistency by clingo"
    if seed % 3 == 0:
        assert Prover(program).satisfiable(()) == bool(oracle.worlds), "consistency by the prover"
    if not result:
        return
    yield knowledge.method
    assert not result.overruled, "overruled"
    assert oracle.atoms <= program.literals.keys(), "names"
    for name, literal in program.literals.items():
        assert knowledge.states[literal] == oracle.state(name), f"clingo's state of {name}"
    helpers = {name: literal for name, literal in program.literals.items() if not name.startswith(("cell", "holds"))}
    if seed % 3 == 1:
        brave = Solver(program, [sign * each for each in helpers.values() for sign in (1, -1)]).possible()
        for name, literal in helpers.items():
            assert (literal in brave, -literal in brave) == _FOUND[oracle.state(name)], name
    if seed % 3 == 2:
        listing = knowledge.columns(knowledge.worlds)
        columns = unpack(Evaluator(program, list(helpers.values()))(listing), listing.size).tolist()
        worlds = _worlds_in(listing)
        for name, column in zip(helpers, columns, strict=True):
            assert column == [oracle.can_hold(name, world) for world in worlds], f"column of {name}"


def sampling(seed, statements):
    program = _program(statements)
    if oracle := _oracle(text_of(statements), lambda: checked(program, lambda: reason(program))):
        problem = Problem(program)
        yield from _forced(problem, [SAMPLING], oracle)


def questions(seed, statements):
    """`why` and advice, in a game of one's own with a few entries."""
    chance, text = random.Random(seed), text_of(statements)
    log = own_game("random.lp", typed_rules(f"{text}\n{_MOVES}", "random.lp"))
    if not (oracle := _oracle(text, lambda: sheet_of(log))) or not oracle.worlds:
        return
    truth, seen = chance.choice(sorted(oracle.worlds, key=sorted)), {}
    for cell in chance.sample(CELLS, 2):
        log = log.add(f"{cell.replace('holds', 'look')}: {'yes' if cell in truth else 'no'}")
        seen[log.entries[-1].line] = f":- {'not ' * (cell in truth)}{cell}."

    if _hangs_on_wording(statements):
        yield from _as_exported(log)
        return

    def after(lines):
        return Oracle("\n".join([text, *map(seen.get, lines)]))

    sheet, oracle = sheet_of(log), after(seen)
    assert not sheet.overruled, "overruled"
    _assert_same(sheet.knowledge, oracle)
    for cell in chance.sample(CELLS, 2):
        why, state = explain(sheet.log, *map(show, parse(cell)[1:])), oracle.state(cell)
        assert why.verdict["state"] == state, f"why {cell}"
        if state == "open":
            shown = [{show(("holds", each.place, each.item)) for each in cells} for _, cells in why.witnesses]
            assert [cell in world for world in shown] == [True, False], f"sides of {cell}"
            assert all(world in [each - {"detail(1)"} for each in oracle.worlds] for world in shown), "witnesses"
        else:
            assert after(why.lines).state(cell) == state, f"lines for {cell}"
            assert all(after(set(why.lines) - {line}).state(cell) != state for line in why.lines), "needless line"
            Checker(log).assert_sound(why.steps, why.lines, why.fact)
        yield f"why {state}"
    for move in advice_on(sheet, Request(None, None, False, 7)).moves:
        atom = "q" if move.move == "probe" else move.move.replace("look", "holds")
        if oracle.is_settled(atom):
            assert math.isclose(move.score, oracle.bits(atom), abs_tol=1e-6), f"bits of {move.move}"
            assert math.isclose(dict(move.answers).get("yes", 0), oracle.p(atom), abs_tol=1e-6), f"odds of {move.move}"
            yield "advice"


def conditions(seed, statements):
    """`fact:`, `given:` and a move of chance in the log; then `ask` and `worlds`."""
    if _hangs_on_wording(statements):
        return
    generator, text = Generator(-seed, [*CELLS]), text_of(statements)
    given, asked = generator.body(), generator.body()
    entries = f"fact: entered\ngiven: {given}\ntoss: heads"
    stated = f"{text} seen :- {given}. :- not seen. goal :- {asked}. {_TOSSED}"
    with TemporaryDirectory() as folder:
        Path(folder, "random.lp").write_text("\n".join([GRID, *statements, _COIN, _MENTIONS]))
        Path(folder, "random.log").write_text(f"game: random.lp\n{entries}")
        position = pyreason.load(Path(folder, "random.log"))
    if not (oracle := _oracle(stated, lambda: position.ask(asked))):
        return
    reply = position.ask(asked).to_dict()
    assert reply["consistent"] == bool(oracle.worlds), f"consistency, given {given}"
    if oracle.worlds:
        assert reply["any"]["state"] == oracle.state("goal"), f"state of {asked}, given {given}"
        if oracle.is_settled("goal"):
            assert math.isclose(reply["any"]["p"], oracle.p("goal"), abs_tol=1e-9), f"odds of {asked}, given {given}"
        odds = {_atoms_of(world): world["p"] for world in position.worlds(all=True).to_dict()["worlds"]}
        assert odds == pytest.approx(oracle.odds), f"worlds, given {given}"
        yield "ask and worlds"


def _atoms_of(world):
    return frozenset([*(f"holds({cell['place']},{cell['item']})" for cell in world["cells"]), *world["details"]])


def plain(seed, statements):
    """A program that has no `cell/2`, in several files, with a constant, costs and `#show`; then `ask` and `why`."""
    chance, generator = random.Random(seed), Generator(-seed)
    extras = [*chance.sample(_SHOWS, seed % 4), *(generator.preference() for _ in range(seed % 3)), _CONSTANTS]
    parts = [each.replace("cell(", "square(") for each in (*text_of(statements).split("\n"), *extras)]
    files = ["\n".join(parts[at::3]) for at in range(3)]
    constants = (("k", "2"),) * (seed % 2)
    with TemporaryDirectory() as folder:
        first, *others = paths = [Path(folder, f"{at}{suffix}") for at, suffix in enumerate((".lp", ".asp", ".lp4"))]
        for path, text in zip(paths, files, strict=True):
            path.write_text(text)
        try:
            shown, cost = shown_by_clingo("\n".join(files), *(f"-c {name}={value}" for name, value in constants))
        except RuntimeError:
            with pytest.raises(LogError):
                sheet_of(read_program(first, RuleOptions(tuple(others), constants=constants)))
            return
        position = Position(read_program(first, RuleOptions(tuple(others), constants=constants)), 60)
    if _hangs_on_wording(statements):
        return
    found = position.sheet().to_dict()
    assert found.get("worlds", 0) == len(shown), "number of worlds"
    if shown:
        assert found.get("cost", []) == cost, "cost"
        assert set().union(*shown) <= {cell["item"] for cell in found["cells"]}, "cells"
        for cell in found["cells"]:
            assert math.isclose(cell["p"] * len(shown), sum(cell["item"] in each for each in shown)), "odds"
        for cell in chance.sample(found["cells"], min(2, len(found["cells"]))):
            for reply in (position.ask(cell["item"]).to_dict()["any"], position.why(cell["item"]).to_dict()):
                assert (reply["state"], reply["p"]) == (cell["state"], pytest.approx(cell["p"])), cell["item"]
        yield from ["plain programs", *["optimal answer sets"] * bool(cost)]


def _house_rules(header, statements):
    return _as_exported(read_log(header, options=RuleOptions(program="\n".join([_DECLARED, *statements]))))


def _as_exported(log):
    if oracle := _oracle(f"{plain_program(log)} #show detail/1. #show weight/3.", lambda: sheet_of(log)):
        _assert_same(log.knowledge, oracle)
        sheet = sheet_of(log)
        assert bool(sheet) == bool(oracle.worlds), "consistency of the sheet"
        assert not (sheet and sheet.overruled), "overruled"
        yield log.game.name


def clue(seed, statements):
    return _house_rules(KRIPKE, statements)


def werewolf(seed, statements):
    return _house_rules(WEREWOLF, statements)


def statements_for(check, seed):
    cells = {clue: KRIPKE_CELLS, werewolf: WEREWOLF_CELLS}.get(check)
    return Generator(seed, cells).statements() if cells else Generator(seed).program()


def fault_of(check, seed, statements, reached):
    try:
        reached.update(check(seed, statements))
    except (Exception, pytest.fail.Exception) as error:
        return repr(error)
    return None


def run(check, seeds, reached):
    """Yields each failure, shrunk until no statement can go. `reached` counts what the checks came to."""
    for seed in seeds:
        statements = statements_for(check, seed)
        if fault := fault_of(check, seed, statements, reached):
            for statement in statements[::-1]:
                fewer = [each for each in statements if each is not statement]
                if fewer and fault_of(check, seed, fewer, set()) == fault:
                    statements = fewer
            yield f"{check.__name__}, seed {seed}: {fault}\n    " + "\n    ".join(statements)
