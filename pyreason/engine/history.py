"""Rules that hold each entry of a log to `answer/2` as it was when the move was made.

An answer may depend on `logged/3`, which then must hold only the earlier entries. So the rules that lead from
`asked/1` or `logged/3` to `answer/2` are copied, with the step as a further argument, as in
`_past_answer(Step, Move, Answer)`. The originals are left for the next move, and a log is still one program.
"""

from functools import lru_cache

from pyreason.engine import sandbox, syntax
from pyreason.engine.grounding import MADE
from pyreason.engine.outline import Outline, outline_of
from pyreason.engine.rules import Rules, Source
from pyreason.engine.statements import Predicate
from pyreason.engine.terms import Term

ASKED, LOGGED, ANSWER = ("asked", 1), ("logged", 3), ("answer", 2)
UNSEEN = "unseen"
_WORLD = {("holds", 2), ("detail", 1)}
_PREAMBLE = f"""\
% The entries, each held to the rules as they stood at its step. Made from the rules above.
#defined logged/3. #defined asked/1. #defined {MADE}/3. #defined _seen/1."""


def entry_facts(step: int, move: Term, answer: Term | None) -> list[Term]:
    facts: list[Term] = [(name, step, move, UNSEEN if answer is None else answer) for name in ("logged", MADE)]
    return facts if answer is None else [*facts, ("_seen", step)]


@lru_cache(maxsize=16)
def with_evidence(rules: Rules) -> Rules:
    """The rules, and those that make `entry_facts` count."""
    outline = outline_of(rules)
    stepped, tests = _stepped(outline)
    step = "Step"
    while step in rules.text:
        step += "'"
    # A test binds only while its entry is switched on; a definition can stay, and so be simplified by the grounder.
    chosen = dict.fromkeys(tests, f"logged({step},_,_)")
    for index, statement in enumerate(outline.statements):
        if statement.kind in ("rule", "choice") and statement.derives & stepped:
            chosen[index] = f"{MADE}({step},_,_)"
    renamed = {predicate: f"_past_{predicate[0].lstrip('-')}" for predicate in stepped}
    lines = [_PREAMBLE]
    if ASKED in stepped:
        lines.append(f"_past_asked(Step, Move) :- {MADE}(Step, Move, _).")
    if LOGGED in stepped:
        lines.append(f"_past_logged(Step, Earlier, M, A) :- {MADE}(Step, _, _), {MADE}(Earlier, M, A), Earlier < Step.")
    lines += sandbox.run(f"reading {rules.title}", syntax.with_step, rules.text, chosen, renamed, step)
    if ANSWER in outline.defined:
        answer = "_past_answer(Step, Move, Answer)" if ANSWER in stepped else "answer(Move, Answer)"
        lines.append(f":- logged(Step, Move, Answer), _seen(Step), not {answer}.")
    return rules.plus(Rules((Source("the rules for the entries", "\n".join(lines), shipped=True),)))


def _stepped(outline: Outline) -> tuple[set[Predicate], list[int]]:
    """(the predicates that need a step, the constraints that must hold at each step)."""
    chosen = {head for statement in outline.statements if statement.kind == "choice" for head in statement.derives}
    asking = outline.following([ASKED], but=chosen & _WORLD)
    # What is chosen for a move is chosen anew each time that it is made. Any other choice is made once a game.
    changing = outline.following([ASKED, LOGGED], but=chosen - asking)
    tests = {
        index: statement
        for index, statement in enumerate(outline.statements)
        if statement.kind == "constraint" and statement.reads & asking
    }
    wanted = {ANSWER}.union(*(test.reads for test in tests.values()))
    return outline.needed_for(wanted, but=outline.defined - changing) & changing, list(tests)
