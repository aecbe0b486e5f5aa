"""The bot for each level. Like any strategy, it sees only its own view."""

from collections.abc import Sequence
from random import Random

from pyreason.arena.base import Strategy
from pyreason.arena.loop import play_out
from pyreason.games.planet_x.arena import strategies
from pyreason.games.planet_x.arena.maker import Puzzle
from pyreason.games.planet_x.arena.publisher import Publisher
from pyreason.games.planet_x.arena.referee import PlanetReferee
from pyreason.games.planet_x.arena.table import Table
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action
from pyreason.games.planet_x.facts import action_of, move_term
from pyreason.games.planet_x.game import PlanetX
from pyreason.progress import progress

YOU, BOT = "You", "Bot"
BOT_FACTS = {"standard": 0, "expert": 4}
"""As in the publisher's stored runs."""
SOONEST, LATEST, FEWEST_THEORIES = 18, 22, 3
"""A run is kept if its locate begins between these times, and it has this many theories."""
_MOST_RUNS = 20
_NOISE = 0.15


class Replay(strategies.Careful):
    """Makes the moves of a run that it played alone. The sky follows a player's own time, so they stay legal."""

    def __init__(self, moves: Sequence[Action]) -> None:
        self._moves = moves

    def move(self, view: View) -> Action:
        made = sum(isinstance(event, Action) and event.player == view.player for event in view.events)
        if made < len(self._moves) and self._moves[made] in view.legal():
            return self._moves[made]
        return Publisher().move(view)  # a saved game from a version that chose another run


def bot_for(level: str, puzzle: Puzzle, game: PlanetX) -> Strategy:
    if level == "publisher":
        run = chosen_run(puzzle, game)
        own = (event for event in run.events if isinstance(event, Action))
        return Replay([action_of(move_term(action), BOT) for action in own])
    return PlanetReferee.strategies[{"easy": "random", "hard": "adviser", "master": "watchful"}[level]]()


def chosen_run(puzzle: Puzzle, game: PlanetX) -> Table:
    """The first run that is kept, or failing that the nearest. Only how a run went is judged, never a move."""
    runs = []
    with progress("Trying runs of the bot") as advance:
        for number in range(_MOST_RUNS):
            run = Table(game, puzzle, [BOT], [BOT_FACTS[game.board.name]], [Random(f"{puzzle.luck}/run/{number}")])
            play_out(run, [Publisher(noise=_NOISE)])
            runs.append(run)
            if not _shortfall(run):
                break
            advance(number + 1)
    return min(runs, key=_shortfall)


def _shortfall(run: Table) -> int:
    time, right = run.located_at.get(0, run.agenda.time), int(run.rows()[0]["right_theories"])
    return max(SOONEST - time, time - LATEST, 0) + max(FEWEST_THEORIES - right, 0)
