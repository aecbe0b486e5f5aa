"""Ranked moves for a reader: each with its score, its likeliest answers and its reason in words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import inf
from typing import Any

from pyreason.advice.base import SURE, RankedMove, chance
from pyreason.advice.outlook import Forecast, Outlook, Value
from pyreason.engine.terms import Term, show
from pyreason.play.referee import FREE

_WORTH_SAYING = 0.05


class Reasons:
    """In the terms of the rules. A built-in game overrides what it has words of its own for."""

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
            price = "nothing" if cost <= FREE else f"{round(cost, 2):,.12g}"
            clauses = [*self.remarks(move, forecast), *self._prospects(forecast), *[f"costs {price}"] * (cost != 1)]
            yield RankedMove(
                self.line(move),
                value(forecast).item() / cost,
                f"Tells {bits:.2f} bits: {'; '.join(clauses) or 'its answer is known'}.",
                [(self.answer(move, parts), p) for parts, p in forecast.likeliest()],
                error=None if errors is None else errors.item(at) / cost,
                rate=bits / cost,
            )

    def _prospects(self, forecast: Forecast) -> Iterator[str]:
        """How near one move comes to the end. A sample misses rare secrets, so it says nothing."""
        if not forecast.outlook.worlds.complete:
            return
        left = forecast.secrets_left
        now = len(forecast.outlook.secret_odds)
        if left.max() == 1:
            yield f"any answer settles the {self.secret}"
        elif forecast.settling >= _WORTH_SAYING:
            yield f"settles the {self.secret} {chance(forecast.settling)} of the time"
        else:
            mean = forecast.odds @ left
            yield f"leaves {mean:,.{int(mean < 10)}f} of {now:,} solutions on average, {left.max():,} at worst"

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
    reason = f"{said}{basis}. " * bool(said) + move.reason
    return replace(move, reason=reason, p_win=float(win), p_lose=float(lose), rate=inf if win > SURE else move.rate)
