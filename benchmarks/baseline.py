"""A Clue log as the short program that an ASP user would write for its sheet."""

from pathlib import Path

from pyreason.engine.terms import name_term
from pyreason.model.log import Log

_RULES = Path(__file__).with_suffix(".lp").read_text("utf-8")


def short_program(log: Log) -> str:
    """Of a log that states the hands, and whose entries are suggestions with every reply typed out."""
    table = log.game.table
    lines = [f"card({name_term(card)}, {name_term(kind)})." for card, kind in table.deck.category_of.items()]
    lines += [
        f"hand_size({name_term(player)}, {size})." for player, size in zip(table.players, table.hands, strict=True)
    ]
    lines += [f":- not {_holds(table.me, card)}." for card in table.my_cards]
    for event in log.events():
        for player, kind, shown in event.replies:
            cells = [_holds(player, card) for card in ([shown] if shown else event.cards)]
            lines += [f":- {cell}." for cell in cells] if kind == "passes" else [f":- not {', not '.join(cells)}."]
    return "\n".join([_RULES, *lines])


def _holds(player: str, card: str) -> str:
    return f"holds({name_term(player)}, {name_term(card)})"
