"""All the faults of a rule file, found in the games that it is part of."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.engine.rules.faults import Fault, RuleError, in_order
from pyreason.engine.rules.files import Rules, is_inside, is_rule_file, user_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import names_in
from pyreason.engine.rules.vocabulary import CELL, HOLDS, OF_SEVERAL_PLAYERS, is_for_several
from pyreason.engine.solving.cores import Prover
from pyreason.errors import LogError
from pyreason.games.reading import opens_as_plain, own_game
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions, copied_rules, game_rules
from pyreason.logs.names import is_near, player_names
from pyreason.model.game import Game
from pyreason.model.lexicon import INPUTS, Lexicon
from pyreason.model.log import Log
from pyreason.play.host import Host, LogicStrategy, Seeds
from pyreason.play.preferences import LEGAL, PREFER
from pyreason.workbench.trial import Trial, own_statements

_TABLES = ("players: Ann, Bob, Cat", "players: Ann, Bob", "players: Ann, Bob, Cat, Dan")
_MOST_NEIGHBOURS = 20
_NAME_A_LOG = " (name a LOG to choose the game and the header)"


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

    def try_as(self, title: str, game: str, rules: Rules, may_be_plain: bool = False) -> None:
        """Check a whole program under made-up headers. `title` completes "checked as ..."."""
        if title not in self.checked_as:
            self.checked_as.append(title)
        logs = []
        refusals = []
        headers = _sample_headers(game, rules)
        for header in headers:
            try:
                logs.append(own_game(game, rules, header, may_be_plain))
            except LogError as error:
                refusals.append(error)
        if logs:
            self.faults += _faults(logs, Path(self.name), guessed=True)
        elif undefined := list(Lexicon(rules).undefined(outline_of(rules).statements)):
            self.faults += undefined
        elif not headers[0] or isinstance(refusals[0], RuleError):
            raise refusals[0]
        else:
            cause = f"not tried on a table, as no sample header fits ({refusals[0].cause}); name a LOG to check with"
            self.faults.append(Fault(cause, rules.title, fatal=False))


def check_file(path: Path, asp: Path | None = None) -> Findings:
    """`path` may be a copy of `asp/`, too. A house rule is tried in `asp`, if that is given."""
    if _is_strategy(path):
        game, rules = _best_fit(path, asp)
        return _check_strategy(path, own_game(game, rules, _sample_headers(game, rules)[0]).game, _NAME_A_LOG)
    findings = Findings(str(path))
    copy, games = _copy_around(path)
    loose = [] if games else [path]
    if path.is_dir():
        if not games:
            raise LogError(f"{path} is a folder, but no copy of asp/; name a rule file in it")
        asp = path
        loose = sorted(file for file in path.glob("examples/*.lp") if is_inside(file, path))
    for game in games:  # each is read by itself, so that one game's errors do not hide another's
        with findings.collecting():
            findings.try_as(game, game, game_rules(game, RuleOptions(asp=copy)))
    for file in loose:
        with findings.collecting():
            _try_loose(findings, file, asp)
    return findings


def check_with_log(path: Path, read: Callable[[RuleOptions], Log], asp: Path | None = None) -> Findings:
    if _is_strategy(path):
        return _check_strategy(path, read(RuleOptions(asp=asp)).game)
    copy = _copy_around(path)[0] or (path if path.is_dir() else None)
    try:
        return check_log(read(RuleOptions(asp=copy) if copy else RuleOptions((path,), asp)), str(path))
    except RuleError as error:
        return Findings(str(path), faults=in_order(error.faults))
    except LogError:
        # A whole game's faults may be what keeps its log from being read.
        if not copy and _is_whole_game(user_rules(path)) and not (alone := check_file(path)).sound:
            return alone
        raise


def check_log(log: Log, name: str = "") -> Findings:
    """Check the rules that a log is read under, and whether its entries fit them."""
    findings = Findings(name or log.game.rules.title, [f"part of the rules of {log.source}"])
    with findings.collecting():
        findings.faults += _faults([log.keeping(())], Path(log.game.rules.title), guessed=False)
    if findings.sound and not _has_world(log):
        findings.conflict = conflict_of(log)
    return findings


def _has_world(log: Log) -> bool:
    return Prover(log.program).satisfiable(())


def _faults(logs: Sequence[Log], named: Path, guessed: bool) -> Iterator[Fault]:
    """Faults are looked for under the first log's header, and a world under any of them."""
    game = logs[0].game
    rules = game.written
    if undefined := list(game.lexicon.undefined(outline_of(rules).statements)):
        yield from undefined  # whatever else is wrong may only follow from these
        return
    has_world = any(map(_has_world, logs))
    if game.complete_alone:
        trial = Trial(logs[0], named, guessed)
        yield from trial.faults()
        if not has_world:
            yield trial.no_world()
    else:  # a plain program has no moves or players to try
        yield from game.lexicon.near_misses(own_statements(rules, named))
        if not has_world:
            yield Fault('the program has no answer set; "pyreason sheet" says why', rules.title)


def _sample_headers(game: str, rules: Rules) -> Sequence[str]:
    """A user's game gets players if it waits for them, or says something that counts only where there are some."""
    outline = outline_of(rules)
    needs_players = is_for_several(rules) or OF_SEVERAL_PLAYERS & (outline.defined - outline.read)
    return game_class(game).sample_headers or (_TABLES if needs_players else ("",))


def _is_strategy(path: Path) -> bool:
    with suppress(LogError):  # what is wrong with it is told as for any other file
        outline = outline_of(user_rules(path))
        is_meant_as_one = LEGAL in outline.read - outline.defined and is_near(PREFER[0], dict(outline.defined))
        return CELL not in outline.defined and (PREFER in outline.defined or is_meant_as_one)
    return False


def _check_strategy(path: Path, game: Game[Any], hint: str = "") -> Findings:
    """Play one game with the strategy in every seat."""
    findings = Findings(str(path), [f"a strategy for {game.name}{hint}"])
    with findings.collecting():
        players = game.header.seated.names or player_names(1)
        host = Host.of(type(game))(game, players)
        rules = user_rules(path)
        host.play(Seeds(0, 1), [LogicStrategy(rules, host.defaults()) for _ in players])
    return findings


def _copy_around(path: Path) -> tuple[Path | None, list[str]]:
    """The copy of `asp/` that this is, or in which some built-in games include this file; and those games."""
    for up in (".",) if path.is_dir() else ("../..", "../../..", "../../../.."):
        copy = Path(os.path.normpath(path / up))
        tops = {game: top for game in GAMES if (top := copy / game_class(game).rule_file).is_file()}
        if games := [
            game
            for game, top in tops.items()
            if up == "." or (is_inside(path, top.parent) and _includes(game, copy, path))
        ]:
            return copy, games
    return None, []


def _includes(game: str, copy: Path, path: Path) -> bool:
    with suppress(LogError):  # rules that cannot be read may well include it
        return any(Path(source.name).resolve() == path.resolve() for source in copied_rules(game, copy).sources)
    return True


def _try_loose(findings: Findings, path: Path, asp: Path | None) -> None:
    """As a whole game, a plain program, or a house rule for the game that knows most of its words."""
    rules = user_rules(path)
    if adds_to_a_game(rules):
        game, base = _best_fit(path, asp)
        findings.try_as(f"a house rule for {game}{_NAME_A_LOG}", game, base.with_house_rules(rules))
    elif _is_whole_game(rules) and not _has_own_cells(rules):
        findings.try_as(f"the game {path.name}", str(path), rules)
    else:
        findings.try_as("a plain program", str(path), rules, may_be_plain=True)


def adds_to_a_game(rules: Rules) -> bool:
    """Whether the file is neither a game nor a plain program, as a house rule or a strategy is."""
    outline = outline_of(rules)
    # A plain program shows something, or reasons from its own choices, and needs nothing from a game.
    stands_alone = outline.read <= outline.defined and bool(rules.shows or (outline.read and outline.chosen))
    return not (stands_alone or _has_own_cells(rules) or _is_whole_game(rules))


def _has_own_cells(rules: Rules) -> bool:
    return CELL in outline_of(rules).defined and opens_as_plain(rules)


def _best_fit(path: Path, asp: Path | None) -> tuple[str, Rules]:
    """The built-in game, or the game beside this file, that knows most of its words."""
    rules = user_rules(path)
    defined = {name for name, _ in outline_of(rules).defined}

    def fit(names: frozenset[str]) -> tuple[int, int]:
        """What the file defines may be its own word or the game's, so that only breaks ties."""
        return len(names & names_in(rules.text) - defined), len(names & defined)

    game = max(GAMES, key=lambda game: fit(_names_of(game)))
    best = (game, game_rules(game, RuleOptions(asp=asp)))
    known = fit(_names_of(game))
    for file in sorted(filter(is_rule_file, path.parent.glob("*")))[:_MOST_NEIGHBOURS]:
        with suppress(LogError):
            other = user_rules(file, path.parent)
            names = names_in(other.text)  # quick to find, where a large file is slow to outline
            if "cell" in names and fit(names) > known and {CELL, HOLDS} <= outline_of(other).defined:
                best = (str(file), other)
                known = fit(names)
    return best


def _is_whole_game(rules: Rules) -> bool:
    """Whether the file is meant as a game: it defines cells or chooses worlds, without a built-in game's words."""
    outline = outline_of(rules)
    borrowed = {name for name, _ in outline.read - outline.defined - INPUTS - {CELL, HOLDS}}
    is_begun = HOLDS in outline.chosen or CELL in outline.defined
    return {CELL, HOLDS} <= outline.defined or (is_begun and not any(borrowed & _names_of(game) for game in GAMES))


@cache
def _names_of(game: str) -> frozenset[str]:
    log = own_game(game, game_rules(game, RuleOptions()), game_class(game).sample_headers[0])
    return names_in(log.game.rules.text) | names_in(" ".join(log.program.named("cell")))
