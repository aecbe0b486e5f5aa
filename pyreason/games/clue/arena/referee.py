"""A simulated game of suggestions. It asks the strategies, and leaves every question of the rules to the rulebook."""

from collections.abc import Generator, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any, ClassVar

from pyreason.arena.base import Referee, with_header_lines
from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.arena.seeds import Seeds
from pyreason.engine.terms import Term, name_term
from pyreason.errors import LogError
from pyreason.games.clue.advice.board import Board
from pyreason.games.clue.arena.adviser import Adviser
from pyreason.games.clue.arena.answers import Answer, Move, Ruling
from pyreason.games.clue.arena.common import Cards, Play, TurnTaking
from pyreason.games.clue.arena.discreet import Discreet
from pyreason.games.clue.arena.five_triples import FiveTriples
from pyreason.games.clue.arena.player import Habits
from pyreason.games.clue.arena.ring import Pieces, Ring, ring_of
from pyreason.games.clue.arena.rulebook import Proposals, Rulebook, Turn
from pyreason.games.clue.arena.study import STUDY
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import ENDINGS, Story
from pyreason.games.clue.table import ENVELOPE
from pyreason.logs.words import listing

_story_of = lru_cache(maxsize=4096)(Story)  # to look one up is quicker than to make it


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


@cache
def _decisions(seats: int) -> tuple[list[Habits], list[Decision], list[Decision]]:
    """For each seat: the habits that stand in for a strategy's missing methods, its move, and its accusation."""
    habits = [Habits() for _ in range(seats)]
    accusing = [Decision(seat, "accuse", (), each.accuse) for seat, each in enumerate(habits)]
    return habits, [Decision(seat) for seat in range(seats)], accusing


class ClueState(TurnTaking):
    """A turn is a suggestion and any number of keys, with the chances to accuse that the rules give between them."""

    def __init__(self, rulebook: Rulebook, ring: Ring | None, seeds: Seeds) -> None:
        self.rulebook = book = rulebook
        self._chance = seeds.random("deal")
        deal = book.deal(self._chance)
        self._dice = seeds.random("dice") if book.board else self._chance
        self._pieces = Pieces(ring) if ring else None
        self.views = [
            View(book, player, book.opening(player, deal), seeds.random("seat", seat))
            for seat, player in enumerate(book.table.players)
        ]
        self._views = {view.me: view for view in self.views}
        self.turns: list[Turn] = []
        make = _decisions.__wrapped__ if book.table.face_down else _decisions  # only a gambler's habits keep notes
        self._habits, self._moving, self._accusing = make(len(self.views))
        self._setbacks: tuple[Term, ...] = ()
        """The facts of the accusations so far, and of who is out."""
        super().__init__(book, deal)

    def view(self, seat: int) -> View:
        return self.views[seat]

    def _turns(self) -> Play:
        board = self.rulebook.board
        for player in self._movers():
            seat, accusers = self._seats[player], self._standing.accusing_before
            roll = self._dice.choice(board.die) if board else None
            self._update(_story_of(player, self._story.endings))
            if accusers:
                yield from self._accusations(accusers)
            if self._is_in(player):
                if self._offer_suggestions(self.views[seat], roll):
                    move, mask, ruling = self._named(seat, (yield self._moving[seat]), "suggests")
                    if not self.views[seat].legal & mask:
                        named = ", ".join(move.cards)
                        raise IllegalChoiceError(f"suggests {named}, which is not one of view.suggestions")
                    yield from self._answer(move, ruling, roll)
                if accusers := self._awake(self._standing.accusing_after):
                    yield from self._accusations(accusers)
            while board and self._is_in(player) and (yield from self._key(seat)):
                yield from self._accusations(self._standing.accusing_after)

    def _awake(self, players: tuple[str, ...]) -> tuple[str, ...]:
        """From the first who is not waiting in vain to know the solution."""
        for player in players:
            view = self._views[player]
            if not (view.waits_to_know and (view.belief.doubts or view.belief.secret() is None)):
                return players[players.index(player) :]
        return ()

    def _accusations(self, players: Sequence[str]) -> Play:
        for player in players:
            if self._standing.over:
                return
            seat = self._seats[player]
            if (accused := (yield self._accusing[seat])) is not None:
                yield from self._answer(self._accusation(seat, accused))

    def _accusation(self, seat: int, accused: Any) -> Accusation:
        cards = self._named(seat, accused, "accuses")[0].cards
        if cards == self.views[seat].solution:  # which is right even where the secret is not the envelope
            cards = self.rulebook.cards_at(ENVELOPE, self._deal)
        elif cards not in self.rulebook.numbers:
            raise IllegalChoiceError(f"accuses {', '.join(cards)}, which is not one card of each category")
        return Accusation(self.players[seat], cards)

    def _offer_suggestions(self, view: View, roll: int | None) -> int:
        view.legal = self._proposals(view, roll).suggestions(self._deal)
        if self._pieces and roll is not None:
            view.legal &= self._pieces.in_reach(view.me, roll)
            view.keys = self._pieces.keys(view.me)
        return view.legal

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
        yield from self._answer(CardQuestion(view.me, chosen[0], (chosen[1],)))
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

    def _named(self, seat: int, cards: Any, verb: str) -> tuple[Suggestion, int, Ruling | None]:
        try:
            return self.rulebook.suggestion(self.players[seat], *cards)
        except (KeyError, TypeError):
            raise IllegalChoiceError(f"{verb} {cards!r}, but should name cards from view.cards, in a tuple") from None

    def _answer(self, move: Move, ruling: Ruling | None = None, roll: int | None = None) -> Play:
        """Chance decides among the answers that the rules allow, but whoever shows a card chooses which."""
        book, holds, answers = self.rulebook, self._deal.makes_true, []
        ruling = ruling or book.ruling(move, partial(self._known_to, self._views[move.player]))
        for part in ruling.parts or [[]]:
            true = self._deal.fitting(part)
            if not true:
                raise LogError(f'{"in one deal " * bool(part)}the rules give no answer to "{book.game.write(move)}"')
            chosen = true[0] if len(true) == 1 else self._chance.choice(true)
            if isinstance(reply := chosen.said, Reply) and (card := reply.card):
                if len(true) > 1:
                    card, chosen = yield from self._showing(move, reply, true)
                self._views[reply.player].shown.append((card, move.player))
            answers.append(chosen.settled(holds) if chosen.conditional else chosen)
        turn, by_seat = book.witnessed(*answers)
        self.turns.append(turn if roll is None else turn._replace(roll=roll))
        if self._pieces and not isinstance(move, Accusation):
            self._pieces.follow(move)
        for ending, fact in ruling.endings.items():
            if holds(fact):
                self._setbacks += ((ENDINGS[ending], name_term(move.player)),)
                self._update(self._story.ended(move.player, ending))
                break
        else:
            if self._standings.reads_log:
                self._update(self._story)
        if not (over := self._standing.over) and isinstance(move, Accusation):
            self._setbacks += tuple(book.game.facts(len(self.turns), turn.seen[move.player]))
        for view, (event, facts) in zip(self.views, by_seat):  # noqa: B905 (one a seat, and the check is not free)
            view.events.append(event)
            for fact in () if over else facts:
                view.belief.learn(fact)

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
        suggesters, winners = self._movers_of(Suggestion), self.winners
        return [
            {"won": player in winners, "rounds": self.rounds, "suggestions": suggesters.count(player)}
            | ({"keys_spent": self._movers_of(CardQuestion).count(player)} if self.rulebook.board else {})
            for player in self.players
        ]

    def _movers_of(self, kind: type) -> list[str]:
        return [move.player for move, _, _ in self.turns if type(move) is kind]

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
