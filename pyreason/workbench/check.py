"""All the faults of a rule file, found in the games that it is part of."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.engine.rules.faults import Fault, RuleError, in_order
from pyreason.engine.rules.files import Rules, is_inside, is_rule_file, user_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import names_in
from pyreason.engine.rules.vocabulary import CELL, HOLDS, is_for_several
from pyreason.engine.solving.cores import Prover
from pyreason.errors import LogError
from pyreason.games.plain.game import PlainGame
from pyreason.games.reading import opens_as_plain, own_game
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions, copied_rules, game_rules
from pyreason.logs.names import player_names
from pyreason.model.game import Game
from pyreason.model.lexicon import INPUTS, Lexicon
from pyreason.model.log import Log
from pyreason.play.host import Host, LogicStrategy, Seeds
from pyreason.play.preferences import PREFER
from pyreason.workbench.trial import Trial, own_statements

_TABLES = ("players: Ann, Bob, Cat", "players: Ann, Bob", "players: Ann, Bob, Cat, Dan")
_MOST_NEIGHBOURS = 20
_NAME_A_LOG = " (name a LOG to choose the game and the header)"


class _Subject(NamedTuple):
    """A whole program that the file is part of."""

    title: str
    """Completes "Checked as ..."."""
    rules: Rules
    tables: Sequence[Callable[[], Log]]
    """Each reads a log under those rules. Faults are looked for in the first, and a world in any of them."""
    guessed: bool = False
    """Whether the headers were made up for the check."""


@dataclass
class Findings:
    name: str
    checked_as: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    conflict: Conflict | None = None
    """Where the rules are sound, but do not fit the entries of the log that they were checked with."""

    @property
    def sound(self) -> bool:
        return not any(fault.fatal for fault in self.faults)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.sound and not self.conflict,
            "checked_as": self.checked_as,
            "faults": [fault.to_dict() for fault in self.faults],
            "conflict": self.conflict and self.conflict.to_dict(),
        }

    def examine(self, read: Callable[[], _Subject]) -> None:
        with self.collecting():
            subject = read()
            self.checked_as += [] if subject.title in self.checked_as else [subject.title]
            self.faults.extend(_faults(subject, Path(self.name)))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """An error that stops the check becomes one more fault."""
        try:
            yield
        except RuleError as error:
            self.faults += error.faults
        except LogError as error:
            self.faults.append(Fault(error.cause, error.source or self.name, error.line))
        self.faults = in_order(self.faults)


def check_file(path: Path, asp: Path | None = None) -> Findings:
    """`path` may be a copy of `asp/`, too. A house rule is tried in `asp`, if that is given."""
    findings = Findings(str(path))
    copy: Path | None
    if _is_strategy(path):
        subject = _best_fit(path, user_rules(path), RuleOptions(asp=asp), Rules(()))
        return _check_strategy(path, subject.tables[0]().game, _NAME_A_LOG)
    if path.is_dir():
        games = [name for name in GAMES if (path / game_class(name).rule_file).is_file()]
        if not games:
            raise LogError(f"{path} is a folder, but no copy of asp/; name a rule file in it")
        copy = asp = path
        loose = sorted(file for file in path.glob("examples/*.lp") if is_inside(file, path))
    else:
        copy, games = _copy_around(path)
        loose = [] if games else [path]
    for game in games:  # each is read by itself, so that one game's errors do not hide another's
        findings.examine(partial(_built_in, game, RuleOptions(asp=copy)))
    for file in loose:
        findings.examine(partial(_loose, file, asp))
    return findings


def check_with_log(path: Path, read: Callable[[RuleOptions], Log], asp: Path | None = None) -> Findings:
    if _is_strategy(path):
        return _check_strategy(path, read(RuleOptions(asp=asp)).game)
    copy = path if path.is_dir() else _copy_around(path)[0]
    try:
        log = read(RuleOptions(asp=copy) if copy else RuleOptions((path,), asp))
    except RuleError as error:
        return Findings(str(path), faults=in_order(error.faults))
    except LogError:
        # A whole game's faults may be what keeps its log from being read.
        if not copy and _is_whole_game(user_rules(path)) and not (alone := check_file(path)).sound:
            return alone
        raise
    return replace(check_log(log), name=str(path))


def _is_strategy(path: Path) -> bool:
    with suppress(LogError):  # what is wrong with it is told as for any other file
        defined = outline_of(user_rules(path)).defined
        return PREFER in defined and CELL not in defined
    return False


def _check_strategy(path: Path, game: Game[Any], hint: str = "") -> Findings:
    """Play one game with the strategy in every seat."""
    findings = Findings(str(path), [f"a strategy for {game.name}{hint}"])
    with findings.collecting():
        players = game.header.players()[0].names if game.header.get("players") else player_names(1)
        host, rules = Host.of(type(game))(game, players), user_rules(path)
        host.preferences(rules)
        host.play(Seeds(0, 1), [LogicStrategy(rules, host.defaults()) for _ in players])
    return findings


def check_log(log: Log) -> Findings:
    """Check the rules that a log is read under, and whether its entries fit them."""
    findings = Findings(log.game.rules.title)
    findings.examine(partial(_Subject, f"part of the rules of {log.source}", log.game.written, [lambda: log]))
    if findings.sound and not Prover(log.program).satisfiable(()):
        findings.conflict = conflict_of(log)
    return findings


def _faults(subject: _Subject, named: Path) -> Iterator[Fault]:
    rules, logs, refusals = subject.rules, [], []
    for table in subject.tables:
        try:
            logs.append(table())
        except LogError as error:
            refusals.append(error)
    lexicon = logs[0].game.lexicon if logs else Lexicon(rules)
    if undefined := list(lexicon.undefined(outline_of(rules).statements)):
        yield from undefined  # whatever else is wrong may only follow from these
    elif not logs:
        if not subject.guessed or isinstance(refusals[0], RuleError):
            raise refusals[0]
        cause = f"not tried on a table, as no sample header fits ({refusals[0].cause}); name a LOG to check with"
        yield Fault(cause, rules.title, fatal=False)
    elif isinstance(logs[0].game, PlainGame):  # it has no moves or players to try
        yield from lexicon.near_misses(own_statements(rules, named))
        if not Prover(logs[0].keeping(()).program).satisfiable(()):
            yield Fault('the program has no answer set; "pyreason sheet" says why', rules.title)
    else:
        trials = (Trial(log.game, subject.guessed, named) for log in logs)
        first = next(trials)
        yield from first.faults()
        if not (first.has_world() or any(trial.has_world() for trial in trials)):
            yield first.no_world()


def _copy_around(path: Path) -> tuple[Path | None, list[str]]:
    """The copy of `asp/` in which some built-in games include this file, and those games."""
    for up in ("..", "../..", "../../.."):
        copy = Path(os.path.normpath(path.parent / up))
        if games := [game for game in GAMES if _includes(game, copy, path)]:
            return copy, games
    return None, []


def _includes(game: str, copy: Path, path: Path) -> bool:
    top = copy / game_class(game).rule_file
    if not (is_inside(path, top.parent) and top.is_file()):
        return False
    try:
        return any(Path(source.name).resolve() == path.resolve() for source in copied_rules(game, copy).sources)
    except LogError:  # rules that cannot be read may well include it
        return True


def _built_in(game: str, options: RuleOptions) -> _Subject:
    rules = game_rules(game, options)
    return _Subject(
        game, rules, [partial(own_game, game, rules, each) for each in game_class(game).sample_headers], True
    )


def _own(title: str, file: Path, rules: Rules) -> _Subject:
    headers = _TABLES if is_for_several(rules) else ("",)
    tables = [partial(own_game, str(file), rules, header, may_be_plain=False) for header in headers]
    return _Subject(title, rules, tables, guessed=headers is _TABLES)


def _loose(path: Path, asp: Path | None) -> _Subject:
    """A whole game, a plain program, or a house rule for the game that knows most of its words."""
    rules = user_rules(path)
    outline = outline_of(rules)
    has_own_cells = CELL in outline.defined and opens_as_plain(rules)
    if _is_whole_game(rules) and not has_own_cells:
        return _own(f"the game {path.name}", path, rules)
    # A plain program shows something, or reasons from its own choices, and needs nothing from a game.
    if has_own_cells or (outline.read <= outline.defined and ((outline.read and outline.chosen) or rules.shows)):
        return _Subject("a plain program", rules, [partial(own_game, str(path), rules)])
    best = _best_fit(path, rules, RuleOptions((path,), asp), rules)
    return best._replace(title=f"a house rule for {best.title}{_NAME_A_LOG}")


def _best_fit(path: Path, rules: Rules, options: RuleOptions, added: Rules) -> _Subject:
    """The built-in game, or the game beside this file, that knows most of its words; with the `added` rules."""
    defined = {name for name, _ in outline_of(rules).defined}
    borrowed = names_in(rules.text) - defined

    def fit(names: frozenset[str]) -> tuple[int, int]:
        """What the file defines may be its own word or the game's, so that only breaks ties."""
        return len(borrowed & names), len(defined & names)

    game = max(GAMES, key=lambda game: fit(_names_of(game)))
    best, known = _built_in(game, options), fit(_names_of(game))
    for file in islice(sorted(filter(is_rule_file, path.parent.glob("*"))), _MOST_NEIGHBOURS):
        with suppress(LogError):
            other = user_rules(file, path.parent)
            names = names_in(other.text)  # quick to find, where a large file is slow to outline
            if "cell" in names and fit(names) > known and {CELL, HOLDS} <= outline_of(other).defined:
                best, known = _own(str(file), file, other.with_house_rules(added)), fit(names)
    return best


def _is_whole_game(rules: Rules) -> bool:
    """Whether the file is meant as a game: it defines cells or chooses worlds, without a built-in game's words."""
    outline = outline_of(rules)
    if {CELL, HOLDS} <= outline.defined:
        return True
    borrowed = {name for name, _ in outline.read - outline.defined - INPUTS - {CELL, HOLDS}}
    return (HOLDS in outline.chosen or CELL in outline.defined) and not any(
        borrowed & _names_of(game) for game in GAMES
    )


@cache
def _names_of(game: str) -> frozenset[str]:
    log = _built_in(game, RuleOptions()).tables[0]()
    return names_in(log.game.rules.text) | names_in(" ".join(log.program.named("cell")))
