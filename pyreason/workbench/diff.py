"""An edit of the rules, and what it changes on a log's sheet."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Mark, Sheet, sheet_of
from pyreason.analysis.worlds import Selection
from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit
from pyreason.engine.counting.linear import Gates
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, typed_rules
from pyreason.engine.rules.outline import outline_of, statements_only_in
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Span
from pyreason.engine.rules.vocabulary import DETAIL, form_of
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import show
from pyreason.engine.worlds import Worlds
from pyreason.logs.lines import Line
from pyreason.model.log import Log

_ROUNDING = 1e-9
_FEW, _MANY = 24, 2_000
_CONFLICTS = 20_000


class CellChange(NamedTuple):
    """One cell before and after the edit. A side is None where its rules have no such cell."""

    place: str
    item: str
    before: Mark | None
    after: Mark | None

    @property
    def of_state(self) -> bool:
        return not (self.before and self.after and self.before.state == self.after.state)

    @property
    def shift(self) -> float:
        return (self.after.p if self.after else 0) - (self.before.p if self.before else 0)

    def to_dict(self) -> dict[str, Any]:
        sides = {"before": self.before, "after": self.after}
        marks = {side: mark and {"state": mark.state, "p": mark.p} for side, mark in sides.items()}
        return {"place": self.place, "item": self.item, **marks}


class Example(NamedTuple):
    """A world that only one side has."""

    world: Selection | None = None
    certain: bool = True
    """False when none was found, and yet there may be one."""

    def to_dict(self) -> dict[str, Any] | None:
        return self.world.to_dict()["worlds"][0] if self.world else None


@dataclass(frozen=True, eq=False)
class Difference:
    before: Sheet | Conflict
    after: Sheet | Conflict
    removed: Example
    added: Example

    @cached_property
    def changes(self) -> list[CellChange]:
        """Changes of state first, in the sheet's order; then of odds alone, largest first. Sampling noise is none."""
        if not (isinstance(self.before, Sheet) and isinstance(self.after, Sheet)):
            return []
        noise = self.before.knowledge.error + self.after.knowledge.error + _ROUNDING
        old = self.before.cells
        new = self.after.cells
        pairs = [CellChange(mark.place, mark.item, old.get(cell), new.get(cell)) for cell, mark in (old | new).items()]
        changes = [change for change in pairs if change.of_state or abs(change.shift) > noise]
        return sorted(changes, key=lambda change: -2 if change.of_state else -round(abs(change.shift), 9))

    def to_dict(self) -> dict[str, Any]:
        return {
            "before": _summary(self.before),
            "after": _summary(self.after),
            "changes": [change.to_dict() for change in self.changes],
            "removed": self.removed.to_dict(),
            "added": self.added.to_dict(),
            "certain": self.removed.certain and self.added.certain,
        }


def edited(log: Log, add: str = "", remove: str = "") -> Log:
    """The same log with rules added, and others removed. Those are spelt as in their files, but for spacing."""
    rules = log.game.written
    if remove.strip():
        unwanted = typed_rules(remove, "the rules to remove")
        rules = rules.without(_spans_of(unwanted, rules))
        hidden = set(map(bare, unwanted.shows))
        sources = (
            replace(of, shows=tuple(each for each in of.shows if bare(each) not in hidden)) for of in rules.sources
        )
        rules = replace(rules, sources=tuple(sources))
    if add.strip():
        rules = rules.with_house_rules(typed_rules(add, "the added rules"))
    game = log.game.remade(rules=rules)
    game.check_house_rules()
    lines = [Line(entry.line, entry.text) for entry in log.entries]
    return Log(game, (), log.source, log.last_line).add_lines(lines, log.last_line)


def _spans_of(unwanted: Rules, rules: Rules) -> list[Span]:
    statements = outline_of(rules).statements
    if missing := statements_only_in(unwanted, rules):
        spelt = {bare(each.text, " "): each for each in statements}
        (close,) = get_close_matches(bare(missing[0].text, " "), spelt, n=1, cutoff=0)
        cause = f"no rule is spelt so; the nearest is in {rules.where(spelt[close])}: {close}"
        raise RuleError(unwanted.fault(missing[0], cause))
    return [each.span for each in set(statements).difference(statements_only_in(rules, unwanted))]


def compare(before: Log, after: Log, seed: int = 0) -> Difference:
    """The two logs have the same entries, under different rules."""
    old, new = (sheet_of(log) or conflict_of(log) for log in (before, after))
    return Difference(old, new, _example(old, after, seed), _example(new, before, seed))


def _summary(side: Sheet | Conflict) -> dict[str, Any]:
    if isinstance(side, Conflict):
        return side.to_dict()
    knowledge = side.knowledge
    return {"consistent": True, "worlds": knowledge.worlds, "exact": knowledge.exact, "secrets": side.secrets.number}


def _example(side: Sheet | Conflict, log: Log, seed: int) -> Example:
    """A world of `side` that the other log lacks.

    A few draws come first, as they give a typical world. Only a search can find one in a billion, or prove none.
    """
    if isinstance(side, Conflict):
        return Example()
    own = side.knowledge.program
    other = log.program
    judge = Solver(other)
    # A kind of detail that only one program has tells its worlds apart, and neither adds nor removes any.
    details = [[term for (term,) in program.atoms(*DETAIL)] for program in (own, other)]
    lone = set(map(form_of, details[0])) ^ set(map(form_of, details[1]))
    ignored = {show(("detail", term)) for terms in details for term in terms if form_of(term) in lone}
    compared = {
        name: other.world_atoms.get(name, FALSE) for name in own.world_atoms | other.world_atoms if name not in ignored
    }

    def among(most: int) -> Example:
        worlds = side.knowledge.columns(most, seed)
        for index in range(worlds.size):
            atoms = set(worlds.atoms_of(index))
            as_drawn = [literal if name in atoms else -literal for name, literal in compared.items()]
            if not (log.knowledge and judge.satisfiable(as_drawn)):
                return Example(Selection.of(side, worlds.take(np.array([index]))))
        return Example(certain=worlds.complete)

    if (found := among(_FEW)).certain:
        return found
    with suppress(OutOfBudgetError):
        worlds = _search(own, other.circuit, compared)
        return Example(Selection.of(side, worlds) if worlds.size else None)
    return among(_MANY)


def _search(own: Program, other: Circuit, compared: dict[str, int]) -> Worlds:
    """Ask clingo for a world of `own` that breaks a constraint of `other`, or in which `other` derives something else.

    The gates of both go into one program, equal gates only once, so that a shared constraint needs no proof.
    """
    gates = Gates(own.last_atom + 1)
    variables = own.circuit.variables
    ours = _copied(own.circuit, own.world_atoms.values(), {atom: atom for atom in variables}, gates)
    pairs = [(ours[own.world_atoms.get(name, FALSE)], literal) for name, literal in compared.items()]
    sources = {sign * other.source(literal): sign * mine for mine, literal in pairs for sign in (1, -1)}
    theirs = _copied(
        other, compared.values(), {atom: sources[atom] for atom in other.variables & sources.keys()}, gates
    )
    differences = [-theirs[each] for each in other.required]
    differences += (gates.at_least(2, [sign * mine, -sign * theirs[its]]) for mine, its in pairs for sign in (1, -1))
    program = Program.of(variables, gates.gates, [*([ours[each]] for each in own.circuit.required), differences])
    solver = Solver(program, [ours[each] for each in own.world_atoms.values()])
    return Worlds.from_truth(list(own.world_atoms), solver.listing((), 1, _CONFLICTS))


def _copied(circuit: Circuit, wanted: Collection[int], variables: dict[int, int], gates: Gates) -> dict[int, int]:
    """The literal in `gates` of each that the constraints and `wanted` need, given those of the `variables`."""
    literals: dict[int, int] = {}
    for atom in circuit.inputs_first([TRUE, *wanted, *circuit.required]):
        if not circuit.tight or (atom in circuit.variables and atom not in variables):
            raise OutOfBudgetError  # the world's atoms do not settle the constraints
        bound, inputs, weights = circuit.gates.get(atom, NEVER)
        copies = [literals[each] for each in inputs]
        literals[atom] = variables.get(atom) or gates.weighing_at_least(bound, copies, weights or [1] * len(inputs))
        literals[-atom] = -literals[atom]
    return literals
