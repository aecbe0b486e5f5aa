"""Who is being advised, and which of their moves are ranked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

from pyreason.advice.base import Request
from pyreason.advice.catalogue import Catalogue, legal_moves
from pyreason.advice.generic import turn_on
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError, located
from pyreason.games.clue.deck import CardReader, Deck
from pyreason.games.clue.events import CardQuestion, Suggestion, move_term
from pyreason.games.clue.game import table_of
from pyreason.games.clue.host import LOCATED, STILL_PLAYING, ClueHost
from pyreason.games.clue.moves import Asking, catalogue_of, key_questions, move_facts, suggestions
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing


class Choices:
    """Advice is for my next turn, whether or not that has come. In a spectator's log it is for whoever moves next."""

    def __init__(self, sheet: Sheet, request: Request) -> None:
        """Refuses the options that do not apply."""
        self.sheet = sheet
        self.request = request
        self.host = host = ClueHost.for_log(sheet.log)
        self.turn = turn = turn_on(sheet)
        self.table = table = table_of(sheet.log)
        self.player = table.me or turn.player or table.players[0]
        self.events = sheet.log.events()
        self.playing = [host.name(player) for (player,) in turn.state.true(STILL_PLAYING)]
        self.suggestions = prod(map(len, table.deck.categories.values()))
        """How many the deck has."""
        self.facts = host.facts_so_far(sheet.log, turn.state)
        self.room = dict[Term, Term](turn.state.true(LOCATED)).get(name_term(self.player)) if host.die else None
        """Where the player's pawn is, if the log tells."""
        reach = sorted(host.constants.facts("reach", 3), reverse=True, key=lambda each: each[1])
        self._rolls = {host.game.item_name(room): roll for start, roll, room in reach if start == self.room}
        """The least roll that reaches each room in reach."""
        self._check(request)
        self._rooms = self._open_rooms(request.roll, request.rooms)
        """Those that a suggestion may name; empty for all."""

    def _check(self, request: Request) -> None:
        name = self.host.game.name
        die = self.host.die
        if "room" not in self.table.deck.categories:
            request.refuse(f"this game of {name} has no rooms", "rooms", "roll")
        if not die:
            request.refuse(f"the rules of {name} have no board; name the rooms in reach with --rooms", "roll")
            request.refuse(f"{name} has no keys", "key")
        if request.key:
            request.refuse("a key can be spent from any room", "rooms", "roll")
        if request.roll and request.roll not in die:
            raise LogError(f"the die shows {listing(map(str, die), 'or')}, not {request.roll}")
        if request.roll and self.room is None:
            raise LogError(f'--roll needs to know where the pawn is: add an entry such as "{self.player} is in ROOM"')

    def _open_rooms(self, roll: int | None, names: tuple[str, ...] | None) -> set[str]:
        reached = {room for room, needed in self._rolls.items() if not roll or needed <= roll}
        if names is None:
            return reached
        with located(source="--rooms"):
            reader = CardReader(Deck({"room": self.table.deck.categories["room"]}), "room")
            named = set(reader.parse(", ".join(names), "CARDS"))
        if roll and not named & reached:
            raise LogError(f"a roll of {roll} reaches none of the rooms that --rooms names")
        return named & reached if roll else named  # the user sees the board, so their list needs no roll

    def odds(self, place: str, card: str) -> float:
        mark = self.sheet.cells.get((name_term(place), name_term(card)))
        return mark.p if mark else 0.0

    def roll_needed(self, move: Asking) -> int:
        """0 where no roll is needed, or it is not known."""
        return 0 if self.request.key else max(self._rolls.get(card, 0) for card in move.cards)

    def moves(self, most: int) -> tuple[tuple[Asking, ...], str]:
        """With a note where they are only some of all that there are. There are at most `most` suggestions."""
        table = self.table
        player = self.player
        if table.hidden:
            lists = ((other, cards) for other in table.after(player) for cards in self._lists(other) if cards)
            questions = (CardQuestion(player, other, table.deck.in_order(cards)) for other, cards in lists)
            return tuple(dict.fromkeys(questions)), (
                "There are too many lists to rank. For each opponent these were tried: the cards that may be hidden "
                "and may be theirs, all of them and the 1, 2, 3, 4, 8, 16, ... likeliest to be hidden; and all that "
                "may be theirs."
            )
        if self.request.key or self.suggestions <= most:
            return (key_questions if self.request.key else suggestions)(table, player), ""
        piles = []
        for pile in table.deck.categories.values():
            cards = [card for card in pile if card in self._rooms] or list(pile)
            cards.sort(key=partial(self._unlikely, ENVELOPE))
            own = [card for card in cards if self.odds(player, card) == 1]
            piles.append(list(dict.fromkeys([cards[0], *own[:1], *cards])))
        while prod(map(len, piles)) > most:
            max(piles, key=len).pop()
        return tuple(Suggestion(player, cards) for cards in product(*piles)), (
            "There are too many suggestions to rank. Those were tried that are made of the cards likeliest to be in "
            "the envelope, and one of your own in each category."
        )

    def _unlikely(self, place: str, card: str) -> float:
        return -round(self.odds(place, card), 9)

    def _lists(self, other: str) -> Iterator[list[str]]:
        unsettled = [card for card in self.table.deck.cards if 0 < self.odds(other, card) < 1]
        suspects = [card for card in unsettled if self.odds(ENVELOPE, card)]
        suspects.sort(key=lambda card: (self._unlikely(ENVELOPE, card), self._unlikely(other, card)))
        for length in (3, *(2**power for power in range(len(suspects).bit_length() + 1))):
            yield suspects[:length]
        yield unsettled

    def catalogue(self, moves: tuple[Asking, ...]) -> Catalogue:
        facts = self.facts if self.host.answers_follow_play else ()
        return catalogue_of(self.host.game.setup, moves, facts, lasting=not facts and len(moves) == self.suggestions)

    def legal(self, moves: tuple[Asking, ...], worlds: Worlds) -> dict[int, float]:
        """The cost of each legal move, by its place among these. Nearer rooms come first, and so win ties."""
        if self.turn.mine and not self.request.key and self.turn.decision not in ("suggest", "ask"):
            return {}
        anywhere = self.request.key or not self._rooms
        setup = self.host.game.setup
        proposed = {move: at for at, move in enumerate(moves) if anywhere or self._rooms.intersection(move.cards)}
        facts = [*self.facts, *move_facts("proposed", proposed)]
        if self.request.roll:
            facts.append(("roll", name_term(self.player), self.request.roll))
        elif self.request.rooms:  # they override the ring, which lets a pawn that is not known be anywhere
            setup = replace(setup, facts=tuple(fact for fact in setup.facts if predicate_of(fact) != ("pawn", 2)))
        costs = legal_moves(setup.ground(facts), worlds)
        nearest_first = sorted(proposed, key=self.roll_needed)
        return {proposed[move]: cost for move in nearest_first if (cost := costs.get(move_term(move)))}
