"""For what is open: a world in which it holds and one in which it does not, as alike as can readily be found."""

from collections.abc import Sequence
from contextlib import suppress

from pyreason.analysis.argument.claims import Fact, facts_in
from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import Wording
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import Worlds

_CONFLICTS = 5_000


def worlds_on_each_side(sheet: Sheet, program: Program, target: int) -> tuple[list[Fact], list[Fact]]:
    """(where the literal is true, where it is not), each as the cells that hold. `program` is of the sheet's log."""
    log = sheet.log
    facts = spoken_facts(sheet, program)
    literals = [fact.literal(program) for fact in facts]
    first = _true_in(sheet.knowledge.columns(1), program, [*literals, target])
    flipped = -target if target in first else target
    # What is proved spares clingo from proving it again, which can be the hard part.
    settled = [Fact("holds", *each, mark.state == "yes") for each, mark in sheet.cells.items() if mark.state != "open"]
    given = [flipped, *(fact.literal(program) for fact in settled)]
    second = None
    with suppress(OutOfBudgetError):
        second = _nearest(Solver(program, literals), given, [each for each in literals if each in first])
    if second is None:
        other_side = reason(program, [flipped], setup=log.game.setup)
        assert other_side
        second = _true_in(other_side.columns(1), program, literals)
    pair = (first, second) if target in first else (second, first)
    yes, no = ([fact for fact, literal in zip(facts, literals, strict=True) if literal in true] for true in pair)
    return yes, no


def spoken_facts(sheet: Sheet, program: Program) -> list[Fact]:
    """All that the game's words for a world may mention."""
    log = sheet.log
    facts = [Fact(grid, *each, True) for grid in ("holds", *log.game.extra_grids) for each in sheet.cells]
    return facts + [fact for grid in log.game.part(Wording)(log).also_speaks_of for fact in facts_in(program, grid)]


def _true_in(world: Worlds, program: Program, literals: Sequence[int]) -> set[int]:
    columns = Evaluator(program, literals)(world)
    return {literal for literal, column in zip(literals, columns, strict=True) if column[0]}


def _nearest(solver: Solver, given: list[int], wishes: Sequence[int]) -> set[int] | None:
    """A world that fits `given`, and could not meet one more of the wishes."""
    best, met = solver.model(given, _CONFLICTS), list[int]()
    for wish in wishes if best is not None else ():
        assert best is not None
        with suppress(OutOfBudgetError):
            if (found := best if wish in best else solver.model([*given, *met, wish], _CONFLICTS // 10)) is not None:
                best = found
                met.append(wish)
    return best
