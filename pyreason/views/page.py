"""What the page and the prompt ask of a game: its set-up, whose turn it is, and the choices that make up an entry.

A form is an ordinary function that asks questions and returns lines for the log. It is run again after each choice,
with all the choices so far, and stops at the first question that they do not answer. To go back is to drop the last.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import grouped
from pyreason.engine.rules.files import Rules
from pyreason.errors import LogError
from pyreason.logs.words import Words
from pyreason.model.log import Entry, Log
from pyreason.play.turn import Turn, turn_of
from pyreason.views.terminal import scores_in_words

if TYPE_CHECKING:
    from pyreason.advice.base import Advice
    from pyreason.views.elements import Element

Value = TypeVar("Value")
NOT_SEEN = "Not seen"
_DONE = "That is all"
_WORD = r"\W*(?:\d+|[^\W\d]+)|\W+"
_FEW = 9
"""So many phrases are offered whole."""
_MANY = 36
"""Of more words than this, only the first letters are offered."""


class Step(NamedTuple):
    question: str
    choices: Sequence[str] = ()
    """With none, the answer is typed."""
    blank: str = ""
    """What no answer means, where that is allowed."""
    separator: str = ""
    """Between choices, where several may be made."""
    repeats: bool = False
    """Whether a choice may be made twice."""
    others: Sequence[str] = ()
    """The choices that are seldom made."""
    so_far: str = ""


def common_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))]


class UnansweredError(Exception):
    def __init__(self, step: Step) -> None:
        self.step = step


class Form:
    """A question is shown after the entry `so_far`. Without one, it is shown after the last, and the choices since."""

    def __init__(self, picks: Iterable[str] = ()) -> None:
        self._picks = iter(picks)
        self._so_far = ""

    def ask(self, step: Step) -> str:
        if (pick := next(self._picks, None)) is None:
            raise UnansweredError(step)
        return pick

    def choose(
        self, question: str, choices: Mapping[str, Value], so_far: str = "", others: Mapping[str, Value] | None = None
    ) -> Value:
        """The value whose label is picked. A player may have the name of one of the `others`, which is then marked."""
        if so_far:
            self._so_far = f"{so_far} "
        rest = {f"{label}…" if label in choices else label: value for label, value in (others or {}).items()}
        label = self.ask(Step(question, [*choices], others=[*rest], so_far=self._so_far.removesuffix(", ")))
        if label in choices:
            self._so_far += f"{label}, "
            return choices[label]
        if label not in rest:
            raise LogError("that choice is no longer offered")
        self._so_far = ""
        return rest[label]

    def one_of(
        self, question: str, values: Iterable[Any], so_far: str = "", others: Mapping[str, Any] | None = None
    ) -> Any:
        return self.choose(question, {str(value): value for value in values}, so_far, others)

    def some_of(
        self, question: str, names: Collection[str], so_far: str, least: int = 1, most: int = 0, none: str = ""
    ) -> list[str]:
        """Several names, one at a time. `most` is 0 for any number. `none` labels a choice of no name at all."""
        chosen: list[str] = []
        self._so_far = f"{so_far} "
        while len(chosen) < (most or len(names)):
            left = (name for name in names if name not in chosen)
            ending = _DONE if len(chosen) >= least else "" if chosen else none
            name = self.one_of(question, left, others={ending: None} if ending else {})
            if name is None:
                break
            chosen.append(name)
        return chosen

    def phrase(
        self,
        question: str,
        phrases: Collection[str],
        so_far: str = "",
        others: Iterable[str] = (),
        whole: Iterable[str] = (),
    ) -> str:
        """One of any number of phrases, from left to right; or one of the `others`, which only the first step offers.

        The names in `whole` have several words, which stay together.
        """
        rest: dict[str, Any] = {each: each for each in others}
        if len(phrases) <= _FEW:
            return str(self.one_of(question, phrases, so_far, rest))
        word = re.compile("|".join([*(rf"\W*{re.escape(name)}" for name in whole), _WORD]))
        left = [tuple(word.findall(phrase)) for phrase in dict.fromkeys(phrases)]
        begun = ""
        while len(left) > 1:
            shared = common_start(left)
            begun += "".join(shared)
            left = self.choose(question, _branches([words[len(shared) :] for words in left]), f"{so_far} {begun}", rest)
            if isinstance(left, str):  # one of the others
                return left
            rest = {}
        return begun + "".join(left[0])

    def typed_answer(self, move: str) -> str:
        return f"{move}: {self.ask(Step('Type the answer.', so_far=f'{move}:'))}"


def _branches(phrases: list[Words]) -> dict[str, list[Words]]:
    """The phrases grouped by how they begin. Each group is labelled with the words that its members share."""
    if len({words[:1] for words in phrases}) > _MANY:
        phrases = [tuple(filter(None, (words[0][:1], words[0][1:], *words[1:]))) if words else () for words in phrases]
    groups = grouped(phrases, lambda words: words[:1] if len(phrases) > _FEW else words).values()
    labelled = {"".join(common_start(group)) or _DONE: group for group in groups}
    without_marks = {label.strip(" ,:.()") or _DONE: group for label, group in labelled.items()}
    return without_marks if len(without_marks) == len(labelled) else labelled


class HeaderForm(Form, ABC):
    """The header of a new log, as far as it has been answered."""

    game: str
    """As the registry names it."""

    @abstractmethod
    def line(self, key: str, step: Step) -> str:
        """Ask for the value of one line."""

    @abstractmethod
    def log(self) -> Log | None:
        """None while the header lacks a line."""

    @abstractmethod
    def rules(self) -> Rules: ...

    def seats(self, blank: str = "") -> tuple[list[str], str]:
        """The players, and which of them I am."""
        typed = self.line("players", Step("Who plays, in seat order (with commas)?", blank=blank))
        players = [name.strip() for name in typed.split(",")]
        return players, self.line("me", Step("Which of them are you?", players, "spectator")) if typed else ""


class TurnNotice(NamedTuple):
    words: str = ""
    """Who is to move, or how the game ended."""
    over: bool = False
    scores: str = ""


class Page(Form):
    """The forms for one log, whose entries may clash. These defaults suit a game that has no moves."""

    hint: Callable[[], str] | None = None
    """Advice on the last question that was asked, which may take a while."""

    def __init__(self, log: Log, picks: Iterable[str] = ()) -> None:
        super().__init__(picks)
        self.log = log
        self.game = log.game

    @classmethod
    def set_up(cls, header: HeaderForm) -> None:
        """Ask for the lines of a new log's header."""

    @cached_property
    def standing(self) -> Turn | None:
        """Where the game stands. It is None when the entries clash, and the forms then ask who moves."""
        with suppress(LogError):
            return turn_of(self.log) if "Host" in self.game.parts else None
        return None

    @property
    def due(self) -> str | None:
        return self.standing.player if self.standing else None

    def turn(self) -> TurnNotice:
        if not (turn := self.standing):
            return TurnNotice("" if self.log.knowledge else "The entries clash.")
        if turn.over:
            return TurnNotice(turn.in_words(), True, scores_in_words(turn.scores))
        return TurnNotice(" ".join([*turn.illegal_among([turn.line]), self.heading()]).strip())

    def heading(self) -> str:
        """What is due in a game that goes on."""
        return f"{self.due} to move." if self.due else ""

    def opening(self) -> str:
        """How the entry of the player who is due most likely begins."""
        return ""

    def mover(self, event: Any) -> str | None:
        """The player whose turn this event takes, if it takes one."""
        return None

    def skips_a_turn(self, event: Any) -> bool:
        """Whether this next event is not by the player who is due. Anyone may have the first turn."""
        return bool(self.due) and self.mover(event) not in (None, self.due) and any(map(self.mover, self.log.events()))

    def is_answer(self, text: str) -> bool:
        """Whether this line is meant as the last entry's answer, though it might read as an entry of its own."""
        return False

    def is_due(self, move: str) -> bool:
        """Whether a move that I am advised can be made now."""
        if not self.due:
            return not self.turn().over
        event = self._own_event(move)
        mover = self.mover(event) if event else self.due
        me = self.game.header.me
        return mover is None or (mover == self.due and me in (None, mover))

    def _own_event(self, move: str) -> Any:
        """None for a move that a house rule adds."""
        event = self.log.read(move)
        return event if Entry(0, move, event).is_games_own else None

    def moves(self) -> Collection[str]:
        """The legal ones, in a game whose board can be tapped."""
        return ()

    def entry(self) -> str:
        return "given: " + self.ask(Step("What else holds? Type the body of a rule.", so_far="given:"))

    def entry_for(self, move: str) -> str:
        """The whole entry for a move that only lacks its answer, or with "" for whatever comes next."""
        if not move:
            return self.entry()
        event = self._own_event(move)
        return self.answer(event) if event else self.typed_answer(move)

    def answer(self, event: Any) -> str:
        return self.game.write(event)

    def listed(self, moves: Collection[str], so_far: str = "", others: Sequence[str] = ()) -> str:
        """One of these lines, or of the `others`."""
        return self.phrase("Which move?", moves, so_far, others)

    def move(self, player: str) -> Any:
        """This player's move alone, as an event, for solo play where the moves are too many to list."""
        return self.log.read(self.ask(Step("Type your move.")))

    def move_in(self, note: str, advice: "Advice") -> str | None:
        """The entry that a note advises, if it advises one."""
        return None

    def advice_options(self) -> Mapping[str, str]:
        """What may follow `advise` at the prompt, by its label."""
        return {}

    def pictures(self, sheet: Sheet) -> "list[Element]":
        """What the page draws between the sheet's summary and its grid."""
        return []


def page_of(log: Log, picks: Iterable[str] = ()) -> Page:
    return log.game.part(Page)(log, picks)
