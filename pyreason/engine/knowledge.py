"""What follows from a program, from whichever backend could hold its worlds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.counting.diagram import Choices, Diagram, truth_of
from pyreason.engine.counting.patterns import Pattern, candidate_patterns, count_possible, weigh_patterns
from pyreason.engine.counting.weighing import log_factors, weigh
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.consequences import State as State
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Worlds, group, popcount, unpack
from pyreason.limits import MAX_SECRETS

_ALMOST_ONE = 1 - 2**-53
_PATTERN_WORK = 150_000_000
_SECRET_SAMPLES = 40_000
_POOL = 1 << 18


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
    """Likeliest first. All of them when `exact`."""
    exact: bool
    """Whether their odds were counted, not sampled."""


class Knowledge(ABC):
    """Of a consistent program. `tally` takes the world's atoms, the secret's, and what `reason` was told to watch."""

    worlds: int | None
    error: float = 0.0
    """For sampled odds: a bound on the error of any of them, three standard errors wide."""
    error_trusted = True
    """False where the sampler may have missed some worlds altogether."""
    method = ""
    """The name of the backend that gave it."""
    declined: tuple[tuple[str, str], ...] = ()
    """The backends that came before that one, each with its reason."""

    def __init__(self, program: Program, assumptions: Sequence[int]) -> None:
        self.program = program
        self.assumptions = list(assumptions)
        self.states: dict[int, State] = {}
        """What clingo has proved. It stands above any count."""

    @property
    def exact(self) -> bool:
        return self.worlds is not None

    @abstractmethod
    def tally(self, literals: Sequence[int]) -> list[Tally]: ...

    @abstractmethod
    def columns(self, most: int, seed: int = 0) -> Worlds:
        """All the worlds, with their weights, if there are at most `most`; otherwise that many, drawn by their odds."""

    def draw(self, count: int, seed: int = 0) -> Worlds:
        """Worlds drawn by their odds, each independently of the others."""
        pool, random = self.columns(self.worlds or _POOL, seed), np.random.default_rng(seed)
        odds = None if pool.weights is None else pool.weights / pool.weights.sum()
        return replace(pool.take(random.choice(pool.size, count, p=odds)), weights=None, complete=False)

    @abstractmethod
    def secrets(self) -> Secrets: ...

    def _secrets_in(self, worlds: Worlds, most: int) -> tuple[int, list[Secret]]:
        """How many secrets these worlds hold, and the `most` likeliest."""
        terms = list(self.program.secret_atoms)
        columns = Evaluator(self.program, list(self.program.secret_atoms.values()), self.assumptions)(worlds)
        counts = popcount(columns)
        examples, groups = group(unpack(columns[(counts > 0) & (counts < worlds.size)], worlds.size))
        odds = np.bincount(groups, worlds.weights)
        best = np.argsort(-odds, kind="stable")[:most]
        truth = (columns[:, examples[best] >> 6] >> (examples[best] & 63).astype(np.uint64) & np.uint64(1)).T
        odds = odds[best] / odds.sum()
        found = [tuple(terms[index] for index in true.nonzero()[0]) for true in truth]
        return len(examples), [Secret(*pair) for pair in zip(found, odds.tolist(), strict=True)]

    def _sampled_secrets(self) -> Secrets:
        seen, likeliest = self._secrets_in(self.columns(_SECRET_SAMPLES), 100)
        if seen > MAX_SECRETS:
            return Secrets(None, likeliest, False)
        atoms = list(self.program.secret_atoms.values())
        solver = Solver(self.program, atoms)
        # What is already proved spares clingo from proving it again, which can be the hard part.
        known = [*self.program.world_atoms.values(), *atoms]
        tallies = zip(known, self.tally(known), strict=True)
        solver.require(
            literal if tally.state == "yes" else -literal for literal, tally in tallies if tally.state != "open"
        )
        number = solver.listing(self.assumptions, MAX_SECRETS + 1).shape[1]
        return Secrets(number if number <= MAX_SECRETS else None, likeliest, False)


def counted_state(count: int, worlds: int) -> State:
    return "no" if not count else "yes" if count == worlds else "open"


class Exact(Knowledge):
    """Every world is counted."""

    worlds: int

    def __init__(self, program: Program, assumptions: Sequence[int]) -> None:
        super().__init__(program, assumptions)
        self._counts: dict[int, tuple[int, float]] = {}

    @abstractmethod
    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        """The worlds in which each holds, and its odds."""

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        if new := [literal for literal in literals if literal not in self._counts]:
            self._counts.update(zip(new, self._count(new), strict=True))
        tallies = []
        for literal in literals:
            count, p = self._counts[literal]
            state = self.states.get(literal) or counted_state(count, self.worlds)
            p = min(max(p, 1e-300), _ALMOST_ONE) if state == "open" else float(state == "yes")
            tallies.append(Tally(state, p, count))
        return tallies


class Counted(Exact):
    """A decision diagram."""

    def __init__(
        self, program: Program, assumptions: Sequence[int], diagram: Diagram, meaning: Mapping[int, int]
    ) -> None:
        super().__init__(program, assumptions)
        self._diagram, self._meaning = diagram, meaning
        self._weights = [(meaning[literal], amount) for literal, amount in log_factors(program)]
        self._weighted = diagram.weighted(self._weights) if self._weights else diagram
        self.worlds = diagram.masses(())[0]

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        meant = [self._meaning[literal] for literal in literals]
        _, counts = self._diagram.masses(meant)
        total, masses = self._weighted.masses(meant) if self._weights else (self.worlds, counts)
        return [(count, mass / total) for count, mass in zip(counts, masses, strict=True)]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        if self.worlds <= most:
            choices = self._diagram.paths(np.arange(self.worlds, dtype=np.float64))
            return weigh(self._worlds(choices, complete=True), self.program, self.assumptions)
        random = np.random.default_rng(seed)
        points = (np.arange(most) + random.random(most)) / most
        return self._worlds(self._weighted.paths(points * self._weighted.total, random), complete=False)

    def draw(self, count: int, seed: int = 0) -> Worlds:
        random = np.random.default_rng(seed)
        return self._worlds(self._weighted.paths(random.random(count) * self._weighted.total, random), complete=False)

    def _worlds(self, choices: Choices, complete: bool) -> Worlds:
        atoms = self.program.world_atoms
        truth = truth_of(self._diagram.layout, choices, [self._meaning[literal] for literal in atoms.values()])
        return Worlds.from_truth(list(atoms), truth, complete)

    def secrets(self) -> Secrets:
        names = _SecretNames({term: self._meaning[literal] for term, literal in self.program.secret_atoms.items()})
        try:
            masses = weigh_patterns(self._weighted, names.variables, MAX_SECRETS, _PATTERN_WORK)
        except OverflowError:
            return Secrets(None, self._secrets_in(self.columns(_SECRET_SAMPLES), 100)[1], False)
        except OutOfBudgetError:
            return self._drawn_secrets(names)
        total, ranked = self._weighted.total, sorted(masses.items(), key=itemgetter(1), reverse=True)
        return Secrets(len(ranked), [Secret(names.terms(pattern), mass / total) for pattern, mass in ranked], True)

    def _drawn_secrets(self, names: "_SecretNames") -> Secrets:
        """Their odds from a sample, but their number from the diagram: full hands can hold clingo up for minutes."""
        try:
            candidates = candidate_patterns(self._diagram, names.variables, 10 * MAX_SECRETS, _PATTERN_WORK)
        except (OverflowError, OutOfBudgetError):
            return self._sampled_secrets()
        number, likeliest = self._secrets_in(self.columns(_SECRET_SAMPLES), MAX_SECRETS)
        if number <= MAX_SECRETS:
            drawn = {secret.terms for secret in likeliest}
            others = [pattern for pattern in candidates if names.terms(pattern) not in drawn]
            number += count_possible(self._diagram, names.variables, others)
        return Secrets(number if number <= MAX_SECRETS else None, likeliest[:100], False)


class _SecretNames:
    """A term is in a secret when its variable is true, or when that variable is false, or always."""

    def __init__(self, literals: Mapping[Term, int]) -> None:
        meant = {term: literal for term, literal in literals.items() if literal != FALSE}
        self.variables = {abs(literal) for literal in meant.values()} - {TRUE}
        self._terms = list(meant)
        self._usual = {index for index, literal in enumerate(meant.values()) if literal == TRUE or literal < 0}
        self._flips: dict[int, list[int]] = {variable: [] for variable in (TRUE, *self.variables)}
        for index, literal in enumerate(meant.values()):
            self._flips[abs(literal)].append(index)

    def terms(self, pattern: Pattern) -> tuple[Term, ...]:
        indices = self._usual.symmetric_difference(chain.from_iterable(map(self._flips.__getitem__, pattern)))
        return tuple(map(self._terms.__getitem__, sorted(indices)))


class Listed(Exact):
    """Every world, as columns."""

    def __init__(self, program: Program, assumptions: Sequence[int], listing: Worlds) -> None:
        super().__init__(program, assumptions)
        self._listing = weigh(listing, program, assumptions)
        self.worlds = listing.size

    def _count(self, literals: Sequence[int]) -> Iterable[tuple[int, float]]:
        columns = Evaluator(self.program, literals, self.assumptions)(self._listing)
        return zip(popcount(columns).tolist(), self._listing.odds(columns).tolist(), strict=True)

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self._listing if self.worlds <= most else self._listing.draw(most, np.random.default_rng(seed))

    def secrets(self) -> Secrets:
        number, likeliest = self._secrets_in(self._listing, MAX_SECRETS)
        return Secrets(number if number <= MAX_SECRETS else None, likeliest, True)
