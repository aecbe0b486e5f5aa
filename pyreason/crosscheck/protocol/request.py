"""A log in, a request out: the position as data, so that a solver needs no parser. docs/solvers.md has the keys."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from pyreason.analysis.sheet import cells_of
from pyreason.crosscheck.clue import hand_sizes, unspoken_passes
from pyreason.engine.terms import Term, parse, show
from pyreason.games.clue.events import Question, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.custom.game import CustomGame
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.werewolf.game import Werewolf
from pyreason.logs.header import Field
from pyreason.model.entries import Turn, split_terms
from pyreason.model.game import AddedMove, Game
from pyreason.model.log import Entry, Log


def request_for(log: Log, number: int, game: str, lines: Sequence[str]) -> dict[str, Any]:
    cells = cells_of(log.game, log.program)
    common = {
        "places": list(dict.fromkeys(log.game.place_name(place) for place, _ in cells)),
        "items": list(dict.fromkeys(log.game.item_name(item) for _, item in cells)),
        "lines": [{"key": field.key, "value": field.value} for field in log.game.header.fields],
    }
    return {
        "id": number,
        "game": game,
        "log": "\n".join([*lines, ""]),
        "header": common | _header(log.game),
        "entries": [{"line": entry.line, "text": entry.text} | _entry(entry, log.game) for entry in log.entries],
    }


def _header(game: Game[Any]) -> dict[str, Any]:
    if isinstance(game, Clue):
        table = game.table
        sizes = hand_sizes(table, table.deck.categories)
        return {
            "players": table.players,
            "me": table.me,
            "my_cards": table.my_cards,
            "categories": dict(table.deck.categories),
            "hidden": table.hidden or 1,
            "hands": {player: {"least": least, "most": most} for player, (least, most) in sizes.items()},
            "face_up": table.face_up,
            "face_down": table.face_down,
            "answering": table.answering,
        }
    if isinstance(game, PlanetX):
        return {"sectors": len(game.board.sectors), "objects": dict(game.board.supply)}
    if isinstance(game, Werewolf):
        night = game.table
        return {"players": night.players, "me": night.me, "roles": night.cards}
    assert isinstance(game, CustomGame)
    return {
        "players": list(map(show, game.seating.players)),
        "me": None if game.me is None else show(game.me),
        "seen": [_term(parse(each)) for each in _seen(game.header.get("i see"))],
    }


def _seen(field: Field | None) -> list[str]:
    return [] if field is None or field.value == "nothing" else list(split_terms(field.line.text.partition(":")[2]))


def _entry(entry: Entry[Any], game: Game[Any]) -> dict[str, Any]:
    event = entry.event
    if isinstance(event, Turn | AddedMove):
        answer = {"answer": None} if event.answer is None else {"answer": show(event.answer)}
        terms = {"move_term": _term(event.move), "answer_term": None if event.answer is None else _term(event.answer)}
        return {"type": "move", "move": show(event.move), **answer, **terms}
    data: dict[str, Any] = _data(event)
    if isinstance(event, Suggestion) and isinstance(game, Clue):
        table = game.table
        replies = [*event.replies, *unspoken_passes(event, table.players, table.answering)]
        data["replies"] = _data(sorted(replies, key=lambda reply: table.after(event.player).index(reply.player)))
        del data["nobody"]
    elif isinstance(event, Question):
        data["replies"] = [reply] if (reply := data.pop("reply")) else []
    return data


def _data(value: Any) -> Any:
    if is_dataclass(value):
        named = {field.name: _data(getattr(value, field.name)) for field in fields(value)}
        return {"type": type(value).__name__.lower(), **named}
    if hasattr(value, "_asdict"):
        return value._asdict()
    return list(map(_data, value)) if isinstance(value, tuple | list) else value


def _term(term: Term) -> Any:
    """guess(1, red) is ["guess", 1, "red"], and a tuple's name is empty."""
    return [term[0], *map(_term, term[1:])] if isinstance(term, tuple) else term
