"""Arguments about a program of the user's own, which has no words but its atoms and what `wording/3` gives."""

from collections.abc import Sequence

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.slips import Slips
from pyreason.analysis.wording import Wording, grouped
from pyreason.engine.terms import Term
from pyreason.games.custom.game import custom_game
from pyreason.logs.words import listing


class CustomWording(Wording):
    world = "world"

    @property
    def removing(self) -> str:  # type: ignore[override]
        """The move stays, since later answers may depend on it. Where state changes, the move is evidence too."""
        return "Changing" if custom_game(self.log).is_changing else "Taking the answer off"

    def say(self, kind: str, term: Term) -> str:
        return custom_game(self.log).phrases.say(kind, term)

    def place(self, place: Term) -> str:
        name = custom_game(self.log).place_in_words(place)
        return f"place {name}" if name == str(place) and isinstance(place, int) else name

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        return listing(map(custom_game(self.log).item_in_words, items), last)

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        game, rows = custom_game(self.log), grouped(facts, lambda fact: fact.place)
        return [(game.place_in_words(at), ", ".join(game.item_in_words(f.item) for f in rows[at])) for at in rows]


class CustomSlips(Slips):
    def illegal_move(self) -> str | None:
        if not custom_game(self.log).is_changing:
            return None
        from pyreason.games.custom.changing import illegal_move  # only such games need the referee

        return illegal_move(self.log)
