"""What tests want to know of a simulated game."""

from pyreason.games.clue.events import Suggestion
from pyreason.games.rule_files import RuleOptions


def hands(played):
    return played.host.hands(played.state)


def moves(played, kind=Suggestion):
    """With nothing hidden."""
    return [entry for entry in played.host.entries(played.state.history) if isinstance(entry, kind)]


def column(played, key):
    return [row[key] for row in played.rows()]


def winners(played):
    return [player for player, won in zip(played.host.players, column(played, "won"), strict=True) if won]


def house(rule):
    return RuleOptions(program=rule)
