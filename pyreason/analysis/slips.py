"""The slips that people make in writing a game down: mostly, one word for another of its kind."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from pyreason.analysis.argument.claims import Claim
from pyreason.analysis.wording import grouped, wording_of
from pyreason.engine.rules.history import TOLD
from pyreason.engine.rules.statements import spliced
from pyreason.engine.rules.vocabulary import ANSWER, MOVE
from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.model.log import Entry, Log

_ANSWER, _MOVE = 1.0, 0.5


class Slip(NamedTuple):
    """What may have been meant."""

    meant: Any
    """An entry's event, or some values of the header by their keys."""
    change: str
    """In words: "Cat, not Dan"."""
    rate: float
    """How readily it would come out as what was typed. These are rough guesses, and only order the corrections."""


class Confusion(NamedTuple):
    """Words of which one may have been typed for another."""

    words: Collection[str]
    rate: float
    typed: str = "{}"
    """A pattern for what to replace, in a line as the game writes it. `{}` stands for any of the words."""
    change: str = "{meant}, not {typed}"
    written: str = "{}"
    """What takes its place, given the word that was meant."""

    def slips(self, line: str, read: Callable[[str], Any], suspects: Collection[str] | None = None) -> Iterator[Slip]:
        """`read` gives None for a line that makes no sense. With `suspects`, a slip must add or remove one of those."""
        found = list(re.finditer(self.typed.format(any_of(self.words)), line))
        # A word that comes twice may be wrong in one place, or in both.
        alike = grouped(found, lambda each: each[0]).values()
        for wrong in [*([each] for each in found), *(each for each in alike if each[1:])]:
            typed = wrong[0][0]
            spans = [each.span() for each in wrong]
            others = (word for word in self.words if word != typed)
            meant = {word: read(spliced(line, dict.fromkeys(spans, self.written.format(word)))) for word in others}
            # A number is mostly mistaken for the next one.
            weights = {
                word: abs(int(word) - int(typed)) ** -3 if word.isdecimal() and typed.isdecimal() else 1
                for word in filter(meant.get, meant)
            }
            for word, weight in weights.items():
                if suspects is None or word in suspects or typed in suspects:
                    rate = self.rate * weight / sum(weights.values())
                    yield Slip(meant[word], self.change.format(meant=word, typed=typed), rate)

    def in_header(self, key: str, values: Iterable[str], suspects: Collection[str]) -> Iterator[Slip]:
        return self.slips(", ".join(values), lambda line: {key: line}, suspects)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these, as whole words."""
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})(?!\w)"


class Slips:
    independent: ClassVar[bool] = False
    """Whether, under the shipped rules, what an entry demands does not depend on the others."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.game = log.game

    def confusions(self, event: Any) -> Iterable[Confusion]:
        """The words that may be wrong in this entry. Lines that do not read back, or still clash, are dropped later."""
        return ()

    def is_plausible(self, meant: Any, typed: Any) -> bool:
        return True

    def illegal_move(self, lines: Sequence[int]) -> str | None:
        """A sentence on the entry that the rules do not allow at all, if the clash of these lines comes to that."""
        return None

    def hints(self) -> Iterable[str]:
        """Sentences on what else would end the clash, where that is no change to a line."""
        return ()

    def of_entry(self, entry: Entry[Any]) -> Iterator[Slip]:
        if not (self.game.built_in and entry.is_games_own):
            return self._of_terms(entry)

        def read(line: str) -> Any:
            with suppress(LogError):
                event = self.game.read(line)
                return event if self.is_plausible(event, entry.event) else None

        line = self.game.write(entry.event)
        return (slip for confusion in self.confusions(entry.event) for slip in confusion.slips(line, read))

    def of_header(self, clash: Sequence[Entry[Any]], claims: Sequence[Claim]) -> Iterable[Slip]:
        """Slips in the header. A correction must undo one of the `claims` that the argument for the clash rests on."""
        return ()

    def _of_terms(self, entry: Entry[Any]) -> Iterator[Slip]:
        """The slips in a `MOVE: ANSWER` line: another answer that the move can get, or one argument of the move."""
        log = self.log
        event = entry.event
        say = wording_of(log).say
        with suppress(LogError):
            earlier = log.keeping(each for each in log.entries if each.line < entry.line)
            program = log.game.setup.ground([*earlier.facts(), ("asked", event.move)])
            answers = [answer for move, answer in program.atoms(*ANSWER) if move == event.move]
            answers += dict.fromkeys(heard for *_, heard in program.atoms(*TOLD) if heard not in answers)
            moves = [move for (move,) in program.atoms(*MOVE) if _differences(move, event.move) == 1]
            for part, others, rate in (("answer", answers, _ANSWER), ("move", moves, _MOVE)):
                typed = getattr(event, part)
                for meant in (each for each in others if typed not in (None, each)):
                    change = f"the {part} was {say(part, meant)}, not {say(part, typed)}"
                    share = rate / len(others) / _differences(meant, typed) ** 2
                    yield Slip(replace(event, **{part: meant}), change, share)


def _differences(one: Term, other: Term) -> int:
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return sum(map(_differences, one, other))
    return int(one != other)
