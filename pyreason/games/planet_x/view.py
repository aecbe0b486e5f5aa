"""What one player of Planet X may see. A strategy gets this and nothing else."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from pyreason.engine.knowledge import MOST_WORLDS
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Truth, Worlds
from pyreason.errors import LogError
from pyreason.games.planet_x.catalogue import Catalogue, Clock
from pyreason.games.planet_x.events import Conference, Pass, Research, Theory, Title, event_of, object_name
from pyreason.games.planet_x.planner import Situation
from pyreason.model.game import AddedMove
from pyreason.play.state import Seat
from pyreason.play.translation import Decision, Step


class View:
    def __init__(self, catalogue: Catalogue, names: Mapping[Any, str], seat: Seat) -> None:
        self.catalogue = catalogue
        self._names = names
        self.seat = seat
        self.player = names[seat.player]
        self.random = seat.random
        self.opponents = tuple(name for name in names.values() if name != self.player)
        self._events = list[Any]()
        self._read = 0
        self._narrowed: dict[bool, tuple[Worlds, int]] = {}
        self.theories_to_place: Iterator[Any] = iter(())
        """The rest of the strategy's reply in this theory phase, since the referee takes one theory at a time."""

    @property
    def decision(self) -> Decision:
        assert self.seat.decision
        return self.seat.decision

    @property
    def events(self) -> list[Any]:
        """This player's log, without the passes."""
        self._events += events_of(self.seat.steps[self._read :], self._names)
        self._read = len(self.seat.steps)
        return list(self._events)

    @property
    def turn(self) -> Clock:
        facts = self.decision.summary
        ((targets,),) = facts.get(("targets_made", 1)) or [(0,)]
        return Clock(dict(facts["time", 2])[self.seat.player], targets, bool(facts.get(("just_researched", 0))))

    @property
    def maps(self) -> Worlds:
        """Those that fit the log."""
        return self._maps(all_reviews=True)

    @property
    def own_maps(self) -> Worlds:
        """Those that fit the log, leaving out the reviews of other players' theories."""
        return self._maps(all_reviews=False)

    def _maps(self, all_reviews: bool) -> Worlds:
        if self.seat.belief.believes:
            return self.seat.belief.worlds(MOST_WORLDS)
        maps, read = self._narrowed.get(all_reviews, (self.catalogue.all_maps, 0))
        events = self.events
        new = (
            each for each in events[read:] if all_reviews or not isinstance(each, Theory) or each.player == self.player
        )
        if not (maps := self.catalogue.narrowed(maps, new)).size:
            raise LogError(f"no map fits what the rules let {self.player} hear; a log holds a whole answer, or none")
        self._narrowed[all_reviews] = maps, len(events)
        return maps

    @property
    def situation(self) -> Situation:
        board = self.catalogue.board
        events = self.events
        titles = {event.topic: event.objects for event in events if isinstance(event, Title)}
        known = {event.topic for event in events if isinstance(event, Research) and event.clue}
        heard = {event.name for event in events if isinstance(event, Conference) and event.clue}
        return Situation(
            self.turn,
            {("research", name_term(topic)): titles.get(topic) for topic in board.topics if topic not in known},
            {name: time for name, time in board.conferences.items() if name not in heard},
        )

    @property
    def allowed(self) -> Truth:
        """For each of the catalogue's moves, whether it may be made now."""
        return self.catalogue.among(self.decision.moves)

    @property
    def placeable(self) -> set[tuple[int, str]]:
        """(sector, object) for each theory that may be placed now."""
        return {(sector, object_name(term)) for sector, term in self.decision.summary.get(("may_place", 2), ())}

    def legal(self, *kinds: str) -> list[Any]:
        """The moves of these kinds that may be made now: "survey", "target", "research", "locate"; all if none."""
        named = ((move, predicate_of(move)[0]) for move in self.decision.moves)
        return [self.entry(move) for move, kind in named if kind in kinds or not (kinds or kind in ("place", "pass"))]

    def entry(self, move: Term) -> Any:
        """A move of this player's, as `legal` has it."""
        return entry_of(self.player, move, None)


@lru_cache(maxsize=1 << 14)
def entry_of(player: str, move: Term, answer: Term | None) -> Any:
    """A step as an entry of a log. There, a theory is placed by writing it without a verdict."""
    match move:
        case ("pass", _):
            return Pass(player)
        case ("place", *theory):
            move = ("theory", *theory)
    return event_of(player, move, answer) or AddedMove(move, answer)


def is_unheard(step: Step) -> bool:
    """Whether it is a review or a conference that this log missed."""
    return step.answer is None and predicate_of(step.move) in (("theory", 2), ("conference", 1))


def entries_of(steps: Iterable[Step], names: Mapping[Any, str]) -> list[Any]:
    """What a log records of these steps. Without the passes it would not tell whose decision is due."""
    kept = (step for step in steps if not is_unheard(step) and predicate_of(step.move) != ("close", 1))
    return [entry_of(names.get(step.player, ""), step.move, step.answer) for step in kept]


def events_of(steps: Iterable[Step], names: Mapping[Any, str]) -> list[Any]:
    """The entries other than passes."""
    return entries_of((step for step in steps if predicate_of(step.move) != ("pass", 1)), names)
