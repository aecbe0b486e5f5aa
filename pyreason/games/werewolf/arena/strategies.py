"""The built-in ways to play. Each can play any card, since the deal decides its side."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import Any, TypeVar

import numpy as np

from pyreason.arena.base import Strategy
from pyreason.errors import LogError
from pyreason.games.werewolf.advice.ballots import circle, led_by
from pyreason.games.werewolf.arena.beliefs import Belief
from pyreason.games.werewolf.arena.model_liar import model_claim
from pyreason.games.werewolf.arena.preferences import EVOLVED, Preferences
from pyreason.games.werewolf.arena.view import View
from pyreason.games.werewolf.events import DID_NOTHING, NOBODY, SOME_CENTER, Accusation, Claim, Vote
from pyreason.logs.names import Names
from pyreason.logs.words import listing

Option = TypeVar("Option")

_DIGITS = 6  # odds that differ by less are tied
_SURE_OF_MY_TEAM = 0.7
_OWN_MIND = 0.01  # settles a choice that the votes expected leave even


def best(options: Sequence[Option], score: Callable[[Option], Any], random: Random) -> Option:
    scores = [score(option) for option in options]
    top = max(scores)
    return random.choice([option for option, each in zip(options, scores, strict=True) if each == top])


class RandomPlayer(Strategy):
    """Tells any story of any village role, and votes for anyone."""

    def move(self, view: View) -> Claim | Accusation | Vote | None:
        if view.stage == "vote":
            return Vote(view.me, self.vote(view))
        if view.stage == "accuse":
            target = self.accuse(view) or (None if view.may_pass else self.vote(view))
            return Accusation(view.me, target) if target else None
        claim = self.claim(view) if view.round == 1 else self.revise(view)
        return claim if claim or view.may_pass else view.claims.get(view.me) or self.claim(view)

    def claim(self, view: View) -> Claim | None:
        role = view.random.choice(list(dict.fromkeys(claim.role for claim in view.bluffs)))
        return view.random.choice([claim for claim in view.bluffs if claim.role == role])

    def revise(self, view: View) -> Claim | None:
        return None

    def accuse(self, view: View) -> str | None:
        return None

    def vote(self, view: View) -> str:
        return view.random.choice(view.targets)


class Baseline(RandomPlayer):
    """The agents of Matt Eland's article. Their odds come from their own night alone, and claims only break ties."""

    def claim(self, view: View) -> Claim | None:
        if not view.hiding:
            return view.truth
        table, odds = view.table, view.odds(())
        held = odds.dealt[[table.players.index(other) for other in view.others]].sum(axis=0).round(_DIGITS)
        contested = dict(zip(table.cards, held.tolist(), strict=True))
        roles = list(dict.fromkeys(claim.role for claim in view.bluffs))
        role = best(roles, lambda role: -contested[role], view.random)
        return view.random.choice(view.common_knowledge.likeliest_stories(view.me, role))

    def vote(self, view: View) -> str:
        odds, claims = view.odds(()), view.claims

        def suspicion(other: str) -> tuple[float, int, int]:
            werewolf = round(odds.werewolves[other], _DIGITS)
            checked = [odds.certain.get(each) for each in _statements(view, claims[other])] if other in claims else []
            return -werewolf if view.hiding else werewolf, checked.count(False) - checked.count(True), -len(checked)

        return best(view.targets, suspicion, view.random)


def _statements(view: View, claim: Claim) -> list[tuple[str, str]]:
    """What a claim says of the deal, as (place, role). A center card checks out if it is anywhere in the center."""
    role, found = view.table.roles[claim.role], [(claim.player, claim.role)]
    for place, card in claim.parts:
        if place not in (claim.player, DID_NOTHING) and (card or role.meets & role.kinds):
            found.append((SOME_CENTER if view.table.is_center(place) or place == NOBODY else place, card or claim.role))
    return found


class ModelLiar(Baseline):
    """Claims exactly as the sheet's model of lying says, and votes as the baseline does."""

    def claim(self, view: View) -> Claim | None:
        return model_claim(view)


class Reasoner(RandomPlayer):
    """Weighs every claim, names the vote that is best for its team, and joins the others where that wins more."""

    def odds(self, view: View) -> Belief:
        return view.odds()

    def claim(self, view: View) -> Claim | None:
        return self.bluff(view) if view.hiding else view.truth

    def bluff(self, view: View) -> Claim:
        odds = self.odds(view)
        scores = (odds.safety + odds.borne_out / 100).round(_DIGITS)
        return view.bluffs[view.random.choice(np.flatnonzero(scores == scores.max()).tolist())]

    def revise(self, view: View) -> Claim | None:
        """A Werewolf who hears that its card was taken owns up: it is now on the village's side."""
        bluffing = view.hiding and view.claims.get(view.me) != view.truth
        return view.truth if bluffing and self.odds(view).village > _SURE_OF_MY_TEAM else None

    def accuse(self, view: View) -> str | None:
        """An accusation is taken for a promise to vote so. Those who have yet to speak may follow me."""
        odds, table, me = self.odds(view), view.table, view.me
        guesses = _guesses(view)

        def worth(other: str) -> float:
            chance = fmean([odds.wins(led_by(table, me, other, known)) for known in guesses])
            if other == view.others[0]:
                chance = max(chance, fmean([odds.wins(circle(table, known)) for known in guesses]))
            return chance + _OWN_MIND * odds.wins(led_by(table, me, other, {})) + self.leaning(view, other)

        return best(view.targets, lambda other: round(worth(other), _DIGITS), view.random)

    def vote(self, view: View) -> str:
        """As promised, unless another vote wins more, now that everyone has spoken."""
        odds, guesses = self.odds(view), _guesses(view)

        def worth(other: str) -> float:
            chance = fmean([odds.wins(led_by(view.table, view.me, other, known)) for known in guesses])
            return chance + _OWN_MIND * (other == view.accusations.get(view.me)) + self.leaning(view, other)

        return best(view.targets, lambda other: round(worth(other), _DIGITS), view.random)

    def leaning(self, view: View, other: str) -> float:
        return 0.0


def _guesses(view: View) -> list[dict[str, str]]:
    """The votes to expect from those whose turn to accuse has passed. One who kept silent may vote for anyone."""
    promised = {player: target for player, target in view.accusations.items() if player != view.me}
    spoken = view.order if view.stage == "vote" else view.order[: view.order.index(view.me)]
    silent = [player for player in spoken if player != view.me and player not in promised]
    turns = range(len(view.others)) if silent else [0]
    return [promised | {player: view.table.others(player)[turn] for player in silent} for turn in turns]


class Trapper(Reasoner):
    """A reasoner who, as a villager with a night to tell, may open with a lie and take it back in the last round.

    A Troublemaker names the wrong players, so that a Werewolf who thinks itself swapped owns up. Any other role hides,
    so that a Werewolf takes it for free. Knowing the trick, a trapper holds no changed story against anyone.
    """

    def __init__(self, rate: float = 0.5) -> None:
        if not (isinstance(rate, int | float) and 0 <= rate <= 1):
            raise LogError(f"a trapper's rate is a number from 0 to 1, not {rate}")
        self._rate = rate

    def odds(self, view: View) -> Belief:
        return view.odds(view.claims.values())

    def claim(self, view: View) -> Claim | None:
        truth = view.truth
        if view.hiding or not truth.parts or view.random.random() >= self._rate:
            return super().claim(view)
        unseen = not view.table.roles[truth.role].meets and not any(part.card for part in truth.parts)
        decoys = [
            claim
            for claim in view.bluffs
            if claim != truth and (claim.role == truth.role if unseen else not claim.parts)
        ]
        return view.random.choice(decoys or [truth])

    def revise(self, view: View) -> Claim | None:
        if view.hiding:
            return super().revise(view)
        last = view.round == view.common_knowledge.claim_rounds
        return view.truth if last and view.claims.get(view.me) != view.truth else None


class Bluffer(Reasoner):
    """A reasoner whose bluffs follow evolved preferences. A parameter such as `safety=4` replaces one."""

    def __init__(self, **changes: float) -> None:
        self.preferences: Preferences = EVOLVED.changed(changes)

    def bluff(self, view: View) -> Claim:
        scores = self.preferences.scores(view, self.odds(view))
        return view.random.choices(view.bluffs, np.exp(scores - scores.max()).tolist())[0]

    def leaning(self, view: View, other: str) -> float:
        claim = view.claims.get(other) if view.hiding else None
        return self.preferences.leaning(len(claim.parts)) if claim else 0.0


class Sides(Strategy):
    """One strategy for when the night leaves me with the village, and another for when it does not.

    A parameter such as `village_rate=0.2` or `wolves_safety=4` goes to that side's strategy.
    """

    def __init__(self, village: str | Strategy = "reasoner", wolves: str | Strategy = "baseline", **more: Any) -> None:
        parameters: dict[str, dict[str, Any]] = {"village": {}, "wolves": {}}
        for key, value in more.items():
            side, _, name = key.partition("_")
            if side not in parameters or not name:
                raise LogError(f"sides has no parameter {key}; it takes village, wolves, village_NAME and wolves_NAME")
            parameters[side][name] = value
        self._village, self._wolves = _side(village, parameters["village"]), _side(wolves, parameters["wolves"])

    def move(self, view: View) -> Any:
        return (self._wolves if view.hiding else self._village).move(view)


def _side(side: str | Strategy, parameters: dict[str, Any]) -> Strategy:
    if isinstance(side, Strategy):
        return side
    try:
        return STRATEGIES[Names("strategy", STRATEGIES).find(str(side))](**parameters)
    except TypeError:
        raise LogError(f"{side} does not take {listing(parameters)}") from None


STRATEGIES: dict[str, type[Strategy]] = {
    "random": RandomPlayer,
    "baseline": Baseline,
    "reasoner": Reasoner,
    "trapper": Trapper,
    "bluffer": Bluffer,
    "model": ModelLiar,
    "sides": Sides,
}
