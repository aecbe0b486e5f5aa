"""The Clue referee: it passes the turn round the table, and leaves every question of the rules to the rulebook."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from pyreason.arena.base import Played, Referee, Strategy, with_header_lines
from pyreason.arena.seeds import Seeds
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board
from pyreason.games.clue.arena.adviser import Adviser
from pyreason.games.clue.arena.answers import Answer, Move
from pyreason.games.clue.arena.discreet import Discreet
from pyreason.games.clue.arena.five_triples import FiveTriples
from pyreason.games.clue.arena.player import Habits
from pyreason.games.clue.arena.record import Record, Turn
from pyreason.games.clue.arena.ring import Pieces, Ring
from pyreason.games.clue.arena.rulebook import Cards, Proposals, Rulebook
from pyreason.games.clue.arena.study import STUDY
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Accusation, Question, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import check_time

MOST_ROUNDS = 100
"""Then the game ends without a winner."""


class ClueReferee(Referee):
    strategies: ClassVar = {**STUDY, "adviser": Adviser, "five-triples": FiveTriples, "discreet": Discreet}
    private_keys = ("me", "my cards", "my pawn")

    def __init__(self, game: Clue, players: Sequence[str]) -> None:
        game = _with_hand_sizes(game)
        super().__init__(game, players)
        self.rulebook = Rulebook(game)
        board = self.rulebook.board
        self.ring = Ring(self.rulebook, board) if board and self.rulebook.catalogued else None

    def play(self, strategies: Sequence[Strategy], seeds: Seeds) -> Played:
        return _Game(self, strategies, seeds).play()


def _with_hand_sizes(game: Clue) -> Clue:
    """Cards that do not go round evenly are dealt from the first seat, and everyone sees who has more."""
    if game.table.hands:
        return game
    program = game.setup.ground()
    ranges = {player: (least, most) for player, least, most in program.facts("hand_range", 3)}
    if all(least == most for least, most in ranges.values()):
        return game
    left = sum(count for (count,) in program.facts("to_deal", 1)) - sum(least for least, _ in ranges.values())
    sizes = []
    for player in game.table.players:
        least, most = ranges.get(name_term(player), (0, 0))
        sizes.append(min(most, least + left))
        left -= sizes[-1] - least
    return with_header_lines(game, [f"hands: {', '.join(map(str, sizes))}"])


def _decision(strategy: Strategy, name: str) -> Callable[..., Any]:
    """The strategy's own method, or the default. `self.show` may well be a parameter that it has stored."""
    own = getattr(strategy, name, None)
    return own if callable(own) else getattr(Habits(), name)  # type: ignore[no-any-return]


class _Seat:
    def __init__(self, view: View, strategy: Strategy) -> None:
        self.view, self.move = view, strategy.move
        self.name = type(strategy).__name__
        self.show, self.ask, self.accuse = (_decision(strategy, name) for name in ("show", "ask", "accuse"))
        self.out = False

    def fault(self, what: str) -> LogError:
        return LogError(f"{self.view.me}'s strategy, {self.name}, {what}")


class _Game:
    def __init__(self, referee: ClueReferee, strategies: Sequence[Strategy], seeds: Seeds) -> None:
        self._rulebook = book = referee.rulebook
        self._chance = seeds.random("deal")
        self._deal = book.deal(self._chance)
        self._dice = seeds.random("dice") if book.board else self._chance
        self._pieces = Pieces(referee.ring) if referee.ring else None
        hands = {place: book.cards_at(place, self._deal) for place in book.table.places}
        self._seats = {
            player: _Seat(View(book, player, hands[player], seeds.random("seat", seat)), strategy)
            for seat, (player, strategy) in enumerate(zip(referee.players, strategies, strict=True))
        }
        self._record = Record(book, hands, [seat.view for seat in self._seats.values()])
        self._anyone_may_win = book.game.name == "kripke-clue"

    def play(self) -> Record:
        record, seats = self._record, self._seats.values()
        while record.rounds < MOST_ROUNDS and not all(seat.out for seat in seats):
            check_time("playing a game")
            record.rounds += 1
            for seat in seats:
                if not seat.out and self._turn(seat):
                    return record
        return record

    def _turn(self, seat: _Seat) -> bool:
        """Whether it ends the game."""
        roll = self._dice.choice(self._rulebook.board.die) if self._rulebook.board else None
        if not self._anyone_may_win and (self._wins(seat) or seat.out):
            return not seat.out
        self._suggest(seat, roll)
        if self._anyone_may_win:
            return any(self._wins(each) for each in self._seats.values() if not each.out)
        while not self._wins(seat):
            if seat.out or not self._spend_key(seat):
                return False
        return True

    def _suggest(self, seat: _Seat, roll: int | None) -> None:
        view = seat.view
        view.legal = self._proposals(view, roll).suggestions(self._deal)
        if self._pieces and roll is not None:
            view.legal &= self._pieces.in_reach(view.me, roll)
            view.keys = self._pieces.keys(view.me)
        if view.legal:
            cards = self._cards(seat, seat.move(view), "suggests")
            if cards not in self._rulebook.numbers or not view.legal >> self._rulebook.numbers[cards] & 1:
                raise seat.fault(f"suggests {', '.join(cards)}, which is not one of view.suggestions")
            self._answer(Suggestion(view.me, cards), roll)

    def _spend_key(self, seat: _Seat) -> bool:
        view = seat.view
        if self._pieces:
            view.keys = self._pieces.keys(view.me)
        if not self._rulebook.board or (self._pieces and view.keys < 1):
            return False
        view.questions = [(each.asked, each.cards[0]) for each in self._proposals(view, None).questions(self._deal)]
        allowed = list(view.questions)
        chosen = seat.ask(view) if allowed else None
        view.questions = []
        if chosen is None:
            return False
        if (tuple(chosen) if isinstance(chosen, list) else chosen) not in allowed:
            raise seat.fault(f"asks {chosen!r}, which is not one of view.questions")
        self._answer(Question(view.me, chosen[0], (chosen[1],)))
        return True

    def _proposals(self, view: View, roll: int | None) -> Proposals:
        book = self._rulebook
        if self._pieces or not (book.follows_log or book.board):
            return book.proposals(view.me)
        rolled: list[Term] = [] if roll is None else [("roll", name_term(view.me), roll)]
        proposals = Proposals(book, view.me, [*view.log().facts(), *rolled])
        if board := Board.of(proposals.program):
            view.keys = board.keys.get(name_term(view.me), 0)
        return proposals

    def _wins(self, seat: _Seat) -> bool:
        accused = seat.accuse(seat.view)
        if accused is None:
            return False
        cards, me = self._cards(seat, accused, "accuses"), seat.view.me
        if cards == seat.view.solution:  # which is right without asking, even where the secret is not the envelope
            move = Accusation(me, self._record.hands[ENVELOPE])
            self._record.add(Turn(move, self._rulebook.entries(move, ("right",), ("right",))))
        elif cards not in self._rulebook.numbers:
            raise seat.fault(f"accuses {', '.join(cards)}, which is not one card of each category")
        elif self._answer(Accusation(me, cards))[0].said != "right":
            seat.out = True
            return False
        self._record.winner = me
        return True

    def _cards(self, seat: _Seat, cards: Any, verb: str) -> Cards:
        try:
            return self._rulebook.table.deck.in_order(cards)
        except (KeyError, TypeError):
            raise seat.fault(f"{verb} {cards!r}, but should name cards from view.cards, in a tuple") from None

    def _answer(self, move: Move, roll: int | None = None) -> list[Answer]:
        book, asker = self._rulebook, self._seats[move.player].view
        answers = [self._one_of(part, move) for part in book.answers(move, lambda: asker.log().facts())]
        if not answers:
            raise LogError(f'the rules give no answer to "{book.game.write(move)}"')
        for player, seat in self._seats.items():
            for answer in answers:
                if fact := answer.fact if player == move.player else answer.overheard:
                    seat.view.belief.learn(fact)
        said, _, heard, _ = zip(*answers, strict=True)
        self._record.add(Turn(move, book.entries(move, said, heard), roll))
        if self._pieces and not isinstance(move, Accusation):
            self._pieces.follow(move)
        return answers

    def _one_of(self, part: list[Answer], move: Move) -> Answer:
        """Chance decides among the answers that the rules allow, but whoever shows a card chooses which."""
        true = [answer for answer in part if self._deal.makes_true(answer.fact)]
        if not true:
            raise LogError(f'in one deal the rules give no answer to "{self._rulebook.game.write(move)}"')
        chosen = true[0] if len(true) == 1 else self._chance.choice(true)
        reply = chosen.said
        if not (isinstance(reply, Reply) and reply.card):
            return chosen
        seat, card = self._seats[reply.player], reply.card
        if len(true) > 1:
            by_reply = {each.said: each for each in true}
            cards = [card for card in move.cards if reply._replace(card=card) in by_reply]
            if (card := seat.show(seat.view, move.player, list(cards))) not in cards:
                raise seat.fault(f"shows {card!r}, but must show {' or '.join(cards)}")
            chosen = by_reply[reply._replace(card=card)]
        seat.view.shown.append((card, move.player))
        return chosen
