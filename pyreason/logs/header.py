"""The `key: value` lines at the top of a log."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from itertools import starmap
from typing import NamedTuple, TypeVar

from pyreason.errors import LogError, MissingLineError, located
from pyreason.limits import MAX_PLAYERS, check_size
from pyreason.logs.lines import Line
from pyreason.logs.names import Names, is_near, unknown
from pyreason.logs.words import plain, quoted, words

Value = TypeVar("Value")
Default = TypeVar("Default")

COMMON_KEYS = ("game", "rules", "asp", "const *", "fact")
REPEATABLE = ("rules", "fact")
_MARKS = re.compile(r"\s*[,;]\s*")
_AND = re.compile(r"(?:^|\s+)(?:and|&)\s+", re.IGNORECASE)


class Field(NamedTuple):
    key: str
    """In lower case, with single spaces."""
    value: str
    line: Line

    @property
    def argument(self) -> str:
        """What follows the key's first word, as typed: "motives" in `category motives: ...`."""
        return plain(self.line.text).partition(":")[0].strip().partition(" ")[2]

    def reading(self) -> AbstractContextManager[None]:
        """Errors raised inside name this line."""
        return located(self.line.number)

    def items(self) -> list[str]:
        """A list, where "and" may stand before the last item, or between all of them if there are no commas."""
        *items, last = _MARKS.split(self.value.rstrip(" ,;"))
        found = (_unquoted(item.strip()) for item in (*items, *_AND.split(last)))
        return [item for item in found if item]


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" else text


@lru_cache(maxsize=256)
def as_field(line: Line) -> Field | None:
    key, colon, value = plain(line.text).partition(":")
    if not colon:
        return None
    name = " ".join(word for word in words(key.replace("_", " ")) if word != "-")
    return Field(name, _unquoted(value.strip().removesuffix(".").strip()) or value.strip(), line)


def is_key(key: str, keys: Collection[str]) -> bool:
    """A key such as "category *" stands for all that begin with that word."""
    first, _, rest = key.partition(" ")
    return key in keys or (bool(rest) and "," not in rest and f"{first} *" in keys)


class Header:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = tuple(fields)
        self._by_key: dict[str, Field] = {}
        for field in fields:
            if (earlier := self._by_key.get(field.key)) and field.key not in REPEATABLE:
                raise LogError(f'"{field.key}:" was already given on line {earlier.line.number}', field.line.number)
            self._by_key[field.key] = field

    @classmethod
    def of(cls, lines: Iterable[Line]) -> "Header":
        return cls([*filter(None, map(as_field, lines))])

    def plus(self, *lines: str) -> "Header":
        """With these lines at its end. Each replaces any that has its key."""
        added = Header.of(starmap(Line, enumerate(lines, len(self.fields) + 1)))
        return Header([*self.without(added._by_key).fields, *added.fields])

    def without(self, keys: Collection[str]) -> "Header":
        return Header([field for field in self.fields if field.key not in keys])

    def get(self, key: str) -> Field | None:
        """None too for a key that was left empty, as in a form."""
        field = self._by_key.get(key)
        return field if field and field.value else None

    def require(self, key: str, example: str) -> Field:
        if not (field := self.get(key)):
            raise self.fault(key, f'the header needs a line such as "{key}: {example}"', MissingLineError)
        return field

    def starting_with(self, word: str) -> Iterator[Field]:
        return (field for field in self.fields if field.key.partition(" ")[0] == word)

    def read(self, key: str, parse: Callable[[str], Value], default: Default) -> Value | Default:
        """What `parse` makes of that line's value. Its errors name the line."""
        if not (field := self.get(key)):
            return default
        with field.reading():
            return parse(field.value)

    def fault(self, key: str, cause: str, kind: type[LogError] = LogError) -> LogError:
        """An error on that key's line, or without one on the header's last."""
        return kind(cause, self._by_key.get(key, self.fields[-1]).line.number if self.fields else None)

    def choice(self, key: str, options: Iterable[str], default: str) -> str:
        return self.read(key, lambda value: Names(f'value for "{key}:"', options).find(value), default)

    @cached_property
    def seated(self) -> Names:
        """The players in seat order, or none without `players:`. "I" and "me" name the one that `me:` does."""
        if not (field := self.get("players")):
            return Names("player", ())
        with field.reading():
            check_size(len(field.items()), MAX_PLAYERS, "players")
            players = Names("player", field.items())
        self.reserve(["nobody"], players.names)
        me = self.read("me", players.find, None)
        return players.with_aliases({"I": me, "me": me}) if me else players

    @property
    def me(self) -> str | None:
        return self.seated.aliases.get("me")

    def reserve(self, reserved: Collection[str], players: Iterable[str]) -> None:
        for name in players:
            if " ".join(words(name)) in reserved:
                cause = f"a player cannot be called {quoted(name)}: the word has a meaning in this game"
                raise self.fault("players", cause)


def misspelt_key(line: Line, keys: Collection[str], *, anything: bool) -> LogError | None:
    """The error for a line that is no entry, if it was meant for the header.

    With `anything`, that is every line with one plain word before a colon; without, only a near miss of a key.
    """
    field = as_field(line)
    if field is None:
        return None
    if is_key(field.key, keys):
        return LogError(f'"{field.key}:" belongs in the header, above the first entry', line.number)
    one_word = plain(line.text).partition(":")[0].strip().isalpha()
    if not (is_near(field.key, keys) or (anything and one_word)):
        return None
    cause = unknown("header key", field.key, (key.replace("*", "NAME") for key in keys)).cause
    return LogError(cause, line.number)
