"""A sheet and its legal moves go in, and out come their answers in its worlds, ready to be ranked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random

import numpy as np

from pyreason.advice.catalogue import Catalogue, Floats, Indices
from pyreason.advice.goals import Stakes, stakes_in
from pyreason.advice.lifted import LiftedCatalogue
from pyreason.advice.outlook import Outlook
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import with_answers
from pyreason.engine.rules.outline import outline_of, sliced
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    CHANCE,
    FINAL_SCORE,
    GOALS,
    LOGGED,
    MOVE,
    PART,
    SECRET,
    WORLD,
    in_use,
    only_answers_count,
)
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, sort_key
from pyreason.errors import LogError
from pyreason.model.log import Log

MOST_MOVES = 2_500
MOST_WORLDS = 32_768
_FEWEST_WORLDS = 2_048
_MANY_MOVES = 200
_MOST_WORLDS_ONE_BY_ONE = 512
_READ = {ANSWER, PART, CHANCE, SECRET, *GOALS, *WORLD}


@dataclass(frozen=True, eq=False)
class Options:
    """A move goes by its place in `terms`."""

    sheet: Sheet
    outlook: Outlook
    terms: list[Term]
    costs: Floats
    legal: int
    """How many moves are legal. Of very many, `terms` is a sample."""
    effort: int

    @classmethod
    def of(cls, sheet: Sheet, costs: Mapping[Term, float], effort: int) -> "Options":
        log, moves, used = sheet.log, sorted(costs, key=sort_key), used_in(sheet.log)
        # Release 1 had no goals, and keeps its sample. With goals a far smaller one ranks as well.
        worlds = sheet.knowledge.columns(_FEWEST_WORLDS << effort if effort and used & GOALS else MOST_WORLDS)
        if len(moves) > MOST_MOVES * (4 if used & GOALS else 1):  # with goals, one of them may be the win
            moves = sorted(Random(0).sample(moves, MOST_MOVES), key=sort_key)
        # A lifted catalogue lists equally likely answers in another order than release 1, which effort 0 keeps to.
        lift = len(moves) >= _MANY_MOVES and CHANCE not in used and bool(effort or used & GOALS)
        catalogue = _catalogue_for(log, tuple(moves), lift)
        if catalogue.is_silent and not used & {*GOALS, FINAL_SCORE}:
            raise LogError("the rules derive no answer(Move, Answer) for any move, so there is nothing to rank them by")
        if not catalogue.evaluate.settled_in(worlds):
            # The answers hang on choices that are no part of a world, and the entries may have ruled some of those out.
            catalogue = _catalogue(log.game.setup, tuple(moves), tuple(log.facts()))
        if catalogue.evaluate.needs_clingo(worlds):
            worlds = sheet.knowledge.columns(_MOST_WORLDS_ONE_BY_ONE)
        elif effort and catalogue.program.circuit.recursive and not worlds.complete:
            worlds = sheet.knowledge.columns(_FEWEST_WORLDS << effort)  # each step of a recursion runs the circuit
        prices = np.array([costs[move] for move in moves])
        return cls(sheet, Outlook(catalogue, worlds), moves, prices, len(costs), effort)

    @cached_property
    def places(self) -> Indices:
        """In the catalogue, which may also hold moves that are no longer legal."""
        return np.array([self.outlook.catalogue.index[move] for move in self.terms], dtype=np.intp)

    @cached_property
    def used(self) -> frozenset[Predicate]:
        return used_in(self.sheet.log)

    @cached_property
    def changing(self) -> set[Predicate]:
        """The predicates that depend on the log."""
        return outline_of(self.sheet.log.game.written).following([LOGGED]) - (GOALS - self.used)

    @cached_property
    def stakes(self) -> Stakes:
        win, lose = stakes_in(self.outlook) if self.used & GOALS else np.zeros((2, len(self.outlook.catalogue.moves)))
        return Stakes(win[self.places], lose[self.places])

    @cached_property
    def bits(self) -> Floats:
        return self.outlook.information(self.places)


def used_in(log: Log) -> frozenset[Predicate]:
    return in_use(log.game.written, log.game.setup.facts)


def _catalogue_for(log: Log, moves: tuple[Term, ...], lift: bool) -> Catalogue:
    """Grounded with as little of the log as the answers depend on, so that one may serve a whole game."""
    game, history = log.game, log.game.private_facts()
    if game.built_in:
        return _catalogue(game.setup, moves, tuple(log.facts()))
    changing, setup = outline_of(game.written).following([LOGGED]), _answering(game.written, game.setup.facts)
    if not changing.isdisjoint(_READ):
        if not only_answers_count(game.written):
            return _catalogue(game.setup, moves, tuple(log.facts()))
        history += [("logged", *entry) for entry in log.program.facts(*LOGGED)]
    elif MOVE in changing and not game.private_facts():
        first = game.setup.catalogue(()).atoms(*MOVE)
        if len(first) <= 4 * MOST_MOVES and all((move,) in first for move in moves):
            moves = tuple(sorted((move for (move,) in first), key=sort_key))
    return _catalogue(setup, moves, tuple(history), lift)


@lru_cache(maxsize=8)
def _answering(rules: Rules, facts: tuple[Term, ...]) -> Setup:
    return Setup(sliced(with_answers(rules, facts), _READ), facts)


@lru_cache(maxsize=4)
def _catalogue(setup: Setup, moves: tuple[Term, ...], history: tuple[Term, ...], lift: bool = False) -> Catalogue:
    if lift and (lifted := LiftedCatalogue.of(setup, history, moves)):
        return lifted
    return Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)
