"""A world that one program has and another lacks."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from pyreason.engine.circuit import FALSE, NEVER, TRUE, Circuit
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.rules.vocabulary import DETAIL, form_of
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import show

_FEW, _MANY = 24, 2_000
_CONFLICTS = 20_000
_HEAVIEST_GATE = 100_000


class Witness(NamedTuple):
    atoms: list[str] | None
    """Its `holds/2` and `detail/1` atoms; None if no such world was found."""
    certain: bool = True
    """False when none was found, and yet there may be one."""


def world_outside(knowledge: Knowledge, other: Program, seed: int = 0) -> Witness:
    """A few draws come first, as they give a typical world. Only a search can find one in a billion, or prove none."""
    own, judge = knowledge.program, Solver(other)
    # A kind of detail that only one program has tells its worlds apart, and neither adds nor removes any.
    details = [[term for (term,) in program.atoms(*DETAIL)] for program in (own, other)]
    lone = set(map(form_of, details[0])) ^ set(map(form_of, details[1]))
    ignored = {show(("detail", term)) for terms in details for term in terms if form_of(term) in lone}
    compared = {
        name: other.world_atoms.get(name, FALSE) for name in own.world_atoms | other.world_atoms if name not in ignored
    }

    def among(most: int) -> Witness:
        worlds = knowledge.columns(most, seed)
        for atoms in map(worlds.atoms_of, range(worlds.size)):
            true = set(atoms)
            if not judge.satisfiable([literal if name in true else -literal for name, literal in compared.items()]):
                return Witness(atoms)
        return Witness(None, worlds.complete)

    if (found := among(_FEW)).certain:
        return found
    with suppress(OutOfBudgetError):
        return Witness(_search(own, other.circuit, compared))
    return among(_MANY)


def _search(own: Program, other: Circuit, compared: dict[str, int]) -> list[str] | None:
    """Ask clingo for a world of `own` that breaks a constraint of `other`, or in which `other` derives something else.

    The gates of both are defined in one solver, equal gates only once, so that a shared constraint needs no proof.
    """
    if not (own.circuit.tight and other.tight):
        raise OutOfBudgetError
    solver = Solver(own)
    define = cache(solver.define)
    ours = _defined(own.circuit, own.world_atoms.values(), {atom: atom for atom in own.circuit.variables}, define)
    pairs = [(ours[own.world_atoms.get(name, FALSE)], literal) for name, literal in compared.items()]
    sources = {sign * other.source(literal): sign * mine for mine, literal in pairs for sign in (1, -1)}
    theirs = _defined(
        other, compared.values(), {atom: sources[atom] for atom in other.variables & sources.keys()}, define
    )
    ways: list[tuple[int, ...]] = [
        (-each,) for each in {theirs[each] for each in other.required} - {ours[each] for each in own.circuit.required}
    ]
    ways += [(sign * mine, -sign * theirs[its]) for mine, its in pairs if mine != theirs[its] for sign in (1, -1)]
    model = solver.model([define(1, tuple(define(len(way), way) for way in ways))], _CONFLICTS)
    return None if model is None else [name for name, literal in own.world_atoms.items() if literal in model]


def _defined(
    circuit: Circuit, wanted: Collection[int], variables: dict[int, int], define: Callable[[int, tuple[int, ...]], int]
) -> dict[int, int]:
    """The solver's literal for each that the constraints and `wanted` need, given those for the `variables`."""
    gates = {atom: circuit.gates.get(atom, NEVER) for atom in circuit.below([TRUE, *wanted, *circuit.required])}
    known, literals = variables | {TRUE: TRUE}, dict[int, int]()
    for atom in TopologicalSorter({atom: map(abs, gate[1]) for atom, gate in gates.items()}).static_order():
        if atom not in known:
            bound, inputs, weights = gates[atom]
            if atom in circuit.variables or sum(weights or ()) > _HEAVIEST_GATE:
                raise OutOfBudgetError  # the world's atoms do not settle this constraint, or it is too large
            weighed = zip(inputs, weights or [1] * len(inputs), strict=True)
            repeated = tuple(sorted(literals[each] for each, weight in weighed for _ in range(weight)))
            known[atom] = repeated[0] if bound == 1 == len(repeated) else define(bound, repeated)
        literals |= {atom: known[atom], -atom: -known[atom]}
    return literals
