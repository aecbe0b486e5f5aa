"""The state of one game, from daybreak to the result."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pyreason.arena.base import Referee
from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.engine.terms import Term, name_term, show
from pyreason.errors import LogError
from pyreason.games.werewolf.arena.day_rules import MOST_TURNS, DayRules, Effect, Move, Result, Turn, endless_day
from pyreason.games.werewolf.arena.dealer import Night
from pyreason.games.werewolf.arena.nights import Nights
from pyreason.games.werewolf.arena.view import View
from pyreason.games.werewolf.events import Accusation, Claim, Deal, Vote
from pyreason.limits import MAX_PLAYERS
from pyreason.logs.words import listing

_KINDS: dict[str, type[Move]] = {"claim": Claim, "accuse": Accusation, "vote": Vote}
_DECISIONS = [Decision(seat) for seat in range(MAX_PLAYERS)]


class Day:
    def __init__(
        self,
        referee: Referee,
        nights: Nights,
        rules: DayRules,
        night: Night,
        lots: tuple[int, ...],
        views: Sequence[View],
    ) -> None:
        self._referee, self._game, self._nights, self._rules, self._lots = referee, referee.game, nights, rules, lots
        self.players: Sequence[str] = referee.players
        self.night, self.views = night, views
        self.heard: tuple[Claim | Accusation, ...] = ()
        """All that was said, whoever heard it."""
        self.votes: list[Vote] = []
        self._public: list[Move] = []
        self._turns_taken: list[tuple[int, Move | None]] = []
        self._verdicts: list[Term] = []
        """Who has made a winning move, or a losing one."""
        self._schedule = rules.schedule(lots) if rules.fixed else None
        self._turn = self._next_turn()

    def decision(self) -> Decision | None:
        return _DECISIONS[self._turn.seat] if self._turn else None

    def view(self, seat: int) -> View:
        view, turn = self.views[seat], self._turn
        if turn and turn.seat == seat:
            view.stage, view.targets, view.order = turn.stage, turn.targets, turn.order
            view.may_pass = turn.may_pass
            if turn.stage != "vote":
                view.round = turn.round
        return view

    def apply(self, choice: Any) -> None:
        turn = self._turn
        assert turn
        move = None if choice is None and turn.may_pass else self._legal(choice, turn)
        won = False
        if self._schedule is None:
            player = self.players[turn.seat]
            effect = self._rules.effect(move, player, self._facts(), self.night.world)
            if (won := effect.winning) or effect.losing:
                self._verdicts.append(("won_outright" if won else "put_out", name_term(player)))
            self._tell(move, effect)
        elif move:
            self._tell(move, self._rules.usual_effect(move))
        self._turns_taken.append((turn.seat, move))
        self._turn = None if won else self._next_turn()

    def _next_turn(self) -> Turn | None:
        """Passes over any player who has no move."""
        while (taken := len(self._turns_taken)) < MOST_TURNS:
            if self._schedule is None:
                turn = self._rules.turn(self._facts(), self.night.world)
            else:
                turn = self._schedule[taken] if taken < len(self._schedule) else None
            if turn is None or turn.may_claim or turn.targets:
                return turn
            self._turns_taken.append((turn.seat, None))
        raise endless_day()

    def _legal(self, choice: Any, turn: Turn) -> Move:
        player, move = self.players[turn.seat], choice
        try:
            if isinstance(move, str):
                move = self._game.read(move)
            if not (isinstance(move, _KINDS[turn.stage]) and move.player == player):
                raise LogError(f'it is {player}\'s turn to {turn.stage}, as in "{player} {turn.stage}s ..."')
            if not isinstance(move, Claim):
                if move.target not in turn.targets:
                    raise LogError(f"the rules let {player} name only {listing(turn.targets, 'or')}")
            elif move not in self._nights.rulings.claims(player):  # so it may not be well formed
                move = self._game.read(self._game.write(move))
        except LogError as error:
            raise IllegalChoiceError(f"made the move {move!r}, but {error.cause}") from None
        legal: Move = move
        return legal

    def _tell(self, move: Move | None, effect: Effect) -> None:
        if isinstance(move, Vote):
            self.votes.append(move)
        elif move:
            self.heard += (move,)
        for view, heard in zip(self.views, effect.heard, strict=False):
            if isinstance(heard, Vote):
                view.votes[heard.player] = heard.target
            elif heard:
                view.heard += (heard,)
        if public := effect.heard[-1]:
            self._public.append(public)

    def _facts(self) -> list[Term]:
        facts = [*self._rules.lots(self._lots), ("turns_taken", len(self._turns_taken)), *self._verdicts]
        for step, (seat, move) in enumerate(self._turns_taken, 1):
            passed = ("logged", step, *self._rules.terms(None, self.players[seat]))
            facts += self._game.facts(step, move) if move else [passed]
        return facts

    @cached_property
    def _result(self) -> Result:
        targets = {vote.player: vote.target for vote in self.votes}
        usual = None  # the kept ballots are those in which everyone votes for another
        if self._rules.fixed and all(targets.get(player, player) != player for player in self.players):
            usual = self._rules.usual_result(tuple([targets[player] for player in self.players]), self.night.world)
        return usual or self._rules.result(self._facts(), self.night.world)

    @property
    def dead(self) -> list[str]:
        return self._result.dead

    @property
    def winners(self) -> list[str]:
        return self._result.winners

    def rows(self) -> list[Row]:
        night, (dead, winners, scores) = self.night, self._result
        liars = {event.player for event in self.heard if self._is_lie(event)}
        return [
            {
                "won": player in winners,
                "rounds": 1,
                "dealt": night.dealt[player],
                "daybreak": night.daybreak[player],
                "team": night.teams[player],
                "died": player in dead,
                "lied": player in liars,
                **({"score": scores[player]} if scores else {}),
            }
            for player in self.players
        ]

    def _is_lie(self, event: Claim | Accusation) -> bool:
        return isinstance(event, Claim) and not self._nights.is_true(event, self.night.world)

    def log(self, seat: int | None) -> str:
        write = self._game.write
        if seat is None:
            header, own = self._referee.header(), []
            said = [move for move in self._public if not isinstance(move, Vote)]
        else:
            view = self.views[seat]
            header, said = self._referee.header(f"me: {view.me}"), [*view.heard]
            seen = (f"given: {show(('sees_at_start', name_term(view.me), term))}" for term in view.sees)
            own = [*map(write, view.night), *seen]
        parts = (header, own, map(write, (*said, *self.votes)))
        return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"

    def story(self) -> str:
        night, write, table = self.night, self._game.write, self.views[0].table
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
