"""A simulated game of Clue as it was played: its rows, any seat's log, and its story."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyreason.arena.base import Played
from pyreason.arena.loop import Row
from pyreason.games.clue.arena.answers import Move
from pyreason.games.clue.arena.rulebook import Cards, Rulebook
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Question, Suggestion


class Turn(NamedTuple):
    move: Move
    seen: Mapping[str | None, Move]
    """With its answers, as each player saw it; under None, as a spectator did."""
    roll: int | None = None


class Record(Played):
    def __init__(self, rulebook: Rulebook, hands: Mapping[str, Cards], views: Sequence[View]) -> None:
        self.rulebook, self.views = rulebook, views
        self.hands = hands
        """The cards of every place."""
        self.turns: list[Turn] = []
        self.rounds = 0
        self.winner: str | None = None

    def add(self, turn: Turn) -> None:
        self.turns.append(turn)
        for view in self.views:
            view.events.append(turn.seen[view.me])

    def rows(self) -> list[Row]:
        made = Counter((type(turn.move), turn.move.player) for turn in self.turns)
        return [
            {"won": view.me == self.winner, "rounds": self.rounds, "suggestions": made[Suggestion, view.me]}
            | ({"keys_spent": made[Question, view.me]} if self.rulebook.board else {})
            for view in self.views
        ]

    def log(self, seat: int | None) -> str:
        game = self.rulebook.game if seat is None else self.views[seat].log().game
        witness = None if seat is None else self.views[seat].me
        entries = [game.write(turn.seen[witness]) for turn in self.turns]
        return "\n".join([*(field.line.text for field in game.header.fields), "", *entries, ""])

    def story(self) -> str:
        lines = [f"{place}: {', '.join(cards)}" for place, cards in self.hands.items()] + [""]
        for turn in self.turns:
            rolled = "" if turn.roll is None else f" (after a roll of {turn.roll})"
            lines.append(self.rulebook.game.write(turn.seen[turn.move.player]) + rolled)
        return "\n".join([*lines, "", f"{self.winner or 'Nobody'} wins, in round {self.rounds}.", ""])
