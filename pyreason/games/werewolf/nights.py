"""The rules' answers in many nights at once, as columns, and the odds that one player draws from them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import product
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.rules.files import made_rules
from pyreason.engine.rules.vocabulary import HOLDS, SEES_AT_START
from pyreason.engine.terms import Function, Term, name_term, parse, show
from pyreason.engine.worlds import Bits, Floats, Indices, Truth, Worlds, unpack
from pyreason.games.werewolf.events import CENTERS, DID_NOTHING, SOME_CENTER, Claim, Part
from pyreason.games.werewolf.game import Werewolf, claim_term, part_facts
from pyreason.games.werewolf.stories import all_claims, bluffs
from pyreason.games.werewolf.table import WerewolfTable

Ballot = tuple[str, ...]
"""Whom each player votes for, in seat order."""

_VERDICTS = ("true", "exposed", "borne_out")
_OPEN_VOTES = made_rules(
    "the open votes",
    ["{ detail(voted(P, T)) } :- asked(vote(P, T)).", "true_now(voted(P, T)) :- detail(voted(P, T))."],
)
_RECORDED = (SEES_AT_START, ("dealt", 2), HOLDS, ("side", 2))
_CACHE_BYTES = 96 << 20
_NEVER_SAID = 1e-18  # as in the engine, a weight of 0 makes a world unlikely, never impossible


def against(table: WerewolfTable, target: str, known: Mapping[str, str]) -> Ballot:
    """Everyone whose vote is not `known` votes for the target, who votes for the next player."""
    votes = {target: table.others(target)[0], **known}
    return tuple([votes.get(player, target) for player in table.players])


def led_by(table: WerewolfTable, me: str, target: str, known: Mapping[str, str]) -> Ballot:
    """I vote for the target, and so does everyone whose vote is not `known`. The target votes back at me."""
    return against(table, target, {target: me, **known, me: target})


def circle(table: WerewolfTable, known: Mapping[str, str]) -> Ballot:
    """Everyone whose vote is not `known` votes for the next player, which spares them all."""
    return tuple([known.get(player) or table.others(player)[0] for player in table.players])


def in_night(columns: Bits, night: int) -> NDArray[Any]:
    """Not 0 for each column that is true in that night."""
    return columns.view(np.uint8)[..., night >> 3] & 1 << (night & 7)


@cache
def choice_in(term: Term) -> Function | None:
    """The turn and the action, if a player sees this term only by making that choice at night."""
    match term:
        case ("did", turn, action) | ("saw", turn, action, _, _):
            return turn, action
    return None


@lru_cache(1024)
class _Hearing:
    """Some claims of one player, grounded together as if each had been made."""

    def __init__(self, game: Werewolf, claims: frozenset[Claim]) -> None:
        terms = {claim_term(game.table, claim): claim for claim in sorted(claims, key=game.write)}
        facts: list[Term] = []
        for told, claim in terms.items():
            facts += [("floated", told), ("weighed", told), ("changed_role", told[1]), *part_facts(told)]
            if Part(DID_NOTHING) in claim.parts:
                facts.append(("open_to_decline", told[1]))
        program = game.setup.catalogue(facts)
        literals = [program.literal((verdict, told)) for told in terms for verdict in _VERDICTS]
        self.first_rows = {claim: len(_VERDICTS) * at for at, claim in enumerate(terms.values())}
        self.weights: defaultdict[Claim | None, list[tuple[int, float]]] = defaultdict(list)
        """The row and the logarithm of each weight on a claim. Those under None are on a change of role."""
        for name, literal in program.named("weight").items():
            start, numerator, denominator = name[:-1].rsplit(",", 2)
            tag = parse(start.partition("(")[2])  # many weights share a tag, and a whole atom is slow to parse
            if isinstance(tag, tuple) and (tag[0] == "changed_role" or tag[1] in terms):
                amount = log(int(numerator) / int(denominator) or _NEVER_SAID)
                self.weights[terms.get(tag[1])].append((len(literals), amount))
                literals.append(literal)
        self.evaluator = Evaluator(program, literals)


@lru_cache(64)
def _at_the_vote(game: Werewolf, *atoms: Function) -> Evaluator:
    """Of these atoms, with every vote left open as a part of the world."""
    asked = (("asked", ("vote", *pair)) for pair in product(game.table.terms, repeat=2))
    program = replace(game.setup, rules=game.rules.plus(_OPEN_VOTES)).catalogue(asked)
    return Evaluator(program, [program.literal(atom) for atom in atoms])


@lru_cache(8)
def _recorder(game: Werewolf) -> tuple[list[Function], Evaluator]:
    """The atoms that tell what the players saw, the cards and the teams, and an evaluator of them."""
    setup = replace(game.setup, rules=replace(game.rules, on_request=frozenset()))
    program = setup.catalogue(["simulated"])  # release 2's observations.lp waits for this fact
    atoms = {(name, *of): literal for name, arity in _RECORDED for of, literal in program.atoms(name, arity).items()}
    return list(atoms), Evaluator(program, list(atoms.values()))


class Nights:
    """A listing or a sample of nights. Each column is worked out when it is first wanted."""

    def __init__(self, game: Werewolf, worlds: Worlds, claims: Collection[Claim] = ()) -> None:
        """If the `claims` that will be asked about are given, no others are grounded."""
        self.game = game
        self.table = game.table
        self.worlds = worlds
        self.weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights
        self._claims = frozenset(claims)
        room = _CACHE_BYTES // worlds.size
        self.players = cache(self._players)
        self.cards = cache(self._cards)
        self.bluffs = cache(self._bluffs)
        self.winners = lru_cache(8 * room // len(self.table.players))(self._winners)
        self.log_likelihood = lru_cache(room // 4)(self._log_likelihood)
        self.verdicts = lru_cache(4096)(self._verdicts)
        self._heard = lru_cache(64)(lambda hearing: hearing.evaluator(worlds))

    def _of_players(self, predicate: str, *rest: Term) -> Evaluator:
        return _at_the_vote(self.game, *[(predicate, player, *rest) for player in self.table.terms])

    def _players(self, predicate: str, *rest: Term) -> Bits:
        """A column for each seat, as in `players("side", "village")`."""
        return self._of_players(predicate, *rest)(self.worlds)

    def _cards(self, predicate: str) -> Bits:
        """The columns of `dealt/2` or `holds/2`, by place and role."""
        places = self.game.place_names
        columns = _at_the_vote(self.game, *product([predicate], places, self.game.item_names))(self.worlds)
        return columns.reshape(len(places), len(self.table.cards), -1)

    def _winners(self, ballot: Ballot) -> Bits:
        """A column for each seat, once this ballot is added to every night."""
        worlds = self.worlds
        votes = (("detail", ("voted", *pair)) for pair in zip(self.table.terms, map(name_term, ballot), strict=True))
        rows = {**worlds.rows, **dict.fromkeys(map(show, votes), len(worlds.bits))}
        voted = replace(worlds, rows=rows, bits=np.vstack([worlds.bits, worlds.everything()]))
        return self._of_players("final_winner")(voted)

    @cached_property
    def _record(self) -> tuple[list[Function], Bits]:
        atoms, evaluator = _recorder(self.game)
        return atoms, evaluator(self.worlds)

    def record_of(self, night: int) -> list[Function]:
        """The true atoms of `sees_at_start/2`, `dealt/2`, `holds/2` and `side/2`."""
        atoms, columns = self._record
        return [atoms[at] for at in in_night(columns, night).nonzero()[0].tolist()]

    def seeing(self, player: Term, sees: Collection[Term]) -> Bits:
        """The nights in which the player could have seen just this. It says nothing of looks that they did not take."""
        alike = self.worlds.everything()
        for (name, who, term), column in zip(*self._record, strict=True):
            if who == player and name == "sees_at_start" and (term in sees or not choice_in(term)):
                alike &= column if term in sees else ~column
        return alike

    def _hearing(self, claim: Claim) -> _Hearing:
        """A whole story is grounded with all its player's others, and any other claim alone."""
        whole = all_claims(self.table, claim.player)
        return _Hearing(self.game, self._claims or frozenset(whole if claim in whole else [claim]))

    def _verdicts(self, claim: Claim) -> Bits:
        """Three columns: where the claim is true, where it is exposed, and where it is borne out (`exposure.lp`)."""
        hearing = self._hearing(claim)
        columns: Bits = self._heard(hearing)[hearing.first_rows[claim] :]
        return columns[: len(_VERDICTS)]

    def _bluffs(self, player: str) -> Bits:
        """The same three, for each of this player's bluffs."""
        return np.stack([self.verdicts(claim) for claim in bluffs(self.table, player)], axis=1)

    def _log_likelihood(self, claim: Claim, changed_role: bool = False) -> NDArray[np.float32]:
        """What the model of lying makes of this claim in each night, and of its maker's having claimed two roles."""
        hearing = self._hearing(claim)
        weights = hearing.weights[claim] + (hearing.weights[None] if changed_role else [])
        truth = unpack(self._heard(hearing)[[row for row, _ in weights]], self.worlds.size)
        amounts = np.array([amount for _, amount in weights], dtype=np.float32)
        total: NDArray[np.float32] = np.einsum("r,rw->w", amounts, truth)
        return total


class Odds:
    """What one player's belief says of the cards and the vote."""

    def __init__(self, nights: Nights, me: str, weights: Floats, among: Indices | None = None) -> None:
        """There is a weight for each of the nights, or else for those whose indices are `among`."""
        if among is None:
            among = np.flatnonzero(weights)
            weights = weights[among]
        self._nights = nights
        self._me = me
        self._among = among
        self._weights = weights / weights.sum()
        self._seat = nights.table.players.index(me)
        self._bytes = among >> 3
        self._bits = (1 << (among & 7)).astype(np.uint8)
        self._wins: dict[Ballot, float] = {}

    def after(self, claims: Sequence[tuple[Claim, bool]]) -> "Odds":
        """With the weights of these claims on top, each given with whether its maker has changed role."""
        logs = np.zeros(len(self._among))
        for claim in claims:
            logs += self._nights.log_likelihood(*claim).take(self._among)
        return Odds(self._nights, self._me, self._weights * np.exp(logs - logs.max()), self._among)

    def _truth(self, columns: Bits) -> Truth:
        truth: Truth = columns.view(np.uint8).take(self._bytes, axis=-1) & self._bits != 0
        return truth

    def of(self, columns: Bits) -> Floats:
        # This is not left to BLAS, whose sums vary with its threads.
        odds: Floats = np.einsum("...w,w->...", self._truth(columns), self._weights)
        return odds

    @cached_property
    def werewolves(self) -> dict[str, float]:
        """That each player is a Werewolf at daybreak."""
        return dict(zip(self._nights.table.players, self.of(self._nights.players("werewolf")).tolist(), strict=True))

    @cached_property
    def village(self) -> float:
        """That I am on the village's team at daybreak."""
        return float(self.of(self._nights.players("side", "village")[self._seat]))

    @cached_property
    def daybreak(self) -> Floats:
        """By place and role, in the order of `table.places` and `table.cards`."""
        return self.of(self._nights.cards("holds"))

    @cached_property
    def dealt(self) -> Floats:
        return self.of(self._nights.cards("dealt"))

    @cached_property
    def certain(self) -> dict[tuple[str, str], bool]:
        """For each (place, role) that is settled either way: whether it was dealt so. A place may be "center"."""
        dealt = self._truth(self._nights.cards("dealt"))
        dealt = np.concatenate([dealt, dealt[None, -len(CENTERS) :].any(axis=1)])
        table = self._nights.table
        cells = product((*table.places, SOME_CENTER), table.cards)
        states = zip(cells, np.ravel(dealt.any(axis=2)), np.ravel(dealt.all(axis=2)), strict=True)
        return {cell: bool(always) for cell, ever, always in states if ever == always}

    def wins(self, *ballots: Ballot) -> float:
        """That I win, if the players vote as in one of these, each as likely."""
        for ballot in ballots:
            if ballot not in self._wins:
                self._wins[ballot] = float(self.of(self._nights.winners(ballot)[self._seat]))
        return sum(map(self._wins.__getitem__, ballots)) / len(ballots)

    @cached_property
    def safety(self) -> Floats:
        """For each of `View.bluffs`: that no honest player's own card gives it the lie."""
        return 1 - self.of(self._nights.bluffs(self._me)[1])

    @cached_property
    def borne_out(self) -> Floats:
        """For each of `View.bluffs`: that the cards in its story were dealt as it says."""
        return self.of(self._nights.bluffs(self._me)[2])
