"""Each check takes a seed's statements, fails where the engine differs from the oracle, and yields what it reached."""

import math
import random
from functools import cached_property

import pytest

from benchmarks.measure import plain_program
from pyreason.advice.base import Request, advise
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.engine.cores import Prover
from pyreason.engine.counting.backends import BACKENDS
from pyreason.engine.counting.problem import Budget, Problem
from pyreason.engine.counting.table import Table
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.grounding import ground
from pyreason.engine.reasoning import checked, first_to_count, reason
from pyreason.engine.rules import Rules, Source, typed_rules
from pyreason.engine.setup import Setup
from pyreason.engine.solver import OutOfBudgetError
from pyreason.engine.terms import parse, show
from pyreason.engine.worlds import unpack
from pyreason.errors import LogError
from pyreason.games.reading import own_game, read_log
from pyreason.games.rule_files import RuleOptions
from tests.analysis.checks import Checker
from tests.engine.differential.generator import CELLS, GRID, Generator
from tests.engine.differential.oracle import Oracle

KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Rope, Axe\nBob lacks Pipe\nCat has Plum"
KRIPKE_CELLS = [f"holds({place},{card})" for place in ("bob", "cat", "envelope") for card in ("mustard", "wrench")]
WEREWOLF = "game: werewolf\nplayers: Ann, Bob, Cat\nroles: Villager, Villager, Villager, Werewolf, Werewolf, Robber"
WEREWOLF_CELLS = [f"holds({place},{role})" for place in ("ann", "bob") for role in ("villager", "werewolf", "robber")]
_MOVES = """move(look(P,I)) :- cell(P,I). move(probe).
answer(look(P,I),yes) :- asked(look(P,I)), holds(P,I). answer(look(P,I),no) :- asked(look(P,I)), not holds(P,I).
answer(probe,yes) :- asked(probe), q. answer(probe,no) :- asked(probe), not q."""


def text_of(statements):
    return "\n".join([GRID, *statements])


def _rules(statements):
    return Rules((Source("random.lp", text_of(statements), shipped=False),))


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


def _worlds_in(listing):
    return [frozenset(listing.atoms_of(index)) for index in range(listing.size)]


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
        yield backend.name, knowledge


def counting(seed, statements):
    """Each exact backend in turn, with no check by clingo to mend it; then that check, the evaluator and the prover."""
    program = ground(_rules(statements))
    if not (oracle := _oracle(text_of(statements), lambda: checked(program, reason(program)))):
        yield "refused"
        return
    yield from program.circuit.constructs
    header = _Header(_rules(statements[: 1 + seed % len(statements)]), (), tabulate=True) if seed % 3 == 0 else None
    problem, knowledge = Problem(program, [], setup=header), None
    for name, found in _forced(problem, [backend for backend in BACKENDS if backend.exact], oracle):
        knowledge = knowledge or found
        yield name
    result = checked(program, knowledge, program.literals.values())
    assert bool(result) == bool(oracle.worlds) == Prover(program).satisfiable(()), "consistency by clingo"
    if result:
        assert not result.overruled, "overruled"
        helpers = {
            name: literal for name, literal in program.literals.items() if not name.startswith(("cell", "holds"))
        }
        for name, literal in program.literals.items():
            assert knowledge.states[literal] == oracle.state(name), f"clingo's state of {name}"
        listing = knowledge.columns(knowledge.worlds)
        columns = unpack(Evaluator(program, list(helpers.values()))(listing), listing.size).tolist()
        worlds = _worlds_in(listing)
        for name, column in zip(helpers, columns, strict=True):
            assert column == [oracle.can_hold(name, world) for world in worlds], f"column of {name}"


def sampling(seed, statements):
    program = ground(_rules(statements))
    if oracle := _oracle(text_of(statements), lambda: checked(program, reason(program))):
        problem = Problem(program, [], budget=Budget(worlds=0, table=1000), setup=_Header(_rules(statements[:1]), ()))
        backends = [backend for backend in BACKENDS if not backend.exact or "new table" in backend.name]
        yield from (name for name, _ in _forced(problem, backends, oracle))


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

    def after(lines):
        return Oracle("\n".join([text, *map(seen.get, lines)]))

    sheet, oracle = sheet_of(log), after(seen)
    assert not sheet.overruled, "overruled"
    _assert_same(sheet.knowledge, oracle)
    for cell in chance.sample(CELLS, 2):
        why, state = explain(sheet, *map(show, parse(cell)[1:])), oracle.state(cell)
        assert why.mark.state == state, f"why {cell}"
        if state == "open":
            shown = [{show(("holds", each.place, each.item)) for each in cells} for _, cells in why.witnesses]
            assert [cell in world for world in shown] == [True, False], f"sides of {cell}"
            assert all(world in [each - {"detail(1)"} for each in oracle.worlds] for world in shown), "witnesses"
        else:
            assert after(why.lines).state(cell) == state, f"lines for {cell}"
            assert all(after(set(why.lines) - {line}).state(cell) != state for line in why.lines), "needless line"
            Checker(log).assert_sound(why.steps, why.lines, why.fact)
        yield f"why {state}"
    for move in advise(sheet, Request(None, None, False, 7)).moves:
        atom = "q" if move.move == "probe" else move.move.replace("look", "holds")
        if oracle.is_settled(atom):
            assert math.isclose(move.score, oracle.bits(atom), abs_tol=1e-6), f"bits of {move.move}"
            assert math.isclose(dict(move.answers).get("yes", 0), oracle.p(atom), abs_tol=1e-6), f"odds of {move.move}"
            yield "advice"


def _house_rules(header, statements):
    log = read_log(header, options=RuleOptions(program="\n".join(statements)))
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
                if fewer and (found := fault_of(check, seed, fewer, set())):
                    statements, fault = fewer, found
            yield f"{check.__name__}, seed {seed}: {fault}\n    " + "\n    ".join(statements)
