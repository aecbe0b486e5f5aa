"""One game in play: the time track, conferences, theory phases and reviews, last chances and the score."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

from pyreason.errors import LogError
from pyreason.games.planet_x.advice import mix
from pyreason.games.planet_x.advice.standing import reading_of
from pyreason.games.planet_x.arena.legality import check_action, check_theories
from pyreason.games.planet_x.arena.maker import Puzzle
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import (
    Action,
    Conference,
    Locate,
    PlanetEvent,
    Research,
    Survey,
    Target,
    Theory,
    Title,
)

LAST_TIME = 200
"""A game in which nobody locates Planet X is scored as it stands when the rearmost pawn gets here."""

Choice = Action | Sequence[Theory]


class Decision(NamedTuple):
    seat: int
    kind: Literal["move", "theories", "last chance"]
    theories: int = 0
    """How many may be placed."""
    behind: int = 0
    """In a last chance: the steps behind whoever located Planet X."""


@dataclass
class Score:
    theories: int = 0
    bonuses: int = 0
    locate: int = 0
    right_theories: int = 0
    wrong_theories: int = 0
    located_at: int | None = None
    """The time at which the right locate began."""

    @property
    def total(self) -> int:
        return self.theories + self.bonuses + self.locate


class Table:
    """Asks for one `decision` at a time, so that a person can play as well as a strategy. Seats count from 0."""

    def __init__(self, puzzle: Puzzle, players: Sequence[str], facts: Sequence[int], luck: Sequence[Random]) -> None:
        self.puzzle, self.players = puzzle, tuple(players)
        self._rulebook = puzzle.atlas.rulebook
        if reading_of(self._rulebook.setup).answers_read_log:
            raise LogError("the rules make answer/2 depend on the log; in a whole game it may depend on the map alone")
        self.views = [
            View(puzzle.atlas, player, tuple(other for other in players if other != player), random)
            for player, random in zip(players, luck, strict=True)
        ]
        self.scores = [Score() for _ in players]
        self.events: list[PlanetEvent] = []
        """All that happened, with every answer."""
        self.public: list[PlanetEvent] = []
        self.finder: int | None = None
        """Who located Planet X first."""
        self.face_down: list[tuple[int, Theory]] = []
        """Each with the number of the phase that it was placed in."""
        self.time = 0
        """Up to which conferences and theory phases have been held."""
        self._arrivals = list(range(len(players)))
        self._first_right: dict[int, int] = {}
        for topic, clue in puzzle.topics.items():
            self._announce(Title(topic, mix.title_of(clue)))
        for seat, view in enumerate(self.views):
            view.events += puzzle.starting_facts(view.player, facts[seat])
        self._flow = self._play()
        self.decision: Decision | None = next(self._flow)
        """None once the game is over."""

    def decide(self, choice: Choice) -> None:
        """Raises LogError, and changes nothing, if the choice is not allowed."""
        if self.decision is None:
            raise LogError("the game is over")
        seat, kind, count, _ = self.decision
        view = self.views[seat]
        if not isinstance(choice, Action):
            if kind == "move":
                raise LogError("this turn needs a survey, a target, research or a locate")
            check_theories(choice, count, view)
        elif kind == "move" or (kind == "last chance" and isinstance(choice, Locate)):
            check_action(choice, view)
        else:
            raise LogError(
                "this is a theory phase: place a theory, or pass"
                if kind == "theories"
                else "a last chance is a locate or theories"
            )
        try:
            self.decision = self._flow.send(choice)
        except StopIteration:
            self.decision = None

    def order(self) -> list[int]:
        """Furthest behind first; on a tie, whoever arrived first."""
        return sorted(self._arrivals, key=lambda seat: self.views[seat].turn.time)

    def winners(self) -> list[int]:
        """A tie goes to the better locate, then to more bonuses, then to whoever found Planet X."""
        ranks = [
            (score.total, score.locate, score.bonuses, seat == self.finder) for seat, score in enumerate(self.scores)
        ]
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def _play(self) -> Generator[Decision, Choice, None]:
        yield from self._catch_up(0)
        for _ in range(LAST_TIME * len(self.players)):  # in case edited rules let the time stand still
            if self.finder is not None or self.time >= LAST_TIME:
                break
            seat = self.order()[0]
            action = yield Decision(seat, "move")
            assert isinstance(action, Action)
            if self._act(seat, action):
                self.finder, self.scores[seat].locate = seat, self._rulebook.scoring.first_locate
            # A wrong theory moves a pawn, so where the rearmost one stands is asked again after each step.
            while self.finder is None and self.time < min(self.views[self.order()[0]].turn.time, LAST_TIME):
                yield from self._catch_up(self.time + 1)
        if self.finder is not None:
            yield from self._last_chances(self.views[self.finder].turn.time)
        self._review(LAST_TIME + 1)

    def _catch_up(self, time: int) -> Generator[Decision, Choice, None]:
        self.time, scoring = time, self._rulebook.scoring
        phase, off_beat = divmod(time, scoring.interval)
        if phase and not off_beat:
            chosen = []
            for seat in self.order():  # all choose before any sees the others' choice
                chosen.append((yield Decision(seat, "theories", scoring.theories_a_phase)))
            for theories in chosen:
                self._place(theories, phase)
            self._review(phase - scoring.review_delay)
        for name, due in self.puzzle.atlas.board.conferences.items():
            if due == time:
                self._announce(Conference(name, self.puzzle.conferences[name]))

    def _last_chances(self, finish: int) -> Generator[Decision, Choice, None]:
        scoring, chosen = self._rulebook.scoring, []
        for seat in self.order():
            if (behind := finish - self.views[seat].turn.time) > 0:
                choice = yield Decision(seat, "last chance", scoring.last_theories.get(behind, 0), behind)
                chosen.append((seat, behind, choice))
        for seat, behind, choice in chosen:
            if not isinstance(choice, Action):
                self._place(choice, self.time // scoring.interval + 1)
            elif self._act(seat, choice):
                self.scores[seat].locate = behind * scoring.late_locate

    def _act(self, seat: int, action: Action) -> bool:
        """Whether it located Planet X."""
        view, answered = self.views[seat], self.puzzle.answered(action, len(self.events))
        found = isinstance(answered, Locate) and bool(answered.right)
        if found:
            self.scores[seat].located_at = view.turn.time
        self._arrive(seat)
        self._announce(answered, _as_others_see(answered), view)
        return found

    def _place(self, theories: Choice, phase: int) -> None:
        assert not isinstance(theories, Action)
        for theory in theories:
            self.face_down.append((phase, theory))
            self._announce(theory, replace(theory, object=None), self.views[self.players.index(theory.player)])

    def _review(self, last_phase: int) -> None:
        due = [placed for placed in self.face_down if placed[0] <= last_phase]
        del self.face_down[: len(due)]
        for phase, theory in due:
            seat, reviewed = self.players.index(theory.player), self.puzzle.reviewed(theory)
            score = self.scores[seat]
            self._announce(reviewed)
            if reviewed.right:
                first = self._first_right.setdefault(theory.sector, phase) == phase
                score.right_theories += 1
                score.theories += self.puzzle.atlas.board.points[theory.object or ""]
                score.bonuses += first * self._rulebook.scoring.first_theory
            else:
                score.wrong_theories += 1
                if self._rulebook.scoring.wrong_theory_cost:
                    self._arrive(seat)

    def _arrive(self, seat: int) -> None:
        self._arrivals.remove(seat)
        self._arrivals.append(seat)

    def _announce(self, event: PlanetEvent, public: PlanetEvent | None = None, owner: View | None = None) -> None:
        self.events.append(event)
        self.public.append(public or event)
        for view in self.views:
            view.events.append(event if view is owner else public or event)


def _as_others_see(action: Action) -> Action:
    match action:
        case Survey():
            return replace(action, count=None)
        case Target():
            return replace(action, object=None)
        case Research():
            return replace(action, clue=None)
    return Locate(action.player, right=action.right)
