"""A user's game in play: its strategies, its adviser, and its host.

It is played at one table under `players:`, and otherwise as a race in which each seat plays alone.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from pyreason.advice import generic
from pyreason.advice.base import Advice, RankedMove, Request
from pyreason.advice.options import Options
from pyreason.advice.ranking import best_moves
from pyreason.analysis.sheet import Sheet
from pyreason.engine.rules import vocabulary as names
from pyreason.engine.rules.files import is_rule_file, made_rules, user_rules
from pyreason.engine.rules.history import IN_PLAY, with_defaults
from pyreason.engine.rules.statements import Predicate, predicate_of
from pyreason.engine.rules.vocabulary import GOALS, OF_SEVERAL_PLAYERS
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, parse, show
from pyreason.errors import LogError
from pyreason.games.custom.changing import offering
from pyreason.games.custom.game import CustomGame, custom_game
from pyreason.logs.names import player_names
from pyreason.model.entries import Turn
from pyreason.model.game import Given
from pyreason.model.log import Log
from pyreason.play.belief import Belief
from pyreason.play.forward import ForwardBelief
from pyreason.play.host import Host, Played, Row, Seeds, Strategy
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import Decision, Step, Words
from pyreason.play.turn import turn_of

MOST_MOVES = 100
"""Then a seat has failed. It has one more a cell where a win is built up, and ten times as many where state changes."""
SOLVED = ("_solved", 1)
_GIVEN = ("_given", 1)
_MOST_KEPT = 20_000
_LASTING = Words(
    due=("_due", 3),
    invited=None,
    legal=("_legal", 2),
    over=("_over", 0),
    round_limit=("_round_limit", 1),
    picks=None,
    score=("_score", 2),
    winner=("_winner", 1),
    made_by=("_mover", 1),
    states=("_",),
)
"""The predicates of `asp/play.lp`, for a game whose worlds stay as they are."""
_CHANGING = _LASTING._replace(allowed=("_allowed", 1), broken=("_broken", 0), states=("", "_"))
_OPTIONAL = ("chance", "seen", "seen_by_one", "heard", "heard_by_one", "sees")
"""A user's rules may have helpers of the same names, which then mean nothing to the referee."""
_advised: dict[Any, list[Term]] = {}
"""By position. Games pass through the same openings, and those take the most planning."""


class View:
    """Terms are given as clingo prints them."""

    def __init__(self, seat: Seat, alone: bool) -> None:
        self.seat = seat
        self.random = seat.random
        self.me = None if alone else show(seat.player)
        """My term in the rules; None in a game that is played alone."""

    @property
    def moves(self) -> Mapping[str, float]:
        """The legal moves, with their costs."""
        return {show(move): cost for move, cost in self.seat.decision.moves.items()} if self.seat.decision else {}

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.seat.belief.log, self.seat.belief.knowledge)

    @property
    def entries(self) -> list[str]:
        """Another player's move is as I saw it, and its answer as I heard it."""
        return [str(Turn(step.move, step.answer)) for step in self.seat.steps]

    def odds(self, place: str | int, item: str | int) -> float:
        log = self.seat.belief.log
        cells = list(log.game.setup.catalogue(log.game.private_facts()).atoms(*names.CELL))
        return self.seat.belief.odds(log.game.find_cell(str(place), str(item), cells))


class AnyMove(Strategy):
    def move(self, view: View) -> Term:
        assert view.seat.decision
        return view.random.choice(list(view.seat.decision.moves))


class Adviser(Strategy):
    """The move that `advise` puts first. In clearing a field, it makes all the safe moves before it asks again."""

    def __init__(self, effort: int = Request.effort) -> None:
        self.effort = Request(effort=effort).effort
        self._planned: Iterator[Term] = iter(())

    def move(self, view: View) -> Term:
        seat = view.seat
        game = view.seat.belief.referee.game.game
        assert seat.decision
        if (move := next((each for each in self._planned if each in seat.decision.moves), None)) is not None:
            return move
        key = game.setup, seat.belief.believes, view.me, seat.sees, *seat.steps, self.effort
        if (moves := _advised.get(key)) is None:
            moves = best_moves(Options(seat.belief, seat.decision.moves, self.effort))
            if len(_advised) < _MOST_KEPT:
                _advised[key] = moves
        self._planned = iter(moves[1:])
        return moves[0]


class RuleFileHost(Host):
    strategies: ClassVar = {"random": AnyMove, "adviser": Adviser}
    private_keys = ("me", "i see")
    watched: Collection[Predicate] = (SOLVED, IN_PLAY)
    game: CustomGame

    def __init__(self, game: CustomGame, players: Sequence[str]) -> None:
        self._racers = players
        self._alone = not game.players
        super().__init__(game, ["me"] if self._alone else players)
        changing = game.is_changing
        self.belief_kind = ForwardBelief if changing else Belief
        self.narrows = changing or names.only_answers_count(game.written)
        self.rules = with_defaults(game.playable if self.narrows else game.rules, game.seat_facts)
        if not self.narrows:
            self.log_predicates = (names.LOGGED, ("_made", 3), ("_seen", 1), ("_seen_part", 3), ("_made_mine", 1))
        in_play = game.outline.following([names.LOGGED, names.TRUE_NOW])
        most_moves = MOST_MOVES * (10 if changing else 1)
        if names.WINNING in in_play & game.used:
            most_moves += len(game.opening.named("cell"))
        ending = _ending(game, in_play)
        self.facts = [("_round_limit", most_moves), *ending]
        used = game.used | (game.outline.defined & {names.SEEN_AS, names.SEEN_BY_ONE} if changing else set())
        words = _CHANGING if changing else _LASTING
        absent: dict[str, Any] = {name: None for name in _OPTIONAL if getattr(words, name) not in used}
        self.words = words._replace(knows=("_knows", 1) if "_won_by_knowing" in ending else None, **absent)

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        several = is_rule_file(Path(game)) and names.is_for_several(user_rules(Path(game)))
        return f"players: {', '.join(player_names(seats))}" if several else ""

    def opening(self) -> Setup:
        return self.game.starts

    def logged(self, steps: Sequence[Step]) -> Iterable[Term]:
        if self.narrows:
            return super().logged(steps)
        turns = enumerate((Turn(step.move, step.answer) for step in steps), 1)
        return [fact for number, turn in turns for fact in (*self.game.facts(number, turn), ("_made_mine", number))]

    def follow(self, log: Log) -> Iterator[Belief]:
        return self._forward(log) if self.game.is_changing else super().follow(log)

    def _forward(self, log: Log) -> Iterator[Belief]:
        """Where state changes, each entry is evidence as it comes, and a `given:` line holds at its place."""
        conditions = tuple(entry.event.condition.body for entry in log.entries if isinstance(entry.event, Given))
        referee = _with_conditions(self, conditions).referee if conditions else self.referee
        belief = ForwardBelief(referee, self.me(log), [], lambda: log, None)
        yield belief
        for entry in log.entries:
            if not isinstance(entry.event, Given):
                belief.steps.append(self.step_of(entry.event)._replace(line=entry.line))
            elif belief.window.alive:
                met = belief.columns(referee.watched[_GIVEN], _GIVEN)[_GIVEN]
                belief.narrow(met.get((conditions.index(entry.event.condition.body),), 0))
            yield belief

    def objections(self, log: Log, lines: Container[int | None]) -> Iterator[tuple[Step, str]]:
        """Where state changes, an illegal move is a contradiction. No log has what the others heard."""
        game = self.game
        is_private = self.referee.legal.reads_log and game.used & names.HEARING
        is_open = names.MOVE not in game.outline.defined or game.phrases.arguments
        return iter(()) if game.is_changing or is_private or is_open else super().objections(log, lines)

    def objection(self, belief: Belief, step: Step) -> str:
        offers = (belief.offer(belief.window.rows.public, player, "move", surely=False) for player in self.seats)
        if any(step.move in each for each in offers):
            return ""
        rules = "; ".join(map(str, offering(self.game.written, step.move)))
        return f"no rule allows {self.line(step.move)} now ({rules})"

    def decision_name(self, word: str, moves: Iterable[Term]) -> str:
        kinds = {predicate_of(move)[0] for move in moves}
        return kinds.pop() if len(kinds) == 1 and min(kinds).isidentifier() else word

    def game_of(self, seat: Seat) -> CustomGame:
        return self.game if self._alone else self.game.seen_by(seat.player, seat.sees)

    def line(self, move: Term) -> str:
        return self.game.write(Turn(move))

    def view(self, seat: Seat) -> View:
        return View(seat, self._alone)

    def choose(self, strategy: Any, view: View, decision: Decision) -> Term:
        move: Term = strategy.move(view)
        with suppress(TypeError, LogError):
            if isinstance(move, str) and move not in decision.moves:
                move = self.game.read(move).move
            if move in decision.moves:
                return move
        shown = show(move) if isinstance(move, tuple) else move
        raise IllegalMoveError(f"plays {shown!r}, which is not in view.moves")

    def play(self, seeds: Seeds, strategies: Sequence[Any]) -> Played:
        if self.game.outline.following([names.LOGGED]) & names.WORLD:
            cause = "holds/2 or detail/1 depends on logged/3; to simulate a world that changes, keep it in true_now/1"
            raise LogError(cause, source=self.game.name)
        if not self._alone:
            return super().play(seeds, strategies)
        states = [self.play_on(self._alone_in(seeds, seat), [each]) for seat, each in enumerate(strategies)]
        return Race(self, states[0], strategies, self._racers, states)

    def _alone_in(self, seeds: Seeds, seat: int) -> State:
        """Every seat meets the same deal, with luck of its own."""
        state = self.dealt(seeds.random("deal"), [seeds.random("seat", seat)])
        state.luck = seeds.random("answers", seat)
        return state

    def play_on(self, state: State, strategies: Sequence[Any], views: Sequence[Any] = (), make: Any = None) -> State:
        state = super().play_on(state, strategies, views, make)
        silent = (step.move for step in state.history if step.answer is None)
        if self._alone and not (self.game.used or self.game.is_changing) and (move := next(silent, None)) is not None:
            raise LogError(f"in one world the rules give no answer to {show(move)}", source=self.game.name)
        return state

    def rows(self, state: State) -> list[Row]:
        scores, winners = state.result()
        solved = state.true(SOLVED)
        rounds = state.rounds
        return [
            {
                "won": player in winners,
                "rounds": rounds,
                "cost": float(state.costs[player]),
                "solved": (player,) in solved,
            }
            | ({"score": scores.get(player)} if names.FINAL_SCORE in self.game.used else {})
            for player in self.seats
        ]

    def story(self, state: State) -> str:
        write = self.game.write
        if self._alone:
            return "\n".join([self.deal_in_words(state), "", *map(write, self.entries(state.history)), ""])
        playing = state.true(IN_PLAY)
        told = ((self.name(step.player), write(Turn(step.move, step.answer))) for step in state.history)
        lines = [line if line.startswith(f"{name} ") else f"{name} plays {line}" for name, line in told]
        for player, row in zip(self.seats, self.rows(state), strict=True):
            ending = "wins" if row["won"] else "does not win" if (player,) in playing else "is out"
            score = "" if row.get("score") is None else f", with a score of {row['score']}"
            lines.append(f"{self.name(player)} {ending}{score}.")
        return "\n".join([self.deal_in_words(state), "", *lines, ""])

    def deal_in_words(self, state: State) -> str:
        start = State(self.referee, state.start, Random(0))
        return " ".join(map(show, [*start.world(), *(("true_now", fact) for fact in start.facts())]))


def _ending(game: CustomGame, in_play: set[Predicate]) -> list[str]:
    """The fact of `asp/play.lp` that ends a game which has no end of its own."""
    used = game.used
    runs_out = names.NEXT_TURN in used or not in_play.isdisjoint({names.MOVE, names.MOVER})
    if names.WINNING in used or (names.FINAL_SCORE in used and runs_out):
        return []
    goals = game.outline.defined & {names.SECRET, names.GAME_OVER, names.FINAL_SCORE}
    if game.is_changing and goals != {names.SECRET}:
        return []
    scores_come_later = names.FINAL_SCORE in used and not game.opening.atoms(*names.FINAL_SCORE)
    return ["_ends_on_scores" if scores_come_later else "_won_by_knowing"]


@lru_cache(maxsize=8)
def _with_conditions(plain: RuleFileHost, conditions: tuple[str, ...]) -> Host:
    host = RuleFileHost(plain.game, plain.players)
    rules = [f"_given({n}) :- {body}." for n, body in enumerate(conditions)]
    host.rules = host.rules.plus(made_rules("the conditions", rules))
    host.watched = (*host.watched, _GIVEN)
    return host


@dataclass
class Race(Played):
    """Every seat has played the same deal alone, and the cheapest to solve it wins."""

    host: RuleFileHost
    players: Sequence[str]
    states: Sequence[State]

    def rows(self) -> list[Row]:
        rows = [self.host.rows(state)[0] for state in self.states]
        least = min((row["cost"] for row in rows if row["solved"]), default=0)
        return [row | {"won": row["solved"] and row["cost"] == least} for row in rows]

    def log(self, seat: int | None) -> str:
        """A spectator watches the first seat."""
        return self.host.log_text(self.states[seat or 0], 0)

    def view(self, seat: int) -> View:
        return self.host.view(self.states[seat].seats[0])

    def story(self) -> str:
        lines = [self.host.deal_in_words(self.state)]
        for player, state, row in zip(self.players, self.states, self.rows(), strict=True):
            ending = "wins" if row["won"] else "solves it" if row["solved"] else "fails"
            entries = (entry.text for entry in state.seats[0].belief.log.entries)
            lines += ["", f"{player} {ending}, at a cost of {row['cost']:g}:", *entries]
        return "\n".join([*lines, ""]) + self.host.reasons(self.strategies, self.players)


def advise(sheet: Sheet, request: Request) -> Advice:
    """The general adviser, with whose turn it is, and in the rule file's own words."""
    game = custom_game(sheet.log)
    if game.me is None and game.used & OF_SEVERAL_PLAYERS:
        raise LogError('advice is for one player: say who in the header, as in "me: Ann"', source=sheet.log.source)
    turn = turn_of(sheet.log) if game.players or game.used & GOALS or game.is_changing else None
    if turn and (turn.over or (game.me is not None and (game.me,) not in turn.state.true(IN_PLAY))):
        request.refuse(f"{game.name} is not a game of Clue", "rooms", "roll", "key")
        ending = turn.in_words() if turn.over else "You are out of the game."
        return Advice([], "bits about the secret", [ending])
    advice = generic.advise(sheet, request)
    if turn and turn.player:
        waiting = [] if turn.mine else [turn.in_words()]
        advice = replace(advice, notes=[*waiting, *advice.notes], extras={**advice.extras, "turn": turn.player})
    return replace(advice, worded=[_worded(move, game) for move in advice.moves])


def _worded(move: RankedMove, game: CustomGame) -> RankedMove:
    def answer(text: str) -> str:
        term = None if text == "no answer" else parse(f"({text})")
        return text if term is None else game.phrases.say("answer", term, text)

    answers = [(answer(text), p) for text, p in move.answers]
    return replace(move, move=game.phrases.say("move", parse(move.move)), answers=answers)
