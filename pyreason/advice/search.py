"""The odds of winning after each move, by information-set Monte Carlo tree search with a tree for each player.

A node is all that one seat has seen, so no simulated player acts on what they could not know. Until a node has been
tried often, it goes by what the same moves did wherever that seat was offered them, which also guides the playouts.
"""

from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import suppress
from math import sqrt
from random import Random
from statistics import fmean, stdev

from pyreason.advice.imagining import Imagination, Scene
from pyreason.engine.rules.vocabulary import GOALS
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term
from pyreason.play.state import Seat, State

_PLAYOUTS = 0.25
"""For each of my moves, times the square of the game's length, and times 4 for each step of effort."""
_FEWEST_PLAYOUTS, _LONGEST_PLAYOUT = 4, 200
_EXPLORATION, _DARING, _CAUTION = 0.7, 1.3, -0.25
"""In units of the standard error, roughly: for a move inside the tree, for the first move, and for the final order."""
_WEIGHT_OF_THE_OFFER = 4
"""As how many visits to a node the results of the same offer elsewhere count."""
_RANDOM_PLAY = 0.6
"""The share of a rival's moves. My cards are the same in every playout, so a rival who only learnt would know them."""
_DISCOUNT = 0.98
"""For each move, so that a quick win is better than a slow one, and a slow loss better than a quick one."""
_PATIENCE = 3


class Prospect:
    """The playouts that began with one move."""

    def __init__(self) -> None:
        self.wins = self.total = 0.0
        self.worths: list[float] = []
        """Of each: my share of the win, discounted for the cost of getting there."""

    @property
    def odds(self) -> float:
        return self.wins / len(self.worths)

    @property
    def error(self) -> float:
        """Three standard errors of the odds, by Agresti and Coull's interval, which never vanishes."""
        count = len(self.worths) + 9
        p = (self.wins + 4.5) / count
        return 3 * sqrt(p * (1 - p) / count) + abs(p - self.odds)

    def bound(self, margin: float) -> float:
        return self.total / len(self.worths) + margin / sqrt(len(self.worths))

    def beats(self, other: "Prospect") -> bool:
        """By three standard errors, in the worlds that both have met."""
        gains = [own - its for own, its in zip(self.worths, other.worths, strict=False)]
        return fmean(gains) > 3 * stdev(gains) / sqrt(len(gains)) + 1 / len(gains) ** 2


class _Node:
    def __init__(self, size: int, visits: float) -> None:
        self.visits = [visits] * size
        self.totals = [visits / 2] * size


def simulated_odds(imagination: Imagination, moves: Collection[int], effort: int) -> dict[int, Prospect]:
    """Of these of my options, best first. Empty if the budget does not allow each a few playouts."""
    options = imagination.options
    search = _TreeSearch(imagination, {options.terms[move]: options.costs.item(move) for move in moves})
    found = {move: Prospect() for move in moves}
    opening = [*moves] * _FEWEST_PLAYOUTS
    if not imagination.affords(len(opening)):
        return {}
    with suppress(OutOfBudgetError):
        for move in opening:
            search.playout(options.terms[move], found[move])
        while search.playouts < _PLAYOUTS * 4**effort * len(moves) * max(search.steps / search.playouts, 3) ** 2:
            move = max(moves, key=lambda move: found[move].bound(_DARING))
            search.playout(options.terms[move], found[move])
    if search.playouts < len(opening):
        return {}
    return dict(sorted(found.items(), key=lambda each: -each[1].bound(_CAUTION)))


class _TreeSearch:
    def __init__(self, imagination: Imagination, costs: Mapping[Term, float]) -> None:
        self._imagination = imagination
        self._costs = costs
        self._mean_cost = fmean(costs.values())
        self._has_goals = bool(imagination.options.used & GOALS)
        self._nodes: dict[Hashable, _Node] = {}
        self.steps = self.playouts = 0

    def playout(self, move: Term, prospect: Prospect) -> None:
        """Each move's first playout meets the same world and luck, and so on, so that moves compare well."""
        imagination = self._imagination
        number = len(prospect.worths)
        scene = imagination.scene(number)
        state = imagination.state(scene, Random(number))
        assert state.decision
        state.decision = state.decision._replace(seat=imagination.seat, player=imagination.me, moves=self._costs)
        path = list(self._play_on(scene, state, move))
        winners = () if state.decision else state.result()[1]
        shares = [(player in winners) / max(len(winners), 1) for player in imagination.referee.seats]
        discount = _DISCOUNT ** (state.costs[imagination.me] / self._mean_cost)
        worths = [0.5 + (share - 0.5) * discount for share in shares]
        for seat, node, at in path:
            node.visits[at] += 1
            node.totals[at] += worths[seat]
        prospect.wins += shares[imagination.seat]
        prospect.total += worths[imagination.seat]
        prospect.worths.append(worths[imagination.seat])
        self.playouts += 1

    def _play_on(self, scene: Scene, state: State, move: Term) -> Iterator[tuple[int, _Node, int]]:
        """Play to the end, and yield each choice that is made: the seat, a node, and the place of the move in it."""
        imagination = self._imagination
        luck = state.luck
        trails = [hash((sight, *seen)) for sight, seen in zip(scene.sights, scene.seen, strict=True)]
        doubts: list[list[int]] = [[] for _ in trails]
        for _ in range(_LONGEST_PLAYOUT):
            imagination.spend(state.history, state.bits)
            state.apply(move)
            self.steps += 1
            if not state.decision:
                return
            trails = [hash((trail, ways[0])) for trail, ways in zip(trails, state.seen, strict=False)]
            seat = state.decision.seat or 0
            moves = tuple(state.decision.moves)
            if state.seats and self._has_goals:
                moves = self._sensible(state.seats[seat], moves, doubts[seat])
            at = 0
            if len(moves) > 1:
                offer = hash((seat, scene.sights[seat], moves))
                nodes = self._node((offer, trails[seat]), len(moves), 0), self._node(offer, len(moves), 1)
                at_random = seat != imagination.seat and luck.random() < _RANDOM_PLAY
                at = luck.randrange(len(moves)) if at_random else _chosen(*nodes, luck)
                for node in nodes:
                    yield seat, node, at
            move = moves[at]

    def _node(self, key: Hashable, size: int, visits: float) -> _Node:
        return self._nodes.get(key) or self._nodes.setdefault(key, _Node(size, visits))

    def _sensible(self, seat: Seat, moves: tuple[Term, ...], doubts: list[int]) -> tuple[Term, ...]:
        """A sure win, or else the safe moves. A seat that has learnt nothing for some turns takes its best gamble."""
        alive = seat.belief.window.alive
        doubts.append(alive)
        wins, losses = zip(*self._imagination.endings(seat, moves), strict=True)
        best = max(wins, key=int.bit_count)
        safe = tuple(move for move, lost in zip(moves, losses, strict=True) if not lost)
        if best and (best == alive or not safe or doubts.count(alive) >= _PATIENCE):
            return (moves[wins.index(best)],)
        return safe or moves


def _chosen(node: _Node, offer: _Node, luck: Random) -> int:
    """The move with the best mean, after a random bonus that shrinks with its visits."""
    scores = [
        (total + _WEIGHT_OF_THE_OFFER * overall / count) / (visits + _WEIGHT_OF_THE_OFFER)
        + _EXPLORATION * luck.random() / sqrt(visits + count)
        for visits, total, count, overall in zip(node.visits, node.totals, offer.visits, offer.totals, strict=True)
    ]
    return scores.index(max(scores))
