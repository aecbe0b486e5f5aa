"""The roles, as the rule files state them. Python names none of them, so a new one needs only its rules."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain, groupby, product
from typing import Any, NamedTuple

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, name_term, text_of
from pyreason.games.werewolf.events import CENTERS, VERBS, Action

_TRAITS = ("acts_alone", "sees_own_card", "may_decline", "alters")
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
            shown = tuple(place for place in places if place in seen and verb not in ("swap", "take"))
            if shown:
                yield Action(player, verb, shown, tuple(seen[place] for place in shown))
            if unseen := tuple(place for place in places if place not in shown):
                yield Action(player, verb, unseen)


class Role:
    def __init__(self, name: Term, term: Term, cast: "Cast") -> None:
        self.name = text_of(name)
        self.term = term
        self.team = next(map(text_of, cast.related("team")[term]), "")
        self.kinds = frozenset(cast.related("counts_as")[term])
        self.meets = frozenset(cast.related("meets")[term])
        """The kinds of player that it sees awake."""
        self.options = cast.options[term]
        """By player. Empty if it does nothing."""
        traits = ((term,) in cast.program.facts(trait, 1) for trait in _TRAITS)
        self.acts_alone, self.sees_own_card, self.may_decline, self.single = traits
        """A role is `single` if a game can have only one such card."""
        self.copies = any(deed.verb == "copy" for option in chain(*self.options.values()) for deed in option.deeds)


class Cast:
    """With players but no cards there is no deal to ground, only what each role may do."""

    def __init__(self, rules: Rules, players: tuple[str, ...]) -> None:
        self.program = ground(rules, [("player", name_term(player)) for player in players])
        places = {name_term(place): place for place in (*players, *CENTERS)}

        def in_order(terms: Collection[Term]) -> tuple[str, ...]:
            return tuple(name for term, name in places.items() if term in terms)

        deeds = self.related("deed")
        reveals = self.related("reveals")
        self.options: defaultdict[Term, dict[str, list[Option]]] = defaultdict(dict)
        for role, player, action in self.program.facts("option", 3):
            known = (deed for deed in deeds[action] if isinstance(deed, tuple) and deed[0] in VERBS)
            done = {Deed(verb, in_order(touched)) for verb, *touched in known}
            if player in places:
                option = Option(action, tuple(sorted(done)), in_order(reveals[action]))
                self.options[role].setdefault(places[player], []).append(option)
        self.roles = {text_of(name): Role(name, term, self) for term, name in self.program.facts("role", 2)}
        named = self.program.atoms("may_name", 3)
        self.targets = {
            (stage, player): tuple(other for other in players if (stage, name_term(player), name_term(other)) in named)
            for stage, player in product(("accuse", "vote"), players)
        }
        """By ("accuse" or "vote", player): whom they may name."""

    def related(self, predicate: str) -> defaultdict[Term, list[Any]]:
        found = defaultdict(list)
        for first, second in self.program.facts(predicate, 2):
            found[first].append(second)
        return found


cast_of = lru_cache(maxsize=16)(Cast)
