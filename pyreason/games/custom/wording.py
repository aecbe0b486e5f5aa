"""Arguments about a game of the user's own, whose cells have no words but their terms."""

from pyreason.analysis.wording import Wording
from pyreason.engine.terms import Term


class CustomWording(Wording):
    removing = "Taking the answer off"  # the move stays, since later answers may depend on it

    def place(self, place: Term) -> str:
        return f"place {super().place(place)}" if isinstance(place, int) else super().place(place)
