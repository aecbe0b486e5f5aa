"""One game in play, as a `State` of the arena's loop. It asks the rule files what comes next, and carries that out."""

import textwrap
from collections.abc import Generator, Iterable, Sequence
from random import Random
from typing import Any

from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.engine.terms import Term, name_term, parse, show, text_of
from pyreason.errors import LogError
from pyreason.games.planet_x.arena.legality import check_action, check_theories
from pyreason.games.planet_x.arena.maker import Puzzle
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action, Conference, Locate, PlanetEvent, Research, Theory, overheard
from pyreason.games.planet_x.facts import answer_term, move_term
from pyreason.games.planet_x.game import PlanetX
from pyreason.games.planet_x.procedure import Procedure
from pyreason.limits import check_time

Choice = Action | Sequence[Theory]
_Flow = Generator[Decision, Choice, None]

_STORY_WIDTH = 78
_ASK_FOR_THEORIES = object()
"""The last chance of a strategy that has no method for one."""


class Table:
    """Its decisions are "move", "theories" (count) and "last_chance" (count, behind). Seats count from 0."""

    def __init__(
        self, game: PlanetX, puzzle: Puzzle, players: Sequence[str], facts: Sequence[int], luck: Sequence[Random]
    ) -> None:
        self.game, self.puzzle, self.players = game, puzzle, players
        self.views = [View(puzzle.catalogue, players, *own) for own in zip(players, luck, strict=True)]
        self.events: list[PlanetEvent] = []
        """All that happened, with every answer."""
        self.public: list[PlanetEvent] = []
        self.choices: list[Choice] = []
        self.face_down: dict[int, Theory] = {}
        """By their steps in the procedure."""
        self.located_at: dict[int, int] = {}
        """By seat: the time at which a winning move began."""
        self.procedure = Procedure(game.setup, players, [parse(atom) for atom in puzzle.map.atoms_of(0)])
        self._deal(facts)
        self.agenda = self.procedure.agenda()
        self._flow = self._play()
        self._waiting = self._asked = next(self._flow, None)

    def decision(self) -> Decision | None:
        return self._asked

    def view(self, seat: int) -> View:
        view = self.views[seat]
        if self._asked == Decision(seat) and not view.standing.allowed.any():
            raise LogError(f"the rules allow {view.player} no move at time {view.turn.time}")
        return view

    def apply(self, choice: Any) -> None:
        """A strategy may answer with lines of the log, such as "survey comets 2-7"."""
        assert self._asked
        seat, _, arguments, _ = self._asked
        if choice is _ASK_FOR_THEORIES:
            self._asked = Decision(seat, "theories", arguments[:1], _no_theories)
            return

        def read(each: Any) -> Any:
            return self.game.read_as(self.players[seat], each) if isinstance(each, str) else each

        choice = [read(each) for each in choice] if isinstance(choice, list | tuple) else read(choice)
        if not isinstance(choice, Action | list):
            raise IllegalChoiceError(f"must give a move or a list of theories, not {choice!r:.80}")
        try:
            self.check(choice)
        except LogError as error:
            made = self.game.write(choice) if isinstance(choice, Action) else "its theories"
            raise IllegalChoiceError(f"is refused ({made}): {error.cause}") from None
        self.choices.append(choice)
        try:
            self._waiting = self._asked = self._flow.send(choice)
        except StopIteration:
            self._waiting = self._asked = None

    def check(self, choice: Choice) -> None:
        """Raises LogError, with the reason alone, if the choice may not be made now."""
        if self._waiting is None:
            raise LogError("the game is over")
        seat, kind, arguments, _ = self._waiting
        if not isinstance(choice, Action):
            if kind == "move":
                raise LogError("this turn needs a survey, a target, research or a locate")
            check_theories(choice, arguments[0], self.views[seat])
        elif kind == "theories":
            raise LogError("this is a theory phase: place a theory, or pass")
        elif kind == "move" or isinstance(choice, Locate):
            check_action(choice, self.views[seat])
        else:
            raise LogError("a last chance is a locate or theories")

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for seat, (player, score) in enumerate(zip(self.players, self.procedure.scores(), strict=True)):
            actions = [event for event in self.events if isinstance(event, Action) and event.player == player]
            verdicts = [event.right for event in self.events if isinstance(event, Theory) and event.player == player]
            rows.append(
                {
                    "won": score.won,
                    "rounds": len(actions),
                    "score": score.total,
                    "located_first": seat == self.agenda.finder,
                    "located_at": self.located_at.get(seat),
                    "wrong_locates": sum(isinstance(action, Locate) and not action.right for action in actions),
                    "research": sum(isinstance(action, Research) for action in actions),
                    "right_theories": verdicts.count(True),
                    "wrong_theories": verdicts.count(False),
                }
            )
        return rows

    def log(self, seat: int | None) -> str:
        if seat is None:
            return self._text(*map(self.game.write, self.public))
        view = self.views[seat]
        return self._text(f"me: {view.player}", *(self.game.write_as(view.player, event) for event in view.events))

    def story(self) -> str:
        scores = zip(self.players, self.procedure.scores(), strict=True)
        return self._text(
            *(f"# {line}" for line in textwrap.wrap(f"The map: {self.puzzle.described()}", _STORY_WIDTH)),
            *map(self.game.write, self.events),
            f"# The score: {', '.join(f'{player} {score.total}' for player, score in scores)}",
        )

    def _text(self, *lines: str) -> str:
        return "\n".join((*(field.line.text for field in self.game.header.fields), *lines, ""))

    def _deal(self, facts: Sequence[int]) -> None:
        drawn = [
            ("drawn_fact", name_term(player), fact.sector, name_term(fact.object))
            for player, count in zip(self.players, facts, strict=True)
            for fact in self.puzzle.starting_facts(player, count)
        ]
        for view, terms in zip(self.views, self.procedure.seen_at_start(drawn), strict=True):
            view.events += self.puzzle.opening(terms)
        self.events += self.puzzle.titles()
        self.public += [title for title in self.events if all(title in view.events for view in self.views)]
        for event in dict.fromkeys((*self.events, *(event for view in self.views for event in view.events))):
            self.procedure.record(event)

    def _play(self) -> _Flow:
        held: set[Term] = set()
        while True:
            check_time("playing a game")
            agenda = self.agenda
            if agenda.reviews:
                self._review(agenda.reviews)
            elif agenda.event is not None:
                if agenda.event in held:
                    raise LogError(f"the rules call for {show(agenda.event)} again, although it took place")
                held.add(agenda.event)
                yield from self._hold(agenda.event)
                self.procedure.note(("took_place", agenda.event))
            elif agenda.over:
                return
            elif agenda.turn is None:
                raise LogError("the rules give next_turn/1 to no player who is still in the game")
            else:
                self._carry_out(agenda.turn, (yield Decision(agenda.turn)))
            self.agenda = self.procedure.agenda(bool(self.face_down))

    def _hold(self, event: Term) -> _Flow:
        """All choose before any sees the others' choice."""
        decisions = []
        match event:
            case ("conference", name) if (title := text_of(name).upper()) in self.puzzle.conferences:
                self._announce(Conference(title, self.puzzle.conferences[title]))
            case ("theory_phase", _):
                decisions = [Decision(seat, "theories", (most,), _no_theories) for seat, most in self.agenda.theorists]
            case "last_chances":
                for seat, behind, most in self.agenda.last_chances:
                    decisions.append(Decision(seat, "last_chance", (most, behind), lambda *_: _ASK_FOR_THEORIES))
                    self.procedure.note(("took_place", ("last_chance", name_term(self.players[seat]), behind)))
            case _:
                raise LogError(f"the rules call for {show(event)}, which is no event of this game")
        chosen = []
        for decision in decisions:
            chosen.append((decision.seat, (yield decision)))
        for seat, choice in chosen:
            self._carry_out(seat, choice)

    def _carry_out(self, seat: int, choice: Choice) -> None:
        if isinstance(choice, Action):
            if self._announce(self.puzzle.answered(choice, len(self.events))):
                self.located_at[seat] = self.agenda.times[seat]
            return
        for theory in choice:
            self._announce(theory)
            step, verdict = self.procedure.steps, answer_term(self.puzzle.reviewed(theory))
            self.face_down[step] = theory
            self.procedure.note(("placed", step, move_term(theory), self.agenda.phase + 1, verdict))

    def _review(self, steps: Iterable[int]) -> None:
        for step in dict.fromkeys(steps):
            if step not in self.face_down:
                raise LogError(f"the rules review step {show(step)}, where no theory lies face down")
            self._announce(self.puzzle.reviewed(self.face_down.pop(step)))
            self.procedure.note(("turned_up", step))

    def _announce(self, event: Action | Theory | Conference) -> bool:
        """Adds to each log what the rules let it hold. True for a winning move."""
        ruling = self.procedure.rule_on(event)
        self.events.append(event)
        self.public += overheard(event, ruling.concealed, None in ruling.hearers)
        for seat, view in enumerate(self.views):
            own = not isinstance(event, Conference) and event.player == view.player
            view.events += [event] if own else overheard(event, ruling.concealed, seat in ruling.hearers)
        return ruling.winning


def _no_theories(view: View, count: int) -> list[Theory]:
    return []
