"""The rules that a log is read under: its game's, and what the header and the options add or replace."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from pyreason.engine.rules.files import (
    RULE_SUFFIXES,
    Rules,
    is_inside,
    is_rule_file,
    names_rule_file,
    shipped_rules,
    typed_rules,
    user_rules,
)
from pyreason.engine.rules.scan import one_statement, without_comments
from pyreason.engine.terms import Term
from pyreason.errors import LogError, located
from pyreason.files import shipped
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.logs.header import Field, Header
from pyreason.logs.names import nearest, unknown
from pyreason.logs.words import listing, quoted
from pyreason.model.entries import read_constant

StrPath = str | PathLike[str]
_NAME_ALONE = re.compile(r"(?<![\w'#])(?!not\b)_*[a-z][\w']*+(?!\()")
_VARIABLE = re.compile(r"(?<![\w'])(?:_*[A-Z][\w']*|_(?![\w']))")


@dataclass(frozen=True)
class RuleOptions:
    """`--rules` and `--asp`. They may be anywhere, because the user chose them; a header's paths may not."""

    rules: tuple[Path, ...] = ()
    asp: Path | None = None
    game: Path | None = None
    """Another version of the user's own game, in place of the one that the header names."""
    program: str = ""
    """Rules to add, as text."""
    constants: tuple[tuple[str, str], ...] = ()
    """`-c NAME=VALUE`, as typed. These win over the header's."""
    optimal: bool = True
    """False for `--opt-mode ignore`."""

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
                rules = rules.with_house_rules(_named_rules(file, folder))
    for path in options.rules:
        rules = rules.with_house_rules(user_rules(path))
    if options.program:
        rules = rules.with_house_rules(typed_rules(options.program, "<program>"))
    constants: dict[str, Term] = {}
    for field in header.starting_with("const"):
        with field.reading():
            if field.value:
                constants |= _constant(field.argument, field.value, rules)
    for constant, value in options.constants:
        with located(source=f"-c {constant}={value}"):
            constants |= _constant(constant, value, rules)
    changed = constants or not options.optimal  # the shipped rules keep what has been worked out about them
    return replace(rules, constants=tuple(constants.items()), optimal=options.optimal) if changed else rules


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
    if not names_rule_file(path.resolve().name):
        raise LogError(f"{quoted(file)} is not a rule file: its name must end in {listing(RULE_SUFFIXES, 'or')}")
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


def _constant(name: str, value: str, rules: Rules) -> dict[str, Term]:
    """As in clingo, a user's program may leave a constant without `#const`. It must be a name that the program uses."""
    typed = name.strip()
    declared = sorted(rules.constant_names)
    fits = [typed] if typed in declared else [each for each in declared if each.casefold() == typed.casefold()]
    users = (without_comments(source.text) for source in rules.sources if not source.shipped)
    if not fits and any(typed in _NAME_ALONE.findall(code) for code in users):
        fits = [typed]
    if not (fits or declared):
        raise LogError(f"unknown constant {quoted(typed)}: these rules have no #const, and no such name")
    if len(fits) != 1:
        raise unknown("constant", typed, declared)
    return {fits[0]: read_constant(fits[0], value, rules)}


def with_facts(rules: Rules, header: Header, source: str) -> Rules:
    """Adds the header's `fact:` lines. Each stands on its own line of the log, which errors and arguments then cite."""
    facts = {field.line.number: _fact(field) for field in header.fields if field.key == "fact" and field.value}
    if not facts:
        return rules
    text = "\n".join(facts.get(number, "") for number in range(1, max(facts) + 1))
    try:
        (stated,) = typed_rules(text, source).sources
    except LogError as error:
        raise LogError(error.cause, error.line) from None  # its column is not the log's
    if line := min(facts.keys() - {each.line for each in stated.statements if each.kind == "rule"}, default=0):
        raise LogError(f'expected one fact, as in "fact: wall(2, 3)", found {quoted(facts[line])}', line)
    return rules.plus(Rules((replace(stated, name=source),)))


def _fact(field: Field) -> str:
    with field.reading():
        fact = one_statement(re.split("[:：]", field.line.text, maxsplit=1)[-1], "a fact")
        if variable := _VARIABLE.search(without_comments(fact)):
            hint = f"; a name starts with a small letter: {quoted(variable[0].lower())}" if len(variable[0]) > 1 else ""
            raise LogError(f"a fact has no variables, but {variable[0]} is one{hint}")
    return f"{fact}."
