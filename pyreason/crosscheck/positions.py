"""Random positions of any game, and the campaign that checks each against the SAT solver."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from random import Random

from pyreason.arena.base import player_names
from pyreason.arena.match import Match
from pyreason.crosscheck import built_clue, random_clue, random_planet_x
from pyreason.crosscheck.campaign import Plan, Trial
from pyreason.crosscheck.compare import SAT_SOLVER, check_log
from pyreason.crosscheck.decks import VARIANTS
from pyreason.crosscheck.dimacs import write_proofs
from pyreason.crosscheck.findings import Findings
from pyreason.engine.rules.files import is_rule_file, user_rules
from pyreason.engine.rules.vocabulary import is_for_several
from pyreason.errors import LimitError, LogError
from pyreason.games import registry
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.words import listing
from pyreason.model.log import Log

GAMES = (*VARIANTS, "planet-x")
"""Those that have a CNF of their own. Their positions are made without the rule files; the others are played."""
STYLES = ("random", "counting", "accusations", "full-hands", "unknown-hands", "contradiction")
_STYLES_OF_ANY_GAME = ("random", "contradiction")


@dataclass(frozen=True)
class Positions(Plan):
    games: Sequence[str] = GAMES
    """Built-in games, and paths of rule files."""
    expert: bool = True
    """Whether Planet X is also played on the expert board, whose maps take a while to list the first time."""
    styles: Sequence[str] = STYLES[:1]
    setup: Path | None = None
    """A log whose header sets up the games that are played."""
    proofs: Path | None = None

    theirs = SAT_SOLVER
    unit = "position"

    def __post_init__(self) -> None:
        for game in self.games:
            if not can_seat(game, self.players):
                raise LogError(f"{game} is dealt here for {listing(map(str, VARIANTS[game].players), 'or')} players")
            if not self._styles(game):
                raise LogError(f"positions of {game} are only {listing(_STYLES_OF_ANY_GAME, 'or')}")
            if self.setup and game in GAMES:
                raise LogError(f"--setup is for games that are simulated, and {game} is dealt at random")

    def _sizes(self, game: str) -> Sequence[int]:
        return [size for size in VARIANTS[game].players if size in self.players or not self.players]

    def _styles(self, game: str) -> Sequence[str]:
        return [style for style in self.styles if game in VARIANTS or style in _STYLES_OF_ANY_GAME]

    def game_and_style(self, number: int) -> tuple[str, str]:
        """Each in turn."""
        turn, at = divmod(number - 1, len(self.games))
        styles = self._styles(self.games[at])
        return self.games[at], styles[turn % len(styles)]

    def lines(self, number: int) -> tuple[str, list[str]]:
        (game, style), chance = self.game_and_style(number), self.chance(number)
        if game in VARIANTS and style == "random":
            return game, random_clue.random_log(game, chance, self._sizes(game))
        if game in VARIANTS:
            return game, built_clue.built_log(game, style, chance, self._sizes(game))
        size = chance.choice(self.players or _usual_sizes(game)) if game not in GAMES else 0
        lines = self._any_game(game, chance, size)
        for line in self._any_game(game, chance, size) if style == "contradiction" else ():
            with suppress(LogError):  # entries of another deal, as far as the reader takes them
                if line not in lines and len(self.read(number, [*lines, line]).entries):
                    lines.append(line)
        return game, lines

    def _any_game(self, game: str, chance: Random, size: int) -> list[str]:
        if game in GAMES:
            return random_planet_x.random_log(chance, self.expert)
        match = _match(game, size, self.setup, self.options, self.seconds)
        text = match.play(chance.randrange(1, 2**31)).log(chance.randrange(len(match.entrants)))
        log = read_log(text, "the simulated game", self.setup and self.setup.parent, self._options(game))
        header = [
            f"game: {_in_a_log(game)}",
            *(each.line.text for each in log.game.header.fields if each.key != "game"),
        ]
        return [*header, *(entry.text for entry in log.entries[: chance.randint(0, len(log.entries))])]

    def _options(self, game: str) -> RuleOptions:
        return self.options if game in registry.GAMES else replace(self.options, game=Path(game))

    def read(self, number: int, lines: Sequence[str]) -> Log:
        options = self._options(self.game_and_style(number)[0])
        return read_log("\n".join(lines), f"position {number}", self.setup and self.setup.parent, options)

    def rule_files(self) -> dict[str, str]:
        return {_in_a_log(game): user_rules(Path(game)).text for game in self.games if game not in registry.GAMES}

    def trial(self, number: int) -> Trial:
        return self.tried(number, None, self._against_the_sat_solver)

    def _against_the_sat_solver(self, log: Log, trial: Trial, prove: bool = False) -> None:
        with time_limit(self.seconds):
            trial.findings = check_log(log, prove=prove, standard=self.standard)
            if self.proofs and not trial.findings.undecided:
                write_proofs(log, self.proofs / self.name(trial.number))

    def tried(self, number: int, lines: Sequence[str] | None, check: Callable[[Log, Trial], None]) -> Trial:
        """These lines, or else the position of this number. `check` fills in the trial."""
        game, style = self.game_and_style(number)
        trial = Trial(number, game, lines or [], Findings(self.theirs, standard=self.standard), style=style)
        try:
            with time_limit(self.seconds):
                trial.log = lines or self.lines(number)[1]
                log = self.read(number, trial.log)
            check(log, trial)
        except LimitError as error:
            trial.findings.undecided = str(error)
        except LogError as error:
            if error.source != f"position {number}" or not error.line:  # the fault is in a rule file
                raise
            trial.failure = f"the rule files refuse line {error.line}: {error.cause}"
        return trial

    def shrunk(self, trial: Trial, symptom: str) -> Trial:
        """Its differences come with their proofs."""
        if not trial.findings.differences:
            return trial
        quiet = replace(self, proofs=None)

        def shows(lines: Sequence[str]) -> bool:
            return bool(quiet.tried(trial.number, lines, quiet._against_the_sat_solver).findings.differences)

        return quiet.tried(trial.number, cut_down(trial.log, shows), partial(quiet._against_the_sat_solver, prove=True))


def can_seat(game: str, players: Sequence[int]) -> bool:
    """Whether one of these sizes of table is dealt. A game that is simulated speaks for itself."""
    return not players or game not in VARIANTS or not set(players).isdisjoint(VARIANTS[game].players)


def cut_down(log: Sequence[str], shows: Callable[[Sequence[str]], bool]) -> list[str]:
    """Until no one line can go, of the header or the entries, and leave a log that shows the fault."""
    lines, shorter = list(log), True
    while shorter:
        shorter = False
        for at in reversed(range(1, len(lines))):
            with suppress(LogError):
                if shows(rest := lines[:at] + lines[at + 1 :]):
                    lines, shorter = rest, True
    return lines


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
    """Between players who move at random. A size of 0 is a game for one."""
    header: Path | str | None = setup
    if setup:
        table = read_log(read_text(setup), str(setup), setup.parent, options).game.header
        size = len(table.players()[0].names) if table.get("players") else 0
    elif size and game not in registry.GAMES:
        header = f"players: {', '.join(player_names(size))}\n"
    return match_of(game, ["random"] * (size or 1), setup=header, options=options, seconds=seconds)
