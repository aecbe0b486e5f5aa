"""Planet X at the table: its set-up, the ring with the visible sky, the time track, and an entry as a few choices."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from operator import attrgetter
from typing import Any

from pyreason.analysis.sheet import Sheet
from pyreason.analysis.wording import grouped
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
from pyreason.logs.words import percent
from pyreason.views.elements import Element, element
from pyreason.views.page import NOT_SEEN, HeaderForm, Page, Step

_QUESTIONS: dict[type, dict[str, str]] = {
    Survey: {"object": "For what?", "first": "From which sector?", "last": "To which sector?"},
    Target: {"sector": "Which sector?"},
    Research: {"topic": "Which topic?"},
    Theory: {"sector": "In which sector?", "object": "Which object?"},
    Locate: {"sector": "Which sector?", "before": "What is in the sector before?", "after": "And in the one after?"},
}
_GO_ON = "On to the turn"
_VERDICTS = {"Right": True, "Wrong": False}


class PlanetPage(Page):
    game: PlanetX

    @classmethod
    def set_up(cls, header: HeaderForm) -> None:
        header.line("board", Step("Which board?", BOARDS, BOARDS[0]))
        header.seats(blank="I play alone")

    @cached_property
    def _track(self) -> TimeTrack:
        return TimeTrack.of(self.log)

    def heading(self) -> str:
        return self._track.in_words()

    @property
    def due(self) -> str | None:
        """People do not log that they placed no theory, so the next turn may come at any time."""
        return self._track.mover

    def opening(self) -> str:
        return "" if self.due == self.game.me else f"{self.due} "

    def mover(self, event: Any) -> str | None:
        return event.player if isinstance(event, Action) else None

    # The move

    def entry(self) -> str:
        """What the game's app has to tell comes first: a starting fact, a conference or a review."""
        if news := self._news():
            return self.game.write(news)
        decision = self._track.state.decision
        if decision and decision.word in ("theory", "last_chance"):
            return self.game.write(self._decision(self._track.host.name(decision.player), decision.word))
        return self.game.write(self._decision(self.due))

    def _news(self) -> Any:
        """None if nothing of the kind is due, or the player goes past it."""
        if self.game.me and not any(map(self.mover, self.log.events())):
            return self._fact("A starting fact, about which sector?", {"No more facts": None})
        decision = self._track.state.decision
        if not decision or decision.word not in ("conference", "review"):
            return None
        event = entry_of(self._track.host.name(decision.player), next(iter(decision.moves)), None)
        return self._with_clue(event, [PLANET_X]) if isinstance(event, Conference) else self._review(event)

    def _decision(self, player: str | None = None, word: str = "move") -> Any:
        """One of the moves that the rules allow, or else another kind of entry."""
        player = player or self.one_of("Who moves?", self.game.players)
        others: dict[str, Any] = {}
        if word == "theory":
            others[_GO_ON] = partial(self._decision, self.due)
        elif word == "move" and len(self.game.players) > 1:
            others["Another player"] = self._decision
        others["More"] = partial(self._more, player)
        return self._one_move(player, self._track.offer(player, word).moves, others)

    def _any_move(self, player: str) -> Any:
        """Any move, whether or not the rules allow it now."""
        board = self.game.board
        theories = (("place", sector, name_term(name)) for sector in board.sectors for name in board.points)
        return self._one_move(player, [*self._track.host.catalogue.moves, *theories], {})

    def _one_move(self, player: str, moves: Collection[Term], others: Mapping[str, Any]) -> Any:
        kinds = grouped((entry_of(player, move, None) for move in moves), type)
        forms = {kind.__name__: partial(self._action, kinds[kind]) for kind in _QUESTIONS if kind in kinds}
        if ("pass", name_term(player)) in moves:
            forms["Pass"] = partial(Pass, player)
        return self.choose("Which action?", forms, f"{player}:" if len(self.game.players) > 1 else "", others)()

    def _more(self, player: str) -> Any:
        forms: dict[str, Any] = {"Sector fact": self._fact, "Topic title": self._title}
        return self.choose("What is known?", forms, others={"Any move": partial(self._any_move, player)})()

    def _review(self, theory: Theory) -> Theory | None:
        write = self.game.write
        skip = {_GO_ON: None}
        name = theory.object or self.one_of("Which object does it name?", self.game.board.points, write(theory), skip)
        theory = replace(theory, object=name)
        right = self.choose("Was it right?", _VERDICTS, write(theory), skip) if name else None
        return None if right is None else replace(theory, right=right)

    def _as_seen(self, event: Action | Theory) -> Any:
        """The entry as the rules let it reach this log."""
        host = self._track.host
        me = host.me(self.log)
        step = self._track.state.outcome(host.step_of(event)).seen[-1 if me is None else host.seats.index(me)][0]
        return entry_of(event.player, step.move, step.answer)

    def _action(self, actions: list[Any]) -> Any:
        """One of these moves, which are of one kind. It asks only for the parts that this log sees."""
        seen = self._as_seen(actions[0])
        for field, question in _QUESTIONS[type(seen)].items():
            if getattr(seen, field) is not None:
                alike = grouped(actions, attrgetter(field))
                actions = alike[self.one_of(question, alike)]
        return self._with_answer(self._as_seen(actions[0]))

    def _fact(self, question: str = "Which sector?", others: dict[str, None] | None = None) -> Any:
        sector = self.one_of(question, self.game.board.sectors, "Sector", others)
        facts = {f"Not {name}": SectorFact(sector, name) for name in self.game.board.supply}
        return self.choose("What is known of it?", facts) if sector else None

    def _title(self) -> Title:
        topic = self.one_of("Which topic?", self.game.board.topics)
        return Title(topic, tuple(self.some_of("About what?", self.game.board.supply, f"topic {topic}:", 1, 2)))

    # Its answer

    def answer(self, event: Any) -> str:
        return self.game.write(self._with_answer(event))

    def _with_answer(self, event: Any) -> Any:
        board = self.game.board
        entries: dict[str, Any] = {}
        match event:
            case Research() if self._as_seen(replace(event, clue=Consecutive(PLANET_X))).clue:
                return self._with_clue(event, board.supply)
            case Survey(_, _, first, last):
                question = "How many?"
                entries = {str(count): replace(event, count=count) for count in range(len(board.span(first, last)) + 1)}
            case Target(_, int()):
                question = "What is there?"
                entries = {look: replace(event, object=look) for look in board.looks.values()}
            case Locate():
                question = "Was it right?"
                entries = {word: replace(event, right=right) for word, right in _VERDICTS.items()}
        if any(self._as_seen(entry) != event for entry in entries.values()):
            return self.choose(question, entries, self.game.write(event), {NOT_SEEN: event})
        return event

    def _with_clue(self, event: Research | Conference, subjects: Iterable[str]) -> Any:
        """The sentence is picked as it is read off the game's app, from left to right."""
        board = self.game.board
        clues = (clue for parts in product(subjects, board.supply, board.sectors) for clue in clue_forms(*parts))
        sentences = {write_clue(clue, board): clue for clue in clues}
        sentence = self.phrase("How does the clue go?", sentences, f"{self.game.write(event)}:", [NOT_SEEN])
        return replace(event, clue=sentences.get(sentence))

    # The pictures

    def pictures(self, sheet: Sheet) -> list[Element]:
        try:
            return [element("div", self._ring(sheet), self._times(), class_="figures")]
        except LogError:  # the sheet itself says what is wrong with the rules of play
            return []

    def _ring(self, sheet: Sheet) -> Element:
        size = self.game.board.size
        sky = self._track.sky
        labels = _labels(sheet)
        wedges = (_wedge(sector, size, labels.get(sector, ""), sector in sky) for sector in self.game.board.sectors)
        visible = f"{sky[0]} to {sky[-1]}" if sky else "none"
        told = ", ".join(f"sector {sector} {label}" for sector, label in labels.items())
        return element(
            "svg",
            *wedges,
            element("text", "Visible sky", y=-9, class_="small"),
            element("text", visible, y=6, class_="strong"),
            viewBox="-100 -100 200 200",
            role="img",
            aria_label=f"The ring. Visible sky: {visible}. {told}",
        )

    def _times(self) -> Element:
        marks = self._track.times | {f"Conference {name}": time for name, time in self.game.board.conferences.items()}
        rows = (
            element(
                "tr",
                element("th", f"▶ {name}" if name == self.due else name, scope="row"),
                element("td", element("progress", value=marks[name], max=max(1, *marks.values()), aria_hidden="true")),
                element("td", str(marks[name])),
            )
            for name in sorted(marks, key=marks.__getitem__)
        )
        return element("table", element("caption", "Time track"), *rows, class_="track")


def _labels(sheet: Sheet) -> dict[Term, str]:
    """By sector: what is proved there, or else the odds of Planet X."""
    labels = {}
    for (sector, _), mark in sheet.cells.items():
        if mark.state == "yes":
            labels[sector] = "X" if mark.item == PLANET_X else mark.item.split()[0]
        elif mark.item == PLANET_X and mark.state == "open":
            labels[sector] = f"X {percent(mark.p)}"
    return labels


def _wedge(sector: int, sectors: int, label: str, is_visible: bool) -> Element:
    """It is one dash of a circle with a thick line. Sector 1 begins at the top."""
    angle = (sector - 0.5) * 360 / sectors
    centred = f"rotate({-90 - 0.48 * 360 / sectors})"
    return element(
        "g",
        element("circle", r=71, pathLength=sectors, stroke_dasharray=f".96 {sectors}", transform=centred),
        element("text", str(sector), class_="strong", transform=f"translate(0 -56) rotate({-angle})"),
        element("text", label, class_="small", transform=f"translate(0 -80) rotate({-angle})"),
        class_="lit" if is_visible else "unlit",
        transform=f"rotate({angle})",
    )
