"""Where a log's game stands: whether it is over, who decides what, my legal moves, and the result."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from pyreason.engine.rules.vocabulary import MOVE
from pyreason.engine.terms import Function, Term, sort_key
from pyreason.engine.worlds import spread
from pyreason.logs.words import listing
from pyreason.model.log import Log
from pyreason.play.belief import Belief, knows_secret
from pyreason.play.host import Host
from pyreason.play.listing import truth_of, union
from pyreason.play.referee import Due, Result
from pyreason.play.state import State
from pyreason.play.tally import TalliedHost, replayed
from pyreason.play.translation import Decision, Offer

_VOTERS = 32
_MOST_ILLEGAL = 5
_turns: "WeakKeyDictionary[Log, Turn | None]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Turn:
    """Players go by the header's names. What the log leaves open, such as who is out, goes by the odds."""

    over: bool
    player: str | None
    """None in a game for one, and once the game is over."""
    decision: str | None
    moves: Sequence[str] | None
    """Mine, as log lines without an answer, if the turn is mine. None where they are too many to list."""
    scores: Mapping[str, int]
    winners: Sequence[str]
    mine: bool
    offer: Offer
    """The mover's moves with their costs. Mine are legal in every possible world, and another player's in some."""
    state: State
    """A state that the game is likely to be in."""
    belief: Belief
    """All the states that it may be in."""

    line: int | None
    """The line of the last entry that counts."""
    settled: bool = True
    """Whether the log tells of every player if they have won."""

    @cached_property
    def illegal(self) -> list[str]:
        """The first few moves that the rules did not allow: the later ones often only follow from those."""
        return list(islice(self.illegal_among(range((self.line or 0) + 1)), _MOST_ILLEGAL))

    def illegal_among(self, lines: Container[int | None]) -> Iterator[str]:
        """A sentence for each of these lines whose move is illegal. Such an entry is evidence all the same."""
        log = self.belief.log
        found = Host.for_log(log).objections(log, lines)
        return (f"Line {step.line} is an illegal move: {cause}." for step, cause in found)

    @cached_property
    def appearances(self) -> dict[Term, list[Term]]:
        """What I may see of the mover's moves, each with the moves that look so."""
        return self.belief.appearances(self.offer)

    def in_words(self) -> str:
        if not self.over:
            whose = "your" if self.mine else self.player and f"{self.player}'s"
            return (
                f"It is {whose} turn."
                if whose
                else f"Nobody is to move{f': a {self.decision} is due' * bool(self.decision)}."
            )
        if not self.settled:
            known = f" besides {listing(self.winners)}" if self.winners else ""
            return f"The game is over, but the log does not tell who has won{known}."
        return result_in_words(self.winners, self.state.referee.game.players, self.line)

    def answers(self, move: Term) -> list[list[Term]]:
        """What I may yet be told of a move: the possible answers, or those to each part if it has several."""
        return [sorted(part, key=sort_key) for part in self.belief.expecting(move)]

    def to_dict(self) -> dict[str, Any]:
        moves = None if self.moves is None else list(self.moves)
        stands = {"over": self.over, "player": self.player, "decision": self.decision, "moves": moves}
        stands |= {"illegal": self.illegal} if self.illegal else {}
        return stands | {"scores": dict(self.scores), "winners": list(self.winners)}


def result_in_words(winners: Sequence[str], players: Sequence[str], line: int | None = None) -> str:
    where = f" on line {line}" if line else ""
    if players == ("me",):
        return f"The game is over: you {'won' if winners else 'lost'}{where}."
    return f"The game is over: {f'{listing(winners)} won{where}' if winners else 'nobody has won'}."


def turn_of(log: Log) -> Turn | None:
    """Where the game stands, or None if the entries contradict each other before it ends.

    A game that has ended stays ended, whatever follows.
    """
    if log not in _turns:
        _turns[log] = _followed(log) or _ended_earlier(log)
    return _turns[log]


def _ended_earlier(log: Log) -> Turn | None:
    """Of a log whose entries clash: the end of its game, if that came before the clash."""
    parts = [log.keeping(log.entries[:end]) for end in range(len(log.entries))]
    fitting = bisect_left(parts, True, key=lambda part: part.knowledge is None)
    turn = _followed(parts[fitting - 1]) if fitting else None
    return turn if turn and turn.over else None


def _followed(log: Log) -> Turn | None:
    host = Host.for_log(log)
    if isinstance(host, TalliedHost):
        return _tallied(host, log) if log.knowledge else None
    referee = host.referee
    me = host.me(log)
    belief = None
    for belief in host.follow(log):
        if not belief.window.alive:
            return None
        if not _going_on(belief):
            return _turn(host, log, belief, 0)
    if not belief:
        return None
    if referee.knowing and me is not None and log.knowledge and knows_secret(log.knowledge):
        belief.assume(referee.knowing[referee.seats[me]])
    return _turn(host, log, belief, _going_on(belief))


def _tallied(host: TalliedHost, log: Log) -> Turn:
    """Where such a game stands is public, so one state serves for every world."""
    state = replayed(log)
    decision = state.decision
    belief = Belief(host.referee, host.me(log), state.history, lambda: log, None)
    return _named(log, state, belief, not decision, decision, decision.moves if decision else {}, state.result())


def _going_on(belief: Belief) -> int:
    """The column of the rows in which the game has not ended."""
    referee = belief.referee
    words = belief.referee.words
    alive = belief.window.alive
    columns = belief.columns(referee.agenda, words.due, words.over)
    due = belief.columns(referee.allowed, words.allowed)[words.allowed] if words.allowed else columns[words.due]
    return alive & union(due.values()) & ~columns[words.over].get((), 0)


def _turn(host: Host, log: Log, belief: Belief, going_on: int) -> Turn:
    state = _likeliest_state(belief, going_on or belief.window.alive)
    decision = state.decision if going_on else None
    # Where anything may be typed as a move, the rules offer none, and yet the game goes on.
    over = not going_on or (decision is None and belief.referee.legal.derives(MOVE))
    offer: dict[Term, float] = {}
    if decision:
        mine = decision.player == host.me(log)
        invited = invitations(state, lambda due: due.player == decision.player) if mine else ()
        for each in (decision, *invited):
            offer |= belief.offer(state.bits, each.player, each.word, going_on, surely=mine)
    result, settled = _certain_result(log, belief)
    return replace(_named(log, state, belief, over, decision, offer, result), settled=settled)


def invitations(state: State, wanted: Callable[[Due], bool]) -> Iterator[Decision]:
    """The wanted ones among the decisions that may come before the one that is due, such as the use of a key."""
    state = State(state.referee, state.bits, Random(0), history=state.history, invites=wanted)
    while state.decision and state.decision.optional:
        yield state.decision
        state.decline()


def _likeliest_state(belief: Belief, among: int) -> State:
    """A state with the decision that is due in most of these rows."""
    referee = belief.referee
    rows = belief.window.rows
    drawn = spread(belief.weights() * truth_of(among, rows.listing.size), _VOTERS)
    read = referee.agenda.world | referee.legal.world | referee.state | rows.public
    turns = Counter(step.player for step in belief.steps if step.player and step.decision in referee.game.turn_words)
    votes: Counter[Any] = Counter()
    states = {}
    for bits, count in Counter(rows.bits(row) & read for row in drawn.tolist()).items():
        state = State(referee, bits, Random(0), history=belief.steps, turns=turns.items(), invites=lambda _: False)
        due = state.decision and state.decision[:3]
        votes[due] += count
        states[due] = state
    return states[max(votes, key=lambda due: (due is not None, votes[due]))]


def _certain_result(log: Log, belief: Belief) -> tuple[Result, bool]:
    """The scores and the winners that every world has, and whether there can be no other winners."""
    referee = belief.referee
    alive = belief.window.alive
    columns = belief.columns(referee.result, referee.words.score, referee.words.winner)
    doubted = _doubted(log, belief) | {(player,) for player in Host.for_log(log).unproved(log)}
    certain = {
        name: [of for of in own if own[of] & alive == alive and of[:1] not in doubted] for name, own in columns.items()
    }
    settled = not doubted and all(each & alive in (0, alive) for each in columns[referee.words.winner].values())
    return referee.read_result(defaultdict(list, certain)), settled


def _doubted(log: Log, belief: Belief) -> set[Function]:
    """The winners that the sheet leaves open. A sample may miss the few worlds in which they lose, or win."""
    winner = belief.referee.words.winner
    if winner not in log.game.watched or not log.knowledge or log.knowledge.worlds == belief.window.rows.listing.size:
        return set()
    atoms = log.program.atoms(*winner)
    return {
        of for of, tally in zip(atoms, log.knowledge.tally(list(atoms.values())), strict=True) if tally.state == "open"
    }


def _named(
    log: Log, state: State, belief: Belief, over: bool, decision: Decision | None, offer: Offer, result: Result
) -> Turn:
    """Put the referee's terms into the names and words of the log."""
    host = Host.for_log(log)
    scores, winners = result
    mine = decision is not None and decision.player == host.me(log)
    has_name = decision and decision.seat is not None and log.game.header.get("players")
    return Turn(
        over,
        host.name(decision.player) if decision and has_name else None,
        decision and host.decision_name(decision.word, offer),
        None if decision and mine and decision.word in host.unlisted else [host.line(move) for move in offer if mine],
        {host.name(player): score for player, score in scores.items()},
        [host.name(player) for player in winners if over],
        mine,
        offer,
        state,
        belief,
        next((step.line for step in reversed(belief.steps) if step.line), None),
    )
