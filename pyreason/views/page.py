"""What the page and the prompt ask of a game: its set-up, whose turn it is, and the choices that make up an entry.

A form is a generator. It yields a `Step`, is sent the label that was chosen, and in the end returns lines for the log.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.model.log import Entry
from pyreason.play.turn import Turn, turn_of
from pyreason.views.sheet import render_sheet
from pyreason.views.terminal import percent

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pyreason.advice.base import Advice
    from pyreason.analysis.sheet import Mark, Sheet
    from pyreason.engine.rules.files import Rules
    from pyreason.model.game import Cell
    from pyreason.model.log import Log

Value = TypeVar("Value")
NOT_SEEN = "Not seen"
DEALT_KEYS = ("my cards", "face up", "hands", "i see")
"""The header lines that tell of one deal, and so do not hold for the next game."""
_DONE = "That is all"
_WORD = r"\W*(?:\d+|[^\W\d]+)|\W+"
_FEW, _MANY = 9, 36


class HeaderQuestion(NamedTuple):
    """Its answer is the value of one line of a new log's header."""

    key: str
    text: str
    choices: Sequence[str] = ()
    blank: str = ""
    """What no answer means; "" if one is needed."""
    separator: str = ""
    """Between choices, where several may be made."""
    repeats: bool = False
    """Whether a choice may be made twice."""


class Draft(Protocol):
    """A new log's header, as far as it has been answered."""

    def log(self) -> Log | None:
        """None while it lacks a line."""

    def rules(self) -> Rules: ...

    def game(self) -> str:
        """As the registry names it."""


PLAYERS = HeaderQuestion("players", "Who plays, in seat order (with commas)?")


def who_am_i(answers: Mapping[str, str]) -> HeaderQuestion:
    return HeaderQuestion(
        "me", "Which of them are you?", [name.strip() for name in answers["players"].split(",")], "spectator"
    )


class TurnNotice(NamedTuple):
    words: str = ""
    """Who is to move, or how the game ended."""
    player: str | None = None
    opening: str = ""
    """How that player's entry most likely begins."""
    over: bool = False
    scores: str = ""

    @classmethod
    def ending(cls, words: str, scores: Mapping[str, int]) -> TurnNotice:
        ranked = (f"{player} {scores[player]}" for player in sorted(scores, key=scores.__getitem__, reverse=True))
        return cls(words, over=True, scores=f"Scores: {', '.join(ranked)}." if scores else "")


class Step(NamedTuple):
    question: str
    choices: Sequence[str] = ()
    """With none, the answer is typed."""
    others: Sequence[str] = ()
    """The choices that are seldom made."""
    so_far: str = ""
    hint: Callable[[], str] | None = None
    """Advice on this choice, which may take a while."""


Form: TypeAlias = Generator[Step, str, Value]


def choose(
    question: str,
    choices: Mapping[str, Value],
    so_far: str = "",
    others: Mapping[str, Value] | None = None,
    hint: Callable[[], str] | None = None,
) -> Form[Value]:
    """By label. A player may be called what one of the `others` is, and then both stay within reach."""
    rest = {f"{label}…" if label in choices else label: value for label, value in (others or {}).items()}
    return {**choices, **rest}[(yield Step(question, list(choices), list(rest), so_far, hint))]


def typed_answer(move: str) -> Form[str]:
    return f"{move}: " + (yield Step("Type the answer.", so_far=f"{move}:"))


def one_of(question: str, values: Iterable[Value], so_far: str = "") -> Form[Value]:
    return choose(question, {str(value): value for value in values}, so_far)


def some_of(
    question: str, names: Sequence[str], so_far: str, least: int = 1, most: int | None = None
) -> Form[list[str]]:
    chosen: list[str] = []
    while len(chosen) < (most or len(names)):
        left: dict[str, str | None] = {name: name for name in names if name not in chosen}
        done = {_DONE: None} if len(chosen) >= least else {}
        if (name := (yield from choose(question, left, f"{so_far} {', '.join(chosen)}", done))) is None:
            break
        chosen.append(name)
    return chosen


def phrase_of(
    question: str, phrases: Iterable[str], so_far: str = "", others: Collection[str] = (), whole: Iterable[str] = ()
) -> Form[str]:
    """One of any number of phrases, from left to right; or one of the `others`, which only the first step offers.

    The names in `whole` have several words, which stay together.
    """
    word = re.compile("|".join([*(rf"\W*{re.escape(name)}" for name in whole), _WORD]))
    left, begun = {phrase: tuple(word.findall(phrase)) for phrase in phrases}, ""
    if len(left) <= _FEW:
        return (yield from choose(question, {each: each for each in left}, so_far, {each: each for each in others}))
    rest: dict[str, dict[str, tuple[str, ...]]] = {each: {each: ()} for each in others}
    while len(left) > 1:
        shared = _shared(left.values())
        begun += "".join(shared)
        left = {phrase: words[len(shared) :] for phrase, words in left.items()}
        if len({words[:1] for words in left.values()}) > _MANY:
            left = {phrase: _initial_apart(words) for phrase, words in left.items()}
        groups: dict[tuple[str, ...], dict[str, tuple[str, ...]]] = {}
        for phrase, words in left.items():
            groups.setdefault(words if len(left) <= _FEW else words[:1], {})[phrase] = words
        labels = ["".join(_shared(group.values())) for group in groups.values()]
        if len(set(bare := [label.strip(" ,:.()") for label in labels])) == len(labels):
            labels = bare
        choices = {label or _DONE: group for label, group in zip(labels, groups.values(), strict=True)}
        left = yield from choose(question, choices, f"{so_far} {begun}", rest)
        rest = {}
    return next(iter(left))


def _shared(phrases: Iterable[tuple[str, ...]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*phrases, strict=False))]


def _initial_apart(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, (words[0][:1], words[0][1:], *words[1:]))) if words else ()


class Element(NamedTuple):
    """Of HTML or SVG. A child that is a string is only ever text."""

    tag: str
    attributes: Mapping[str, object]
    children: Sequence[Element | str]


def element(tag: str, *children: Element | str, **attributes: object) -> Element:
    """`aria_label` is `aria-label`, and `class_` is `class`. An attribute that is None is left out."""
    named = {name.strip("_").replace("_", "-"): value for name, value in attributes.items() if value is not None}
    return Element(tag, named, children)


def square(atom: Term, mark: Mark, label: str, note: str = "", **attributes: object) -> Element:
    """A cell of a grid or a board, which can be tapped. A screen reader is told its odds, and then the `note`."""
    verdict = {"yes": "proved", "no": "ruled out"}.get(mark.state) or percent(mark.p)
    return element(
        "button",
        label,
        aria_label=f"{mark.place}, {mark.item}: {verdict}{note}",
        tabindex=-1,
        data_key=show(atom),
        data_state=mark.state,
        data_p=round(mark.p, 2),
        **attributes,
    )


def squares(
    style: str, columns: Iterable[str], rows: Iterable[tuple[str, Iterable[Element | None]]], ends: Collection[str] = ()
) -> Element:
    """A table of them. A line is drawn under each row that is named in `ends`."""
    heads = element("tr", element("td"), *(element("th", column, scope="col") for column in columns))
    lines = (
        element(
            "tr",
            element("th", name, scope="row"),
            *(element("td", each or "") for each in row),
            class_="section-end" * (name in ends),
        )
        for name, row in rows
    )
    return element("table", element("thead", heads), element("tbody", *lines), class_=style)


Part: TypeAlias = "RenderableType | Element"


class Page:
    """Of one log, whose entries may clash. These defaults suit a game that has no moves."""

    def __init__(self, log: Log) -> None:
        self.log = log

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        """Each is chosen once those before it are in `answers`."""
        return iter(())

    def spelt_out(self) -> Mapping[str, str | None]:
        """Values of the header in full: a prefix is fine to type, but not to read a week later."""
        return {}

    @cached_property
    def standing(self) -> Turn | None:
        """The referee's word. Without it, as when the entries clash, the forms ask who moves."""
        with suppress(LogError):
            return turn_of(self.log) if "Host" in self.log.game.parts else None
        return None

    @property
    def due(self) -> str | None:
        return self.standing.player if self.standing else None

    def turn(self) -> TurnNotice:
        if not (turn := self.standing):
            return TurnNotice("" if self.log.knowledge else "The entries clash.")
        if turn.over:
            return TurnNotice.ending(turn.in_words(), turn.scores)
        return TurnNotice(self.heading(turn), turn.player, self.opening(turn))

    def heading(self, turn: Turn) -> str:
        return f"{turn.player} to move." if turn.player else ""

    def opening(self, turn: Turn) -> str:
        """How the entry that is due most likely begins."""
        return ""

    def mover(self, event: Any) -> str | None:
        """The player whose turn this event takes, if it takes one."""
        return None

    def skipped_by(self, event: Any) -> str | None:
        """The player whose turn it is, if this next event is another's. Anyone may have the first turn."""
        is_anothers = self.mover(event) not in (None, self.due)
        return self.due if is_anothers and any(map(self.mover, self.log.events())) else None

    def is_due(self, move: str) -> bool:
        """Whether a move that I am advised can be made now."""
        if not self.due:
            return not self.turn().over
        entry, header = Entry(0, move, self.log.read(move)), self.log.game.header
        mover = self.mover(entry.event) if entry.is_games_own else self.due
        return not mover or {mover, (header.get("players") and header.players()[1]) or mover} == {self.due}

    def entry(self) -> Form[str]:
        return "given: " + (yield Step("What else holds? Type the body of a rule.", so_far="given:"))

    def listed(self, moves: Sequence[str], so_far: str = "", others: Sequence[str] = ()) -> Form[str]:
        """One of these lines, or of the `others`."""
        return phrase_of("Which move?", moves, so_far, others)

    def move(self, player: str) -> Form[Any]:
        """This player's move alone, as an event, for solo play where the moves are too many to list."""
        return self.log.read((yield Step("Type your move.")))

    def answer(self, event: Any) -> Form[str]:
        """The whole entry, for a move that is still without its answer."""
        yield from ()
        return self.log.game.write(event)

    def moves_in_notes(self, advice: Advice) -> Mapping[str, str]:
        """For each note that advises an entry, that entry."""
        return {}

    def advice_options(self) -> Mapping[str, str]:
        """What may follow `advise` at the prompt, by its label."""
        return {}

    def sheet(self, sheet: Sheet) -> Iterable[Part]:
        """What comes before the first blank line is its summary. Pictures are put under that."""
        return [render_sheet(sheet)]

    def short_sheet(self, sheet: Sheet, changed: Collection[Cell], width: int) -> RenderableType | None:
        """For a terminal that the usual one does not fit."""
        return None


def page_of(log: Log) -> Page:
    return log.game.part(Page)(log)
