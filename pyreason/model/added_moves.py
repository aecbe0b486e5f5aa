"""The moves that a house rule adds to a built-in game, whose own reader knows nothing of them.

They are logged as `MOVE: ANSWER`, and are held to the house rule just as the moves of a user's game are to its rules.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from pyreason.engine.ground.grounding import MADE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules, Source, shipped_rules
from pyreason.engine.rules.history import entry_facts, with_evidence
from pyreason.engine.rules.outline import Outline, outline_of, statements_only_in
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.rules.vocabulary import (
    ANSWER,
    ASKED,
    CHANCE,
    COST,
    GOALS,
    LOGGED,
    MOVE,
    MOVER,
    PART,
    WORLD,
    form_of,
)
from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.logs.names import unknown
from pyreason.model.entries import Turn, read_turn

_ABOUT_A_MOVE = {MOVE, ASKED, ANSWER, PART, CHANCE}
_RESULTS = {*_ABOUT_A_MOVE, *GOALS, *WORLD, COST, MOVER}
_MAY_ADD_A_MOVE = re.compile(r"\b(?:move|answer|chance)\s*\(")
_STRING_OR_CAPITALISED = re.compile(r"""(["“](?:[^"”\\]|\\.)*["”])|(?<![\w'])[A-Z]\w*""")
_EARLIER = f"_past_logged(Step, Earlier, M, A) :- {MADE}(Step, _, _), logged(Earlier, M, A), Earlier < Step."


@dataclass(frozen=True)
class AddedMoves:
    forms: frozenset[Predicate]
    evidence: Rules
    """What makes their entries count."""
    in_parts: bool
    offered_throughout: bool
    """Whether `move/1` offers the same ones whatever the log."""

    def among(self, moves: Iterable[Term]) -> list[Term]:
        return [move for move in moves if form_of(move) in self.forms]

    def begins(self, text: str) -> bool:
        """Whether a line starts with the name of one of them."""
        word = re.split(r"[^\w']", text, maxsplit=1)[0].lower()
        return any(word == name.lower() for name, _ in self.forms)

    def read(self, text: str, opening: Program) -> Turn:
        """Capitals make no difference, as in the rest of a built-in game's log."""
        turn = read_turn(_STRING_OR_CAPITALISED.sub(lambda word: word[1] or word[0].lower(), text))
        offered = self.among(move for (move,) in opening.atoms(*MOVE))
        if form_of(turn.move) not in self.forms or (self.offered_throughout and offered and turn.move not in offered):
            if not offered:
                raise LogError(f"the house rules add no move of the form of {show(turn.move)}")
            raise unknown("move", show(turn.move), map(show, offered[:2_000]))
        return turn

    def facts(self, step: int, move: Term, answer: Term | None) -> list[Term]:
        return entry_facts(step, move, answer, self.in_parts)


@lru_cache(maxsize=16)
def added_moves(rules: Rules, rule_file: str) -> AddedMoves | None:
    shipped = shipped_rules(rule_file)
    texts = {source.text for source in shipped.sources}
    if not any(_MAY_ADD_A_MOVE.search(source.text) for source in rules.sources if source.text not in texts):
        return None
    own = statements_only_in(rules, shipped)
    forms = _forms(own, _ABOUT_A_MOVE) - _forms(outline_of(shipped).statements, {*_ABOUT_A_MOVE, LOGGED, COST, MOVER})
    if not forms:
        return None
    outline = Outline(own)
    helpers = _helpers(own, outline_of(rules))
    others = (each for each in outline_of(rules).statements if each not in own and not each.derives & helpers)
    house = rules.without(each.span for each in others if each.kind != "other")
    made = with_evidence(house).sources[len(house.sources) :]
    evidence = Rules((*made, Source("the rules for the earlier entries", _EARLIER, shipped=True)))
    changing = outline_of(rules).following([LOGGED], but=WORLD)
    defined = outline.defined
    throughout = MOVE in defined and not any(MOVE in each.derives and each.reads & changing for each in own)
    return AddedMoves(frozenset(forms), evidence, PART in defined, throughout)


def _forms(statements: Iterable[Statement], predicates: set[Predicate]) -> set[Predicate]:
    """Of the moves that these predicates are said of."""
    mentions = (each for statement in statements for each in (*statement.heads, *statement.body))
    about_a_move = (each for each in mentions if each.predicate in predicates and each.arguments)
    moves = (each.arguments[1 if each.predicate == LOGGED else 0] for each in about_a_move)
    return {form for form in moves if form}


def _helpers(own: list[Statement], whole: Outline) -> set[Predicate]:
    """The predicates through which a house rule's answers go by way of the shipped rules."""
    outline = Outline(own)
    changing = outline.following([ASKED, LOGGED]) & outline.defined
    return whole.following(changing, but=_RESULTS) & whole.needed_for(outline.read, but=_RESULTS)
