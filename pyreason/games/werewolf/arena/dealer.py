"""Draws a night by its odds, and tells each player what the rules say they saw."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from pyreason.engine.terms import Function, Term, name_term, sort_key
from pyreason.games.werewolf.arena.nights import Nights
from pyreason.games.werewolf.events import Action, Deal, NightEvent, Waking
from pyreason.games.werewolf.roles import Option

_PREDICATES = {"dealt": 2, "holds": 2, "has_turn": 2, "may": 3, "sees_awake": 2, "lies": 3, "hides": 1, "side": 2}


class Night(NamedTuple):
    world: int
    """Among the dealer's nights."""
    events: list[NightEvent]
    """Everyone's, in the order of the night."""
    dealt: dict[str, str]
    daybreak: dict[str, str]
    teams: dict[str, str]
    hiding: set[str]
    """Those who, for all they know, are against the village."""


class Dealer:
    def __init__(self, nights: Nights) -> None:
        program, self._game, self._table = nights.rulings.program, nights.rulings.game, nights.rulings.table
        self._atoms = tuple((name, *of) for name, arity in _PREDICATES.items() for of in program.atoms(name, arity))
        self._columns = nights.columns(self._atoms)
        self._ends = np.cumsum(nights.weights)
        roles = {role.term: role for role in self._table.roles.values()}
        turns = sorted(program.facts("turn", 3), key=lambda turn: sort_key(turn[2]))
        self._turns = {turn: roles[role] for turn, role, _ in turns}
        self._before: dict[Term, Term] = dict(program.facts("before", 2))

    def deal(self, random: Random) -> Night:
        index = min(int(self._ends.searchsorted(random.random() * self._ends[-1], "right")), len(self._ends) - 1)
        true: defaultdict[Term, list[Function]] = defaultdict(list)
        for row in (self._columns[:, index >> 6] >> np.uint64(index & 63) & np.uint64(1)).nonzero()[0].tolist():
            true[self._atoms[row][0]].append(self._atoms[row][1:])
        place, item = self._game.place_name, self._game.item_name
        dealt, daybreak = ({place(at): item(card) for at, card in true[name]} for name in ("dealt", "holds"))
        events: list[NightEvent] = [Deal(player, dealt[player]) for player in self._table.players]
        for turn in self._turns:
            for player in (player for player, its in true["has_turn"] if its == turn):
                events += self._turn(place(player), turn, true, random)
        teams = {place(player): item(team) for player, team in true["side"]}
        return Night(index, events, dealt, daybreak, teams, {place(player) for (player,) in true["hides"]})

    def _turn(self, player: str, turn: Term, true: dict[Term, list[Function]], random: Random) -> Iterator[NightEvent]:
        role, term = self._turns[turn], name_term(player)
        if role.meets:
            seen = (other for other in self._table.players if (term, name_term(other)) in true["sees_awake"])
            yield Waking(player, tuple(seen))
        # A world leaves looks open, so they are drawn here.
        possible = {action for who, when, action in true["may"] if who == term and when == turn}
        if options := [option for option in role.options.get(player, ()) if option.term in possible]:
            cards = {at: card for time, at, card in true["lies"] if time == self._before[turn]}
            yield from self._actions(player, random.choice(options), cards)

    def _actions(self, player: str, option: Option, cards: dict[Term, Term]) -> Iterator[Action]:
        looks = tuple(place for verb, places in option.deeds if verb == "look" for place in places)
        for verb, places in [("look", looks)] * bool(looks) + [deed for deed in option.deeds if deed.verb != "look"]:
            seen = places if verb not in ("swap", "take") else ()
            yield Action(player, verb, places, tuple(self._game.item_name(cards[name_term(place)]) for place in seen))
