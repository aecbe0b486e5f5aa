"""The header of a Werewolf log: who sits at the table, with which cards, and how they are taken to lie."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import TypeAlias

from pyreason.engine.rules.files import Rules
from pyreason.errors import LogError
from pyreason.games.werewolf.events import CENTERS, SOME_CENTER
from pyreason.games.werewolf.roles import cast_of
from pyreason.logs.grammar import Reader
from pyreason.logs.header import Header
from pyreason.logs.names import Names, distinct
from pyreason.logs.words import quoted
from pyreason.model.game import Seats

RATES = {"wolves lie": "wolves", "villagers lie": "villagers", "safe claims": "safe", "declines": "declines"}
"""Header keys, and their names in `asp/werewolf/lying.lp` and `declining.lp`."""
HEADER_KEYS = ("roles", "players", "me", *RATES, "bluffs")

_RESERVED = [word + end for word in ("center", "centre", "middle") for end in ("", " 1", " 2", " 3", "_1", "_2", "_3")]
_ALIASES = {"Werewolf": ("Wolf", "Wolves", "Werewolves"), "Doppelganger": ("Doppelgaenger",)}
_ADDING = '. To add a role, write its facts in a rule file and name that in "rules:"; docs/werewolf.md shows how'
_RATE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?|\.[0-9]{1,6}) ?(%|percent)?", re.IGNORECASE)
_MOST_SHARES = 100

Counted: TypeAlias = Sequence[tuple[str, int | None]]
_RULES = r"""
ROLES   = {roles+=(COUNTED @counted) {SEP}} @roles
COUNTED = digits=(TIMES | COUNT) role=ROLE*
        | role=ROLE* (digits=TIMES | | digits=COUNT)   % in "Seer 2 Masons", the number belongs to what follows
TIMES   = ((x | ×) (COUNT | SPELT) | /[x×]([0-9]{1,4})[x×]?/ | /([0-9]{1,4})[x×]/ | SPELT) [x | ×]
COUNT   = /[0-9]{1,4}/ [x | ×]
SPELT   = one <1> | two <2> | three <3> | four <4>
A_ROLE  = (ARTICLE | ~ARTICLE) ROLE*
"""


class RoleReader(Reader):
    grammar = Reader.grammar + _RULES

    def __init__(self, roles: Collection[str]) -> None:
        aliases = {alias: role for role in roles for alias in (f"{role}s", *_ALIASES.get(role, ()))}
        self.role = Names("role", roles, aliases, _ADDING)

    def counted(self, role: str, digits: str = "") -> tuple[str, int | None]:
        return role, int(digits) if digits else None

    def roles(self, roles: Counted = ()) -> Counted:
        return roles


class WerewolfTable(Seats):
    others = Seats.after

    def __init__(self, header: Header, rules: Rules) -> None:
        header.require("players", "Ann, Bob, Cat")
        super().__init__(header, _RESERVED)
        self.places = (*self.players, *CENTERS)
        cast = cast_of(rules, self.players)
        self.roles = cast.roles
        self.targets = cast.targets
        self.check_count("werewolf", cast.program)
        header.require("roles", "Werewolf, Werewolf, Seer, Robber, Troublemaker, Villager")
        self.cards: dict[str, int] = header.read("roles", self._cards, {})
        """How many of each role are in play, in the order of the header. `roles` has all that the rules know."""
        self.rates = {who: header.read(key, _percent, 0) for key, who in RATES.items() if header.get(key)}
        """Those that the header states, in percent."""
        self.bluffs: dict[str, int] = header.read("bluffs", self._bluffs, {})

    def is_center(self, place: str) -> bool:
        return place in (*CENTERS, SOME_CENTER)

    def _counted(self, text: str) -> Counted:
        """A list such as "Seer, 2 Werewolves, Villager x3, Mason (2)"."""
        found: Counted = RoleReader(self.roles).parse(re.sub("[()]", " ", text), "ROLES")
        return found

    def _cards(self, text: str) -> dict[str, int]:
        cards: Counter[str] = Counter()
        for role, number in self._counted(text):
            cards[role] += 1 if number is None else number
        if cards.total() != len(self.places):
            needed = f"{len(self.players)} players need {len(self.places)} roles (one each, and three for the center)"
            raise LogError(f"{needed}, but this line names {cards.total()}")
        for name, number in cards.items():
            if number > 1 and self.roles[name].single:
                raise LogError(f"a game can have one {name} only: the night has no order for two of them to act in")
            if not self.roles[name].team:
                fact = f"team({self.roles[name].term}, village)"
                raise LogError(f"the rules give the {name} no team; add a fact such as {fact}")
        return dict(+cards)

    def _bluffs(self, text: str) -> dict[str, int]:
        bluffs = [(role, shares or 0) for role, shares in self._counted(text)]
        distinct([role for role, _ in bluffs])
        for role, shares in bluffs:
            if role not in self.cards:
                raise LogError(f"the {role} is not among the roles in play")
            if not 1 <= shares <= _MOST_SHARES:
                raise LogError(f'the {role} needs a number of shares from 1 to {_MOST_SHARES}, as in "{role} 10"')
        return dict(bluffs)


def _percent(text: str) -> int:
    """Without a sign, a number up to 1 is a share."""
    if text == "1":
        raise LogError('"1" could be 1% or 100%; write one of those')
    if match := _RATE.fullmatch(text):
        number = Decimal(match[1].replace(",", "."))
        number *= 1 if match[2] or number > 1 else 100
        if number in range(101):
            return int(number)
    raise LogError(f"expected a whole percentage from 0% to 100%, found {quoted(text)}")
