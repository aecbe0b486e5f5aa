"""The name under which the studies know a finished game."""

from pyreason.games.clue.arena.referee import ClueState as Record

__all__ = ["Record"]
