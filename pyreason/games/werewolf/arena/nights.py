"""The rules of one header, grounded once, and their answers in a set of nights, as columns."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Function, Term, name_term
from pyreason.engine.worlds import Bits, Worlds, unpack
from pyreason.games.werewolf.advice.ballots import Ballot, Outcome, Poll
from pyreason.games.werewolf.advice.bluffs import Bluffs, Standing
from pyreason.games.werewolf.advice.stories import all_claims, is_innocent
from pyreason.games.werewolf.arena.record import Records
from pyreason.games.werewolf.events import Claim, NightEvent
from pyreason.games.werewolf.facts import claim_term, part_facts
from pyreason.games.werewolf.game import table_of
from pyreason.model.game import Game

Truth = NDArray[np.bool_]
Singles = NDArray[np.float32]

_CACHE_BYTES = 96 << 20
_NEVER_SAID = 1e-18  # as in the engine, a weight of 0 makes a world unlikely, never impossible


def _log_of(weight: Function) -> float:
    return log(weight[1] / weight[2] or _NEVER_SAID)


class OwnNight(NamedTuple):
    """All that one player knows at daybreak."""

    events: tuple[NightEvent, ...]
    sees: tuple[Term, ...]
    """What `sees_at_start/2` gives them beyond those."""
    hiding: bool


def is_night_entry(player: Term, term: Term) -> bool:
    """Whether a log has words for this `sees_at_start/2`."""
    match term:
        case ("dealt", place, _):
            return bool(place == player)
        case ("meeting" | "awake", _) | ("did", _, _) | ("saw", _, _, _, _):
            return True
    return False


class Hearing:
    """For some claims: where each is true, and the weights that it would bring if it were made."""

    def __init__(self, game: Game[Any], claims: Sequence[Claim]) -> None:
        terms = {claim_term(table_of(game), claim): claim for claim in claims}
        facts: list[Term] = [(name, told) for told in terms for name in ("considered", "weighed")]
        program = game.setup.ground([*facts, *(fact for told in terms for fact in part_facts(told))])
        literals = [program.literal(("true", told)) for told in terms]
        self.rows = {claim: [row] for row, claim in enumerate(terms.values())}
        """Its truth, then its weights."""
        self.logs = [0.0] * len(literals)
        for weight, literal in program.atoms("weight", 3).items():
            if isinstance(tag := weight[0], tuple) and tag[1] in terms:
                self.rows[terms[tag[1]]].append(len(literals))
                self.logs.append(_log_of(weight))
                literals.append(literal)
        self.evaluator = Evaluator(program, literals)


class Rulings:
    """Everything that needs grounding, each part when it is first wanted."""

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.table = game, table_of(game)
        self.program = game.setup.ground(["simulated", *self.each_player("changed_role")])
        self.poll, self.records = Poll(game), Records(game)
        self.claims = lru_cache(None)(lambda player: dict.fromkeys(all_claims(self.table, player)))
        self.bluffs = lru_cache(None)(self._bluffs)
        self.evaluator = lru_cache(None)(self._evaluator)
        self._usual = lru_cache(None)(lambda player: Hearing(game, list(self.claims(player))))
        self._unusual = lru_cache(4096)(lambda claim: Hearing(game, [claim]))

    def _bluffs(self, player: str) -> Bluffs:
        claims = list(self.claims(player))
        return Bluffs(self.game, [claim for claim in claims if is_innocent(self.table, claim)] or claims)

    def _evaluator(self, atoms: tuple[Function, ...]) -> Evaluator:
        return Evaluator(self.program, [self.program.literal(atom) for atom in atoms])

    def hearing(self, claim: Claim) -> Hearing:
        return self._usual(claim.player) if claim in self.claims(claim.player) else self._unusual(claim)

    def each_player(self, predicate: str) -> tuple[Function, ...]:
        return tuple((predicate, name_term(player)) for player in self.table.players)

    def each_cell(self, predicate: str) -> tuple[Function, ...]:
        """By place, and then by role."""
        return tuple((predicate, place, item) for place in self.game.place_names for item in self.game.item_names)


class Cards(NamedTuple):
    """[place and role, night]."""

    dealt: Bits
    daybreak: Bits


class Nights:
    def __init__(self, rulings: Rulings, worlds: Worlds) -> None:
        self.rulings, self.worlds = rulings, worlds
        self.weights = np.ones(worlds.size) if worlds.weights is None else worlds.weights
        room = _CACHE_BYTES // worlds.size
        self.outcome = lru_cache(4 * room // len(rulings.table.players))(self._outcome)
        self.log_likelihood = lru_cache(room // 4)(self._log_likelihood)
        self.standing = lru_cache(None)(self._standing)
        self._heard = lru_cache(64)(lambda hearing: hearing.evaluator(worlds))

    def columns(self, atoms: tuple[Function, ...]) -> Bits:
        return self.rulings.evaluator(atoms)(self.worlds)

    @cached_property
    def cards(self) -> Cards:
        return Cards(*(self.columns(self.rulings.each_cell(predicate)) for predicate in ("dealt", "holds")))

    @cached_property
    def werewolves(self) -> Bits:
        return self.columns(self.rulings.each_player("werewolf"))

    @cached_property
    def villagers(self) -> Bits:
        """Who is on the village's team at daybreak."""
        return self.columns(tuple((*atom, "village") for atom in self.rulings.each_player("side")))

    @cached_property
    def log_changed_role(self) -> dict[str, Singles]:
        """What it weighs that a player has claimed two roles."""
        found = {}
        for player, tag in zip(self.rulings.table.players, self.rulings.each_player("changed_role"), strict=True):
            weights = [of for of in self.rulings.program.atoms("weight", 3) if of[0] == tag]
            columns = self.columns(tuple(("weight", *of) for of in weights))
            found[player] = self._sum([_log_of(of) for of in weights], columns)
        return found

    def truth(self, claim: Claim) -> Truth:
        hearing = self.rulings.hearing(claim)
        return unpack(self._heard(hearing)[hearing.rows[claim][0]], self.worlds.size)

    def is_true(self, claim: Claim, world: int) -> bool:
        hearing = self.rulings.hearing(claim)
        return bool(self._heard(hearing).item(hearing.rows[claim][0], world >> 6) >> (world & 63) & 1)

    def seeing(self, player: str, sees: Sequence[Term]) -> Truth:
        """The nights in which the player would see just this, beyond their entries."""
        me = name_term(player)
        seen = self.rulings.program.atoms("sees_at_start", 2)
        atoms = tuple(("sees_at_start", *of) for of in seen if of[0] == me and not is_night_entry(*of))
        alike = self.worlds.everything()
        for atom, column in zip(atoms, self.columns(atoms) if atoms else (), strict=True):
            alike &= column if atom[2] in sees else ~column
        return unpack(alike, self.worlds.size)

    def _log_likelihood(self, claim: Claim) -> Singles:
        hearing = self.rulings.hearing(claim)
        rows = hearing.rows[claim][1:]
        return self._sum([hearing.logs[row] for row in rows], self._heard(hearing)[rows])

    def _sum(self, logs: Sequence[float], columns: Bits) -> Singles:
        total = np.zeros(self.worlds.size, dtype=np.float32)
        for amount, column in zip(logs, columns, strict=True):
            total += unpack(column, self.worlds.size) * np.float32(amount)
        return total

    def _outcome(self, ballot: Ballot) -> Outcome:
        return self.rulings.poll.outcome(self.worlds, ballot)

    def _standing(self, player: str) -> Standing:
        return self.rulings.bluffs(player).standing(self.worlds)
