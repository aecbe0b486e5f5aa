"""What the rule files say of one header: the deals, the legal moves, and the answers that each move can get."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import accumulate, product
from math import prod
from random import Random
from typing import NamedTuple

from pyreason.analysis.edits import only_adds
from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import shipped_rules
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board, ring_facts
from pyreason.games.clue.advice.moves import key_questions, move_facts, suggestions
from pyreason.games.clue.arena.answers import Answer, Move, Ruling, entries, read_ruling
from pyreason.games.clue.arena.columns import Columns, Deal, Fact, Partition
from pyreason.games.clue.arena.common import BaseRulebook, Cards
from pyreason.games.clue.events import Accusation, CardQuestion, Suggestion, move_term
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import History
from pyreason.limits import check_size

MOST_SHARED_WORLDS = 100_000
_MOST_SUGGESTIONS = 20_000
_MOST_MOVES_IN_ONE_GROUNDING = 4_000


class Opening(NamedTuple):
    """What one player knows before the first move."""

    seen: dict[str, Cards]
    """The cards that they see, by place."""
    places: dict[str, tuple[str, ...]]
    """Where each card may be, as far as those show."""
    unplaced: dict[str, None]
    known: list[int]
    """All that they know, as true literals."""
    label: int | None = None
    """Where all the deals are in one table: the part of their partition that fits."""


class Turn(NamedTuple):
    move: Move
    seen: Mapping[str | None, Move]
    """With its answers, as each player saw it; under None, as a spectator did."""
    roll: int | None = None


class Witnessed(NamedTuple):
    turn: Turn
    by_seat: list[tuple[Move, list[Fact]]]
    """The move as that player saw it, and what they learn."""


class Rulebook(BaseRulebook):
    """Where it can, it grounds every move once, and then only looks up."""

    def __init__(self, game: Clue) -> None:
        table, deck = game.table, game.table.deck
        check_size(prod(map(len, deck.categories.values())), _MOST_SUGGESTIONS, "suggestions in a simulated game")
        self.suggestions: list[Cards] = list(product(*deck.categories.values()))
        self.numbers = {cards: number for number, cards in enumerate(self.suggestions)}
        self.naming = {card: self.mask(cards for cards in self.suggestions if card in cards) for card in deck.cards}
        self.pawns = dict(zip(table.players, deck.categories.get("suspect", ()), strict=False))
        pawns = [("pawn", name_term(player), name_term(pawn)) for player, pawn in self.pawns.items()]
        super().__init__(game, [*ring_facts(table), *pawns])
        self.board = Board.of(self.header)
        few = len(self.suggestions) * len(table.players) <= _MOST_MOVES_IN_ONE_GROUNDING
        self.catalogued = few and not self.follows_log
        """Whether `program` has the answers to every suggestion and key."""
        moves = [move for player in table.players for move in self.moves_of(player)] if self.catalogued else []
        self.read_cells(self.ground_answers(moves) if moves else self.ground([]))
        self._rulings: dict[Move, Ruling] = {}
        self._openings: dict[tuple[str, int], Opening] = {}
        self.witnessed = lru_cache(maxsize=2048)(self._witnessed)
        self.nameable = lru_cache(maxsize=4096)(self._nameable)
        self.suggestion = lru_cache(maxsize=4096)(self._suggestion)
        self.proposals = lru_cache(maxsize=256)(partial(Proposals, self))
        knowledge = reason(self.header)
        if knowledge is None:
            raise LogError("the rules allow no deal for this header")
        self._deals = knowledge = self._in_shipped_order(knowledge)
        self.shared = None
        """Every deal, where there are few enough for all games to share one table."""
        if knowledge.worlds and knowledge.worlds <= MOST_SHARED_WORLDS:
            self.shared = Columns(self.program, knowledge.columns(MOST_SHARED_WORLDS))

    def _in_shipped_order(self, deals: Knowledge) -> Knowledge:
        """Which deal a seed gives hangs on the order of clingo's atoms, which any rule on `holds/2` may change.

        So an edit that leaves the deals as they were takes them from the shipped rules, and meets the same games.
        """
        setup, shipped = self.game.setup, shipped_rules(self.game.rule_file)
        if setup.rules == shipped or self.header.weights or not deals.worlds or not only_adds(setup.rules, shipped):
            return deals
        usual = reason(replace(setup, rules=shipped).ground(self._fixed_facts))
        same_cells = usual and usual.program.world_atoms.keys() == self.header.world_atoms.keys()
        return usual if usual and same_cells and usual.worlds == deals.worlds else deals

    def mask(self, some: Iterable[Cards]) -> int:
        """A set of suggestions is a number, with a bit for each."""
        return sum(1 << self.numbers[cards] for cards in some)

    def deal(self, random: Random) -> Deal:
        if self.shared is None:
            return Deal(Columns(self.program, self._deals.columns(1, random.getrandbits(63))), 0)
        return Deal(self.shared, random.choices(range(self.shared.worlds.size), cum_weights=self._odds)[0])

    @cached_property
    def _odds(self) -> list[float] | None:
        weights = self.shared.worlds.weights if self.shared is not None else None
        return None if weights is None else list(accumulate(weights.tolist()))

    @cached_property
    def partitions(self) -> dict[str, Partition]:
        """Of the `shared` table, if there is one."""
        table = self.shared
        return {} if table is None else {player: Partition(table, sights) for player, sights in self.sights.items()}

    def opening(self, player: str, deal: Deal) -> Opening:
        if not self.partitions:
            return self._opening(player, deal, None)
        key = player, self.partitions[player].labels.item(deal.world)
        return self._openings.get(key) or self._openings.setdefault(key, self._opening(player, deal, key[1]))

    def _opening(self, player: str, deal: Deal, label: int | None) -> Opening:
        known = [literal if deal.columns.at(literal, deal.world) else -literal for literal in self.sights[player]]
        seen, places = self.seen_by(player, deal), dict.fromkeys(self.cells, self.table.places)
        places |= {card: (place,) for place in seen for card in seen[place]}
        return Opening(seen, places, {card: None for card in places if len(places[card]) > 1}, known, label)

    def _nameable(self, legal: int, *named: str) -> Cards:
        """The cards that one of the `legal` suggestions names beside these."""
        for card in named:
            legal &= self.naming[card]
        return tuple([card for card, mask in self.naming.items() if legal & mask and card not in named])

    def _suggestion(self, player: str, *cards: str) -> tuple[Suggestion, int, Ruling | None]:
        """From its cards in any order; with its mask, or 0 if it is none of `suggestions`; and any fixed ruling."""
        move = Suggestion(player, self.table.deck.in_order(cards))
        mask = self.mask([move.cards] if move.cards in self.numbers else [])
        return move, mask, self.ruling(move, list) if mask and self.catalogued else None

    def _witnessed(self, *answers: Answer) -> Witnessed:
        seen = entries(answers, self.table)
        heard = {player: [answer.heard_by(player) for answer in answers] for player in self.table.players}
        by_seat = [(seen[player], [each.fact for each in heard[player] if each]) for player in heard]
        return Witnessed(Turn(answers[0].move, seen), by_seat)

    def ruling(self, move: Move, history: History) -> Ruling:
        if ruling := self._rulings.get(move):
            return ruling
        is_key = isinstance(move, CardQuestion) and self.board and len(move.cards) == 1
        if self.catalogued and (is_key or (move.cards in self.numbers and not isinstance(move, CardQuestion))):
            program = self._accusations if isinstance(move, Accusation) else self.program
            ruling = self._rulings[move] = read_ruling(program, move, self.table)
            return ruling
        return read_ruling(self.ground_answers([move], history() if self.follows_log else ()), move, self.table)

    @cached_property
    def _accusations(self) -> Program:
        """Apart from `program`, which every count of a player's deals has to read."""
        return self.ground_answers([Accusation(*each) for each in product(self.table.players, self.suggestions)])

    def moves_of(self, player: str) -> list[Suggestion | CardQuestion]:
        return [*suggestions(self.table, player), *(key_questions(self.table, player) if self.board else ())]


class Proposals:
    """`move/1` for one player, after the given facts."""

    def __init__(self, rulebook: Rulebook, player: str, facts: Iterable[Term]) -> None:
        moves = rulebook.moves_of(player)
        self.program = rulebook.ground([*facts, *dict.fromkeys(move_facts("proposed", moves))])
        self._literals = {move: self.program.literal(("move", move_term(move))) for move in moves}
        literals = [self._literals[move] for move in moves if isinstance(move, Suggestion)]
        self._always = sum(1 << number for number, literal in enumerate(literals) if literal == TRUE)
        # Such as a house rule against naming one's own cards.
        self._depending = [(number, literal) for number, literal in enumerate(literals) if literal not in (TRUE, FALSE)]

    def suggestions(self, deal: Deal) -> int:
        if not self._depending:
            return self._always
        truth = self._in(deal)
        return self._always | sum(truth[literal] << number for number, literal in self._depending)

    def questions(self, deal: Deal) -> list[CardQuestion]:
        truth = self._in(deal)
        return [move for move, literal in self._literals.items() if isinstance(move, CardQuestion) and truth[literal]]

    def _in(self, deal: Deal) -> Columns:
        return Columns(self.program, deal.alone())
