"""What the rules say of one move: the answers that it can get, and for each what changes and what everyone sees."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from pyreason.engine.question import Atoms, Lookup, Reading
from pyreason.engine.rules.history import DONE, UNSEEN
from pyreason.engine.rules.statements import Predicate, predicate_of
from pyreason.engine.rules.vocabulary import ANSWER, PART
from pyreason.engine.terms import Function, Term, parse, show
from pyreason.play.listing import union
from pyreason.play.translation import Decision, Step

if TYPE_CHECKING:
    from pyreason.play.referee import Referee


class Options(NamedTuple):
    """The answers that a move can get, or one part of it."""

    answers: Sequence[Term]
    weights: Sequence[int] | None
    picks: Mapping[Term, "Picking"]
    """For each answer that a player would pick among others."""


class Picking(NamedTuple):
    decision: Decision
    answers: Mapping[Term, Term]
    """By the moves that pick them."""


class Outcome(NamedTuple):
    kept: int
    added: int
    step: Step
    seen: Sequence[Sequence[Step]]
    """What each seat may see of it, and last a spectator."""


class Ruling:
    """It serves every world in which its reading holds, and every move that the rules are given as the same term."""

    def __init__(self, reading: Reading, referee: "Referee", term: Term) -> None:
        self._referee = referee
        self.term = term
        self.reading = reading
        self._outcomes: dict[tuple[Any, ...], Lookup[Outcome]] = {}
        answers = (atom for atom in map(parse, reading.named("answer")) if atom[1] == term)  # type: ignore[index]
        self.in_parts = set(map(predicate_of, answers)) == {PART}
        if not referee.rulings.reads_log:
            for name, _ in referee.effects[::2]:
                referee.inputs.foresee(each.replace("becomes_true", "true_now", 1) for each in reading.named(name))

    @cached_property
    def options(self) -> Lookup[list[Options]]:
        """For each part of the answer. A move without parts has one, and a move without an answer none."""
        return Lookup(self.reading.formulas(*self._referee.answering), self._read_options)

    def own(self, atoms: Mapping[Any, Iterable[Function]], predicate: Predicate | None, at: int = 0) -> list[Function]:
        """The arguments of those atoms that are about this move."""
        return [of for of in atoms.get(predicate, ()) if of[at] == self.term]

    def parts(self, atoms: Mapping[Any, Iterable[Function]]) -> list[list[tuple[Predicate, Function, Term, int]]]:
        """For each part of the answer, in order, its possible values as (predicate, arguments, answer, weight)."""
        chance = self._referee.words.chance
        parts: dict[Function, list[tuple[Predicate, Function, Term, int]]] = defaultdict(list)
        chances = [of for of in self.own(atoms, chance) if isinstance(of[2], int) and of[2] > 0]
        for of in chances:
            parts[()].append((chance or ANSWER, of, of[1], of[2]))
        for predicate in (ANSWER, PART):
            for of in self.own(atoms, predicate):
                if all(of[1] != each[1] for each in chances):
                    parts[of[1:-1]].append((predicate, of, of[-1], 1))
        return [parts[()]] if () in parts else list(parts.values())

    def _read_options(self, atoms: Atoms) -> list[Options]:
        found = []
        for part in self.parts(atoms):
            answers = [each[2] for each in part]
            weights = [each[3] for each in part]
            by_player: dict[Term, dict[Term, Term]] = defaultdict(dict)
            for choice, player, _, answer in self.own(atoms, self._referee.words.picks, 2) if answers[1:] else ():
                by_player[player] |= {choice: answer} if answer in answers else {}
            pickings = [self._picking(player, own) for player, own in by_player.items() if len(own) > 1]
            picks = {answer: picking for picking in pickings for answer in picking.answers.values()}
            found.append(Options(answers, weights if max(weights) > 1 else None, picks))
        return found

    def _picking(self, player: Term, answers: dict[Term, Term]) -> Picking:
        word = predicate_of(next(iter(answers)))[0]
        moves = dict.fromkeys(answers, 0.0)
        return Picking(Decision(self._referee.seats.get(player), player, word, moves, self.term), answers)

    def happened(self, answers: Iterable[Term]) -> list[str]:
        names = [show(("happened", self.term, each)) for each in answers]
        return [name for name in names if name in self.reading.named("happened")] or [
            show(("happened", self.term, DONE))
        ]

    def outcomes(self, player: Term, word: str, answers: tuple[Term, ...]) -> Lookup[Outcome]:
        if (found := self._outcomes.get(key := (player, word, answers))) is None:
            if len(self._outcomes) > 256:
                self._outcomes.clear()
            formulas = self.reading.formulas(*self._referee.hearing, *self._referee.effects)
            found = self._outcomes[key] = Lookup(formulas, partial(self._read_outcome, *key), self.happened(answers))
        return found

    def _read_outcome(self, player: Term, word: str, answers: tuple[Term, ...], atoms: Atoms) -> Outcome:
        referee = self._referee
        words = self._referee.words
        added, removed = (
            union(referee.bit_of(each, of) for each in referee.effects[side::2] for of in atoms[each])
            for side in (0, 1)
        )
        whole = Step(player, self.term, self._joined(answers), word)
        seen = []
        alike = dict[Any, list[Step]]()
        looks = _by_witness(self.own(atoms, words.seen), self.own(atoms, words.seen_by_one, 1))
        public = [of for of in self.own(atoms, words.heard) if of[1] in answers]
        sounds = _by_witness(public, [of for of in self.own(atoms, words.heard_by_one, 1) if of[2] in answers])
        told_apart = {key[0] for key in (*looks, *sounds)}
        for witness in (*referee.seats, None):
            if witness != player and (key := witness if witness in told_apart else None) not in alike:
                moves = looks.get((key,)) or looks.get((None,)) or [self.term]
                heard = [
                    sounds.get((key, each)) or sounds.get((None, each)) or [UNSEEN if words.heard else each]
                    for each in answers
                ]
                ways = product(moves, product(*heard))
                alike[key] = [Step(player, move, self._joined(told), word) for move, told in ways]
            seen.append([whole] if witness == player else alike[key])
        return Outcome(~removed, added, whole, seen)

    def split(self, answer: Term | None) -> Sequence[Term]:
        """An answer as those of its parts. The inverse of `_joined`."""
        return answer[1:] if self.in_parts and isinstance(answer, tuple) else [] if answer is None else [answer]

    def _joined(self, answers: Sequence[Term]) -> Term | None:
        if answers.count(UNSEEN) == len(answers):
            return None
        return ("", *answers) if self.in_parts else answers[0]


def _by_witness(public: Iterable[Function], own: Iterable[Function]) -> dict[Function, list[Term]]:
    """The last arguments of `heard/3` and `heard/4` or the like, by the witness and any answer. None is everyone."""
    found: dict[Function, list[Term]] = defaultdict(list)
    for witness, _, *rest in (*((None, *of) for of in public), *own):
        found[witness, *rest[:-1]].append(rest[-1])
    return found


def fact_name(effect: Predicate, arguments: Function) -> str:
    """The input that a `becomes_true/1` or `becomes_false/1` atom is about."""
    return show((f"{effect[0].partition('becomes')[0]}true_now", *arguments))
