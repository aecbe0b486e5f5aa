"""A whole game: the night, three rounds of claims, a round of accusations, and the vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyreason.arena.base import Played, Referee, Strategy
from pyreason.arena.loop import Row
from pyreason.arena.seeds import Seeds
from pyreason.engine.worlds import Bits
from pyreason.errors import LogError
from pyreason.games.base import Game
from pyreason.games.werewolf.arena.beliefs import Believers
from pyreason.games.werewolf.arena.dealer import Dealer, Night
from pyreason.games.werewolf.arena.lore import Lore
from pyreason.games.werewolf.arena.strategies import STRATEGIES
from pyreason.games.werewolf.arena.view import CLAIM_ROUNDS, Stage, View
from pyreason.games.werewolf.events import Accusation, Claim, Deal, Vote
from pyreason.logs.words import listing

_KINDS: dict[Stage, type[Claim | Accusation | Vote]] = {"claim": Claim, "accuse": Accusation, "vote": Vote}
# A table takes as many of these as it needs.
_USUAL_ROLES = (
    *("Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Insomniac", "Villager"),
    *("Minion", "Mason", "Mason", "Drunk", "Hunter", "Tanner", "Villager"),
)


class WerewolfReferee(Referee):
    strategies = STRATEGIES

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        self._believers = Believers(game)
        self._dealer, self._lore = Dealer(self._believers.nights), Lore(self._believers.nights)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return f"roles: {', '.join(_USUAL_ROLES[: seats + 3])}"

    def deal(self, seeds: Seeds) -> Night:
        return self._dealer.deal(seeds.random("deal"))

    def play(self, strategies: Sequence[Strategy], seeds: Seeds) -> "PlayedGame":
        night, order = self.deal(seeds), seeds.random("order").sample(range(len(self.players)), len(self.players))
        return self.play_day(night, order, strategies, seeds)

    def play_day(
        self, night: Night, order: Sequence[int], strategies: Sequence[Strategy], seeds: Seeds
    ) -> "PlayedGame":
        """The seats speak in this order."""
        views, speakers = [], tuple(self.players[seat] for seat in order)
        for seat, player in enumerate(self.players):
            own = tuple(event for event in night.events if event.player == player)
            views.append(
                View(self._believers, self._lore, own, player in night.hiding, speakers, seeds.random("seat", seat))
            )
        heard: tuple[Claim | Accusation, ...] = ()
        for number in range(1, CLAIM_ROUNDS + 2):
            for seat in order:
                view = views[seat]
                view.stage, view.round, view.heard = "claim" if number <= CLAIM_ROUNDS else "accuse", number, heard
                if said := self._ask(strategies[seat], view, self.players[seat], view.stage):
                    heard += (said,)
        votes = []
        for player, strategy, view in zip(self.players, strategies, views, strict=True):
            view.stage, view.heard = "vote", heard
            votes.append(self._ask(strategy, view, player, "vote"))
        outcome = self._believers.nights.outcome(tuple(vote.target for vote in votes))
        dead, winners = (self._among(columns, night.world) for columns in outcome)
        return PlayedGame(self, night, heard, votes, dead, winners, views)

    def is_true(self, claim: Claim, night: Night) -> bool:
        return bool(self._believers.nights.truth(claim)[night.world])

    def _among(self, columns: Bits, index: int) -> list[str]:
        true = columns[:, index >> 6] >> np.uint64(index & 63) & np.uint64(1)
        return [player for player, bit in zip(self.players, true.tolist(), strict=True) if bit]

    def _ask(self, strategy: Strategy, view: View, player: str, stage: Stage) -> Any:
        move = strategy.move(view)
        if move is None and stage != "vote":
            return None
        try:
            if isinstance(move, str):
                move = self.game.read(move)
            if not (isinstance(move, _KINDS[stage]) and move.player == player):
                raise LogError(f'it is {player}\'s turn to {stage}, as in "{player} {stage}s ..."')
            if not self._is_usual(move):
                move = self.game.read(self.game.write(move))
        except LogError as error:
            raise LogError(f"{type(strategy).__name__} made the move {move!r}, but {error.cause}") from None
        return move

    def _is_usual(self, move: Claim | Accusation | Vote) -> bool:
        """Whether it is known to be well formed, without the cost of reading it back."""
        if isinstance(move, Claim):
            return move in self._believers.rulings.claims(move.player)
        return move.target != move.player and move.target in self.players


@dataclass(frozen=True, eq=False)
class PlayedGame(Played):
    referee: WerewolfReferee
    night: Night
    heard: Sequence[Claim | Accusation]
    votes: Sequence[Vote]
    dead: Sequence[str]
    winners: Sequence[str]
    views: Sequence[View]
    """As they stood at the vote."""

    def team_won(self, team: str) -> bool:
        return any(self.night.teams[player] == team for player in self.winners)

    def rows(self) -> list[Row]:
        night = self.night
        return [
            {
                "won": view.me in self.winners,
                "rounds": 1,
                "dealt": night.dealt[view.me],
                "daybreak": night.daybreak[view.me],
                "team": night.teams[view.me],
                "died": view.me in self.dead,
                "lied": any(self._is_lie(event) for event in self.heard if event.player == view.me),
            }
            for view in self.views
        ]

    def _is_lie(self, event: Claim | Accusation) -> bool:
        return isinstance(event, Claim) and not self.referee.is_true(event, self.night)

    def log(self, seat: int | None) -> str:
        referee, write = self.referee, self.referee.game.write
        own = () if seat is None else self.views[seat].night
        header = referee.header(*([] if seat is None else [f"me: {referee.players[seat]}"]))
        parts = (header, map(write, own), map(write, (*self.heard, *self.votes)))
        return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"

    def story(self) -> str:
        night, write, table = self.night, self.referee.game.write, self.views[0].table
        acts = [write(event) for event in night.events if not isinstance(event, Deal)]
        moved = [
            f"{place} holds the {card}"
            for place in table.places
            if (card := night.daybreak[place]) != night.dealt[place]
        ]
        teams = ", ".join(f"{player} {team}" for player in table.players if (team := night.teams.get(player)))
        sections = {
            "The deal": [f"{place}: {night.dealt[place]}" for place in table.places],
            "The night": [*(acts or ["Nobody wakes."]), *([f"At daybreak {listing(moved)}."] if moved else [])],
            "The day": [write(event) + " (a lie)" * self._is_lie(event) for event in self.heard] or ["Nobody speaks."],
            "Who is a Werewolf, as each player's sheet has it (from their night alone, in brackets)": self._odds(),
            "The vote": [*map(write, self.votes), f"Teams: {teams}."],
        }
        end = f"Dead: {listing(self.dead) or 'nobody'}. Winners: {listing(self.winners) or 'nobody'}."
        return "\n\n".join((*("\n  ".join((title, *lines)) for title, lines in sections.items()), end)) + "\n"

    def _odds(self) -> list[str]:
        lines = []
        for view in self.views:
            now, before = view.odds().werewolves, view.odds(()).werewolves
            lines.append(
                f"{view.me}: " + ", ".join(f"{player} {p:.0%} ({before[player]:.0%})" for player, p in now.items())
            )
        return lines
