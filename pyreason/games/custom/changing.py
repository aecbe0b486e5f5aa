"""The log of a game whose state changes: the states that are now possible, or else the move that was illegal."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pyreason.analysis.argument.claims import CitedRule, rules_at
from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import bound_facts
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import names_in
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.vocabulary import GAME_OVER, MOVE, MOVER, SECRET, WINNING
from pyreason.engine.sampling.sampled import KEPT, Sampled
from pyreason.engine.terms import Term, show
from pyreason.model.game import Given
from pyreason.model.log import Log
from pyreason.play.belief import Belief
from pyreason.play.host import Host
from pyreason.play.turn import turn_of


@lru_cache(maxsize=1)
def followed(log: Log) -> tuple[Belief, list[Term]]:
    """(the belief after the log, what can be true after each move for as long as every possible state is known)."""
    beliefs = Host.for_log(log).follow(log)
    bounds = []
    step = 1
    belief = next(beliefs)
    for entry, belief in zip(log.entries, beliefs, strict=True):
        _, offset, alive = belief.window
        if alive and not belief.variance and not isinstance(entry.event, Given):
            step += 1
            bounds += bound_facts(step, (fact for fact, column in belief.facts().items() if column >> offset & alive))
    return belief, bounds


def present(log: Log) -> Knowledge | None:
    """A world is one state with its `holds/2`, `detail/1` and secret. None if the entries leave none."""
    if not (belief := followed(log)[0]).window.alive:
        return None
    columns = belief.world_columns(log.program)
    secret = belief.columns(belief.referee.cells, SECRET)[SECRET]
    columns |= {show(("detail", ("secret", *of))): column for of, column in secret.items()}
    columns |= {show(("detail", ("true_now", fact))): column for fact, column in belief.facts().items()}
    worlds = belief.as_worlds(columns, distinct=True)
    error = 3 * (belief.variance + 1 / (4 * KEPT)) ** 0.5
    knowledge: Knowledge = (
        Sampled(log.program, worlds.draw(KEPT, np.random.default_rng(0)), error)
        if belief.variance
        else Listed(log.program, worlds)
    )
    knowledge.method = "carrying the states forward"
    return knowledge


def illegal_move(log: Log) -> str | None:
    """A sentence, if the first entry that leaves no world does so by its move and not by its answer."""
    count = next((at for at, each in enumerate(Host.for_log(log).follow(log)) if not each.window.alive), 0)
    if not count or (entry := log.entries[count - 1]) not in log.moves:
        return None
    before = log.keeping(log.entries[: count - 1])
    unanswered = replace(entry.event, answer=None)
    if followed(before.add_events([unanswered]))[0].window.alive or not (turn := turn_of(before)):
        return None
    cause = f"no rule allows {log.game.write(unanswered)} now"
    rules = offering(log.game.written, unanswered.move)
    if turn.player:
        cause += f" ({turn.player} is to move)"
    if turn.over:
        ending = (each.line for each in outline_of(log.game.written).statements if each.derives & {GAME_OVER, WINNING})
        rules = rules_at(log.game.written, frozenset(ending))
        cause = "the game is over"
    return f"Line {entry.line} is an illegal move: {cause}." + "".join(f"\n  {rule}: {rule.text}" for rule in rules)


def offering(rules: Rules, move: Term) -> Sequence[CitedRule]:
    """The rules that offer a move of this name, or else all that offer moves."""
    own = [each for each in outline_of(rules).statements if each.derives & {MOVE, MOVER}]
    named = [each for each in own if predicate_of(move)[0] in names_in(each.text)]
    return rules_at(rules, frozenset(each.line for each in named or own))
