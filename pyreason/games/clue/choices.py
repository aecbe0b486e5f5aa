"""Who is being advised, and which of their moves are ranked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from pyreason.advice.base import Request
from pyreason.advice.catalogue import Catalogue, legal_moves
from pyreason.analysis.sheet import Sheet
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.clue.deck import Deck
from pyreason.games.clue.events import Accusation, CardQuestion, Suggestion, move_term
from pyreason.games.clue.host import KEYS, LOCATED, STILL_PLAYING, ClueHost
from pyreason.games.clue.moves import Asking, catalogue_of, key_questions, move_facts, suggestions
from pyreason.games.clue.table import ENVELOPE, ClueTable
from pyreason.logs.words import Cursor, listing
from pyreason.play.turn import Turn

MOST_SUGGESTIONS = 1_000
FEW_SUGGESTIONS = 36
"""At a large table where everyone answers; and where clingo has to find the answers deal by deal, as with bluffs."""
_MOST_REPLIES = 5_000
_WORLDS_FOR_STAKES = 4096
_LISTS = (
    "There are too many lists to rank. For each opponent these were tried: the cards that may be hidden and may be "
    "theirs, all of them and the 1, 2, 3, 4, 8, 16, ... likeliest to be hidden; and all that may be theirs."
)
_SUGGESTIONS = (
    "There are too many suggestions to rank. Those were tried that are made of the cards likeliest to be in the "
    "envelope, and one of your own in each category."
)


def is_crowded(table: ClueTable) -> bool:
    """Where everyone answers, the replies grow with each player, and their combinations far faster."""
    replies = prod(map(len, table.deck.categories.values())) * (len(table.players) - 1)
    return table.answering == "everyone" and len(table.players) > 6 and replies > _MOST_REPLIES


def odds_of(sheet: Sheet, place: str, card: str) -> float:
    mark = sheet.cells.get((name_term(place), name_term(card)))
    return mark.p if mark else 0.0


@dataclass(frozen=True, eq=False)
class Choices:
    """Advice is for my next turn, whether or not that has come. In a spectator's log it is for whoever moves next."""

    sheet: Sheet
    host: ClueHost
    turn: Turn
    player: str
    request: Request
    most_suggestions: int
    """Of those that are ranked."""

    @cached_property
    def playing(self) -> list[str]:
        return [self.host.name(player) for (player,) in self.turn.state.true(STILL_PLAYING)]

    @cached_property
    def keys(self) -> dict[str, int]:
        held = {self.host.name(player): count for player, count in self.turn.state.true(KEYS)}
        return {player: held.get(player, 0) for player in self.host.players}

    @cached_property
    def room(self) -> Term | None:
        """Where the player's pawn is, if the log tells."""
        return next((room for player, room in self.turn.state.true(LOCATED) if player == name_term(self.player)), None)

    def check(self) -> None:
        """Refuse the options that do not apply."""
        request, name, die = self.request, self.host.game.name, self.host.die
        if "room" not in self.host.table.deck.categories:
            request.refuse(f"this game of {name} has no rooms", "rooms", "roll")
        if not die:
            request.refuse(f"the rules of {name} have no board; name the rooms in reach with --rooms", "roll")
            request.refuse(f"{name} has no keys", "key")
        elif request.key:
            request.refuse("a key can be spent from any room", "rooms", "roll")
        elif request.roll is not None and request.roll not in die:
            raise LogError(f"the die shows {listing(map(str, die), 'or')}, not {request.roll}")
        elif request.roll is not None and self.room is None:
            raise LogError(f'--roll needs to know where the pawn is: add an entry such as "{self.player} is in ROOM"')
        if self.rooms == set():
            raise LogError(f"a roll of {request.roll} reaches none of the rooms that --rooms names")

    @cached_property
    def rolls_needed(self) -> dict[str, int]:
        """The least roll that reaches each room in reach. Empty where the pawn's place is not known."""
        reach = sorted(self.host.constants.facts("reach", 3), key=lambda each: -each[1])
        return {self.host.game.item_name(room): roll for start, roll, room in reach if start == self.room}

    def roll_needed(self, move: Asking) -> int:
        """0 where no roll is needed, or it is not known."""
        return max(self.rolls_needed.get(card, 0) for card in move.cards) if isinstance(move, Suggestion) else 0

    @cached_property
    def rooms(self) -> set[str] | None:
        """Those that a suggestion may name; None for all. The user sees the board, so their list needs no roll."""
        roll, named = self.request.roll, self.request.rooms
        in_reach = {room for room, needed in self.rolls_needed.items() if roll is None or needed <= roll}
        if named is None:
            return in_reach or None
        chosen = _read_rooms(", ".join(named), self.host.table.deck.categories["room"])
        return chosen if roll is None else chosen & in_reach

    @cached_property
    def family(self) -> str | None:
        """Where there are too many moves to rank them all, a note on those that are."""
        if self.host.table.hidden:
            return _LISTS
        too_many = prod(map(len, self.host.table.deck.categories.values())) > self.most_suggestions
        return _SUGGESTIONS if too_many and not self.request.key else None

    @cached_property
    def moves(self) -> tuple[Asking, ...]:
        """In the order of the catalogue."""
        table, player = self.host.table, self.player
        if table.hidden:
            lists = ((other, cards) for other in table.after(player) for cards in self._lists(other) if cards)
            return tuple(
                dict.fromkeys(CardQuestion(player, other, table.deck.in_order(cards)) for other, cards in lists)
            )
        if self.family:
            return tuple(Suggestion(player, cards) for cards in product(*self._likely_cards()))
        return (key_questions if self.request.key else suggestions)(table, player)

    def _likely_cards(self) -> list[list[str]]:
        choices = []
        for category, all_cards in self.host.table.deck.categories.items():
            cards = [card for card in all_cards if category != "room" or self.rooms is None or card in self.rooms]
            cards.sort(key=lambda card: -round(odds_of(self.sheet, ENVELOPE, card), 9))
            own = [card for card in cards if odds_of(self.sheet, self.player, card) == 1]
            choices.append(list(dict.fromkeys([cards[0], *own[:1], *cards])))
        while prod(map(len, choices)) > self.most_suggestions:
            max(choices, key=len).pop()
        return choices

    def _lists(self, other: str) -> Iterator[list[str]]:
        sheet = self.sheet
        unsettled = [card for card in self.host.table.deck.cards if 0 < odds_of(sheet, other, card) < 1]
        suspects = [card for card in unsettled if odds_of(sheet, ENVELOPE, card) > 0]
        suspects.sort(key=lambda card: [-round(odds_of(sheet, place, card), 9) for place in (ENVELOPE, other)])
        for length in (1, 2, 3, *(2**power for power in range(2, len(suspects).bit_length()))):
            yield suspects[:length]
        yield suspects
        yield unsettled

    @cached_property
    def catalogue(self) -> Catalogue:
        """With the lists that I asked before, which `likely_deals` weighs."""
        asked = [
            each for each in self.sheet.log.events() if isinstance(each, CardQuestion) and each.player == self.player
        ]
        earlier = [
            replace(each, reply=None) for each in asked if self.host.table.hidden and each.reply and each.reply.card
        ]
        return self.catalogue_of(tuple(dict.fromkeys((*self.moves, *earlier))))

    def catalogue_of(self, moves: tuple[Asking, ...]) -> Catalogue:
        return catalogue_of(self.host.game.setup, moves, self._facts if self.host.answers_follow_play else ())

    @cached_property
    def _facts(self) -> tuple[Term, ...]:
        return self.host.facts_so_far(self.sheet.log, self.turn.state)

    def stakes(self, accusation: Accusation) -> tuple[float, float] | None:
        """Its odds of winning, or of taking a place in the ranks, and of losing. None if the rules do not allow it."""
        term, worlds = move_term(accusation), self.sheet.knowledge.columns(_WORLDS_FOR_STAKES)
        program = self.host.game.setup.ground([*self._facts, ("proposed", term), *move_facts("asked", [accusation])])
        too_early = self.turn.mine and not self.host.table.hidden and term not in self.turn.offer
        if too_early or term not in legal_moves(program, worlds):
            return None
        endings = [program.literal((each, term)) for each in ("winning", "losing", "finishing")]
        winning, losing, finishing = Evaluator(program, endings)(worlds)
        win, lose = worlds.odds(np.array([winning | (finishing & ~losing), losing & ~winning])).tolist()
        return win, lose

    def legal(self, worlds: Worlds) -> dict[int, float]:
        """The cost of each legal move, by its place in the catalogue. Nearer rooms come first, and so win ties."""
        rooms, setup = None if self.request.key else self.rooms, self.host.game.setup
        proposed = [move for move in self.moves if rooms is None or not rooms.isdisjoint(move.cards)]
        facts = [*self._facts, *move_facts("proposed", proposed)]
        if self.request.roll:
            facts.append(("roll", name_term(self.player), self.request.roll))
        elif self.request.rooms:  # they override the ring, which lets a pawn that is not known be anywhere
            setup = replace(setup, facts=tuple(fact for fact in setup.facts if predicate_of(fact) != ("pawn", 2)))
        costs, index = legal_moves(setup.ground(facts), worlds), self.catalogue.index
        terms = [move_term(move) for move in sorted(proposed, key=self.roll_needed)]
        return {index[term]: costs[term] for term in terms if term in costs}


def _read_rooms(text: str, rooms: tuple[str, ...]) -> set[str]:
    cursor = Cursor(text)
    try:
        named = Deck({"room": rooms}).take_cards(cursor)
        cursor.finish()
    except LogError as error:
        cause = error.cause.replace("unknown card", "unknown room", 1).replace("expected a card", "expected a room", 1)
        raise LogError(f"--rooms: {cause}") from None
    return set(named)
