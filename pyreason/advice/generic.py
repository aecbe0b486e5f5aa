"""Advice on a sheet: the best moves, each with its reason in words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from heapq import merge
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from pyreason.advice.base import NOTHING, SURE, Advice, RankedMove, Request, chance
from pyreason.advice.catalogue import ending_literals, legal_moves
from pyreason.advice.outlook import Forecast, Outlook, Value
from pyreason.analysis.sheet import Sheet
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.vocabulary import FINAL_SCORE, GOALS, LOSING, ME, WINNING, in_use
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.terms import Term, show
from pyreason.play.belief import Belief
from pyreason.play.host import Host
from pyreason.play.referee import FREE
from pyreason.play.translation import Offer
from pyreason.play.turn import Turn, turn_of

if TYPE_CHECKING:
    from pyreason.advice.options import Options

_WORLDS_FOR_ADDED_MOVES = 4_096
_WORTH_SAYING = 0.05


def advice_on(sheet: Sheet, request: Request) -> Advice:
    """The game's own advice. A move that a house rule adds takes its place by what it tells for its cost."""
    log = sheet.log
    log.game.check_playable()
    advice = log.game.part(advise)(sheet, request)
    if not log.game.added_moves:
        return advice
    me = next((player for (player,) in log.program.facts(*ME)), None)
    costs = legal_moves(log.program, sheet.knowledge.columns(_WORLDS_FOR_ADDED_MOVES), me)
    turn = turn_on(sheet)
    due = turn.state.decision
    if turn.over or (turn.mine and due and due.word in turn.state.referee.game.turn_words):
        costs = {move: costs[move] for move in costs if move in turn.offer}
    if not (legal := log.game.added_moves.among(costs)):
        return advice
    added = ranked(sheet, turn.belief, {move: costs[move] for move in legal}, request.top)
    moves = list(merge(advice.moves, added.moves, key=lambda move: -round(move.rate, 9)))[: request.top]
    best = added.moves[0]
    left_out = [] if best in moves else [f"The best of the house rules' moves is {best.move}. {best.reason}"]
    measure = f"{advice.measure}; for a house rule's move, {added.measure}"
    return replace(advice, moves=moves, measure=measure, notes=[*advice.notes, *left_out])


def turn_on(sheet: Sheet) -> Turn:
    turn = turn_of(sheet.log)
    assert turn, "a log that has a sheet is consistent"
    return turn


def advise(sheet: Sheet, request: Request) -> Advice:
    """For the player whose log it is, from the rules alone. A built-in game has its own."""
    log = sheet.log
    used = in_use(log.game.written, log.game.setup.facts)
    request.refuse(f"{log.game.name} has no rooms, die or keys", "rooms", "roll", "key")
    measure = "bits about the secret"
    if not used & {WINNING, FINAL_SCORE} and sheet.secrets.number == 1:
        note = f"There is nothing left to find out: {sheet.solutions(1)[0][0]}."
        return Advice([], measure, [note], {"solution": sheet.solutions(1, as_data=True)[0][0]})
    turn = turn_on(sheet)
    me = Host.for_log(log).me(log)
    costs = turn.offer if turn.mine or me is None else turn.belief.offer(turn.state.bits, me, "move")
    if not costs:
        cause = "you no move now" if log.game.header.get("players") else "no move now: move/1 holds of nothing"
        return Advice([], measure, [f"The rules allow {cause}."])
    return ranked(sheet, turn.belief, costs, request.top, request.effort)


def ranked(sheet: Sheet, belief: Belief, costs: Offer, top: int, effort: int = 0) -> Advice:
    """The best of these moves. Whatever the order goes by, a move's score is the bits that it tells for its cost."""
    from pyreason.advice.options import Options  # a built-in game seldom needs these, and starts sooner without
    from pyreason.advice.ranking import rank

    options = Options(belief, costs, effort, sheet)
    notes = []
    if len(options.terms) < len(costs):
        notes.append(f"Of the {len(costs):,} legal moves, {len(options.terms):,} drawn at random were ranked.")
    picks, order = rank(options, top)
    chosen = [pick.move for pick in picks]
    reasons = Reasons()
    prices = {options.places[move]: options.costs.item(move) for move in chosen}
    moves = list(reasons.ranked(options.outlook, prices, Forecast.information))
    if options.used & GOALS:
        moves = list(_with_stakes(sheet, options, chosen, moves))
    elif FINAL_SCORE not in options.used and all(move.score < NOTHING for move in moves):
        notes.append("No single move tells anything about the secret. Those that tell most about the rest come first.")
    moves = [
        replace(move, reason=f"{pick.grounds} {move.reason}".lstrip(), extras=pick.extras)
        for pick, move in zip(picks, moves, strict=True)
    ]
    return Advice(moves, "; ".join(filter(None, [reasons.measure(options.outlook, costs), order])), notes)


def _with_stakes(sheet: Sheet, options: "Options", chosen: list[int], moves: list[RankedMove]) -> Iterator[RankedMove]:
    outlook = options.outlook
    stakes = options.stakes[:, chosen]
    basis = "" if outlook.worlds.complete else " in the sample"
    if basis and sheet.knowledge.exact:  # a few moves can be counted as the sheet is
        terms = [options.terms[move] for move in chosen]
        program = sheet.log.game.setup.ground([*sheet.log.facts(), *(("asked", move) for move in terms)])
        literals = ending_literals(program, terms)
        with suppress(OutOfBudgetError):
            if knowledge := reason(program, watch=literals, exact=True):
                stakes = np.reshape([tally.p for tally in knowledge.tally(literals)], (2, -1))
                basis = ""
    by_knowing = WINNING not in options.used and not options.by_points
    for move, place, win, lose in zip(moves, options.places[chosen], *stakes, strict=True):
        if by_knowing and outlook.worlds.complete:
            win = min(outlook.forecast([place]).settling, 1 - lose)
        yield with_stakes(move, win, lose, "Safe" if LOSING in options.used else "", basis)


class Reasons:
    """Words the ranked moves in the terms of the rules. A built-in game overrides what it has its own words for."""

    secret = "secret"

    def line(self, move: Term) -> str:
        return show(move)

    def answer(self, move: Term, parts: list[Term]) -> str:
        return ", ".join(map(show, parts)) or "no answer"

    def remarks(self, move: Term, forecast: Forecast) -> list[str]:
        return ["its answer is certain" if len(forecast.odds) == 1 else f"gets one of {len(forecast.odds):,} answers"]

    def ranked(self, outlook: Outlook, costs: Mapping[int, float], value: Value) -> Iterator[RankedMove]:
        """For each of these places in the catalogue."""
        errors = None if outlook.worlds.complete else outlook.errors(list(costs), value)
        for at, (place, cost) in enumerate(costs.items()):
            move = outlook.catalogue.moves[place]
            forecast = outlook.forecast([place])
            bits = forecast.information().item()
            clauses = self.remarks(move, forecast)
            if outlook.worlds.complete:  # a sample misses rare secrets
                clauses.append(self._prospects(forecast))
            if cost != 1:
                clauses.append("costs nothing" if cost <= FREE else f"costs {round(cost, 2):,.12g}")
            yield RankedMove(
                self.line(move),
                value(forecast).item() / cost,
                f"Tells {bits:.2f} bits: {'; '.join(clauses) or 'its answer is known'}.",
                [(self.answer(move, parts), p) for parts, p in forecast.likeliest()],
                error=None if errors is None else errors.item(at) / cost,
                rate=bits / cost,
            )

    def _prospects(self, forecast: Forecast) -> str:
        """How near one move comes to the end."""
        left = forecast.secrets_left
        if left.max() == 1:
            return f"any answer settles the {self.secret}"
        if forecast.settling >= _WORTH_SAYING:
            return f"settles the {self.secret} {chance(forecast.settling)} of the time"
        mean = forecast.odds @ left
        now = len(forecast.outlook.secret_odds)
        return f"leaves {mean:,.{int(mean < 10)}f} of {now:,} solutions on average, {left.max():,} at worst"

    def measure(self, outlook: Outlook, costs: Mapping[Any, float], gain: str = "") -> str:
        """What the scores are: bits, unless another `gain` is named."""
        about = f"the parts of the {self.secret}, one by one" if outlook.piecewise else f"the {self.secret}"
        per_cost = " per unit of cost" if any(cost != 1 for cost in costs.values()) else ""
        basis = "" if outlook.worlds.complete else f", from a sample of {outlook.size:,} worlds"
        return f"{gain or f'bits about {about}'}{per_cost}{basis}"


def with_stakes(move: RankedMove, win: float, lose: float, otherwise: str = "", basis: str = "") -> RankedMove:
    """`otherwise` is said of a move that can neither win nor lose."""
    stakes = ((verb, p) for verb, p in (("wins", win), ("loses", lose)) if p > 0)
    clauses = (f"{verb} for certain" if p > SURE else f"{verb} {chance(p)} of the time" for verb, p in stakes)
    said = " and ".join(clauses).capitalize() or otherwise
    reason = f"{said}{basis}. {move.reason}" if said else move.reason
    return replace(move, reason=reason, p_win=float(win), p_lose=float(lose), rate=inf if win > SURE else move.rate)
