"""Faults that show only in play: those of a game whose state changes, and those of a strategy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from pyreason.engine.ground.grounding import RULE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import grows_without_bound, outline_of
from pyreason.engine.rules.statements import Mention, Statement, signature
from pyreason.engine.rules.vocabulary import (
    AT_START,
    BECOMES_FALSE,
    BECOMES_TRUE,
    SEEN_AS,
    SEEN_BY_ONE,
    TRUE_NOW,
    form_of,
)
from pyreason.engine.terms import Term, show, string_term
from pyreason.logs.names import nearest, player_names
from pyreason.model.game import Game
from pyreason.model.log import Log
from pyreason.play.host import Host, LogicStrategy
from pyreason.play.seeds import Seeds
from pyreason.play.state import State

_GAMES, _MOVES = 12, 40


def reached_state(game: Game[Any]) -> list[Term]:
    """Facts that leave open each fact of the state which some random games came upon."""
    referee = Host.for_log(Log(game, (), game.name, 0)).referee
    for luck in map(Random, range(_GAMES)):
        state = State(referee, referee.deal(luck)[0], luck)
        for decision in islice(iter(state.advance, None), _MOVES):
            state.apply(luck.choice(list(decision.moves)))
    facts = (name for name in referee.inputs.names if name.startswith("true_now("))
    return [(RULE, string_term(f"{{ {fact} }}.")) for fact in facts]


def state_warnings(rules: Rules, own: Sequence[Statement], program: Program) -> Iterator[Fault]:
    """`program` has the reached state open, and every move asked."""
    heads = [(each, head) for each in own if each.derives for head in each.heads]
    for statement, head in heads:
        if head.predicate == BECOMES_TRUE and grows_without_bound(statement, outline_of(rules)):
            cause = "this state grows without end, so each move makes a log slower to read than the last"
            yield rules.fault(head, f"{cause}; bound it, as in N < 100", fatal=False)
    made = {head.arguments[0] for _, head in heads if head.predicate in (AT_START, BECOMES_TRUE)}
    used = [head for _, head in heads if head.predicate == BECOMES_FALSE]
    used += [mention for each in own for mention in each.body if mention.predicate == TRUE_NOW]
    for mention in (each for each in used if None not in made and each.arguments[0] not in (None, *made)):
        close = nearest(
            name := signature(mention.arguments[0] or ("", 0)), sorted(map(signature, filter(None, made))), 1
        )
        cause = f"no at_start/1 or becomes_true/1 gives {name}, so it is never true"
        yield rules.fault(mention, cause + "".join(f"; the nearest is {each}" for each in close), fatal=False)
    yield from _hiding_nothing(rules, [head for _, head in heads if head.predicate in (SEEN_AS, SEEN_BY_ONE)], program)


def _hiding_nothing(rules: Rules, heads: Sequence[Mention], program: Program) -> Iterator[Fault]:
    alike, asked = defaultdict[Any, set[Term]](set), program.atoms("asked", 1)
    for *witness, move, seen in (*program.atoms(*SEEN_AS), *program.atoms(*SEEN_BY_ONE)):
        alike[*witness, seen] |= {move} if (move,) in asked else set()
    for head in heads:
        forms = head.arguments[-2:]
        own = [
            (key[-1], moves)
            for key, moves in alike.items()
            if moves and len(key) == head.predicate[1] - 1 and forms[1] in (None, form_of(key[-1]))
        ]
        if own and all(len(moves) == 1 for _, moves in own):
            seen, (move,) = own[0]
            cause = (
                f"this hides nothing: no two moves look alike, so whoever sees {show(seen)} knows it is {show(move)}"
            )
            yield rules.fault(head, cause, fatal=False)


def try_strategy(rules: Rules, game: Game[Any]) -> None:
    """Play one game with it in every seat. Raises LogError for what is wrong with it."""
    kind, header = Host.of(type(game)), game.header
    players = header.players()[0].names if header.get("players") else player_names(1)
    host = kind(game, players)
    host.preferences(rules)
    host.play(Seeds(0, 1), [LogicStrategy(rules, kind.defaults()) for _ in players])
