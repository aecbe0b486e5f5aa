"""Pawns and keys in a simulated game, moved by tables that are read from `asp/clue/ring.lp`."""

from functools import cache, cached_property
from random import Random

from pyreason.analysis.edits import edits_touch
from pyreason.engine.rules.files import shipped_rules
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.advice.board import Board
from pyreason.games.clue.arena.rulebook import Proposals, Rulebook
from pyreason.games.clue.events import CardQuestion, Suggestion, entry_facts

_MOVING = (("arrives", 3), ("keys", 2), ("roll", 2))
_MOVES_CHECKED, _CHECKED_EVERY = 24, 8


class Ring:
    """What holds for every game under one header."""

    def __init__(self, rulebook: Rulebook, board: Board) -> None:
        self._rulebook, self.board = rulebook, board
        naming = {name_term(card): mask for card, mask in rulebook.naming.items()}
        self.in_reach = {start: sum(naming[room] for room in rooms) for start, rooms in board.reach.items()}
        """The suggestions that a (room, roll) allows."""
        self.key_changes = cache(self._key_changes)

    @cached_property
    def arrivals(self) -> dict[Suggestion, dict[Term, Term]]:
        """The room that each suggestion takes each pawn to."""
        players = self._rulebook.table.players
        moves = [Suggestion(player, cards) for player in players for cards in self._rulebook.suggestions]
        program = self._rulebook.ground(fact for step, move in enumerate(moves) for fact in entry_facts(step, move))
        arrivals: dict[Suggestion, dict[Term, Term]] = {move: {} for move in moves}
        for step, player, room in program.facts("arrives", 3):
            arrivals[moves[step]][player] = room
        return arrivals

    def _key_changes(self, asker: str, asked: str) -> dict[Term, int]:
        after = Board.of(self._rulebook.ground(entry_facts(1, CardQuestion(asker, asked))))
        assert after
        return {player: count - self.board.keys[player] for player, count in after.keys.items()}


class Pieces:
    """Where the pawns and the keys are in one game."""

    def __init__(self, ring: Ring) -> None:
        self._ring = ring
        self._rooms, self._keys = dict(ring.board.rooms), dict(ring.board.keys)

    @property
    def places(self) -> tuple[dict[Term, Term], dict[Term, int]]:
        return self._rooms, self._keys

    def keys(self, player: str) -> int:
        return self._keys.get(name_term(player), 0)

    def in_reach(self, player: str, roll: int) -> int:
        """As a mask of suggestions. -1 allows them all."""
        room = self._rooms.get(name_term(player))
        return -1 if room is None else self._ring.in_reach.get((room, roll), 0)

    def follow(self, move: Suggestion | CardQuestion) -> None:
        if isinstance(move, Suggestion):
            self._rooms |= self._ring.arrivals[move]
        else:
            for player, change in self._ring.key_changes(move.player, move.asked).items():
                self._keys[player] += change


def ring_of(rulebook: Rulebook) -> Ring | None:
    """None without a board, and where the tables would not do, so that every turn has to be grounded."""
    rules, shipped = rulebook.game.rules, shipped_rules(rulebook.game.rule_file)
    if not (rulebook.board and rulebook.catalogued) or edits_touch(rules, shipped, _MOVING, but=[("forbidden", 1)]):
        return None
    ring = Ring(rulebook, rulebook.board)
    return ring if _agrees_with_clingo(ring, rulebook) else None


def _agrees_with_clingo(ring: Ring, book: Rulebook) -> bool:
    """On a made-up game. `ring.lp` may have been edited in place, into rules that no such tables can follow."""
    random, pieces, facts = Random(0), Pieces(ring), list[Term]()
    deal, players = book.deal(random), book.table.players
    for step in range(1, _MOVES_CHECKED + 1):
        player = random.choice(players)
        move = random.choice(
            [each for each in book.moves_of(player) if isinstance(each, CardQuestion) == (step % 2 == 0)]
        )
        pieces.follow(move)
        facts += entry_facts(step, move)
        if step % _CHECKED_EVERY == 0:
            roll, first = min(ring.board.die), book.proposals(player, ())
            now = Proposals(book, player, [*facts, ("roll", name_term(player), roll)])
            board = Board.of(now.program)
            if not (
                board
                and (board.rooms, board.keys) == pieces.places
                and now.suggestions(deal) == first.suggestions(deal) & pieces.in_reach(player, roll)
                and now.questions(deal) == (first.questions(deal) if pieces.keys(player) > 0 else [])
            ):
                return False
    return True
