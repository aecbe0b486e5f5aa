"""A plain program as a `Game`. It has no moves, so its log has only `fact:`, `given:` and `expect` lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar, NoReturn, cast

from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition, read_condition
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.shown import SHOWN, SIGNATURE, as_typed, plain_program, what_is_shown
from pyreason.engine.rules.statements import spliced
from pyreason.engine.terms import Term, parse, show, sort_key
from pyreason.errors import LogError
from pyreason.logs.header import COMMON_KEYS, Header, is_key
from pyreason.logs.names import unknown
from pyreason.model.game import Cell, Game
from pyreason.model.log import Log

NEEDED = "a game must define cell(Place, Item) and holds(Place, Item)"


class PlainGame(Game[None]):
    parts: ClassVar = {
        "draw_sheet": "pyreason.games.plain.sheet_view:render_sheet",
        "findings": "pyreason.games.plain.game:findings",
    }
    complete_alone = False  # an added file is usually its instance

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        for field in header.fields:
            if not is_key(field.key, COMMON_KEYS):
                raise LogError(f'{name} is a plain program, and has no "{field.key}:"; {NEEDED}', field.line.number)
        self.program = plain_program(replace(rules, sources=tuple(map(_with_rules_for_terms, rules.sources))))
        super().__init__(name, header, self.program.rules)
        self.written = rules
        self.cited = self.program.cited

    def check_playable(self) -> NoReturn:
        raise LogError(f"this is a plain program, which has no moves; {NEEDED}", source=self.name)

    def read(self, text: str) -> NoReturn:
        raise LogError(f'{self.name} is a plain program, and takes only entries such as "given: CONDITION"; {NEEDED}')

    def write(self, event: None) -> NoReturn:
        self.read("")

    def facts(self, step: int, event: None) -> NoReturn:
        self.read("")

    def ground(self, log: Log) -> Program:
        return self.program.grounded if self.program.grounded and not log.entries else super().ground(log)

    def condition(self, text: str, stated: bool = False) -> Condition:
        if atom := self.program.shown_term(text.strip().removesuffix(".")):  # it may be a tuple, which is no condition
            return replace(read_condition(atom), text=text.strip().removesuffix("."))
        condition = self.program.translated(read_condition(text))
        self.lexicon.check(condition, stated)
        return condition

    def cell_named(self, atom: Term, cells: Sequence[Cell]) -> Cell | None:
        return next((cell for cell in cells if self.item_name(cell[1]) == show(atom)), None)

    def item_name(self, item: Term) -> str:
        return as_typed(show(item))

    def secret_name(self, terms: Sequence[Term]) -> str:
        atoms = sorted((term[2] for term in terms if isinstance(term, tuple)), key=sort_key)
        return " ".join(map(self.item_name, atoms)) or "(nothing shown)"

    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        places = {self.place_name(each): each for each, _ in cells}
        if place not in places:
            raise unknown("place", place, places)
        cells = [cell for cell in cells if cell[0] == places[place]]
        with suppress(ValueError):
            if cell := self.cell_named(parse(item), cells):
                return cell
        raise unknown("atom", item, [self.item_name(atom) for _, atom in cells[:2_000]])


def _with_rules_for_terms(source: Source) -> Source:
    """A rule takes the place of each `#show TERM : BODY`, so that an argument can cite its line."""
    rules = {}
    for at, shown in zip(source.show_starts, map(what_is_shown, source.shows), strict=False):
        if shown and not SIGNATURE.fullmatch(shown):
            end = without_comments(f"{shown}:").index(":")
            rules[at, at] = f"{SHOWN}({shown[:end]}) :- {shown[end + 1 :]}."
    return replace(source, text=spliced(source.text, rules))


def findings(sheet: Sheet) -> dict[str, Any]:
    cost = cast(PlainGame, sheet.log.game).program.cost
    return {"cost": cost} if cost else {}
