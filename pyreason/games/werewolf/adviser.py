"""Werewolf advice: the vote, and until I have claimed the story, with the best chance for my team."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from pyreason.advice.base import Advice, RankedMove, Request, chance
from pyreason.analysis.sheet import Sheet
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Bits, Floats, unpack
from pyreason.errors import LogError
from pyreason.games.werewolf.events import Claim, NightEvent, Vote
from pyreason.games.werewolf.game import Werewolf
from pyreason.games.werewolf.nights import Nights, Odds, against, circle, led_by
from pyreason.games.werewolf.stories import all_claims, honest_claim, is_innocent, is_vague
from pyreason.model.log import Log
from pyreason.play.state import State
from pyreason.play.turn import turn_of

_MOST_WORLDS = 1_000_000
_SAMPLE = 60_000
_SAMPLE_FOR_STORIES = 20_000
_MEASURE = "the chance that my team wins, if the players who have not voted follow me"
_CLEARLY = 0.05
_LIKELY = 0.5
_DECISIVENESS = 4  # a listener picks a vote with odds in proportion to this power of the village's chance
_DIGITS = 6  # odds that differ by less are tied


def advise(sheet: Sheet, request: Request) -> Advice:
    log = sheet.log
    game = log.game
    assert isinstance(game, Werewolf)
    request.refuse("Werewolf has no board and no keys", "rooms", "roll", "key")
    if (me := game.table.me) is None:
        raise LogError('advice needs a line "me:" in the header that says which player I am', source=log.source)
    turn = turn_of(log)
    assert turn
    if turn.over:
        return Advice([], _MEASURE, ["The game is over."], {"claims": []})
    known = {game.place_name(voter): game.place_name(target) for voter, target in turn.state.true(("votes", 2))}
    if known.pop(me, None):  # I may still change it
        turn = turn_of(log.keeping(each for each in log.entries if not _is_mine(each.event, Vote, me))) or turn
    moves = _moves_to_come(turn.state, name_term(me))
    nights = Nights(game, sheet.knowledge.columns(_MOST_WORLDS if sheet.knowledge.exact else _SAMPLE))
    odds = Odds(nights, me, nights.weights)

    targets = [each for each in (*game.table.others(me), me) if ("vote", name_term(me), name_term(each)) in moves]
    votes = sorted((_rated(game, Vote(me, each), odds, known) for each in targets), key=lambda move: -move.score)
    notes = []
    if votes and (drawn := odds.wins(against(game.table, me, known))) > votes[0].score + _CLEARLY:
        notes.append(
            f"Better than any vote of mine is to draw theirs: if they all vote for me, my chance is {chance(drawn)}."
        )
    to_claim = ("claim", name_term(me)) in moves and not any(_is_mine(each, Claim, me) for each in log.events())
    claims = _ranked_claims(log, game, me, odds.village > _LIKELY)[: request.top] if to_claim else []
    for opening, claim in zip(("The best claim", "Or", "Or"), claims, strict=False):
        kind = "the truth" if claim["true"] else "a bluff"
        risk = chance(1 - claim["safety"])
        outlook = f"my team then wins {chance(claim['chance'])}, and the risk of being called out is {risk}"
        notes.append(f"{opening}: {claim['claim']} ({kind}; {outlook})")
    return Advice(votes[: request.top], _MEASURE, notes, {"claims": claims})


def _rated(game: Werewolf, vote: Vote, odds: Odds, known: Mapping[str, str]) -> RankedMove:
    table = game.table
    score = odds.wins(led_by(table, vote.player, vote.target, known))
    reason = f"the odds that {vote.target} is a Werewolf: {chance(odds.werewolves[vote.target])}"
    if vote.target == table.others(vote.player)[0] and (spared := odds.wins(circle(table, known))) > score:
        score = spared
        reason = "ask everyone to vote for the next player, so that nobody has two votes"
    return RankedMove(game.write(vote), round(score, 9), reason)


def _is_mine(event: Any, kind: Any, me: str) -> bool:
    return isinstance(event, kind) and event.player == me


def _moves_to_come(now: State, me: Term) -> set[Term]:
    """All that the rules will offer me up to my vote, if everyone passes who can."""
    state = State(now.referee, now.bits, Random(0), history=now.history)
    moves: set[Term] = set()
    while decision := state.advance():
        if decision.player == me:
            moves.update(decision.moves)
            if decision.word == "vote":
                break
        passing = ("pass", decision.player)
        state.apply(passing if passing in decision.moves else next(iter(decision.moves)))
    return moves


def _ranked_claims(log: Log, game: Werewolf, me: str, with_village: bool) -> list[dict[str, Any]]:
    """The best story for each village role. For the village the truth comes first, as later speakers build on it."""
    truth = honest_claim(event for event in log.events() if _is_mine(event, NightEvent, me))
    lies = [claim for claim in all_claims(game.table, me) if not is_vague(claim) and claim != truth]
    claims = [claim for claim in (truth, *lies) if claim and is_innocent(game.table, claim)]
    if not claims:
        return []
    overheard = log.keeping(entry for entry in log.entries if isinstance(entry.event, Claim))
    assert log.knowledge
    assert overheard.knowledge
    mine = Nights(game, log.knowledge.columns(_SAMPLE_FOR_STORIES), claims)
    public = Nights(game, overheard.knowledge.columns(_SAMPLE_FOR_STORIES), claims)
    chances = _chances(mine, public, me, claims).round(_DIGITS)
    _, exposed, borne_out = np.transpose([mine.worlds.odds(mine.verdicts(claim)) for claim in claims]).round(_DIGITS)
    false = np.array([claim != truth for claim in claims])
    best: dict[str, dict[str, Any]] = {}
    for at in np.lexsort((-borne_out, exposed, false, -chances, false & with_village)):
        figures = {"chance": float(chances[at]), "safety": 1 - float(exposed[at])}
        best.setdefault(claims[at].role, {"claim": game.write(claims[at]), **figures, "true": claims[at] == truth})
    return list(best.values())


def _chances(mine: Nights, public: Nights, me: str, claims: Sequence[Claim]) -> Floats:
    """For each claim, the chance that my team wins if the table then follows a player who has nothing to hide.

    That listener knows their own card, weighs all the claims by the model of lying, and picks whom to kill, if anyone.
    """
    table = mine.table
    seat = table.players.index(me)
    ballots = [circle(table, {}), *(against(table, player, {}) for player in table.players)]

    def listeners(nights: Nights) -> Bits:
        """A column for each other player and card."""
        honest = nights.cards("dealt")[: len(table.players)] & ~nights.players("hides")[:, None]
        return np.concatenate(np.delete(honest, seat, axis=0))

    villagers = public.players("side", "village")
    village_wins = np.bitwise_or.reduce([public.winners(ballot) & villagers for ballot in ballots], axis=1)
    weighted_wins = unpack(village_wins, public.worlds.size) * public.weights
    likelihoods = np.exp([public.log_likelihood(claim) for claim in claims])
    i_win = np.array([mine.winners(ballot)[seat] for ballot in ballots])
    chances = np.zeros(len(claims))
    possible = listeners(mine).any(axis=1)
    in_public = unpack(listeners(public)[possible], public.worlds.size)
    for theirs, in_mine in zip(in_public, listeners(mine)[possible], strict=True):
        believed = likelihoods.compress(theirs, axis=1) @ weighted_wins.compress(theirs, axis=1).T
        liking = believed.clip(1e-60) ** _DECISIVENESS
        chances += liking @ mine.worlds.odds(i_win & in_mine) / liking.sum(axis=1)
    return chances / (mine.worlds.odds(listeners(mine)).sum() or 1)
