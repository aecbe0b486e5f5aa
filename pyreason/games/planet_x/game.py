"""The Search for Planet X as a `Game`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term
from pyreason.games.planet_x.board import PlanetBoard, a_noun, nouns
from pyreason.games.planet_x.clues import write_clue
from pyreason.games.planet_x.events import (
    ALONE,
    EMPTY,
    Action,
    Locate,
    PlanetEvent,
    SectorFact,
    Survey,
    Theory,
    Title,
    answer_term,
    arguments_of,
    move_term,
    object_name,
    value_of,
)
from pyreason.games.planet_x.reader import PlanetReader
from pyreason.logs.header import Header
from pyreason.logs.names import Names
from pyreason.model.game import AddedMove, Cell, Game

BOARDS = ("standard", "expert")
_DOES = {
    "survey": "surveys",
    "target": "targets",
    "research": "researches",
    "theory": "theorizes",
    "locate": "locates",
    "pass": "passes",
}
_PHRASES = (
    *("conference", "topic", "sector", "between", "right", "wrong"),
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
        "draw_chart": "pyreason.games.planet_x.chart:ring_chart",
        "findings": "pyreason.games.planet_x.sheet:extra_fields",
        "advise": "pyreason.games.planet_x.adviser:advise",
        "Host": "pyreason.games.planet_x.host:PlanetHost",
    }
    header_keys = ("board", "players", "me", "starting facts")
    tabulate = True

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        super().__init__(name, header, rules)
        self._board_name = header.choice("board", BOARDS, default="standard")
        self.board = PlanetBoard(self._board_name, self.setup.catalogue(()))
        names = header.seated
        if not names.names:  # someone who plays alone is `me` to the rules, whatever their name
            names = Names("player", [ALONE], dict.fromkeys(["I", header.read("me", str, "I")], ALONE))
        self.me = names.aliases.get("i")
        self.players = names.names
        self.reader = PlanetReader(self.board, names)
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

    def write_as(self, me: str | None, event: Any) -> str:
        """As in that player's own log."""
        if isinstance(event, AddedMove):
            return str(event)
        verb = move_term(event)[0]
        answer = self.write_answer(event)
        if (player := getattr(event, "player", me)) != me:
            verb = f"{player} {_DOES[verb]}"
        match event:
            case SectorFact(sector, name, holds):
                return f"sector {sector} is {'' if holds else 'not '}{a_noun(name)}"
            case Title(topic):
                verb = "topic"
                parts = [topic]
            case Survey(_, name, first, last):
                parts = [name if name == EMPTY else nouns(name), f"{first}-{last}"]
            case Locate(_, int(sector), before, after):
                parts = [f"{sector} between {before} and {after}"]
            case _:
                parts = [str(part) for part in arguments_of(event) if part is not None]
        move = " ".join([verb, *parts])
        return f"{move}: {answer}" if answer else move

    def write_answer(self, event: PlanetEvent) -> str:
        """What follows the colon; "" where nothing does."""
        match answer := value_of(answer_term(event)):
            case None:
                return ""
            case tuple():
                return ", ".join(map(nouns, answer))
            case int() | str():
                return object_name(answer_term(event))
        return write_clue(answer, self.board)

    def secret_name(self, terms: Sequence[Term]) -> str:
        parts = {term[0]: object_name(term[1]) for term in terms if isinstance(term, tuple) and len(term) == 2}
        if len(terms) != 3 or parts.keys() != {"sector", "before", "after"}:  # the rules were edited
            return super().secret_name(terms)
        return "sector {sector} between {before} and {after}".format_map(parts)

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        return self.reader.parse(place, "SECTOR"), name_term(self.reader.parse(item, "AN_OBJECT"))

    def vocabulary(self) -> list[str]:
        others = [player for player in self.players if player != self.me]
        objects = dict.fromkeys((*self.board.supply, *map(nouns, self.board.supply)))
        return [*others, *_DOES, *(_DOES.values() if others else ()), *objects, *_PHRASES]
