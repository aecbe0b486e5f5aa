"""A simulated game of Generalized Clue: a turn is one question or one guess."""

from collections.abc import Generator, Sequence
from numbers import Integral
from typing import Any

from pyreason.arena.base import Referee
from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.arena.seeds import Seeds
from pyreason.engine.terms import Function, Term
from pyreason.errors import LogError
from pyreason.games.clue.arena.answers import Answer
from pyreason.games.clue.arena.columns import Columns, Deal
from pyreason.games.clue.arena.common import Play, TurnTaking
from pyreason.games.clue.game import Clue
from pyreason.games.clue.generalized.answers import Outcome, guess_fact, yes_and_card
from pyreason.games.clue.generalized.rulebook import Rulebook
from pyreason.games.clue.generalized.strategies import STRATEGIES
from pyreason.games.clue.generalized.view import (
    Answered,
    Ask,
    Cards,
    Event,
    Guess,
    Guessed,
    Left,
    Move,
    View,
    card_names,
    mask_of,
)
from pyreason.games.clue.standing import Story
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing
from pyreason.model.game import Game

_MOST_TRIES = 50


class GeneralizedReferee(Referee):
    strategies = STRATEGIES
    usual_seats = ("forcing", "pad-all", "random-list")
    private_keys = ("me", "my cards")

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        assert isinstance(game, Clue)
        self.rulebook = Rulebook(game)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return "hands: 5\nhidden: 2"

    def start(self, seeds: Seeds) -> "GeneralizedState":
        return GeneralizedState(self, seeds)


class GeneralizedState(TurnTaking):
    def __init__(self, referee: GeneralizedReferee, seeds: Seeds) -> None:
        self._referee, self._rulebook = referee, (book := referee.rulebook)
        world = book.dealer.deal(seeds.random("deal"))
        deal = Deal(Columns(book.program, world), 0)
        self._views = {
            player: View(book, player, _numbered(book.seen_by(player, deal)), seeds.random("seat", seat))
            for seat, player in enumerate(referee.players)
        }
        self._history: list[Event] = []
        self._public: list[Event] = []
        self._open_list = book.open_list and book.open_list.answering(world)
        self._showing = seeds.random("showing")
        self._guesses: dict[str, Guessed] = {}
        self._departures: list[Function] = []
        """What the open list needs to know of the game so far."""
        self._turns_taken = dict.fromkeys(referee.players, 0)
        super().__init__(book, deal)

    def view(self, seat: int) -> View:
        return self._views[self.players[seat]]

    def _turns(self) -> Play:
        for player in self._movers():
            story, playing = Story(player, self._story.endings), self._standing.playing
            if player in playing:
                self._turns_taken[player] += 1
                move, outcome = yield from self._legal_move(player)
                if not outcome.answers:
                    raise LogError(f"the rules give no answer to {player}'s move {move}")
                self._tell(player, move, self._showing.choice(outcome.answers))
                if outcome.ending:
                    story = story.ended(player, outcome.ending)
                    self._departures += story.facts()
            self._update(story)
            for left in [each for each in playing if each not in self._standing.playing]:
                self._leave(left)

    def _legal_move(self, player: str) -> Generator[Decision, Any, tuple[Move, Outcome]]:
        view, book = self._views[player], self._rulebook
        view.refused = []
        for _ in range(_MOST_TRIES):
            move = self._checked((yield Decision(self._seats[player])))
            if self._open_list:
                outcome = self._open_list(player, move, self._departures)
            else:
                outcome = book.ground_move(player, move, self._deal, [*self._logged(), *self._story.facts()])
            if outcome:
                return move, outcome
            view.refused.append(move)
        usual = f"as a rule it can ask {listing(view.opponents, 'or') or 'nobody'} about one or more cards, or guess"
        cause = f"tried {_MOST_TRIES} moves that the rules forbid, the last {move}"
        raise IllegalChoiceError(f"{cause}; {usual}, and the envelope has {book.sizes[ENVELOPE]}")

    def _checked(self, move: object) -> Move:
        """Only what is wrong in itself. Whether a move is allowed is for the rule files."""
        count = len(self._rulebook.cards)
        if not isinstance(move, Ask | Guess):
            raise IllegalChoiceError(f"returned {move!r}, not view.ask(opponent, cards) or view.guess(cards)")
        if move.cards and not _are_cards(move.cards, count):
            raise IllegalChoiceError(f"named {list(move.cards)}; a move names cards 1 to {count}, each once, in order")
        if isinstance(move, Ask) and move.asked not in self.players:
            raise IllegalChoiceError(f"asked {move.asked!r}, but the players are {listing(self.players)}")
        return move if set(map(type, move.cards)) <= {int} else move._replace(cards=tuple(map(int, move.cards)))

    def _logged(self) -> list[Term]:
        return self._rulebook.facts(self._history)

    def _tell(self, player: str, move: Move, answer: Answer) -> None:
        """Those who hear alike share one event. A guesser's own guess is kept apart, as the end of their log."""
        events: dict[object, Event] = {}
        if isinstance(move, Ask):
            events[None] = unheard = Answered(player, move.asked, move.cards, mask_of(move.cards), None, None)
        else:
            self._guesses[player] = Guessed(player, move.cards, answer.said == "right")
            self._departures.append(guess_fact(player, answer.said == "right"))
        for witness in (None, *self._standing.playing):
            saying = heard[0].saying if (heard := answer.hearings[witness]) else None
            if saying and saying not in events:
                yes, shown = yes_and_card(saying)
                is_guess = isinstance(move, Guess)
                events[saying] = Guessed(player, move.cards, yes) if is_guess else Answered(*unheard[:4], yes, shown)
            if witness == player:
                self._history.append(events[saying])
            if saying in events and (witness != player or isinstance(move, Ask)):
                (self._views[witness].history if witness else self._public).append(events[saying])

    def _leave(self, player: str) -> None:
        left = Left(player, self._cards_at(player) if player in self._standing.hands_shown else ())
        self._history.append(left)
        self._public.append(left)
        for other in self._standing.playing:
            self._views[other].history.append(left)
            self._views[other].opponents = [each for each in self._views[other].opponents if each != player]

    def _cards_at(self, place: str) -> Cards:
        return tuple(map(int, self._rulebook.cards_at(place, self._deal)))

    def rows(self) -> list[Row]:
        """Whoever has no score ranks last."""
        ranks = self._ranks()
        return [
            {
                "won": ranks.get(player) == 1,
                "rounds": max(self._turns_taken.values()),
                "rank": ranks.get(player, len(self.players)),
                "turns": turns,
                "right": player in self._guesses and self._guesses[player].right,
                "cut_short": self._views[player].cut_short,
            }
            for player, turns in self._turns_taken.items()
        ]

    def log(self, seat: int | None) -> str:
        """A player's log ends with their guess."""
        if seat is None:
            return self._written([], self._public)
        view = self.view(seat)
        header, seen = [f"me: {view.me}"], dict(view.seen)
        if view.hand and self._rulebook.sees_own_hand(view.me):
            header.append(f"my cards: {', '.join(card_names(seen.pop(view.me)))}")
        header += [self._rulebook.game.write(Left(*each).as_entry()) for each in seen.items()]
        return self._written(header, [*view.history, *filter(None, [self._guesses.get(view.me)])])

    def story(self) -> str:
        hands = [f"# {place}: {', '.join(card_names(self._cards_at(place)))}" for place in self._rulebook.sizes]
        told = [each for each in self._history if not (isinstance(each, Left) and each.player in self._guesses)]
        return self._written(hands, told)

    def _written(self, header: list[str], events: list[Event]) -> str:
        lines = [*self._referee.header(*header), ""]
        for event in events:
            if isinstance(event, Left):
                how = "guesses, and leaves" if event.player in self._guesses else "is out"
                lines.append(f"# {event.player} {how}.")
            if not isinstance(event, Left) or event.hand:
                lines.append(self._rulebook.game.write(event.as_entry()))
        return "\n".join([*lines, ""])


def _numbered(seen: dict[str, tuple[str, ...]]) -> dict[str, Cards]:
    return {place: tuple(map(int, cards)) for place, cards in seen.items()}


def _are_cards(cards: Sequence[object], count: int) -> bool:
    if not all(issubclass(kind, Integral) for kind in set(map(type, cards))):
        return False
    numbers: Any = cards
    return list(numbers) == sorted(set(numbers)) and bool(numbers[0] >= 1 and numbers[-1] <= count)
