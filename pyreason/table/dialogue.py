"""What a line at a prompt does. These are the questions that every prompt takes, at a real table and in solo play."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from inspect import signature
from itertools import count
from typing import TYPE_CHECKING, Any

from rich.console import Console, RenderableType

from pyreason.analysis.sheet import cells_of
from pyreason.api import Position
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.lines import split_comment
from pyreason.logs.names import is_near, unknown
from pyreason.logs.words import quoted, whole_number
from pyreason.model.log import Log
from pyreason.views.terminal import TEXT, say, stacked, tabulated

if TYPE_CHECKING:
    from pyreason.table.session import Session
    from pyreason.table.solo.session import SoloSession

_ALIASES = {
    "whatif": "what if",
    "what-if": "what if",
    "drop": "delete",
    "exit": "quit",
    "?": "help",
    "advice": "advise",
}
_LONG_TO_TYPE = ("ask", "what if", "rename")
"""The commands that come back to be mended if they are refused."""
_WORLDS = 3
_MOST_GAPS = 12
_GAP = re.compile(r"\s*,\s*|\s+(?:has|have|holds|lacks|is not|is|not)\s+|\s+", re.IGNORECASE)
_OPTION = re.compile(r"(?<!\S)(?:--)?(key|roll|top|effort|rooms)(?:[=:]|(?!\S))", re.IGNORECASE)
_FIRST_WORD_AND_REST = re.compile(r"(what\s+if(?!\S)|\S*)\s*(.*)", re.IGNORECASE | re.DOTALL)


class Dialogue(ABC):
    """As in the `cmd` module, each `do_` method is a command. Its docstring is its help: "ARGUMENTS: what it does"."""

    advice: str
    """What the help says before it lists the commands."""
    overtaken: str
    """What to say when another program has written the file."""
    unsaved = "The file is as it was; the change is kept here, and saving is tried again after every line."

    def __init__(self, session: "Session | SoloSession", out: Console, seconds: float) -> None:
        self.session = session
        self.out = out
        self.errors = out
        self.seconds = seconds
        methods = (name for name in dir(self) if name.startswith("do_"))
        self.commands = {name.removeprefix("do_").replace("_", " "): getattr(self, name) for name in methods}
        self.finished = False
        self._was_overtaken = False
        self.draft = ""
        """What the next prompt should begin with."""
        self._samples = count()

    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def enter(self, text: str) -> None:
        """Take a line that is not a command."""

    def offer(self) -> tuple[str, str]:
        """What the empty prompt says, and what Tab then types."""
        return "", ""

    def run(self, line: str) -> None:
        """Raises LogError or LimitError for a line that is refused."""
        word, rest = _FIRST_WORD_AND_REST.findall(line.strip())[0]
        name = " ".join(word.lower().split())
        name = _ALIASES.get(name, name)
        self.draft = ""
        try:
            with time_limit(self.seconds):
                self._was_overtaken = name != "quit" and self.session.refresh()  # quit works whatever the file holds
                if self._was_overtaken:
                    self.errors.print(say(f"{self.session.path} {self.overtaken}", "yellow"))
                if name not in self.commands or (rest and self._is_entry(line)):
                    self._enter(line)
                elif signature(self.commands[name]).parameters:
                    self.say(self.commands[name](rest))
                elif rest:
                    raise LogError(f'"{name}" takes nothing after it')
                else:
                    self.say(self.commands[name]())
        except LogError:
            if name in _LONG_TO_TYPE:
                self.draft = line
            raise
        finally:
            self.save()

    def _is_entry(self, line: str) -> bool:
        """A player may be called Edit, and a move of a user's game may be `fix 1`."""
        with suppress(LogError):
            self.session.log.read(split_comment(line.strip())[0])
            return True
        return False

    def _enter(self, line: str) -> None:
        """In a built-in game, a single word that is refused is more likely a misspelt command than an entry."""
        try:
            self.enter(line)
        except LogError:
            word = line.strip().lower()
            if word.isalpha() and is_near(word, self.commands) and self.session.log.game.built_in:
                self.draft = ""
                raise unknown("command", word, self.commands) from None
            raise

    def attempt(self, line: str, label: str = "Refused") -> None:
        try:
            self.run(line)
        except (LogError, LimitError) as error:
            self.say(say(f"{label}: {error}", "red"))
        except OSError as error:
            self.say(say(f"Cannot write {error.filename}: {error.strerror}", "red"))

    def save(self) -> None:
        if cause := self.session.save():
            self.errors.print(say(f"NOT SAVED: {self.session.path}: {cause}. {self.unsaved}", "bold red"))

    def say(self, *parts: RenderableType | None) -> None:
        self.out.print(stacked(*filter(None, parts)))

    @property
    def position(self) -> Position:
        return Position(self.session.log, self.seconds)

    def do_why(self, rest: str) -> RenderableType:
        """PLACE ITEM: the argument for a cell; or for a CONDITION"""
        try:
            return self.position.why(*_cell(rest.rstrip("? "), self.session.log))
        except LogError as no_cell:
            try:
                return self.position.why(rest)
            except LogError as error:
                raise error if re.search(r"\w\(", rest) else no_cell from None

    def do_ask(self, rest: str) -> RenderableType:
        """CONDITION: whether the body of a rule holds, and its odds"""
        return self.position.ask(rest)

    def do_worlds(self, rest: str) -> RenderableType:
        """[N]: a few whole worlds, drawn by their odds"""
        return self.position.worlds(whole_number(rest, "a number of worlds") if rest else _WORLDS, next(self._samples))

    def do_advise(self, rest: str) -> RenderableType:
        """[OPTIONS]: the best moves; the options are key, roll N, top N, effort N and rooms A, B"""
        return self.advice_for(advice_options(rest))

    def advice_for(self, options: dict[str, Any]) -> RenderableType:
        return self.position.advise(**options)

    def do_help(self) -> RenderableType:
        """this list"""
        helps = {name: command.__doc__.rpartition(": ") for name, command in self.commands.items()}
        rows = ((f"  {name} {arguments}", meaning) for name, (arguments, _, meaning) in helps.items())
        return stacked(self.advice, tabulated(rows, {"no_wrap": True}, TEXT))

    def do_quit(self) -> None:
        """leave; so does Ctrl-D"""
        self.finished = True


def _cell(text: str, log: Log) -> tuple[str, str]:
    """The place and the item. Either may have spaces, so every gap is tried, and failing that the other order."""
    cells = cells_of(log.game, log.program)
    gaps = [*_GAP.finditer(text), *re.finditer(r"\s+", text)][:_MOST_GAPS]
    splits = [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    errors = []
    for pairs in (splits, [(last, first) for first, last in splits]):
        found = {}
        for place, item in pairs:
            try:
                found[log.game.find_cell(place, item, cells)] = place, item
            except LogError as error:
                errors.append(error)
        if len(found) > 1:
            raise LogError(f"{quoted(text)} could mean {len(found)} cells; put a comma between the place and the item")
        if found:
            return found.popitem()[1]
    raise errors[0] if errors else LogError('expected a place and an item after "why"')


def advice_options(text: str) -> dict[str, Any]:
    """What follows `advise`, where nobody wants to type quotes or dashes."""
    stray, *parts = (part.strip(" ,") for part in _OPTION.split(text))
    options: dict[str, Any] = dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
    if stray := stray or options.get("key", ""):
        raise LogError(f"expected key, roll N, top N, effort N or rooms A, B, found {quoted(stray)}")
    for name, value in options.items():
        if name == "rooms":
            options[name] = tuple(map(str.strip, value.split(",")))
        else:
            options[name] = name == "key" or whole_number(value, f'a number after "{name}"')
    return options
