"""Finding the name that someone typed, or saying which ones are nearest."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property

from pyreason.errors import LogError
from pyreason.logs.lines import BULLET
from pyreason.logs.words import Cursor, Words, joined, listing, quoted, words


def nearest(text: str, names: Iterable[str], count: int = 3) -> list[str]:
    by_key = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(text.casefold()[:80], by_key, count, cutoff=0.5)
    return [by_key[key] for key in close or difflib.get_close_matches(text.casefold()[:80], by_key, count, cutoff=0)]


def is_near(text: str, names: Iterable[str]) -> bool:
    """Whether `text` is no more than a slip of the finger from one of the names."""
    return bool(difflib.get_close_matches(text[:80], list(names), 1, cutoff=0.75))


def unknown(kind: str, text: str, names: Iterable[str]) -> LogError:
    return _unknown(kind, text, nearest(text, names))


def _unknown(kind: str, text: str, close: list[str]) -> LogError:
    hint = f"; the nearest {'is' if len(close) == 1 else 'are'} {listing(close)}" if close else ""
    return LogError(f"unknown {kind} {quoted(text)}{hint}")


def _key(name: Words) -> str:
    return " ".join(name)


def _loose(key: str) -> str:
    """Without accents, spaces or hyphens: "Ball Room" is the Ballroom, and "Kuche" the Küche."""
    letters = unicodedata.normalize("NFD", key)
    return "".join(letter for letter in letters if letter not in " -_'" and not "\u0300" <= letter <= "\u036f")


class Names:
    """A set of names, such as the players or the deck. `kind` is what one is called in an error."""

    def __init__(
        self, kind: str, names: Iterable[str], aliases: Mapping[str, str] | None = None, *, prefixes: bool = False
    ) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._prefixes = prefixes
        self._own: dict[str, str] = {}
        for name in self.names:
            key = _key(words(name))
            if not key:
                raise LogError(f"{quoted(name)} cannot be the name of a {kind}")
            if key in self._own:
                raise LogError(f"the {kind} {quoted(name)} is named twice")
            self._own[key] = name
        self.aliases = {_key(words(alias)): name for alias, name in (aliases or {}).items()}
        self._exact = self.aliases | self._own
        self._longest = max((key.count(" ") + 1 for key in self._exact), default=0)
        self._continued = {key.partition(" ")[0] for key in self._exact if " " in key}

    def find(self, text: str) -> str:
        """The name that the whole of `text` stands for."""
        cursor = Cursor(text)
        name = self.take(cursor)
        if name is None or not cursor.done:
            raise _unknown(self.kind, text, self._nearest(text))
        return name

    def cursor_at_entry(self, text: str) -> Cursor:
        """Past the bullet or number that a notes app puts before a line, unless one of these names begins so."""
        cursor = Cursor(text)
        with cursor.looking_ahead():
            bullet = None if self.take(cursor) else BULLET.match(text)
        return Cursor(text[bullet.end() :]) if bullet else cursor

    def expect(self, cursor: Cursor) -> str:
        name = self.take(cursor)
        if name is None:
            raise self.not_found(cursor)
        return name

    def not_found(self, cursor: Cursor) -> LogError:
        """Of the words that come next, it blames those that are most like a name."""
        if cursor.peek() in ",;:":
            return cursor.expected(f"{'an' if self.kind[0] in 'aeiou' else 'a'} {self.kind}")
        rest = words(cursor.phrase())
        typed = max((joined(rest[:length]) for length in range(1, self._longest + 2)), key=self._likeness)
        return _unknown(self.kind, typed, self._nearest(typed))

    def _likeness(self, text: str) -> float:
        best = max((difflib.SequenceMatcher(None, text[:80], key).ratio() for key in self._exact), default=0)
        return best if best >= 0.7 else 0

    def _nearest(self, text: str) -> list[str]:
        """A slip in another name for a thing, such as "Spaner", points to that thing."""
        alike = difflib.get_close_matches(text.casefold()[:80], self._exact, 3, cutoff=0.7)
        if not alike or alike[0] in self._own:
            return nearest(text, self.names)
        return list(dict.fromkeys(self._exact[key] for key in alike))

    def with_aliases(self, aliases: Mapping[str, str]) -> "Names":
        return Names(self.kind, self.names, {**aliases, **self.aliases}, prefixes=self._prefixes)

    def take(self, cursor: Cursor, *, whole: bool = False) -> str | None:
        """The longest name that comes next. With `whole`, a prefix will not do."""
        first = cursor.peek()
        if first in self._exact and first not in self._continued:
            cursor.at += 1
            return self._exact[first]
        if first in ",;:-" and first not in self._continued:
            return None
        for length in range(min(self._longest + 1, len(cursor.words) - cursor.at), 0, -1):
            span = cursor.words[cursor.at : cursor.at + length]
            if span[-1] != "-" and (name := self._match(_key(span), whole)):
                cursor.at += length
                return name
        return None

    def _match(self, key: str, whole: bool) -> str | None:
        if key in self._exact:
            return self._exact[key]
        fits = self._by_loose_key.get(_loose(key), [])
        if not fits and self._prefixes and not whole and not key.isdecimal():
            fits = self._starting_with(key, self._own) or self._starting_with(key, self.aliases)
        if len(fits) > 1:
            raise LogError(f"{quoted(key)} could be {listing(fits[:8], 'or')}")
        return fits[0] if fits else None

    @staticmethod
    def _starting_with(prefix: str, names: Mapping[str, str]) -> list[str]:
        return list(dict.fromkeys(name for key, name in names.items() if key.startswith(prefix)))

    @cached_property
    def _by_loose_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, name in self._exact.items():
            # Numbers are never run together: "1 2" is two cards, not the card 12.
            if not key.isdecimal() and name not in (fits := found.setdefault(_loose(key), [])):
                fits.append(name)
        return found


def player_names(seats: int) -> tuple[str, ...]:
    """For a table whose players nobody has named."""
    return ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lou")[:seats]
