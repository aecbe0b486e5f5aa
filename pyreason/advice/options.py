"""A player's legal moves, with their answers in the worlds that the player thinks possible."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain
from random import Random
from typing import Any

import numpy as np

from pyreason.advice.catalogue import Catalogue
from pyreason.advice.lifting import FEWEST_MOVES, lifted
from pyreason.advice.outlook import Outlook, sampled
from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.history import DONE, with_answers
from pyreason.engine.rules.outline import outline_of, sliced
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
    WINNING,
    WORLD,
    form_of,
    in_use,
    is_changing,
    only_answers_count,
)
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, show, sort_key
from pyreason.engine.worlds import Floats, Indices, Truth, Worlds, popcount
from pyreason.errors import LogError
from pyreason.play.belief import Belief
from pyreason.play.listing import Rows, truth_of, union
from pyreason.play.ruling import Ruling
from pyreason.play.translation import Offer
from pyreason.play.witness import Witness

MOST_MOVES = 2_500
_FEWEST_WORLDS = 2_048
_MOST_LISTED = 32_768
_MOST_PAIRS = 1 << 25
_MOST_WORLDS_ONE_BY_ONE = 512
_READ = {ANSWER, PART, CHANCE, SECRET, *GOALS, *WORLD}
_RECORDED = ("_becomes_true", 1)
_AS_A_WORLD = """#defined given/1. { detail(Atom) } :- given(Atom).
secret(Term) :- detail(secret(Term)). chance(Move, Answer, Weight) :- detail(chance(Move, Answer, Weight))."""


class Options:
    """A move goes by its place in `terms`. Nothing is worked out until a ranking asks for it."""

    def __init__(self, belief: Belief, offer: Offer, effort: int, sheet: Sheet | None = None) -> None:
        """A `sheet` is given where the reasons are wanted too. A strategy needs only the move."""
        self.belief = belief
        self.offer = offer
        self.effort = effort
        self.sheet = sheet
        self.log = sheet.log if sheet else belief.log
        game = self.log.game
        self.used = in_use(game.written, game.setup.facts)
        self.state_changes = is_changing(game.written) and not game.built_in
        self.by_points = self.state_changes or FINAL_SCORE in self.used
        """Whether there may be more to winning than to find the secret."""
        self.changing = outline_of(game.written).following([LOGGED]) - (GOALS - self.used)
        """The predicates that depend on the log."""
        forms = [form_of(fact) for fact in (*game.setup.facts, *game.private_facts())]
        self.against_rivals = forms.count(SEAT) > 1 and ME in forms
        self.terms = list(offer)
        """Of very many legal moves, a sample."""
        if len(offer) > MOST_MOVES * (4 if self.used & GOALS else 1):  # with goals, one of them may be the win
            self.terms = sorted(Random(0).sample(self.terms, MOST_MOVES), key=sort_key)
        self.costs: Floats = np.array([offer[move] for move in self.terms])

    @cached_property
    def outlook(self) -> Outlook:
        if self.state_changes:
            return self._refereed[0]
        catalogue = self._catalogue()
        if not catalogue.numbers.any() and not self.used & {*GOALS, FINAL_SCORE}:
            raise LogError("the rules derive no answer(Move, Answer) for any move, so there is nothing to rank them by")
        worlds = self._worlds(_FEWEST_WORLDS << self.effort)
        if not catalogue.evaluate.settled_in(worlds):
            # The answers hang on choices that are no part of a world, and the entries may have ruled some of those out.
            catalogue = self._catalogue(whole_log=True)
        if catalogue.evaluate.needs_clingo(worlds):
            worlds = sampled(worlds, _MOST_WORLDS_ONE_BY_ONE)
        return Outlook(catalogue, worlds)

    def _worlds(self, sample: int) -> Worlds:
        """All of them if a plan could take so many, and otherwise a sample."""
        referee = self.belief.referee
        if not self.sheet and self.against_rivals and referee.shared:
            return self.belief.worlds(sample)
        # Rules that read the log would be grounded for each step that the belief has to catch up on.
        by_log = self.sheet.knowledge if self.sheet else referee.rulings.reads_log and self.log.knowledge
        knowledge = by_log or self.belief.knowledge
        listable = (knowledge.worlds or np.inf) <= min(_MOST_LISTED, _MOST_PAIRS / len(self.terms))
        return knowledge.columns(_MOST_LISTED if listable else sample)

    def _catalogue(self, whole_log: bool = False) -> Catalogue:
        """Grounded with as little of the log as the answers depend on, so that one may serve a whole game."""
        game = self.log.game
        moves = self.terms
        history = [fact for fact in game.private_facts() if form_of(fact) == ME]
        timeless = self.changing.isdisjoint(_READ)
        if whole_log or game.built_in or not (timeless or only_answers_count(game.written)):
            return _grounded(game.setup, tuple(moves), tuple(self.log.facts()))
        if not timeless:
            history += [("logged", *entry) for entry in self.log.program.facts(*LOGGED)]
        elif MOVE in self.changing and not history:  # the opening's moves may include all later ones
            first = {move for (move,) in game.setup.catalogue(()).atoms(*MOVE)}
            if len(first) <= 4 * MOST_MOVES and first.issuperset(moves):
                moves = sorted(first, key=sort_key)
        return _grounded(_answering(game.written, game.setup.facts), tuple(moves), tuple(history))

    @cached_property
    def _refereed(self) -> tuple[Outlook, Floats]:
        """Where state changes, the rules may take one move at a time for granted, so the referee rules on each.

        What it says in each possible state is then the whole of a world, for a catalogue that only copies it.
        """
        belief = self.belief
        rows = belief.window.rows
        weights = belief.weights()
        witness = Witness(belief.referee, rows, None, belief.steps)
        columns = secret_columns(belief)
        stakes = np.zeros((2, len(self.terms)))
        for at, move in enumerate(self.terms):
            sighting = witness.sighting(move, self.terms)
            chances: dict[Term, Any] = defaultdict(float)
            for answer, where, weight in chain(*sighting.parts):
                columns["chance", move, answer, weight] = where
                chances[answer] += weight * truth_of(where, len(weights))
            chances[DONE] += sum(chances.values()) == 0
            for answer, chance in chances.items():  # whether a move wins may hang on the answer that it happens to get
                endings = [truth_of(column, len(weights)) for column in endings_in(rows, sighting.ruling, [answer])]
                stakes[:, at] += endings @ (weights * chance / sum(chances.values()))
        program = ground(made_rules("the answers", [_AS_A_WORLD]), [("given", atom) for atom in columns])
        worlds = belief.as_worlds({show(("detail", atom)): own for atom, own in columns.items()}, distinct=True)
        return Outlook(Catalogue(program, self.terms), worlds), stakes

    @cached_property
    def places(self) -> Indices:
        """In the catalogue, which may also hold moves that are no longer legal."""
        return np.array([self.outlook.catalogue.index[move] for move in self.terms])

    @cached_property
    def stakes(self) -> Floats:
        """Each move's odds of winning at once, and each one's of losing."""
        if not self.used & GOALS:
            return np.zeros((2, len(self.terms)))
        return self._refereed[1] if self.state_changes else self.outlook.stakes[:, self.places]

    @cached_property
    def bits(self) -> Floats:
        return self.outlook.measure(self.places)

    @cached_property
    def built_up(self) -> bool:
        """Whether the win takes several moves even for one who knows the world, as in clearing a field."""
        if WINNING not in self.changing or self.state_changes:
            return False
        return bool(popcount(np.bitwise_or.reduce(self.outlook.endings[0, self.places])) < self.outlook.size)

    @cached_property
    def advancing(self) -> Truth:
        """Of each move, whether it helps to build up the win even when it tells nothing. A repeated one does not."""
        made = {step.move for step in self.belief.steps}
        return np.array([self.built_up and move not in made for move in self.terms])


def endings_in(rows: Rows, ruling: Ruling, answers: Iterable[Term] = ()) -> list[int]:
    """The column of the rows in which a move wins, and of those in which it loses, as `asp/play.lp` records it."""
    effects = rows.columns(ruling.reading.formulas(_RECORDED), ruling.happened(answers))[_RECORDED]
    return [union(effects[of] for of in effects if of[0][0] == end) for end in ("won", "out")]


def secret_columns(belief: Belief) -> dict[Term, int]:
    """Over the rows of its window."""
    cells = belief.columns(belief.referee.cells, SECRET, HOLDS)
    return {("secret", ("", *of)): column for of, column in (cells[SECRET] or cells[HOLDS]).items()}


@lru_cache(maxsize=8)
def _answering(rules: Rules, facts: tuple[Term, ...]) -> Setup:
    return Setup(sliced(with_answers(rules, facts), _READ), facts)


@lru_cache(maxsize=4)
def _grounded(setup: Setup, moves: tuple[Term, ...], history: tuple[Term, ...]) -> Catalogue:
    if len(moves) >= FEWEST_MOVES and (catalogue := lifted(setup, moves, history)):
        return catalogue
    return Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)
