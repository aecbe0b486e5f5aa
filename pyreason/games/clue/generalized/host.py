"""Simulated games of Generalized Clue, in which a turn is one question or one guess, about any list of cards."""

from functools import cached_property
from itertools import dropwhile, permutations
from numbers import Integral
from typing import Any

from pyreason.engine.terms import Term, name_term, show
from pyreason.games.clue.events import Accusation
from pyreason.games.clue.generalized.strategies import STRATEGIES, RandomList
from pyreason.games.clue.generalized.view import Ask, Guess, View
from pyreason.games.clue.host import ClueHost
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.play.host import LogicStrategy, Row
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import Decision

_MOST_TRIES = 50
_MOST_DRAWS = 25  # then the default has its tries


class GeneralizedHost(ClueHost):
    strategies = STRATEGIES
    usual_seats = ("forcing", "pad-all", "random-list")
    defaults = RandomList
    unlisted = turn_words = ("ask",)
    narrows = False  # no strategy asks its belief, so the deals need not be counted

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        return "hands: 5\nhidden: 2"

    @cached_property
    def unlisted_forms(self) -> list[Term]:  # type: ignore[override]
        return [("ask", *pair, ("", 1)) for pair in permutations(self.seats, 2)] if self.open_facts else []

    def view(self, seat: Seat) -> View:
        return View(self, seat)

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term:
        if decision.about:
            return view.random.choice(list(decision.moves))
        view.catch_up()
        return self._term(strategy.move(view), view, decision)

    def _preferred(self, strategy: LogicStrategy, seat: Seat, view: View, decision: Decision) -> Term | None:
        """A rule file spells out its own lists. Unless it has a rule about guessing, the default says when to guess."""
        if decision.about:
            return super()._preferred(strategy, seat, view, decision)
        usual = self.choose(strategy.defaults, view, decision)
        if isinstance(view.latest, Guess) and not strategy.preferences.may_prefer([("accuse", 2)]):
            return usual
        if not (draw := strategy.preferences.draw(seat, decision, unlisted=True)):
            return usual
        if 0 < len(view.refused) <= _MOST_DRAWS:
            del strategy.draws[-1:]  # it was not made, and needs no reason
        if len(view.refused) >= _MOST_DRAWS:
            return usual
        strategy.draws.append(draw)
        match draw.move:
            case ("ask", seat.player, asked, ("", *cards)) if view.deck.issuperset(cards):
                return self._term(view.ask(self.name(asked), cards), view, decision)
            case ("accuse", seat.player, ("", *cards)) if view.deck.issuperset(cards):
                return self._term(view.guess(cards), view, decision)
        view.latest = None
        if draw.move not in decision.moves:
            forms = "ask(Me, Other, Cards) or accuse(Me, Cards), where Cards is a tuple of cards such as (1, 4) or (4,)"
            raise IllegalMoveError(f"prefers {show(draw.move)}; a move is {forms}")
        return draw.move

    def _term(self, move: object, view: View, decision: Decision) -> Term:
        """It checks only what is wrong in itself. Whether a move is allowed is for the rule files."""
        view.latest = None
        if isinstance(move, str) and move in view.added_moves:
            return self.choices(decision.moves)[move]
        if not isinstance(move, Ask | Guess):
            raise IllegalMoveError(f"returned {move!r}, not view.ask(opponent, cards) or view.guess(cards)")
        whole = all(issubclass(kind, Integral) for kind in set(map(type, move.cards)))
        if not (whole and view.deck.issuperset(move.cards)):
            raise IllegalMoveError(f"named {list(move.cards)}; a move names cards 1 to {len(view.cards)}")
        if isinstance(move, Ask) and move.asked not in self.players:
            raise IllegalMoveError(f"asked {move.asked!r}, but the players are {listing(self.players)}")
        view.latest = move
        cards = ("", *map(int, move.cards))
        if isinstance(move, Guess):
            return "accuse", decision.player, cards
        return "ask", decision.player, name_term(move.asked), cards

    def refusal(self, view: View, error: IllegalMoveError) -> str | None:
        if view.latest is None:
            return error.cause
        view.refused.append(view.latest)
        if len(view.refused) < _MOST_TRIES:
            return None
        usual = f"as a rule it can ask {listing(view.opponents, 'or') or 'nobody'} about one or more cards, or guess"
        cause = f"tried {_MOST_TRIES} moves that the rules forbid, the last {view.latest}"
        return f"{cause}; {usual}, and the envelope has {self.table.hidden}"

    def unproved(self, log: Log) -> set[Term]:
        """A private guess may have been right, so no rank is known from then on."""
        guesses = [entry.event for entry in log.moves if isinstance(entry.event, Accusation)]
        return {name_term(guess.player) for guess in dropwhile(lambda guess: guess.cards, guesses)}

    def rows(self, state: State) -> list[Row]:
        """Whoever has no score ranks last, and equals share a rank."""
        scores, winners = state.result()
        right = [step.player for step in state.history if step.answer == "right"]
        ranks = {player: 1 + sum(other > score for other in scores.values()) for player, score in scores.items()}
        return [
            {
                "won": player in winners,
                "rounds": state.rounds,
                "rank": ranks.get(player, len(self.seats)),
                "turns": state.turns[player],
                "right": player in right,
                "cut_short": seat.view.cut_short,
            }
            for player, seat in zip(self.seats, state.seats, strict=True)
        ]

    def story(self, state: State) -> str:
        hands = [f"# {place}: {', '.join(cards)}" for place, cards in self.hands(state).items()]
        return self.written(self.header(*hands), [step for step in state.history if step.decision != "leave"])
