"""From the lines of a log to a `Log`: the title, the header, the rule files that it names, and the entries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.vocabulary import CELL, HOLDS, waits_for_players
from pyreason.errors import LogError, located
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, rules_of, with_facts
from pyreason.logs.decoding import check_bytes
from pyreason.logs.header import COMMON_KEYS, Header, as_field, is_key, misspelt_key
from pyreason.logs.lines import Line, keyword_of, numbered_lines, split_lines
from pyreason.logs.words import quoted
from pyreason.model.game import Game, has_constant
from pyreason.model.log import Log

_MOST_TITLE_LINES = 5
_EXPECTATION = re.compile(r"(yes|no|open|worlds|[\d.]+\s*%)\s*:|clash\W*$", re.IGNORECASE)


def read_log(text: str, source: str = "<log>", folder: Path | None = None, options: RuleOptions | None = None) -> Log:
    """Paths in the header start from `folder`, or from the working directory."""
    check_bytes(len(text.encode(errors="replace")), source)
    return read_lines(numbered_lines(text, source), len(split_lines(text)), source, folder, options)


def read_lines(
    lines: Sequence[Line], last_line: int, source: str, folder: Path | None = None, options: RuleOptions | None = None
) -> Log:
    with located(source=source):
        start, name = _game_line(lines)
        keys = keys_above = COMMON_KEYS + game_class(name).header_keys
        end = start + 1
        while end < len(lines) and (_header_field(lines[end], keys) or _expects(lines[end])):
            end += 1
        first = _end_of_title(lines, start, keys)
        header = _header_of(lines[first:end])
        try:
            rules = rules_of(name, header, folder or Path(), options or RuleOptions())
            if name not in GAMES and not waits_for_players(rules):  # then "Players: us two" on top is a title
                keys_above = COMMON_KEYS
                first = _end_of_title(lines, start, keys_above)
                header = _header_of(lines[first:end])
            game = _game_of(name, header, rules, source)
        except LogError as error:
            # A misspelt key ends the header early, and is the cause of whatever seems to be missing.
            if not error.source and end < len(lines) and not keyword_of(lines[end].text)[0]:
                raise misspelt_key(lines[end], keys, anything=name in GAMES) or error from None
            raise
        _check_title(lines[:first], game, keys_above)
    in_header = {field.line for field in game.header.fields}
    return Log(game, (), source, last_line).add_lines([*filterfalse(in_header.__contains__, lines[first:])], last_line)


def _game_of(name: str, header: Header, rules: Rules, source: str) -> Game[Any]:
    kind = _class_of(name, rules)
    if (facts := list(header.starting_with("fact"))) and has_constant(rules, "fact"):
        owns = kind(name, header, rules).owns  # a move of that name is no header line
        moves = [field for field in facts if owns("fact", field.line.text)]
        header = Header([field for field in header.fields if field not in moves])
    game = kind(name, header, with_facts(rules, header, source))
    game.check_house_rules()
    return game


def _end_of_title(lines: Sequence[Line], game_line: int, keys: Sequence[str]) -> int:
    first = game_line
    while first and _header_field(lines[first - 1], keys, but="game"):
        first -= 1
    return first


def _header_of(lines: Sequence[Line]) -> Header:
    return Header.of(filterfalse(_expects, lines))


def _class_of(name: str, rules: Rules) -> type[Game[Any]]:
    if name in GAMES or not opens_as_plain(rules):
        return game_class(name)
    from pyreason.games.plain.game import PlainGame

    return PlainGame


def opens_as_plain(rules: Rules) -> bool:
    """A game with a slip in it is no plain program, and gets the error that names the slip."""
    shows = "".join(rules.shows)
    if "cell" in rules.text and CELL in (defined := outline_of(rules).defined):  # a large program is slow to outline
        return bool(shows) and HOLDS not in defined and "holds" not in shows
    return bool(shows or without_comments(rules.text).strip())


def _expects(line: Line) -> bool:
    keyword, rest = keyword_of(line.text)
    return keyword == "expect" and bool(_EXPECTATION.match(rest))


def _header_field(line: Line, keys: Sequence[str], but: str = "") -> bool:
    field = as_field(line)
    return field is not None and field.key != but and is_key(field.key, keys)


def _game_line(lines: Sequence[Line]) -> tuple[int, str]:
    """Where it is, and the game that it names. The first line may be a title such as "Game: Friday night"."""
    fault = None
    for at, field in enumerate(map(as_field, lines[:100])):
        if field and field.key == "game":
            try:
                with field.reading():
                    return at, find_game(field.value)
            except LogError as error:
                if at:
                    raise
                fault = error
    misspelt = (misspelt_key(line, ["game"], anything=False) for line in lines[:20])
    cause = f'a log begins with a line such as "game: {min(GAMES)}"; the games are {", ".join(GAMES)}, or a .lp file'
    raise fault or next(filter(None, misspelt), LogError(cause, lines[0].number if lines else 1))


def _check_title(lines: Sequence[Line], game: Game[Any], keys: Sequence[str]) -> None:
    """Text above the header is passed over, so nothing that was meant to count may be there."""
    for at, line in enumerate(lines):
        if at == _MOST_TITLE_LINES:
            raise LogError(f"expected the header, found {quoted(line.text)}", line.number)
        if error := misspelt_key(line, [key for key in keys if key != "game"], anything=False):
            raise error
        if _expects(line) or _is_entry(line, game):
            raise LogError("this entry stands above the header; move it below", line.number)


def _is_entry(line: Line, game: Game[Any]) -> bool:
    try:
        Log(game, (), "", 0).read(line.text)
    except LogError:
        return False
    return game.built_in or "(" in line.text


def read_program(path: Path, options: RuleOptions) -> Log:
    """A rule file as a log that names it, and says no more."""
    rules = rules_of(path.name, Header([]), path.parent, replace(options, game=options.game or path))
    log = replace(own_game(str(path), rules), source=str(path))
    log.game.check_house_rules()
    return log


def own_game(name: str, rules: Rules, header: str = "", may_be_plain: bool = True) -> Log:
    """A game with these rules and header lines and, so far, no entries. Its house rules are not checked."""
    stated = Header.of(numbered_lines(header, "<log>"))
    kind = _class_of(name, rules) if may_be_plain else game_class(name)
    return Log(kind(name, stated, rules), (), "<log>", len(stated.fields))
