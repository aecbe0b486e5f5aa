"""The header of a new log, by asking the questions that its game provides."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pyreason.engine.rules.files import Rules, names_rule_file
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, game_rules
from pyreason.logs.header import Field
from pyreason.model.log import Log
from pyreason.views.page import DEALT_KEYS, HeaderQuestion, Page, page_of


class NewGame:
    """A `Draft`, made anew from all the answers so far. To go back is to leave the last one out."""

    def __init__(self, path: Path, options: RuleOptions, earlier: Sequence[Field] = ()) -> None:
        """Given the header of an `earlier` game, it asks again only for what that said of the deal."""
        self._path, self._options = path, options
        self._kept = [field for field in earlier if field.key not in DEALT_KEYS]
        self._dealt = {field.key for field in earlier}.intersection(DEALT_KEYS)
        self.answers: dict[str, str] = {}

    def after(self, typed: list[str]) -> tuple[HeaderQuestion | None, str]:
        """(The next question, if any; why an answer was refused). That answer and those after it leave `typed`."""
        try:
            return self._after(typed), ""
        except (LogError, LimitError) as error:
            if not typed:
                raise
            written = (at for at, value in enumerate(self.answers.values()) if value)
            by_line: dict[int | None, int] = dict(enumerate(written, len(self._kept) + 1))
            cause, at = str(error), len(self.answers) - 1  # a rule file's fault keeps its file and line
            if isinstance(error, LogError) and not names_rule_file(error.source or ""):
                cause, at = error.cause, at if error.line == 1 else by_line.get(error.line, at)
        del typed[at:]
        return self._after(typed), cause

    def _after(self, typed: Sequence[str]) -> HeaderQuestion | None:
        self.answers = {}
        for at, question in enumerate(self._questions()):
            if at == len(typed):
                if self.answers:
                    self.log()
                return question
            self.answers[question.key] = answer = " ".join(typed[at].split())
            if "#" in answer or not (answer or question.blank):
                raise LogError('a "#" would begin a comment' if answer else "this needs an answer")
        spelt = page_of(self._read()).spelt_out()
        self.answers = {key: spelt.get(key) or value for key, value in self.answers.items()}
        return None

    def _questions(self) -> Iterator[HeaderQuestion]:
        if not self._kept:
            files = sorted(file.name for file in self._path.parent.glob("*.lp"))
            yield HeaderQuestion("game", "Which game (a built-in one, or a .lp file)?", [*GAMES, *files])
        for question in game_class(self.game()).part(Page).questions(self._known, self):
            if not self._kept or question.key.lower() in self._dealt:
                yield question

    @property
    def _known(self) -> Mapping[str, str]:
        return ChainMap(self.answers, defaultdict(str, {field.key: field.value for field in self._kept}))

    def lines(self) -> list[str]:
        kept = [field.line.text for field in self._kept]
        return kept + [f"{key}: {value}" for key, value in self.answers.items() if value]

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
        return find_game(self._known["game"])

    def rules(self) -> Rules:
        return game_rules(self.game(), self._options)
