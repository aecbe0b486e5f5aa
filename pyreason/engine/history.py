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

ASKED, LOGGED, ANSWER, PART = ("asked", 1), ("logged", 3), ("answer", 2), ("answer", 3)
UNSEEN = "unseen"
WORLD = {("holds", 2), ("detail", 1)}
_PREAMBLE = f"""\
% The entries, each held to the rules as they stood at its step. Made from the rules above.
#defined logged/3. #defined asked/1. #defined {MADE}/3. #defined _seen/1."""
_IN_PARTS = """\
#defined _seen_part/3.
_seen_turn(Step, Part) :- {made}(Step, Move, _), {part}Move, Part, _).
_seen_fits(Step, N) :-
    _seen_part(Step, N, Answer), {made}(Step, Move, _), {part}Move, Part, Answer),
    #count {{ Other : _seen_turn(Step, Other), Other <= Part }} = N.
_seen_fits(Step) :-
    _seen_part(Step, Last, _), not _seen_part(Step, Last + 1, _), #count {{ Part : _seen_turn(Step, Part) }} = Last,
    _seen_fits(Step, N) : N = 1..Last."""


def entry_facts(step: int, move: Term, answer: Term | None, in_parts: bool = False) -> list[Term]:
    """Where the rules answer `in_parts`, a tuple may be the parts' answers, in the order of the parts."""
    facts: list[Term] = [(name, step, move, UNSEEN if answer is None else answer) for name in ("logged", MADE)]
    if answer is None:
        return facts
    parts = answer[1:] if isinstance(answer, tuple) and not answer[0] else (answer,)
    return [*facts, ("_seen", step), *(("_seen_part", step, *part) for part in enumerate(parts, 1) if in_parts)]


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
    opening = {each: "_past_answer(Step, " if each in stepped else "answer(" for each in (ANSWER, PART)}
    misfits = [f"not {opening[ANSWER]}Move, Answer)"] if ANSWER in outline.defined else []
    if PART in outline.defined:
        lines.append(_IN_PARTS.format(made=MADE, part=opening[PART]))
        misfits.append("not _seen_fits(Step)")
    if misfits:
        lines.append(f":- logged(Step, Move, Answer), _seen(Step), {', '.join(misfits)}.")
    return rules.plus(Rules((Source("the rules for the entries", "\n".join(lines), shipped=True),)))


def _stepped(outline: Outline) -> tuple[set[Predicate], list[int]]:
    """(the predicates that need a step, the constraints that must hold at each step)."""
    chosen = {head for statement in outline.statements if statement.kind == "choice" for head in statement.derives}
    asking = outline.following([ASKED], but=chosen & WORLD)
    # What is chosen for a move is chosen anew each time that it is made. Any other choice is made once a game.
    changing = outline.following([ASKED, LOGGED], but=chosen - asking)
    tests = {
        index: statement
        for index, statement in enumerate(outline.statements)
        if statement.kind == "constraint" and statement.reads & asking
    }
    wanted = {ANSWER, PART}.union(*(test.reads for test in tests.values()))
    return outline.needed_for(wanted, but=outline.defined - changing) & changing, list(tests)
