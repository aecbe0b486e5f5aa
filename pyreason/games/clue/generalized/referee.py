"""Passes the turn round a table of Generalized Clue, and ranks the players."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from pyreason.arena.base import Played, Referee, Strategy
from pyreason.arena.loop import Row
from pyreason.arena.seeds import Seeds
from pyreason.errors import LogError
from pyreason.games.base import Game
from pyreason.games.clue.events import Accusation
from pyreason.games.clue.game import Clue
from pyreason.games.clue.generalized.answers import Answer
from pyreason.games.clue.generalized.rulebook import Rulebook
from pyreason.games.clue.generalized.strategies import STRATEGIES
from pyreason.games.clue.generalized.view import Answered, Ask, Event, Guess, Left, Move, View, card_names, mask_of
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import check_time
from pyreason.logs.words import listing

_MOST_TRIES = 50
_MOST_ROUNDS_A_CARD = 20


class GeneralizedReferee(Referee):
    strategies = STRATEGIES
    private_keys = ("me", "my cards")

    def __init__(self, game: Game[Any], players: Sequence[str]) -> None:
        super().__init__(game, players)
        assert isinstance(game, Clue)
        self.rulebook = Rulebook(game)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return "hands: 5\nhidden: 2"

    def play(self, strategies: Sequence[Strategy], seeds: Seeds) -> Played:
        race = _Race(self, strategies, seeds)
        race.run()
        return race


class _Race(Played):
    def __init__(self, referee: GeneralizedReferee, strategies: Sequence[Strategy], seeds: Seeds) -> None:
        self._referee, rulebook = referee, referee.rulebook
        deal = rulebook.dealer.deal(seeds.random("deal"))
        self._cards = {place: rulebook.cards_at(place, deal) for place in rulebook.sizes}
        self._strategies = dict(zip(referee.players, strategies, strict=True))
        self._views = {
            player: View(rulebook, player, self._cards[player], seeds.random("seat", seat))
            for seat, player in enumerate(referee.players)
        }
        self._playing = list(referee.players)
        self._history: list[Event] = []
        self._public: list[Event] = []
        self._answers = rulebook.answering(deal, self._history)
        self._showing = seeds.random("showing")
        self._guesses: dict[str, Accusation] = {}
        """In the order in which they were made."""
        self._turns = dict.fromkeys(referee.players, 0)

    def run(self) -> None:
        """Whoever has not guessed when the rounds run out ranks last."""
        for _ in range(_MOST_ROUNDS_A_CARD * len(self._referee.rulebook.cards)):
            check_time("playing a game")
            for player in tuple(self._playing):
                self._turns[player] += 1
                move, answer = self._turn(player)
                if isinstance(move, Ask):
                    self._tell(player, move, answer)
                else:
                    self._guesses[player] = Accusation(player, card_names(move.cards), answer.yes)
                    self._leave(player)
            if not self._playing:
                return

    def _turn(self, player: str) -> tuple[Move, Answer]:
        view = self._views[player]
        view.refused = []
        for _ in range(_MOST_TRIES):
            move = self._checked(player, self._strategies[player].move(view))
            answers = self._answers(player, move)
            if answers:
                return move, self._showing.choice(answers)
            if answers is not None:
                raise LogError(f"the rules give no answer to {player}'s move {move}")
            view.refused.append(move)
        raise LogError(f"{self._name(player)} tried {_MOST_TRIES} moves that the rules forbid, the last {move}")

    def _checked(self, player: str, move: object) -> Move:
        """Only what is wrong in itself. Whether a move is allowed is for the rule files."""
        count, hidden = len(self._referee.rulebook.cards), self._referee.rulebook.sizes[ENVELOPE]
        if not isinstance(move, Ask | Guess):
            fault = f"returned {move!r}, not view.ask(opponent, cards) or view.guess(cards)"
        elif not move.cards or not _are_cards(move.cards, count):
            fault = f"named {list(move.cards)}; a move names one or more of the cards 1 to {count}, each once, in order"
        elif isinstance(move, Guess) and len(move.cards) != hidden:
            fault = f"guessed {len(move.cards)} of the cards, but the envelope has {hidden}"
        elif isinstance(move, Ask) and (move.asked == player or move.asked not in self._playing):
            others = listing([other for other in self._playing if other != player], "or") or "nobody"
            fault = f"asked {move.asked!r}, but can ask {others}"
        else:
            return move if set(map(type, move.cards)) == {int} else move._replace(cards=tuple(map(int, move.cards)))
        raise LogError(f"{self._name(player)} {fault}")

    def _name(self, player: str) -> str:
        return f"{player}'s strategy, {type(self._strategies[player]).__name__},"

    def _tell(self, asker: str, move: Ask, answer: Answer) -> None:
        seen = Answered(asker, move.asked, move.cards, mask_of(move.cards), answer.yes, answer.shown)
        heard = answer.overheard
        overheard = seen._replace(yes=heard.yes if heard else None, shown=heard.shown if heard else None)
        self._history.append(seen)
        self._public.append(overheard)
        for player in self._playing:
            self._views[player].history.append(seen if player in (asker, move.asked) else overheard)

    def _leave(self, player: str) -> None:
        left = Left(player, self._cards[player])
        self._playing.remove(player)
        self._history.append(left)
        self._public.append(left)
        for other in self._playing:
            self._views[other].history.append(left)
            self._views[other].opponents = [each for each in self._views[other].opponents if each != player]

    def rows(self) -> list[Row]:
        right = [player for player, guess in self._guesses.items() if guess.right]
        return [
            {
                "won": right[:1] == [player],
                "rounds": max(self._turns.values()),
                "rank": right.index(player) + 1 if player in right else len(self._turns),
                "turns": turns,
                "right": player in right,
                "cut_short": getattr(self._strategies[player], "cut_short", 0),
            }
            for player, turns in self._turns.items()
        ]

    def log(self, seat: int | None) -> str:
        """A player's log ends with their guess."""
        if seat is None:
            return self._written([], self._public)
        me = self._referee.players[seat]
        header = [f"me: {me}", *[f"my cards: {', '.join(card_names(self._cards[me]))}"] * bool(self._cards[me])]
        guess = [f"{self._referee.game.write(self._guesses[me])}\n"] if me in self._guesses else []
        return self._written(header, self._views[me].history) + "".join(guess)

    def story(self) -> str:
        hands = [f"# {place}: {', '.join(card_names(cards))}" for place, cards in self._cards.items()]
        return self._written(hands, self._history, open_guesses=True)

    def _written(self, header: list[str], events: list[Event], open_guesses: bool = False) -> str:
        lines, write = [*self._referee.header(*header), ""], self._referee.game.write
        for event in events:
            if isinstance(event, Answered):
                lines.append(write(event.as_entry()))
            elif open_guesses:
                lines.append(write(self._guesses[event.player]))
            else:
                lines += [f"# {event.player} guesses, and leaves.", *[write(event.as_entry())] * bool(event.hand)]
        return "\n".join([*lines, ""])


def _are_cards(cards: Sequence[object], count: int) -> bool:
    if not all(issubclass(kind, Integral) for kind in set(map(type, cards))):
        return False
    numbers: Any = cards
    return list(numbers) == sorted(set(numbers)) and bool(numbers[0] >= 1 and numbers[-1] <= count)
