"""Arguments about a program of the user's own, which has no words but its atoms and what `wording/3` gives."""

from pyreason.analysis.slips import Slips
from pyreason.analysis.wording import Wording
from pyreason.engine.terms import Term
from pyreason.games.custom.game import CustomGame


class CustomWording(Wording):
    world = "world"
    game: CustomGame

    @property
    def removing(self) -> str:  # type: ignore[override]
        """The move stays, since later answers may depend on it. Where state changes, the move is evidence too."""
        return "Changing" if self.game.is_changing else "Taking the answer off"

    def say(self, kind: str, term: Term) -> str:
        return self.game.phrases.say(kind, term)

    def place(self, place: Term) -> str:
        name = self.game.place_in_words(place)
        return f"place {name}" if name == str(place) and isinstance(place, int) else name

    def item(self, item: Term) -> str:
        return self.game.item_in_words(item)


class CustomSlips(Slips):
    game: CustomGame

    def illegal_move(self) -> str | None:
        if not self.game.is_changing:
            return None
        from pyreason.games.custom.changing import illegal_move  # only such games need the referee

        return illegal_move(self.log)
