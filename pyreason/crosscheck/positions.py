"""The positions of a campaign, which are random or come from a log. By default each is checked against Glucose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random

from pyreason.arena.match import Match
from pyreason.crosscheck import random_clue, random_planet_x
from pyreason.crosscheck.campaign import CampaignPlan, CampaignTrial, Trials
from pyreason.crosscheck.clue import VARIANTS
from pyreason.crosscheck.encoding import write_proofs
from pyreason.crosscheck.findings import CheckFindings
from pyreason.crosscheck.judge import SAT_SOLVER, Judge
from pyreason.engine.rules.files import is_rule_file, user_rules
from pyreason.engine.rules.vocabulary import is_for_several
from pyreason.errors import LogError
from pyreason.games import registry
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.names import player_names
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.views.terminal import plural

GAMES = (*VARIANTS, "planet-x")
"""The games that have a CNF of their own. Their positions are made without the rule files; others are simulated."""
STYLES = ("random", "counting", "accusations", "full-hands", "unknown-hands", "contradiction")
REFUSED = "the rule files refuse the position"
_STYLES_OF_ANY_GAME = ("random", "contradiction")
Check = Callable[[Judge, CampaignTrial], None]


@dataclass(frozen=True)
class Positions(CampaignPlan):
    games: Sequence[str] = GAMES
    """Built-in games, and paths of rule files."""
    styles: Sequence[str] = STYLES[:1]
    setup: Path | None = None
    """A log whose header sets up the games that are played."""
    proofs: Path | None = None
    given: Sequence[Log] = ()
    """Positions to take in place of random ones."""

    theirs = SAT_SOLVER

    def __post_init__(self) -> None:
        for game in self.games:
            if cause := cannot_deal(game, self.players, self.styles):
                raise LogError(cause)
            if self.setup and game in GAMES:
                raise LogError(f"--setup is for games that are simulated, and {game} is dealt at random")

    def name(self, number: int) -> str:
        return f"{Path(self.given[0].source).stem.strip('<>')}-{number}" if self.given else super().name(number)

    def describe(self, count: int) -> str:
        return f"{plural(count, 'position')} of {self.given[0].source}" if self.given else super().describe(count)

    def game_and_style(self, number: int) -> tuple[str, str]:
        """The games take turns, and so do the styles of each."""
        if self.given:
            return self.given[0].game.name, "given"
        turn, at = divmod(number - 1, len(self.games))
        styles = [style for style in self.styles if self.games[at] in VARIANTS or style in _STYLES_OF_ANY_GAME]
        return self.games[at], styles[turn % len(styles)]

    def lines(self, number: int) -> list[str]:
        if self.given:
            return lines_of(self.given[number - 1])
        (game, style), chance = self.game_and_style(number), self.chance(number)
        if game in VARIANTS:
            sizes = [size for size in VARIANTS[game].players if size in self.players or not self.players]
            return random_clue.random_log(game, style, chance, sizes)
        size = chance.choice(self.players or _usual_sizes(game)) if game not in GAMES else 0
        lines = self._any_game(game, chance, size)
        for line in self._any_game(game, chance, size) if style == "contradiction" else ():
            with suppress(LogError):  # the entries of another deal are added, as far as the reader takes them
                if line not in lines and self.read(number, [*lines, line]).entries:
                    lines.append(line)
        return lines

    def _any_game(self, game: str, chance: Random, size: int) -> list[str]:
        if game in GAMES:
            return random_planet_x.random_log(chance)
        match = _match(game, size, self.setup, self.options, self.seconds)
        text = match.play(chance.randrange(1, 2**31)).log(chance.randrange(len(match.entrants)))
        log = self._read(game, text, "the simulated game")
        lines = lines_of(log.keeping(log.entries[: chance.randint(0, len(log.entries))]))
        return [f"game: {_in_a_log(game)}", *(line for line in lines if not line.startswith("game:"))]

    def read(self, number: int, lines: Sequence[str]) -> Log:
        if self.given:
            log = self.given[number - 1]
            return log.keeping(entry for entry in log.entries if entry.text in lines)
        return self._read(self.game_and_style(number)[0], "\n".join(lines), f"position {number}")

    def _read(self, game: str, text: str, source: str) -> Log:
        options = self.options if game in registry.GAMES else replace(self.options, game=Path(game))
        return read_log(text, source, self.setup and self.setup.parent, options)

    def rule_files(self) -> dict[str, str]:
        paths = {_in_a_log(game): Path(game) for game in self.games}
        for log in self.given[:1]:
            paths = {log.game.name: Path(log.source).parent / log.game.name} if log.game.header.fields else {}
        return {name: user_rules(path).text for name, path in paths.items() if name not in registry.GAMES}

    def trials(self, numbers: range) -> Trials:
        return (self.attempt(number, self.check) for number in numbers)

    def check(self, judge: Judge, trial: CampaignTrial) -> None:
        judge.glucose()
        if self.proofs:
            write_proofs(judge.log, self.proofs / self.name(trial.number))

    def blank(self, number: int, prove: bool = False) -> CampaignTrial:
        game, style = self.game_and_style(number)
        return CampaignTrial(number, game, CheckFindings(self.theirs, self.standard, proving=prove), style=style)

    def attempt(
        self, number: int, check: Check, lines: Sequence[str] | None = None, prove: bool = False
    ) -> CampaignTrial:
        """Check these lines, or else the position of this number."""
        with self.blank(number, prove).recording() as trial, time_limit(self.seconds):
            try:
                trial.log = self.lines(number) if lines is None else lines
                check(Judge(self.read(number, trial.log), trial.findings), trial)
            except LogError as error:
                # A rule file that fails only once lines are cut from the header has no fault of its own.
                if lines is None and (error.source != f"position {number}" or not error.line):
                    raise
                trial.symptoms[REFUSED], trial.failure = 0, f"the rule files refuse line {error.line}: {error.cause}"
        return trial

    def shrunk(self, trial: CampaignTrial, fault: str, stem: Path) -> CampaignTrial:
        check = replace(self, proofs=None).check
        return self.shortest(trial, fault, check, check) if trial.findings.differences else trial

    def shortest(self, trial: CampaignTrial, fault: str, cutting: Check, proving: Check) -> CampaignTrial:
        """Cut the log down with one check, and then prove its differences with the other."""
        fixed = len(self.given[0].game.header.fields) if self.given else 1
        head = list(trial.log[:fixed])
        rest, notes = self.cut_down(
            trial.log[fixed:], lambda rest: self.attempt(trial.number, cutting, head + rest), fault
        )
        short = self.attempt(trial.number, proving, head + rest, prove=True)
        short.findings.notes += notes
        return short


def cannot_deal(game: str, players: Sequence[int], styles: Sequence[str]) -> str | None:
    """Why the game has no positions with these sizes of table and of these styles."""
    if game not in VARIANTS:
        return (
            f"positions of {game} are only random or contradiction"
            if {*styles}.isdisjoint(_STYLES_OF_ANY_GAME)
            else None
        )
    if players and set(players).isdisjoint(sizes := VARIANTS[game].players):
        return f"{game} is dealt here for {listing(map(str, sizes), 'or')} players"
    return None


def lines_of(log: Log) -> list[str]:
    return [*(field.line.text for field in log.game.header.fields), *(entry.text for entry in log.entries)]


def _in_a_log(game: str) -> str:
    """A log can name only a rule file in or below its own folder."""
    path = Path(game)
    return path.name if path.is_absolute() or ".." in path.parts else path.as_posix()


def _usual_sizes(game: str) -> Sequence[int]:
    if game in registry.GAMES:
        return 3, 4, 5
    return [3 if is_rule_file(Path(game)) and is_for_several(user_rules(Path(game))) else 0]


@lru_cache(maxsize=16)
def _match(game: str, size: int, setup: Path | None, options: RuleOptions, seconds: float) -> Match:
    """A match between players who move at random. A size of 0 is a game for one."""
    header: Path | str | None = setup
    if setup:
        table = read_log(read_text(setup), str(setup), setup.parent, options).game.header
        size = len(table.players()[0].names) if table.get("players") else 0
    elif size and game not in registry.GAMES:
        header = f"players: {', '.join(player_names(size))}\n"
    return match_of(game, ["random"] * (size or 1), setup=header, options=options, seconds=seconds)
