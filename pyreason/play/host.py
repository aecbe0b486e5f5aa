"""What a game adds to the one referee, and the one loop that plays any game."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from inspect import ismethod
from random import Random
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from pyreason.engine.question import Facts, positions
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Term, show, sort_key, text_of
from pyreason.engine.worlds import Worlds, group
from pyreason.errors import LogError
from pyreason.model.entries import Turn
from pyreason.model.game import Game
from pyreason.model.log import Log
from pyreason.play.belief import Belief, Window
from pyreason.play.listing import truth_of
from pyreason.play.preferences import Draw, Preferences
from pyreason.play.referee import Referee
from pyreason.play.state import IllegalMoveError, Seat, State
from pyreason.play.translation import Decision, Step, Translation

Row = dict[str, Any]
"""Its values are numbers, booleans, strings or None."""
_MOST_HOSTS, _WORLDS_OF_A_TURN = 8, 4_096
_hosts: dict[Any, "Host"] = {}


@dataclass(frozen=True)
class Seeds:
    """The luck of one deal of a run. Its streams are named, so that drawing more from one never moves another."""

    seed: int
    deal: int

    def number(self, *stream: str | int) -> int:
        """63 bits, to seed numpy or the engine's samples."""
        name = "/".join(map(str, (self.seed, self.deal, *stream)))
        return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1

    def random(self, *stream: str | int) -> Random:
        """As in `seeds.random("deal")` or `seeds.random("seat", 2)`."""
        return Random(self.number(*stream))


class Strategy(ABC):
    """A way to play. One is made for each seat and game, so it may keep notes on `self`.

    A subclass's keyword arguments are its parameters: `NAME:depth=2` calls it with `depth=2`.
    """

    @abstractmethod
    def move(self, view: Any) -> Any:
        """The move to make, given only what this player may see. Draw any luck from `view.random`."""


class LogicStrategy:
    """A rule file that stands for a strategy. Where it prefers no legal move, the `defaults` decide."""

    preferences: Preferences
    """Its rules, as read for the game that it is seated at."""

    def __init__(self, rules: Rules, defaults: object, explained: bool = True) -> None:
        """A story tells why each of its moves was drawn only if it is `explained`, as a built-in strategy is not."""
        self.rules = rules
        self.defaults = defaults
        self.explained = explained
        self.draws: list[Draw] = []


class Believing(NamedTuple):
    """A strategy whose seat works out its odds under a house rule of its own."""

    strategy: Any
    rules: Rules


class Host(Translation, ABC):
    """Translates between the referee's terms and a game's logs, views and rows. It states no rule.

    It is made once for a header, and games must leave no trace in it.
    """

    strategies: ClassVar[Mapping[str, Any]]
    """By name: a subclass of `Strategy`, or the path of a rule file in `asp/`."""
    defaults: ClassVar[type] = object
    """Makes the decisions other than a turn's that a rule file leaves open. Its keyword arguments are parameters."""
    usual_seats: ClassVar[tuple[str, ...]] = ("adviser", "random")
    """Quick strategies, for a report that is given none."""
    private_keys: ClassVar[tuple[str, ...]] = ("me",)
    """The header keys that tell of one player. They are dropped from `--setup LOG`."""

    state_kind: ClassVar[type[State]] = State
    belief_kind = Belief

    @classmethod
    def of(cls, kind: type[Game[Any]]) -> type[Self]:
        return cast(type[Self], kind.part(Host))

    @classmethod
    def default_header(cls, game: str, seats: int) -> str:
        """The lines that follow `game:` and `players:` when no setup is given."""
        return ""

    @classmethod
    def set_up(cls, game: Game[Any], players: Sequence[str]) -> Self:
        """A host to play games with. It may settle what a header leaves open, such as the sizes of the hands."""
        return cls(game, players)

    @classmethod
    def for_log(cls, log: Log) -> Self:
        """The host for a log. It is kept, and shared by all logs with the same rules and public facts."""
        game = log.game
        players = game.header.seated.names or ("me",)
        if (key := (type(game), game.setup, players)) not in _hosts:
            if len(_hosts) >= _MOST_HOSTS:
                del _hosts[next(iter(_hosts))]
            _hosts[key] = cls.of(type(game))(game, players)
            _hosts[key].serves_logs = True
        return cast(Self, _hosts[key])

    @cached_property
    def referee(self) -> Referee:
        return Referee(self)

    def me(self, log: Log) -> Term | None:
        """Whose log it is. None for a spectator's."""
        header = log.game.header
        if not header.seated.names:
            return self.seats[0]
        return None if header.me is None else self.seats[self.players.index(header.me)]

    def name(self, player: Term | None) -> str:
        return self.players[self.seats.index(player)] if player in self.seats else show(player or "nobody")

    def step_of(self, event: Any) -> Step:
        """An entry as a move. This serves for those that are written as terms."""
        return Step(None, event.move, event.answer)

    def steps(self, log: Log) -> Iterable[Step]:
        return (self.step_of(entry.event)._replace(line=entry.line) for entry in log.moves)

    def follow(self, log: Log) -> Iterator[Belief]:
        """The log's belief before its first move and after each, whether or not the moves are legal."""
        if log.knowledge:
            listing = self.referee.listing_of(log.knowledge.columns(_WORLDS_OF_A_TURN))
            belief = Belief(self.referee, self.me(log), [], lambda: log, Window(listing.under(), 0, listing.everything))
            yield belief
            for step in self.steps(log):
                belief.grant(step)
                yield belief

    def objections(self, log: Log, lines: Container[int | None]) -> Iterator[tuple[Step, str]]:
        """The moves on these lines that were illegal in every world that fits, each with the cause."""
        for belief, step in zip(self.follow(log), self.steps(log), strict=False):
            if step.line in lines and (cause := self.objection(belief, step)):
                yield step, cause

    def objection(self, belief: Belief, step: Step) -> str:
        """People move out of turn and skip entries, so only what `forbidden` says counts."""
        referee = self.referee
        rows, offset, alive = belief.window
        log = referee.log_for(referee.proposal, belief.steps)
        player = step.player or self.seats[0]
        worlds = map(rows.bits, positions(alive << offset))
        found = (referee.objections(player, step.move, bits, log, rows.listing.varying) for bits in worlds)
        return "; ".join(map(text_of, reasons)) if (reasons := next(found)) and all(found) else ""

    def unproved(self, log: Log) -> set[Term]:
        """The players whose result depends on something that neither the world nor the log records."""
        return set()

    def decision_name(self, word: str, moves: Iterable[Term]) -> str:
        """The game's own word for a decision among these moves."""
        return word

    def rooms_in_reach(self, decision: Decision) -> Sequence[str]:
        """Their names, if a roll that no log records has left the mover only some of a board's rooms."""
        return ()

    def entries(self, steps: Iterable[Step]) -> Iterable[Any]:
        """The events that a log would record of some steps. This serves for those that are written as terms."""
        return (Turn(step.move, step.answer) for step in steps)

    def game_of(self, seat: Seat) -> Game[Any]:
        """The game under the header of that player's log."""
        return self.game.with_header_lines(f"me: {self.name(seat.player)}")

    def log_of(self, seat: Seat) -> Log:
        """The log that a player has kept so far."""
        return log_with(self.game_of(seat), self.entries(seat.steps))

    def log_text(self, state: State, seat: int | None) -> str:
        log = log_with(self.game, self.entries(state.public)) if seat is None else self.log_of(state.seats[seat])
        header = (field.line.text for field in log.game.header.fields)
        return "\n".join([*header, "", *(entry.text for entry in log.entries), ""])

    @abstractmethod
    def line(self, move: Term) -> str:
        """A move as a line of a log, without its answer."""

    @abstractmethod
    def view(self, seat: Seat) -> Any:
        """What that seat's strategy is given, for the whole game."""

    @abstractmethod
    def choose(self, strategy: Any, view: Any, decision: Decision) -> Term | None:
        """Put a decision to a strategy, or to the game's default. None declines one that is optional."""

    @abstractmethod
    def rows(self, state: State) -> list[Row]: ...

    @abstractmethod
    def story(self, state: State) -> str: ...

    def header(self, *private: str) -> list[str]:
        """The first lines of a log of this game, ending with a seat's own, such as "me: Ann"."""
        return [*(field.line.text for field in self.game.header.fields), *private]

    def start(self, seeds: Seeds) -> State:
        """The deal has a stream of its own, and each seat another, so that no strategy moves the deal."""
        luck = seeds.random("deal")
        lucks = [seeds.random("seat", seat) for seat in range(len(self.seats))]
        return self.dealt(luck, lucks, self.world(luck))

    def world(self, luck: Random) -> Worlds | None:
        """A world drawn by its odds, if the game has a quicker way to one than to count them all."""
        return None

    def dealt(self, luck: Random, lucks: Sequence[Random], world: Worlds | None = None, facts: Facts = ()) -> State:
        """A game in a world that is drawn with `luck`, or else given, perhaps with facts that come with it."""
        bits, row = self.referee.deal(luck, world)
        added, facts = self.referee.split(facts)
        seats = [self._seated(number, bits | added, row, facts, own) for number, own in enumerate(lucks)]
        return self.state_kind(self.referee, bits | added, luck, seats, facts)

    def _seated(self, number: int, bits: int, row: int | None, dealt: Facts, luck: Random) -> Seat:
        referee = self.referee
        player = self.seats[number]
        window = None
        if row is not None and (partition := self.partitions[number]):
            sees, window = partition.part(partition.labels[row])
        else:
            atoms = referee.sight.atoms(bits, referee.log_for(referee.sight, (), dealt))
            sees = tuple(sorted((of[1] for of in atoms.get(self.words.sees, ()) if of[0] == player), key=sort_key))
        seat = Seat(player, number, sees, luck)
        seat.belief = self.belief_kind(referee, player, seat.steps, partial(self.log_of, seat), window)
        return seat

    @cached_property
    def partitions(self) -> "list[_Partition | None]":
        referee = self.referee
        # A belief that carries the state forward reads every input of its rows.
        read = referee.world if self.words.allowed else referee.sight.world | referee.cells.world
        known = not (referee.sight.reads_log or read & referee.unsettled)
        return [_Partition(referee, player) if known else None for player in self.seats]

    def play(self, seeds: Seeds, strategies: Sequence[Any]) -> "Played":
        return Played(self, self.play_on(self.start(seeds), strategies), strategies)

    def play_on(
        self,
        state: State,
        strategies: Sequence[Any],
        views: Sequence[Any] = (),
        make: Callable[[Term | None], None] | None = None,
    ) -> State:
        """Until the game is over, or a seat is to decide whose strategy is None. `make` makes each move, if given."""
        views = views or [self.view(seat) for seat in state.seats]
        strategies = list(map(self._sit, state.seats, views, strategies))
        while decision := state.advance():
            seat = state.seats[decision.seat or 0]
            if (strategy := strategies[seat.number]) is None:
                break
            try:
                if type(strategy) is LogicStrategy:
                    move = self._preferred(strategy, seat, seat.view, decision)
                else:
                    move = self.choose(strategy, seat.view, decision)
                if make:
                    make(move)
                elif move is None:
                    state.decline()
                else:
                    state.apply(move)
            except IllegalMoveError as error:
                if cause := self.refusal(seat.view, error):
                    raise self._blamed(strategy, decision, cause) from None
        return state

    def _sit(self, seat: Seat, view: Any, strategy: Any) -> Any:
        """Make a seat ready for its strategy, and give that without its wrapping."""
        if isinstance(strategy, Believing):
            seat.belief.believe(strategy.rules)
            strategy = strategy.strategy
        if isinstance(strategy, LogicStrategy):
            strategy.preferences = self.preferences(strategy.rules)
        seat.view = view
        seat.waiting = () if strategy is None else self.waiting(strategy)
        return strategy

    def waiting(self, strategy: Any) -> Collection[str]:
        """The invitations that a strategy is sure to decline until it knows the secret. They are not put to it."""
        return ()

    def refusal(self, view: Any, error: IllegalMoveError) -> str | None:
        """Why the game stops at this illegal move. None lets the strategy try again."""
        return error.cause

    @cached_property
    def preferences(self) -> Callable[[Rules], Preferences]:
        return cache(partial(Preferences, referee=self.referee))

    def _preferred(self, strategy: LogicStrategy, seat: Seat, view: Any, decision: Decision) -> Term | None:
        if draw := strategy.preferences.draw(seat, decision):
            strategy.draws.append(draw)
            return draw.move
        if (decision.optional or decision.word not in self.turn_words) and self.defaults is not object:
            return self.choose(strategy.defaults, view, decision)
        return None if decision.optional else seat.random.choice(list(decision.moves))

    def reasons(self, strategies: Sequence[Any], players: Sequence[str]) -> str:
        """Why each move of a rule file was drawn, for the end of a story."""
        plain = (each.strategy if isinstance(each, Believing) else each for each in strategies)
        lines = []
        for player, strategy in zip(players, plain, strict=True):
            if isinstance(strategy, LogicStrategy) and strategy.explained:
                for draw in strategy.draws:
                    reason = strategy.preferences.reason_for(draw)
                    lines.append(f'{player}\'s move "{self.line(draw.move)}" had {reason}')
        return "\n".join(["", "Why:", *lines, ""]) if lines else ""

    def _blamed(self, strategy: Any, decision: Decision, what: str) -> LogError:
        name = strategy.preferences.title if isinstance(strategy, LogicStrategy) else type(strategy).__name__
        cause = f"{self.name(decision.player)}'s strategy, {name}, {what}"
        method = getattr(strategy, decision.word, None) or getattr(strategy, "move", None)
        if ismethod(method) and not method.__module__.startswith("pyreason."):
            return LogError(cause, method.__code__.co_firstlineno, method.__code__.co_filename)
        return LogError(cause)


def log_with(game: Game[Any], events: Iterable[Any] = ()) -> Log:
    """A log of a simulated game."""
    last_line = max((field.line.number for field in game.header.fields), default=0)
    return Log(game, (), "<arena>", last_line).add_events(events)


@dataclass
class Played:
    """A game that is over."""

    host: Host
    state: State
    strategies: Sequence[Any]

    def rows(self) -> list[Row]:
        """A row a seat, all with the same keys: `won`, `rounds`, and whatever else the game measures."""
        return self.host.rows(self.state)

    def log(self, seat: int | None) -> str:
        """The whole text of the log that this seat would have kept; for None, a spectator's."""
        return self.host.log_text(self.state, seat)

    def view(self, seat: int) -> Any:
        """What this seat's strategy was given."""
        return self.state.seats[seat].view

    def story(self) -> str:
        """The game for someone from whom nothing is hidden."""
        return self.host.story(self.state) + self.host.reasons(self.strategies, self.host.players)


class _Partition:
    """The shared listing, sorted so that the deals which one player cannot tell apart at the start lie together."""

    def __init__(self, referee: Referee, player: Term) -> None:
        assert referee.shared
        rows = referee.shared.under()
        sees = referee.words.sees
        reading = referee.sight(rows.public, rows.listing.varying)
        columns = rows.columns(reading.formulas(sees, first=player)).get(sees or ("", 0), {})
        self._terms = sorted((of[1] for of in columns), key=sort_key)
        truths = [truth_of(columns[player, term], rows.listing.size) for term in self._terms]
        self._truth = np.array(truths, dtype=np.bool_).reshape(len(truths), rows.listing.size)
        self._examples, labels = group(self._truth)
        self._listing = rows.listing.take(np.argsort(labels, kind="stable")) if truths else rows.listing
        self._starts: list[int] = [0, *np.bincount(labels).cumsum().tolist()]
        self.labels: list[int] = labels.tolist()
        self.part = cache(self._part)

    def _part(self, label: int) -> tuple[tuple[Term, ...], Window]:
        """What the player sees, and the deals in which they see that."""
        start, end = self._starts[label : label + 2]
        sees = tuple(
            term for term, true in zip(self._terms, self._truth[:, self._examples[label]], strict=True) if true
        )
        return sees, Window(self._listing.under(), start, (1 << end - start) - 1)
