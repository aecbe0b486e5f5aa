"""The one game loop: a state says who decides what, that seat's strategy chooses, and the state applies the choice."""

from collections.abc import Callable, Sequence
from inspect import ismethod
from typing import Any, NamedTuple, Protocol

from pyreason.errors import LogError
from pyreason.limits import check_time

Row = dict[str, Any]
"""Its values are numbers, booleans, strings or None."""


class Decision(NamedTuple):
    """What a game waits for. Seats count from 0."""

    seat: int
    kind: str = "move"
    """The method of the strategy that decides it."""
    arguments: tuple[Any, ...] = ()
    """What that method is given after the view, such as the cards that it may show."""
    default: Callable[..., Any] | None = None
    """Decides for a strategy that lacks the method."""


class IllegalChoiceError(LogError):
    """The cause completes "Ann's strategy, Bold, ...", as in "suggests Plum, which is not one of view.suggestions"."""


class State(Protocol):
    """One game, from the deal to the result. The rule files decide all that it says."""

    players: Sequence[str]

    def decision(self) -> Decision | None:
        """None once the game is over."""

    def view(self, seat: int) -> Any:
        """All that this player has observed, with their legal moves. Nothing in it leads to what is hidden."""

    def apply(self, choice: Any) -> None:
        """Carry out the decision, and all that follows before the next one. Raises IllegalChoiceError."""

    def rows(self) -> list[Row]:
        """The result: a row a seat, all with the same keys: `won`, `rounds`, and whatever else the game measures."""

    def log(self, seat: int | None) -> str:
        """The whole text of the log that this seat would have kept; for None, a spectator's."""

    def story(self) -> str:
        """The game for someone from whom nothing is hidden."""


def play_out(state: State, strategies: Sequence[object]) -> None:
    while decision := state.decision():
        check_time("playing a game")
        decide(state, decision, strategies[decision.seat])


def decide(state: State, decision: Decision, strategy: object) -> None:
    own = getattr(strategy, decision.kind, None)  # may be a parameter of that name, which the strategy has stored
    choose = own if callable(own) else decision.default
    if choose is None:
        raise _fault(state, decision, strategy, f"has no method {decision.kind}")
    choice = choose(state.view(decision.seat), *decision.arguments)
    try:
        state.apply(choice)
    except IllegalChoiceError as error:
        raise _fault(state, decision, strategy, error.cause) from None


def _fault(state: State, decision: Decision, strategy: object, what: str) -> LogError:
    cause = f"{state.players[decision.seat]}'s strategy, {type(strategy).__name__}, {what}"
    method = getattr(strategy, decision.kind, None)
    if ismethod(method) and not method.__module__.startswith("pyreason."):
        return LogError(cause, method.__code__.co_firstlineno, method.__code__.co_filename)
    return LogError(cause)
