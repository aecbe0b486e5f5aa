"""A simulated game of suggestions. It asks the strategies, and leaves every question of the rules to the rulebook."""

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from pyreason.arena.base import Referee, with_header_lines
from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.arena.seeds import Seeds
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board
from pyreason.games.clue.arena.adviser import Adviser
from pyreason.games.clue.arena.answers import Answer, Move
from pyreason.games.clue.arena.common import Cards, Play, TurnTaking
from pyreason.games.clue.arena.discreet import Discreet
from pyreason.games.clue.arena.five_triples import FiveTriples
from pyreason.games.clue.arena.player import Habits
from pyreason.games.clue.arena.ring import Pieces, Ring, ring_of
from pyreason.games.clue.arena.rulebook import Proposals, Rulebook
from pyreason.games.clue.arena.study import STUDY
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Accusation, Question, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import ENDINGS, Story
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing


class ClueReferee(Referee):
    strategies: ClassVar = {**STUDY, "adviser": Adviser, "five-triples": FiveTriples, "discreet": Discreet}
    usual_seats = ("unknown", "reasoning", "random")
    private_keys = ("me", "my cards", "my pawn")

    def __init__(self, game: Clue, players: Sequence[str]) -> None:
        game = _with_hand_sizes(game)
        super().__init__(game, players)
        self.rulebook = Rulebook(game)
        self.ring = ring_of(self.rulebook)

    def start(self, seeds: Seeds) -> "ClueState":
        return ClueState(self.rulebook, self.ring, seeds)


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


class Turn(NamedTuple):
    move: Move
    seen: Mapping[str | None, Move]
    """With its answers, as each player saw it; under None, as a spectator did."""
    roll: int | None = None


class ClueState(TurnTaking):
    """A turn is a suggestion and any number of keys, with the chances to accuse that the rules give between them."""

    def __init__(self, rulebook: Rulebook, ring: Ring | None, seeds: Seeds) -> None:
        self.rulebook = book = rulebook
        self._chance = seeds.random("deal")
        deal = book.deal(self._chance)
        self._dice = seeds.random("dice") if book.board else self._chance
        self._pieces = Pieces(ring) if ring else None
        self.views = [
            View(book, player, book.seen_by(player, deal), book.known_to(player, deal), seeds.random("seat", seat))
            for seat, player in enumerate(book.table.players)
        ]
        self.turns: list[Turn] = []
        self._habits = [Habits() for _ in self.views]
        self._accusing = [Decision(seat, "accuse", (), habits.accuse) for seat, habits in enumerate(self._habits)]
        self._setbacks: tuple[Term, ...] = ()
        """The facts of the accusations so far, and of who is out."""
        super().__init__(book, deal)

    def view(self, seat: int) -> View:
        return self.views[seat]

    def _turns(self) -> Play:
        board = self.rulebook.board
        for player in self._movers():
            roll = self._dice.choice(board.die) if board else None
            accusers = self._standing.accusing_before
            self._update(Story(player, self._story.endings))
            yield from self._accusations(accusers)
            if self._is_in(player):
                yield from self._suggestion(self._seats[player], roll)
                yield from self._accusations(self._standing.accusing_after)
            while board and self._is_in(player) and (yield from self._key(self._seats[player])):
                yield from self._accusations(self._standing.accusing_after)

    def _accusations(self, players: Sequence[str]) -> Play:
        for player in players:
            seat = self._seats[player]
            if (accused := (yield self._accusing[seat])) is None:
                continue
            cards = self._cards(accused, "accuses")
            if cards == self.views[seat].solution:  # which is right even where the secret is not the envelope
                cards = self.rulebook.cards_at(ENVELOPE, self._deal)
            elif cards not in self.rulebook.numbers:
                raise IllegalChoiceError(f"accuses {', '.join(cards)}, which is not one card of each category")
            yield from self._answer(Accusation(player, cards))
            if self._standing.over:
                return

    def _suggestion(self, seat: int, roll: int | None) -> Play:
        view, numbers = self.views[seat], self.rulebook.numbers
        view.legal = self._proposals(view, roll).suggestions(self._deal)
        if self._pieces and roll is not None:
            view.legal &= self._pieces.in_reach(view.me, roll)
            view.keys = self._pieces.keys(view.me)
        if view.legal:
            cards = self._cards((yield Decision(seat)), "suggests")
            if cards not in numbers or not view.legal >> numbers[cards] & 1:
                raise IllegalChoiceError(f"suggests {', '.join(cards)}, which is not one of view.suggestions")
            yield from self._answer(Suggestion(view.me, cards), roll)

    def _key(self, seat: int) -> Generator[Decision, Any, bool]:
        """Whether one is spent."""
        view = self.views[seat]
        if self._pieces:
            view.keys = self._pieces.keys(view.me)
            if view.keys < 1:
                return False
        view.questions = [(each.asked, each.cards[0]) for each in self._proposals(view, None).questions(self._deal)]
        allowed = list(view.questions)
        chosen = (yield Decision(seat, "ask", (), self._habits[seat].ask)) if allowed else None
        view.questions = []
        if chosen is None:
            return False
        if (tuple(chosen) if isinstance(chosen, list) else chosen) not in allowed:
            raise IllegalChoiceError(f"asks {chosen!r}, which is not one of view.questions")
        yield from self._answer(Question(view.me, chosen[0], (chosen[1],)))
        return True

    def _proposals(self, view: View, roll: int | None) -> Proposals:
        book = self.rulebook
        if self._pieces or not (book.follows_log or book.board):
            return book.proposals(view.me, self._setbacks)
        rolled: list[Term] = [] if roll is None else [("roll", name_term(view.me), roll)]
        proposals = Proposals(book, view.me, [*self._known_to(view), *rolled])
        if board := Board.of(proposals.program):
            view.keys = board.keys.get(name_term(view.me), 0)
        return proposals

    def _known_to(self, view: View) -> list[Term]:
        return [*view.log().facts(), *self._story.facts()]

    def _logged(self) -> list[Term]:
        steps = enumerate(self.turns, 1)
        return [fact for step, turn in steps for fact in self.rulebook.game.facts(step, turn.seen[turn.move.player])]

    def _cards(self, cards: Any, verb: str) -> Cards:
        try:
            return self.rulebook.table.deck.in_order(cards)
        except (KeyError, TypeError):
            raise IllegalChoiceError(f"{verb} {cards!r}, but should name cards from view.cards, in a tuple") from None

    def _answer(self, move: Move, roll: int | None = None) -> Play:
        """Chance decides among the answers that the rules allow, but whoever shows a card chooses which."""
        book, holds, answers = self.rulebook, self._deal.makes_true, []
        ruling = book.ruling(move, lambda: self._known_to(self.views[self._seats[move.player]]))
        for part in ruling.parts or [[]]:
            true = [answer for answer in part if holds(answer.fact)]
            if not true:
                raise LogError(f'{"in one deal " * bool(part)}the rules give no answer to "{book.game.write(move)}"')
            chosen = true[0] if len(true) == 1 else self._chance.choice(true)
            if isinstance(reply := chosen.said, Reply) and (card := reply.card):
                if len(true) > 1:
                    card, chosen = yield from self._showing(move, reply, true)
                self.views[self._seats[reply.player]].shown.append((card, move.player))
            answers.append(chosen.settled(holds))
        turn = Turn(move, book.entries(tuple(answers)), roll)
        self.turns.append(turn)
        for view in self.views:
            view.events.append(turn.seen[view.me])
            for answer in answers:
                if hearing := answer.heard_by(view.me):
                    view.belief.learn(hearing.fact)
        if isinstance(move, Accusation):
            self._setbacks += tuple(book.game.facts(len(self.turns), turn.seen[move.player]))
        elif self._pieces:
            self._pieces.follow(move)
        story = self._story
        if ending := next((how for how, fact in ruling.endings.items() if holds(fact)), None):
            story = story.ended(move.player, ending)
            self._setbacks += ((ENDINGS[ending], name_term(move.player)),)
        self._update(story)

    def _showing(self, move: Move, reply: Reply, true: list[Answer]) -> Generator[Decision, Any, tuple[str, Answer]]:
        seat, by_reply = self._seats[reply.player], {each.said: each for each in true}
        cards = [card for card in move.cards if reply._replace(card=card) in by_reply]
        card = yield Decision(seat, "show", (move.player, list(cards)), self._habits[seat].show)
        if card not in cards:
            raise IllegalChoiceError(f"shows {card!r}, but must show {' or '.join(cards)}")
        return card, by_reply[reply._replace(card=card)]

    @cached_property
    def hands(self) -> dict[str, Cards]:
        """The cards of every place."""
        return {place: self.rulebook.cards_at(place, self._deal) for place in self.rulebook.table.places}

    @property
    def winners(self) -> list[str]:
        ranks = self._ranks()
        return [player for player in self.players if ranks.get(player) == 1]

    def rows(self) -> list[Row]:
        made, winners = Counter((type(turn.move), turn.move.player) for turn in self.turns), self.winners
        return [
            {"won": player in winners, "rounds": self.rounds, "suggestions": made[Suggestion, player]}
            | ({"keys_spent": made[Question, player]} if self.rulebook.board else {})
            for player in self.players
        ]

    def log(self, seat: int | None) -> str:
        game = self.rulebook.game if seat is None else self.views[seat].log().game
        events = [turn.seen[None] for turn in self.turns] if seat is None else self.views[seat].log().events()
        return "\n".join([*(field.line.text for field in game.header.fields), "", *map(game.write, events), ""])

    def story(self) -> str:
        lines = [f"{place}: {', '.join(cards)}" for place, cards in self.hands.items()] + [""]
        for turn in self.turns:
            rolled = "" if turn.roll is None else f" (after a roll of {turn.roll})"
            lines.append(self.rulebook.game.write(turn.seen[turn.move.player]) + rolled)
        winners = self.winners or ["Nobody"]
        result = f"{listing(winners)} win{'s' * (len(winners) == 1)}, in round {self.rounds}."
        return "\n".join([*lines, "", result, ""])
