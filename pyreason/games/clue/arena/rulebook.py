"""What the rule files say of one header: the deals, the legal moves, and the answers that each move can get."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, product
from math import prod
from random import Random
from typing import NamedTuple

from pyreason.analysis.edits import edits_touch
from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.rules import Rules, shipped_rules
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board, ring_facts
from pyreason.games.clue.advice.moves import key_questions, move_facts, suggestions
from pyreason.games.clue.arena.answers import Move, Parts, entries, read_answers
from pyreason.games.clue.arena.columns import Columns, Fact
from pyreason.games.clue.events import Question, Suggestion
from pyreason.games.clue.facts import move_term, names_facts
from pyreason.games.clue.game import Clue
from pyreason.limits import check_size

Cards = tuple[str, ...]
History = Callable[[], list[Term]]
"""Gives the facts of the log so far. Only rules that follow the log need them."""

MOST_SHARED_WORLDS = 100_000
_MOST_SUGGESTIONS = 20_000
_MOST_MOVES_IN_ONE_GROUNDING = 4_000
_OF_THE_LOG = (("logged", 3), ("said", 3), ("roll", 2))
_ALSO_WITHOUT_A_LOG = (("put_to", 2), ("forbidden", 1))


class Deal(NamedTuple):
    columns: Columns
    world: int

    def makes_true(self, fact: Fact) -> bool:
        if fact.program is self.columns.program:
            return self.columns.at(fact.literal, self.world)
        return bool(self.columns.of(fact) >> self.world & 1)


class Rulebook:
    """Everything here is common knowledge. Where it can, it grounds every move once, and then only looks up."""

    def __init__(self, game: Clue) -> None:
        self.game, self.table = game, game.table
        deck = self.table.deck
        check_size(prod(map(len, deck.categories.values())), _MOST_SUGGESTIONS, "suggestions in a simulated game")
        self.suggestions: list[Cards] = list(product(*deck.categories.values()))
        self.numbers = {cards: number for number, cards in enumerate(self.suggestions)}
        self.naming = {card: self.mask(cards for cards in self.suggestions if card in cards) for card in deck.cards}
        self.pawns = dict(zip(self.table.players, deck.categories.get("suspect", ()), strict=False))
        self._board_facts = ring_facts(self.table)
        self._board_facts += [("pawn", name_term(player), name_term(pawn)) for player, pawn in self.pawns.items()]
        self.header = self.ground([])
        self.board = Board.of(self.header)
        self.follows_log = follows_log(game.rules, shipped_rules(game.spec.rule_file))
        few = len(self.suggestions) * len(self.table.players) <= _MOST_MOVES_IN_ONE_GROUNDING
        self.catalogued = few and not self.follows_log
        """Whether `program` has the answers to every suggestion and key."""
        self.program = self._answering(self._all_moves()) if self.catalogued else self.header
        self.cells = {
            card: {place: self._holds(place, card) for place in self.table.places} for card in self.table.deck.cards
        }
        self._answers: dict[Move, Parts] = {}
        self.entries = lru_cache(maxsize=2048)(partial(entries, table=self.table))
        self.proposals = cache(self._proposals)
        knowledge = reason(self.header)
        if knowledge is None:
            raise LogError("the rules allow no deal for this header")
        self._deals = knowledge
        self.shared = None
        """Every deal, where there are few enough for all games to share one table."""
        if knowledge.worlds and knowledge.worlds <= MOST_SHARED_WORLDS:
            self.shared = Columns(self.program, knowledge.columns(MOST_SHARED_WORLDS))

    def ground(self, facts: Iterable[Term]) -> Program:
        return self.game.setup.ground([*self._board_facts, *facts])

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

    def cards_at(self, place: str, deal: Deal) -> Cards:
        return tuple([card for card, cell in self.cells.items() if deal.columns.at(cell[place], deal.world)])

    def answers(self, move: Move, history: History) -> Parts:
        if parts := self._answers.get(move):
            return parts
        is_key = isinstance(move, Question) and self.board and len(move.cards) == 1
        if self.catalogued and (is_key or isinstance(move, Suggestion)):
            parts = self._answers[move] = read_answers(self.program, move, self.table)
            return parts
        return read_answers(self._answering([move], history() if self.follows_log else ()), move, self.table)

    def _proposals(self, player: str) -> "Proposals":
        """The player's moves at the start of a game."""
        return Proposals(self, player, [])

    def moves_of(self, player: str) -> list[Suggestion | Question]:
        return [*suggestions(self.table, player), *(key_questions(self.table, player) if self.board else ())]

    def _all_moves(self) -> list[Move]:
        return [move for player in self.table.players for move in self.moves_of(player)]

    def _answering(self, moves: Sequence[Move], history: Iterable[Term] = ()) -> Program:
        asked = [fact for move in moves for fact in (("asked", move_term(move)), *names_facts(move.cards))]
        return self.ground([*history, *dict.fromkeys(asked), "overhearing"])

    def _holds(self, place: str, card: str) -> int:
        return self.program.literal(("holds", name_term(place), name_term(card)))


class Proposals:
    """`move/1` for one player, after the given facts."""

    def __init__(self, rulebook: Rulebook, player: str, facts: list[Term]) -> None:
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

    def questions(self, deal: Deal) -> list[Question]:
        truth = self._in(deal)
        return [move for move, literal in self._literals.items() if isinstance(move, Question) and truth[literal]]

    def _in(self, deal: Deal) -> Columns:
        return Columns(self.program, deal.columns.where(1 << deal.world))


def follows_log(rules: Rules, shipped: Rules) -> bool:
    """Whether a user's edits may make moves or answers depend on the log, so that each turn must be grounded anew."""
    return edits_touch(rules, shipped, _OF_THE_LOG, but=_ALSO_WITHOUT_A_LOG)
