"""What follows `why` and `advise` at the prompt, where nobody wants to type quotes or dashes."""

import re
from typing import TYPE_CHECKING

from pyreason.analysis.sheet import Sheet
from pyreason.errors import LogError
from pyreason.logs.words import quoted, whole_number

if TYPE_CHECKING:
    from pyreason.advice.base import Request

_OPTION = re.compile(r"(?<!\S)(?:--)?(key|roll|top|effort|rooms)(?:[=:]|(?!\S))", re.IGNORECASE)
_GAP = re.compile(r"\s*,\s*|\s+(?:has|have|holds|lacks|is not|is|not)\s+|\s+", re.IGNORECASE)
_MOST_GAPS = 12


def cell_of(text: str, sheet: Sheet) -> tuple[str, str]:
    """(place, item). Either may have spaces, so every gap is tried; the two may come in either order."""
    game, cells, text = sheet.log.game, list(sheet.cells), text.rstrip("? ")
    gaps = [*_GAP.finditer(text), *re.finditer(r"\s+", text)][:_MOST_GAPS]
    splits = [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    errors = []
    for pairs in (splits, [split[::-1] for split in splits]):
        found = {}
        for pair in pairs:
            try:
                found[game.find_cell(*pair, cells)] = pair
            except LogError as error:
                errors.append(error)
        if len(found) > 1:
            raise LogError(f"{quoted(text)} could mean {len(found)} cells; put a comma between the place and the item")
        if found:
            return found.popitem()[1]
    raise errors[0] if errors else LogError('expected a place and an item after "why"')


def advice_request(text: str) -> "Request":
    from pyreason.advice.base import Request

    before, *parts = _OPTION.split(text)
    options = {name.lower(): value.strip(" ,") for name, value in zip(parts[::2], parts[1::2], strict=True)}
    if stray := before.strip() or options.get("key"):
        raise LogError(f"expected key, roll N, top N, effort N or rooms A, B, found {quoted(stray)}")
    numbers = {
        name: whole_number(options[name], f'a number after "{name}"')
        for name in options.keys() & {"roll", "top", "effort"}
    }
    rooms = tuple(room.strip() for room in options["rooms"].split(",")) if "rooms" in options else None
    return Request(rooms, key="key" in options, **numbers)
