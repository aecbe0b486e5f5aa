"""What the other players know of the secret, and what they would hear of a move.

Their knowledge hangs on what they alone have seen. So some worlds are drawn from mine, and in each the log is replayed
as every rival heard it. They are taken to reason soundly from that, and to read nothing into anyone's choice of move.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyreason.advice.catalogue import Floats, Indices
from pyreason.advice.outlook import surprise
from pyreason.advice.prices import odds_of
from pyreason.analysis.sheet import Sheet
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import MADE_BY, PUT_OUT, TOLD, listener_fact, with_answers
from pyreason.engine.rules.outline import outline_of, sliced
from pyreason.engine.rules.vocabulary import ANSWER, HEARING, LOGGED, PART, PLAYER, SEES_AT_START, WORLD, in_use
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term, sort_key
from pyreason.engine.worlds import Bits, Worlds, group, unpack

_POOL = 1 << 17
_DRAWS = 64
_FEWEST_FITTING = 30


class Insight(NamedTuple):
    """Of each rival."""

    bits: Floats
    """What they have still to learn of the secret, on average."""
    knows: Floats
    """The odds that it is nothing."""
    any_knows: float


class _Pool(NamedTuple):
    """The worlds of the public header, or a sample of them."""

    worlds: Worlds
    secrets: Indices


class _Signals(NamedTuple):
    """One part of a move's answer: the ways in which it can be true and be heard."""

    answers: list[Term]
    columns: Bits
    heard: dict[Term, list[tuple[int, Term | None, Bits]]]
    """By listener: (an answer's place, what is heard of it, the worlds in which it is true and heard so)."""


class Rivals:
    def __init__(self, sheet: Sheet, me: Term, pool: _Pool) -> None:
        log, self._me, self._pool = sheet.log, me, pool
        self._rules, self._facts = log.game.written, log.game.setup.facts
        self._drawn = sheet.knowledge.draw(_DRAWS)
        out = {player for (_, player), p in odds_of(log.program, PUT_OUT, self._drawn).items() if p > 0.5}
        self.players: list[Term] = [each for (each,) in log.program.facts(*PLAYER) if each != me and each not in out]
        self._fitting = {player: self._at_start(player) for player in self.players}
        """By (drawn world, word): the worlds of the pool that the player would think possible."""
        movers = {step: who for (step, who), p in odds_of(log.program, MADE_BY, self._drawn).items() if p > 0.5}
        timeless = outline_of(self._rules).following([LOGGED]).isdisjoint({ANSWER, PART, *HEARING})
        self._history: tuple[Term, ...] = ()
        self._steps = 0
        for step, move, answer in sorted(log.program.facts(*LOGGED), key=lambda entry: entry[0]):
            self._fitting = self._after(move, movers.get(step), answer)
            self._steps += 1
            self._history += () if timeless else (("logged", step, move, answer),)
        self._places = {
            player: [np.flatnonzero(row) for row in unpack(fitting, pool.worlds.size)]
            for player, fitting in self._fitting.items()
        }
        self.now = self._insight(self._fitting)

    @classmethod
    def of(cls, sheet: Sheet, me: Term) -> "Rivals | None":
        """None if nobody else is in the game, or if a sample has too few of the worlds that they think possible."""
        game = sheet.log.game
        if (pool := _pool(game.written, game.setup.facts)) is None or not (rivals := cls(sheet, me, pool)).players:
            return None
        sizes = [len(places) for each in rivals._places.values() for places in each]
        return rivals if pool.worlds.complete or np.median(sizes) >= _FEWEST_FITTING else None

    def after(self, move: Term) -> Insight:
        """Once I have made this move."""
        return self._insight(self._after(move, self._me))

    def _at_start(self, player: Term) -> Bits:
        program = _grounded(self._rules, self._facts, ())
        seen = Evaluator(program, [lit for (who, _), lit in program.atoms(*SEES_AT_START).items() if who == player])
        columns, everything = seen(self._pool.worlds), self._pool.worlds.everything()
        views = unpack(seen(self._drawn), _DRAWS).T
        alike = (np.bitwise_and.reduce(np.where(view[:, None], columns, ~columns)) for view in views)
        return np.array([column & everything for column in alike])

    def _after(self, move: Term, mover: Term | None, logged: Term | None = None) -> dict[Term, Bits]:
        asked = (self._rules, self._facts, (*self._history, ("asked", move)))
        fitting, random = dict(self._fitting), np.random.default_rng(self._steps)
        mine = {logged, *(logged[1:] if isinstance(logged, tuple) and not logged[0] else ())}
        for drawn, pooled in zip(_signals(_grounded(*asked), self._drawn), _pooled_signals(*asked), strict=True):
            # Where a world allows several answers one is drawn, if possible from those that fit what I heard.
            odds = unpack(drawn.columns, _DRAWS) * (1 + random.random((len(drawn.answers), _DRAWS)))
            for place, heard, column in _as_heard(drawn, self._me, mover):
                odds[place] += 2 * unpack(column, _DRAWS) * (heard in mine)
            given = np.where(odds.any(axis=0), odds.argmax(axis=0), -1)
            for player in self.players:
                columns: dict[Term | None, Bits] = defaultdict(lambda: np.zeros_like(self._pool.worlds.everything()))
                for _, heard, column in _as_heard(pooled, player, mover):
                    columns[heard] |= column
                fitting[player] = fitting[player].copy()
                for place, heard, column in _as_heard(drawn, player, mover):
                    fitting[player][(given == place) & unpack(column, _DRAWS)] &= columns[heard]
        return fitting

    def _insight(self, fitting: dict[Term, Bits]) -> Insight:
        bits, weights = np.zeros((len(self.players), _DRAWS)), self._pool.worlds.weights
        for row, player in zip(bits, self.players, strict=True):
            for draw, places in enumerate(self._places[player]):
                left = places[fitting[player][draw].view(np.uint8)[places >> 3] >> (places & 7) & 1 > 0]
                masses = np.bincount(self._pool.secrets[left], None if weights is None else weights[left])
                row[draw] = surprise(masses / masses.sum()).sum() if len(left) else 0
        knows = bits < 1e-9
        return Insight(bits.mean(axis=1), knows.mean(axis=1), float(knows.any(axis=0).mean()))


def _as_heard(signals: _Signals, player: Term, mover: Term | None) -> Iterable[tuple[int, Term | None, Bits]]:
    if player != mover and player in signals.heard:
        return signals.heard[player]
    return zip(range(len(signals.answers)), signals.answers, signals.columns, strict=True)


def _signals(program: Program, worlds: Worlds) -> list[_Signals]:
    """Of the one move that was asked, part by part."""
    answers, told, evaluate = _answers_of(program)
    columns = evaluate(worlds)
    true, hearing = dict(zip(answers, columns, strict=False)), dict(zip(told, columns[len(answers) :], strict=True))
    listeners = [player for (player,) in program.facts("_seen_listener", 1)]
    found = []
    for part in sorted({part for part, _ in answers}, key=sort_key):
        own = [answer for each, answer in answers if each == part]
        rows = np.array([true[part, answer] for answer in own])
        found.append(_Signals(own, rows, {player: _heard(player, own, rows, hearing) for player in listeners}))
    return found


@lru_cache(maxsize=256)
def _answers_of(program: Program) -> tuple[list[tuple[Term, Term]], list[Function], Evaluator]:
    """Each (part, answer), each way to hear one, and what evaluates them all. Every later turn replays this move."""
    answers = {(("",), answer): literal for (_, answer), literal in program.atoms(*ANSWER).items()}
    answers |= {(part, answer): literal for (_, part, answer), literal in program.atoms(*PART).items()}
    told = program.atoms(*TOLD)
    return [*answers], [*told], Evaluator(program, [*answers.values(), *told.values()])


def _heard(
    player: Term, answers: Sequence[Term], rows: Bits, hearing: dict[Function, Bits]
) -> list[tuple[int, Term | None, Bits]]:
    ways: list[tuple[int, Term | None, Bits]] = []
    for place, (answer, row) in enumerate(zip(answers, rows, strict=True)):
        unheard = row
        for (listener, _, given, heard), column in hearing.items():
            if (listener, given) == (player, answer):
                ways.append((place, heard, row & column))
                unheard = unheard & ~column
        ways.append((place, None, unheard))
    return ways


@lru_cache(maxsize=256)
def _pooled_signals(rules: Rules, facts: tuple[Term, ...], asked: tuple[Term, ...]) -> list[_Signals]:
    pool = _pool(rules, facts)
    assert pool
    return _signals(_grounded(rules, facts, asked), pool.worlds)


@lru_cache(maxsize=256)
def _grounded(rules: Rules, facts: tuple[Term, ...], asked: tuple[Term, ...]) -> Program:
    players = [fact[1] for fact in facts if isinstance(fact, tuple) and fact[0] == "player"]
    listeners = map(listener_fact, players if in_use(rules, facts) & HEARING else ())
    answering = with_answers(rules, facts)
    needed = sliced(answering, {*WORLD, ANSWER, PART, TOLD}) if asked else answering
    return Setup(needed, facts).ground([*asked, *listeners])


@lru_cache(maxsize=4)
def _pool(rules: Rules, facts: tuple[Term, ...]) -> _Pool | None:
    program = _grounded(rules, facts, ())
    if (knowledge := reason(program)) is None:
        return None
    worlds = knowledge.columns(_POOL)
    secret = Evaluator(program, list(program.secret_atoms.values()))(worlds)
    return _Pool(worlds, group(unpack(secret, worlds.size))[1])
