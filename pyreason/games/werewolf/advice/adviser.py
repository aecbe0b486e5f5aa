"""Werewolf advice: the vote with the best chance for my team, and until I have claimed, the safest claim."""

from typing import Any

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import name_term
from pyreason.errors import LogError
from pyreason.games.werewolf.advice.ballots import Ballot, Poll, against_me, circle, led_by
from pyreason.games.werewolf.advice.bluffs import Bluffs
from pyreason.games.werewolf.advice.stories import all_claims, honest_claim, is_innocent, is_vague
from pyreason.games.werewolf.events import Claim, NightEvent, Vote
from pyreason.games.werewolf.game import table_of

_MOST_WORLDS, _SAMPLE = 1_000_000, 60_000
_MEASURE = "the chance that my team wins, if the players who have not voted follow me"
_CLEARLY = 0.05
_CLAIMS_IN_WORDS = 3
_DIGITS = 9  # odds that differ by less are tied


def advise(sheet: Sheet, request: Request) -> Advice:
    log, me = sheet.log, table_of(sheet.log.game).me
    request.refuse("Werewolf has no board and no keys", "rooms", "roll", "key")
    if me is None:
        raise LogError('advice needs a line "me:" in the header that says which player I am', source=log.source)
    chances = _Chances(sheet, me)
    votes, notes = _votes(sheet, me, chances), []
    best = votes[0].score if votes else 0
    if (if_i_die := chances.of(against_me(table_of(log.game), me, chances.known))) > best + _CLEARLY:
        notes.append(
            f"Better than any vote of mine is to draw theirs: if they all vote for me, my chance is {_odds(if_i_die)}."
        )
    claimed = any(isinstance(event, Claim) and event.player == me for event in log.events())
    claims = [] if claimed else _claims(sheet, me)[: request.top]
    for rank, claim in enumerate(claims[:_CLAIMS_IN_WORDS]):
        kind, risk = "the truth" if claim["true"] else "a bluff", _odds(1 - claim["safety"])
        notes.append(
            f"{'Or' if rank else 'The safest claim'}: {claim['claim']} ({kind}; the risk of being called out is {risk})"
        )
    return Advice(votes[: request.top], _MEASURE, notes, {"claims": claims})


class _Chances:
    """That I win, for any ballot."""

    def __init__(self, sheet: Sheet, me: str) -> None:
        self._worlds = sheet.knowledge.columns(_MOST_WORLDS if sheet.knowledge.exact else _SAMPLE)
        self._poll, self._seat = Poll(sheet.log.game), table_of(sheet.log.game).players.index(me)
        votes = (event for event in sheet.log.events() if isinstance(event, Vote))
        self.known = {vote.player: vote.target for vote in votes if vote.player != me}

    def of(self, ballot: Ballot) -> float:
        wins = self._poll.outcome(self._worlds, ballot).wins
        return round(float(self._worlds.odds(wins[[self._seat]])[0]), _DIGITS)


def _odds(p: float) -> str:
    return "under 1%" if 1e-9 < p < 0.01 else "over 99%" if 0.99 < p < 1 - 1e-9 else f"{abs(p):.0%}"


def _votes(sheet: Sheet, me: str, chances: _Chances) -> list[RankedMove]:
    game, table, werewolves = sheet.log.game, table_of(sheet.log.game), sheet.tallies("secret", 1)
    ranked = []
    forbidden = sheet.log.program.facts("forbidden", 1)
    for target in table.others(me):
        if target not in table.targets["vote", me] or (("vote", name_term(me), name_term(target)),) in forbidden:
            continue
        tally = werewolves.get((name_term(target),))
        score = chances.of(led_by(table, me, target, chances.known))
        reason = f"the odds that {target} is a Werewolf: {_odds(tally.p if tally else 0)}"
        if target == table.others(me)[0] and (spared := chances.of(circle(table, chances.known))) > score:
            score, reason = spared, "ask everyone to vote for the next player, so that nobody has two votes"
        ranked.append(RankedMove(game.write(Vote(me, target)), score, reason))
    return sorted(ranked, key=lambda move: -move.score)


def _claims(sheet: Sheet, me: str) -> list[dict[str, Any]]:
    """The best story for each village role, safest first. The truth is among them unless it would give me away."""
    game, table = sheet.log.game, table_of(sheet.log.game)
    truth = honest_claim(event for event in sheet.log.events() if isinstance(event, NightEvent) and event.player == me)
    whole = (claim for claim in all_claims(table, me) if not is_vague(claim))
    claims = [claim for claim in dict.fromkeys([*filter(None, [truth]), *whole]) if is_innocent(table, claim)]
    if not claims:
        return []
    worlds = sheet.knowledge.columns(_SAMPLE)
    exposed, borne_out = (worlds.odds(columns).round(_DIGITS) for columns in Bluffs(game, claims).standing(worlds))
    best: dict[str, dict[str, Any]] = {}
    for index in sorted(range(len(claims)), key=lambda at: (exposed[at], claims[at] != truth, -borne_out[at])):
        claim = claims[index]
        best.setdefault(
            claim.role, {"claim": game.write(claim), "safety": 1 - float(exposed[index]), "true": claim == truth}
        )
    return list(best.values())
