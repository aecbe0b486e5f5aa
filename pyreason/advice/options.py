"""A player's legal moves, with their answers in the worlds that the player thinks possible."""

from collections import defaultdict
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import numpy as np

from pyreason.advice.catalogue import Catalogue, Floats, Indices
from pyreason.advice.imagining import endings_in
from pyreason.advice.outlook import Outlook, Stakes, stakes_in
from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.history import DONE, with_answers
from pyreason.engine.rules.outline import outline_of, sliced
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    CHANCE,
    FINAL_SCORE,
    GOALS,
    HOLDS,
    LOGGED,
    ME,
    MOVE,
    PART,
    SEAT,
    SECRET,
    WORLD,
    form_of,
    in_use,
    is_changing,
    only_answers_count,
)
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.model.log import Log
from pyreason.play.belief import Belief
from pyreason.play.listing import truth_of
from pyreason.play.referee import Offer
from pyreason.play.turn import turn_of

MOST_MOVES = 2_500
_FEWEST_WORLDS, _MOST_LISTED, _MOST_PAIRS = 2_048, 32_768, 1 << 25
_MOST_WORLDS_ONE_BY_ONE = 512
_READ = {ANSWER, PART, CHANCE, SECRET, *GOALS, *WORLD}
_AS_A_WORLD = """#defined given/1. { detail(Atom) } :- given(Atom). secret(Term) :- detail(secret(Term)).
answer(Move, Answer) :- detail(answer(Move, Answer)). chance(Move, Answer, N) :- detail(chance(Move, Answer, N))."""


class Options:
    """A move goes by its place in `terms`. Nothing is worked out until a ranking asks for it."""

    def __init__(self, known: Sheet | Belief, offer: Offer, effort: int) -> None:
        self._known, self.log, self.offer, self.effort = known, known.log, offer, effort
        self.used, self.state_changes = used_in(self.log), is_changing(self.log.game.written)
        self.state_changes &= not self.log.game.built_in
        self.for_a_reader = isinstance(known, Sheet)
        """Whether the reasons are wanted too. A strategy needs only the move."""
        forms = [form_of(fact) for fact in (*self.log.game.setup.facts, *self.log.game.private_facts())]
        self.against_rivals = forms.count(SEAT) > 1 and ME in forms
        self.terms = sorted(offer, key=sort_key)
        """Of very many legal moves, a sample."""
        if len(offer) > MOST_MOVES * (4 if self.used & GOALS else 1):  # with goals, one of them may be the win
            self.terms = sorted(Random(0).sample(self.terms, MOST_MOVES), key=sort_key)
        self.costs: Floats = np.array([offer[move] for move in self.terms])

    @cached_property
    def sheet(self) -> Sheet:
        if isinstance(self._known, Sheet):
            return self._known
        # Rules that read the log would be grounded for each step that the belief has to catch up on.
        counted = self.log.knowledge if self._known.referee.rulings.reads_log else None
        return Sheet(self.log, counted or self._known.knowledge)

    @cached_property
    def belief(self) -> Belief:
        if isinstance(self._known, Belief):
            return self._known
        turn = turn_of(self.log)
        assert turn
        return turn.belief

    @cached_property
    def outlook(self) -> Outlook:
        if self.state_changes:
            return self._refereed[0]
        log, knowledge, moves = self.log, self.sheet.knowledge, tuple(self.terms)
        catalogue = _catalogue_for(log, moves)
        if catalogue.is_silent and not self.used & {*GOALS, FINAL_SCORE}:
            raise LogError("the rules derive no answer(Move, Answer) for any move, so there is nothing to rank them by")
        listed = (knowledge.worlds or np.inf) <= min(_MOST_LISTED, _MOST_PAIRS / len(moves))
        worlds = knowledge.columns(_MOST_LISTED if listed else _FEWEST_WORLDS << self.effort)
        if not catalogue.evaluate.settled_in(worlds):
            # The answers hang on choices that are no part of a world, and the entries may have ruled some of those out.
            catalogue = _catalogue(log.game.setup, moves, tuple(log.facts()))
        if catalogue.evaluate.needs_clingo(worlds):
            worlds = knowledge.columns(_MOST_WORLDS_ONE_BY_ONE)
        return Outlook(catalogue, worlds)

    @cached_property
    def _refereed(self) -> tuple[Outlook, Stakes]:
        """Where state changes, the rules may take one move at a time for granted, so the referee rules on each.

        What it says in each possible state is then the whole of a world, for a catalogue that only copies it.
        """
        referee, rows, weights = self.belief.referee, self.belief.window.rows, self.belief.weights()
        log, cells = (
            referee.log_for(referee.rulings, self.belief.steps),
            self.belief.columns(referee.cells, SECRET, HOLDS),
        )
        columns: dict[Term, int] = {("secret", ("", *of)): own for of, own in (cells[SECRET] or cells[HOLDS]).items()}
        stakes = Stakes(*np.zeros((2, len(self.terms))))
        for at, move in enumerate(self.terms):
            ruling = referee.ruling(move, rows.public, log, rows.listing.varying, self.terms)
            given, chances = rows.columns(ruling.reading.formulas(*referee.answering)), defaultdict[Term, Any](float)
            for predicate, of, answer, weight in (each for part in ruling.parts(given) for each in part):
                columns[predicate[0], *of] = columns["answer", move, answer] = given[predicate][of]
                chances[answer] += weight * truth_of(given[predicate][of], len(weights))
            chances[DONE] += sum(chances.values()) == 0
            for answer, chance in chances.items():  # whether a move wins may hang on the answer that it happens to get
                for odds, column in zip(stakes, endings_in(rows, ruling, [answer]), strict=True):
                    odds[at] += weights * chance / sum(chances.values()) @ truth_of(column, len(weights))
        program = ground(made_rules("the answers", [_AS_A_WORLD]), [("given", atom) for atom in columns])
        worlds = self.belief.as_worlds({show(("detail", atom)): own for atom, own in columns.items()}, distinct=True)
        return Outlook(Catalogue(program, self.terms), worlds), stakes

    @cached_property
    def places(self) -> Indices:
        """In the catalogue, which may also hold moves that are no longer legal."""
        return np.array([self.outlook.catalogue.index[move] for move in self.terms], dtype=np.intp)

    @cached_property
    def changing(self) -> set[Predicate]:
        """The predicates that depend on the log."""
        return outline_of(self.log.game.written).following([LOGGED]) - (GOALS - self.used)

    @cached_property
    def stakes(self) -> Stakes:
        if not self.used & GOALS:
            return Stakes(*np.zeros((2, len(self.terms))))
        return (
            self._refereed[1]
            if self.state_changes
            else Stakes(*(each[self.places] for each in stakes_in(self.outlook)))
        )

    @cached_property
    def bits(self) -> Floats:
        return self.outlook.information(self.places)


def used_in(log: Log) -> frozenset[Predicate]:
    return in_use(log.game.written, log.game.setup.facts)


def _catalogue_for(log: Log, moves: tuple[Term, ...]) -> Catalogue:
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
    return _catalogue(setup, moves, tuple(history))


@lru_cache(maxsize=8)
def _answering(rules: Rules, facts: tuple[Term, ...]) -> Setup:
    return Setup(sliced(with_answers(rules, facts), _READ), facts)


@lru_cache(maxsize=4)
def _catalogue(setup: Setup, moves: tuple[Term, ...], history: tuple[Term, ...]) -> Catalogue:
    return Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)
