"""What seeing one move tells a player about many possible worlds at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.question import Columns
from pyreason.engine.rules.history import DONE, UNSEEN
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.terms import Function, Term
from pyreason.engine.worlds import Floats
from pyreason.play.listing import Change, Rows, truth_of, union
from pyreason.play.referee import Referee
from pyreason.play.ruling import Ruling, fact_name
from pyreason.play.translation import Step


class Observation(NamedTuple):
    """What one step makes of some rows."""

    fits: int
    likelihood: Floats | None
    """None where it is the same in all that fit."""
    rows: Rows | None
    """The same rows after it, unless the `changes` make new ones."""
    changes: Sequence[Change] = ()


class Way(NamedTuple):
    """An answer that a move can get."""

    answer: Term
    where: int
    """The column of the rows in which it can."""
    weight: int


class Witness:
    """A player, or with None a spectator, who has seen the `earlier` steps and thinks these rows possible."""

    def __init__(self, referee: Referee, rows: Rows, player: Term | None, earlier: Sequence[Step], varying: int = 0):
        self.referee = referee
        self.rows = rows
        self.player = player
        self._earlier = earlier
        self._log = referee.log_for(referee.rulings, earlier)
        self._varying = varying | rows.listing.varying

    def sighting(self, move: Term, others: Iterable[Term] = ()) -> "Sighting":
        """`others` are moves that may be asked about soon."""
        return Sighting(self, move, self.referee.ruling(move, self.rows.public, self._log, self._varying, others))

    def hearing(self, step: Step) -> Observation | None:
        """In a game whose worlds stay as they are, only the answer is evidence. None if only the sheet can tell."""
        referee, rows = self.referee, self.rows
        mine = rows.everything if step.player == self.player else 0
        sighting = self.sighting(step.move)
        ruling = sighting.ruling
        reads = ruling.reading.formulas(*referee.answering).reads
        if not mine:
            reads |= ruling.reading.formulas(*sighting.hearing).reads
        if ruling.reading.grounding.question.has_constraints or reads & (referee.unsettled | referee.state):
            return None
        heard = ruling.split(step.answer)
        if len(sighting.parts) != len(heard):
            return None
        fits = rows.everything
        likelihood = None
        for part, sound in zip(sighting.parts, heard, strict=True):
            if ruling.in_parts and union(way.where for way in part) != rows.everything:
                return None  # a log counts parts by position, and some world lacks this one
            fitting = [way.where & sighting.sounds(way.answer, mine).get(sound, 0) for way in part]
            fits &= union(fitting)
            if sighting.by_chance:
                likelihood = summed(zip(fitting, self._chances(part), strict=True), rows)
        return Observation(fits, likelihood, rows) if fits else None

    def following(self, step: Step) -> Observation:
        """Where state changes: find each legal move that looks like the step, with each answer that sounds like it."""
        alike = list(self._lookalikes(step.move))
        even = self._shares([where for _, where, _ in alike])
        changes = []
        for sighting, where, share in alike:
            ways = [each for part in sighting.parts for each in zip(part, self._chances(part), strict=True)]
            for (answer, given, _), chance in ways:
                fits = where & given
                if fits and step.answer is not None:
                    sounds = sighting.sounds(answer, sighting.mine)
                    fits &= sounds.get(step.answer, 0)
                    chance = chance * self._shares(sounds.values())
                if fits:
                    changes.append(Change(fits, even * share * chance, sighting.effects([answer])))
            unanswered = where & ~union(way.where for way, _ in ways)
            if unanswered and step.answer in (None, DONE):
                changes.append(Change(unanswered, even * share, sighting.effects([DONE])))
        fitting = [each.where for each in changes]
        evenly = all(isinstance(each.chance, float) for each in changes) and _are_apart(fitting)
        after = self.rows.after_all(changes)
        likelihood = summed(changes, self.rows) if after and not evenly else None
        return Observation(union(fitting), likelihood, after, changes)

    def _legal(self) -> dict[Term, int]:
        """Where state changes: each move, with the rows in which it is legal."""
        question, words = self.referee.allowed, self.referee.words
        log = self.referee.log_for(question, self._earlier)
        reading = question(self.rows.public, self._varying, log, question.as_seen_by(self.player))
        allowed = self.rows.columns(reading.formulas(words.allowed))[words.allowed]
        return {move: where for (move,), where in allowed.items()}

    def appearances(self, moves: Collection[Term], alive: int) -> dict[Term, list[Term]]:
        """What may be seen of these moves in some of the `alive` rows, each with the moves that look so."""
        if not (self.referee.words.seen or self.referee.words.seen_by_one):
            return {move: [move] for move in moves}
        legal = self._legal()
        found = defaultdict(list)
        for move in moves:
            for seen, where in self.sighting(move, moves).looks().items():
                if where & legal.get(move, 0) & alive:
                    found[seen].append(move)
        return found

    def _lookalikes(self, seen: Term) -> Iterator[tuple["Sighting", int, Floats | float]]:
        """Each move that looks so, with the rows in which it is legal and does, and the chance that it does."""
        words = self.referee.words
        legal = {move: rows for move, rows in self._legal().items() if words.seen or words.seen_by_one or move == seen}
        for move in legal:
            sighting = self.sighting(move, legal)
            looks = sighting.looks()
            if where := legal[move] & looks.get(seen, 0):
                yield sighting, where, self._shares(looks.values())

    def granting(self, step: Step) -> Change:
        """What a step changes if it is taken as it stands, legal or not, in rows that are known to fit it."""
        sighting = self.sighting(step.move)
        return Change(self.rows.everything, 1.0, sighting.effects(sighting.ruling.split(step.answer)))

    def expecting(self, move: Term, alive: int) -> list[set[Term]]:
        """What may be heard of each part of a move's answer, in some of the `alive` rows."""
        sighting = self.sighting(move)

        def heard(way: Way) -> set[Term]:
            sounds = sighting.sounds(way.answer, sighting.mine)
            return {sound for sound, where in sounds.items() if where & way.where & alive}

        return [set().union(*map(heard, part)) - {UNSEEN} for part in sighting.parts]

    def _chances(self, part: Sequence[Way]) -> list[Floats | float]:
        """Of each answer, for each row in which it can be given."""
        shares = self._shares([way.where for way in part], [way.weight for way in part])
        return [shares if isinstance(shares, float) else shares * way.weight for way in part]

    def _shares(self, columns: Collection[int], weights: Iterable[int] = ()) -> Floats | float:
        """For each row, one over the weight of the columns that have it; or 1.0 if no two share a row."""
        if _are_apart(columns):
            return 1.0
        shares: Floats = 1 / summed(zip(columns, weights or repeat(1), strict=False), self.rows).clip(min=1)
        return shares


class Sighting:
    """One move as a witness would see and hear it, in each of their rows."""

    def __init__(self, witness: Witness, move: Term, ruling: Ruling) -> None:
        self._referee = referee = witness.referee
        self._player = witness.player
        self._move = move
        self._rows = Rows(witness.rows.listing, witness.rows.public | referee.spelt(move).added)
        self._heard: dict[tuple[str, ...], Columns] = {}
        self.ruling = ruling
        self.hearing = referee.words.heard_by_one, referee.words.heard

    @cached_property
    def _answers(self) -> Columns:
        return self._rows.columns(self.ruling.reading.formulas(*self._referee.answering))

    @cached_property
    def parts(self) -> list[list[Way]]:
        """For each part of the answer, the ways in which it can go."""
        return [
            [Way(answer, self._answers[predicate][of], weight) for predicate, of, answer, weight in part]
            for part in self.ruling.parts(self._answers)
        ]

    @property
    def by_chance(self) -> bool:
        return bool(self.ruling.own(self._answers, self._referee.words.chance))

    @cached_property
    def _seen(self) -> Columns:
        words = self._referee.words
        formulas = self.ruling.reading.formulas(words.seen, words.seen_by_one, words.made_by)
        return self._rows.columns(formulas, self.ruling.happened(()))

    @property
    def mine(self) -> int:
        """The rows in which the rules make it the witness's own move."""
        return self._seen[self._referee.words.made_by].get((self._player,), 0)

    def looks(self) -> dict[Term, int]:
        """What the witness sees of the move, with the rows in which they do."""
        words = self._referee.words
        return self._forms(self._seen, (words.seen_by_one, words.seen), (), {self._move: self.mine}, self._move)

    def sounds(self, answer: Term, mine: int) -> dict[Term, int]:
        """What the witness hears of an answer, with the rows in which they do. In those of `mine` they moved."""
        if mine == self._rows.everything or not any(self.hearing):
            return {answer: self._rows.everything}
        happened = tuple(self.ruling.happened([answer]))
        if happened not in self._heard:
            self._heard[happened] = self._rows.columns(self.ruling.reading.formulas(*self.hearing), happened)
        otherwise = UNSEEN if self._referee.words.heard else answer
        return self._forms(self._heard[happened], self.hearing, (answer,), {answer: mine}, otherwise)

    def _forms(
        self, columns: Columns, told: Sequence[Predicate | None], of: Function, forms: dict[Term, int], otherwise: Term
    ) -> dict[Term, int]:
        """Add to the mover's `forms`: first what is `told` to this witness alone, and then what is told to all."""
        left = self._rows.everything & ~union(forms.values())
        public = self.ruling.term, *of
        for predicate, start in zip(told, ((self._player, *public), public), strict=True):
            found = {each[-1]: column & left for each, column in columns[predicate].items() if each[:-1] == start}
            forms |= {form: forms.get(form, 0) | column for form, column in found.items()}
            left &= ~union(found.values())
        return forms | {otherwise: forms.get(otherwise, 0) | left}

    def effects(self, answers: Iterable[Term]) -> dict[int, int]:
        """The new columns of the facts that the move changes, by position. True wins over false."""
        rows, referee = self._rows, self._referee
        columns = rows.columns(self.ruling.reading.formulas(*referee.effects), self.ruling.happened(answers))
        changed: dict[int, int] = {}
        for effect in (*referee.effects[1::2], *referee.effects[::2]):
            true = effect in referee.effects[::2]
            for arguments, column in columns[effect].items():
                name = fact_name(effect, arguments)
                if true or name in referee.inputs.position:
                    at = referee.inputs.bit(name).bit_length() - 1
                    old = changed.get(at, rows.column(at))
                    changed[at] = old | column if true else old & ~column
        return {at: column for at, column in changed.items() if column != rows.column(at)}


def summed(ways: Iterable[Sequence[Any]], rows: Rows) -> Floats:
    """For each row, the chance that one of these happens. Each begins with its column and its chance."""
    total = np.zeros(rows.listing.size)
    for where, chance, *_ in ways:
        total += truth_of(where, rows.listing.size) * chance
    return total


def _are_apart(columns: Collection[int]) -> bool:
    return sum(columns) == union(columns)
