"""What follows from a program, in whichever form could hold its worlds."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.counting.diagram import Diagram, truth_of
from pyreason.engine.counting.patterns import Pattern, candidate_patterns, count_possible, weigh_patterns
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.program import Program
from pyreason.engine.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Term
from pyreason.engine.weighing import weigh
from pyreason.engine.worlds import Bits, Worlds, group, popcount, unpack
from pyreason.limits import MAX_SECRETS

State = Literal["yes", "no", "open"]

_ALMOST_ONE = 1 - 2**-53
_PATTERN_WORK = 150_000_000
_SECRET_SAMPLES = 40_000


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

    def __init__(self, program: Program, assumptions: Sequence[int]) -> None:
        self.program = program
        self.assumptions = list(assumptions)

    @property
    def exact(self) -> bool:
        return self.worlds is not None

    @abstractmethod
    def tally(self, literals: Sequence[int]) -> list[Tally]: ...

    @abstractmethod
    def columns(self, most: int, seed: int = 0) -> Worlds:
        """All the worlds, with their weights, if there are at most `most`; otherwise that many, drawn by their odds."""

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


def _counted(count: int, worlds: int, p: float) -> Tally:
    if count in (0, worlds):
        return Tally("yes", 1.0, count) if count else Tally("no", 0.0, 0)
    return Tally("open", min(max(p, 1e-300), _ALMOST_ONE), count)


class Counted(Knowledge):
    """A decision diagram."""

    worlds: int

    def __init__(
        self, program: Program, assumptions: Sequence[int], diagram: Diagram, meaning: Mapping[int, int]
    ) -> None:
        super().__init__(program, assumptions)
        self._diagram, self._meaning = diagram, meaning
        self._weights = [(meaning[literal], factor) for literal, factor in program.weights]
        self._weighted = diagram.weighted(self._weights) if self._weights else diagram
        self.worlds = diagram.masses(())[0]

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        meant = [self._meaning[literal] for literal in literals]
        _, counts = self._diagram.masses(meant)
        total, masses = self._weighted.masses(meant) if self._weights else (self.worlds, counts)
        return [_counted(count, self.worlds, mass / total) for count, mass in zip(counts, masses, strict=True)]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        complete, layout = self.worlds <= most, self._diagram.layout
        if complete:
            choices = self._diagram.paths(np.arange(self.worlds, dtype=np.float64))
        else:
            random = np.random.default_rng(seed)
            choices = self._weighted.paths(
                (np.arange(most) + random.random(most)) / most * self._weighted.total, random
            )
        atoms = self.program.world_atoms
        truth = truth_of(layout, choices, [self._meaning[literal] for literal in atoms.values()])
        worlds = Worlds.from_truth(list(atoms), truth, complete)
        return weigh(worlds, self.program, self.assumptions) if complete else worlds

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


class Listed(Knowledge):
    """Every world, as columns."""

    worlds: int

    def __init__(self, program: Program, assumptions: Sequence[int], listing: Worlds) -> None:
        super().__init__(program, assumptions)
        self._listing = weigh(listing, program, assumptions)
        self.worlds = listing.size

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        columns = Evaluator(self.program, literals, self.assumptions)(self._listing)
        pairs = zip(popcount(columns).tolist(), self._listing.odds(columns).tolist(), strict=True)
        return [_counted(count, self.worlds, p) for count, p in pairs]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self._listing if self.worlds <= most else self._listing.draw(most, np.random.default_rng(seed))

    def secrets(self) -> Secrets:
        number, likeliest = self._secrets_in(self._listing, MAX_SECRETS)
        return Secrets(number if number <= MAX_SECRETS else None, likeliest, True)


class Sampled(Knowledge):
    """Odds from a sample. States stay exact: clingo settles each literal that the sample shows only one way."""

    def __init__(self, program: Program, assumptions: Sequence[int], sample: Worlds, error: float) -> None:
        super().__init__(program, assumptions)
        self._sample, self.error, self.worlds = sample, error, None
        self._states: dict[int, State] = {TRUE: "yes", FALSE: "no"}

    def tally(self, literals: Sequence[int]) -> list[Tally]:
        columns: Bits = Evaluator(self.program, literals, self.assumptions)(self._sample)
        for literal, count in zip(literals, popcount(columns).tolist(), strict=True):
            if 0 < count < self._sample.size:
                self._states[literal] = "open"
        if unsettled := [literal for literal in literals if literal not in self._states]:
            brave, cautious = Solver(self.program, unsettled).consequences(self.assumptions) or (set(), set())
            for literal in unsettled:
                self._states[literal] = "yes" if literal in cautious else "open" if literal in brave else "no"
        rarest = 0.5 / self._sample.size
        odds = np.clip(self._sample.odds(columns), rarest, 1 - rarest).tolist()
        states = [self._states[literal] for literal in literals]
        return [
            Tally(state, p if state == "open" else float(state == "yes"), None)
            for state, p in zip(states, odds, strict=True)
        ]

    def columns(self, most: int, seed: int = 0) -> Worlds:
        return self._sample.draw(most, np.random.default_rng(seed))

    def secrets(self) -> Secrets:
        return self._sampled_secrets()


def listed(program: Program, assumptions: Sequence[int], worlds: Worlds) -> Knowledge | None:
    return Listed(program, assumptions, worlds) if worlds.size else None
