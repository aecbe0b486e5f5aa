"""Finding the name that someone typed, or saying which ones are nearest."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property, lru_cache
from heapq import nlargest
from operator import eq

from pyreason.errors import LogError
from pyreason.logs.words import Words, joined, listing, quoted, words

_DROPPED = re.compile("[- _'\u0300-\u036f]")
_ALIKE = 0.66


def nearest(text: str, names: Iterable[str], count: int = 3) -> list[str]:
    typed = text.casefold()[:80]
    # A game may have a million moves, so only a few hundred are compared closely.
    by_key = {name.casefold(): name for name in nlargest(200, names, lambda name: sum(map(eq, typed, name.casefold())))}
    close = get_close_matches(typed, by_key, count, cutoff=0.5) or get_close_matches(typed, by_key, count, cutoff=0)
    return [by_key[key] for key in close]


def is_near(text: str, names: Iterable[str]) -> bool:
    """Whether `text` is no more than a slip of the finger from one of the names."""
    return bool(get_close_matches(text[:80], names, 1, cutoff=0.75))


def unknown(kind: str, text: str, names: Iterable[str], advice: str = "") -> LogError:
    close = nearest(text, names)
    hint = f"; the nearest {'is' if len(close) == 1 else 'are'} {listing(close)}" if close else ""
    return LogError(f"unknown {kind} {quoted(text)}{hint}{advice}")


def distinct(names: Sequence[str]) -> Sequence[str]:
    if len(set(names)) < len(names):
        raise LogError(f"{Counter(names).most_common(1)[0][0]} is named twice")
    return names


def _key(name: str) -> str:
    return " ".join(words(name))


@lru_cache(maxsize=4096)
def _loose(key: str) -> str:
    """Without accents, spaces or hyphens: "Ball Room" is the Ballroom, and "Kuche" the Küche."""
    return _DROPPED.sub("", unicodedata.normalize("NFD", key))


class Names:
    """A set of names, such as the players or the deck. An error calls one a `kind`, and ends with the `advice`."""

    def __init__(
        self, kind: str, names: Iterable[str], aliases: Mapping[str, str] | None = None, advice: str = ""
    ) -> None:
        self.kind = kind
        self.names = tuple(names)
        self._advice = advice
        self._own: dict[str, str] = {}
        for name in self.names:
            if not (key := _key(name)):
                raise LogError(f"{quoted(name)} cannot be the name of a {kind}")
            if key in self._own:
                raise LogError(f"the {kind} {quoted(name)} is named twice")
            self._own[key] = name
        self.aliases = {_key(alias): name for alias, name in (aliases or {}).items()}
        self._exact = self.aliases | self._own
        self._longest = max((key.count(" ") + 1 for key in self._exact), default=0)
        self._continued = {key.partition(" ")[0] for key in self._exact if " " in key}
        self._initials = {_loose(key)[:1] for key in self._exact}

    def with_aliases(self, aliases: Mapping[str, str]) -> "Names":
        return Names(self.kind, self.names, {**aliases, **self.aliases}, self._advice)

    def find(self, text: str, prefix: bool = False) -> str:
        """The name that the whole of `text` stands for. With `prefix`, it may be the beginning of one."""
        match self._fits(_key(text), prefix):
            case [name]:
                return name
            case fits:
                raise self._error(text, fits)

    def match(self, typed: Words, at: int, prefix: bool = False) -> tuple[str, int] | None:
        """The longest name that begins at that word, and where it ends."""
        first = typed[at]
        if first not in self._continued:
            if first in self._exact:
                return self._exact[first], at + 1
            if _loose(first)[:1] not in self._initials:
                return None
        prefix |= first in self._exact  # "Billiard R" is one name, though "Billiard" is one too
        for end in range(min(at + self._longest + 1, len(typed)), at, -1):
            if typed[end - 1] != "-" and (fits := self._fits(" ".join(typed[at:end]), prefix)):
                return None if fits[1:] else (fits[0], end)
        return None

    def _fits(self, key: str, prefix: bool) -> list[str]:
        if key in self._exact:
            return [self._exact[key]]
        fits = self._loosely.get(_loose(key), [])
        if prefix and key and not key.isdecimal():
            for names in (self._own, self.aliases):
                fits = fits or [name for known, name in names.items() if known.startswith(key)]
        return list(dict.fromkeys(fits))

    @cached_property
    def _loosely(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, name in self._exact.items():
            if not key.isdecimal():  # numbers are never run together: "1 2" is two cards, not the card 12
                found.setdefault(_loose(key), []).append(name)
        return found

    def likeness(self, typed: Words) -> float:
        """How near these words, or the first of them, are to a name. It is 0 unless they seem to be meant for one."""
        return self._likeliest(typed)[0]

    def unknown(self, typed: Words) -> LogError:
        """Of these words, it blames the first few that are most like a name."""
        text = joined(typed[: self._likeliest(typed)[1]])
        return self._error(text, self._fits(text, prefix=True))

    def _likeliest(self, typed: Words) -> tuple[float, int]:
        def score(length: int) -> float:
            text = " ".join(typed[:length])[:80]
            if fits := self._fits(text, prefix=True):
                return _ALIKE if len(fits) > 1 or length == len(typed) else 0
            close = get_close_matches(text, self._exact, 1, _ALIKE)
            return SequenceMatcher(None, close[0], text).ratio() if close else 0

        return max((score(length), length) for length in range(1, len(typed) + 1))

    def _error(self, text: str, fits: list[str]) -> LogError:
        if fits[1:]:
            return LogError(f"{quoted(text)} could be {listing(fits[:8], 'or')}")
        # A slip in another name for a thing, such as "Spaner", points to that thing.
        alike = get_close_matches(text.casefold()[:80], self._exact, 3, _ALIKE)
        meant = [self._exact[key] for key in alike if alike[0] not in self._own]
        return unknown(self.kind, text, meant or self.names, self._advice)


def player_names(seats: int) -> tuple[str, ...]:
    """For a table whose players nobody has named."""
    return ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon", "Kim", "Lou")[:seats]
