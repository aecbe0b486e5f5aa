"""The log of a game whose state changes: the states that are now possible, or else the move that was illegal."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from pyreason.analysis.argument.claims import rules_at
from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.rules.history import bound_facts
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.vocabulary import GAME_OVER, MOVE, MOVER, SECRET, WINNING, form_of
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
    name = (form_of(unanswered.move) or ("",))[0]
    rules = log.game.written
    heads = [(each.line, head) for each in outline_of(rules).statements if each.derives for head in each.heads]
    offering = [(line, head.arguments[0]) for line, head in heads if head.predicate in (MOVE, MOVER)]
    lines = [line for line, form in offering if form and form[0] == name] or [line for line, _ in offering]
    cause = f"no rule allows {log.game.write(unanswered)} now"
    if turn.player:
        cause += f" ({turn.player} is to move)"
    if turn.over:
        lines = [line for line, head in heads if head.predicate in (GAME_OVER, WINNING)]
        cause = "the game is over"
    cited = "".join(f"\n  {rule}: {rule.text}" for rule in rules_at(rules, frozenset(lines)))
    return f"Line {entry.line} is an illegal move: {cause}.{cited}"
