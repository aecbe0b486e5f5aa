"""Planet X at the table: its set-up, the ring with the visible sky, the time track, and an entry as a few choices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from pyreason.analysis.sheet import Mark, Sheet
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.planet_x.clues import clue_forms, write_clue
from pyreason.games.planet_x.events import (
    PLANET_X,
    Action,
    Conference,
    Consecutive,
    Locate,
    Pass,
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
from pyreason.play.referee import Decision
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

_FIELDS: dict[type, dict[str, str]] = {
    Survey: {"object": "For what?", "first": "From which sector?", "last": "To which sector?"},
    Target: {"sector": "Which sector?"},
    Research: {"topic": "Which topic?"},
    Theory: {"sector": "In which sector?", "object": "Which object?"},
    Locate: {"sector": "Which sector?", "before": "What is in the sector before?", "after": "And in the one after?"},
}
_ANOTHER, _ANY_MOVE, _MORE, _PASS, _GO_ON = "Another player", "Any move", "More", "Pass", "On to the turn"
_VERDICTS = {"Right": True, "Wrong": False}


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
        if event := (yield from self._news(decision)):
            return game.write(event)
        player, word = track.mover, "move"
        if decision and decision.word in ("theory", "last_chance"):
            player, word = track.host.names[decision.player], decision.word
        while True:
            player = player or (yield from one_of("Who moves?", game.players))
            moves = track.offer(player, word).moves if word else (*track.host.catalogue.moves, *self._theories)
            actions = [entry_of(player, move, None) for move in moves]
            kinds = {kind.__name__: own for kind in _FIELDS if (own := [a for a in actions if isinstance(a, kind)])}
            others = {"theory": [_GO_ON], "last_chance": []}.get(word, [_ANOTHER] * bool(game.players[1:]))
            passing = [_PASS] * (("pass", name_term(player)) in moves)
            kind = yield Step("Which action?", [*kinds, *passing], [*others, _MORE], player * bool(game.players[1:]))
            if kind == _MORE:
                forms = {"Sector fact": self._fact, "Topic title": self._title}
                if form := (yield from choose("What is known?", forms, others={_ANY_MOVE: None})):
                    return game.write((yield from form()))
                word = ""
            elif kind in others:
                player, word = (track.mover, "move") if kind == _GO_ON else (None, word)
            else:
                return (yield from self._action(kinds[kind])) if kind in kinds else game.write(Pass(player))

    @property
    def _theories(self) -> Iterator[Term]:
        return (("place", *each) for each in product(self._board.sectors, map(name_term, self._board.points)))

    def _news(self, decision: Decision | None) -> Form[Any]:
        """What the game's app has to tell before anyone decides: a starting fact, a conference or a review."""
        if self._game.me and not any(map(self.mover, self.log.events())):
            return (yield from self._fact("A starting fact, about which sector?", "No more facts"))
        if not decision or decision.word not in ("conference", "review"):
            return None
        event = entry_of(self._track.host.name(decision.player), next(iter(decision.moves)), None)
        if isinstance(event, Conference):
            return (yield from self._with_clue(event, [PLANET_X]))
        if not event.object:
            named = {name: replace(event, object=name) for name in self._board.points}
            event = yield from choose("Which object does it name?", named, self._game.write(event), {_GO_ON: None})
        verdicts = {word: event and replace(event, right=right) for word, right in _VERDICTS.items()}
        return event and (yield from choose("Was it right?", verdicts, self._game.write(event), {_GO_ON: None}))

    def _as_seen(self, event: Action | Theory) -> Any:
        """The entry as the rules let it reach this log."""
        host, me = self._track.host, self._track.host.me(self.log)
        step = self._track.state.outcome(host.step_of(event)).seen[-1 if me is None else host.seats.index(me)][0]
        return entry_of(event.player, step.move, step.answer)

    def _action(self, actions: Sequence[Any]) -> Form[str]:
        """It asks only for what this log sees of the move."""
        seen, so_far = self._as_seen(actions[0]), f"{type(actions[0]).__name__}:"
        for field, question in _FIELDS[type(seen)].items():
            if getattr(seen, field) is not None:
                value = yield from one_of(question, dict.fromkeys(getattr(each, field) for each in actions), so_far)
                actions, so_far = [each for each in actions if getattr(each, field) == value], f"{so_far} {value}"
        return (yield from self.answer(self._as_seen(actions[0])))

    def _fact(self, question: str = "Which sector?", *others: str) -> Form[Any]:
        if (sector := (yield Step(question, [*map(str, self._board.sectors)], others))) in others:
            return None
        facts = {f"Not {name}": SectorFact(int(sector), name) for name in self._board.supply}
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
        for sector in self._board.sectors:
            label, angle = _label([mark for (at, _), mark in sheet.cells.items() if at == sector]), 360 / size
            texts = (
                element(
                    "text", words, class_=style, transform=f"translate(0 -{radius}) rotate({(0.5 - sector) * angle})"
                )
                for words, radius, style in ((str(sector), 56, "strong"), (label, 80, "small"))
            )
            # A wedge is one dash of a circle with a thick line.
            wedge = element(
                "circle",
                r=71,
                pathLength=size,
                stroke_dasharray=f".96 {size}",
                transform=f"rotate({-90 - 0.48 * angle})",
            )
            style = "lit" if sector in sky else "unlit"
            parts.append(element("g", wedge, *texts, class_=style, transform=f"rotate({(sector - 0.5) * angle})"))
            told += [f"sector {sector} {label}"] * bool(label)
        visible = f"{sky[0]} to {sky[-1]}" if sky else "none"
        parts += [element("text", "Visible sky", y=-9, class_="small"), element("text", visible, y=6, class_="strong")]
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
