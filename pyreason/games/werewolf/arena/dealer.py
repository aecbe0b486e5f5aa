"""Draws a night by its odds, and gives each player what `asp/werewolf/observations.lp` says that they saw."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from pyreason.engine.terms import Function, Term, name_term, sort_key
from pyreason.errors import LogError
from pyreason.games.werewolf.arena.nights import Nights, OwnNight, is_night_entry
from pyreason.games.werewolf.events import Action, Deal, NightEvent, Waking
from pyreason.games.werewolf.roles import Option

_PREDICATES = {"dealt": 2, "holds": 2, "sees_at_start": 2, "hides": 1, "side": 2}
Seen = defaultdict[Term, list[Function]]
"""By the name of the term: its arguments."""


class Night(NamedTuple):
    world: int
    """Among the dealer's nights."""
    events: list[NightEvent]
    """Everyone's, in the order of the night."""
    sees: dict[str, list[Term]]
    """What players know that no entry can say."""
    dealt: dict[str, str]
    daybreak: dict[str, str]
    teams: dict[str, str]
    hiding: set[str]
    """Those who, for all they know, are against the village."""

    def of(self, player: str) -> OwnNight:
        events = tuple([event for event in self.events if event.player == player])
        return OwnNight(events, tuple(self.sees.get(player, ())), player in self.hiding)


class Dealer:
    def __init__(self, nights: Nights) -> None:
        program, self._game, self._table = nights.rulings.program, nights.rulings.game, nights.rulings.table
        self._atoms = tuple((name, *of) for name, arity in _PREDICATES.items() for of in program.atoms(name, arity))
        self._columns = nights.columns(self._atoms)
        self._ends = np.cumsum(nights.weights)
        self._players = {name_term(player): player for player in self._table.players}
        self._in_entries = {of for of in program.atoms("sees_at_start", 2) if is_night_entry(*of)}
        roles = {role.term: role for role in self._table.roles.values()}
        turns = sorted(program.facts("turn", 3), key=lambda turn: sort_key(turn[2]))
        self._turns = {turn: roles[role] for turn, role, _ in turns}
        self._before_looks = lru_cache(2048)(self._read)

    def deal(self, random: Random) -> Night:
        index = min(int(self._ends.searchsorted(random.random() * self._ends[-1], "right")), len(self._ends) - 1)
        night, turns = self._before_looks(index)
        actions = [event for player, turn, seen in turns for event in self._turn(player, turn, seen, random)]
        return night._replace(events=[*night.events, *actions])

    def _read(self, index: int) -> tuple[Night, list[tuple[str, Term, Seen]]]:
        """A night with only its deal for events, and who wakes in which turn to see what."""
        true: Seen = defaultdict(list)
        for row in (self._columns[:, index >> 6] >> np.uint64(index & 63) & np.uint64(1)).nonzero()[0].tolist():
            true[self._atoms[row][0]].append(self._atoms[row][1:])
        place, item = self._game.place_name, self._game.item_name
        seen: dict[Term, Seen] = {player: defaultdict(list) for player in self._players}
        more: dict[str, list[Term]] = {}
        for player, term in (of for of in true["sees_at_start"] if of[0] in seen):
            if (player, term) in self._in_entries:
                seen[player][term[0]].append(term[1:])
            else:
                more.setdefault(place(player), []).append(term)
        if blind := [name for player, name in self._players.items() if not seen[player]["dealt"]]:
            raise LogError(f"the rules do not show {blind[0]} their own card, which a strategy needs")
        events: list[NightEvent] = [Deal(place(player), item(own["dealt"][0][1])) for player, own in seen.items()]
        awake = {(of[0], player) for player, own in seen.items() for of in (*own["meeting"], *own["did"])}
        turns = [(place(who), turn, seen[who]) for turn in self._turns for who in seen if (turn, who) in awake]
        dealt, daybreak = ({place(at): item(card) for at, card in true[name]} for name in ("dealt", "holds"))
        teams = {place(player): item(team) for player, team in true["side"]}
        hiding = {place(player) for (player,) in true["hides"]}
        return Night(index, events, more, dealt, daybreak, teams, hiding), turns

    def _turn(self, player: str, turn: Term, seen: Seen, random: Random) -> Iterator[NightEvent]:
        if (turn,) in seen["meeting"]:
            yield Waking(player, tuple(name for other, name in self._players.items() if (other,) in seen["awake"]))
        possible = {action for when, action in seen["did"] if when == turn}
        options = self._turns[turn].options.get(player, ())
        if "nothing" in possible and options and options[0].deeds:
            yield Action(player, options[0].deeds[0].verb, ())
        # A world leaves looks open, so they are drawn here.
        elif options := [option for option in options if option.term in possible]:
            option = random.choice(options)
            cards = {at: card for when, action, at, card in seen["saw"] if when == turn and action == option.term}
            yield from self._actions(player, option, cards)

    def _actions(self, player: str, option: Option, cards: dict[Term, Term]) -> Iterator[Action]:
        looks = tuple(place for verb, places in option.deeds if verb == "look" for place in places)
        for verb, places in [("look", looks)] * bool(looks) + [deed for deed in option.deeds if deed.verb != "look"]:
            shown = [place for place in places if name_term(place) in cards and verb not in ("swap", "take")]
            if shown:
                names = tuple(self._game.item_name(cards[name_term(place)]) for place in shown)
                yield Action(player, verb, tuple(shown), names)
            if unseen := tuple(place for place in places if place not in shown):
                yield Action(player, verb, unseen)
