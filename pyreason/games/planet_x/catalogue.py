"""Every move and clue of a board, with its cost and the answer that it gets on any map. Grounded once a board."""

from collections.abc import Container, Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from pyreason.advice import catalogue
from pyreason.advice.outlook import sampled
from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.knowledge import MOST_WORLDS, weigh
from pyreason.engine.question import OpenRules, Question
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.vocabulary import MOVE
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term, show, sort_key
from pyreason.engine.worlds import Bits, Floats, Indices, Truth, Worlds
from pyreason.errors import LimitError, LogError
from pyreason.games.planet_x import mix
from pyreason.games.planet_x.board import PlanetBoard
from pyreason.games.planet_x.events import Clue, Conference, Research, SectorFact, answer_term, move_term, term_of
from pyreason.model.game import AddedMove

CLOCK_FACTS: list[Term] = [
    *(("now", time) for time in range(256)),
    *(("targets_made", count) for count in range(12)),
    "just_researched",
]
"""They are left open in the rules for moves, so that another turn needs no grounding."""
_PRIOR_SAMPLE = 16_384


class Clock(NamedTuple):
    """All that limits a player's next move under the shipped rules."""

    time: int = 0
    targets: int = 0
    just_researched: bool = False


class Catalogue:
    """`questions` has the answers: first to the `moves`, then to each research clue, and then to all else."""

    def __init__(self, setup: Setup, board: PlanetBoard) -> None:
        self.setup = setup
        self.board = board
        offers = setup.catalogue(["playing"])
        self.moves = sorted({move for name in ("offered", "move") for (move,) in offers.atoms(name, 1)}, key=sort_key)
        self.index = {move: index for index, move in enumerate(self.moves)}
        self.kinds = np.array([predicate_of(move)[0] for move in self.moves])
        self.locates = self.kinds == "locate"
        self.research = self.kinds == "research"
        prices: dict[Any, Any] = dict(offers.facts("cost", 2))
        self.costs = np.array([prices.get(move, 1) for move in self.moves])
        if self.costs.dtype.kind != "i" or self.costs.min() < 1:
            raise LogError("every move must cost a whole number above 0, or the time would stand still")
        self.research_clues = list(mix.research_clues(board))
        self.conference_clues = list(mix.conference_clues(board))
        self.theories = [(sector, name) for sector in board.sectors for name in board.points]
        clues = [("clue", term_of(clue)) for clue in (*self.research_clues, *self.conference_clues)]
        asked = [*self.moves, *clues, *(("theory", sector, name_term(name)) for sector, name in self.theories)]
        self.program = setup.ground(("asked", move) for move in asked)
        self.questions = questions = catalogue.Catalogue(self.program, asked)
        is_right = np.array([term == "right" for term in questions.terms])[questions.meanings]
        self.right = (questions.numbers * is_right[questions.numbers]).max(axis=(0, 2))
        """For each question, the number of its answer `right`."""
        self.columns = questions.columns
        self.topic = cache(self._topic)
        self.forecast = cache(self._forecast)

    def figure(self, predicate: str, arity: int, key: str | None = None) -> int:
        """The number that ends the one fact of this predicate, or the one that begins with `key`."""
        found = [of[-1] for of in self.program.facts(predicate, arity) if key in (None, of[0])]
        if len(found) != 1 or not isinstance(found[0], int):
            raise LogError(f"the rules must give one {predicate}/{arity}{f' for {key}' if key else ''}, with a number")
        return found[0]

    def among(self, moves: Container[Term]) -> Truth:
        return np.array([move in moves for move in self.moves])

    def _forecast(self, clock: Clock) -> Truth:
        """The moves that a later turn will allow, going by its clock alone."""
        question, inputs = self._later_moves
        facts: list[Term] = [("now", clock.time), ("targets_made", clock.targets)]
        if clock.just_researched:
            facts.append("just_researched")
        bits = inputs.bits(map(show, facts))
        return self.among({move for (move,) in question(bits).formulas(MOVE).atoms(bits)[MOVE]})

    @cached_property
    def _later_moves(self) -> tuple[Question, Any]:
        facts = [*self.setup.facts, "playing"]
        clock = set(map(predicate_of, CLOCK_FACTS))
        rules = OpenRules(self.setup.rules, facts, self.setup.catalogue(()), clock, (), ())
        rules.inputs.bits(map(show, CLOCK_FACTS))
        return Question(rules, [MOVE]), rules.inputs

    @property
    def has_table(self) -> bool:
        """Advice on a log can do without one."""
        table = self.setup.table()
        return table is not None and table.worlds.size > 0

    @cached_property
    def all_maps(self) -> Worlds:
        table = self.setup.table()
        if table is None:
            raise LimitError(f"these rules allow over the limit of {MOST_WORLDS:,} maps for playing whole games")
        if not table.worlds.size:
            raise LogError("these rules allow no map")
        return weigh(table.worlds, self.program)

    @cached_property
    def prior(self) -> Worlds:
        """Equally likely maps that stand for them all."""
        return sampled(self.all_maps, _PRIOR_SAMPLE, evenly=True)

    def answers(self, moves: Iterable[Term], maps: Worlds) -> Bits:
        """Maps that agree on all these columns give the same answers to these moves."""
        parts = (part.values() for move in moves for part in self.questions.answers_to(move))
        return self.columns(chain([TRUE], *parts), maps)

    def truth(self, clues: Iterable[Clue], maps: Worlds) -> Bits:
        """A column for each clue."""
        return self.columns(map(self._literal, clues), maps)

    def looks(self, maps: Worlds) -> Bits:
        """Maps that agree on all these columns cannot be told apart by surveys and targets."""
        return self.columns(self.program.atoms("appears", 2).values(), maps)

    def holding(self, cells: Iterable[tuple[int, str]], maps: Worlds) -> Bits:
        columns = [maps.column(("holds", sector, name_term(name))) for sector, name in cells]
        return np.array(columns, dtype=np.uint64).reshape(len(columns), -(-maps.size // 64))

    def narrowed(self, maps: Worlds, events: Iterable[Any]) -> Worlds:
        """The maps that fit these entries. It is quicker than grounding their log, but knows only the usual moves."""
        literals = []
        for event in events:
            if isinstance(event, SectorFact):
                literal = self.program.literal(("holds", event.sector, name_term(event.object)))
                literals.append(literal if event.holds else -literal)
            elif isinstance(event, Research | Conference):
                literals += [self._literal(event.clue)] if event.clue else []
            else:
                added = type(event) is AddedMove
                parts = self.questions.answers_to(event.move if added else move_term(event))
                answer = event.answer if added else answer_term(event)
                if answer not in (None, "unseen") and len(parts) == 1:
                    literals.append(parts[0].get(answer, FALSE))
        fitting = np.bitwise_and.reduce(self.columns(literals, maps)) if literals else maps.everything()
        return maps if np.array_equal(fitting, maps.everything()) else maps.where(fitting)

    def _topic(self, title: tuple[str, ...] | None) -> tuple[Indices, Floats]:
        """The question and the weight of each clue that a title may hide. Any clue, if the title is unknown."""
        usable = self._clue_weights > 0
        titled = usable & [mix.title_of(clue) == title for clue in self.research_clues]
        clues = np.flatnonzero(titled if titled.any() else usable)
        return clues + len(self.moves), self._clue_weights[clues]

    @cached_property
    def _clue_weights(self) -> Floats:
        """A kind's share is split among its clues that are true of a map. One that is true of all is no clue."""
        odds = np.full(len(self.research_clues), 0.5)
        if self.has_table:
            odds = self.prior.odds(self.truth(self.research_clues, self.prior)) % 1
        kinds = np.array([mix.kind_of(clue) for clue in self.research_clues])
        shares = [mix.SHARES[kind] / (odds[kinds == kind].sum() or 1) for kind in kinds]
        return np.where(odds > 0, shares, 0)

    def _literal(self, clue: Clue) -> int:
        """A clue outside the mix is not grounded here, and rules nothing out."""
        at = self.questions.index.get(("clue", term_of(clue)))
        return TRUE if at is None else self.questions.literals[self.right[at]]


@lru_cache(maxsize=4)
def catalogue_of(setup: Setup, board: str) -> Catalogue:
    return Catalogue(setup, PlanetBoard(board, setup.catalogue(())))
