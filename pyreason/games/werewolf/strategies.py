"""The built-in ways to play. Each can play any card, since the deal decides its side."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import groupby, takewhile
from math import isfinite, log
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pyreason.engine.terms import text_of
from pyreason.engine.worlds import Floats
from pyreason.errors import LogError
from pyreason.games.werewolf.events import CENTERS, DID_NOTHING, NOBODY, SOME_CENTER, Accusation, Claim, Part, Vote
from pyreason.games.werewolf.nights import Nights, Odds, circle, led_by
from pyreason.games.werewolf.roles import VILLAGE, WEREWOLF
from pyreason.games.werewolf.stories import Story, bluffs, is_vague, places_of
from pyreason.games.werewolf.table import WerewolfTable
from pyreason.games.werewolf.view import View
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import listing
from pyreason.play.host import Strategy

Option = TypeVar("Option")

_DIGITS = 6  # odds that differ by less are tied
_SURE_OF_MY_TEAM = 0.7
_OWN_MIND = 0.01  # settles a choice that the votes expected leave even
_LEANING = 0.02
_TRAITS = {"safety": 5, "borne_out": 2, "length": 1, "vague": 1, "frames": 1, "buries": 1}
"""What a bluffer sees in a story, each with its scale: odds differ less than counts do."""
EVOLVED_FILE = Path(__file__).with_name("bluffer.json")
"""Written by `python -m benchmarks.bluffer`."""
EVOLVED: dict[str, float] = json.loads(EVOLVED_FILE.read_bytes())


def _best(options: Iterable[Option], score: Callable[[Option], Any]) -> list[Option]:
    """All that tie for the highest score."""
    scores = {option: score(option) for option in options}
    top = max(scores.values())
    return [option for option in scores if scores[option] == top]


@lru_cache(64)
def _by_role(table: WerewolfTable, player: str) -> dict[str, list[Claim]]:
    claims = bluffs(table, player)
    return {role: list(own) for role, own in groupby(claims, lambda claim: claim.role)}


def _werewolves_shown(table: WerewolfTable, claim: Claim, in_center: bool) -> int:
    shown = [card for place, card in claim.parts if card and table.is_center(place) == in_center]
    return sum(WEREWOLF in table.roles[card].kinds for card in shown)


class RandomPlayer(Strategy):
    """Tells any story of any village role, and votes for anyone.

    Half the time it makes a move that a house rule adds, if there is one. Its subclasses do so only when they must.
    """

    def move(self, view: View) -> Claim | Accusation | Vote | str | None:
        if added := view.added_moves:
            forced = not (view.may_claim or view.targets)
            if forced or (type(self) is RandomPlayer and view.random.random() < 0.5):
                return view.random.choice(added)
        if view.stage == "vote":
            return Vote(view.me, self.vote(view))
        if view.stage == "accuse":
            target = self.accuse(view) or (None if view.may_pass else self.vote(view))
            return Accusation(view.me, target) if target else None
        claim = self.claim(view) if view.round == 1 else self.revise(view)
        return claim if claim or view.may_pass else view.claims.get(view.me) or self.claim(view)

    def claim(self, view: View) -> Claim | None:
        return view.random.choice(view.random.choice(list(_by_role(view.table, view.me).values())))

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
        role = view.random.choice(_safest_roles(view.table, view.me, view.odds(())))
        return view.random.choice(_likeliest_stories(view.common_knowledge.nights, view.me, role))

    def vote(self, view: View) -> str:
        odds = view.odds(())
        claims = view.claims

        def suspicion(other: str) -> tuple[float, int, int]:
            werewolf = round(odds.werewolves[other], _DIGITS)
            checked = list(map(odds.certain.get, _statements(view.table, claims[other]))) if other in claims else []
            return -werewolf if view.hiding else werewolf, checked.count(False) - checked.count(True), -len(checked)

        return view.random.choice(_best(view.targets, suspicion))


@lru_cache(256)
def _safest_roles(table: WerewolfTable, player: str, odds: Odds) -> list[str]:
    """The village roles that another player is least likely to have been dealt."""
    held = odds.dealt[[table.players.index(other) for other in table.others(player)]].sum(axis=0).round(_DIGITS)
    contested = dict(zip(table.cards, held, strict=True))
    return _best(_by_role(table, player), lambda role: -contested[role])


@lru_cache(256)
def _likeliest_stories(nights: Nights, player: str, role: str) -> list[Claim]:
    """Of those that show no Werewolf, the ones that someone dealt this role could most often tell truly."""
    claims = _by_role(nights.table, player)[role]
    plain = [claim for claim in claims if not any(_werewolves_shown(nights.table, claim, at) for at in (True, False))]
    odds = {claim: nights.worlds.odds(nights.verdicts(claim)[:1])[0] for claim in plain or claims}
    return [claim for claim, p in odds.items() if p >= max(odds.values()) * (1 - 1e-9)]


@lru_cache(4096)
def _statements(table: WerewolfTable, claim: Claim) -> list[tuple[str, str]]:
    """What a claim says of the deal, as (place, role). A center card checks out if it is anywhere in the center."""
    role = table.roles[claim.role]
    found = [(claim.player, claim.role)]
    for place, card in claim.parts:
        if place not in (claim.player, DID_NOTHING) and (card or role.meets & role.kinds):
            found.append((SOME_CENTER if table.is_center(place) or place == NOBODY else place, card or claim.role))
    return found


class ModelLiar(Baseline):
    """Claims as the model of lying says, and votes as the baseline does.

    `lying.lp` only weighs claims and this only draws them, so each checks the other.
    """

    def claim(self, view: View) -> Claim | None:
        rates = view.common_knowledge.rates
        roles = view.table.roles
        truth = view.truth
        if view.random.random() >= rates["wolves" if view.hiding else "villagers"]:
            return truth
        role = _draw(view, view.common_knowledge.bluff_shares)
        seen = truth.parts[-1].card if roles[truth.role].term == WEREWOLF else None
        if seen and roles[seen].team == roles[role].team == VILLAGE and view.random.random() < rates["safe"]:
            role = seen
        return Claim(view.me, role, _story(view, role))


def _draw(view: View, shares: Mapping[str, int]) -> str:
    return view.random.choices(list(shares), list(shares.values()))[0]


def _story(view: View, name: str) -> Story:
    role = view.table.roles[name]
    story: Story = ()
    if role.meets:
        fellow = view.random.choice([*view.others, *[NOBODY] * len(CENTERS)])
        story = (Part(fellow),)
        if role.acts_alone and fellow != NOBODY:
            return story
    declines = view.common_knowledge.rates["declines"]
    if role.may_decline and declines and view.random.random() < declines:
        return (*story, Part(DID_NOTHING))
    if options := role.options.get(view.me):
        option = view.random.choice(options)
        shares = {card: view.common_knowledge.story_shares[name, card] for card in view.table.cards}
        story += tuple(Part(at, _draw(view, shares) if at in option.revealed else None) for at in places_of(option))
    copied = story[-1].card if role.copies else None
    return story + _story(view, copied) if copied else story


class Reasoner(RandomPlayer):
    """Weighs every claim, names the vote that is best for its team, and joins the others where that wins more."""

    def odds(self, view: View) -> Odds:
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
        odds = self.odds(view)
        table = view.table
        me = view.me
        guesses = _guesses(view)

        def worth(other: str) -> float:
            chance = odds.wins(*[led_by(table, me, other, known) for known in guesses])
            if other == view.others[0]:
                chance = max(chance, odds.wins(*[circle(table, known) for known in guesses]))
            return chance + _OWN_MIND * odds.wins(led_by(table, me, other, {}))

        return self._pick(view, worth)

    def vote(self, view: View) -> str:
        """As promised, unless another vote wins more, now that everyone has spoken."""
        odds = self.odds(view)
        guesses = _guesses(view)
        promised = view.accusations.get(view.me)

        def worth(other: str) -> float:
            chance = odds.wins(*[led_by(view.table, view.me, other, known) for known in guesses])
            return chance + _OWN_MIND if other == promised else chance

        return self._pick(view, worth)

    def _pick(self, view: View, worth: Callable[[str], float]) -> str:
        best = _best(view.targets, lambda other: round(worth(other) + self.leaning(view, other), _DIGITS))
        return view.random.choice(best)

    def leaning(self, view: View, other: str) -> float:
        return 0.0


def _guesses(view: View) -> list[dict[str, str]]:
    """The votes to expect from those whose turn to accuse has passed. One who kept silent may vote for anyone."""
    promised = {player: target for player, target in view.accusations.items() if player != view.me}
    spoken = view.order if view.stage == "vote" else takewhile(view.me.__ne__, view.order)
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

    def odds(self, view: View) -> Odds:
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
    """A reasoner who picks each bluff with odds in proportion to e to the power of its score.

    A parameter such as `safety=4` replaces one evolved preference: for a trait of a story, for claiming a role, or,
    with `quiet`, for voting against whoever said least.
    """

    def __init__(self, **changes: float) -> None:
        for name, weight in changes.items():
            if not (isinstance(weight, int | float) and isfinite(weight)):
                raise LogError(f"the preference {name} needs a number, not {weight}")
        self.preferences = EVOLVED | {name.lower(): weight for name, weight in changes.items()}

    def bluff(self, view: View) -> Claim:
        roles = {name: text_of(role.term) for name, role in view.table.roles.items()}
        known = {*EVOLVED, *roles.values()}
        if strange := self.preferences.keys() - known:
            raise unknown("preference", min(strange), sorted(known))
        odds = self.odds(view)
        stories = _by_role(view.table, view.me)
        # A role with many stories is no likelier for that.
        likings = [self.preferences.get(roles[role], 0.0) - log(len(own)) for role, own in stories.items()]
        scores = np.repeat(likings, list(map(len, stories.values())))
        for trait, values in zip(_TRAITS, (odds.safety, odds.borne_out, *_traits(view.table, view.me)), strict=True):
            scores += self.preferences[trait] * _TRAITS[trait] * values
        return view.random.choices(view.bluffs, np.exp(scores - scores.max()).tolist())[0]

    def leaning(self, view: View, other: str) -> float:
        claim = view.claims.get(other) if view.hiding else None
        return -_LEANING * self.preferences["quiet"] * len(claim.parts) if claim else 0.0


@lru_cache(64)
def _traits(table: WerewolfTable, player: str) -> Floats:
    """Of each bluff: its length, whether it is vague, and the Werewolves it shows at the table and in the center."""
    rows = [
        (len(claim.parts), is_vague(claim), *(_werewolves_shown(table, claim, center) for center in (False, True)))
        for claim in bluffs(table, player)
    ]
    return np.transpose(rows)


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
        self._village = _side(village, parameters["village"])
        self._wolves = _side(wolves, parameters["wolves"])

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
