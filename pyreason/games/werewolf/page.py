"""Werewolf at the table: its set-up, and my night, the claims and the vote as a few choices each."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from pyreason.advice.base import Advice
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.terms import name_term, show
from pyreason.games.werewolf.events import CENTERS, Accusation, Action, Claim, Deal, NightEvent, Vote, Waking
from pyreason.games.werewolf.game import table_of
from pyreason.games.werewolf.roles import cast_of
from pyreason.games.werewolf.sheet_view import sections
from pyreason.games.werewolf.stories import all_claims, honest_claim
from pyreason.model.log import Log
from pyreason.play.turn import Turn
from pyreason.views.page import (
    PLAYERS,
    Draft,
    Form,
    HeaderQuestion,
    Page,
    Part,
    Step,
    TurnNotice,
    choose,
    one_of,
    phrase_of,
    some_of,
    who_am_i,
)
from pyreason.views.terminal import say

_DAY, _VOTE, _ROLE_ALONE = "Skip to the day", "The vote", "Only the role"
_TRUTH, _ACCUSES = "The truth", "Accuses"


class WerewolfPage(Page):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._table, self._write = table_of(log.game), log.game.write
        self._my_night = [
            each for each in log.events() if isinstance(each, NightEvent) and each.player == self._table.me
        ]
        self._stage = self.standing and self.standing.decision

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        yield PLAYERS
        yield who_am_i(answers)
        roles = list(cast_of(draft.rules(), ()).roles)
        yield HeaderQuestion("roles", "Which roles are in play, the center's three included?", roles, "", ", ", True)

    @cached_property
    def _to_turn_over(self) -> list[str]:
        """After the vote, the players whose cards are not known, for as long as it is open who has won."""
        sheet = self.standing and self.standing.over and sheet_of(self.log)
        if not sheet or all(row.get("wins", 0) in (0, 1) for row in sheet.extra_fields["players"]):
            return []
        return [*dict.fromkeys(mark.place for mark in sheet.cells.values() if mark.state == "open")]

    def turn(self) -> TurnNotice:
        return TurnNotice("The game is over. Show the cards.") if self._to_turn_over else super().turn()

    def heading(self, turn: Turn) -> str:
        return {"night": "The night.", "vote": f"{turn.player} to vote."}.get(turn.decision or "", "The day.")

    def opening(self, turn: Turn) -> str:
        if self._stage == "night" and not self._my_night:
            return f"{turn.player} is dealt "
        return f"{turn.player} votes " * (self._stage == "vote")

    def entry(self) -> Form[str]:
        table, me = self._table, self._table.me
        for place in self._to_turn_over[:1]:
            card = yield from one_of(f"Which card does {place} end with?", table.cards)
            return f"given: {show(('holds', name_term(place), table.roles[card].term))}"
        if self._stage == "night" and me and not self._my_night[1:]:
            told = honest_claim(self._my_night)  # the deal may have been typed
            name = told.role if told else (yield Step("Which card were you dealt?", [*table.cards], [_DAY]))
            if name != _DAY and (night := [Deal(me, name)] * (not told) + (yield from self._night(me, name))):
                return "\n".join(map(self._write, night))
        event = (yield from self._vote(self.due)) if self._stage == "vote" and self.due else None
        while not event:
            speakers: dict[str, str | None] = {player: player for player in table.players}
            if player := (yield from choose("Who speaks?", speakers, others={_VOTE: None})):
                event = yield from self.move(player)
            else:
                event = yield from self._vote((yield from one_of("Who votes?", table.players)))
        return self._write(event)

    def _night(self, me: str, name: str) -> Form[list[Any]]:
        table, role, events = self._table, self._table.roles[name], list[NightEvent]()
        if role.meets:
            company = yield from some_of("Who else was awake?", table.others(me), f"{me} wakes with", least=0)
            events.append(Waking(me, tuple(company)))
            if company and role.acts_alone:
                return events
        options = [option for option in role.options.get(me, ()) if option.deeds]
        if not options:
            return events
        phrases = {"; ".join(map(self._deed, option.entries(me, {}))): option for option in options}
        declined = Action(me, options[0].deeds[0].verb, ())
        phrase = yield from phrase_of(
            "What did you do?", phrases, f"As the {name}", [self._deed(declined)] * role.may_decline, CENTERS
        )
        if phrase not in phrases:
            return [*events, declined]
        seen = {}
        for place in phrases[phrase].revealed:
            seen[place] = yield from one_of(f"Which card did you see at {place}?", table.cards, f"{me} {phrase}")
        for action in phrases[phrase].entries(me, seen):
            events.append(action)
            if action.verb == "copy" and action.cards and not table.roles[action.cards[0]].copies:
                events += yield from self._night(me, action.cards[0])
        return events

    def _deed(self, action: Action) -> str:
        return self._write(action).removeprefix(f"{action.player} ")

    def move(self, player: str) -> Form[Any]:
        table = self._table
        truth = honest_claim(self._my_night) if player == table.me else None
        role = yield Step("Which role?", [*table.cards], [_TRUTH] * bool(truth) + [_ACCUSES], f"{player} claims")
        if role == _ACCUSES:
            return Accusation(
                player, (yield from one_of("Whom?", table.targets["accuse", player], f"{player} accuses"))
            )
        if role == _TRUTH:
            return truth
        opening = f"{self._write(claim := Claim(player, role))}:"
        told = (each for each in all_claims(table, player) if each.role == role and each.parts)
        if stories := {self._write(each).removeprefix(opening).strip(): each for each in told}:
            return stories.get(
                (yield from phrase_of("And the night?", stories, opening, [_ROLE_ALONE], CENTERS)), claim
            )
        return claim

    def _vote(self, player: str) -> Form[Vote | None]:
        targets = self._table.targets["vote", player]
        if self.standing and (self._stage, self.due) == ("vote", player):
            targets = tuple(
                each for each in targets if ("vote", *map(name_term, (player, each))) in self.standing.offer
            )
        votes: dict[str, Vote | None] = {each: Vote(player, each) for each in targets}
        return choose("For whom?", votes, f"{player} votes", {"Something else": None})

    def moves_in_notes(self, advice: Advice) -> Mapping[str, str]:
        claims = [each["claim"] for each in advice.extras["claims"]]
        return {note: claim for note in advice.notes for claim in claims if f": {claim} (" in note}

    def sheet(self, sheet: Sheet) -> Iterable[Part]:
        """At the table, a player looks at the vote and the claims before the cards."""
        summary, result, cards, claims, assumptions = sections(sheet)
        votes = {each.player: f"{self._write(each)}." for each in self.log.events() if isinstance(each, Vote)}
        return summary, say(""), result, *[say(" ".join(votes.values()))] * bool(votes), claims, cards, assumptions
