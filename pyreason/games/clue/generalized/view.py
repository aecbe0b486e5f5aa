"""All that a Generalized Clue strategy is given. Nothing in it leads to the deal, or to another player's view."""

from collections.abc import Iterable
from typing import NamedTuple

from pyreason.engine.question import positions
from pyreason.games.clue.host import ClueHost
from pyreason.play.state import Seat

Cards = tuple[int, ...]
"""In ascending order."""


def mask_of(cards: Iterable[int]) -> int:
    """A set of cards as one number, with a bit for each."""
    return sum([1 << card for card in cards])


def cards_in(mask: int) -> list[int]:
    return list(positions(mask))


class Ask(NamedTuple):
    asked: str
    cards: Cards


class Guess(NamedTuple):
    cards: Cards


Move = Ask | Guess


class Answered(NamedTuple):
    """A question, as one player witnessed it."""

    asker: str
    asked: str
    cards: Cards
    mask: int
    """The same cards."""
    yes: bool | None
    """None where a house rule keeps the answer from me."""
    shown: int | None


class Left(NamedTuple):
    """A player has left the game, as by a guess."""

    player: str
    hand: Cards
    """Empty where a house rule keeps it hidden."""


class Guessed(NamedTuple):
    """A guess is private, so a view has one only under a house rule."""

    player: str
    cards: Cards
    right: bool


Event = Answered | Left | Guessed


class View:
    """Players go by their names, and cards by their numbers."""

    def __init__(self, host: ClueHost, seat: Seat) -> None:
        self.host = host
        self.seat = seat
        self.random = seat.random
        self.me = host.players[seat.number]
        self.seen = {place: tuple(map(int, cards)) for place, cards in host.cards_seen(seat.sees).items()}
        """The cards that I see at the start, by place."""
        self.hand = self.seen.get(self.me, ())
        self.cards: Cards = tuple(range(1, len(host.table.deck.cards) + 1))
        self.deck = set(self.cards)
        self.sizes = host.table.sizes
        self.opponents = list(host.table.after(self.me))
        """Those still in the game, from the one seated next."""
        self.history: list[Event] = []
        self.latest: Move | None = None
        self.refused: list[Move] = []
        """What I have tried on this turn that the rules forbid."""
        self.cut_short = 0
        """For my row: the turns on which my reasoning ran out of its budget."""
        self._read = 0

    @property
    def added_moves(self) -> list[str]:
        """Those of a house rule that I may make now, as clingo prints them."""
        return list(self.host.choices(self.seat.decision.moves)) if self.seat.decision else []

    def catch_up(self) -> None:
        """Take in the moves since my last."""
        name = self.host.game.place_names
        steps = self.seat.steps
        for _, move, answer, *_ in steps[self._read :]:
            self.refused = []
            match move:
                case ("ask", asker, asked, (_, *cards)):
                    shown = answer[2] if isinstance(answer, tuple) and answer[0] == "shows" else None
                    yes = None if answer is None else answer != "nobody"
                    self.history.append(Answered(name[asker], name[asked], tuple(cards), mask_of(cards), yes, shown))
                case ("accuse", player, (_, *cards)) if cards:
                    self.history.append(Guessed(name[player], tuple(cards), answer == "right"))
                case ("leave_table", player):
                    hand = tuple(part[1] for part in answer[1:]) if isinstance(answer, tuple) else ()
                    self.history.append(Left(name[player], hand))
                    self.opponents = [each for each in self.opponents if each != name[player]]
        self._read = len(steps)

    def ask(self, opponent: str, cards: Iterable[int]) -> Ask:
        return Ask(opponent, tuple(sorted(set(cards))))

    def guess(self, cards: Iterable[int]) -> Guess:
        return Guess(tuple(sorted(set(cards))))
