"""Werewolf at the table: its set-up, and my night, the claims and the vote as a few choices each."""

from functools import cached_property
from typing import Any

from pyreason.advice.base import Advice
from pyreason.analysis.sheet import sheet_of
from pyreason.engine.terms import name_term, show
from pyreason.games.werewolf.events import CENTERS, Accusation, Action, Claim, Deal, NightEvent, Vote, Waking
from pyreason.games.werewolf.game import Werewolf
from pyreason.games.werewolf.roles import cast_of
from pyreason.games.werewolf.stories import all_claims, honest_claim
from pyreason.views.page import HeaderForm, Page, Step, TurnNotice


class WerewolfPage(Page):
    game: Werewolf

    @classmethod
    def set_up(cls, header: HeaderForm) -> None:
        header.seats()
        roles = list(cast_of(header.rules(), ()).roles)
        header.line("roles", Step("Which roles are in play, the center's three included?", roles, "", ", ", True))

    @property
    def _stage(self) -> str | None:
        return self.standing.decision if self.standing else None

    @property
    def _my_night(self) -> list[NightEvent]:
        return [
            each for each in self.log.events() if isinstance(each, NightEvent) and each.player == self.game.table.me
        ]

    @cached_property
    def _to_turn_over(self) -> str | None:
        """After the vote, a player whose card is not known, for as long as it is open who has won."""
        sheet = sheet_of(self.log) if self.standing and self.standing.over else None
        if not sheet or all(row.get("wins", 0) in (0, 1) for row in sheet.extra_fields["players"]):
            return None
        return next((mark.place for mark in sheet.cells.values() if mark.state == "open"), None)

    def turn(self) -> TurnNotice:
        return TurnNotice("The game is over. Show the cards.") if self._to_turn_over else super().turn()

    def heading(self) -> str:
        return {"night": "The night.", "vote": f"{self.due} to vote."}.get(self._stage or "", "The day.")

    def opening(self) -> str:
        if self._stage == "night" and not self._my_night:
            return f"{self.due} is dealt "
        return f"{self.due} votes " if self._stage == "vote" else ""

    def entry(self) -> str:
        table = self.game.table
        me = table.me
        events = []
        if place := self._to_turn_over:
            card = self.one_of(f"Which card does {place} end with?", table.cards)
            return f"given: {show(('holds', name_term(place), table.roles[card].term))}"
        if self._stage == "night" and me and len(self._my_night) <= 1:
            if told := honest_claim(self._my_night):  # the deal was typed
                events = self._night(me, told.role)
            elif name := self.one_of("Which card were you dealt?", table.cards, others={"Skip to the day": None}):
                events = [Deal(me, name), *self._night(me, name)]
        elif self._stage == "vote" and self.due:
            events = [self._vote(self.due)]
        return "\n".join(map(self.game.write, events or [self._talk()]))

    def _night(self, me: str, name: str) -> list[Any]:
        table = self.game.table
        role = table.roles[name]
        events: list[NightEvent] = []
        if role.meets:
            company = self.some_of("Who else was awake?", table.others(me), f"{me} wakes with", least=0)
            events.append(Waking(me, tuple(company)))
            if company and role.acts_alone:
                return events
        if not (options := [option for option in role.options.get(me, ()) if option.deeds]):
            return events
        phrases = {"; ".join(map(self._deed, option.entries(me, {}))): option for option in options}
        declined = Action(me, options[0].deeds[0].verb, ())
        others = [self._deed(declined)] if role.may_decline else []
        phrase = self.phrase("What did you do?", phrases, f"As the {name}", others, CENTERS)
        if not (option := phrases.get(phrase)):
            return [*events, declined]
        seen = {
            place: self.one_of(f"Which card did you see at {place}?", table.cards, f"{me} {phrase}")
            for place in option.revealed
        }
        for action in option.entries(me, seen):
            events.append(action)
            if action.verb == "copy" and action.cards and not table.roles[action.cards[0]].copies:
                events += self._night(me, action.cards[0])
        return events

    def _deed(self, action: Action) -> str:
        return self.game.write(action).removeprefix(f"{action.player} ")

    def _talk(self) -> Any:
        players = self.game.table.players
        speaker = self.one_of("Who speaks?", players, others={"The vote": None})
        return self.move(speaker) if speaker else self._vote(self.one_of("Who votes?", players))

    def move(self, player: str) -> Any:
        table = self.game.table
        others: dict[str, Claim | None] = {}
        if player == table.me and (truth := honest_claim(self._my_night)):
            others["The truth"] = truth
        role = self.one_of("Which role?", table.cards, f"{player} claims", others | {"Accuses": None})
        if role is None:
            return Accusation(player, self.one_of("Whom?", table.targets["accuse", player], f"{player} accuses"))
        if isinstance(role, Claim):
            return role
        claim = Claim(player, role)
        opening = f"{self.game.write(claim)}:"
        told = (each for each in all_claims(table, player) if each.role == role and each.parts)
        if stories := {self.game.write(each).removeprefix(opening).strip(): each for each in told}:
            return stories.get(self.phrase("And the night?", stories, opening, ["Only the role"], CENTERS), claim)
        return claim

    def _vote(self, player: str) -> Any:
        targets = [*self.game.table.targets["vote", player]]
        if self.standing and (self._stage, self.due) == ("vote", player):
            targets = [each for each in targets if ("vote", name_term(player), name_term(each)) in self.standing.offer]
        target = self.one_of("For whom?", targets, f"{player} votes", {"Something else": None})
        return Vote(player, target) if target else self._talk()

    def move_in(self, note: str, advice: Advice) -> str | None:
        return next((each["claim"] for each in advice.extras["claims"] if f": {each['claim']} (" in note), None)
