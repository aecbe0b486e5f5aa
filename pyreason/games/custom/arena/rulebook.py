"""What a rule file says of a simulated game, grounded for as little of the position as each question depends on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from pyreason.advice.prices import Odds, priced_moves
from pyreason.engine.circuit import TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.history import TOLD, UNSEEN, listener_fact, with_answers
from pyreason.engine.rules.outline import given_the_world, outline_of, sliced
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    CHANCE,
    COST,
    FINAL_SCORE,
    GOALS,
    HEARING,
    HOLDS,
    LOGGED,
    ME,
    MOVE,
    MOVER,
    NEXT_TURN,
    PART,
    SECRET,
    SEES_AT_START,
    WEIGHT,
    WORLD,
    only_answers_count,
)
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, show, sort_key
from pyreason.engine.worlds import Bits, Worlds, popcount
from pyreason.errors import LogError
from pyreason.games.custom.arena.belief import Belief
from pyreason.games.custom.game import custom_game
from pyreason.games.custom.turns import MOST_WORLDS
from pyreason.model.entries import Turn
from pyreason.model.log import Log

_MOST_LISTED = 1 << 18
_WORDS_KEPT = 1 << 20  # for each column of a reading, over all the readings that a query keeps
_MOST_KEPT, _MOST_KEPT_OF_HISTORIES = 8192, 256

Atoms = Mapping[Predicate, list[Function]]
"""The arguments of the true atoms of each predicate."""


class Deal(NamedTuple):
    world: Worlds
    place: int | None
    """In the listing, if there is one."""


class Offer(NamedTuple):
    """A player's legal moves."""

    terms: dict[str, Term]
    costs: dict[str, float]

    @classmethod
    def of(cls, costs: Mapping[Term, float]) -> "Offer":
        terms = {show(move): move for move in sorted(costs, key=sort_key)}
        return cls(terms, {name: costs[move] for name, move in terms.items()})


class Reading:
    """The atoms of some predicates in one grounding, and the worlds in which each is true."""

    def __init__(self, program: Program, predicates: Iterable[Predicate], listing: Worlds | None) -> None:
        self.atoms = {predicate: program.atoms(*predicate) for predicate in predicates}
        literals = {literal for atoms in self.atoms.values() for literal in atoms.values()} - {TRUE}
        self._rows = {literal: row for row, literal in enumerate((TRUE, *literals))}
        self._evaluator = Evaluator(program, list(self._rows)) if literals else None
        self._columns = self._evaluate(listing) if listing and self.is_settled(listing) else None
        self._offers: dict[Term | None, Offer] = {}

    def _evaluate(self, worlds: Worlds) -> Bits:
        return self._evaluator(worlds) if self._evaluator else worlds.everything()[None]

    def is_settled(self, worlds: Worlds) -> bool:
        """Whether the atoms hang on no choice that these worlds leave free."""
        return self._evaluator is None or self._evaluator.settled_in(worlds)

    @property
    def is_listed(self) -> bool:
        return self._columns is not None

    def column(self, predicate: Predicate, arguments: Function) -> Bits:
        """Over the listing."""
        assert self._columns is not None
        column: Bits = self._columns[self._rows[self.atoms[predicate][arguments]]]
        return column

    def true_in(self, deal: Deal) -> Atoms:
        if self._columns is None or deal.place is None:
            words, bit = self._evaluate(deal.world)[:, 0], 0
        else:
            words, bit = self._columns[:, deal.place >> 6], deal.place & 63
        true = set(compress(self._rows, (word >> bit & 1 for word in words.tolist())))
        return {name: [of for of, literal in atoms.items() if literal in true] for name, atoms in self.atoms.items()}

    def offer(self, belief: Belief, player: Term | None, weighted: bool) -> Offer:
        """Only what is legal in every world that the player thinks possible, or the list would give a hint."""
        if self._evaluator is None:
            if player not in self._offers:
                self._offers[player] = Offer.of(self._priced([1.0], player))
            return self._offers[player]
        if self._columns is not None and belief.fitting is not None and not weighted:
            odds = popcount(self._columns & belief.fitting) / popcount(belief.fitting)
        else:
            worlds = belief.sheet.knowledge.columns(MOST_WORLDS)
            odds = worlds.odds(self._evaluator(worlds))
        return Offer.of(self._priced(odds.tolist(), player))

    def cost_in(self, deal: Deal, move: Term, expected: float) -> float:
        if self._evaluator is None:
            return expected
        return self._priced(deal.world.odds(self._evaluator(deal.world)).tolist(), None, move).get(move, expected)

    def _priced(self, odds: list[float], player: Term | None, only: Term | None = None) -> dict[Term, float]:
        def of(predicate: Predicate) -> Odds:
            atoms = self.atoms.get(predicate, {}).items()
            return {each: odds[self._rows[literal]] for each, literal in atoms if only in (None, each[0])}

        return priced_moves(of(MOVE), of(COST), {} if player is None else of(MOVER), player)


class Query:
    """Asks the rules about some predicates. Where they do not depend on the log, one grounding serves every game."""

    def __init__(self, book: "Rulebook", *predicates: Predicate, true_world_only: bool = False) -> None:
        game, self._listing = book.game, book.listing
        rules = with_answers(game.written, game.seating.facts)
        outline = outline_of(rules)
        self._predicates = predicates
        self._setup = Setup(sliced(rules, predicates), game.seating.facts)
        self._timeless, self._impersonal = (
            book.only_answers_count and outline.following([given]).isdisjoint(predicates) for given in (LOGGED, ME)
        )
        words = self._listing.bits.shape[1] if self._listing else 1
        most = min(_WORDS_KEPT // words, _MOST_KEPT if self._timeless else _MOST_KEPT_OF_HISTORIES)
        self._reading = lru_cache(most)(self._ground)
        self._in_one_world: tuple[Setup, Reading] | None = None
        """For what is grounded anew at each move: rules that deal nothing, and the atoms that they need as facts."""
        self._last_deal: tuple[Deal, tuple[Term, ...] | None] | None = None
        if book.only_answers_count and not self._timeless:
            changing = outline.following([ASKED, LOGGED, *({ME} - outline.defined)])
            plain, given = given_the_world(rules, predicates, WORLD, changing)
            if not given or (true_world_only and all(arity for _, arity in given)):
                self._in_one_world = Setup(plain, game.seating.facts), Reading(book.opening.program, given, None)

    def _ground(self, setup: Setup, facts: tuple[Term, ...]) -> Reading:
        return Reading(setup.ground(facts), self._predicates, self._listing)

    def _setup_for(self, deal: Deal) -> tuple[Setup, tuple[Term, ...]]:
        """With the facts of the deal that it needs."""
        if self._in_one_world is None:
            return self._setup, ()
        setup, given = self._in_one_world
        if self._last_deal is None or self._last_deal[0] is not deal:
            true = given.true_in(deal).items()
            facts = tuple((name, *of) for (name, _), atoms in true for of in atoms)
            self._last_deal = deal, facts if given.is_settled(deal.world) else None
        return (self._setup, ()) if self._last_deal[1] is None else (setup, self._last_deal[1])

    def __call__(self, deal: Deal, log: Log, turns: Iterable[Turn] | None = None, *facts: Term) -> Reading:
        """For the player whose `log` it is, after its entries, or else after the true `turns`."""
        me = None if self._impersonal else custom_game(log).me
        history = () if self._timeless else enumerate(log.events() if turns is None else turns, 1)
        logged = (("logged", step, turn.move, UNSEEN if turn.answer is None else turn.answer) for step, turn in history)
        setup, dealt = self._setup_for(deal)
        reading = self._reading(setup, (*dealt, *logged, *facts, *([] if me is None else [("me", me)])))
        if reading.is_listed or not log.entries or reading.is_settled(deal.world):
            return reading
        # The entries may have ruled out some of the choices that the world leaves free.
        return Reading(log.game.setup.ground([*log.facts(), *facts]), self._predicates, None)


class Rulebook:
    """Made once for a header, and shared by all its games."""

    def __init__(self, opening: Log) -> None:
        self.opening = opening
        self.game = game = custom_game(opening)
        outline, used = game.outline, game.used
        if outline.following([LOGGED]) & WORLD:
            cause = "holds/2 or detail/1 depends on logged/3, but a simulated game keeps one world from start to end"
            raise LogError(cause, source=game.name)
        if opening.knowledge is None:
            raise LogError("the rules allow no world", source=game.name)
        self._knowledge = opening.knowledge
        self.only_answers_count = only_answers_count(game.written)
        self.weighted = WEIGHT in outline.defined or CHANCE in used
        self.listing: Worlds | None = None
        if self.only_answers_count and (self._knowledge.worlds or np.inf) <= _MOST_LISTED:
            self.listing = replace(self._knowledge.columns(_MOST_LISTED), weights=None)
        self.listeners = [*map(listener_fact, (*game.seating.players, None))] if used & HEARING else []

    def deal(self, seed: int) -> Deal:
        world = self._knowledge.columns(1, seed)
        if self.listing is None:
            return Deal(world, None)
        same = alike(self.listing.bits, world.bits[[world.rows[name] for name in self.listing.rows], 0] & 1 > 0)
        same &= self.listing.everything()
        word = int(same.argmax())
        return Deal(world, 64 * word + int(same[word]).bit_length() - 1)

    @cached_property
    def start(self) -> Query:
        return Query(self, SEES_AT_START)

    @cached_property
    def secret(self) -> Query:
        return Query(self, SECRET, HOLDS)

    @cached_property
    def moves(self) -> Query:
        return Query(self, MOVE, COST, *self.game.used & {MOVER})

    @cached_property
    def reply(self) -> Query:
        optional = [*self.game.used & {CHANCE, *GOALS}, *([TOLD] if self.listeners else [])]
        return Query(self, ANSWER, PART, *optional, true_world_only=self.listing is None)

    @cached_property
    def turn(self) -> Query:
        return Query(self, NEXT_TURN, true_world_only=True)

    @cached_property
    def scores(self) -> Query:
        return Query(self, FINAL_SCORE, true_world_only=True)


def alike(columns: Bits, truth: Iterable[bool]) -> Bits:
    """The worlds in which each column is as `truth` has it, and perhaps bits past the last world."""
    flips = np.where(np.fromiter(truth, dtype=np.bool_), np.uint64(0), ~np.uint64(0))
    same: Bits = np.bitwise_and.reduce(columns ^ flips[:, None], axis=0)
    return same
