"""A grounding goes in, and the ruling on one move comes out: its answers, who hears what, and how it may end a game."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.program import Program
from pyreason.engine.terms import Function, Term, name_term, parse, show
from pyreason.games.clue.arena.columns import Fact
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion, move_term
from pyreason.games.clue.standing import ENDINGS
from pyreason.games.clue.table import ClueTable

Move = Suggestion | CardQuestion | Accusation
Saying = Reply | str
"""One player's reply, or "nobody", "right" or "wrong"."""
Sayings = Sequence[Saying | None]


class Hearing(NamedTuple):
    """What one witness gets of an answer."""

    saying: Saying
    fact: Fact
    """What they learn by it."""
    condition: Fact | None = None
    """For one that is heard in only some of the deals that give the answer."""


@dataclass(frozen=True, eq=False, slots=True)
class Answer:
    move: Move
    said: Saying
    fact: Fact
    """What the mover learns."""
    hearings: Mapping[str | None, Sequence[Hearing]]
    """For each player, and under None for a spectator: what they may get of it, the most telling first."""
    conditional: bool

    def heard_by(self, witness: str | None) -> Hearing | None:
        return next(iter(self.hearings[witness]), None)

    def settled(self, holds: Callable[[Fact], bool]) -> "Answer":
        """As it is heard in one deal."""
        if not self.conditional:
            return self
        hearings = {
            witness: [each for each in options if each.condition is None or holds(each.condition)]
            for witness, options in self.hearings.items()
        }
        return replace(self, hearings=hearings, conditional=False)


Parts = list[list[Answer]]
"""A move gets one answer from each part: there is a part for each player where everyone replies, or else just one."""


class Ruling(NamedTuple):
    parts: Parts
    endings: dict[str, Fact]
    """Those of ENDINGS that may hold."""


def read_ruling(program: Program, move: Move, table: ClueTable, term: Term | None = None) -> Ruling:
    """`term` is the move in this grounding, where that is not its own."""
    term, sayings, source = term or move_term(move), _sayings(move, table), program.circuit.source
    order = {said: place for place, said in enumerate(sayings)}

    def hearings(said: Term, literal: int, *witness: Term) -> list[Hearing]:
        found = _completions(program, "heard", *witness, term, said)
        forms = [rest[0] for rest in found if len(rest) == 1 and rest[0] in order]
        return [
            Hearing(
                sayings[heard],
                Fact(program, program.literal(("overheard", *witness, term, heard))),
                None if source(found[heard,]) == source(literal) else Fact(program, found[heard,]),
            )
            for heard in sorted(forms, key=lambda heard: (heard != said, order[heard]))
        ]

    def answer(said: Term, literal: int) -> Answer:
        fact, public = Fact(program, literal), hearings(said, literal)
        heard: dict[str | None, list[Hearing]] = {None: public}
        for player in table.players:
            own = hearings(said, literal, name_term(player)) if player in told_apart else []
            heard[player] = [Hearing(sayings[said], fact)] if player == move.player else own + public
        conditional = any(each.condition for options in heard.values() for each in options)
        return Answer(move, sayings[said], fact, heard, conditional)

    def part(*player: Term) -> list[Answer]:
        possible = [rest[-1] for rest in answers if rest[:-1] == player and rest[-1] in order]
        return [answer(said, answers[*player, said]) for said in sorted(possible, key=order.__getitem__)]

    answers = _completions(program, "answer", term)
    told_apart = {player for player in table.players if _completions(program, "overheard", name_term(player), term)}
    parts = [part(), *map(part, map(name_term, table.after(move.player)))]
    endings = {ending: Fact(program, program.literal((ending, term))) for ending in ENDINGS}
    return Ruling(list(filter(None, parts)), {how: fact for how, fact in endings.items() if fact.literal != FALSE})


def _completions(program: Program, predicate: str, *first: Term) -> dict[Function, int]:
    """The atoms whose arguments begin so, by their other arguments. To parse them all would take far longer."""
    start, names = f"{predicate}({','.join(map(show, first))},", _sorted_names(program)
    at = bisect_left(names, start)
    found = takewhile(lambda name: name.startswith(start), map(names.__getitem__, range(at, len(names))))
    rests = ((parse(f"rest({name[len(start) :]}"), program.literals[name]) for name in found)
    return {rest[1:]: literal for rest, literal in rests if isinstance(rest, tuple)}


@lru_cache(maxsize=4)
def _sorted_names(program: Program) -> list[str]:
    return sorted(name for name in program.literals if name.startswith(("answer(", "heard(", "overheard(")))


def _sayings(move: Move, table: ClueTable) -> dict[Term, Saying]:
    """All that a log can record of an answer to this move."""
    if isinstance(move, Accusation):
        return {"right": "right", "wrong": "wrong"}
    sayings: dict[Term, Saying] = {}
    for player in [move.asked] if isinstance(move, CardQuestion) else table.after(move.player):
        who = name_term(player)
        sayings |= {("yes", who): Reply(player, "shows"), ("no", who): Reply(player, "passes")}
        sayings |= {("shows", who, name_term(card)): Reply(player, "shows", card) for card in move.cards}
    return sayings | {"nobody": "nobody"}


def entries(answers: Sequence[Answer], table: ClueTable) -> dict[str | None, Move]:
    """The move with its answers, as each player saw them, and under None as a spectator did."""
    seen: dict[str | None, Move] = {}
    for witness in (None, *table.players):
        heard = [hearing.saying if (hearing := answer.heard_by(witness)) else None for answer in answers]
        seen[witness] = _entry(answers[0].move, heard, [answer.said for answer in answers], table)
    return seen


def _entry(move: Move, sayings: Sayings, said: Sayings, table: ClueTable) -> Move:
    replies = tuple(saying for saying in sayings if isinstance(saying, Reply))
    if isinstance(move, Accusation):
        return replace(move, right={"right": True, "wrong": False}.get(str(sayings[0])))
    if isinstance(move, CardQuestion):
        if sayings[0] is None:
            return CardQuestion(move.player, move.asked)
        return replace(move, reply=replies[0] if replies else Reply(move.asked, "passes"))
    if "nobody" in sayings and table.answering == "next":
        return replace(move, replies=tuple(Reply(player, "passes") for player in table.order.answerers[move.player]))
    if replies:  # whoever is not named would be taken to have passed
        missed = [true for true, saying in zip(said, sayings, strict=True) if saying is None]
        replies += tuple(Reply(true.player, "unknown") for true in missed if isinstance(true, Reply))
    return replace(move, replies=replies, nobody="nobody" in sayings)
