"""The answer that a move gets in the dealt world, what each player hears of it, and which worlds that leaves them."""

from collections.abc import Iterable, Mapping
from functools import reduce
from random import Random

import numpy as np

from pyreason.engine.rules.history import SPECTATOR, TOLD, UNSEEN
from pyreason.engine.rules.vocabulary import ANSWER, CHANCE, LOSING, PART, WINNING
from pyreason.engine.terms import Function, Term, sort_key
from pyreason.engine.worlds import Bits
from pyreason.games.custom.arena.rulebook import Deal, Reading


class Reply:
    """Several true answers are equally likely, unless `chance/3` weighs them. One in parts is the tuple of them."""

    def __init__(self, move: Term, reading: Reading, deal: Deal, luck: Random) -> None:
        self._move, self._reading, self._luck = move, reading, luck
        self._true = reading.true_in(deal)
        self.wins, self.loses = ((move,) in self._true.get(goal, ()) for goal in (WINNING, LOSING))
        self._parts: dict[Function, Term] = {}
        """The answer to each part; the whole is the part ()."""
        chances = [
            of[1:] for of in self._true.get(CHANCE, ()) if of[0] == move and isinstance(of[2], int) and of[2] > 0
        ]
        if chances:
            answers, weights = zip(*sorted(chances, key=lambda pair: sort_key(("", *pair))), strict=True)
            self._parts[()] = luck.choices(answers, weights)[0]
        elif whole := [answer for own, answer in self._true[ANSWER] if own == move]:
            self._parts[()] = self._any_of(whole)
        else:
            given = [(part, answer) for own, part, answer in self._true[PART] if own == move]
            for part in sorted({part for part, _ in given}, key=sort_key):
                self._parts[part,] = self._any_of(answer for own, answer in given if own == part)

    def _any_of(self, terms: Iterable[Term]) -> Term:
        return self._luck.choice(sorted(terms, key=sort_key))

    def whole(self, everything: Bits | None) -> tuple[Term | None, Bits | None]:
        """(the answer, the worlds of the listing that can give it)."""
        return self._as_entry(self._parts), self._fitting(self._parts, None, everything)

    def heard_by(self, player: Term | None, everything: Bits | None) -> tuple[Term | None, Bits | None]:
        """The same for someone who did not make the move; None is a spectator."""
        listener, heard = SPECTATOR if player is None else player, {}
        for part, answer in self._parts.items():
            told = [of[3] for of in self._true[TOLD] if of[:3] == (listener, self._move, answer)]
            heard[part] = self._any_of(told) if told else None
        if all(each is None for each in heard.values()):
            return None, everything
        return self._as_entry(heard), self._fitting(heard, listener, everything)

    @staticmethod
    def _as_entry(parts: Mapping[Function, Term | None]) -> Term | None:
        if not parts or () in parts:
            return parts.get(())
        return ("", *(UNSEEN if answer is None else answer for answer in parts.values()))

    def _fitting(
        self, parts: Mapping[Function, Term | None], listener: Term | None, everything: Bits | None
    ) -> Bits | None:
        """None where that takes the log's own program: an entry counts parts by position, and a world may lack some."""
        reading = self._reading
        if not parts or everything is None:
            return everything
        got = {part: answer for part, answer in parts.items() if answer is not None}
        if not reading.is_listed or len(got) < len(parts):
            return None
        columns: dict[Function, dict[Term, Bits]] = {}
        for predicate in (ANSWER, PART):
            for of in (of for of in reading.atoms[predicate] if of[0] == self._move):
                columns.setdefault(of[1:-1], {})[of[-1]] = reading.column(predicate, of)
        if columns.keys() != got.keys():
            return None
        fitting = everything
        for part, answers in columns.items():
            if part and not np.array_equal(reduce(np.bitwise_or, answers.values()), everything):
                return None
            told = (
                of for of in reading.atoms.get(TOLD, ()) if (of[0], of[1], of[3]) == (listener, self._move, got[part])
            )
            ways = [answers[of[2]] & reading.column(TOLD, of) for of in told if of[2] in answers]
            fitting = fitting & (answers[got[part]] if listener is None else reduce(np.bitwise_or, ways))
        return fitting
