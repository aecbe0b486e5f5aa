"""Games that a player can imagine: a world drawn from their own belief, with what every seat has seen in it.

Nothing here is given the true world, so nothing that is worked out from it can depend on that.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import product
from random import Random
from typing import Any, NamedTuple, NoReturn, cast

import numpy as np

from pyreason.advice.options import Options, endings_in, secret_columns
from pyreason.advice.outlook import surprise
from pyreason.engine.question import positions
from pyreason.engine.rules.history import IN_PLAY
from pyreason.engine.rules.vocabulary import ANSWER, CHANCE, HEARING, PART
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.engine.worlds import Floats
from pyreason.play.belief import Belief, Window
from pyreason.play.host import Host
from pyreason.play.referee import Referee
from pyreason.play.state import Seat, State
from pyreason.play.translation import Step

_WORK = 2_500
"""In simulated moves, times 4 for each step of effort."""
_WORK_WITH_BELIEFS, _WORK_OF_A_GROUNDING = 6, 150
_USUAL_LENGTH = 10
_FAR = 64.0
"""The bits that a player who is out counts as having to learn."""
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

    def __init__(self, options: Options) -> None:
        self.options = options
        self._belief = options.belief
        self.referee = referee = options.belief.referee
        self._host = cast(Host, referee.game)
        self.me = self._host.me(options.log) or self._host.seats[0]
        self.seat = referee.seats[self.me]
        self._work = _WORK << 2 * options.effort
        self._cumulative = options.belief.weights().cumsum()
        self._with_beliefs = bool(referee.knowing) or not options.by_points
        self._timeless = options.changing.isdisjoint({ANSWER, PART, CHANCE, *HEARING})
        """Whether a move's answer, and what is heard of it, are the same whatever came before."""
        self._log_for = cache(partial(referee.log_for, referee.rulings))
        self._scenes: list[Scene] = []
        self._drawn = 0
        self._grounded: set[Hashable] = set()
        self._reading_log = [each for each in (referee.agenda, referee.legal, referee.rulings) if each.reads_log]

    def spend(self, history: Sequence[Step], bits: int) -> None:
        """Pay for one move. Rules that read the log are grounded for each new history, whatever is in the caches."""
        self._work -= _WORK_WITH_BELIEFS if self._with_beliefs else 1
        for question in self._reading_log:
            self._grounded.add((question, bits & question.world, *history))
        if self._work < len(self._grounded) * _WORK_OF_A_GROUNDING:
            raise OutOfBudgetError

    def affords(self, playouts: int) -> bool:
        """With rivals, hardly two playouts have one history, so rules that read it are grounded at every move."""
        groundings = len(self._reading_log) * _USUAL_LENGTH * (len(self.referee.seats) > 1)
        return (len(self._grounded) + playouts * groundings) * _WORK_OF_A_GROUNDING < self._work

    def scene(self, number: int) -> Scene:
        """Any first few are spread evenly over my odds. I am asked to move, so in none of them has the game ended."""
        while len(self._scenes) <= number:
            self._drawn += 1
            row = self._cumulative.searchsorted(self._drawn * _GOLDEN_RATIO % 1)
            luck = Random(self._drawn)
            scene = self._scene_in(self._belief.window.rows.bits(int(row)), luck)
            self.spend((), 0)
            may_be_over = self.options.state_changes or self.referee.knowing
            if not may_be_over or self.state(scene, luck).decision:
                self._scenes.append(scene)
        return self._scenes[number]

    def _scene_in(self, bits: int, luck: Random) -> Scene:
        unseen = [()] * len(self.referee.seats)
        if self.options.state_changes:  # its rows hold the present state, and have forgotten how they came to it
            return Scene(bits, self._belief.steps, unseen, *self._starts(bits))
        bits &= self.referee.world
        scene = Scene(bits, (), unseen, *self._starts(bits))
        for step in self._belief.steps:
            # Where the log changes no answer, mine will do for who moves and what changes, in every world.
            earlier = self._belief.steps[: len(scene.history)] if self._timeless else scene.history
            scene = self._after(scene, step, earlier, luck)
        return scene

    def _starts(self, bits: int) -> Iterable[Sequence[Any]]:
        """The `sights` and the `windows` of a scene."""
        referee = self.referee
        changing = self.options.state_changes
        if not self._with_beliefs or (changing and len(referee.seats) == 1):
            shown = referee.sight.atoms(bits)[referee.words.sees]
            sights = [tuple(of[1] for of in shown if of[0] == player) for player in referee.seats]
            return sights, [self._belief.window] if self._with_beliefs else []
        shared = referee.shared
        if changing or not shared or not all(self._host.partitions):
            raise OutOfBudgetError
        rows = shared.everything
        for at in positions(shared.varying & ~referee.passing):
            rows &= shared.column(at) if bits >> at & 1 else ~shared.column(at)
        return zip(
            *(each.part(each.labels[rows.bit_length() - 1]) for each in self._host.partitions if each), strict=True
        )

    def _after(self, scene: Scene, step: Step, earlier: Sequence[Step], luck: Random) -> Scene:
        """A move is taken as it stands, since logs skip entries. It gets an answer that fits what I heard."""
        referee = self.referee
        bits = scene.bits
        self.spend(() if self._timeless else [*earlier, step], 0)
        ruling = referee.ruling(step.move, bits, self._log_for(tuple(earlier)), referee.world)
        made_by = referee.words.made_by
        mover = step.player or ruling.reading.formulas(made_by).atoms(bits)[made_by][0][0]
        parts = ruling.options[bits & ruling.options.reads]
        lookups = (ruling.outcomes(mover, "move", answers) for answers in product(*(part.answers for part in parts)))
        way, *others = ways = [lookup[bits & lookup.reads] for lookup in lookups]
        if others:
            odds = (len(parts) == 1 and parts[0].weights) or [1] * len(ways)
            heard = ({seen.answer for seen in each.seen[self.seat]} for each in ways)
            fitting = [weight * (step.answer in own) for weight, own in zip(odds, heard, strict=True)]
            (way,) = luck.choices(ways, fitting if any(fitting) else odds)
        seen = [(*own, luck.choice(now)) for own, now in zip(scene.seen, way.seen, strict=False)]
        windows = [
            _narrowed(referee, player, window, own[-1:] if self._timeless else own)
            for player, own, window in zip(referee.seats, seen, scene.windows, strict=False)
        ]
        return Scene(bits & way.kept | way.added, (*scene.history, way.step), seen, scene.sights, windows)

    def state(self, scene: Scene, luck: Random) -> State:
        seats = []
        for number, window in enumerate(scene.windows):
            seat = Seat(self._host.seats[number], number, scene.sights[number], luck)
            seat.steps += scene.seen[number]
            seat.belief = self._host.belief_kind(self.referee, seat.player, seat.steps, _too_slow, window)
            seats.append(seat)
        return State(self.referee, scene.bits, luck, seats, history=scene.history)

    def unknown_to_rivals(self, moves: Iterable[int], count: int) -> tuple[Floats, Floats]:
        """The bits of the secret that each has still to learn: now by (scene, rival), and then so after each move."""
        referee = self.referee
        scenes = [*map(self.scene, range(count))]
        luck = Random(0)

        def unknown(scene: Scene) -> list[float]:
            playing = referee.watched[IN_PLAY].atoms(scene.bits)[IN_PLAY]
            rivals = (each for each in zip(referee.seats, scene.windows, strict=True) if each[0] != self.me)
            return [_entropy(referee, window) if (player,) in playing else _FAR for player, window in rivals]

        def after(scene: Scene, move: int) -> Scene:
            step = Step(self.me, self.options.terms[move])
            return self._after(scene, step, () if self._timeless else scene.history, luck)

        later = [[unknown(after(scene, move)) for scene in scenes] for move in moves]
        return np.array([*map(unknown, scenes)]), np.array(later)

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


@lru_cache(maxsize=1 << 14)
def _narrowed(referee: Referee, player: Term, window: Window, steps: tuple[Step, ...]) -> Window:
    return Belief(referee, player, list(steps), _too_slow, window).window


@lru_cache(maxsize=1 << 12)
def _entropy(referee: Referee, window: Window) -> float:
    """Of the secret, in bits."""
    belief = Belief(referee, None, [], _too_slow, window)
    columns = {show(atom): own for atom, own in secret_columns(belief).items()}
    odds: Any = belief.as_worlds(columns, distinct=True).weights
    return float(surprise(odds / odds.sum()).sum())


def _too_slow() -> NoReturn:
    """A belief asks for its log only to count the worlds anew, which no simulated move has time for."""
    raise OutOfBudgetError
