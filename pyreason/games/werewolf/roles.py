"""The roles, as the rule files state them. Python names none of them, so a new one needs only its rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pyreason.engine.ground.grounding import ground
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term, text_of
from pyreason.games.werewolf.events import CENTERS, VERBS, Action

VILLAGE = "village"
WEREWOLF = "werewolf"
"""The kind whose death wins the village the game."""


class Deed(NamedTuple):
    verb: str
    places: tuple[str, ...]
    """In the order of the table."""


class Option(NamedTuple):
    """One thing that a role may do with its turn."""

    term: Term
    deeds: tuple[Deed, ...]
    revealed: tuple[str, ...]
    """The places whose cards the player sees."""

    def entries(self, player: str, seen: Mapping[str, str]) -> Iterator[Action]:
        """As a log has it, given the cards that were seen, by place."""
        for verb, deeds in groupby(sorted(self.deeds, key=lambda deed: deed.verb != "look"), lambda deed: deed.verb):
            places = [place for deed in deeds for place in deed.places]
            if shown := tuple(place for place in places if place in seen and verb not in ("swap", "take")):
                yield Action(player, verb, shown, tuple(seen[place] for place in shown))
            if unseen := tuple(place for place in places if place not in shown):
                yield Action(player, verb, unseen)


@dataclass(frozen=True, eq=False)
class Role:
    name: str
    term: Term
    team: str
    kinds: frozenset[Term]
    meets: frozenset[Term]
    """The kinds of player that it sees awake."""
    options: dict[str, list[Option]]
    """By player. Empty if it does nothing."""
    acts_alone: bool
    sees_own_card: bool
    may_decline: bool
    single: bool
    """Whether a game can have only one such card."""

    @property
    def copies(self) -> bool:
        return any(deed.verb == "copy" for each in self.options.values() for option in each for deed in option.deeds)


class Cast(NamedTuple):
    roles: dict[str, Role]
    program: Program
    targets: dict[tuple[str, str], tuple[str, ...]]
    """By ("accuse" or "vote", player): whom they may name."""


@lru_cache(maxsize=16)
def cast_of(rules: Rules, players: tuple[str, ...]) -> Cast:
    """With players but no cards there is no deal to ground, only what each role may do."""
    program = ground(rules, [("player", name_term(player)) for player in players])
    places = {name_term(place): place for place in (*players, *CENTERS)}

    def related(predicate: str) -> defaultdict[Term, list[Term]]:
        found = defaultdict(list)
        for first, second in program.facts(predicate, 2):
            found[first].append(second)
        return found

    def in_order(terms: list[Term]) -> tuple[str, ...]:
        return tuple(name for term, name in places.items() if term in terms)

    teams, kinds, meets, deeds, reveals = map(related, ("team", "counts_as", "meets", "deed", "reveals"))
    options: defaultdict[Term, dict[str, list[Option]]] = defaultdict(dict)
    for role, player, action in program.facts("option", 3):
        known = {Deed(deed[0], in_order(list(deed[1:]))) for deed in deeds[action] if isinstance(deed, tuple)}
        done = tuple(sorted(deed for deed in known if deed.verb in VERBS))
        if player in places:
            options[role].setdefault(places[player], []).append(Option(action, done, in_order(reveals[action])))
    traits = [program.facts(trait, 1) for trait in ("acts_alone", "sees_own_card", "may_decline", "alters")]
    roles = {
        text_of(name): Role(
            text_of(name),
            role,
            text_of(teams[role][0]) if teams[role] else "",
            frozenset(kinds[role]),
            frozenset(meets[role]),
            options[role],
            *((role,) in those for those in traits),
        )
        for role, name in program.facts("role", 2)
    }
    named = program.atoms("may_name", 3)
    targets = {
        (stage, player): tuple(other for other in players if (stage, name_term(player), name_term(other)) in named)
        for stage in ("accuse", "vote")
        for player in players
    }
    return Cast(roles, program, targets)
