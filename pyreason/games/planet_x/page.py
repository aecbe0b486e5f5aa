"""Planet X at the table: its set-up, the ring with the visible sky, the time track, and an entry as a few choices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, product
from math import cos, sin, tau
from typing import Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.errors import LogError
from pyreason.games.planet_x.clues import clue_forms, write_clue
from pyreason.games.planet_x.events import (
    PLANET_X,
    Action,
    Conference,
    Fact,
    Locate,
    PlanetEvent,
    Research,
    Survey,
    Target,
    Theory,
    Title,
    overheard,
)
from pyreason.games.planet_x.facts import action_of
from pyreason.games.planet_x.game import BOARDS, planet_x
from pyreason.games.planet_x.procedure import Procedure, Ruling
from pyreason.games.planet_x.rulebook import rulebook_of
from pyreason.games.planet_x.standing import Standing
from pyreason.games.planet_x.track import TimeTrack, time_track
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.views.page import (
    NOT_SEEN,
    Draft,
    Element,
    Form,
    HeaderQuestion,
    Page,
    Part,
    TurnNotice,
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
_ANOTHER, _ANY_MOVE, _THEORY, _MORE = "Another player", "Any move", "Theory", "More"
_VERDICTS = {"Right": True, "Wrong": False}
_INNER, _OUTER = 46, 96


class PlanetPage(Page):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._game = planet_x(log.game)
        self._board = self._game.board

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        yield HeaderQuestion("board", "Which board?", BOARDS, BOARDS[0])
        yield HeaderQuestion("players", "Who plays (with commas)?", blank="I play alone")
        if answers["players"]:
            yield who_am_i(answers)

    @cached_property
    def _track(self) -> TimeTrack:
        return time_track(self.log)

    def turn(self) -> TurnNotice:
        track, alone = self._track, len(self._game.players) == 1
        if track.finder:
            last = f" Last chance: {listing(track.behind)}." if track.behind else ""
            return TurnNotice(f"{'You' if alone else track.finder} found Planet X.{last}", over=True)
        if not (player := track.next_turn):
            return TurnNotice("The game is over.", over=True)
        sky = f", sky {track.sky[0]} to {track.sky[-1]}" if track.sky else ""
        words = f"{'Time' if alone else f'{player} to move: time'} {track.times[player]}{sky}."
        return TurnNotice(words, player, "" if player == self._game.me else f"{player} ")

    def skipped_by(self, event: Any) -> str | None:
        due, begun = self._track.next_turn, any(self._track.times.values())
        return due if isinstance(event, Action) and begun and event.player != due else None

    # The move

    def entry(self) -> Form[str]:
        game, player, legal_only = self._game, self._track.next_turn, not self._track.finder
        several = len(game.players) > 1
        while True:
            player = player or (yield from self._who("Who moves?"))
            moves = rulebook_of(game.setup).moves
            if legal_only:
                moves = list(compress(moves, Standing(game.setup, game.players, player, self.log.events()).allowed))
            actions = [action_of(move, player) for move in moves]
            kinds = {kind.__name__: kind.__name__ for kind in _FIELDS if kind in set(map(type, actions))}
            others = {each: each for each in (*[_ANOTHER] * several, _THEORY, _MORE)}
            kind = yield from choose("Which action?", kinds, player if several else "", others)
            if kind == _MORE:
                forms = {"Review a theory": self._review, "Conference": self._conference, "Sector fact": self._fact}
                form = yield from choose("What is known?", forms | {"Topic title": self._title}, "", {_ANY_MOVE: None})
                if form:
                    return game.write((yield from form()))
                legal_only = False
            elif kind == _THEORY:
                return game.write((yield from self._theory()))
            elif kind == _ANOTHER:
                player = None
            else:
                return (yield from self._action([each for each in actions if type(each).__name__ == kind]))

    def _who(self, question: str) -> Form[str]:
        players = self._game.players
        return (yield from one_of(question, players)) if len(players) > 1 else players[0]

    def _ruling(self, event: Action | Theory) -> Ruling:
        return Procedure(self._game.setup, self._game.players).rule_on(event)

    def _is_concealed(self, event: Action | Theory) -> bool:
        return event.player != self._game.me and self._ruling(event).concealed

    def _action(self, actions: Sequence[Action]) -> Form[str]:
        first = actions[0]
        if self._is_concealed(first):
            return (yield from self.answer(overheard(first, concealed=True, heard=False)[0]))
        so_far = f"{type(first).__name__}:"
        for field, question in _FIELDS[type(first)].items():
            values = dict.fromkeys(getattr(each, field) for each in actions)
            value = yield from one_of(question, values, so_far)
            actions, so_far = [each for each in actions if getattr(each, field) == value], f"{so_far} {value}"
        return (yield from self.answer(actions[0]))

    def _theory(self) -> Form[PlanetEvent]:
        player = yield from self._who("Whose theory?")
        theory = Theory(player, (yield from one_of("In which sector?", self._board.sectors, "Theory:")))
        if self._is_concealed(replace(theory, object=next(iter(self._board.points), None))):
            return theory
        return replace(
            theory, object=(yield from one_of("Which object?", self._board.points, self._game.write(theory)))
        )

    def _review(self) -> Form[PlanetEvent]:
        player = yield from self._who("Whose theory?")
        theory = Theory(player, (yield from one_of("In which sector?", self._board.sectors, "Review:")))
        theory = replace(
            theory, object=(yield from one_of("Which object?", self._board.points, self._game.write(theory)))
        )
        return replace(theory, right=(yield from choose("Was it right?", _VERDICTS, self._game.write(theory))))

    def _conference(self) -> Form[PlanetEvent]:
        name = yield from one_of("Which conference?", self._board.conferences)
        return (yield from self._with_clue(Conference(name), [PLANET_X]))

    def _fact(self) -> Form[PlanetEvent]:
        sector = yield from one_of("Which sector?", self._board.sectors)
        facts = {f"Not {name}": Fact(sector, name) for name in self._board.supply}
        return (yield from choose("What is known of it?", facts, f"sector {sector}"))

    def _title(self) -> Form[PlanetEvent]:
        topic = yield from one_of("Which topic?", self._board.topics)
        return Title(
            topic, tuple((yield from some_of("About what?", list(self._board.supply), f"topic {topic}:", 1, 2)))
        )

    # Its answer

    def answer(self, event: Any) -> Form[str]:
        board, write = self._board, self._game.write
        answered: Mapping[str, Action]
        if isinstance(event, Research):
            if self._is_heard(replace(event, clue=next(clue_forms(PLANET_X, PLANET_X, 1)))):
                event = yield from self._with_clue(event, board.supply)
            return write(event)
        if isinstance(event, Survey):
            counts = range(len(board.span(event.first, event.last)) + 1)
            question, answered = "How many?", {str(count): replace(event, count=count) for count in counts}
        elif isinstance(event, Target) and event.sector:
            looks = (board.looks.get(name, name) for name in board.supply)
            question, answered = "What is there?", {look: replace(event, object=look) for look in looks}
        elif isinstance(event, Locate):
            question, answered = (
                "Was it right?",
                {word: replace(event, right=right) for word, right in _VERDICTS.items()},
            )
        else:
            return write(event)
        if any(map(self._is_heard, answered.values())):
            event = yield from choose(question, answered, write(event), {NOT_SEEN: event})
        return write(event)

    def _is_heard(self, action: Action) -> bool:
        game = self._game
        return (
            action.player == game.me
            or (game.players.index(game.me) if game.me else None) in self._ruling(action).hearers
        )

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
                element("th", f"▶ {name}" if name == track.next_turn else name, scope="row"),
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
