"""clingo's solver on a ground program: models, cores, consequences and listing, all under assumptions."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import clingo
import numpy as np

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.ground.grounder import close_numbering
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import solver_errors
from pyreason.engine.worlds import Truth
from pyreason.progress import Advance

_BITS_A_LEVEL = 30  # clingo's weights are 32-bit


class OutOfBudgetError(Exception):
    """The solver used up its conflicts, or a diagram its states. Budgets never count seconds, so results repeat."""


class NoWorldError(Exception):
    """A way of counting has found that the program has no answer set."""


class Solver:
    """One incremental solver. `shown` are the literals that models, consequences and listings report.

    By default they are the world's atoms. Where a method takes `conflicts`, it raises OutOfBudgetError past that
    many; without, it runs until the question's time limit.
    """

    def __init__(self, program: Program, shown: Iterable[int] | None = None, options: Sequence[str] = ()) -> None:
        self.shown = list(program.world_atoms.values() if shown is None else shown)
        self.core: set[int] = set()
        """After an unsatisfiable call: the assumptions that it needed. Not minimal."""
        # With its search for equivalent atoms, clingo 5.8 can lose answer sets of a disjunction, or add some on a loop.
        self._control = clingo.Control(["--warn=none", "--eq=0", *options])
        with solver_errors():
            self._control.add(program.rules)  # the parser recognises aspif
        self._options: Any = self._control.configuration.solve
        self._mode: dict[str, str] = {}

    def satisfiable(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool:
        return self._solve(assumptions, conflicts, None)

    def model(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> set[int] | None:
        """The shown literals that are true in one answer set."""
        true: set[int] = set()
        found = self._solve(assumptions, conflicts, lambda model: true.update(filter(model.is_true, self.shown)))
        return true if found else None

    def possible(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> set[int]:
        """The shown literals that are brave consequences. A literal is a cautious one if its negation is not brave."""
        atoms = self._projected
        true: set[int] = set()

        def read(model: clingo.Model) -> None:
            true.update(literal for literal, atom in atoms.items() if model.is_consequence(atom))

        self._solve(assumptions, conflicts, None, read, enum_mode="brave", models="0", project="project")
        return true

    def listing(
        self,
        assumptions: Sequence[int] = (),
        limit: int = 0,
        conflicts: int | None = None,
        advance: Advance | None = None,
    ) -> Truth:
        """Up to `limit` (0: all) distinct settings of the shown literals: a row a literal, a column a setting."""
        levels = self._levels
        costs = array("l")
        found = 0

        def read(model: clingo.Model) -> None:
            nonlocal found
            costs.extend(model.cost)
            found += 1
            if advance and not found & 0x3FFF:
                advance(found)

        self._solve(
            assumptions, conflicts, read, models=str(limit), project="project", opt_mode=f"enum,{1 << _BITS_A_LEVEL}"
        )
        packed = np.array(costs, dtype="<u4").reshape(found, levels, 1).view(np.uint8)
        bits = np.unpackbits(packed, axis=2, count=_BITS_A_LEVEL, bitorder="little")
        return bits.reshape(found, levels * _BITS_A_LEVEL)[:, : len(self.shown)].T.view(np.bool_)

    def define(self, bound: int, literals: Iterable[int]) -> int:
        """A new literal, true when at least `bound` of these are. Only this solver knows it."""
        with self._backend() as backend:
            atom: int = backend.add_atom()
            backend.add_weight_rule([atom], bound, [(literal, 1) for literal in literals])
        return atom

    def require(self, literals: Iterable[int]) -> None:
        """Make each of these true for good, which is faster than assuming it on every call."""
        with self._backend() as backend:
            for literal in literals:
                backend.add_rule([], [-literal])

    @contextmanager
    def _backend(self) -> Iterator[clingo.Backend]:
        with self._control.backend() as backend:
            yield backend
            close_numbering(backend)

    @cached_property
    def _projected(self) -> dict[int, int]:
        """Projection needs atoms, so a negative literal gets one of its own."""
        atoms = {literal: literal for literal in (*self.shown, TRUE)}
        with self._backend() as backend:
            for literal in atoms:
                if literal < 0:
                    atoms[literal] = backend.add_atom()
                    backend.add_rule([atoms[literal]], [literal])
            backend.add_project(sorted(atoms.values()))
        return {literal: atoms[literal] for literal in self.shown}

    @cached_property
    def _levels(self) -> int:
        """Spell each model in its cost vector: reading that takes one call, where its atoms take a call each."""
        atoms = [self._projected[literal] for literal in self.shown] or [FALSE]
        starts = range(0, len(atoms), _BITS_A_LEVEL)
        with self._backend() as backend:
            for start in starts:
                chunk = atoms[start : start + _BITS_A_LEVEL]
                backend.add_minimize(-start, [(atom, 1 << bit) for bit, atom in enumerate(chunk)])
        return len(starts)

    def _solve(
        self,
        assumptions: Sequence[int],
        conflicts: int | None,
        on_model: Callable[[clingo.Model], bool | None] | None,
        on_last: Callable[[clingo.Model], None] | None = None,
        **options: str,
    ) -> bool:
        mode = {"enum_mode": "auto", "models": "1", "project": "no", "opt_mode": "ignore"} | options
        mode["solve_limit"] = "umax,umax" if conflicts is None else f"{conflicts},umax"
        for name, value in mode.items() - self._mode.items():
            setattr(self._options, name, value)
        self._mode = mode
        # Only a search in its own thread can be stopped by the clock or by Ctrl-C. One with a budget ends by itself.
        threaded = conflicts is None
        with solver_errors():
            handle: Any = self._control.solve([*assumptions], on_model=on_model, async_=threaded, yield_=not threaded)
        with handle:
            if threaded:
                while not handle.wait(0.05):
                    pass
            else:
                for _ in handle:
                    pass
            result = handle.get()
            self.core = set(handle.core() if result.unsatisfiable else ())
            if on_last and result.satisfiable:
                on_last(handle.last())
        if not (result.exhausted or (result.satisfiable and self._found_all(int(mode["models"])))):
            raise OutOfBudgetError("clingo used up its conflicts")
        return bool(result.satisfiable)

    def _found_all(self, wanted: int) -> bool:
        return wanted == 1 or 0 < wanted <= self._control.statistics["summary"]["models"]["enumerated"]


class CnfSolver:
    """A CNF solved by clingo: a free choice for each variable, and a constraint for each clause.

    Literals are the CNF's own. It knows the variables of the clauses, and those in `also`.
    """

    def __init__(self, clauses: Sequence[Sequence[int]], also: Iterable[int] = ()) -> None:
        variables = sorted({abs(literal) for clause in clauses for literal in clause} | set(also))
        self._atoms = {sign * each: sign * atom for atom, each in enumerate(variables, TRUE + 1) for sign in (1, -1)}
        renumbered = (map(self._atoms.__getitem__, clause) for clause in clauses)
        program = Program.of([self._atoms[each] for each in variables], {}, renumbered)
        self._solver = Solver(program, self._atoms.values())

    def satisfiable(self, assumptions: Iterable[int] = (), conflicts: int | None = None) -> bool:
        return self._solver.satisfiable([self._atoms[each] for each in assumptions], conflicts)

    def model(self, assumptions: Iterable[int] = (), conflicts: int | None = None) -> list[int] | None:
        """A literal for each variable."""
        true = self._solver.model([self._atoms[each] for each in assumptions], conflicts)
        return None if true is None else [each for each, atom in self._atoms.items() if atom in true]

    def backbone(self) -> set[int] | None:
        """The literals that are true in every solution; None when there is no solution."""
        possible = self._solver.possible()
        return {each for each, atom in self._atoms.items() if -atom not in possible} if self.satisfiable() else None
