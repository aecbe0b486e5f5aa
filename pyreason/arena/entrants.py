"""From what a user names, `unknown`, `unknown:show=random`, `careful.lp`, `mine.py:Bold` or a class, to a strategy."""

import hashlib
import inspect
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, is_inside, shipped_rules, user_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.terms import Term, parse
from pyreason.errors import LimitError, LogError
from pyreason.files import note_input, shipped
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import listing, quoted
from pyreason.play.host import Believing, Host, LogicStrategy, Strategy

_RULE_FILE = re.compile(r"(.+?\.lp)(:.*)?", re.IGNORECASE)
_BELIEVES = re.compile(r":\s*believes\s*=(.+?\.lp)(?=:|$)", re.IGNORECASE)
_IN_FILE = re.compile(r"(.+\.py)(?::([^:]*)(.*))?", re.IGNORECASE)


class FileClass(NamedTuple):
    """The text travels with the name, so that a worker on another machine needs no copy of the file."""

    path: str
    text: str
    name: str


@dataclass(frozen=True)
class Entrant:
    label: str
    kind: type[Strategy] | FileClass | Rules
    parameters: tuple[tuple[str, Any], ...] = ()
    defaults: type = object
    """For a rule file: the class that takes the parameters, and makes the decisions that the file leaves open."""
    believes: Rules | None = None

    def make(self) -> Any:
        if isinstance(self.kind, Rules):
            strategy: Any = LogicStrategy(self.kind, self.defaults(**dict(self.parameters)))
        else:
            strategy = _class_of(self.kind)(**dict(self.parameters))
        return Believing(strategy, self.believes) if self.believes else strategy

    @property
    def identity(self) -> str | None:
        """Text that two entrants share only if they play alike. None for a class given in Python, which may change."""
        label = f"{self.label}\n{self.believes and self.believes.text}"
        if isinstance(self.kind, FileClass | Rules):
            return f"{label}\n{self.kind.text}"
        return label if self.kind.__module__.startswith("pyreason.") else None


Seat = str | type[Strategy]


def split_seats(seats: Iterable[Seat] | str) -> list[Seat]:
    return [seat.strip() for seat in seats.split(",")] if isinstance(seats, str) else list(seats)


def entrant(seat: Seat, host: type[Host]) -> Entrant:
    if isinstance(seat, str):
        found = _from_text(seat.strip(), host)
    else:
        found = Entrant(getattr(seat, "__name__", repr(seat)), _checked(seat, repr(seat)))
    with blaming([found]):
        _check_parameters(found)
        found.make()
    return found


def _from_text(text: str, host: type[Host]) -> Entrant:
    kind: type[Strategy] | FileClass | Rules
    named, believes = host.strategies, None
    if believed := _BELIEVES.search(text):
        text, believes = text.replace(believed[0], ""), _beliefs(believed[1].strip())
    if in_file := _RULE_FILE.fullmatch(text):
        kind, name, settings = _rules_in(in_file[1]), _shown(in_file[1]), in_file[2] or ""
    elif in_file := _IN_FILE.fullmatch(text):
        path, name, settings = in_file[1], in_file[2], in_file[3]
        if not name:
            raise LogError(f"name the class too, as in {path}:MyStrategy")
        kind, name = FileClass(path, _read_python(path), name), f"{_shown(path)}:{name}"
    else:
        name, _, settings = text.partition(":")
        if not name:
            raise LogError(f"a seat is empty; the strategies are {listing(named)}")
        try:
            name = Names("strategy", named).find(name)
        except LogError:
            raise LogError(
                f"there is no strategy {quoted(name)}; choose {', '.join(named)}, FILE.lp or FILE.py:CLASS"
            ) from None
        kind = shipped_rules(named[name]) if isinstance(named[name], str) else named[name]
    pairs = [_setting(setting) for setting in settings.split(":") if setting]
    label = ":".join((name, *(f"{key}={value}" for key, value in pairs)))
    label += f":believes={_shown(believed[1].strip())}" if believed else ""
    if isinstance(kind, Rules):
        constants = [(key, _constant(key, value)) for key, value in pairs if key in kind.constant_names]
        pairs = [pair for pair in pairs if pair[0] not in kind.constant_names]
        kind = replace(kind, constants=tuple(constants))
    parameters = tuple((key.replace("-", "_"), _value(value)) for key, value in pairs)
    return Entrant(label, kind, parameters, host.defaults, believes)


def _shown(path: str) -> str:
    """Two versions of a strategy may differ only in their folders. An absolute path is this machine's business."""
    return Path(path).name if Path(path).is_absolute() else Path(path).as_posix()


def _rules_in(path: str) -> Rules:
    """A user's file, or else a shipped one by its path in `rules list`."""
    inside = path.removeprefix("asp/")
    if not Path(path).exists() and is_inside(file := shipped("asp") / inside, shipped("asp")) and file.is_file():
        return shipped_rules(inside)
    return user_rules(Path(path))


def _beliefs(path: str) -> Rules:
    rules = _rules_in(path)
    for each in outline_of(rules).statements:
        if each.kind == "constraint" or HOLDS in each.derives:
            raise RuleError(rules.fault(each, "believes= may weigh worlds, with weight/3, but not rule any out"))
    return rules


def _constant(name: str, text: str) -> Term:
    try:
        return parse(text)
    except ValueError as error:
        raise LogError(f"the #const {name} is a number or another term, not {quoted(text)}: {error}") from None


def _read_python(path: str) -> str:
    note_input(Path(path))
    try:
        return decode_source(Path(path).read_bytes())
    except OSError as error:
        raise LogError(error.strerror or str(error), source=path) from None
    except (SyntaxError, ValueError) as error:
        raise LogError(f"this is not Python source: {error}", source=path) from None


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise LogError(f"a strategy's parameter is written NAME:KEY=VALUE, but found {quoted(text)}")
    return key, value


def _value(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _check_parameters(found: Entrant) -> None:
    if isinstance(found.kind, Rules):
        kind, constants = found.defaults, sorted(found.kind.constant_names)
    else:
        kind, constants = _class_of(found.kind), []
    accepted = inspect.signature(kind).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values()):
        return
    for key, _ in found.parameters:
        if key not in accepted:
            takes = listing([*constants, *accepted]) or "none"
            raise LogError(f"{found.label}: there is no parameter {quoted(key)}; it takes {takes}")
    for key, parameter in accepted.items():
        needed = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL
        if needed and key not in dict(found.parameters):
            raise LogError(f"{found.label} needs a value for {key}, as in {found.label}:{key}=VALUE")


def _checked(kind: object, name: str) -> type[Strategy]:
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise LogError(f"{name} is not a strategy: give a name, or a subclass of pyreason.Strategy itself")
    if inspect.isabstract(kind):
        raise LogError(f"{name} needs a method {listing(sorted(kind.__abstractmethods__))}(self, view)")
    return kind


def _class_of(kind: type[Strategy] | FileClass) -> type[Strategy]:
    if not isinstance(kind, FileClass):
        return kind
    names = vars(_module(kind.path, kind.text))
    if kind.name not in names:
        classes = [name for name, value in names.items() if isinstance(value, type) and value is not Strategy]
        raise LogError(unknown("class", kind.name, classes).cause, source=kind.path)
    return _checked(names[kind.name], f"{kind.path}:{kind.name}")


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
        classes = [each.kind for each in entrants if isinstance(each.kind, FileClass)]
        files = {each.path for each in classes}
        if isinstance(error, SyntaxError) and error.filename in files:
            raise LogError(error.msg, error.lineno, error.filename) from None
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
        if not frames:
            # A method with the wrong parameters fails before any line of it runs.
            for each in classes:
                if isinstance(error, TypeError) and str(error).startswith(f"{each.name}."):
                    raise LogError(str(error), source=each.path) from None
            raise
        raise LogError(f"{type(error).__name__}: {error}", frames[-1].lineno, frames[-1].filename) from error
