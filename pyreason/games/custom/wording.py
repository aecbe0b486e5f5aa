"""Arguments about a program of the user's own, which has no words but its atoms and what `wording/3` gives."""

from collections.abc import Sequence

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.wording import Wording, grouped
from pyreason.engine.terms import Term
from pyreason.games.custom.game import custom_game
from pyreason.logs.words import listing


class CustomWording(Wording):
    world = "world"
    removing = "Taking the answer off"  # the move stays, since later answers may depend on it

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
