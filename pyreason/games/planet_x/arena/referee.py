"""Plays Planet X between strategies, for the arena."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pyreason.arena.base import Played, Referee, Strategy
from pyreason.arena.loop import Row
from pyreason.arena.seeds import Seeds
from pyreason.errors import LogError
from pyreason.games.base import Game
from pyreason.games.planet_x.advice.atlas import atlas_of
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.publisher import Publisher
from pyreason.games.planet_x.arena.strategies import Adviser, Random, Watchful
from pyreason.games.planet_x.arena.table import Choice, Decision, Table
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action, Locate, Research
from pyreason.games.planet_x.game import PlanetX
from pyreason.limits import check_time

MOST_SEATS = 4
_STORY_WIDTH = 78


class PlanetReferee(Referee):
    strategies: ClassVar[Mapping[str, type[Strategy]]] = {
        "random": Random,
        "publisher": Publisher,
        "adviser": Adviser,
        "watchful": Watchful,
    }
    game: PlanetX

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        if len(players) > MOST_SEATS:
            raise LogError(f"Planet X has 1 to {MOST_SEATS} seats, not {len(players)}")
        self.atlas = atlas_of(self.game)
        self.facts = self.game.starting_facts(len(players), self.atlas.rulebook.scoring.starting_facts)
        self.maps = self.atlas.all_maps.size
        """Listed now, so that the first game is not charged the time."""

    def play(self, strategies: Sequence[Strategy], seeds: Seeds) -> "PlayedGame":
        luck = [seeds.random("seat", seat) for seat in range(len(strategies))]
        table = Table(make_puzzle(self.atlas, seeds.random("deal")), self.players, self.facts, luck)
        play_out(table, strategies, self.game)
        return PlayedGame(self, table)


def play_out(table: Table, strategies: Sequence[Strategy], game: PlanetX) -> None:
    while decision := table.decision:
        check_time("playing")
        choice = choice_of(strategies[decision.seat], decision, table.views[decision.seat], game)
        try:
            table.decide(choice)
        except LogError as error:
            made = game.write(choice) if isinstance(choice, Action) else "its theories"
            raise LogError(
                f"the strategy of {table.players[decision.seat]} is refused ({made}): {error.cause}"
            ) from None


def choice_of(strategy: Strategy, decision: Decision, view: View, game: PlanetX) -> Choice:
    """A strategy needs only `move`. It may answer with a line of the log, such as "survey comets 2-7"."""
    if decision.kind == "move":
        if not view.standing.allowed.any():
            raise LogError(f"the rules allow {view.player} no move at time {view.turn.time}")
        choice = strategy.move(view)
    elif decision.kind == "last chance" and hasattr(strategy, "last_chance"):
        choice = strategy.last_chance(view, decision.theories, decision.behind)
    else:
        choice = strategy.theories(view, decision.theories) if hasattr(strategy, "theories") else []

    def read(each: Any) -> Any:
        return game.read_as(view.player, each) if isinstance(each, str) else each

    choice = [read(each) for each in choice] if isinstance(choice, list | tuple) else read(choice)
    if not isinstance(choice, Action | list):
        raise LogError(f"the strategy of {view.player} must give a move or a list of theories, not {choice!r:.80}")
    return choice


class PlayedGame(Played):
    def __init__(self, referee: PlanetReferee, table: Table) -> None:
        self._referee, self.table = referee, table

    def rows(self) -> list[Row]:
        table, rows = self.table, []
        winners = table.winners()
        for seat, (player, score) in enumerate(zip(table.players, table.scores, strict=True)):
            actions = [event for event in table.events if isinstance(event, Action) and event.player == player]
            rows.append(
                {
                    "won": seat in winners and table.finder is not None,
                    "rounds": len(actions),
                    "score": score.total,
                    "located_first": seat == table.finder,
                    "located_at": score.located_at,
                    "wrong_locates": sum(isinstance(action, Locate) and not action.right for action in actions),
                    "research": sum(isinstance(action, Research) for action in actions),
                    "right_theories": score.right_theories,
                    "wrong_theories": score.wrong_theories,
                }
            )
        return rows

    def log(self, seat: int | None) -> str:
        game = self._referee.game
        if seat is None:
            return _text([*self._referee.header(), *map(game.write, self.table.public)])
        view = self.table.views[seat]
        header = self._referee.header(f"me: {view.player}")
        return _text([*header, *(game.write_as(view.player, event) for event in view.events)])

    def story(self) -> str:
        table = self.table
        sky = ", ".join(f"{sector} {name}" for sector, name in enumerate(table.puzzle.objects, 1))
        scores = ", ".join(f"{player} {score.total}" for player, score in zip(table.players, table.scores, strict=True))
        entries = map(self._referee.game.write, table.events)
        return _text(
            [
                *self._referee.header(),
                *(f"# {line}" for line in textwrap.wrap(f"The map: {sky}", _STORY_WIDTH)),
                *entries,
                f"# The score: {scores}",
            ]
        )


def _text(lines: Sequence[str]) -> str:
    return "\n".join(lines) + "\n"
