"""The header of a new log, by asking the questions that its game provides."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pyreason.engine.rules.files import Rules
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, game_rules
from pyreason.limits import time_limit
from pyreason.model.log import Log
from pyreason.views.page import HeaderQuestion, Page, page_of

BACK = "<"


class NewGame:
    """A `Draft`, made anew from all the answers so far. To go back is to leave the last one out."""

    def __init__(self, path: Path, options: RuleOptions) -> None:
        self._path, self._options = path, options
        self.answers: dict[str, str] = {}

    def after(self, typed: Sequence[str]) -> HeaderQuestion | None:
        """The next question. Raises LogError or LimitError for an answer that will not do."""
        self.answers = {}
        for at, question in enumerate(self._questions()):
            if at == len(typed):
                if self.answers:
                    self.log()
                return question
            self.answers[question.key] = answer = " ".join(typed[at].split())
            if "#" in answer or not (answer or question.blank):
                raise LogError('a "#" would begin a comment' if answer else "this needs an answer")
        log = self._read()
        self.answers |= {key: value for key, value in page_of(log).spelt_out().items() if value}
        return None

    def _questions(self) -> Iterator[HeaderQuestion]:
        files = sorted(file.name for file in self._path.parent.glob("*.lp"))
        yield HeaderQuestion("game", "Which game (a built-in one, or a .lp file)?", [*GAMES, *files])
        yield from game_class(self.game()).part(Page).questions(self.answers, self)

    def lines(self) -> list[str]:
        return [f"{key}: {value}" for key, value in self.answers.items() if value]

    def _read(self) -> Log:
        return read_log("\n".join(self.lines()), str(self._path), self._path.parent, self._options)

    def log(self) -> Log | None:
        try:
            return self._read()
        except LogError as error:
            if "the header needs" in error.cause:  # a line that is yet to be asked for
                return None
            raise

    def game(self) -> str:
        return find_game(self.answers["game"])

    def rules(self) -> Rules:
        return game_rules(self.game(), self._options)

    def fault(self, error: LogError | LimitError) -> tuple[str, int]:
        """(what to say, how many answers come before the one at fault). A rule file's fault keeps its file and line."""
        last = len(self.answers) - 1
        if not isinstance(error, LogError) or (error.source or "").lower().endswith(".lp"):
            return str(error), last
        written = [at for at, value in enumerate(self.answers.values()) if value]
        return error.cause, written[error.line - 1] if error.line and 2 <= error.line <= len(written) else last


def ask_for_header(
    game: NewGame, ask: Callable[[HeaderQuestion, str], str], complain: Callable[[str], None], seconds: float
) -> list[str]:
    """`ask` is also given the last answer to its question. One that is refused is asked for again."""
    typed: list[str] = []
    earlier: dict[str, str] = {}
    while True:
        try:
            with time_limit(seconds):
                question = game.after(typed)
        except (LogError, LimitError) as error:
            cause, at = game.fault(error)
            if not typed:
                raise
            complain(cause)
            del typed[at:]
            continue
        if question is None:
            return game.lines()
        if (answer := ask(question, earlier.get(question.key, ""))).strip().endswith(BACK):
            del typed[-1:]
        else:
            typed.append(answer)
            earlier[question.key] = answer
