"""The rules that a log is read under: its game's, and what the header and the options add or replace."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pyreason.engine.rules.files import Rules, is_inside, is_rule_file, shipped_rules, typed_rules, user_rules
from pyreason.engine.terms import Term, parse
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.logs.header import Field, Header
from pyreason.logs.names import nearest, unknown
from pyreason.logs.words import listing, quoted

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class RuleOptions:
    """`--rules` and `--asp`. They may be anywhere, because the user chose them; a header's paths may not."""

    rules: tuple[Path, ...] = ()
    asp: Path | None = None
    game: Path | None = None
    """Another version of the user's own game, in place of the one that the header names."""
    program: str = ""
    """Rules to add, as text."""

    @classmethod
    def of(
        cls, rules: Iterable[StrPath] | StrPath | None, asp: StrPath | None, program: str | None = None
    ) -> "RuleOptions":
        if not isinstance(program, str | None):
            raise LogError(f"program is the text of some rules, not {program!r}; files are named with rules")
        files = [rules] if isinstance(rules, str | PathLike) else rules or ()
        return cls(tuple(map(Path, files)), Path(asp) if asp else None, program=program or "")


def rules_of(name: str, header: Header, folder: Path, options: RuleOptions) -> Rules:
    """`name` is a built-in game's, or the path of a user's own."""
    rules = _own_rules(name, header, folder, options)
    for field in header.starting_with("rules"):
        with field.reading():
            whole = _path_of(folder, field.value)  # a file's name may hold a comma, or "and"
            for file in [field.value] if is_inside(whole, folder) and is_rule_file(whole) else field.items():
                rules = rules.plus(_named_rules(file, folder))
    for path in options.rules:
        rules = rules.plus(user_rules(path))
    if options.program:
        rules = rules.plus(typed_rules(options.program, "<program>"))
    constants = [_constant(field, rules) for field in header.starting_with("const") if field.value]
    return rules.with_constants(constants) if constants else rules


def game_rules(name: str, options: RuleOptions) -> Rules:
    """A built-in game's, where there is no log."""
    if (found := find_game(name)) not in GAMES:
        raise unknown("game", name, GAMES)
    return rules_of(found, Header([]), Path(), options)


def _own_rules(name: str, header: Header, folder: Path, options: RuleOptions) -> Rules:
    if options.game:
        if name in GAMES:
            raise LogError(f"--game replaces a game of your own; for {name}, edit a copy and name it with --asp")
        return user_rules(options.game)
    if name not in GAMES:
        with header.require("game", "my-game.lp").reading():
            return _named_rules(name, folder)
    if options.asp:
        return copied_rules(name, options.asp)
    if field := header.get("asp"):
        with field.reading():
            return copied_rules(name, _inside(folder, field.value))
    return shipped_rules(game_class(name).rule_file)


def copied_rules(game: str, copy: Path) -> Rules:
    """A built-in game's rules, from an edited copy of `asp/`."""
    file = game_class(game).rule_file
    if not os.path.isfile(copy / file):  # noqa: PTH113 (a long name is no error)
        raise LogError(f'{quoted(str(copy))} has no {file}; "pyreason rules copy DIR" makes a copy of asp/ to edit')
    rules = user_rules(copy / file, copy)
    for added in game_class(game).added_files:
        if not (copy / added).is_file():
            rules = rules.plus(shipped_rules(added))
    return rules


def _named_rules(file: str, folder: Path) -> Rules:
    path = _inside(folder, file)
    if is_rule_file(path):
        return user_rules(path)
    if path.resolve().suffix.lower() != ".lp":
        raise LogError(f"{quoted(file)} is not a rule file: its name must end in .lp")
    hint = ""
    if close := nearest(file, sorted(each.name for each in folder.glob("*.lp"))):
        hint = f"; it has {listing(close)}"
    elif is_rule_file(shipped("asp") / "examples" / path.name):
        hint = '; "pyreason rules copy DIR" puts the shipped one in DIR/examples'
    raise LogError(f"there is no rule file {quoted(file)} in {folder.resolve()}{hint}")


def _path_of(folder: Path, relative: str) -> Path:
    return folder / relative.replace("\\", "/")


def _inside(folder: Path, relative: str) -> Path:
    path = _path_of(folder, relative)
    if not is_inside(path, folder):
        raise LogError(f"{quoted(relative)} is outside the log's folder; name such files with --rules or --asp")
    return path


def _constant(field: Field, rules: Rules) -> tuple[str, Term]:
    names = [name for source in rules.sources for name in source.constants]
    typed = field.argument.strip()
    fits = [typed] if typed in names else [name for name in names if name.casefold() == typed.casefold()]
    with field.reading():
        if not names:
            raise LogError(f"unknown constant {quoted(typed)}: these rules have no #const")
        if len(set(fits)) != 1:
            raise unknown("constant", typed, names)
        try:
            return fits[0], parse(field.value)
        except ValueError as error:
            raise LogError(f'expected a number or another term, as in "const {fits[0]}: 5": {error}') from None
