"""A campaign of positions, which are random or come from a log. By default each is checked against Glucose."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random

from pyreason.arena.match import Match
from pyreason.crosscheck import random_clue, random_planet_x
from pyreason.crosscheck.campaign import Campaign, Trials, recording
from pyreason.crosscheck.clue import VARIANTS
from pyreason.crosscheck.encoding import write_proofs
from pyreason.crosscheck.findings import STYLES, Attempt
from pyreason.crosscheck.judge import SAT_SOLVER, Judge
from pyreason.engine.rules.files import user_rules
from pyreason.engine.rules.vocabulary import is_for_several
from pyreason.errors import LogError
from pyreason.files import write_whole
from pyreason.games import registry
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.words import listing
from pyreason.model.log import Log

DEALT_GAMES = (*VARIANTS, "planet-x")
"""The games that have a CNF of their own. An edit to the rules does not change their positions. Others are played."""
REFUSED = "the rule files refuse the position"
_COPY = "% A copy made by pyreason crosscheck, for the logs beside it.\n"
Check = Callable[[Judge, Attempt], None]


@dataclass
class Positions(Campaign):
    game: Sequence[str] = ()
    """Built-in games, and paths of rule files."""
    positions: Sequence[str] = ()
    """The styles."""
    setup: Path | None = None
    """A log whose header sets up the games that are played."""
    proof: Path | None = None

    theirs = SAT_SOLVER
    usual_games = DEALT_GAMES

    def __post_init__(self) -> None:
        self.positions = self.positions or STYLES
        usual = [game for game in self.usual_games if not self._refusal(game)] or self.usual_games
        self.games = list(dict.fromkeys(map(registry.find_game, self.game or usual)))
        self.folder = self.setup and self.setup.parent
        """Where the paths in a position's header start."""
        if self.given:
            self.folder = Path(self.given.source).parent
            name = self.given.game.name
            self.games = [name if name in (*registry.GAMES, self.given.source) else str(self.folder / name)]
        if cause := next(filter(None, map(self._refusal, self.games)), None):
            raise LogError(cause)

    def _refusal(self, game: str) -> str | None:
        if self.setup and game in DEALT_GAMES:
            return f"--setup is for games that are simulated, and {game} is dealt at random"
        if not self._sizes(game):
            return f"{game} is dealt here for {listing(map(str, VARIANTS[game].players), 'or')} players"
        return None if self._styles(game) else f"positions of {game} are only random or contradiction"

    def _styles(self, game: str) -> list[str]:
        return [style for style in self.positions if game in VARIANTS or style in ("random", "contradiction")]

    def _sizes(self, game: str) -> Sequence[int]:
        if game in VARIANTS:
            return [size for size in VARIANTS[game].players if size in self.players or not self.players]
        if self.players or game in registry.GAMES:
            return self.players or (3, 4, 5)
        return [3 if is_for_several(user_rules(Path(game))) else 1]

    def blank(self, number: int) -> Attempt:
        """The trial of this number, before it is dealt. The games take turns, and so do the styles of each."""
        turn, at = divmod(number - 1, len(self.games))
        game = self.games[at]
        styles = self._styles(game)
        style = "given" if self.given else styles[turn % len(styles)]
        name = f"position-{self.seed}-{number}"
        return Attempt(self.theirs, self.standard, number=number, name=name, group=game, style=style)

    def lines(self, trial: Attempt) -> list[str]:
        """Deal the trial's position. Where it is to have false entries, they are taken from a second deal."""
        game = trial.group
        if self.given:
            return lines_of(self.given, game)
        style = trial.style
        chance = self.chance(trial.number)
        lines = self._deal(game, style, chance)
        mixed = style == "contradiction" and game not in VARIANTS
        if mixed or (style == "random" and game in DEALT_GAMES and chance.random() < 0.1):
            for line in self._deal(game, style, chance):
                with suppress(LogError):
                    if line not in lines and self.read(trial, [*lines, line]).entries:
                        lines.append(line)
                        if not mixed:
                            break
        return lines

    def _deal(self, game: str, style: str, chance: Random) -> list[str]:
        if game == "planet-x":
            return lines_of(random_planet_x.random_log(chance))
        sizes = self._sizes(game)
        [size] = chance.choices(sizes, [1 if size > 6 else 3 for size in sizes])  # large tables are slow
        if game in VARIANTS:
            return random_clue.random_log(game, size, style, chance)
        match = _match(game, size, self.setup, self.options, self.time_limit)
        text = match.play(chance.randrange(1, 2**31)).log(chance.randrange(len(match.entrants)))
        log = self._read(game, text, "the simulated game")
        return lines_of(log.keeping(log.entries[: chance.randint(0, len(log.entries))]), game)

    def read(self, trial: Attempt, lines: list[str]) -> Log:
        return self._read(trial.group, "\n".join(lines), trial.name)

    def _read(self, game: str, text: str, source: str) -> Log:
        options = self.options if game in registry.GAMES else replace(self.options, game=Path(game))
        return read_log(text, source, self.folder, options)

    def session(self, last: int = 0) -> AbstractContextManager[Check]:
        """Start the other side, and give the function that checks a position. `last` is the last one's number."""
        return nullcontext(self.check)

    def check(self, judge: Judge, trial: Attempt) -> None:
        judge.glucose()

    def trials(self, numbers: range) -> Trials:
        with self.session(numbers[-1]) as check:
            for number in numbers:
                yield self.attempt(number, check)

    def attempt(self, number: int, check: Check, lines: list[str] | None = None, proving: bool = False) -> Attempt:
        """Check these lines, or else the position of this number."""
        with recording(self.blank(number)) as trial, time_limit(self.time_limit):
            try:
                trial.log = self.lines(trial) if lines is None else lines
                judge = Judge(self.read(trial, trial.log), trial, proving)
                check(judge, trial)
            except LogError as error:
                # A rule file that fails only once lines are cut from the header has no fault of its own.
                if lines is None and (error.source != trial.name or not error.line):
                    raise
                trial.breakdown = REFUSED
                trial.failure = f"the rule files refuse line {error.line}: {error.cause}"
            else:
                if self.proof and lines is None and not self.solver:
                    write_proofs(judge.formula, self.proof / trial.name)
        return trial

    def shrunk(self, trial: Attempt, symptom: str) -> Attempt:
        """Starting a solver may be slow, so one process serves the cutting. A fresh one must then show the fault."""
        if trial.undecided or symptom == REFUSED:
            return trial
        number = trial.number
        head = trial.log[:1]
        notes: list[str] = []
        with self.session() as check:
            rest = self.cut_down(
                trial.log[1:], lambda rest: symptom in self.attempt(number, check, head + rest).symptoms, notes
            )
        for lines in head + rest, trial.log:
            with self.session(number) as check:
                again = self.attempt(number, check, lines, proving=True)
            if symptom in again.symptoms:
                again.differences.sort(key=lambda each: each.symptom != symptom)
                again.notes += notes
                return again
        with trial.until_the_limit(), time_limit(self.time_limit):
            judge = Judge(self.read(trial, trial.log), trial)
            for difference in trial.differences:
                judge.prove(difference)
        trial.notes.append("A fresh process of the solver has no such fault here.")
        return trial

    def save(self, trial: Attempt, folder: Path) -> None:
        """Also copy a user's rule file beside the log. A file that is there is replaced only if it is such a copy."""
        super().save(trial, folder)
        if trial.group not in registry.GAMES:
            path = folder / _in_a_log(trial.group)
            if not path.exists() or path.read_bytes().startswith(_COPY.encode()):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, _COPY + user_rules(Path(trial.group)).text)


def lines_of(log: Log, game: str = "") -> list[str]:
    """The lines of a log, beginning with `game:`. A rule file is named as it will be beside the saved log."""
    header = (field.line.text for field in log.game.header.fields if field.key != "game")
    return [f"game: {_in_a_log(game or log.game.name)}", *header, *(entry.text for entry in log.entries)]


def _in_a_log(game: str) -> str:
    """How a saved log names the game. It can name only a rule file in or below its own folder."""
    path = Path(game)
    return path.name if path.is_absolute() or ".." in path.parts else path.as_posix()


@lru_cache(maxsize=16)
def _match(game: str, size: int, setup: Path | None, options: RuleOptions, seconds: float) -> Match:
    """A match between players who move at random."""
    if setup:
        header = read_log(read_text(setup), str(setup), setup.parent, options).game.header
        size = len(header.seated.names) or 1
    return match_of(game, ["random"] * size, setup=setup, options=options, seconds=seconds)
