"""The Clue family as a `Game`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.events import (
    Accusation,
    CardQuestion,
    ClueEvent,
    Holding,
    Location,
    Reply,
    Suggestion,
    entry_facts,
)
from pyreason.games.clue.evidence import HINTS, open_entry
from pyreason.games.clue.reader import ClueReader
from pyreason.games.clue.table import HEADER_KEYS, ClueTable
from pyreason.logs.header import Header
from pyreason.model.game import AddedMove, Cell, Game, seat_facts
from pyreason.model.log import Log


class Clue(Game[ClueEvent]):
    rule_file = "clue/classic.lp"
    added_files: ClassVar[tuple[str, ...]] = (
        "clue/asking_order.lp",
        "clue/hints.lp",
        "clue/sight.lp",
        "clue/turns.lp",
        "clue/play.lp",
    )
    sample_headers: ClassVar[tuple[str, ...]] = (
        "players: Ann, Bob, Cat, Dan",
        "players: Ann, Bob, Cat",
        "players: Ann, Bob, Cat, Dan, Eve, Fay",
    )
    parts: ClassVar = {
        "Wording": "pyreason.games.clue.wording:ClueWording",
        "Slips": "pyreason.games.clue.wording:ClueSlips",
        "Page": "pyreason.games.clue.page:CluePage",
        "draw_sheet": "pyreason.games.clue.sheet_view:render_sheet",
        "findings": "pyreason.games.clue.game:findings",
        "advise": "pyreason.games.clue.adviser:advise",
        "knows": "pyreason.games.clue.kripke_model:knows",
        "Host": "pyreason.games.clue.arena:SuggestionHost",
    }
    header_keys = HEADER_KEYS

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        super().__init__(name, header, rules)
        self.table = ClueTable(name, header, rules)
        self.reader = ClueReader(self.table)
        self.place_names = {name_term(place): place for place in self.table.places}
        self.item_names = {name_term(card): card for card in self.table.deck.cards}

    def public_facts(self) -> list[Term]:
        table = self.table
        facts: list[Term] = [
            ("card", name_term(card), name_term(part)) for card, part in table.deck.category_of.items()
        ]
        facts += seat_facts(table.players)
        facts += [("stated_hand", name_term(player), table.sizes[player]) for player in table.players if table.hands]
        facts += [("face_up", name_term(card)) for card in table.face_up]
        if table.table_size:
            facts.append(("table_size", table.table_size))
        if table.hidden:
            facts.append(("hidden", table.hidden))
        if self.header.get("answers"):
            facts.append(("stated_answering", table.answering))
        if table.me and table.my_pawn:
            facts.append(("pawn", name_term(table.me), name_term(table.my_pawn)))
        return facts

    def private_facts(self) -> list[Term]:
        me = self.table.me or ""
        return [("own_card", name_term(me), name_term(card)) for card in self.table.my_cards or ()]

    def read(self, text: str) -> ClueEvent:
        event: ClueEvent = self.reader.parse(text)
        return event

    def facts(self, step: int, event: ClueEvent) -> list[Term]:
        return entry_facts(step, event)

    def ground(self, log: Log) -> Program:
        me = self.table.me
        events = log.events()
        if len(events) == len(log.entries) and (entry := open_entry(self.setup, name_term(me) if me else None)):
            entries = [self.facts(1, event) for event in events if not isinstance(event, Location)]
            with suppress(KeyError):  # a house rule has taken a place out of the header
                return entry.program([*entries, self.private_facts()])
        return super().ground(log)

    def write(self, event: ClueEvent | AddedMove) -> str:
        if isinstance(event, AddedMove):
            return str(event)
        if isinstance(event, Location):
            return f"{event.player} is in {event.room}"
        cards = ", ".join(event.cards)
        match event:
            case Suggestion():
                move = f"{event.player} suggests {cards}"
                answers = [f"{reply.player} {self._reply(reply)}" for reply in event.replies]
                answer = ", ".join([*answers, "nobody shows"] if event.nobody else answers)
            case CardQuestion():
                move = f"{event.player} asks {event.asked}" + (f" about {cards}" if cards else "")
                answer = self._reply(event.reply, aloud=True) if event.reply else ""
            case Accusation():
                move = f"{event.player} {'guesses' if self.table.hidden else 'accuses'} {cards}".rstrip()
                answer = {True: "right", False: "wrong", None: ""}[event.right]
            case Holding():
                return f"{event.place} {'has' if event.has else 'lacks'} {cards}"
        return f"{move}: {answer}" if answer else move

    def _reply(self, reply: Reply, aloud: bool = False) -> str:
        if reply.card is not None:
            return f"shows {reply.card}"
        aloud = aloud or self.name == "ultimate-detective"
        return {"shows": "yes", "passes": "no"}.get(reply.kind, reply.kind) if aloud else reply.kind

    def secret_name(self, terms: Sequence[Term]) -> str:
        order = {term: index for index, term in enumerate(self.item_names)}
        return super().secret_name(sorted(terms, key=lambda term: order.get(term, len(order))))

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        return name_term(self.reader.parse(place, "PLACE")), name_term(self.reader.parse(item, "A_CARD"))

    def vocabulary(self) -> list[str]:
        verbs = ["guesses", "asks", "about"] if self.table.hidden else ["suggests", "accuses", "asks", "about", "is in"]
        answers = ["shows", "passes", "yes", "no", "unknown", "nobody shows", "right", "wrong"]
        return [*super().vocabulary(), *verbs, "has", "lacks", *answers]


class UltimateDetective(Clue):
    rule_file = "clue/ultimate_detective.lp"


class MasterDetective(Clue):
    rule_file = "clue/master_detective.lp"


class KripkeClue(Clue):
    rule_file = "clue/kripke.lp"
    added_files = (*Clue.added_files, "clue/knowing.lp")


class GeneralizedClue(Clue):
    rule_file = "clue/generalized.lp"
    added_files = (*Clue.added_files, "clue/guessing.lp")
    sample_headers = ("players: Ann, Bob, Cat\nhands: 3\nhidden: 2",)
    parts: ClassVar = {**Clue.parts, "Host": "pyreason.games.clue.generalized.host:GeneralizedHost"}


def table_of(log: Log) -> ClueTable:
    assert isinstance(log.game, Clue)
    return log.game.table


def findings(sheet: Sheet) -> dict[str, Any]:
    """What a Clue sheet's JSON has beyond its cells."""
    marks = [sheet.cells[cell] for cell in unexplained(sheet)]
    return {"unexplained": [{"place": mark.place, "item": mark.item} for mark in marks]}


def unexplained(sheet: Sheet) -> list[Cell]:
    """The open cells that a yes may be about, where none of its cards is proved to be the player's."""
    yeses: defaultdict[tuple[Term, Term], list[Cell]] = defaultdict(list)
    for step, player, card in sheet.knowledge.program.facts(*HINTS):
        if (player, card) in sheet.cells:
            yeses[step, player].append((player, card))
    states = {cell: mark.state for cell, mark in sheet.cells.items()}
    named = {cell for cells in yeses.values() if "yes" not in map(states.get, cells) for cell in cells}
    return [cell for cell, state in states.items() if state == "open" and cell in named]
