"""The predicates through which a rule file speaks to the reasoner, and which of them a file uses in that sense."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Predicate, heads_of, predicate_of
from pyreason.engine.terms import Term

CELL = ("cell", 2)
HOLDS = ("holds", 2)
DETAIL = ("detail", 1)
SECRET = ("secret", 1)
WEIGHT = ("weight", 3)
MOVE = ("move", 1)
COST = ("cost", 2)
ANSWER = ("answer", 2)
PART = ("answer", 3)
WINNING = ("winning", 1)
LOSING = ("losing", 1)
CHANCE = ("chance", 3)
SEES_AT_START = ("sees_at_start", 2)
MOVER = ("mover", 2)
NEXT_TURN = ("next_turn", 1)
FINAL_SCORE = ("final_score", 2)
HEARD = ("heard", 3)
HEARD_BY_ONE = ("heard", 4)
WORDING = ("wording", 3)
SHEET_SQUARE = ("sheet_square", 3)
ASKED = ("asked", 1)
LOGGED = ("logged", 3)
PLAYER = ("player", 1)
SEAT = ("seat", 2)
ME = ("me", 1)
AT_START = ("at_start", 1)
TRUE_NOW = ("true_now", 1)
HAPPENED = ("happened", 2)
GAME_OVER = ("game_over", 0)
BECOMES_TRUE = ("becomes_true", 1)
BECOMES_FALSE = ("becomes_false", 1)
SEEN_AS = ("seen_as", 2)
SEEN_BY_ONE = ("seen_as", 3)

WORLD = {HOLDS, DETAIL}
GOALS = {WINNING, LOSING}
HEARING = {HEARD, HEARD_BY_ONE}
OF_SEVERAL_PLAYERS = {SEES_AT_START, MOVER, NEXT_TURN, FINAL_SCORE, *HEARING}
MOVE_ARGUMENT = {WINNING: 0, LOSING: 0, CHANCE: 0, MOVER: 0, HEARD: 0, HEARD_BY_ONE: 1}
PLAYER_ARGUMENT = {SEES_AT_START: 0, MOVER: 1, NEXT_TURN: 0, FINAL_SCORE: 0, HEARD_BY_ONE: 0}
OUTPUTS = {CELL, *WORLD, SECRET, WEIGHT, MOVE, COST, ANSWER, PART, *GOALS, CHANCE, *OF_SEVERAL_PLAYERS}
OUTPUTS |= {WORDING, SHEET_SQUARE, AT_START, BECOMES_TRUE, BECOMES_FALSE, SEEN_AS, SEEN_BY_ONE, GAME_OVER}
WORDING_KINDS = ("move", "answer", "argument", "place", "item", "column", "row", "sign")

_TRIED_OF_A_FORM = 16


def form_of(term: Term) -> Predicate | None:
    """The name and arity of a function or a constant; None for a number or a string."""
    return None if isinstance(term, int) or term[0] == '"' else predicate_of(term)


def move_forms(rules: Rules) -> set[Predicate | None]:
    """The forms of move in the heads of `move/1` and `seen_as`. None stands for any form, as a variable does."""
    forms = (head.arguments[-1] for head in heads_of(outline_of(rules).statements, MOVE, SEEN_AS, SEEN_BY_ONE))
    return {None if form and form[0] in rules.constant_names else form for form in forms}


def waits_for_players(rules: Rules) -> bool:
    outline = outline_of(rules)
    return bool({PLAYER, SEAT} & (outline.read - outline.defined))


def is_for_several(rules: Rules) -> bool:
    """Whether the rules wait for a header's players, and say something of their views, turns or scores."""
    return waits_for_players(rules) and bool(OF_SEVERAL_PLAYERS & outline_of(rules).defined)


def is_changing(rules: Rules) -> bool:
    """Whether the game's state changes: its rules read `true_now/1`, and do not derive it."""
    outline = outline_of(rules)
    return TRUE_NOW in outline.read - outline.defined


def from_the_start(rules: Rules) -> Rules:
    """A changing game before its first move. Two starts with other facts are two worlds."""
    lines = ["#defined at_start/1.", "true_now(Fact) :- at_start(Fact).", "detail(_start(Fact)) :- at_start(Fact)."]
    return rules.plus(made_rules("the start", lines))


def only_answers_count(rules: Rules) -> bool:
    """Whether no constraint or choice reads the log, so that an entry rules out worlds only by its answer."""
    outline = outline_of(rules)
    changing = outline.following([ASKED, LOGGED, *({ME} - outline.defined)])
    return all(each.kind == "rule" or each.reads.isdisjoint(changing) for each in outline.statements)


def some_moves(moves: Collection[Term]) -> list[Term]:
    """A few of each form, spread evenly: enough to see what the rules derive about moves, and cheap to ground."""
    by_form = defaultdict(list)
    for move in moves:
        by_form[form_of(move) if isinstance(move, tuple) else None].append(move)
    return [move for alike in by_form.values() for move in alike[:: len(alike) // _TRIED_OF_A_FORM + 1]]


@lru_cache(maxsize=16)
def in_use(rules: Rules, facts: tuple[Term, ...] = ()) -> frozenset[Predicate]:
    """Which of the optional predicates the rules derive about moves and players. `facts` are the header's.

    A file may have a helper of the same name, such as `winning(Colour)`, and that does not count.
    """
    players = [fact[1] for fact in facts if isinstance(fact, tuple) and form_of(fact) == PLAYER]
    outline = outline_of(rules)
    defined = outline.defined & {*GOALS, CHANCE, *(OF_SEVERAL_PLAYERS if players else ())}
    if not defined:
        return frozenset()
    if is_changing(rules):  # its first moves say little of the later ones, and it is too new to have such helpers
        calls = NEXT_TURN in defined and ground(from_the_start(rules), facts).atoms(*NEXT_TURN)
        return frozenset(defined if calls else defined - {NEXT_TURN})
    # See what the rules derive before the first move, when a few moves are asked.
    facts += tuple(("me", first) for first in players[:1])
    moves = dict.fromkeys(move for (move,) in ground(rules, facts).atoms(*MOVE))
    offered = move_forms(rules) | set(map(form_of, moves)) - {None}
    opening = ground(rules, [*facts, *(("asked", move) for move in some_moves(moves))])

    def uses(predicate: Predicate) -> bool:
        atoms = list(opening.atoms(*predicate))
        if (place := PLAYER_ARGUMENT.get(predicate)) is not None and atoms:
            atoms = [of for of in atoms if of[place] in players]
            if not atoms:
                return False
        if (place := MOVE_ARGUMENT.get(predicate)) is None:
            return bool(atoms) or predicate != NEXT_TURN  # rules that name no first mover only amend the seat order
        about_moves = predicate in outline.following([ASKED, MOVE])
        if MOVE not in outline.defined:  # anything may be typed as a move
            return about_moves or LOGGED not in outline.read
        if any(of[place] in moves for of in atoms):
            return True
        # It may apply only later in the game, or to a move that was not tried; then its heads must tell.
        forms = {head.arguments[place] for head in heads_of(outline.statements, predicate)}
        return bool(forms & offered - {None}) or (None in forms | offered and about_moves and not atoms)

    return frozenset(filter(uses, defined))
