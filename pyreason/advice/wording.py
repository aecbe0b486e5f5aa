"""Phrases that the advice for different games shares."""

from pyreason.advice.catalogue import Forecast
from pyreason.advice.outlook import Outlook

MOST_ANSWERS = 4


def chance(p: float) -> str:
    """Only certainty is "100%"."""
    return "<1%" if p < 0.01 else ">99%" if 0.99 < p < 1 - 1e-12 else f"{p:.0%}"


def measure_of(outlook: Outlook, secret: str, priced: bool) -> str:
    """`secret` is the game's word for it."""
    what = f"the parts of the {secret}, one by one" if outlook.piecewise else f"the {secret}"
    return f"bits about {what}{' per unit of cost' if priced else ''}{basis_of(outlook)}"


def basis_of(outlook: Outlook) -> str:
    return "" if outlook.worlds.complete else f", from a sample of {outlook.worlds.size:,} worlds"


def prospects(outlook: Outlook, forecast: Forecast, secret: str) -> list[str]:
    """How near one move comes to the end. A sample misses rare secrets, so it says nothing."""
    if not outlook.worlds.complete:
        return []
    left, now = outlook.secrets_left(forecast), len(outlook.secret_odds)
    if left.max() == 1:
        return [f"any answer settles the {secret}"]
    if (settled := float(forecast.odds[left == 1].sum())) >= 0.05:
        return [f"settles the {secret} {chance(settled)} of the time"]
    mean = float(forecast.odds @ left)
    return [f"leaves {mean:,.{1 if mean < 10 else 0}f} of {now:,} solutions on average, {left.max():,} at worst"]
