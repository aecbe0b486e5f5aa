"""Refusing a move or a theory, with the reason in words. The rule files decide; this only says it."""

from collections.abc import Sequence

from pyreason.engine.terms import Term, text_of
from pyreason.errors import LogError
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action, Locate, Survey, Theory
from pyreason.games.planet_x.facts import UNSEEN, answer_term, move_term
from pyreason.logs.words import listing


def check_action(action: Action, view: View) -> None:
    rulebook, move = view.catalogue.rulebook, move_term(action)
    _check_own(action, view)
    if move not in rulebook.index:
        if isinstance(action, Locate):
            raise LogError('a locate names the sector and both neighbours: "locate 5 between asteroid and comet"')
        if isinstance(action, Survey) and action.object in view.catalogue.board.supply:
            raise LogError(f"the range runs clockwise, and {_in_words('out_of_sight', view)}")
        raise LogError('a target names its sector: "target 4"' if UNSEEN in move else "the rules know no such move")
    if not view.standing.allowed[rulebook.index[move]]:
        raise _refusal(view.standing.objections(move), view)


def check_theories(theories: Sequence[Theory], most: int, view: View) -> None:
    if not isinstance(theories, Sequence) or not all(isinstance(theory, Theory) for theory in theories):
        raise LogError(f"expected a list of theories, found {theories!r:.80}")
    if len(theories) > most:
        raise LogError(f"at most {most} {'theory' if most == 1 else 'theories'} may be placed now")
    for earlier, theory in enumerate(theories):
        _check_own(theory, view)
        if theory.object is None or (theory.sector, theory.object) not in view.catalogue.theories:
            raise LogError(f"a theory names a sector and one of {listing(view.catalogue.board.points, 'or')}")
        standing = view.standing.after(theories[:earlier])
        if (theory.sector, theory.object) not in standing.placeable:
            raise _refusal(standing.bars(theory.sector, theory.object), view)


def _check_own(event: Action | Theory, view: View) -> None:
    if event.player != view.player:
        raise LogError(f"it is {view.player}'s turn, not {event.player}'s")
    if answer_term(event) != UNSEEN:
        raise LogError("give the move alone, without an answer")


def _refusal(reasons: Sequence[Term], view: View) -> LogError:
    return LogError("; ".join(sorted(_in_words(each, view) for each in reasons)) or "the rules do not allow that now")


def _in_words(reason: Term, view: View) -> str:
    rulebook, sky = view.catalogue.rulebook, view.standing.sky
    reasons: dict[Term, str] = {
        "out_of_sight": f"only sectors {sky[0]} to {sky[-1]} are visible" if sky else "no sector is visible",
        "comet_range": f"a survey for comets begins and ends in {listing(map(str, rulebook.comet_sectors), 'or')}",
        "no_targets_left": "there are no targets left",
        "twice_running": "research cannot be done twice running",
        "shown": "a review has already shown what that sector holds",
        "placed_before": "that theory has been placed before",
        "no_token": "no theory token is left for that object",
        "same_sector": "theories that are placed together must be on different sectors",
        "someone_elses": "a house rule gives that move to another player",
        "house_rule": "a house rule forbids that",
    }
    return reasons.get(reason) or text_of(reason)
