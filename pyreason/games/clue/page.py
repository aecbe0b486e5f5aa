"""Clue at the table: its set-up, and a turn as a few choices."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rich.console import RenderableType

from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.terms import name_term
from pyreason.games.clue.events import (
    Accusation,
    CardQuestion,
    ClueEvent,
    Holding,
    Location,
    Reply,
    Suggestion,
)
from pyreason.games.clue.game import Clue
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.moves import move_facts
from pyreason.games.clue.sheet_view import compact_sheet
from pyreason.games.clue.table import ClueTable
from pyreason.model.game import Cell
from pyreason.model.log import Log
from pyreason.play.turn import Turn
from pyreason.views.page import (
    NOT_SEEN,
    PLAYERS,
    Draft,
    Form,
    HeaderQuestion,
    Page,
    choose,
    one_of,
    some_of,
    who_am_i,
)

_ANOTHER, _ACCUSATION, _MORE = "Another player", "Accusation", "More"


def _table_of(log: Log | None) -> ClueTable | None:
    return log.game.table if log and isinstance(log.game, Clue) else None


class CluePage(Page):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, Clue)
        self._game, self._table = log.game, log.game.table

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        def cards() -> Sequence[str]:
            return table.deck.cards if (table := _table_of(draft.log())) else ()

        name = draft.game()
        yield PLAYERS
        yield who_am_i(answers)
        if name == "generalized-clue":
            yield HeaderQuestion("hidden", "How many cards are hidden?")
            yield HeaderQuestion("hands", "How many cards does each player hold?")
        else:
            if name == "clue":
                text = "Which deck: Mrs White's (classic), or Dr Orchid's (2016)?"
                yield HeaderQuestion("edition", text, ["classic", "2016"], "classic")
            if name != "ultimate-detective":
                yield HeaderQuestion("face up", "Which cards lie face up on the table?", cards(), "none", ", ")
            if answers["players"].count(",") < 2:
                yield HeaderQuestion("face down", "How many lie face down, besides the envelope?", blank="none")
            yield HeaderQuestion("hands", "How many cards does each hold, in seat order?", blank="not known")
        if answers["me"]:
            yield HeaderQuestion("my cards", "Which cards do you hold?", cards(), "not said", ", ")
            if name == "ultimate-detective" and (table := _table_of(draft.log())):
                suspects = table.deck.categories.get("suspect", ())
                yield HeaderQuestion("my pawn", "Which suspect is your pawn?", suspects, "not said")

    def spelt_out(self) -> Mapping[str, str | None]:
        table = self._table
        cards = {"my cards": ", ".join(table.my_cards or ()), "face up": ", ".join(table.face_up)}
        return {"me": table.me, "my pawn": table.my_pawn, **cards}

    @cached_property
    def _key_holders(self) -> list[str]:
        """Those who may use a key before the next turn."""
        invited = self.standing.invited if self.standing else ()
        return [self._game.place_name(each.player) for each in invited if each.word == "ask"]

    def heading(self, turn: Turn) -> str:
        return super().heading(turn) + "".join(f" {player} may use a key first." for player in self._key_holders)

    def opening(self, turn: Turn) -> str:
        return f"{turn.player} {'asks' if self._table.hidden else 'suggests'} "

    def mover(self, event: Any) -> str | None:
        return event.player if isinstance(event, CardQuestion if self._table.hidden else Suggestion) else None

    # The move

    def entry(self) -> Form[str]:
        keys, player = {f"{each} uses a key": each for each in self._key_holders}, self.due
        while True:
            player = player or (yield from one_of("Who moves?", self._table.players))
            if (event := (yield from self.move(player, [*keys, _ANOTHER, _MORE]))) != _ANOTHER:
                break
            player = None
        if event in keys:
            event = yield from self._key(keys[event])
        return (yield from self.answer((yield from self._rarer_entry()) if event == _MORE else event))

    def move(self, player: str, others: Sequence[str] = ()) -> Form[Any]:
        """The label of one of the `others` is returned as it is."""
        table = self._table
        category, names = ("player", table.after(player)) if table.hidden else next(iter(table.deck.categories.items()))
        opening = f"{player} {'asks' if table.hidden else 'suggests'}"
        choices, rest = {name: ("", name) for name in names}, {label: (label, "") for label in (_ACCUSATION, *others)}
        other, first = yield from choose(f"Which {category}?", choices, opening, rest)
        if other == _ACCUSATION:
            player = (yield from one_of("Who accuses?", table.players)) if others else player
            return Accusation(player, (yield from self._solution(f"{player} accuses")))
        if table.hidden:
            return other or (yield from self._question(player, first))
        return other or Suggestion(player, (yield from self._solution(opening, first)))

    def _solution(self, opening: str, *chosen: str) -> Form[tuple[str, ...]]:
        deck, hidden, cards = self._table.deck, self._table.hidden, list(chosen)
        if hidden:
            return deck.in_order((yield from some_of("Which cards?", deck.cards, opening, hidden, hidden)))
        for category, names in list(deck.categories.items())[len(cards) :]:
            cards.append((yield from one_of(f"Which {category}?", names, f"{opening} {', '.join(cards)}")))
        return tuple(cards)

    def _key(self, player: str) -> Form[CardQuestion]:
        """Only the two whom it concerns know the card."""
        asked = yield from one_of("On whom?", self._table.after(player), f"{player} uses a key")
        if self._table.me not in (player, asked):
            return CardQuestion(player, asked)
        return (yield from self._question(player, asked, most=1))

    def _question(self, player: str, asked: str, most: int | None = None) -> Form[CardQuestion]:
        deck, least = self._table.deck, int(player == self._table.me)
        cards = yield from some_of("About what?", deck.cards, f"{player} asks {asked} about", least, most)
        return CardQuestion(player, asked, deck.in_order(cards))

    def _rarer_entry(self) -> Form[ClueEvent]:
        table, rooms = self._table, self._table.deck.categories.get("room")
        kinds = {"Has cards": "has", "Lacks cards": "lacks", "Asks one player": "asks"}
        verb = yield from choose("What is known?", kinds | ({"Is in a room": "is in"} if rooms else {}))
        who = yield from one_of(f"Who {verb}?", table.places if verb in ("has", "lacks") else table.players)
        if verb == "asks":
            return (yield from self._question(who, (yield from one_of("Whom?", table.after(who), f"{who} asks"))))
        if rooms and verb == "is in":
            return Location(who, (yield from one_of("Which room?", rooms, f"{who} is in")))
        cards = yield from some_of("Which cards?", table.deck.cards, f"{who} {verb}")
        return Holding(who, table.deck.in_order(cards), verb == "has")

    # Its answer

    def answer(self, event: Any) -> Form[str]:
        write = self._game.write
        if isinstance(event, Accusation):
            right = yield from choose("Was it right?", {"Right": True, "Wrong": False}, write(event), {NOT_SEEN: None})
            event = replace(event, right=right)
        elif isinstance(event, CardQuestion) and event.cards:
            replies = {"Yes": Reply(event.asked, "shows"), "No": Reply(event.asked, "passes")}
            reply = yield from choose(f"Has {event.asked} any?", replies, write(event), {NOT_SEEN: None})
            if reply and reply.kind == "shows":
                reply = reply._replace(card=(yield from self._card_shown(replace(event, reply=reply), event.asked)))
            event = replace(event, reply=reply)
        elif isinstance(event, Suggestion):
            event = yield from self._replies(event)
        return write(event)

    def _replies(self, move: Suggestion) -> Form[Suggestion]:
        """Where the first card ends the asking, to name its holder says that those before them passed."""
        order = self._table.order
        while waiting := order.waiting(move.player, move.replies):
            passes = [Reply(player, "passes") for player in waiting]
            implied = passes if order.not_asked else []
            choices = {f"{each} shows": [*implied[:at], Reply(each, "shows")] for at, each in enumerate(waiting)}
            choices["Nobody else" if any(reply.kind == "shows" for reply in move.replies) else "Nobody"] = passes
            others = {f"{waiting[0]} passes": passes[:1], f"Skip {waiting[0]}": [Reply(waiting[0], "unknown")]}
            others[NOT_SEEN] = [Reply(player, "unknown") for player in waiting]
            *before, last = yield from choose("Who has one?", choices, self._game.write(move), others)
            replies = (*move.replies, *before)
            if last.kind == "shows":
                card = yield from self._card_shown(replace(move, replies=(*replies, last)), last.player)
                last = last._replace(card=card)
            seated = sorted((*replies, last), key=lambda reply: order.answerers[move.player].index(reply.player))
            move = replace(move, replies=tuple(seated))
        return move

    def _card_shown(self, move: Suggestion | CardQuestion, shower: str) -> Form[str | None]:
        table = self._table
        if not (cards := self._cards_in_sight(move, shower)):
            return None
        held = [card for card in cards if card in (table.my_cards or ())] if shower == table.me else []
        choices: dict[str, str | None] = {card: card for card in held or cards}
        others = {**{card: card for card in cards if card not in choices}, NOT_SEEN: None}
        hint = (lambda: self._which_to_show(move)) if shower == table.me else None
        return (yield from choose("Which card?", choices, self._game.write(move), others, hint))

    def _cards_in_sight(self, move: Suggestion | CardQuestion, shower: str) -> list[str]:
        """Those that the rules would let me see, if this player showed them."""
        me = self._table.me
        program = self._game.setup.catalogue((*ClueHost.for_log(self.log).facts, *move_facts("asked", [move])))
        told = [*program.atoms("heard", 3), *(of for of in program.atoms("heard", 4) if me and of[0] == name_term(me))]
        if move.player == me:
            told = [*program.atoms("answer", 2), *program.atoms("answer", 3)]
        answers = {of[-1] for of in told}
        return [card for card in move.cards if ("shows", name_term(shower), name_term(card)) in answers]

    def _which_to_show(self, move: Suggestion | CardQuestion) -> str:
        from pyreason.games.clue.adviser import card_to_show

        sheet = sheet_of(self.log.add_events([move]))
        return showing[0] if sheet and (showing := card_to_show(sheet)) else ""

    def advice_options(self) -> Mapping[str, str]:
        options = {f"In the {room}": f"rooms {room}" for room in self._table.deck.categories.get("room", ())}
        if die := ClueHost.for_log(self.log).die:
            return {**{f"After a roll of {pips}": f"roll {pips}" for pips in die}, "With a key": "key", **options}
        return options

    def short_sheet(self, sheet: Sheet, changed: Collection[Cell], width: int) -> RenderableType:
        return compact_sheet(sheet, changed, width)
