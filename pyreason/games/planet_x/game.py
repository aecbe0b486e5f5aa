"""The Search for Planet X as a `Game`."""

from collections.abc import Sequence
from typing import ClassVar

from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term
from pyreason.games.planet_x.board import PlanetBoard, a_noun, nouns
from pyreason.games.planet_x.clues import write_clue
from pyreason.games.planet_x.events import (
    ALONE,
    EMPTY,
    Action,
    Conference,
    Locate,
    Pass,
    PlanetEvent,
    Research,
    SectorFact,
    Survey,
    Target,
    Theory,
    Title,
    answer_term,
    move_term,
    object_name,
)
from pyreason.games.planet_x.reader import OPENINGS, Reader
from pyreason.logs.header import Header
from pyreason.logs.names import Names
from pyreason.logs.words import Cursor
from pyreason.model.game import Cell, Game

BOARDS = ("standard", "expert")
_VERDICTS = {True: "right", False: "wrong", None: ""}
_THIRD_PERSON = {"research": "researches", "theory": "theorizes", "pass": "passes"}
_CLUE_PHRASES = (
    *("No", "At least one", "Every", "All the", "There are", "Planet X", "is adjacent to", "is directly opposite"),
    *("is within", "is not", "sectors of", "another", "are in a band of", "sectors or less", "in consecutive sectors"),
)


class PlanetX(Game[PlanetEvent]):
    rule_file = "planet_x/planet_x.lp"
    added_files = tuple(f"planet_x/{name}.lp" for name in ("tokens", "turns", "phases", "hearing", "result", "play"))
    sample_headers = ("board: standard", "board: expert")
    parts: ClassVar = {
        "Wording": "pyreason.games.planet_x.wording:PlanetWording",
        "Slips": "pyreason.games.planet_x.wording:PlanetSlips",
        "Page": "pyreason.games.planet_x.page:PlanetPage",
        "draw_sheet": "pyreason.games.planet_x.sheet:render_sheet",
        "draw_chart": "pyreason.games.planet_x.chart:sheet_chart",
        "findings": "pyreason.games.planet_x.sheet:extra_fields",
        "advise": "pyreason.games.planet_x.adviser:advise",
        "Host": "pyreason.games.planet_x.host:PlanetHost",
    }
    header_keys = ("board", "players", "me", "starting facts")
    tabulate = True

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        super().__init__(name, header, rules)
        self._board_name = header.choice("board", BOARDS, default="standard")
        self.board = PlanetBoard.of(self._board_name, self.setup.catalogue(()))
        names, self.me = _players(header)
        self.players = names.names
        self.reader = Reader(self.board, names)
        self.place_names = {sector: str(sector) for sector in self.board.sectors}
        self.item_names = {name_term(name): name for name in self.board.supply}

    def public_facts(self) -> list[Term]:
        # The players stay out: the maps do not depend on them, so one table serves every group.
        return [("stated_board", self._board_name)]

    def read(self, text: str) -> PlanetEvent:
        return self.reader.read(text, self.me)

    def facts(self, step: int, event: PlanetEvent) -> list[Term]:
        by = [("by", step, name_term(event.player))] if isinstance(event, Action | Theory) else []
        return [("logged", step, move_term(event), answer_term(event)), *by]

    def write(self, event: PlanetEvent) -> str:
        return self.write_as(self.me, event)

    def write_as(self, me: str | None, event: PlanetEvent) -> str:
        move, answer = _write_move(event, me), self.write_answer(event)
        return f"{move}: {answer}" if answer else move

    def write_answer(self, event: PlanetEvent) -> str:
        """What follows the colon; "" where nothing does."""
        match event:
            case Title():
                return ", ".join(map(nouns, event.objects))
            case Conference() | Research():
                return write_clue(event.clue, self.board) if event.clue else ""
            case Survey():
                return "" if event.count is None else str(event.count)
            case Target():
                return event.object or ""
            case Theory() | Locate():
                return _VERDICTS[event.right]
        return ""

    def secret_name(self, terms: Sequence[Term]) -> str:
        parts = {term[0]: object_name(term[1]) for term in terms if isinstance(term, tuple) and len(term) == 2}
        if len(terms) != 3 or parts.keys() != {"sector", "before", "after"}:  # the rules were edited
            return super().secret_name(terms)
        return "sector {sector} between {before} and {after}".format_map(parts)

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        where, what = Cursor(place), Cursor(item)
        cell = self.board.take_sector(where), name_term(self.board.take_object(what))
        where.finish()
        what.finish()
        return cell

    def vocabulary(self) -> list[str]:
        others = [player for player in self.players if player != self.me]
        verbs = ["surveys", "targets", "researches", "theorizes", "locates", "passes"] if others else []
        objects = dict.fromkeys((*self.board.supply, *map(nouns, self.board.supply)))
        return [*others, *OPENINGS, *verbs, *objects, "between", "right", "wrong", *_CLUE_PHRASES]


def _write_move(event: PlanetEvent, me: str | None) -> str:
    match event:
        case Title():
            return f"topic {event.topic}"
        case SectorFact():
            return f"sector {event.sector} is {'' if event.holds else 'not '}{a_noun(event.object)}"
        case Conference():
            return f"conference {event.name}"
        case Survey():
            sought = EMPTY if event.object == EMPTY else nouns(event.object)
            return _sentence(event, me, "survey", sought, f"{event.first}-{event.last}")
        case Target():
            return _sentence(event, me, "target", event.sector)
        case Research():
            return _sentence(event, me, "research", event.topic)
        case Theory():
            return _sentence(event, me, "theory", event.sector, event.object)
        case Pass():
            return _sentence(event, me, "pass")
        case Locate():
            place = event.sector and f"{event.sector} between {event.before} and {event.after}"
            return _sentence(event, me, "locate", place)


def _sentence(event: Action | Theory | Pass, me: str | None, verb: str, *parts: object) -> str:
    opening = verb if event.player == me else f"{event.player} {_THIRD_PERSON.get(verb, verb + 's')}"
    return " ".join([opening, *(str(part) for part in parts if part is not None)])


def _players(header: Header) -> tuple[Names, str | None]:
    if header.get("players"):
        return header.players()
    mine = header.get("me")
    me = mine.value if mine else ALONE
    with (mine or header.fields[0]).reading():
        return Names("player", [me], {"I": me, "me": me}), me
