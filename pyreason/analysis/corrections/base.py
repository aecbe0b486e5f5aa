"""The slips that people make in writing a game down."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from pyreason.analysis.argument.claims import Claim
from pyreason.model.log import Log


class Slip(NamedTuple):
    """An entry that may have been meant."""

    event: Any
    change: str
    """In words: "Cat, not Dan"."""
    rate: float
    """How readily it would come out as what was typed. These are rough guesses, and only order the corrections."""


class HeaderSlip(NamedTuple):
    values: Mapping[str, str]
    """By key."""
    change: str
    rate: float


def shared(rate: float, options: Iterable[tuple[Any, str]]) -> Iterator[Slip]:
    """One kind of slip, which may go any of these ways."""
    found = list(options)
    return (Slip(event, change, rate / len(found)) for event, change in found)


def instead(meant: object, typed: object) -> str:
    return f"{meant}, not {typed}"


def swapped(names: Sequence[str], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if name == old else old if name == new else name for name in names)


class Slips:
    independent: ClassVar[bool] = False
    """Whether, under the shipped rules, what an entry demands does not depend on the others."""

    def __init__(self, log: Log) -> None:
        self.log = log

    def hints(self) -> Iterable[str]:
        """Sentences on what else would end the clash, where that is no change to a line."""
        return ()

    def of_entry(self, event: Any) -> Iterable[Slip]:
        """It need not check them: those that do not read back, or do not end the clash, are dropped."""
        return ()

    def of_header(self, clashing: Collection[Any], claims: Sequence[Claim]) -> Iterable[HeaderSlip]:
        """Given the events of one clash and what its argument rests on, of which a correction must undo something."""
        return ()
