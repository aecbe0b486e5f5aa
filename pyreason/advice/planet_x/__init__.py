"""Advice for The Search for Planet X."""

from pyreason.advice.planet_x.adviser import advise

__all__ = ["advise"]
