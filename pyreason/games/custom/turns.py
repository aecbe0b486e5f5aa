"""Where a log of a user's game stands: whether it is over, whose turn it is, and what can be played and answered."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from pyreason.advice.prices import SURE, Odds, odds_of, priced_moves
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.history import MADE_BY, PUT_OUT, TOLD
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import ANSWER, COST, GOALS, HEARING, LOSING, MOVE, MOVER, NEXT_TURN, PART, WINNING
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError
from pyreason.games.custom.game import custom_game
from pyreason.model.log import Log

MOST_WORLDS = 32_768


class Phrase(NamedTuple):
    term: str
    """As clingo prints it."""
    text: str
    """As a log words it."""


@dataclass(frozen=True)
class Standing:
    player: str | None
    """Whose turn it is, by the header's name. None in a game that is played alone, or that is over."""
    mine: bool
    """Whether the next move is mine."""
    moves: Sequence[Phrase]
    """Mine are legal in every possible world. Another player knows more than I do, so theirs are legal in some."""
    ending: str | None = None
    """A sentence, once the game is over."""

    def in_words(self) -> str:
        return self.ending or ("It is your turn." if self.mine else f"It is {self.player}'s turn.")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"moves": [move._asdict() for move in self.moves]}


def in_turn(
    players: Sequence[Term], last: Term | None, out: Collection[Term], called: Collection[Term], total: bool
) -> list[Term]:
    """Those who may move next, of whom the first with a legal move does.

    `called` are those of `next_turn/1`. Where it is `total`, the game is over once it names nobody.
    """
    start = 0 if last is None else players.index(last) + 1
    waiting = [player for player in (*players[start:], *players[:start]) if player not in out]
    return [player for player in waiting if player in called] or ([] if total and not called else waiting)


def standing_of(log: Log) -> Standing:
    """Of a user's game whose entries fit together. What the log leaves open, such as who is out, goes by the odds."""
    game, odds = custom_game(log), _odds_in(log)
    names, program = game.seating.players, log.program
    made_by = odds(program, MADE_BY) if names else {}
    last = max(names, key=lambda player: made_by.get((len(log.moves), player), 0)) if log.moves and names else None
    if ending := _ending(log, names.get(last) if last is not None else None):
        return Standing(None, False, [], ending)
    offered, movers = odds(program, MOVE), odds(program, MOVER) if MOVER in game.used else {}
    waiting: Sequence[Term | None] = [None]
    if names:
        out = {player for (_, player), p in odds(program, PUT_OUT).items() if p > 0.5}
        called = {player for (player,), p in odds(program, NEXT_TURN).items() if p > 0.5 and player in names}
        waiting = in_turn(list(names), last, out, called, NEXT_TURN in game.used)
    for player in waiting:
        mine = player == game.me
        stated = (offered, odds(program, COST), movers) if mine else (_possible(offered), {}, _possible(movers))
        if moves := sorted(priced_moves(*stated, player), key=sort_key):
            phrases = [Phrase(show(move), game.phrases.say("move", move)) for move in moves]
            return Standing(None if player is None else names[player], mine, phrases)
    return Standing(None, not names, [], "The game is over: nobody is left to move." if names else None)


def answers_to(log: Log, move: str) -> list[list[Phrase]]:
    """What I may yet be told of the next move: the possible answers, or those to each part if it has several."""
    game, odds = custom_game(log), _odds_in(log)
    term = game.read(move).move
    program = game.setup.ground([*log.facts(), ("asked", term)])
    parts: dict[Term, set[Term]] = {}
    for asked, *part, answer in (*_possible(odds(program, ANSWER)), *_possible(odds(program, PART))):
        if asked == term:
            parts.setdefault(("", *part), set()).add(answer)
    if game.used & HEARING and not _is_mine(log, term):
        told = _possible(odds(program, TOLD))
        parts = {part: {heard for _, _, answer, heard in told if answer in own} for part, own in parts.items()}
    ordered = (sorted(parts[part], key=sort_key) for part in sorted(parts, key=sort_key))
    return [[Phrase(show(answer), game.phrases.say("answer", answer)) for answer in part] for part in ordered]


def _is_mine(log: Log, move: Term) -> bool:
    game = custom_game(log)
    movers = {player for own, player in _possible(_odds_in(log)(log.program, MOVER)) if own == move}
    return game.me in movers if len(movers) == 1 else standing_of(log).mine


def _odds_in(log: Log) -> Callable[[Program, Predicate], Odds]:
    if log.knowledge is None:
        raise LogError("the entries contradict each other", source=log.source)
    worlds = log.knowledge.columns(MOST_WORLDS)
    return lambda program, predicate: odds_of(program, predicate, worlds)


def _possible(odds: Odds) -> Odds:
    return {arguments: 1.0 for arguments, p in odds.items() if p > 0}


def _ending(log: Log, mover: str | None) -> str | None:
    """Whether the last move won for certain, or lost a game that is played alone."""
    game = custom_game(log)
    if not (game.used & GOALS and log.moves):
        return None
    *_, last = log.moves
    earlier = log.keeping(entry for entry in log.entries if entry is not last)
    program, odds = game.setup.ground([*earlier.facts(), ("asked", last.event.move)]), _odds_in(log)
    won, lost = (odds(program, goal).get((last.event.move,), 0) > SURE for goal in (WINNING, LOSING))
    if won or (lost and mover is None):
        return f"The game is over: {f'{mover} ' if mover else 'you '}{'won' if won else 'lost'} on line {last.line}."
    return None
