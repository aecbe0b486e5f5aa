"""What a rule file is (a whole game, part of a copy of `asp/`, or a house rule), and so which games to try it in."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from pyreason.engine.rules.files import Rules, is_inside, is_rule_file, user_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import CELL, HOLDS, is_for_several
from pyreason.errors import LogError
from pyreason.games.reading import opens_as_plain, own_game, read_log, read_program
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions, copied_rules, game_rules
from pyreason.model.log import Log
from pyreason.workbench.lint import INPUTS, names_in

_TABLES = ("players: Ann, Bob, Cat", "players: Ann, Bob", "players: Ann, Bob, Cat, Dan")
_MOST_NEIGHBOURS = 20


@dataclass(frozen=True)
class Subject:
    """A whole program that the file is part of."""

    title: str
    """Completes "Checked as ..."."""
    rules: Rules
    tables: tuple[Callable[[], Log], ...]
    """Logs under those rules. A fault counts only if the first has it; having no world, only if all do."""
    guessed: bool = False
    """Whether the header was made up for the check."""
    plain: bool = False
    """Whether it is a plain program, and no game."""


def subjects_of(path: Path, asp: Path | None = None) -> list[Callable[[], Subject]]:
    """Each is read when it is called, so that one game's errors do not hide another's."""
    if path.is_dir():
        games = [name for name in GAMES if (path / game_class(name).rule_file).is_file()]
        if not games:
            raise LogError(f"{path} is a folder, but no copy of asp/; name a rule file in it")
        examples = sorted(file for file in path.glob("examples/*.lp") if is_inside(file, path))
        return [*(partial(_copied, game, path) for game in games), *(partial(_loose, file, path) for file in examples)]
    if copy := copy_around(path):
        return [partial(_copied, game, copy) for game in _games_using(path, copy)]
    return [partial(_loose, path, asp)]


def copy_around(path: Path) -> Path | None:
    """The copy of `asp/` in which a built-in game includes this file."""
    folders = (Path(os.path.normpath(path.parent / up)) for up in ("..", "../..", "../../.."))
    return next((copy for copy in folders if _games_using(path, copy)), None)


def _games_using(path: Path, copy: Path) -> list[str]:
    games = []
    for game in GAMES:
        top = copy / game_class(game).rule_file
        if is_inside(path, top.parent) and top.is_file():
            with suppress(LogError):  # rules that cannot be read may well include it
                if all(Path(source.name).resolve() != path.resolve() for source in copied_rules(game, copy).sources):
                    continue
            games.append(game)
    return games


def _copied(game: str, copy: Path) -> Subject:
    return _built_in(game, game, RuleOptions(asp=copy))


def _built_in(title: str, game: str, options: RuleOptions) -> Subject:
    tables = (partial(_sample, game, header, options) for header in game_class(game).sample_headers)
    return Subject(title, game_rules(game, options), tuple(tables), guessed=True)


def _sample(game: str, header: str, options: RuleOptions) -> Log:
    return read_log(f"game: {game}\n{header}", "a sample header", None, options)


def _own(title: str, name: str, rules: Rules) -> Subject:
    if is_for_several(rules):
        return Subject(title, rules, tuple(partial(own_game, name, rules, table) for table in _TABLES), guessed=True)
    return Subject(title, rules, (partial(own_game, name, rules, may_be_plain=False),))


def _loose(path: Path, asp: Path | None) -> Subject:
    """A whole game, or a house rule for the game that knows most of its words."""
    rules = user_rules(path)
    has_own_cells = CELL in outline_of(rules).defined and opens_as_plain(rules)
    if is_whole_game(rules) and not has_own_cells:
        return _own(f"the game {path.name}", str(path), rules)
    if has_own_cells or _is_plain_program(rules):
        return Subject("a plain program", rules, (partial(read_program, path, RuleOptions()),), plain=True)
    defined = {name for name, _ in outline_of(rules).defined}
    borrowed = names_in(rules.text) - defined

    def fit(names: set[str]) -> tuple[int, int]:
        """What the file defines may be its own word or the game's, so that only breaks ties."""
        return len(borrowed & names), len(defined & names)

    game = max(GAMES, key=lambda game: fit(_names_of(game)))
    best, known = _built_in(f"a house rule for {game}", game, RuleOptions((path,), asp)), fit(_names_of(game))
    for file, other in _games_beside(path):
        if (shared := fit(names_in(other.text))) > known:
            best, known = _own(f"a house rule for {file}", str(file), other.plus(rules)), shared
    return replace(best, title=f"{best.title} (name a LOG to choose the game and the header)")


def is_whole_game(rules: Rules) -> bool:
    """Or meant as one: it lays out a sheet or deals worlds, and leans on no game's predicates to do so."""
    outline = outline_of(rules)
    if {CELL, HOLDS} <= outline.defined:
        return True
    chooses = any(statement.kind == "choice" and HOLDS in statement.derives for statement in outline.statements)
    borrowed = {name for name, _ in outline.read - outline.defined - INPUTS - {CELL, HOLDS}}
    return (chooses or CELL in outline.defined) and not any(borrowed & _names_of(game) for game in GAMES)


def _is_plain_program(rules: Rules) -> bool:
    """It shows something, or reasons from its own choices, and needs nothing from a game."""
    outline = outline_of(rules)
    chooses = bool(outline.read) and any(statement.kind == "choice" for statement in outline.statements)
    return outline.read <= outline.defined and (chooses or any(source.shows for source in rules.sources))


@cache
def _names_of(game: str) -> set[str]:
    log = _sample(game, game_class(game).sample_headers[0], RuleOptions())
    return names_in(log.game.rules.text) | names_in(" ".join(log.program.named("cell")))


def _games_beside(path: Path) -> Iterator[tuple[Path, Rules]]:
    for file in islice(sorted(path.parent.glob("*.lp")), _MOST_NEIGHBOURS):
        with suppress(LogError):
            if is_inside(file, path.parent) and is_rule_file(file):
                rules = user_rules(file)
                if {CELL, HOLDS} <= outline_of(rules).defined:
                    yield file, rules
