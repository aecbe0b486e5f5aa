"""Werewolf at the table: its set-up, and my night, the claims and the vote as a few choices each."""

from collections.abc import Iterator, Mapping

from pyreason.games.werewolf.events import Accusation, Action, Claim, Deal, NightEvent, Vote, Waking, WerewolfEvent
from pyreason.games.werewolf.game import table_of
from pyreason.games.werewolf.roles import Role, cast_of
from pyreason.games.werewolf.stories import all_claims, honest_claim
from pyreason.model.log import Log
from pyreason.play.turn import Turn
from pyreason.views.page import (
    PLAYERS,
    Draft,
    Form,
    HeaderQuestion,
    Page,
    choose,
    one_of,
    phrase_of,
    some_of,
    who_am_i,
)

_DAY, _VOTE, _ROLE_ALONE = "Skip to the day", "The vote", "Only the role"


class WerewolfPage(Page):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self._table, self._write, events = table_of(log.game), log.game.write, log.events()
        self._my_night = [each for each in events if isinstance(each, NightEvent) and each.player == self._table.me]
        self._stage = (self.standing and self.standing.decision) or ""

    @classmethod
    def questions(cls, answers: Mapping[str, str], draft: Draft) -> Iterator[HeaderQuestion]:
        yield PLAYERS
        yield who_am_i(answers)
        roles = list(cast_of(draft.rules(), ()).roles)
        yield HeaderQuestion("roles", "Which roles are in play, the center's three included?", roles, "", ", ", True)

    def heading(self, turn: Turn) -> str:
        return {"night": "The night.", "vote": f"{turn.player} to vote."}.get(self._stage, "The day.")

    def opening(self, turn: Turn) -> str:
        if self._stage == "night" and not self._my_night:
            return f"{turn.player} is dealt "
        return f"{turn.player} votes " if self._stage == "vote" else ""

    def entry(self) -> Form[str]:
        table = self._table
        if self._stage == "night" and table.me and not self._my_night:
            roles = {name: table.roles[name] for name in table.cards}
            if role := (yield from choose("Which card were you dealt?", roles, others={_DAY: None})):
                night = yield from self._night(table.me, role)
                return "\n".join(map(self._write, [Deal(table.me, role.name), *night]))
        match self.log.events():
            case [Deal(player, str(name))] if player == table.me:  # typed, and the rest of the night is still to come
                if night := (yield from self._night(player, table.roles[name])):
                    return "\n".join(map(self._write, night))
        if self._stage == "vote" and (vote := (yield from self._vote(str(self.due)))):
            return self._write(vote)
        while not (event := (yield from self._day())):
            pass
        return self._write(event)

    def _night(self, me: str, role: Role) -> Form[list[NightEvent]]:
        table, events, so_far = self._table, list[NightEvent](), f"As the {role.name}"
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
        phrase = yield from phrase_of("What did you do?", phrases, so_far, [self._deed(declined)] * role.may_decline)
        if phrase not in phrases:
            return [*events, declined]
        seen = {}
        for place in phrases[phrase].revealed:
            seen[place] = yield from one_of(f"Which card did you see at {place}?", table.cards, f"{me} {phrase}")
        for action in phrases[phrase].entries(me, seen):
            events.append(action)
            if action.verb == "copy" and action.cards and not (copied := table.roles[action.cards[0]]).copies:
                events += yield from self._night(me, copied)
        return events

    def _deed(self, action: Action) -> str:
        return self._write(action).removeprefix(f"{action.player} ")

    def _day(self) -> Form[WerewolfEvent | None]:
        table = self._table
        speakers: dict[str, str | None] = {player: player for player in table.players}
        if (player := (yield from choose("Who speaks?", speakers, others={_VOTE: None}))) is None:
            return (yield from self._vote((yield from one_of("Who votes?", table.players))))
        claims: dict[str, Claim | None] = {role: Claim(player, role) for role in table.cards}
        truth = honest_claim(self._my_night) if player == table.me else None
        others = {**({"The truth": truth} if truth else {}), "Accuses": None}
        claim = yield from choose("Which role?", claims, f"{player} claims", others)
        if claim is None:
            return Accusation(
                player, (yield from one_of("Whom?", table.targets["accuse", player], f"{player} accuses"))
            )
        opening = f"{self._write(Claim(player, claim.role))}:"
        told = (each for each in all_claims(table, player) if each.role == claim.role and each.parts)
        stories = {self._write(each).removeprefix(opening).strip(): each for each in told}
        if claim is truth or not stories:
            return claim
        return stories.get((yield from phrase_of("And the night?", stories, opening, [_ROLE_ALONE])), claim)

    def _vote(self, player: str) -> Form[Vote | None]:
        votes: dict[str, Vote | None] = {each: Vote(player, each) for each in self._table.targets["vote", player]}
        return choose("For whom?", votes, f"{player} votes", {"Something else": None})
