"""The answers to one move, read from a grounding of `asp/clue/answers.lp`, and the entries that they make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pyreason.engine.circuit import FALSE
from pyreason.engine.program import Program
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.arena.columns import Fact
from pyreason.games.clue.events import Accusation, Question, Reply, Suggestion
from pyreason.games.clue.facts import move_term
from pyreason.games.clue.table import Table

Move = Suggestion | Question | Accusation
Saying = Reply | str
"""One player's reply, or "nobody", "right" or "wrong"."""
Sayings = Sequence[Saying | None]


class Answer(NamedTuple):
    said: Saying
    fact: Fact
    """What the asker learns."""
    heard: Saying | None
    overheard: Fact | None
    """What the others learn; None when the move is made in private."""


Parts = list[list[Answer]]
"""A move gets one answer from each part: there is a part for each player where everyone replies, or else just one."""


def read_answers(program: Program, move: Move, table: Table) -> Parts:
    term, sayings = move_term(move), _sayings(move, table)

    def answer(said: Term, literal: int) -> Answer:
        for heard, saying in sayings.items():
            if program.literal(("heard", term, said, heard)) != FALSE:
                overheard = Fact(program, program.literal(("overheard", term, heard)))
                return Answer(sayings[said], Fact(program, literal), saying, overheard)
        return Answer(sayings[said], Fact(program, literal), None, None)

    def part(*player: Term) -> list[Answer]:
        possible = [said for said in sayings if not player or (isinstance(said, tuple) and said[1] == player[0])]
        literals = {said: program.literal(("answer", term, *player, said)) for said in possible}
        return [answer(said, literal) for said, literal in literals.items() if literal != FALSE]

    return [found for found in (part(), *map(part, map(name_term, table.after(move.player)))) if found]


def _sayings(move: Move, table: Table) -> dict[Term, Saying]:
    """All that a log can record of an answer to this move."""
    if isinstance(move, Accusation):
        return {"right": "right", "wrong": "wrong"}
    sayings: dict[Term, Saying] = {}
    for player in table.after(move.player):
        who = name_term(player)
        sayings |= {("yes", who): Reply(player, "shows"), ("no", who): Reply(player, "passes")}
        sayings |= {("shows", who, name_term(card)): Reply(player, "shows", card) for card in move.cards}
    return sayings | {"nobody": "nobody"}


def entries(move: Move, said: Sayings, heard: Sayings, table: Table) -> dict[str | None, Move]:
    """The move with its answers, as each player saw them, and under None as a spectator did."""
    seen: dict[str | None, Move] = {}
    for witness in (None, *table.players):
        involved = witness == move.player or (isinstance(move, Question) and witness == move.asked)
        sayings = [
            saying if involved or (isinstance(saying, Reply) and saying.player == witness) else overheard
            for saying, overheard in zip(said, heard, strict=True)
        ]
        seen[witness] = _entry(move, sayings, said, table)
    return seen


def _entry(move: Move, sayings: Sayings, said: Sayings, table: Table) -> Move:
    replies = tuple(saying for saying in sayings if isinstance(saying, Reply))
    if isinstance(move, Accusation):
        return replace(move, right={"right": True, "wrong": False}.get(str(sayings[0])))
    if isinstance(move, Question):
        if sayings[0] is None:
            return Question(move.player, move.asked)
        return replace(move, reply=replies[0] if replies else Reply(move.asked, "passes"))
    if "nobody" in sayings and table.answering == "next":
        return replace(move, replies=(Reply(table.after(move.player)[0], "passes"),))
    if replies:  # whoever is not named would be taken to have passed
        missed = [true for true, saying in zip(said, sayings, strict=True) if saying is None]
        replies += tuple(Reply(true.player, "unknown") for true in missed if isinstance(true, Reply))
    return replace(move, replies=replies, nobody="nobody" in sayings)
