"""Arguments about a program of the user's own, which has no words but its atoms and what `wording/3` gives."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pyreason.analysis.slips import Slips
from pyreason.analysis.wording import Wording
from pyreason.engine.terms import Term
from pyreason.errors import LogError
from pyreason.games.custom.game import CustomGame
from pyreason.model.entries import Turn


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

    def illegal_move(self, lines: Sequence[int]) -> str | None:
        from pyreason.games.custom.changing import illegal_move  # only a clash needs the referee
        from pyreason.play.turn import turn_of

        if self.game.is_changing:
            return illegal_move(self.log)
        with suppress(LogError):  # a fault in the rules of play takes nothing from the clash
            for entry in (each for each in self.log.moves if each.line in lines[-1:]):
                earlier = (each for each in self.log.entries if each.line < entry.line)
                turn = turn_of(self.log.keeping([*earlier, replace(entry, event=Turn(entry.event.move))]))
                return next(turn.illegal_among([entry.line]), None) if turn else None
        return None
