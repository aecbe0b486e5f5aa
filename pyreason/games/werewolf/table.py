"""The header of a Werewolf log: who sits at the table, with which cards, and how they are taken to lie."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import takewhile

from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import name_term
from pyreason.errors import LogError
from pyreason.games.werewolf.events import CENTERS, SOME_CENTER
from pyreason.games.werewolf.roles import Role, cast_of
from pyreason.logs.header import Field, Header
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import Cursor, quoted

RATES = {"wolves lie": "wolves", "villagers lie": "villagers", "safe claims": "safe", "declines": "declines"}
"""Header keys, and their names in `asp/werewolf/lying.lp` and `declining.lp`."""
HEADER_KEYS = ("roles", "players", "me", *RATES, "bluffs")
CENTER_WORDS = ("center", "centre", "middle")

_RESERVED = (*CENTER_WORDS, *(f"{word}{gap}{number}" for word in CENTER_WORDS for gap in " _" for number in "123"))
_ALIASES = {"Werewolf": ("Wolf", "Wolves", "Werewolves"), "Doppelganger": ("Doppelgaenger",)}
_COUNT = re.compile(r"[x×]?([0-9]{1,4})[x×]?")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4}
_RATE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6}) ?(%|percent)?", re.IGNORECASE)
_MOST_SHARES = 100


@dataclass(frozen=True, eq=False)
class WerewolfTable:
    players: tuple[str, ...]
    """In seat order."""
    names: Names
    me: str | None
    roles: dict[str, Role]
    """Every role that the rules know, in play or not."""
    role_names: Names
    cards: dict[str, int]
    """How many of each role are in play, in the order of the header."""
    rates: dict[str, int]
    """Those that the header states, in percent."""
    bluffs: dict[str, int]
    targets: dict[tuple[str, str], tuple[str, ...]]
    """By ("accuse" or "vote", player): whom the rules let them name."""

    @property
    def places(self) -> tuple[str, ...]:
        return (*self.players, *CENTERS)

    def others(self, player: str) -> tuple[str, ...]:
        """From the one seated next."""
        seat = self.players.index(player)
        return self.players[seat + 1 :] + self.players[:seat]

    def is_center(self, place: str) -> bool:
        return place in CENTERS or place == SOME_CENTER


def read_table(header: Header, rules: Rules) -> WerewolfTable:
    names, me = header.players(reserved=_RESERVED)
    players = names.names
    with header.require("players", "").reading():
        if len({name_term(player) for player in players}) < len(players):
            raise LogError("two players' names differ only in a space or an underscore")
    roles, (least, most), targets = cast_of(rules, players)
    with header.require("players", "").reading():
        if not least <= len(players) <= most:
            raise LogError(f"werewolf takes {least} to {most} players, but the header names {len(players)}")
    role_names = _role_names(roles)
    field = header.require("roles", "Werewolf, Werewolf, Seer, Robber, Troublemaker, Villager")
    with field.reading():
        cards: Counter[str] = Counter()
        for role, number in _numbered_roles(field, role_names):
            cards[role] += 1 if number is None else number
        _check_cards(cards, roles, len(players))
    rates = {who: _percent(stated) for key, who in RATES.items() if (stated := header.get(key))}
    bluffs = _bluffs(header, role_names, +cards)
    return WerewolfTable(players, names, me, roles, role_names, dict(+cards), rates, bluffs, targets)


def _role_names(roles: Iterable[str]) -> Names:
    aliases = {alias: role for role in roles for alias in (f"{role}s", *_ALIASES.get(role, ()))}
    return Names("role", roles, aliases, prefixes=True)


def _numbered_roles(field: Field, names: Names) -> list[tuple[str, int | None]]:
    """A list such as "Seer, 2 Werewolves, Villager x3"."""
    found = []
    for item in field.items():
        cursor = Cursor(item.replace("(", " ").replace(")", " "))
        while not cursor.done:
            number = _take_count(cursor)
            role = expect_role(cursor, names, partial(_take_count, cursor))
            # In "Seer 2 Masons", the number belongs to what follows.
            leads = cursor.peek().isdecimal() and cursor.at + 1 < len(cursor.words)
            if number is None and not leads:
                number = _take_count(cursor)
            found.append((role, number))
            cursor.skip()
    return found


def expect_role(cursor: Cursor, names: Names, may_follow: Callable[[], object]) -> str:
    """An unknown role is quoted whole, even if it begins as a known one does: "Village Idiot" is no Villager."""
    start, rest = cursor.at, list(takewhile(lambda word: word.isalpha() and word != "and", cursor.words[cursor.at :]))
    if role := names.take(cursor, whole=True):
        return role
    if role := names.take(cursor):
        with cursor.looking_ahead():
            if cursor.at - start >= len(rest) or names.take(cursor) or may_follow():
                return role
    if not rest:
        raise names.not_found(cursor)
    adding = 'To add a role, write its facts in a rule file and name that in "rules:"; docs/werewolf.md shows how'
    raise LogError(f"{unknown('role', ' '.join(rest), names.names).cause}. {adding}")


def _take_count(cursor: Cursor) -> int | None:
    mark = cursor.at
    cursor.take("x", "×")
    word = cursor.peek()
    match = _COUNT.fullmatch(word)
    if not match and word not in _NUMBER_WORDS:
        cursor.at = mark
        return None
    cursor.at += 1
    cursor.take("x", "×")
    return int(match[1]) if match else _NUMBER_WORDS[word]


def _check_cards(cards: Counter[str], roles: dict[str, Role], players: int) -> None:
    needed = players + len(CENTERS)
    if cards.total() != needed:
        raise LogError(
            f"{players} players need {needed} roles (one each, and three for the center), "
            f"but this line names {cards.total()}"
        )
    for name, number in cards.items():
        if number > 1 and roles[name].single:
            raise LogError(f"a game can have one {name} only: the night has no order for two of them to act in")
        if not roles[name].team:
            raise LogError(f"the rules give the {name} no team; add a fact such as team({roles[name].term}, village)")


def _percent(field: Field) -> int:
    with field.reading():
        match = _RATE.fullmatch(field.value)
        if match and not match[2] and match[1] == "1":
            raise LogError('"1" could be 1% or 100%; write one of those')
        number = Decimal(match[1].replace(",", ".")) if match else None
        if match and number is not None and not match[2] and number <= 1:
            number *= 100
        if number is None or number > 100 or number != int(number):
            raise LogError(f"expected a whole percentage from 0% to 100%, found {quoted(field.value)}")
        return int(number)


def _bluffs(header: Header, names: Names, cards: Counter[str]) -> dict[str, int]:
    field = header.get("bluffs")
    if field is None:
        return {}
    with field.reading():
        bluffs: dict[str, int] = {}
        for role, shares in _numbered_roles(field, names):
            if role not in cards:
                raise LogError(f"the {role} is not among the roles in play")
            if role in bluffs:
                raise LogError(f"the {role} is named twice")
            if shares is None or not 1 <= shares <= _MOST_SHARES:
                raise LogError(f'the {role} needs a number of shares from 1 to {_MOST_SHARES}, as in "{role} 10"')
            bluffs[role] = shares
        return bluffs
