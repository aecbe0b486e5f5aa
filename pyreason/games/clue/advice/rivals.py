"""The game as an opponent sees it. What I cannot see, such as their hand, is taken from a sampled deal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from pyreason.engine.ground.program import Program
from pyreason.engine.terms import name_term, show
from pyreason.games.clue.advice.moves import replies_of
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Reply, Suggestion
from pyreason.games.clue.game import Clue


class Rival:
    """`program` has what everyone heard and what I showed this player, each entry behind the guard of its index."""

    def __init__(self, game: Clue, events: Sequence[ClueEvent], name: str) -> None:
        self._name = name
        self._events = {at: seen for at, event in enumerate(events) if (seen := _seen_by(name, event, game))}
        self.program: Program = game.setup.ground(
            guarded={at: game.facts(at + 1, event) for at, event in self._events.items()}
        )
        self._cards = game.table.deck.cards

    def assumptions(self, deal: set[str], before: int) -> list[int]:
        """What they would know in this deal, given as its true atoms, from the entries before that index."""
        hand = [(_holds(self._name, card), self._literal(self._name, card)) for card in self._cards]
        return [
            *(guard if at < before else -guard for at, guard in self.program.guards.items()),
            *(literal if atom in deal else -literal for atom, literal in hand),
            *self._shown(deal, before),
        ]

    def _shown(self, deal: set[str], before: int) -> Iterator[int]:
        """The cards that others showed them out of my sight."""
        for at, event in self._events.items():
            if at < before and event.player == self._name and not isinstance(event, Accusation):
                for reply in replies_of(event):
                    held = [card for card in event.cards if _holds(reply.player, card) in deal]
                    if held and reply.kind == "shows" and reply.card is None and self._cards_are_shown:
                        yield self._literal(reply.player, Random(at).choice(held))

    @property
    def _cards_are_shown(self) -> bool:
        return self.program.literal("no_card_is_shown") < 0

    def _literal(self, place: str, card: str) -> int:
        return self.program.literal(("holds", name_term(place), name_term(card)))


def _holds(place: str, card: str) -> str:
    return show(("holds", name_term(place), name_term(card)))


def _seen_by(name: str, event: ClueEvent, game: Clue) -> Suggestion | CardQuestion | Accusation | None:
    """Cards that I noted with `has` or `lacks` are taken to be my own finds."""

    def heard(asker: str, reply: Reply) -> Reply:
        return reply if name in (asker, reply.player) else reply._replace(card=None)

    match event:
        case Suggestion():
            return replace(event, replies=tuple(heard(event.player, reply) for reply in event.replies))
        case CardQuestion() if event.reply and (game.table.hidden or name in (event.player, event.asked)):
            return replace(event, reply=heard(event.player, event.reply))
        case Accusation():
            return event
    return None
