"""Werewolf advice: the vote with the best chance for my team, and until I have claimed, the safest claim."""

from typing import Any

from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.werewolf.ballots import Ballot, Poll, circle, led_by
from pyreason.advice.werewolf.bluffs import Bluffs
from pyreason.advice.werewolf.stories import all_claims, honest_claim, is_innocent, is_vague
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import name_term
from pyreason.errors import LogError
from pyreason.games.werewolf.events import Claim, NightEvent, Vote
from pyreason.games.werewolf.game import table_of

_MOST_WORLDS, _SAMPLE = 1_000_000, 60_000
_MEASURE = "the chance that my team wins, if the players who have not voted follow me"
_DIGITS = 9  # odds that differ by less are tied


def advise(sheet: Sheet, request: Request) -> Advice:
    log, me = sheet.log, table_of(sheet.log.game).me
    request.refuse("Werewolf has no board and no keys", "rooms", "roll", "key")
    if me is None:
        raise LogError('advice needs a line "me:" in the header that says which player I am', source=log.source)
    votes = _votes(sheet, me)[: request.top]
    if any(isinstance(event, Claim) and event.player == me for event in log.events()):
        return Advice(votes, _MEASURE, extras={"claims": []})
    claims = _claims(sheet, me)[: request.top]
    notes = [
        f"{'The safest claim' if not rank else 'Or'}: {claim['claim']} "
        f"({'the truth' if claim['true'] else 'a bluff'}; called out {_odds(1 - claim['safety'])} of the time)"
        for rank, claim in enumerate(claims[:3])
    ]
    return Advice(votes, _MEASURE, notes, {"claims": claims})


def _odds(p: float) -> str:
    return "under 1%" if 1e-9 < p < 0.01 else "over 99%" if 0.99 < p < 1 - 1e-9 else f"{abs(p):.0%}"


def _votes(sheet: Sheet, me: str) -> list[RankedMove]:
    game, table = sheet.log.game, table_of(sheet.log.game)
    worlds, poll = sheet.knowledge.columns(_MOST_WORLDS if sheet.knowledge.exact else _SAMPLE), Poll(game)
    known = {event.player: event.target for event in sheet.log.events() if isinstance(event, Vote)}
    known.pop(me, None)
    seat, werewolves = table.players.index(me), sheet.tallies("secret", 1)

    def chance(ballot: Ballot) -> float:
        return float(worlds.odds(poll.outcome(worlds, ballot).wins[seat : seat + 1])[0])

    ranked = []
    for target in table.others(me):
        suspicion = tally.p if (tally := werewolves.get((name_term(target),))) else 0.0
        score, reason = (
            chance(led_by(table, me, target, known)),
            f"{target} is a Werewolf {_odds(suspicion)} of the time",
        )
        if target == table.others(me)[0] and round(spared := chance(circle(table, known)), _DIGITS) > round(
            score, _DIGITS
        ):
            score, reason = spared, "ask everyone to vote for the next player, so that nobody has two votes"
        ranked.append((-round(score, _DIGITS), RankedMove(game.write(Vote(me, target)), score, reason)))
    return [move for _, move in sorted(ranked, key=lambda pair: pair[0])]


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
