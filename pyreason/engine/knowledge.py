"""What follows from a program, from whichever backend could hold its worlds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.consequences import State as State
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import Bits, Floats, Truth, Worlds, group, popcount, unpack
from pyreason.errors import LogError
from pyreason.limits import MAX_SECRETS
from pyreason.progress import progress

MOST_WORLDS = 3_000_000
"""In any listing."""
SECRET_SAMPLES = 40_000
RANKED = 100
"""How many secrets are named where not all can be."""
_POOL = 1 << 18
_MOST_EXCLUDED = 1_000
_MANY_ATOMS = 2_000
_FOR_LISTING = "--configuration=frumpy"  # it exhausts a search up to twice as fast as the default
_NEGLIGIBLE = 42.0  # a factor of 1e-18


class Tally(NamedTuple):
    state: State
    """yes: a cautious consequence. no: not a brave one."""
    p: float
    """0 or 1 only when proved."""
    worlds: int | None
    """The worlds in which it holds, where they were counted."""


class Secret(NamedTuple):
    terms: tuple[Term, ...]
    p: float


class Secrets(NamedTuple):
    number: int | None
    """How many are possible; None above MAX_SECRETS."""
    likeliest: list[Secret]
    """Likeliest first. All of them when `exact` and `number` is known."""
    error: float = 0.0
    """A bound on the error of their odds, where those are sampled."""

    @property
    def exact(self) -> bool:
        return not self.error


class Knowledge(ABC):
    """The states and odds that follow from a consistent program.

    `tally` takes the atoms of the world and of the secret, and the literals that `reason` was told to watch.
    """

    worlds: int | None = None
    error: float = 0.0
    """For sampled odds: a bound on the error of any of them, three standard errors wide. 1 where none is known."""
    method = ""
    """The name of the backend that gave it."""
    declined: tuple[tuple[str, str], ...] = ()
    """The backends that came before that one, each with its reason."""
    _most_listed: float = 200_000
    """The odds of the secrets come from a listing of up to so many worlds, and otherwise from a sample."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.states: dict[int, State] = {}
        """What clingo has proved. It stands above any count."""
        self._counts: dict[int, tuple[int | None, float]] = {}

    @property
    def exact(self) -> bool:
        return self.worlds is not None

    @property
    def error_trusted(self) -> bool:
        """False where the sampler may have missed some worlds altogether."""
        return self.error < 1

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        if new := [literal for literal in literals if literal not in self._counts]:
            self._counts.update(zip(new, self._count(new), strict=True))
        tallies = []
        for literal in literals:
            count, p = self._counts[literal]
            state = self.states.get(literal) or counted_state(count, self.worlds)
            tallies.append(Tally(state, odds_in(state, p), count))
        return tallies

    @abstractmethod
    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int | None, float]]:
        """The worlds in which each holds, and its odds. Where it cannot count them, it must set their `states`."""

    @abstractmethod
    def columns(self, most: int, seed: int = 0) -> Worlds:
        """All the worlds, with their weights, if there are at most `most`; otherwise that many, drawn by their odds."""

    def draw(self, count: int, seed: int = 0) -> Worlds:
        """Worlds drawn by their odds, each independently of the others."""
        pool = self.columns(self.worlds or _POOL, seed)
        random = np.random.default_rng(seed)
        odds = None if pool.weights is None else pool.weights / pool.weights.sum()
        return replace(pool.take(random.choice(pool.size, count, p=odds)), weights=None, complete=False)

    def secrets(self) -> Secrets:
        secrets = self.program.secret_atoms.values()
        atoms = self.program.world_atoms.values()
        if self.worlds and self.worlds > MAX_SECRETS and not self.program.weights and set(secrets) >= set(atoms):
            # Each world is a secret of its own, so all are equally likely, and any will do.
            truth, odds = self._distinct_secrets(self.columns(RANKED))
            return self._ranked(truth, np.full_like(odds, odds_in("open", 1 / self.worlds)), self.worlds)
        return self._weighed_secrets()

    def _weighed_secrets(self) -> Secrets:
        if self.worlds and self.worlds <= self._most_listed:
            truth, odds = self._distinct_secrets(self.columns(self.worlds))
            return self._ranked(truth, odds, len(odds))
        truth, odds = self._distinct_secrets(self.columns(SECRET_SAMPLES))
        error = self.error or 3 * sqrt(odds.max() / SECRET_SAMPLES) + 9 / SECRET_SAMPLES
        return self._ranked(truth, odds, len(odds) if len(odds) > MAX_SECRETS else self._count_secrets(truth), error)

    def _evaluate(self, literals: Sequence[int], worlds: Worlds) -> Bits:
        """A column for each literal. Those of the world's own atoms need no circuit, which is slow to build."""
        if all(literal in self._names for literal in literals):
            return worlds.bits[[worlds.rows[self._names[literal]] for literal in literals]]
        return Evaluator(self.program, literals)(worlds)

    @cached_property
    def _names(self) -> dict[int, str]:
        return {literal: name for name, literal in self.program.world_atoms.items()}

    def _distinct_secrets(self, worlds: Worlds) -> tuple[Truth, Floats]:
        """The secrets that these worlds hold, as [term, secret], and their odds."""
        truth = unpack(self._evaluate(list(self.program.secret_atoms.values()), worlds), worlds.size)
        examples, groups = group(truth[truth.any(axis=1) & ~truth.all(axis=1)])
        odds = np.bincount(groups, worlds.weights)
        return truth[:, examples], odds / odds.sum()

    def _ranked(self, truth: Truth, odds: Floats, number: int, error: float = 0.0) -> Secrets:
        """`truth` has some of the `number` of possible secrets."""
        too_many = number > MAX_SECRETS
        terms = list(self.program.secret_atoms)
        best = np.argsort(-odds, kind="stable")[: RANKED if too_many or error else number]
        found = (tuple(compress(terms, true.tobytes())) for true in truth[:, best].T)
        return Secrets(None if too_many else number, list(map(Secret, found, odds[best].tolist())), error)

    def _solver(self, shown: Sequence[int]) -> Solver:
        """A solver that is told the states which are already known, since proving those can be the hard part."""
        solver = Solver(self.program, shown, [_FOR_LISTING])
        solver.require(each if state == "yes" else -each for each, state in self.states.items() if state != "open")
        return solver

    def _count_secrets(self, seen: Truth) -> int:
        """Count the possible secrets, stopping past MAX_SECRETS. The `seen` ones are known to be possible."""
        atoms = list(self.program.secret_atoms.values())
        known = [*self.program.atoms("holds", 2).values(), *atoms]
        self.states |= {atom: tally.state for atom, tally in zip(known, self.tally(known), strict=True)}
        solver = self._solver(atoms)
        excluded = np.where(seen.T, np.negative(atoms), atoms).tolist() if seen.shape[1] <= _MOST_EXCLUDED else []
        solver.require([solver.define(1, differences) for differences in excluded])
        return len(excluded) + len(solver.listing((), MAX_SECRETS + 1).T)


def counted_state(count: float | None, worlds: float | None) -> State:
    return "no" if not count else "yes" if count == worlds else "open"


def odds_in(state: State, p: float) -> float:
    """0 or 1 just where the state is proved."""
    return min(max(p, 1e-300), 1 - 2**-53) if state == "open" else float(state == "yes")


class Listed(Knowledge):
    """Every world, as columns."""

    worlds: int
    _most_listed = inf

    def __init__(self, program: Program, listing: Worlds) -> None:
        super().__init__(program)
        self._listing = weigh(listing, program)
        self.worlds = listing.size

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        columns = self._evaluate(literals, self._listing)
        return zip(popcount(columns).tolist(), self._listing.odds(columns).tolist(), strict=True)

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self._listing if self.worlds <= most else self._listing.draw(most, np.random.default_rng(seed))


def list_worlds(program: Program, most: int = MOST_WORLDS, conflicts: int | None = None) -> Worlds | None:
    """Every world as clingo lists it, unweighted, or None if there are more than `most`."""
    solver = Solver(program, (), [_FOR_LISTING])
    # A search of its own slows the listing down, but many atoms take longer to read than a clash takes to find.
    if len(program.named("holds")) > _MANY_ATOMS and not solver.satisfiable((), conflicts):
        return Worlds.from_truth([], np.zeros((0, 0), dtype=np.bool_))
    solver.shown += program.world_atoms.values()
    with progress("Listing the worlds") as advance:
        truth = solver.listing((), most + 1, conflicts, advance)
    return Worlds.from_truth(list(program.world_atoms), truth) if truth.shape[1] <= most else None


def log_factors(program: Program) -> list[tuple[int, float]]:
    """Each `weight/3` factor as a logarithm, so that no product overflows. A factor of 0 becomes only a tiny one.

    All the worlds that have one, however many and whatever their other factors, then weigh next to nothing.
    """
    factors = [(literal, factor) for literal, factor in program.weights if literal != TRUE]
    nothing = (
        -_NEGLIGIBLE - sum(abs(log(factor)) for _, factor in factors if factor) - len(program.world_atoms) * log(2)
    )
    return [(literal, log(factor) if factor else nothing) for literal, factor in factors]


def require_some_weight(program: Program) -> None:
    """Raise LogError if every world has a factor of 0. The program must have a world."""
    zeros = [literal for literal, factor in program.weights if not factor]
    if zeros and not (solver := Solver(program)).satisfiable([-literal for literal in zeros]):
        weights = program.atoms("weight", 3).items()
        to_blame = [show(("weight", *of)) for of, literal in weights if of[1] == 0 and -literal in solver.core]
        raise LogError(
            "every world that fits weighs nothing, so there are no odds: each has a weight of 0"
            + (f", such as {to_blame[0]}" if to_blame else "")
        )


def weigher(program: Program) -> Callable[[Worlds], Floats]:
    """A function that gives the logarithm of each world's weight."""
    factors = log_factors(program)
    evaluate = Evaluator(program, [literal for literal, _ in factors]) if factors else lambda _: ()

    def log_weights(worlds: Worlds) -> Floats:
        logs = np.zeros(worlds.size)
        for column, (_, amount) in zip(evaluate(worlds), factors, strict=True):
            if column.any():
                logs += unpack(column, worlds.size) * amount
        return logs

    return log_weights


def weigh(worlds: Worlds, program: Program) -> Worlds:
    """The worlds with the program's factors multiplied in."""
    if not worlds.size or all(literal == TRUE for literal, _ in program.weights):
        return worlds
    logs = weigher(program)(worlds)
    weights = np.exp(logs - logs.max())
    return replace(worlds, weights=weights if worlds.weights is None else weights * worlds.weights)
