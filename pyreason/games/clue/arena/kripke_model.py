"""Who knows what about who knows what: the Kripke model of a small game, and how announcements change it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import reason
from pyreason.engine.worlds import unpack
from pyreason.errors import LimitError
from pyreason.games.clue.advice.moves import replies_of
from pyreason.games.clue.arena.answers import Answer, Move
from pyreason.games.clue.arena.columns import Columns, Fact
from pyreason.games.clue.arena.rulebook import MOST_SHARED_WORLDS, Rulebook
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Location, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import check_size, check_time
from pyreason.model.log import Log

Truth = NDArray[np.bool_]
"""A proposition: its truth in each world."""
Labels = NDArray[np.intp]

_MOST_WORLDS = 3_000_000


@dataclass(frozen=True, eq=False)
class KripkeModel:
    """A world is a deal together with the cards that were shown in it. Only the rules and what is public bound them.

    So nobody is taken to draw anything from which moves were chosen, or from the fact that no one has won yet.
    """

    rulebook: Rulebook
    deals: Labels
    """Each world's place in the rulebook's table."""
    odds: NDArray[np.float64]
    cells: dict[str, Labels]
    """A player cannot tell apart the worlds that have the same number."""
    actual: Truth
    """The worlds that may be the real one, as far as whoever keeps this model has seen."""

    @classmethod
    def of_log(cls, log: Log) -> "KripkeModel":
        """The log must be consistent."""
        assert isinstance(log.game, Clue)
        _check_small(log.game)
        model = start(Rulebook(log.game))
        worlds = _table(model.rulebook).worlds
        fitting = np.bitwise_and.reduce(Evaluator(log.program, log.program.circuit.required)(worlds))
        model = model.seeing(unpack(fitting, worlds.size))
        for event in log.events():
            model = model.after(event, log.game.table.me)
        return model

    def true_in(self, column: int) -> Truth:
        """From a column of the rulebook's table."""
        table = _table(self.rulebook)
        return unpack(table.bits(column), table.worlds.size)[self.deals]

    def truth(self, fact: Fact) -> Truth:
        return self.true_in(_table(self.rulebook).of(fact))

    def holds(self, place: str, card: str) -> Truth:
        return self.true_in(_table(self.rulebook)[self.rulebook.cells[card][place]])

    def knows(self, player: str, proposition: Truth) -> Truth:
        cells = self.cells[player]
        doubted = np.zeros(cells.max() + 1, dtype=np.bool_)
        doubted[cells[~proposition]] = True
        return ~doubted[cells]

    def knows_whether(self, player: str, propositions: Iterable[Truth]) -> Truth:
        """Of every one of them."""
        known = np.ones(len(self.deals), dtype=np.bool_)
        for proposition in propositions:
            known &= self.knows(player, proposition) | self.knows(player, ~proposition)
        return known

    def chance(self, proposition: Truth) -> float:
        """To whoever keeps the model."""
        return float(self.odds[self.actual & proposition].sum() / self.odds[self.actual].sum())

    @property
    def envelopes(self) -> Labels:
        """The same number in worlds whose envelopes are the same."""
        return _envelopes(self.rulebook)[self.deals]

    def announce_to(self, players: Iterable[str], value: Truth | Labels) -> "KripkeModel":
        """In private: these players learn its value. The others know that they do, but not what it is."""
        kinds = int(value.max()) + 1
        split = {player: _renumbered(self.cells[player] * kinds + value) for player in players if kinds > 1}
        return replace(self, cells=self.cells | split)

    def seeing(self, proposition: Truth) -> "KripkeModel":
        """Whoever keeps the model learns this, and no player's knowledge changes."""
        return replace(self, actual=self.actual & proposition)

    def after(self, event: ClueEvent, me: str | None) -> "KripkeModel":
        """An answer that I missed was still heard by the others. Cards that I saw in some other way, I saw alone."""
        check_time()
        if isinstance(event, Location) or not event.cards:
            return self
        model = self
        if isinstance(event, Holding):
            for card in event.cards:
                model = model.announce_to([me] if me else [], model.holds(event.place, card))
            return model
        absent = me if me != event.player and _missed(event) else None
        for part in self.rulebook.ruling(_unanswered(event), list).parts:
            model = model._answered(event, part, absent)
        return model

    def _answered(self, move: Move, part: list[Answer], absent: str | None) -> "KripkeModel":
        true = np.array([self.truth(answer.fact) for answer in part])
        recorded = np.array([_agrees(move, answer) for answer in part])
        heard = _sounds(part, None)
        if absent is None:  # everyone tells apart what sounds different, so what sounds unlike the truth is gone
            true[~np.isin(heard, heard[recorded & (true & self.actual).any(axis=1)])] = False
        said, worlds = true.nonzero()
        check_size(len(worlds), _MOST_WORLDS, "worlds in a Kripke model")
        model = self.take(worlds).seeing(recorded[said])
        model = replace(model, odds=model.odds / true.sum(axis=0)[worlds])
        for player in self.cells:
            sounds = _sounds(part, player)
            if player == absent:  # who still knows what was told to them alone
                sounds = (sounds + 1) * np.array([each.heard_by(player) != each.heard_by(None) for each in part])
            model = model.announce_to([player], sounds[said] - sounds[said].min())
        return model

    def take(self, worlds: Labels) -> "KripkeModel":
        """These worlds, in this order. One may be taken twice."""
        cells = {player: labels[worlds] for player, labels in self.cells.items()}
        return KripkeModel(self.rulebook, self.deals[worlds], self.odds[worlds], cells, self.actual[worlds])


@lru_cache(maxsize=4)
def start(rulebook: Rulebook) -> KripkeModel:
    """After the deal, when each player has seen only what `sees_at_start/2` gives them."""
    worlds = _table(rulebook).worlds
    odds = np.ones(worlds.size) if worlds.weights is None else worlds.weights
    sights = {player: partition.labels for player, partition in rulebook.partitions.items()}
    return KripkeModel(rulebook, np.arange(worlds.size), odds, sights, np.ones(worlds.size, dtype=np.bool_))


@lru_cache(maxsize=4)
def _envelopes(rulebook: Rulebook) -> Labels:
    return _table(rulebook).labels([cell[ENVELOPE] for cell in rulebook.cells.values()])


def _sounds(part: list[Answer], witness: str | None) -> Labels:
    """The same number for the answers that sound the same to this witness."""
    sayings = [heard and heard.saying for heard in (answer.heard_by(witness) for answer in part)]
    return np.array([sayings.index(saying) for saying in sayings])


def _too_large() -> LimitError:
    return LimitError(f"a Kripke model has a limit of {MOST_SHARED_WORLDS:,} deals, and this game has more")


def _check_small(game: Clue) -> None:
    deals = reason(game.setup.ground())
    if deals and (deals.worlds is None or deals.worlds > MOST_SHARED_WORLDS):
        raise _too_large()


def _table(rulebook: Rulebook) -> Columns:
    if rulebook.shared is None:
        raise _too_large()
    return rulebook.shared


def _renumbered(labels: Labels) -> Labels:
    used = np.zeros(labels.max() + 1, dtype=np.bool_)
    used[labels] = True
    return np.take(np.cumsum(used, dtype=np.intp) - 1, labels)


def _unanswered(move: Move) -> Move:
    if isinstance(move, CardQuestion):
        return CardQuestion(move.player, move.asked, move.cards)
    return type(move)(move.player, move.cards)


def _missed(move: Move) -> bool:
    if isinstance(move, Accusation):
        return move.right is None
    kinds = {reply.kind for reply in replies_of(move)}
    return "unknown" in kinds or not (kinds or (isinstance(move, Suggestion) and move.nobody))


def _agrees(move: Move, answer: Answer) -> bool:
    """Whether the entry leaves room for this answer, in what it says of the player who gives it."""
    if isinstance(move, Accusation) or not isinstance(answer.said, Reply):
        return True
    typed = next((reply for reply in replies_of(move) if reply.player == answer.said.player), None)
    return typed is None or None in (typed.card, answer.said.card) or typed.card == answer.said.card
