"""Every move and clue of a board, with the answer that it gets on any map. Grounded once a board."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.counting.table import MOST_WORLDS
from pyreason.engine.counting.weighing import weigh
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, name_term, sort_key
from pyreason.engine.worlds import Bits, Worlds
from pyreason.errors import LimitError, LogError
from pyreason.games.planet_x.advice import mix
from pyreason.games.planet_x.board import Board
from pyreason.games.planet_x.events import Clue, Conference, Fact, PlanetEvent, Research
from pyreason.games.planet_x.facts import UNSEEN, answer_term, clue_term, move_term
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.planet_x.rulebook import rulebook_of

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

_PRIOR_SAMPLE = 16_384
_KEPT_EVALUATORS = 1024


class Catalogue:
    """A row is one answer to one survey or target, or one research clue that is true. `rows` gives their maps."""

    def __init__(self, setup: Setup, board: Board) -> None:
        self.setup, self.board = setup, board
        self.rulebook = rulebook_of(setup)
        self.research_clues = list(mix.research_clues(board))
        self.conference_clues = list(mix.conference_clues(board))
        self.theories = [(sector, name) for sector in board.sectors for name in board.points]
        asked = [
            *self.rulebook.moves,
            *(("theory", sector, name_term(name)) for sector, name in self.theories),
            *map(_asking, (*self.research_clues, *self.conference_clues)),
        ]
        self._program = setup.ground(("asked", move) for move in asked)
        self._answers: dict[Term, dict[Term, int]] = {}
        for (move, answer), literal in self._program.atoms("answer", 2).items():
            self._answers.setdefault(move, {})[answer] = literal
        scans = np.flatnonzero(self.rulebook.of_kind("survey", "target")).tolist()
        rows = [(scan, *pair) for scan in scans for pair in self._answers.get(self.rulebook.moves[scan], {}).items()]
        self.row_moves: Indices = np.array([scan for scan, _, _ in rows], dtype=np.intp)
        """Of each scan's row: the move's place in the rulebook. The clues' rows follow these."""
        self.row_answers: list[Term] = [answer for _, answer, _ in rows]
        self.rows = Evaluator(self._program, [*(row[2] for row in rows), *map(self._literal, self.research_clues)])
        self.secret_terms = sorted(self._program.secret_atoms, key=sort_key)
        self.secrets = Evaluator(self._program, [self._program.secret_atoms[term] for term in self.secret_terms])
        self._evaluator = lru_cache(_KEPT_EVALUATORS)(partial(Evaluator, self._program))
        self._topics: dict[tuple[str, ...] | None, tuple[Indices, Floats]] = {}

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
        return weigh(table.worlds, self._program)

    @cached_property
    def prior(self) -> Worlds:
        """Equally likely maps that stand for them all."""
        maps = self.all_maps
        few = maps.size <= _PRIOR_SAMPLE and maps.weights is None
        return maps if few else maps.draw(_PRIOR_SAMPLE, np.random.default_rng(0))

    def answers(self, move: Function, maps: Worlds) -> dict[Term, Bits]:
        """The maps on which a move gets each of its answers."""
        answers = self._answers.get(move, {})
        return dict(zip(answers, self._evaluate(answers.values(), maps), strict=True))

    def all_answers(self, moves: Iterable[Function], maps: Worlds) -> Bits:
        """Maps that agree on all these columns give the same answers to these moves."""
        return self._evaluate([TRUE, *(lit for move in moves for lit in self._answers.get(move, {}).values())], maps)

    def stakes(self, move: Function, maps: Worlds) -> list[float]:
        """The odds that a move is winning, and that it is losing."""
        literals = [self._program.literal((outcome, move)) for outcome in ("winning", "losing")]
        odds: list[float] = maps.odds(self._evaluate(literals, maps)).tolist()
        return odds

    def may_lose(self, maps: Worlds) -> NDArray[np.bool_]:
        """For each of the rulebook's moves: whether it puts its mover out on any of these maps."""
        risky = np.zeros(len(self.rulebook.moves), dtype=np.bool_)
        for (move,), literal in self._program.atoms("losing", 1).items():
            if move in self.rulebook.index:
                risky[self.rulebook.index[move]] = self._evaluate([literal], maps).any()
        return risky

    def truth(self, clues: Iterable[Clue], maps: Worlds) -> Bits:
        """A column for each clue."""
        return self._evaluate(map(self._literal, clues), maps)

    def looks(self, maps: Worlds) -> Bits:
        """Maps that agree on all these columns cannot be told apart by surveys and targets."""
        return self._evaluate(self._program.atoms("appears", 2).values(), maps)

    def holding(self, cells: Iterable[tuple[int, str]], maps: Worlds) -> Bits:
        columns = [maps.column(("holds", sector, name_term(name))) for sector, name in cells]
        return np.array(columns, dtype=np.uint64).reshape(len(columns), -(-maps.size // 64))

    def narrowed(self, maps: Worlds, events: Iterable[PlanetEvent]) -> Worlds:
        """Those that fit these entries. Quicker than grounding their log, but blind to moves that no turn allows."""
        fitting, literals = maps.everything(), []
        for event in events:
            if isinstance(event, Fact):
                column = self.holding([(event.sector, event.object)], maps)[0]
                fitting &= column if event.holds else ~column
            elif isinstance(event, Research | Conference):
                literals += [self._literal(event.clue)] if event.clue else []
            elif answer_term(event) != UNSEEN and (answers := self._answers.get(move_term(event))):
                literals.append(answers.get(answer_term(event), FALSE))
        if literals:
            fitting &= np.bitwise_and.reduce(self._evaluate(literals, maps))
        return maps if np.array_equal(fitting, maps.everything()) else maps.where(fitting)

    def topic(self, title: tuple[str, ...] | None) -> tuple[Indices, Floats]:
        """The rows of the clues that a title may hide, and the weight of each. Any clue, if the title is unknown."""
        if title not in self._topics:
            usable = self._clue_weights > 0
            titled = usable & np.array([mix.title_of(clue) == title for clue in self.research_clues], dtype=np.bool_)
            clues = np.flatnonzero(titled if titled.any() else usable)
            self._topics[title] = clues + len(self.row_moves), self._clue_weights[clues]
        return self._topics[title]

    @cached_property
    def _clue_weights(self) -> Floats:
        """A kind's share is split among its clues that are true of a map. One that is true of all is no clue."""
        odds = np.full(len(self.research_clues), 0.5)
        if self.has_table:
            odds = self.prior.odds(self.rows(self.prior)[len(self.row_moves) :])
        odds[odds == 1] = 0
        kinds = [mix.kind_of(clue) for clue in self.research_clues]
        true: Counter[str] = Counter()
        for kind, p in zip(kinds, odds.tolist(), strict=True):
            true[kind] += p
        return np.array([mix.SHARES[kind] / true[kind] if p else 0.0 for kind, p in zip(kinds, odds, strict=True)])

    def _literal(self, clue: Clue) -> int:
        """A clue outside the mix is not grounded here, and rules nothing out."""
        answers = self._answers.get(_asking(clue))
        return answers.get("right", FALSE) if answers else TRUE

    def _evaluate(self, literals: Iterable[int], maps: Worlds) -> Bits:
        return self._evaluator(tuple(literals))(maps)


def _asking(clue: Clue) -> Function:
    return ("clue", clue_term(clue))


def catalogue_of(game: PlanetX) -> Catalogue:
    return _kept_catalogue(game.setup, game.board.name)


@lru_cache(maxsize=4)
def _kept_catalogue(setup: Setup, board: str) -> Catalogue:
    return Catalogue(setup, Board.of(board, setup.catalogue(())))
