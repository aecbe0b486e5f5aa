"""What matters to a player's plans, apart from the maps."""

from collections.abc import Iterable
from typing import NamedTuple

from pyreason.engine.terms import Function, Term, name_term
from pyreason.games.planet_x.board import Board
from pyreason.games.planet_x.events import Conference, PlanetEvent, Research, Title
from pyreason.games.planet_x.rulebook import Turn


class Situation(NamedTuple):
    turn: Turn
    unread: dict[Term, tuple[str, ...] | None]
    """The topics whose clues are still to be learnt, with their titles where those are known."""
    conferences: dict[str, int]
    """Those not yet heard, with their times."""

    @classmethod
    def of(cls, turn: Turn, events: Iterable[PlanetEvent], board: Board) -> "Situation":
        titles: dict[str, tuple[str, ...]] = {}
        known = set()
        for event in events:
            if isinstance(event, Title):
                titles[event.topic] = event.objects
            elif isinstance(event, Research | Conference) and event.clue:
                known.add(event.topic if isinstance(event, Research) else event.name)
        unread = {name_term(topic): titles.get(topic) for topic in board.topics if topic not in known}
        return cls(turn, unread, {name: time for name, time in board.conferences.items() if name not in known})

    def after(self, move: Function, cost: int) -> "Situation":
        unread = {topic: title for topic, title in self.unread.items() if move != ("research", topic)}
        return Situation(self.turn.after(move, cost), unread, self.conferences)
