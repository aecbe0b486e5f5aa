"""Whose turn it is after a log, and who answers them, as the rule files say."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.setup import Setup
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import Term
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion, move_term, names_facts
from pyreason.games.clue.game import Clue
from pyreason.games.clue.standing import ENDINGS, REFEREEING, Standing, Standings, Story, answers_follow_log
from pyreason.model.log import Log

_CONFLICTS = 2_000
_standings = lru_cache(maxsize=8)(Standings)


def who_answers(log: Log, asker: str, replies: Sequence[Reply] = ()) -> tuple[str, ...]:
    """Those who have yet to answer this player's suggestion after these replies, in the order in which they do."""
    assert isinstance(log.game, Clue)
    order = log.game.table.order
    showers = [reply.player for reply in replies if reply.kind == "shows"]
    done = {reply.player for reply in replies}
    done |= {player for by, shower, player in order.not_asked if by == asker and shower in showers}
    return tuple(player for player in order.answerers[asker] if player not in done)


def standing_of(log: Log, story: Story | None = None) -> Standing:
    """After the log's own story, unless another is given."""
    assert isinstance(log.game, Clue)
    return _standings(log.game.setup, log.game.table.players).after(story or story_of(log), log.facts)


def story_of(log: Log) -> Story:
    """A move ends its mover's game where its entry proves so, with no help from the others."""
    outline, story = outline_of(log.game.rules), Story()
    heads = [head for each in outline.statements for head in each.heads if head.predicate[0] in ENDINGS]
    forms = {form for head in heads for form in head.arguments[:1]}
    reads_log = answers_follow_log(log.game.rules)
    for at, entry in enumerate(log.moves):
        if not isinstance(move := entry.event, Suggestion | CardQuestion | Accusation):
            continue
        term, before = move_term(move), log.keeping(log.moves[:at])
        if not (isinstance(move, Accusation) and move.player in standing_of(before, story).accusing_after):
            story = Story(move.player, story.endings)
        if forms & {None, (term[0], len(term) - 1)} and move.player not in dict(story.endings):
            known = before.facts() if reads_log else log.game.private_facts()
            asked = (*known, *names_facts(move.cards), ("asked", term), REFEREEING)
            if ending := _ending(log.game.setup, term, asked, tuple(log.game.facts(at + 1, move))):
                story = story.ended(move.player, ending)
    return story


@lru_cache(maxsize=1024)
def _ending(setup: Setup, move: Term, asked: tuple[Term, ...], entry: tuple[Term, ...]) -> str | None:
    """The move's own entry is added only if it is needed, since a rule may count it among the earlier ones."""
    program = setup.ground(asked)
    for ending in ENDINGS:
        if (literal := program.literal((ending, move))) == TRUE:
            return ending
        if literal != FALSE:
            answered = setup.catalogue((*asked, *entry))
            solver, literal = Solver(answered), answered.literal((ending, move))
            with suppress(OutOfBudgetError):
                if not solver.satisfiable([-literal], _CONFLICTS) and solver.satisfiable([literal], _CONFLICTS):
                    return ending
    return None
