"""From what a user names, `unknown`, `unknown:show=random`, `careful.lp`, `mine.py:Bold` or a class, to a strategy."""

import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, is_inside, names_rule_file, shipped_rules, user_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.errors import LimitError, LogError
from pyreason.files import note_input, shipped
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import listing, quoted
from pyreason.model.entries import read_constant
from pyreason.play.host import Believing, Host, LogicStrategy, Strategy

Seat = str | type[Strategy]

_COLON = re.compile(r":(?![^=]*[./\\])")
"""Ends a part of a seat, unless it is inside a path such as `C:\\mine.py`."""
_BELIEVES = "believes"


class FileClass(NamedTuple):
    """The text travels with the name, so that a worker on another machine needs no copy of the file."""

    path: str
    text: str
    name: str


@dataclass(frozen=True)
class Entrant:
    label: str
    kind: type | FileClass
    """For a rule file, this takes the parameters, and makes the decisions that the file leaves open."""
    parameters: dict[str, Any] = field(default_factory=dict)
    rules: Rules | None = None
    explained: bool = False
    """Whether a story says why the rules drew each move."""
    believes: Rules | None = None

    def make(self) -> Any:
        strategy = self._class(**self.parameters)
        if self.rules:
            strategy = LogicStrategy(self.rules, strategy, self.explained)
        return Believing(strategy, self.believes) if self.believes else strategy

    @property
    def _class(self) -> type:
        return _class_in(*self.kind) if isinstance(self.kind, FileClass) else self.kind

    @property
    def identity(self) -> str | None:
        """Text that two entrants share only if they play alike. None for a class given in Python, which may change."""
        if isinstance(self.kind, type) and not (self.rules or self.kind.__module__.startswith("pyreason.")):
            return None
        return "\n".join([self.label, *(getattr(each, "text", "") for each in (self.kind, self.rules, self.believes))])

    def check_parameters(self) -> None:
        signature = inspect.signature(self._class)
        try:
            signature.bind(**self.parameters)
        except TypeError as error:
            strange = [key for key in self.parameters if key not in signature.parameters]
            cause = f"there is no parameter {quoted(strange[0])}" if strange else error
            takes = listing([*sorted(self.rules.constant_names if self.rules else ()), *signature.parameters])
            raise LogError(f"{self.label}: {cause}; it takes {takes or 'none'}") from None
        self.make()


def split_seats(seats: Iterable[Seat] | str) -> list[Seat]:
    return [seat.strip() for seat in seats.split(",")] if isinstance(seats, str) else list(seats)


def with_paths(seat: str, change: Callable[[str], str]) -> str:
    """Change whatever may be a path in a seat, such as both files in `careful.lp:margin=2:believes=habits.lp`."""
    name, *parts = _COLON.split(seat)
    for at, part in enumerate(parts):
        key, _, value = part.partition("=")
        if key.strip() == _BELIEVES:
            parts[at] = f"{_BELIEVES}={change(value.strip())}"
    return ":".join([change(name.strip()), *parts])


def entrant(seat: Seat, host: type[Host]) -> Entrant:
    found = _from_text(seat, host) if isinstance(seat, str) else Entrant(_checked(seat, repr(seat)).__name__, seat)
    with blaming([found]):
        found.check_parameters()
    return found


def _from_text(seat: str, host: type[Host]) -> Entrant:
    kind: type | FileClass = host.defaults
    rules = None
    name, *parts = map(str.strip, _COLON.split(seat))
    if is_users_file := names_rule_file(name):
        rules = _rules_in(name)
    elif name.lower().endswith(".py"):
        if not (parts and parts[0]):
            raise LogError(f"name the class too, as in {name}:MyStrategy")
        kind = FileClass(name, _read_python(name), parts.pop(0))
        name += f":{kind.name}"
    else:
        name = _built_in(name, host.strategies)
        built_in = host.strategies[name]
        if isinstance(built_in, str):
            rules = shipped_rules(built_in)
        else:
            kind = built_in
    settings = dict(map(_setting, filter(None, parts)))
    label = with_paths(":".join([name, *map("=".join, settings.items())]), _shown)
    believes = _beliefs(settings.pop(_BELIEVES)) if _BELIEVES in settings else None
    if rules:
        own = [key for key in settings if key in rules.constant_names]
        rules = replace(rules, constants=tuple((key, read_constant(key, settings.pop(key), rules)) for key in own))
    parameters = {key.replace("-", "_"): _value(value) for key, value in settings.items()}
    return Entrant(label, kind, parameters, rules, is_users_file, believes)


def _built_in(name: str, names: Iterable[str]) -> str:
    try:
        return Names("strategy", names).find(name)
    except LogError:
        cause = f"there is no strategy {quoted(name)}" if name else "a seat is empty"
        raise LogError(f"{cause}; choose {', '.join(names)}, FILE.lp or FILE.py:CLASS") from None


def _shown(path: str) -> str:
    """A path for a label. Its folders are kept, to tell two versions of a file apart, unless it is absolute."""
    return Path(path).name if Path(path).is_absolute() else Path(path).as_posix()


def _rules_in(path: str) -> Rules:
    """A user's file, or else a shipped one by its path in `rules list`."""
    inside = path.removeprefix("asp/")
    file = shipped("asp") / inside
    if not Path(path).exists() and is_inside(file, shipped("asp")) and file.is_file():
        return shipped_rules(inside)
    return user_rules(Path(path))


def _beliefs(path: str) -> Rules:
    rules = _rules_in(path)
    for each in outline_of(rules).statements:
        if each.kind == "constraint" or HOLDS in each.derives:
            raise RuleError(rules.fault(each, "believes= may weigh worlds, with weight/3, but not rule any out"))
    return rules


def _setting(text: str) -> tuple[str, str]:
    key, _, value = map(str.strip, text.partition("="))
    if not (key and value):
        raise LogError(f"a strategy's parameter is written NAME:KEY=VALUE, but found {quoted(text)}")
    return key, value


def _value(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _read_python(path: str) -> str:
    note_input(Path(path))
    try:
        return decode_source(Path(path).read_bytes())
    except OSError as error:
        raise LogError(error.strerror or str(error), source=path) from None
    except (SyntaxError, ValueError) as error:
        raise LogError(f"this is not Python source: {error}", source=path) from None


def _checked(kind: object, name: str) -> type[Strategy]:
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise LogError(f"{name} is not a strategy: give a name, or a subclass of pyreason.Strategy itself")
    if inspect.isabstract(kind):
        raise LogError(f"{name} needs a method {listing(sorted(kind.__abstractmethods__))}(self, view)")
    return kind


def _class_in(path: str, text: str, name: str) -> type[Strategy]:
    names = vars(_module(path, text))
    if name not in names:
        classes = [each for each, value in names.items() if isinstance(value, type) and value is not Strategy]
        raise LogError(unknown("class", name, classes).cause, source=path)
    return _checked(names[name], f"{path}:{name}")


@lru_cache(maxsize=32)
def _module(path: str, text: str) -> ModuleType:
    module = ModuleType(f"_strategy_{hashlib.sha256(text.encode()).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look themselves up there
    exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    return module


@contextmanager
def blaming(entrants: Sequence[Entrant]) -> Iterator[None]:
    """A fault in a strategy's file is bad input, and is named by its file and line."""
    try:
        yield
    except (LimitError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        files = {each.kind.path: each.kind.name for each in entrants if isinstance(each.kind, FileClass)}
        if isinstance(error, SyntaxError) and error.filename in files:
            raise LogError(error.msg, error.lineno, error.filename) from None
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename in files:
                raise LogError(f"{type(error).__name__}: {error}", frame.lineno, frame.filename) from error
        for path, name in files.items():  # a method with the wrong parameters fails before any line of it runs
            if isinstance(error, TypeError) and str(error).startswith(f"{name}."):
                raise LogError(str(error), source=path) from None
        raise
