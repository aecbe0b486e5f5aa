"""Who knows what: the Kripke model of a small game, how announcements change it, and questions on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import compress, product, starmap
from math import prod
from operator import and_
from typing import NamedTuple

import numpy as np

from pyreason.advice.outlook import surprise
from pyreason.analysis.ask import Verdict
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Floats, Indices, Truth, group, unpack
from pyreason.errors import LimitError, LogError
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Suggestion, move_term
from pyreason.games.clue.game import Clue
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.reader import ClueReader
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import check_size
from pyreason.logs.names import Names
from pyreason.logs.words import words
from pyreason.model.log import Log
from pyreason.play.listing import Rows, truth_of, union
from pyreason.play.referee import MOST_SHARED, Referee
from pyreason.play.state import Seat
from pyreason.play.witness import Way, Witness

Labels = Indices

Move = Suggestion | CardQuestion | Accusation

_MOST_WORLDS = 3_000_000
_DEEPEST = 50
_all_deals = lru_cache(maxsize=4)(Referee.all_deals)


class _Part(NamedTuple):
    """The answers that one part of a move can get."""

    ways: list[Way]
    sounds: dict[str | None, Labels]
    """A number for what each player hears of each, and under None a spectator."""


@dataclass(frozen=True, eq=False)
class KripkeModel:
    """A world is a deal together with the cards that were shown in it. Only the rules and what is public bound them.

    So nobody is taken to draw anything from which moves were chosen, or from the fact that no one has won yet.
    """

    host: ClueHost
    deals: Labels
    """Each world's place in the referee's shared listing."""
    envelopes: Labels
    """The same number in worlds whose envelopes are the same."""
    odds: Floats
    cells: dict[str, Labels]
    """A player cannot tell apart the worlds that have the same number."""
    actual: Truth
    """The worlds that may be the real one, as far as whoever keeps this model has seen."""

    def as_believed(self, seat: Seat) -> "KripkeModel":
        """Kept by this seat, which has seen all that its belief has."""
        _, offset, alive = seat.belief.window
        rows = _rows_by_sight(self.host, self.host.players[seat.number])
        return self.seeing(truth_of(alive << offset, len(rows))[rows[self.deals]])

    def true_in(self, column: int) -> Truth:
        """From a column of the shared listing."""
        return truth_of(column, _deals(self.host).listing.size)[self.deals]

    def holds(self, place: str, card: str) -> Truth:
        return _holds(self.host, place, card)[self.deals]

    def knows(self, player: str, proposition: Truth) -> Truth:
        return ~np.isin(self.cells[player], self.cells[player][~proposition])

    def knows_whether(self, player: str, propositions: Iterable[Truth]) -> Truth:
        """Of every one of them."""
        return reduce(and_, (self.knows(player, each) | self.knows(player, ~each) for each in propositions))

    def chance(self, proposition: Truth) -> float:
        """To whoever keeps the model."""
        return float(self.odds[self.actual & proposition].sum() / self.odds[self.actual].sum())

    def announce_to(self, players: Iterable[str], value: Truth | Labels) -> "KripkeModel":
        """In private: these players learn its value. The others know that they do, but not what it is."""
        kinds = int(value.max()) + 1
        split = {player: _renumbered(self.cells[player] * kinds + value) for player in players if kinds > 1}
        return replace(self, cells=self.cells | split)

    def seeing(self, proposition: Truth) -> "KripkeModel":
        """Whoever keeps the model learns this, and no player's knowledge changes."""
        return replace(self, actual=self.actual & proposition)

    def after(self, events: Iterable[ClueEvent], me: str | None) -> "KripkeModel":
        """An answer that I missed was still heard by the others. Cards that I saw in some other way, I saw alone."""
        model = self
        for event in events:
            if isinstance(event, Holding):
                for card in event.cards:
                    model = model.announce_to([me] if me else [], model.holds(event.place, card))
            elif isinstance(event, Move) and event.cards:
                absent = me if me != event.player and _missed(event) else None
                for part in _answers(self.host, move_term(event)):
                    model = model._answered(event, part, absent)
        return model

    def _answered(self, move: Move, part: _Part, absent: str | None) -> "KripkeModel":
        true = np.array([self.true_in(way.where) for way in part.ways])
        public = part.sounds[None]
        recorded = np.array([_agrees(move, way.answer) for way in part.ways])
        if absent is None:  # everyone tells apart what sounds different, so what sounds unlike the truth is gone
            true[~np.isin(public, public[recorded & (true & self.actual).any(axis=1)])] = False
        said, worlds = true.nonzero()
        check_size(len(worlds), _MOST_WORLDS, "worlds in a Kripke model")
        model = self.take(worlds).seeing(recorded[said])
        model = replace(model, odds=model.odds / true.sum(axis=0)[worlds])
        for player in self.cells:
            sounds = part.sounds[player]
            if player == absent:  # who still knows what was told to them alone
                sounds = (sounds + 1) * (sounds != public)
            model = model.announce_to([player], sounds[said] - sounds[said].min())
        return model

    def take(self, worlds: Labels) -> "KripkeModel":
        """These worlds, in this order. One may be taken twice."""
        cells = {player: labels[worlds] for player, labels in self.cells.items()}
        deals = self.deals[worlds]
        return KripkeModel(self.host, deals, self.envelopes[worlds], self.odds[worlds], cells, self.actual[worlds])

    def told(self, listener: str, moves: list[Suggestion]) -> Floats:
        """The bits about the envelope that I expect the listener to gain from overhearing each move.

        I do not know what the listener knows, so this averages over all that they might. Where everyone answers, each
        player's answer is weighed by itself.
        """
        model = self.take(np.flatnonzero(np.isin(self.cells[listener], self.cells[listener][self.actual])))
        cells = _renumbered(model.cells[listener])
        actual = np.flatnonzero(model.actual)
        shape = cells.max() + 1, model.envelopes.max() + 1
        keys = np.ravel_multi_index((cells, model.envelopes), shape)
        mine = model.odds[actual] / model.odds[actual].sum()

        def doubt(column: int) -> float:
            """My odds that this is heard, times the listener's entropy if it is."""
            heard = model.true_in(column)
            joint = np.bincount(keys, model.odds * heard, prod(shape)).reshape(shape)
            entropy = surprise(joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)).sum(axis=1)
            return float(mine * heard[actual] @ entropy[cells[actual]])

        def gain(part: _Part) -> float:
            sounds = part.sounds[listener]
            alike = (compress(part.ways, sounds == each) for each in set(sounds))
            return before - sum(doubt(union(way.where for way in ways)) for ways in alike)

        before = doubt(_deals(self.host).everything)
        return np.array([sum(map(gain, _answers(self.host, move_term(move)))) for move in moves])


def _deals(host: ClueHost) -> Rows:
    if host.referee.shared is None:
        raise LimitError(f"a Kripke model has a limit of {MOST_SHARED:,} deals, and this game has more")
    return host.referee.shared.under()


@lru_cache(maxsize=4)
def model_at_start(host: ClueHost) -> KripkeModel:
    """After the deal, when each player has seen only what `sees_at_start/2` gives them."""
    listing = _deals(host).listing
    _, envelopes = group(np.array([_holds(host, ENVELOPE, card) for card in host.table.deck.cards]))
    odds = np.ones(listing.size) if listing.weights is None else np.exp(listing.weights)
    cells = {name: np.array(part.labels) for name, part in zip(host.players, host.partitions, strict=True) if part}
    return KripkeModel(host, np.arange(listing.size), envelopes, odds, cells, np.ones(listing.size, dtype=np.bool_))


def _holds(host: ClueHost, place: str, card: str) -> Truth:
    """In each deal of the shared listing."""
    worlds = _all_deals(host.referee)
    return unpack(worlds.column(("holds", name_term(place), name_term(card))), worlds.size)


@lru_cache(maxsize=16)
def _rows_by_sight(host: ClueHost, player: str) -> Labels:
    """The place of each deal in the player's own listing, which is sorted by what they see."""
    return np.argsort(np.argsort(model_at_start(host).cells[player], kind="stable"))


@lru_cache(maxsize=1024)
def _answers(host: ClueHost, move: Term) -> list[_Part]:
    """For each part of the move's answer."""
    rows = _deals(host)
    mover = host.name(move[1])  # type: ignore[index]
    seats = {None: None} | dict(zip(host.players, host.seats, strict=True))
    sightings = {name: Witness(host.referee, rows, seat, ()).sighting(move) for name, seat in seats.items()}
    numbers: dict[Term, int] = {}

    def sound(name: str | None, way: Way) -> int:
        sounds = sightings[name].sounds(way.answer, rows.everything if name == mover else 0)
        return numbers.setdefault(max(sounds, key=lambda each: (sounds[each] & way.where).bit_count()), len(numbers))

    return [
        _Part(part, {name: np.array([sound(name, way) for way in part]) for name in seats})
        for part in sightings[None].parts
    ]


def _renumbered(labels: Labels) -> Labels:
    used = np.zeros(labels.max() + 1, dtype=np.bool_)
    used[labels] = True
    return np.take(np.cumsum(used, dtype=np.intp) - 1, labels)


def _missed(move: Move) -> bool:
    if isinstance(move, Accusation):
        return move.right is None
    kinds = {reply.kind for reply in move.replies}
    return "unknown" in kinds or not (kinds or (isinstance(move, Suggestion) and move.nobody))


def _agrees(move: Move, answer: Term) -> bool:
    """Whether the entry leaves room for this answer, in the card that it says was shown."""
    match answer:
        case ("shows", player, card) if not isinstance(move, Accusation):
            typed = (reply.card for reply in move.replies if reply.card and name_term(reply.player) == player)
            return all(name_term(each) == card for each in typed)
    return True


def model_of(log: Log) -> KripkeModel:
    """The log must be consistent."""
    if not isinstance(log.game, Clue) or log.game.table.hidden:
        raise LogError(f"questions about knowledge are for kripke-clue and other small decks, not {log.game.name}")
    model = model_at_start(ClueHost.for_log(log))
    worlds = _all_deals(model.host.referee)
    fitting = np.bitwise_and.reduce(Evaluator(log.program, log.program.circuit.required)(worlds))
    return model.seeing(unpack(fitting, worlds.size)).after(log.events(), log.game.table.me)


def knows(log: Log, question: str) -> Verdict:
    return ask(model_of(log), question)


def ask(model: KripkeModel, question: str) -> Verdict:
    """The answer as far as the keeper of the model's log can tell."""
    if sum(word in ("know", "knows") for word in words(question)) > _DEEPEST:
        raise LogError(f"a question may be {_DEEPEST} clauses deep at most")
    truth = _Reader(model).parse(question.strip().rstrip("?"), "QUERY")
    where = truth[model.actual]
    return Verdict("yes" if where.all() else "open" if where.any() else "no", model.chance(truth))


class _Reader(ClueReader):
    """Of a question such as "does Bob know that I know the weapon?"."""

    grammar = (
        ClueReader.grammar
        + """
    QUERY  = [does | do] CLAUSE
    CLAUSE = who=PLACE [negated=(NOT <True>)] (HAS | KNOWS | ?`expected "knows", "has" or "lacks", found {found}`)
    NOT    = (does | do) not | doesn't | don't | not
    HAS    = (has | have | holds | hold | lacks=((lacks | lack) <True>)) card=A_CARD @has
    KNOWS  = (knows | know) ((whether | if) either=CLAUSE | where card=A_CARD [is] | the part=PART | [that] fact=CLAUSE)
             @knows
    """
    )

    def __init__(self, model: KripkeModel) -> None:
        super().__init__(model.host.table)
        self.model = model
        self._parts = {**self.deck.categories, ENVELOPE: self.deck.cards}
        self.part = Names("category", self._parts, {"secret": ENVELOPE, "solution": ENVELOPE})

    def has(self, who: str, card: str, lacks: bool = False, negated: bool = False) -> Truth:
        return self.model.holds(who, card) ^ (lacks != negated)

    def knows(
        self,
        who: str,
        negated: bool = False,
        fact: Truth | None = None,
        either: Truth | None = None,
        card: str = "",
        part: str = "",
    ) -> Truth:
        if who not in self.table.players:
            raise LogError(f'the {who} can only be said to "have" or "lack" cards')
        if fact is not None:
            return self.model.knows(who, fact) ^ negated
        cells = product(self.table.places, [card]) if card else product([ENVELOPE], self._parts.get(part, ()))
        return self.model.knows_whether(who, starmap(self.model.holds, cells) if either is None else [either]) ^ negated
