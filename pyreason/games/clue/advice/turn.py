"""Whose turn is being advised, and what they may do in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyreason.advice.base import Request
from pyreason.advice.catalogue import Catalogue
from pyreason.advice.prices import legal_moves
from pyreason.analysis.sheet import Sheet
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board, ring_facts
from pyreason.games.clue.advice.families import has_too_many_suggestions, likely_suggestions, list_questions
from pyreason.games.clue.advice.moves import Move, catalogue_of, key_questions, move_facts, suggestions
from pyreason.games.clue.deck import Deck
from pyreason.games.clue.events import Accusation, CardQuestion, Suggestion, move_term, names_facts
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import ENDINGS, REFEREEING, Story, answers_follow_log
from pyreason.games.clue.turn_order import standing_of, story_of
from pyreason.logs.words import Cursor, listing

_WORLDS_FOR_STAKES = 4096


@dataclass(frozen=True, eq=False)
class Turn:
    sheet: Sheet
    game: Clue
    request: Request
    most_suggestions: int
    """Of those that are ranked."""

    @cached_property
    def player(self) -> str:
        """Me; in a spectator's log, whoever moves next."""
        table, story = self.game.table, self.story
        if table.me:
            return table.me
        last = story.last_turn or table.players[-1]
        playing_on = story._replace(endings=tuple(each for each in story.endings if each[1] != "winning"))
        return standing_of(self.sheet.log, playing_on).next_turn or table.after(last)[0]

    @cached_property
    def story(self) -> Story:
        return story_of(self.sheet.log)

    def who_made(self, ending: str) -> list[str]:
        """A move that is "winning", or "losing"."""
        return [player for player, how in self.story.endings if how == ending]

    @cached_property
    def _events(self) -> list[object]:
        return self.sheet.log.events()

    @cached_property
    def board(self) -> Board | None:
        setup, ring = self.game.setup, ring_facts(self.game.table)
        return Board.of(setup.catalogue(ring)) and Board.of(setup.ground([*self.sheet.log.facts(), *ring]))

    def check(self) -> None:
        """Refuse the options that do not apply."""
        request, name = self.request, self.game.name
        if "room" not in self.game.table.deck.categories:
            request.refuse(f"this game of {name} has no rooms", "rooms", "roll")
        if self.board is None:
            request.refuse(f"the rules of {name} have no board; name the rooms in reach with --rooms", "roll")
            request.refuse(f"{name} has no keys", "key")
        elif request.key:
            request.refuse("a key can be spent from any room", "rooms", "roll")
        elif request.roll is not None and request.roll not in self.board.die:
            raise LogError(f"the die shows {listing(map(str, self.board.die), 'or')}, not {request.roll}")
        elif request.roll is not None and name_term(self.player) not in self.board.rooms:
            raise LogError(f'--roll needs to know where the pawn is: add an entry such as "{self.player} is in ROOM"')
        if self.rooms == set():
            raise LogError(f"a roll of {request.roll} reaches none of the rooms that --rooms names")

    @cached_property
    def rolls_needed(self) -> dict[str, int]:
        """The least roll that reaches each room in reach. Empty where the pawn's place is not known."""
        start = self.board.rooms.get(name_term(self.player)) if self.board else None
        if self.board is None or start is None:
            return {}
        reach = self.board.reach
        rolls = sorted(self.board.die, reverse=True)
        return {self.game.item_name(room): roll for roll in rolls for room in reach.get((start, roll), ())}

    @cached_property
    def rooms(self) -> set[str] | None:
        """Those that a suggestion may name; None for all. The user sees the board, so their list needs no roll."""
        roll, named = self.request.roll, self.request.rooms
        in_reach = {room for room, needed in self.rolls_needed.items() if roll is None or needed <= roll}
        if named is None:
            return in_reach or None
        chosen = _read_rooms(", ".join(named), self.game.table.deck.categories["room"])
        return chosen if roll is None else chosen & in_reach

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """In the order of the catalogue."""
        table = self.game.table
        if table.hidden:
            return list_questions(self.sheet, table, self.player)
        if self.request.key:
            return key_questions(table, self.player)
        if has_too_many_suggestions(table, self.most_suggestions):
            return likely_suggestions(self.sheet, table, self.player, self.rooms, self.most_suggestions)
        return suggestions(table, self.player)

    @cached_property
    def catalogue(self) -> Catalogue:
        """With the lists that I asked before, which `likely_deals` weighs. A house rule may read the log."""
        asked = [each for each in self._events if isinstance(each, CardQuestion) and each.player == self.player]
        earlier = [
            replace(each, reply=None) for each in asked if self.game.table.hidden and each.reply and each.reply.card
        ]
        return self.catalogue_of(tuple(dict.fromkeys((*self.moves, *earlier))))

    def catalogue_of(self, moves: tuple[Move, ...]) -> Catalogue:
        return catalogue_of(self.game.setup, moves, self._facts if answers_follow_log(self.game.rules) else ())

    @cached_property
    def _facts(self) -> tuple[Term, ...]:
        return (*self.sheet.log.facts(), *ring_facts(self.game.table), *self.story.facts())

    def stakes(self, accusation: Accusation) -> tuple[float, float]:
        """Its odds of winning, or of taking a place in the ranks, and of losing."""
        term = move_term(accusation)
        program = self.game.setup.ground([*self._facts, REFEREEING, ("asked", term), *names_facts(accusation.cards)])
        worlds = self.sheet.knowledge.columns(_WORLDS_FOR_STAKES)
        winning, losing, finishing = Evaluator(program, [program.literal((each, term)) for each in ENDINGS])(worlds)
        win, lose = worlds.odds(np.array([winning | (finishing & ~losing), losing & ~winning])).tolist()
        return win, lose

    def legal(self, worlds: Worlds) -> dict[int, float]:
        """The cost of each legal move, by its place in the catalogue. Nearer rooms come first, and so win ties."""
        rooms = None if self.request.key else self.rooms
        proposed = [move for move in self.moves if rooms is None or not rooms.isdisjoint(move.cards)]
        rolled: list[Term] = [("roll", name_term(self.player), self.request.roll)] if self.request.roll else []
        facts = [*self._facts, REFEREEING, *rolled, *move_facts("proposed", proposed)]
        costs, index = legal_moves(self.game.setup.ground(facts), worlds), self.catalogue.index
        terms = [move_term(move) for move in sorted(proposed, key=self.roll_needed)]
        return {index[term]: costs[term] for term in terms if term in costs}

    def roll_needed(self, move: Move) -> int:
        """0 where no roll is needed, or it is not known."""
        return max(self.rolls_needed.get(card, 0) for card in move.cards) if isinstance(move, Suggestion) else 0


def _read_rooms(text: str, rooms: tuple[str, ...]) -> set[str]:
    cursor = Cursor(text)
    try:
        named = Deck({"room": rooms}).take_cards(cursor)
        cursor.finish()
    except LogError as error:
        cause = error.cause.replace("unknown card", "unknown room", 1).replace("expected a card", "expected a room", 1)
        raise LogError(f"--rooms: {cause}") from None
    return set(named)
