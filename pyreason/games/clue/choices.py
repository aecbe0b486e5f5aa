"""Who is being advised, and which of their moves are ranked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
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
from pyreason.games.clue.host import KEYS, LOCATED, STILL_PLAYING, ClueHost
from pyreason.games.clue.moves import Asking, catalogue_of, key_questions, move_facts, suggestions
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing


class Choices:
    """Advice is for my next turn, whether or not that has come. In a spectator's log it is for whoever moves next."""

    def __init__(self, sheet: Sheet, request: Request) -> None:
        """Refuses the options that do not apply."""
        host = ClueHost.for_log(sheet.log)
        turn = turn_on(sheet)
        table = table_of(sheet.log)
        self.sheet = sheet
        self.request = request
        self.host = host
        self.turn = turn
        self.table = table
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
        name = host.game.name
        roll = request.roll
        if "room" not in table.deck.categories:
            request.refuse(f"this game of {name} has no rooms", "rooms", "roll")
        if not host.die:
            request.refuse(f"the rules of {name} have no board; name the rooms in reach with --rooms", "roll")
            request.refuse(f"{name} has no keys", "key")
        if request.key:
            request.refuse("a key can be spent from any room", "rooms", "roll")
        if roll and roll not in host.die:
            raise LogError(f"the die shows {listing(map(str, host.die), 'or')}, not {roll}")
        if roll and self.room is None:
            raise LogError(f'--roll needs to know where the pawn is: add an entry such as "{self.player} is in ROOM"')
        self._rooms = {room for room, needed in self._rolls.items() if needed <= (roll or needed)}
        """Those that a suggestion may name; empty for all."""
        if request.rooms is not None:  # the user sees the board, so their list needs no roll
            with located(source="--rooms"):
                reader = CardReader(Deck({"room": table.deck.categories["room"]}), "room")
                named = set(reader.parse(", ".join(request.rooms), "CARDS"))
            self._rooms = named & self._rooms if roll else named
            if not self._rooms:
                raise LogError(f"a roll of {roll} reaches none of the rooms that --rooms names")

    @cached_property
    def keys(self) -> dict[str, int]:
        held = dict[Term, int](self.turn.state.true(KEYS))
        return {player: held.get(name_term(player), 0) for player in self.table.players}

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
        """These moves come first. Then come the lists that were asked for before, which `likely_deals` weighs."""
        asked = (each for each in self.events if isinstance(each, CardQuestion) and each.player == self.player)
        every = tuple(dict.fromkeys([*moves, *(replace(each, reply=None) for each in asked if self.table.hidden)]))
        facts = self.facts * self.host.answers_follow_play
        return catalogue_of(self.host.game.setup, every, facts, lasting=not facts and len(moves) == self.suggestions)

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
