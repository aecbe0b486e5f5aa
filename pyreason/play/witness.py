"""What seeing one move tells a player about many possible worlds at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.question import Columns
from pyreason.engine.rules.history import DONE, UNSEEN
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.terms import Term
from pyreason.play.listing import Change, Floats, Rows, truth_of, union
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


class Witness:
    """A player, or with None a spectator, who has seen the `earlier` steps and thinks these rows possible."""

    def __init__(self, referee: Referee, rows: Rows, player: Term | None, earlier: Sequence[Step], varying: int = 0):
        self._referee = referee
        self._words = referee.words
        self._rows = rows
        self._player = player
        self._earlier = earlier
        self._log = referee.log_for(referee.rulings, earlier)
        self._varying = varying | rows.listing.varying
        self._heard: dict[Any, Columns] = {}
        self._added = 0

    def hearing(self, step: Step) -> Observation | None:
        """In a game whose worlds stay as they are, only the answer is evidence. None if only the sheet can tell."""
        rows = self._rows
        ruling = self._ruling(step.move)
        fits = self._rows.everything
        likelihood = None
        reads = ruling.reading.formulas(*self._referee.answering).reads
        if not (mine := step.player == self._player):
            reads |= ruling.reading.formulas(self._words.heard, self._words.heard_by_one).reads
        if ruling.reading.grounding.has_constraints or reads & (self._referee.unsettled | self._referee.state):
            return None
        columns = self._columns(ruling, self._referee.answering)
        heard = ruling.split(step.answer)
        if len(parts := ruling.parts(columns)) != len(heard):
            return None
        for part, sound in zip(parts, heard, strict=True):
            ways = []
            by_chance = part[0][0] == self._words.chance
            plain = ((answer, columns[predicate][of], 1.0) for predicate, of, answer, _ in part)
            for answer, where, chance in self._answers(part, columns) if by_chance else plain:
                sounds = self.sounds(ruling, answer, rows.everything * mine)
                ways.append(Change(where & sounds.get(sound, 0), chance, {}))
            if ruling.in_parts and union(columns[each[0]][each[1]] for each in part) != rows.everything:
                return None  # a log counts parts by position, and some world lacks this one
            fits &= union(way.where for way in ways)
            likelihood = summed(ways, rows.listing.size) if by_chance else likelihood
        return Observation(fits, likelihood, rows) if fits else None

    def following(self, step: Step) -> Observation:
        """Where state changes: find each legal move that looks like the step, with each answer that sounds like it."""
        rows = self._rows
        referee = self._referee
        words = self._words
        log = referee.log_for(referee.allowed, self._earlier)
        asking = referee.allowed(rows.public, self._varying, log, referee.allowed.as_seen_by(self._player))
        legal = {move: where for (move,), where in rows.columns(asking.formulas(words.allowed))[words.allowed].items()}
        candidates = list(legal) if words.seen or words.seen_by_one else [step.move] * (step.move in legal)
        alike = []
        for move in candidates:
            ruling = self._ruling(move, candidates)
            columns = self._columns(ruling, (words.seen, words.seen_by_one, words.made_by), ruling.happened(()))
            mine = columns[words.made_by].get((self._player,), 0)
            looks = self._forms(ruling, columns, (words.seen, words.seen_by_one), (), move, move, mine)
            if where := legal[move] & looks.get(step.move, 0):
                alike.append((ruling, mine, where, self._shares(looks.values())))
        even = self._shares(where for _, _, where, _ in alike)
        changes = []
        for ruling, mine, where, share in alike:
            columns = self._columns(ruling, referee.answering)
            answers = [each for part in ruling.parts(columns) for each in self._answers(part, columns)]
            for answer, given, chance in [*answers, (DONE, ~union(each[1] for each in answers), 1.0)]:
                if fit := where & given:
                    sounds = self.sounds(ruling, answer, mine)
                    if step.answer is not None:
                        fit = fit & sounds.get(step.answer, 0)
                        chance = chance * self._shares(sounds.values())
                    changes += [Change(fit, even * share * chance, self.effects(ruling, [answer]))] if fit else []
        same = all(isinstance(each.chance, float) for each in changes) and _are_apart(each.where for each in changes)
        after = rows.after_all(changes)
        likelihood = None if same or not after else summed(changes, rows.listing.size)
        return Observation(union(each.where for each in changes), likelihood, after, changes)

    def granting(self, step: Step) -> Change:
        """What a step changes if it is taken as it stands, legal or not, in rows that are known to fit it."""
        ruling = self._ruling(step.move)
        return Change(self._rows.everything, 1.0, self.effects(ruling, ruling.split(step.answer)))

    def expecting(self, move: Term, alive: int) -> list[set[Term]]:
        """What may be heard of each part of a move's answer, in some of the `alive` rows."""
        ruling = self._ruling(move)
        made_by = self._words.made_by
        columns = self._columns(ruling, (*self._referee.answering, made_by))
        mine = columns[made_by].get((self._player,), 0)
        found = []
        for part in ruling.parts(columns):
            ways = ((where, self.sounds(ruling, answer, mine)) for answer, where, _ in self._answers(part, columns))
            found.append({form for where, sounds in ways for form in sounds if sounds[form] & where & alive} - {UNSEEN})
        return found

    def effects(self, ruling: Ruling, answers: Iterable[Term]) -> dict[int, int]:
        """The new columns of the facts that a move changes, by position. True wins over false."""
        rows = self._rows
        referee = self._referee
        changed = dict[int, int]()
        columns = self._columns(ruling, referee.effects, ruling.happened(answers))
        for effect in (*referee.effects[1::2], *referee.effects[::2]):
            for arguments, column in columns[effect].items():
                name = fact_name(effect, arguments)
                true = effect in referee.effects[::2]
                if true or name in referee.inputs.position:
                    at = referee.inputs.bit(name).bit_length() - 1
                    old = changed.get(at, rows.column(at))
                    changed[at] = old | column if true else old & ~column
        return {at: column for at, column in changed.items() if column != rows.column(at)}

    def _ruling(self, move: Term, others: Iterable[Term] = ()) -> Ruling:
        self._added = self._referee.spelt(move).added
        return self._referee.ruling(move, self._rows.public, self._log, self._varying, others)

    def _columns(self, ruling: Ruling, wanted: Iterable[Predicate | None], happened: Sequence[str] = ()) -> Columns:
        return self._rows.columns(ruling.reading.formulas(*wanted), happened, self._added)

    def _answers(self, part: Sequence[Any], columns: Columns) -> Iterator[tuple[Term, int, Floats | float]]:
        """The answers to one part, each with the rows in which it can be given and its chance in each row."""
        given = [(answer, columns[predicate][of], weight) for predicate, of, answer, weight in part]
        shares = self._shares([where for _, where, _ in given], [weight for _, _, weight in given])
        return ((answer, where, shares if isinstance(shares, float) else shares * n) for answer, where, n in given)

    def _shares(self, columns: Iterable[int], weights: Iterable[int] = ()) -> Floats | float:
        """For each row, one over the weight of the columns that have it; or 1.0 if no two share a row."""
        if _are_apart(columns := list(columns)):
            return 1.0
        weighted = zip(columns, weights or [1] * len(columns), strict=True)
        total = summed([Change(column, float(weight), {}) for column, weight in weighted], self._rows.listing.size)
        shares: Floats = 1 / total.clip(min=1)
        return shares

    def sounds(self, ruling: Ruling, answer: Term, mine: int) -> dict[Term, int]:
        """What I hear of an answer, with the rows in which I do. `mine` are those in which I made the move."""
        words = self._words
        if answer == DONE or mine == self._rows.everything or not (words.heard or words.heard_by_one):
            return {answer: self._rows.everything}
        formulas = ruling.reading.formulas(words.heard, words.heard_by_one)
        if (key := (ruling, formulas.heeded(ruling.happened([answer])))) not in self._heard:
            self._heard[key] = self._rows.columns(formulas, key[1], self._added)
        columns = self._heard[key]
        hearing = (words.heard, words.heard_by_one)
        return self._forms(ruling, columns, hearing, (answer,), answer, UNSEEN if words.heard else answer, mine)

    def _forms(
        self,
        ruling: Ruling,
        columns: Columns,
        predicates: tuple[Predicate | None, Predicate | None],
        of: tuple[Term, ...],
        whole: Term,
        otherwise: Term,
        mine: int,
    ) -> dict[Term, int]:
        """How a move looks to me, or an answer sounds. The mover gets the whole; then a rule for me comes first."""
        left = self._rows.everything & ~mine
        forms = {whole: mine}
        for predicate, start in (
            (predicates[1], (self._player, ruling.term, *of)),
            (predicates[0], (ruling.term, *of)),
        ):
            found = {each[-1]: column & left for each, column in columns[predicate].items() if each[:-1] == start}
            forms |= {form: forms.get(form, 0) | column for form, column in found.items()}
            left &= ~union(found.values())
        return forms | {otherwise: forms.get(otherwise, 0) | left}


def summed(changes: Iterable[Change], size: int) -> Floats:
    """For each row, the chance that one of these happens."""
    total = np.zeros(size)
    for where, chance, _ in changes:
        total += truth_of(where, size) * chance
    return total


def _are_apart(columns: Iterable[int]) -> bool:
    columns = list(columns)
    return sum(columns) == union(columns)
