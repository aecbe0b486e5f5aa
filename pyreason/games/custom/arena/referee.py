"""A referee for any rule file."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from pyreason.arena.base import Referee, player_names
from pyreason.arena.loop import Decision, Row, State
from pyreason.arena.seeds import Seeds
from pyreason.engine.rules.files import is_rule_file, user_rules
from pyreason.engine.rules.vocabulary import is_for_several
from pyreason.games.custom.arena.rulebook import Rulebook
from pyreason.games.custom.arena.strategies import Adviser, AnyMove, View
from pyreason.games.custom.arena.table import Table
from pyreason.model.log import Log


class Race:
    """A `State`: every seat plays the same deal alone, one after the other, and the cheapest to solve it wins."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.players: Sequence[str] = [table.players[0] for table in tables]
        self.world, self._tables = tables[0].world, tables

    def decision(self) -> Decision | None:
        return next((Decision(seat) for seat, table in enumerate(self._tables) if table.decision()), None)

    def view(self, seat: int) -> View:
        return self._tables[seat].view(0)

    def apply(self, choice: object) -> None:
        next(table for table in self._tables if table.decision()).apply(choice)

    def rows(self) -> list[Row]:
        rows = [table.rows()[0] for table in self._tables]
        least = min((row["cost"] for row in rows if row["solved"]), default=0)
        return [row | {"won": row["solved"] and row["cost"] == least} for row in rows]

    def log(self, seat: int | None) -> str:
        """A spectator watches the first seat."""
        return self._tables[seat or 0].log(0)

    def story(self) -> str:
        lines = [" ".join(self.world.atoms_of(0))]
        for player, table, row in zip(self.players, self._tables, self.rows(), strict=True):
            ending = "wins" if row["won"] else "solves it" if row["solved"] else "fails"
            entries = (entry.text for entry in table.seats[0].belief.log.entries)
            lines += ["", f"{player} {ending}, at a cost of {row['cost']:g}:", *entries]
        return "\n".join([*lines, ""])


class RuleFileReferee(Referee):
    strategies: ClassVar = {"random": AnyMove, "adviser": Adviser}
    private_keys = ("me", "i see")

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        several = is_rule_file(Path(game)) and is_for_several(user_rules(Path(game)))
        return f"players: {', '.join(player_names(seats))}" if several else ""

    @cached_property
    def _book(self) -> Rulebook:
        return Rulebook(Log(self.game, (), "<arena>", len(self.game.header.fields)))

    def start(self, seeds: Seeds) -> State:
        book, seats = self._book, range(len(self.players))
        deal, lucks = book.deal(seeds.number("deal")), [seeds.random("seat", seat) for seat in seats]
        if book.game.seating.players:
            return Table(book, deal, self.players, lucks, seeds.random("answers"))
        return Race([Table(book, deal, [self.players[at]], [lucks[at]], seeds.random("answers", at)) for at in seats])
