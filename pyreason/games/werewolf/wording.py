"""Werewolf in words: arguments about the deal and the night, and the words that people mix up in a log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pyreason.analysis.argument.claims import ArgumentStep, Claim, Fact
from pyreason.analysis.slips import Confusion, Slip, Slips
from pyreason.analysis.wording import Wording, clauses, grouped, number
from pyreason.engine.terms import Term, show, sort_key
from pyreason.games.werewolf.events import CENTERS, Action, WerewolfEvent
from pyreason.games.werewolf.findings import DECLINES_HINT, fits_if_someone_declined
from pyreason.games.werewolf.game import Werewolf
from pyreason.logs.words import listing
from pyreason.model.log import Entry

DOES = "does/3"
_VERBS = {
    "look": ("look at", "looked at"),
    "rob": ("rob", "robbed"),
    "swap": ("swap", "swapped"),
    "take": ("take", "took"),
    "copy": ("copy", "copied"),
}
_FOLLOW = "follow the cards through the night"


class WerewolfWording(Wording):
    world = "night"
    also_speaks_of = (("does", 3),)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(name for name in super()._names if name[:-1] not in CENTERS)

    def _deed(self, item: Term, past: bool) -> str:
        match item:
            case ("", _, action):
                return self._deed(action, past)
            case "nothing":
                return "did nothing" if past else "decline"
            case ("both", ("look", first), ("look", second)):
                return f"{_VERBS['look'][past]} {self.place(first)} and {self.place(second)}"
            case ("both", first, second):
                return f"{self._deed(first, past)} and {self._deed(second, past)}"
            case (str(verb), *places) if verb in _VERBS:
                return f"{_VERBS[verb][past]} {' with '.join(map(self.place, places))}"
        return f"{'chose' if past else 'choose'} {show(item)}"

    def _turn(self, item: Term, true: bool) -> str:
        """One deed can be done in several turns, so that to deny it, or where roles are copied, it takes the turn."""
        match item:
            case ("", ("copy", role), _):
                return f" as a copied {self.item(role)}"
            case ("", role, _) if ("copy", role) in self._times:
                return f" as the real {self.item(role)}"
            case ("", role, _) if not true:
                return f" as the {self.item(role)}"
        return ""

    @cached_property
    def _times(self) -> dict[Term, tuple[Any, ...]]:
        return {turn: sort_key(time) for turn, _, time in self.log.program.facts("turn", 3)}

    def predicate(self, grid: str, items: Sequence[Term], true: bool, several: bool, last: str) -> str:
        if grid == DOES:
            turns = grouped(items, lambda item: self._turn(item, true)).items()
            deeds = [listing((self._deed(item, past=true) for item in own), last) + turn for turn, own in turns]
            return ("" if true else "did not ") + clauses(deeds, last)
        if grid == "dealt":
            return f"{'were' if several else 'was'} {'' if true else 'not '}dealt {self.items(items, last)}"
        verb = ("end" if true else "do not end") if several else ("ends" if true else "does not end")
        return f"{verb} the night as {self.items(items, last)}"

    def is_obvious(self, claim: Claim) -> bool:
        """One card a place, one action a turn, one holder of a single card, and no action without its card."""
        if claim.ceiling == 1 and len(claim.grids) == 1:
            return claim.is_shipped and 1 in (len(claim.places), len(claim.items))
        return claim.is_shipped and _ties(claim, DOES)

    def rule(self, claim: Claim) -> str | None:
        grids = claim.grids
        place = self.place(claim.places[0])
        if claim.amount == 1 and len(claim.places) == len(grids) == 1 and DOES not in grids:
            return f"{place} {'was dealt' if 'dealt' in grids else 'ends the night with'} one card"
        if claim.amount and claim.exact and grids == {"dealt"} and len(claim.items) == 1:
            return f"the deck has {number(claim.amount)} {self.items(claim.items)} card{'s' * (claim.amount > 1)}"
        if _ties(claim, "holds"):
            return f"no role in play moves {place}'s card"
        if "holds" in grids:
            return _FOLLOW
        return "each player acts once, as the role that they were dealt" if DOES in grids else None

    def _follows_cards(self, claim: Claim) -> bool:
        return bool(claim.facts) and self.rule(claim) == _FOLLOW

    def reasons(self, claims: Sequence[Claim], restate: bool = True) -> tuple[str, str]:
        """Following the cards is something to do, not something that is so, and takes the other rules in."""
        if not any(claim.is_shipped and self._follows_cards(claim) for claim in claims):
            return super().reasons(claims, restate)
        said, by = super().reasons([claim for claim in claims if not claim.is_shipped], restate)
        return f"{said}. {_FOLLOW.capitalize()}" if said else _FOLLOW, by

    def follows(self, step: ArgumentStep) -> str:
        if any(map(self._follows_cards, step.claims)):
            # As one would tell it: the deal, and then the night in its order.
            step = replace(step, premises={fact: step.premises[fact] for fact in sorted(step.premises, key=self._time)})
            if len(step.conclusion) == 1 and len(step.lines) <= 1 and (trail := self._trail(step)):
                return trail
        return super().follows(step)

    def _time(self, fact: Fact) -> tuple[Any, ...]:
        return self._times.get(fact.item[1], ()) if fact.grid == DOES and isinstance(fact.item, tuple) else ()

    def _trail(self, step: ArgumentStep) -> str | None:
        """A card's way to where it ends, move by move, from the deal or from where an entry saw it.

        None unless the premises hold all of that way.
        """
        grid, place, card, true = step.conclusion[0]
        if grid != "holds" or not true:
            return None
        rest = dict(step.premises)
        moves: list[str] = []
        origins = {(*action, to): origin for *action, origin, to in self.log.program.facts("moves", 4)}
        for fact in reversed(list(rest)):
            said = self.facts([fact], step.premises)
            if origin := origins.get((*_action(fact), place)):
                moves.insert(0, f"{said}, which moved that card to {self.place(place)}")
                place = origin
                del rest[fact]
            if self._saw(step.lines[0], fact, place, card) if step.lines else fact == ("dealt", place, card, True):
                rest.pop(fact, None)
                if step.lines:
                    said = f"by {self.cited(step.claims)}, {self.place(place)} had the {self.item(card)}"
                since = f", since {self.premises(rest)}" if rest else ""
                still = f"no {'other ' if moves else ''}move can change that{since}"
                later = (f"then {move}" for move in moves[1:])
                return self.sentences(said, *moves[:1], *later, still, f"so {self.facts(step.conclusion)}")
        return None

    def _saw(self, line: int, fact: Fact, place: Term, card: Term) -> bool:
        """Whether this is the action in which, by the entry on that line, that card was seen in that place."""
        event = self.log.entry(line).event
        action = _action(fact)
        if not (action and isinstance(event, Action) and event.player == self.place(fact.place)):
            return False
        seen = dict(zip(event.places, event.cards, strict=False)).get(self.place(place))
        return seen == self.item(card) and (action[1], place) in self.log.program.atoms("reveals", 2)

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        rows = []
        for place, own in grouped(facts, lambda fact: fact.place).items():
            by_grid = grouped(own, lambda fact: fact.grid)
            dealt, held = (self.items([fact.item for fact in by_grid.get(grid, ())]) for grid in ("dealt", "holds"))
            deeds = [self._deed(fact.item, past=True) for fact in by_grid.get(DOES, ())]
            story = [f"dealt {dealt}", *deeds] if dealt != held else deeds
            rows.append((self.place(place), f"{held} ({', '.join(story)})" if story else held))
        return rows


def _ties(claim: Claim, grid: str) -> bool:
    """Whether it ties the card that one place was dealt to one other fact about that place."""
    return claim.least == len(claim.places) == 1 and len(claim.facts) == 2 and claim.grids == {"dealt", grid}


def _action(fact: Fact) -> list[Term]:
    """[player, action], if the fact says that one was done."""
    return [fact.place, fact.item[2]] if fact.grid == DOES and fact.true and isinstance(fact.item, tuple) else []


class WerewolfSlips(Slips):
    """A role, a place or a companion in the night; a card in the header."""

    game: Werewolf

    def confusions(self, event: WerewolfEvent) -> Iterator[Confusion]:
        table = self.game.table
        yield from (Confusion(words, 1, "(?<= ){}") for words in (table.cards, table.players, CENTERS))
        yield Confusion(table.players, 0.5, "(?<=wakes with )", "with {meant} as well", "{}, ")
        yield Confusion([*table.players, "nobody"], 1, "(?<=wakes with ).+", "with {meant}, not {typed}")

    def of_header(self, clash: Sequence[Entry[WerewolfEvent]], claims: Sequence[Claim]) -> Iterator[Slip]:
        """A role that was seen once too often may be missing from the list."""
        cards = self.game.table.cards
        seen = [
            role for role in cards if any(role in self.game.write(each.event) for each in clash if each.is_games_own)
        ]
        roles = Confusion(cards, 0.3 / len(cards), change="one more {meant} is in play, and one {typed} fewer")
        return roles.in_header("roles", Counter(cards).elements(), seen)

    def hints(self) -> Iterator[str]:
        if fits_if_someone_declined(self.log):
            yield f"The clash rests on everyone having acted at night. {DECLINES_HINT}"
