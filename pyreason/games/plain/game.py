"""A plain program as a `Game`. It has no moves, so its log has only `fact:`, `given:` and `expect` lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, NoReturn

from pyreason.engine.rules.conditions import Condition
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.shown import as_game, renamed, renamed_in
from pyreason.engine.terms import Term, parse, show, sort_key
from pyreason.errors import LogError
from pyreason.games.plain import NEEDED
from pyreason.logs.header import COMMON_KEYS, Header, is_key
from pyreason.logs.names import unknown
from pyreason.model.game import Cell, Game
from pyreason.model.lexicon import Lexicon


class PlainGame(Game[None]):
    parts: ClassVar = {
        "Wording": "pyreason.games.plain.wording:PlainWording",
        "draw_sheet": "pyreason.games.plain.sheet_view:render_sheet",
    }
    complete_alone = False  # an added file is usually its instance

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        for field in header.fields:
            if not is_key(field.key, COMMON_KEYS):
                raise LogError(f'{name} is a plain program, and has no "{field.key}:"; {NEEDED}', field.line.number)
        own, complete = as_game(rules)
        super().__init__(name, header, complete)
        self.written, self.cited = rules, own

    def check_playable(self) -> NoReturn:
        raise LogError(f"this is a plain program, which has no moves; {NEEDED}", source=self.name)

    def read(self, text: str) -> NoReturn:
        raise LogError(f'{self.name} is a plain program, and takes only entries such as "given: CONDITION"; {NEEDED}')

    def write(self, event: None) -> NoReturn:
        self.read("")

    def facts(self, step: int, event: None) -> NoReturn:
        self.read("")

    def condition(self, text: str, stated: bool = False) -> Condition:
        condition = super().condition(text, stated)
        return replace(condition, body=renamed(condition.body, condition.mentions, renamed_in(self.written), 2))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(replace(self.setup, rules=self.written))

    def cell_named(self, atom: Term, cells: Sequence[Cell]) -> Cell | None:
        return next((cell for cell in cells if cell[1] == atom), None)

    def item_name(self, item: Term) -> str:
        return show(item)

    def secret_name(self, terms: Sequence[Term]) -> str:
        atoms = sorted((term[2] for term in terms if isinstance(term, tuple)), key=sort_key)
        return " ".join(map(show, atoms)) or "(nothing shown)"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        places = {self.place_name(each): each for each, _ in cells}
        if place not in places:
            raise unknown("place", place, places)
        with suppress(ValueError):
            if (cell := (places[place], parse(item))) in cells:
                return cell
        raise unknown("atom", item, [show(atom) for each, atom in cells if each == places[place]][:2_000])
