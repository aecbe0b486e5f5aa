"""The header of a new log, by asking the questions that its game provides."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pyreason.engine.rules.files import Rules, user_rules
from pyreason.errors import LimitError, LogError, MissingLineError
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, game_rules
from pyreason.logs.header import Field
from pyreason.model.log import Log
from pyreason.views.page import HeaderForm, Page, Step, UnansweredError
from pyreason.workbench.check import adds_to_a_game

_WORDS = re.compile(r"[^,; ][^,;]*")
_DEALT_KEYS = ("my cards", "face up", "hands", "i see")
"""The header lines that tell of one deal, and so do not hold for the next game."""


class NewGame(HeaderForm):
    def __init__(self, path: Path, options: RuleOptions, earlier: Sequence[Field] = ()) -> None:
        """Given the header of an `earlier` game, it asks again only for what that said of the deal."""
        self._path = path
        self._options = options
        self._earlier = {field.key: field.value for field in earlier}
        self._kept = [field.line.text for field in earlier if field.key not in _DEALT_KEYS]

    def after(self, picks: list[str]) -> tuple[Step | None, str]:
        """The next question, if any, and why the last answer was refused, if it was. It is then taken off `picks`."""
        super().__init__(picks)
        self.lines = [*self._kept]
        try:
            return self._next_question(), ""
        except (LogError, LimitError) as error:
            if not picks:
                raise
            picks.pop()
            return self.after(picks)[0], self._cause(error)

    def _cause(self, error: Exception) -> str:
        """A fault in a rule file keeps its file and line."""
        return error.cause if isinstance(error, LogError) and error.source == str(self._path) else str(error)

    def _next_question(self) -> Step | None:
        files = sorted(file.name for file in self._path.parent.glob("*.lp"))
        try:
            typed = self.line("game", Step("Which game (a built-in one, or a .lp file)?", [*GAMES, *files]))
            self.game = find_game(typed)
            game_class(self.game).part(Page).set_up(self)
        except UnansweredError as unanswered:
            if self.key == "game":  # the files are read only for this question, as a large one takes a while
                return unanswered.step._replace(choices=[*GAMES, *filter(self._may_be_game, files)])
            if self.lines != self._kept:
                self.log()
            return unanswered.step
        self._read()
        return None

    def _may_be_game(self, name: str) -> bool:
        """A file that cannot be read is offered, so that choosing it tells what is wrong."""
        folder = self._path.parent
        with suppress(LogError, LimitError):
            return not adds_to_a_game(user_rules(folder / name, folder))
        return True

    def line(self, key: str, step: Step) -> str:
        self.key = key.lower()
        if self._earlier and not (self.key in _DEALT_KEYS and self.key in self._earlier):
            return self._earlier.get(self.key, "")
        answer = " ".join(self.ask(step._replace(so_far="; ".join(self.lines))).split())
        if "#" in answer:
            raise LogError('a "#" would begin a comment')
        if answer:
            answer = _WORDS.sub(lambda typed: _spelt_out(typed[0], step.choices), answer)
            self.lines.append(f"{key}: {answer}")
        elif not step.blank:
            raise LogError("this needs an answer")
        return answer

    def _read(self) -> Log:
        return read_log("\n".join(self.lines), str(self._path), self._path.parent, self._options)

    def log(self) -> Log | None:
        with suppress(MissingLineError):
            return self._read()
        return None

    def rules(self) -> Rules:
        return game_rules(self.game, self._options)


def _spelt_out(typed: str, choices: Sequence[str]) -> str:
    """The start of a name is fine to type, but not to read a week later."""
    fitting = [each for each in choices if each.lower().startswith(typed.lower())]
    return fitting[0] if len(fitting) == 1 and typed.isalpha() else typed
