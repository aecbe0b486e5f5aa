"""Planet X at the table: its set-up, the ring with the visible sky, the time track, and an entry as a few choices."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from math import cos, sin, tau
from typing import Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.errors import LogError
from pyreason.games.planet_x.clues import clue_forms, write_clue
from pyreason.games.planet_x.events import (
    PLANET_X,
    Action,
    Conference,
    Consecutive,
    Locate,
    PlanetEvent,
    Research,
    SectorFact,
    Survey,
    Target,
    Theory,
    Title,
)
from pyreason.games.planet_x.game import BOARDS, PlanetX
from pyreason.games.planet_x.track import TimeTrack
from pyreason.games.planet_x.view import entry_of
from pyreason.model.log import Log
from pyreason.play.turn import Turn
from pyreason.views.page import (
    NOT_SEEN,
    Draft,
    Element,
    Form,
    HeaderQuestion,
    Page,
    Part,
    Step,
    choose,
    element,
    one_of,
    phrase_of,
    some_of,
    who_am_i,
)
from pyreason.views.terminal import percent

_FIELDS = {
    Survey: {"object": "For what?", "first": "From which sector?", "last": "To which sector?"},
    Target: {"sector": "Which sector?"},
    Research: {"topic": "Which topic?"},
    Locate: {"sector": "Which sector?", "before": "What is in the sector before?", "after": "And in the one after?"},
}
_ANOTHER, _ANY_MOVE, _MORE = "Another player", "Any move", "More"
_LABELS = {"theory": "Theory", "last_chance": "Theory", "review": "Review a theory", "conference": "Conference"}
"""The form that is offered first when such a decision is due."""
_VERDICTS = {"Right": True, "Wrong": False}
_INNER, _OUTER = 46, 96


class PlanetPage(Page):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, PlanetX)
        self._game, self._board = log.game, log.game.board

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        yield HeaderQuestion("board", "Which board?", BOARDS, BOARDS[0])
        yield HeaderQuestion("players", "Who plays (with commas)?", blank="I play alone")
        if answers["players"]:
            yield who_am_i(answers)

    @cached_property
    def _track(self) -> TimeTrack:
        return TimeTrack.of(self.log)

    def heading(self, turn: Turn) -> str:
        track, alone = self._track, len(self._game.players) == 1
        if not (player := track.mover):
            return f"{'You' if alone else track.finder} found Planet X. " * bool(track.finder) + track.notice
        sky = f", sky {track.sky[0]} to {track.sky[-1]}" if track.sky else ""
        return f"{track.notice} {'Time' if alone else f'{player} to move: time'} {track.times[player]}{sky}.".lstrip()

    @property
    def due(self) -> str | None:
        """People do not log that they placed no theory, so the next turn may come at any time."""
        return self._track.mover

    def opening(self, turn: Turn) -> str:
        return "" if self.due in (None, self._game.me) else f"{self.due} "

    def mover(self, event: Any) -> str | None:
        return event.player if isinstance(event, Action) else None

    # The move

    def entry(self) -> Form[str]:
        game, track, decision = self._game, self._track, self._track.state.decision
        player, legal_only, several = track.mover, not track.finder, len(game.players) > 1
        forms: dict[str, Callable[[], Form[PlanetEvent]]] = {
            "Theory": partial(self._theory, reviewed=False),
            "Review a theory": partial(self._theory, reviewed=True),
            "Conference": self._conference,
            "Sector fact": self._fact,
            "Topic title": self._title,
        }
        due = [_LABELS[decision.word]] if decision and decision.word in _LABELS else []
        while True:
            player = player or (yield from self._who("Who moves?"))
            moves = track.offer(player, "move").moves if legal_only else track.host.catalogue.moves
            actions = [entry_of(player, move, None) for move in moves]
            kinds = [*due, *(kind.__name__ for kind in _FIELDS if kind in set(map(type, actions)))]
            others = [each for each in (*[_ANOTHER] * several, "Theory", _MORE) if each not in kinds]
            kind = yield Step("Which action?", kinds, others, player if several else "")
            if kind == _MORE:
                kind = yield Step("What is known?", list(forms)[1:], [_ANY_MOVE])
            if kind in forms:
                return game.write((yield from forms[kind]()))
            if kind not in (_ANOTHER, _ANY_MOVE):
                return (yield from self._action([each for each in actions if type(each).__name__ == kind]))
            player, legal_only = (None, legal_only) if kind == _ANOTHER else (player, False)

    def _who(self, question: str) -> Form[str]:
        players = self._game.players
        return (yield from one_of(question, players)) if len(players) > 1 else players[0]

    def _as_seen(self, event: Action | Theory) -> Any:
        """The entry as the rules let it reach this log."""
        host, me = self._track.host, self._track.host.me(self.log)
        step = self._track.state.outcome(host.step_of(event)).seen[-1 if me is None else host.seats.index(me)][0]
        return entry_of(event.player, step.move, step.answer)

    def _action(self, actions: Sequence[Action]) -> Form[str]:
        if (seen := self._as_seen(first := actions[0])) != first:
            return (yield from self.answer(seen))
        so_far = f"{type(first).__name__}:"
        for field, question in _FIELDS[type(first)].items():
            value = yield from one_of(question, dict.fromkeys(getattr(each, field) for each in actions), so_far)
            actions, so_far = [each for each in actions if getattr(each, field) == value], f"{so_far} {value}"
        return (yield from self.answer(actions[0]))

    def _theory(self, reviewed: bool) -> Form[PlanetEvent]:
        player, write = (yield from self._who("Whose theory?")), self._game.write
        sector = yield from one_of("In which sector?", self._board.sectors, "Review:" if reviewed else "Theory:")
        theory, named = Theory(player, sector), {name: Theory(player, sector, name) for name in self._board.points}
        if reviewed or theory not in map(self._as_seen, [*named.values()][:1]):
            theory = yield from choose("Which object?", named, write(theory))
        if reviewed:
            theory = replace(theory, right=(yield from choose("Was it right?", _VERDICTS, write(theory))))
        return theory

    def _conference(self) -> Form[PlanetEvent]:
        name = yield from one_of("Which conference?", self._board.conferences)
        return (yield from self._with_clue(Conference(name), [PLANET_X]))

    def _fact(self) -> Form[PlanetEvent]:
        sector = yield from one_of("Which sector?", self._board.sectors)
        facts = {f"Not {name}": SectorFact(sector, name) for name in self._board.supply}
        return (yield from choose("What is known of it?", facts, f"sector {sector}"))

    def _title(self) -> Form[PlanetEvent]:
        topic = yield from one_of("Which topic?", self._board.topics)
        return Title(
            topic, tuple((yield from some_of("About what?", list(self._board.supply), f"topic {topic}:", 1, 2)))
        )

    # Its answer

    def answer(self, event: Any) -> Form[str]:
        board, write = self._board, self._game.write
        answers: Mapping[str, Any]
        match event:
            case Research() if self._as_seen(replace(event, clue=Consecutive(PLANET_X))).clue:
                return write((yield from self._with_clue(event, board.supply)))
            case Survey(_, _, first, last):
                question, answers = "How many?", {str(n): n for n in range(len(board.span(first, last)) + 1)}
            case Target(_, int()):
                question, answers = "What is there?", {look: look for look in board.looks.values()}
            case Locate():
                question, answers = "Was it right?", _VERDICTS
            case _:
                return write(event)
        entries = {label: replace(event, **{[*vars(event)][-1]: answer}) for label, answer in answers.items()}
        if any(self._as_seen(entry) != event for entry in entries.values()):
            event = yield from choose(question, entries, write(event), {NOT_SEEN: event})
        return write(event)

    def _with_clue(self, event: Research | Conference, subjects: Iterable[str]) -> Form[PlanetEvent]:
        """The sentence is picked as it is read off the game's app, from left to right."""
        board = self._board
        clues = (clue for parts in product(subjects, board.supply, board.sectors) for clue in clue_forms(*parts))
        sentences = {write_clue(clue, board): clue for clue in clues}
        sentence = yield from phrase_of("How does the clue go?", sentences, f"{self._game.write(event)}:", [NOT_SEEN])
        return replace(event, clue=sentences.get(sentence))

    # The picture

    def sheet(self, sheet: Sheet) -> Iterable[Part]:
        try:
            return [element("div", self._ring(sheet), self._times(), class_="figures"), *super().sheet(sheet)]
        except LogError:  # the sheet itself says what is wrong with the rules of play
            return super().sheet(sheet)

    def _ring(self, sheet: Sheet) -> Element:
        """Sector 1 begins at the top. Each shows what is proved there, or else the odds of Planet X."""
        size, sky, parts, told = self._board.size, self._track.sky, [], []

        def point(radius: float, sectors: float) -> tuple[float, float]:
            return round(radius * sin(tau * sectors / size), 1), round(-radius * cos(tau * sectors / size), 1)

        def text(words: str, radius: float, sectors: float, style: str) -> Element:
            x, y = point(radius, sectors)
            return element("text", words, x=x, y=y, class_=style)

        for sector in self._board.sectors:
            marks = [mark for (place, _), mark in sheet.cells.items() if place == sector]
            corners = (
                point(*at) for at in ((_INNER, sector - 1), (_OUTER, sector - 1), (_OUTER, sector), (_INNER, sector))
            )
            a, b, c, d = (f"{x} {y}" for x, y in corners)
            outline = f"M{a}L{b}A{_OUTER} {_OUTER} 0 0 1 {c}L{d}A{_INNER} {_INNER} 0 0 0 {a}Z"
            parts.append(element("path", d=outline, class_="lit" if sector in sky else "unlit"))
            label = _label(marks)
            parts += [text(str(sector), 56, sector - 0.5, "strong"), text(label, 80, sector - 0.5, "small")]
            told += [f"sector {sector} {label}"] * bool(label)
        visible = f"{sky[0]} to {sky[-1]}" if sky else "none"
        parts += [text("Visible sky", 9, 0, "small"), text(visible, -6, 0, "strong")]
        name = f"The ring. Visible sky: {visible}. {', '.join(told)}"
        return element("svg", *parts, viewBox="-100 -100 200 200", role="img", aria_label=name)

    def _times(self) -> Element:
        track = self._track
        marks = {**track.times, **{f"Conference {name}": time for name, time in self._board.conferences.items()}}
        rows = (
            element(
                "tr",
                element("th", f"▶ {name}" if name == track.mover else name, scope="row"),
                element("td", element("progress", value=time, max=max(1, *marks.values()), aria_hidden="true")),
                element("td", str(time)),
            )
            for name, time in sorted(marks.items(), key=lambda mark: mark[1])
        )
        return element("table", element("caption", "Time track"), *rows, class_="track")


def _label(marks: Sequence[Mark]) -> str:
    for mark in marks:
        if mark.state == "yes":
            return "X" if mark.item == PLANET_X else mark.item.split()[0]
    return next((f"X {percent(mark.p)}" for mark in marks if mark.item == PLANET_X and mark.state == "open"), "")
