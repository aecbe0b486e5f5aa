"""Rules to the same rules with a switch in each body, so that a ground constraint shows which lines it came from."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import takewhile

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.grounding import MADE, ground_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of, text_of_statements
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.shown import SHOWN, as_typed
from pyreason.engine.rules.statements import Predicate, Span, Statement, spliced
from pyreason.engine.rules.vocabulary import HOLDS, LOGGED, form_of
from pyreason.engine.terms import Term, parse, show

_SWITCH = "_entry_line"
_COPY = re.compile(r"\. % line (\d+)$")
STATE = "_past_true_now"
"""(Step, Fact), where state changes: what is true just before that step."""
_MAYBE = "_maybe"
_OURS = re.compile(r"_(entry|made|maybe|seen)")


def switches(program: Program) -> dict[int, int]:
    """The literal of each switch, to its line of `Rules.text`. With all of them true, the program is as it was."""
    return {literal: line for (line,), literal in program.atoms(_SWITCH, 1).items()}


def originals(rules: Rules) -> dict[int, int]:
    """The line of each rule that the reasoner copied for the entries, by the line of its copy."""
    made = zip(rules.sources, rules.first_lines, strict=False)
    lines = (pair for source, first in made if source.shipped for pair in enumerate(source.text.split("\n"), first))
    return {number: int(end[1]) for number, line in lines if (end := _COPY.search(line))}


def undecided(program: Program) -> frozenset[str]:
    """The names of the predicates that grounding does not settle."""
    names = {name.partition("(")[0] for name, literal in program.literals.items() if literal != TRUE}
    return frozenset(map(_written_name, names))


def chosen_atoms(program: Program, but: Collection[int]) -> dict[int, Term]:
    """The atoms that the written rules choose, by their literals."""
    chosen = program.circuit.variables.difference(but)
    return {
        each: parse(name)
        for name, each in program.literals.items()
        if each in chosen and not _OURS.match(as_typed(name))
    }


def shown_terms(program: Program) -> set[int]:
    """The literals of a plain program's cells that are terms of a `#show`, and not atoms of the program."""
    terms = program.atoms(SHOWN, 1)
    return {each for (_, item), each in program.atoms(*HOLDS).items() if (item,) in terms}


def comment_on(rules: Rules, line: int) -> str:
    """The comment at the end of a line, or else the block just above it. Code that is commented out is none."""
    lines = rules.text.split("\n")
    above = takewhile(lambda text: text.lstrip().startswith("%"), reversed(lines[: line - 1]))
    comments = re.findall(r"\.\s*(%[^\"]*)$", lines[line - 1]) or list(above)[::-1]
    comment = " ".join(word for text in comments for word in text.strip("%* \t").split())
    return "" if ":-" in comment else comment


@lru_cache(maxsize=8)
def with_every_move(rules: Rules, present: frozenset[Predicate]) -> Rules:
    """The same rules, but those for the `present` see every move of the log, whichever entries are switched on.

    So a target that moves is where the whole log leaves it. Where they read an answer too, an entry that is switched
    off may or may not be there, so that nothing is proved by its absence.
    """
    outline = outline_of(rules)
    edits: dict[Span, str] = {}
    needed = outline.needed_for(present)
    if LOGGED not in needed - outline.defined:
        return rules
    for mention in (one for each in outline.statements if each.derives & needed for one in each.body):
        if mention.predicate == LOGGED:
            name = MADE if re.search(r",\s*_\s*\)$", rules.text[mention.start : mention.end]) else _MAYBE
            edits[mention.start, mention.start + len("logged")] = f"{name:>6}"
    maybe = [f"{{ {_MAYBE}(S, M, A) }} :- {MADE}(S, M, A).", f"{_MAYBE}(S, M, A) :- logged(S, M, A)."]
    text = spliced(rules.text, edits)
    return rules.with_text(text).plus(made_rules("the entries that are left out", maybe if _MAYBE in text else []))


@lru_cache(maxsize=8)
def traced(rules: Rules, written: Rules, names: frozenset[str]) -> str:
    """`rules` begin with the `written` ones. Only tests, choices and the rules for `names` get a switch.

    One in any other rule would turn facts into open atoms, and the grounding could grow without end.
    """
    copied = originals(rules)
    edits = {}
    for each in outline_of(rules).statements:
        line = copied.get(each.line, each.line)
        defines = each.kind == "rule" and any(_written_name(name) in names for name, _ in each.derives)
        if line < written.first_lines[-1] and (defines or each.kind in ("choice", "constraint")):
            edits[each.span] = _switched(each, line)
    return spliced(rules.text, edits)


def _switched(statement: Statement, line: int) -> str:
    _, has_body, body = without_comments(statement.text).removesuffix(".").partition(":-")
    joint = "; " if body.strip() else " " if has_body else " :- "
    return f"{statement.text[:-1]}{joint}{_SWITCH}({line}). {{ {_SWITCH}({line}) }}."


def _written_name(name: str) -> str:
    return name.lstrip("-").removeprefix("_past_")


def lines_deriving(rules: Rules, atom: Term) -> set[int]:
    """For an atom that grounding alone settles: the lines that state it, or else the rules that may derive it."""
    statements = outline_of(rules).statements
    deriving = {each for each in statements if form_of(atom) in {(as_typed(name), n) for name, n in each.derives}}
    stating = {each for each in deriving if each.kind == "rule" and not each.body}
    constants = text_of_statements((each for each in statements if each.kind == "other"), rules)
    program = ground_text(constants + "\n".join(_switched(each, each.line) for each in stating), rules)
    causes = program.circuit.below(each for name, each in program.literals.items() if as_typed(name) == show(atom))
    stated = {line for switch, line in switches(program).items() if switch in causes}
    return stated or {each.line for each in (deriving - stating or deriving)}
