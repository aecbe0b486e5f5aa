"""Advice for the Clue family."""

from pyreason.advice.clue.adviser import advise

__all__ = ["advise"]
