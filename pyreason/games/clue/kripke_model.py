"""Who knows what: the Kripke model of a small game, how announcements change it, and questions on it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.catalogue import Floats
from pyreason.advice.outlook import surprise
from pyreason.analysis.ask import Verdict
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.rules.vocabulary import HOLDS
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import group, unpack
from pyreason.errors import LimitError, LogError
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Holding, Location, Suggestion, move_term
from pyreason.games.clue.game import Clue, table_of
from pyreason.games.clue.host import ClueHost
from pyreason.games.clue.reader import ClueReader
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import check_size
from pyreason.logs.names import Names
from pyreason.logs.words import words
from pyreason.model.log import Log
from pyreason.play.listing import Rows, truth_of
from pyreason.play.referee import MOST_SHARED
from pyreason.play.state import Seat
from pyreason.play.witness import Witness

Truth = NDArray[np.bool_]
"""A proposition: its truth in each world."""
Labels = NDArray[np.intp]

Move = Suggestion | CardQuestion | Accusation

_MOST_WORLDS = 3_000_000


class _Answer(NamedTuple):
    term: Term
    deals: int
    """The column of those in which it can be given."""
    sounds: dict[str | None, Term]
    """What each player hears of it, and under None a spectator."""


@dataclass(frozen=True, eq=False)
class KripkeModel:
    """A world is a deal together with the cards that were shown in it. Only the rules and what is public bound them.

    So nobody is taken to draw anything from which moves were chosen, or from the fact that no one has won yet.
    """

    host: ClueHost
    deals: Labels
    """Each world's place in the referee's shared listing."""
    odds: NDArray[np.float64]
    cells: dict[str, Labels]
    """A player cannot tell apart the worlds that have the same number."""
    actual: Truth
    """The worlds that may be the real one, as far as whoever keeps this model has seen."""

    @classmethod
    def at_start(cls, host: ClueHost) -> "KripkeModel":
        """After the deal, when each player has seen only what `sees_at_start/2` gives them."""
        listing = _deals(host).listing
        odds = np.ones(listing.size) if listing.weights is None else np.exp(listing.weights)
        return cls(host, np.arange(listing.size), odds, _sights(host), np.ones(listing.size, dtype=np.bool_))

    @classmethod
    def of_log(cls, log: Log) -> "KripkeModel":
        """The log must be consistent."""
        model = cls.at_start(ClueHost.for_log(log))
        worlds = model.host.referee.all_deals()
        fitting = np.bitwise_and.reduce(Evaluator(log.program, log.program.circuit.required)(worlds))
        model = model.seeing(unpack(fitting, worlds.size))
        for event in log.events():
            model = model.after(event, table_of(log).me)
        return model

    def as_believed(self, seat: Seat) -> "KripkeModel":
        """Kept by this seat, which has seen all that its belief has."""
        _, offset, alive = seat.belief.window
        rows = _rows_by_sight(self.host, seat.number)
        return self.seeing(truth_of(alive << offset, len(rows))[rows[self.deals]])

    def true_in(self, column: int) -> Truth:
        """From a column of the shared listing."""
        return truth_of(column, _deals(self.host).listing.size)[self.deals]

    def holds(self, place: str, card: str) -> Truth:
        return self.true_in(_cells(self.host).get((name_term(place), name_term(card)), 0))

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
        return _envelopes(self.host)[self.deals]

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
        if isinstance(event, Location) or not event.cards:
            return self
        model = self
        if isinstance(event, Holding):
            for card in event.cards:
                model = model.announce_to([me] if me else [], model.holds(event.place, card))
            return model
        absent = me if me != event.player and _missed(event) else None
        for part in _answers(self.host, move_term(event)):
            model = model._answered(event, part, absent)
        return model

    def _answered(self, move: Move, part: list[_Answer], absent: str | None) -> "KripkeModel":
        true = np.array([self.true_in(answer.deals) for answer in part])
        recorded = np.array([_agrees(move, answer.term) for answer in part])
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
                sounds = (sounds + 1) * np.array([each.sounds[player] != each.sounds[None] for each in part])
            model = model.announce_to([player], sounds[said] - sounds[said].min())
        return model

    def take(self, worlds: Labels) -> "KripkeModel":
        """These worlds, in this order. One may be taken twice."""
        cells = {player: labels[worlds] for player, labels in self.cells.items()}
        return KripkeModel(self.host, self.deals[worlds], self.odds[worlds], cells, self.actual[worlds])

    def told(self, listener: str, moves: list[Suggestion]) -> Floats:
        """The bits about the envelope that I expect the listener to gain from overhearing each move.

        I do not know what the listener knows, so this averages over all that they might. Where everyone answers, each
        player's answer is weighed by itself.
        """
        cells, envelopes = self.cells[listener], self.envelopes
        worlds = np.flatnonzero(np.isin(cells, cells[self.actual]))
        keys = cells[worlds] * (envelopes.max() + 1) + envelopes[worlds]
        order = np.argsort(keys, kind="stable")
        worlds = worlds[order]
        groups = np.flatnonzero(np.diff(keys[order], prepend=-1))
        first_groups = np.flatnonzero(np.diff(cells[worlds[groups]], prepend=-1))
        odds, mine = self.odds[worlds], np.flatnonzero(self.actual[worlds])
        my_cells = np.searchsorted(groups[first_groups], mine, side="right") - 1

        def doubt(heard: Truth) -> float:
            """My odds that this is heard, times the listener's entropy if it is."""
            joint = np.add.reduceat(odds * heard, groups)
            total = np.add.reduceat(joint, first_groups)
            entropy = (np.add.reduceat(surprise(joint), first_groups) - surprise(total)) / np.maximum(total, 1e-300)
            return float((odds[mine] * heard[mine]) @ entropy[my_cells] / odds[mine].sum())

        listened = self.take(worlds)
        before, bits = doubt(np.ones(len(worlds), dtype=np.bool_)), np.zeros(len(moves))
        for index, move in enumerate(moves):
            for part in _answers(self.host, move_term(move)):
                alike: defaultdict[Term, int] = defaultdict(int)
                for answer in part:
                    alike[answer.sounds[listener]] |= answer.deals
                bits[index] += before - sum(doubt(listened.true_in(deals)) for deals in alike.values())
        return bits


def _deals(host: ClueHost) -> Rows:
    if host.referee.shared is None:
        raise LimitError(f"a Kripke model has a limit of {MOST_SHARED:,} deals, and this game has more")
    return host.referee.shared.under()


@lru_cache(maxsize=4)
def _cells(host: ClueHost) -> dict[tuple[Term, ...], int]:
    rows = _deals(host)
    return rows.columns(host.referee.cells(rows.public, rows.listing.varying).formulas(HOLDS))[HOLDS]


@lru_cache(maxsize=4)
def _sights(host: ClueHost) -> dict[str, Labels]:
    return {name: np.array(part.labels) for name, part in zip(host.players, host.partitions, strict=True) if part}


@lru_cache(maxsize=16)
def _rows_by_sight(host: ClueHost, seat: int) -> Labels:
    """The place of each deal in the seat's own listing, which is sorted by what it sees."""
    return np.argsort(np.argsort(_sights(host)[host.players[seat]], kind="stable"))


@lru_cache(maxsize=4)
def _envelopes(host: ClueHost) -> Labels:
    size = _deals(host).listing.size
    return group(np.array([truth_of(deals, size) for cell, deals in _cells(host).items() if cell[0] == ENVELOPE]))[1]


@lru_cache(maxsize=1024)
def _answers(host: ClueHost, move: Term) -> list[list[_Answer]]:
    """For each part of the move's answer."""
    rows, referee, mover = _deals(host), host.referee, move[1]  # type: ignore[index]
    ruling = referee.ruling(move, rows.public, (), rows.listing.varying)
    columns = rows.columns(ruling.reading.formulas(*referee.answering), added=referee.spelt(move).added)

    def answer(term: Term, deals: int) -> _Answer:
        sounds = {}
        for name, player in [(None, None), *zip(host.players, host.seats, strict=True)]:
            forms = Witness(referee, rows, player, ()).sounds(ruling, term, rows.everything * (player == mover))
            sounds[name] = max(forms, key=lambda form: (forms[form] & deals).bit_count())
        return _Answer(term, deals, sounds)

    return [[answer(term, columns[predicate][of]) for predicate, of, term, _ in part] for part in ruling.parts(columns)]


def _sounds(part: list[_Answer], witness: str | None) -> Labels:
    """The same number for the answers that sound the same to this witness."""
    sounds = [answer.sounds[witness] for answer in part]
    return np.array([sounds.index(sound) for sound in sounds])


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


_DEEPEST = 50


def model_of(log: Log) -> KripkeModel:
    if not isinstance(log.game, Clue) or log.game.table.hidden:
        raise LogError(f"questions about knowledge are for kripke-clue and other small decks, not {log.game.name}")
    return KripkeModel.of_log(log)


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
        self.model, self._parts = model, {**self.deck.categories, ENVELOPE: self.deck.cards}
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
