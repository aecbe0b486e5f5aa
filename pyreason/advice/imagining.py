"""Games that a player can imagine: a world drawn from their own belief, with what every seat has seen in it.

Nothing here is given the true world, so nothing that is worked out from it can depend on that.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from operator import mul
from random import Random
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np

from pyreason.advice.catalogue import Floats
from pyreason.advice.outlook import surprise
from pyreason.engine.question import positions
from pyreason.engine.rules.history import IN_PLAY
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import ANSWER, CHANCE, GOALS, HEARING, HOLDS, LOGGED, PART, SECRET
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.model.log import Log
from pyreason.play.belief import Belief, Window
from pyreason.play.host import Host
from pyreason.play.listing import Rows, union
from pyreason.play.referee import Referee
from pyreason.play.ruling import Ruling
from pyreason.play.state import Seat, State
from pyreason.play.translation import Step

_WORK = 2_500
"""In simulated moves, times 4 for each step of effort."""
_WORK_WITH_BELIEFS, _WORK_OF_A_GROUNDING = 6, 150
_USUAL_LENGTH = 10
_RECORDED = ("_becomes_true", 1)
_FAR = 64.0
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Scene(NamedTuple):
    """One way in which the game may stand."""

    bits: int
    history: Sequence[Step]
    seen: Sequence[Sequence[Step]]
    """The history as each seat saw it."""
    sights: Sequence[tuple[Term, ...]]
    """What each seat saw at the start."""
    windows: Sequence[Window]
    """What each seat thinks possible. Empty unless the seats are given beliefs."""


class Imagination:
    """Its work is counted and not timed, so that results repeat. Raises OutOfBudgetError once that is spent."""

    def __init__(self, belief: Belief, log: Log, effort: int, with_beliefs: bool) -> None:
        self._belief = belief
        self.referee = referee = belief.referee
        self._host = cast(Host, belief.referee.game)
        self.me = self._host.me(log) or self._host.seats[0]
        self.seat = referee.seats[self.me]
        self.work = _WORK << 2 * effort
        self._changing = bool(referee.words.allowed)
        self._cumulative = belief.weights().cumsum()
        self.with_beliefs = with_beliefs
        self.has_goals = bool(GOALS & outline_of(log.game.written).defined)
        following = outline_of(log.game.written).following([LOGGED])
        self._timeless = following.isdisjoint({ANSWER, PART, CHANCE, *HEARING})
        self._scenes: list[Scene] = []
        self._drawn = 0
        self._grounded = set[Hashable]()
        self._reading_log = [each for each in (referee.agenda, referee.legal, referee.rulings) if each.reads_log]

    def spend(self, history: Sequence[Step], bits: int) -> None:
        """Pay for one move. Rules that read the log are grounded for each new history, whatever is in the caches."""
        self.work -= _WORK_WITH_BELIEFS if self.with_beliefs else 1
        for question in self._reading_log:
            if (key := (question, bits & question.world, *history)) not in self._grounded:
                self._grounded.add(key)
                self.work -= _WORK_OF_A_GROUNDING
        if self.work < 0:
            raise OutOfBudgetError

    def affords(self, playouts: int) -> bool:
        """With rivals, hardly two playouts have one history, so rules that read it are grounded at every move."""
        groundings = len(self._reading_log) * _USUAL_LENGTH * (len(self.referee.seats) > 1)
        return playouts * groundings * _WORK_OF_A_GROUNDING < self.work

    def scene(self, number: int) -> Scene:
        """Any first few are spread evenly over my odds. I am asked to move, so in none of them has the game ended."""
        while len(self._scenes) <= number:
            self._drawn += 1
            row = self._cumulative.searchsorted(self._drawn * _GOLDEN_RATIO % 1)
            scene = self._scene_in(self._belief.window.rows.bits(int(row)), luck := Random(self._drawn))
            self.spend((), 0)
            over = (self._changing or self.referee.knowing) and not self.state(scene, luck).decision
            if not over:
                self._scenes.append(scene)
        return self._scenes[number]

    def _scene_in(self, bits: int, luck: Random) -> Scene:
        referee = self.referee
        sees = self.referee.words.sees
        seats = self.referee.seats
        bits &= -1 if self._changing else referee.world
        if self.with_beliefs and (len(seats) > 1 or not self._changing):
            sights, windows = zip(*self._starts(bits), strict=True)
        else:
            shown = referee.sight.atoms(bits)[sees]
            sights = tuple(tuple(of[1] for of in shown if of[0] == player) for player in seats)
            windows = (self._belief.window,) * self.with_beliefs
        if self._changing:  # its rows hold the present state, and have forgotten how they came to it
            return Scene(bits, self._belief.steps, [()] * len(seats), sights, windows)
        scene = Scene(bits, (), [()] * len(seats), sights, windows)
        for step in self._belief.steps:
            scene = self.after(scene, step, luck)
        return scene

    def _starts(self, bits: int) -> Iterable[tuple[tuple[Term, ...], Window]]:
        if self._changing or not (shared := self.referee.shared) or not all(partitions := self._host.partitions):
            raise OutOfBudgetError
        rows = shared.everything
        for at in positions(shared.varying & ~self.referee.passing):
            rows &= shared.column(at) if bits >> at & 1 else ~shared.column(at)
        return (each.part(each.labels[rows.bit_length() - 1]) for each in partitions if each)

    def after(self, scene: Scene, step: Step, luck: Random) -> Scene:
        """A move is taken as it stands, since logs skip entries. It gets an answer that fits what I heard."""
        referee = self.referee
        bits = scene.bits
        # Where the log changes no answer, my own will do for who moves and what changes, and serves every world.
        earlier = self._belief.steps[: len(scene.history)] if self._timeless else scene.history
        earlier = () if self._timeless and len(earlier) == len(self._belief.steps) else earlier
        self.spend(() if self._timeless else [*earlier, step], 0)
        ruling = referee.ruling(step.move, bits, referee.log_for(referee.rulings, earlier), referee.world)
        mover = step.player or ruling.reading.formulas(made_by := referee.words.made_by).atoms(bits)[made_by][0][0]
        parts = ruling.options[bits & ruling.options.reads]
        lookups = (ruling.outcomes(mover, "move", answers) for answers in product(*(part.answers for part in parts)))
        ways = [lookup[bits & lookup.reads] for lookup in lookups]
        odds = (len(parts) == 1 and parts[0].weights) or [1] * len(ways)
        fits = (any(each.answer == step.answer for each in way.seen[self.seat]) for way in ways)
        (way,) = luck.choices(ways, fitting if any(fitting := [*map(mul, odds, fits)]) else odds) if ways[1:] else ways
        seen = [(*own, luck.choice(now)) for own, now in zip(scene.seen, way.seen, strict=False)]
        windows = [
            self._host.belief_kind(referee, player, [*(own[-1:] if self._timeless else own)], _too_slow, window).window
            for player, own, window in zip(referee.seats, seen, scene.windows, strict=False)
        ]
        return Scene(bits & way.kept | way.added, (*scene.history, way.step), seen, scene.sights, windows)

    def state(self, scene: Scene, luck: Random) -> State:
        seats = [self._seated(scene, number, luck) for number in range(len(scene.windows))]
        return State(self.referee, scene.bits, luck, seats, history=scene.history)

    def _seated(self, scene: Scene, number: int, luck: Random) -> Seat:
        seat = Seat(self._host.seats[number], number, scene.sights[number], luck)
        seat.steps += scene.seen[number]
        seat.belief = self._host.belief_kind(self.referee, seat.player, seat.steps, _too_slow, scene.windows[number])
        return seat

    def unknown_to_rivals(self, moves: Iterable[Term], count: int, lucky: bool) -> tuple[Floats, Floats]:
        """The bits of the secret that each has still to learn, by (scene, rival): now, and after each move.

        Unless the answers are `lucky`, scenes that are alike turn out alike, and are played once.
        """
        referee = self.referee
        scenes = [*map(self.scene, range(count))]

        def unknown(scene: Scene) -> list[float]:
            """Who is out has no use for them, and never gets there."""
            playing = referee.watched[IN_PLAY].atoms(scene.bits)[IN_PLAY]
            rivals = (each for each in zip(referee.seats, scene.windows, strict=True) if each[0] != self.me)
            return [_entropy(referee, window) if (player,) in playing else _FAR for player, window in rivals]

        luck = Random(0)
        keys = [at if lucky else (scene.bits, *scene.seen) for at, scene in enumerate(scenes)]
        unlike = dict(zip(keys, scenes, strict=True))
        after = []
        for move in moves:
            found = {key: unknown(self.after(scene, Step(self.me, move), luck)) for key, scene in unlike.items()}
            after.append([found[key] for key in keys])
        return np.array([*map(unknown, scenes)]), np.array(after)

    def endings(self, seat: Seat, moves: Iterable[Term]) -> Iterable[tuple[int, int]]:
        """For each move, the rows of a seat's window in which it wins, and those in which it loses."""
        rows, offset, alive = seat.belief.window
        referee = self.referee
        log = referee.log_for(referee.rulings, seat.steps)
        for move in moves:
            if log:
                self.spend([*seat.steps, Step(None, move)], 0)
            ruling = referee.ruling(move, rows.public, log, rows.listing.varying, moves)
            found = rows.kept.get(ruling) or rows.keep(ruling, endings_in(rows, ruling))
            yield found[0] >> offset & alive, found[1] >> offset & alive


def endings_in(rows: Rows, ruling: Ruling, answers: Iterable[Term] = ()) -> list[int]:
    """The column of the rows in which a move wins, and of those in which it loses, as `asp/play.lp` records it."""
    effects = rows.columns(ruling.reading.formulas(_RECORDED), ruling.happened(answers))[_RECORDED]
    return [union(effects[of] for of in effects if of[0][0] == end) for end in ("won", "out")]


@lru_cache(maxsize=1 << 12)
def _entropy(referee: Referee, window: Window) -> float:
    """Of the secret, in bits."""
    belief = Belief(referee, None, [], _too_slow, window)
    columns = {show(atom): own for atom, own in secret_columns(belief).items()}
    odds: Any = belief.as_worlds(columns, distinct=True).weights
    return float(surprise(odds / odds.sum()).sum())


def secret_columns(belief: Belief) -> dict[Term, int]:
    """Over the rows of its window."""
    cells = belief.columns(belief.referee.cells, SECRET, HOLDS)
    return {("secret", ("", *of)): column for of, column in (cells[SECRET] or cells[HOLDS]).items()}


def _too_slow() -> NoReturn:
    """A belief asks for its log only to count the worlds anew, which no simulated move has time for."""
    raise OutOfBudgetError
