"""A log in, its time track out: whose turn it is, each player's time and the visible sky."""

from typing import NamedTuple

from pyreason.games.planet_x.events import Action
from pyreason.games.planet_x.game import planet_x
from pyreason.games.planet_x.procedure import Procedure
from pyreason.games.planet_x.standing import Standing
from pyreason.model.log import Log


class TimeTrack(NamedTuple):
    next_turn: str | None
    """None once Planet X is found, or nobody is left to move."""
    times: dict[str, int]
    """In seat order."""
    sky: list[int]
    """The sectors that are visible for that turn, clockwise."""
    finder: str | None
    behind: dict[str, int]
    """Once Planet X is found: how far behind the finder each player is who has a last chance."""


def time_track(log: Log) -> TimeTrack:
    game, events = planet_x(log.game), log.events()
    players, procedure = game.players, Procedure(game.setup, game.players)
    for event in events:
        if isinstance(event, Action):
            procedure.rule_on(event)
        else:
            procedure.record(event)
    agenda = procedure.agenda()
    finder = None if agenda.finder is None else players[agenda.finder]
    mover = None if agenda.turn is None or finder or agenda.over else players[agenda.turn]
    return TimeTrack(
        mover,
        dict(zip(players, agenda.times, strict=True)),
        Standing(game.setup, players, mover, events).sky if mover else [],
        finder,
        {players[seat]: behind for seat, behind, _ in agenda.last_chances},
    )
