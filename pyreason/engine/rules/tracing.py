"""Rules to the same rules with a switch in each body, so that a ground constraint shows which lines it came from."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.grounding import ground
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.shown import as_typed
from pyreason.engine.rules.vocabulary import form_of
from pyreason.engine.terms import Term, show

_SWITCH = "_entry_line"
_COPY = re.compile(r"\. % line (\d+)$")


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
    return frozenset(name.lstrip("-").removeprefix("_past_") for name in names)


@lru_cache(maxsize=8)
def traced(rules: Rules, written: Rules, names: frozenset[str]) -> Rules:
    """`rules` begin with the `written` ones. Only tests, choices and the rules for `names` get a switch.

    One in any other rule would turn facts into open atoms, and the grounding could grow without end.
    """
    lines, marked = [bytearray(line.encode()) for line in rules.text.split("\n")], set()
    for statement in reversed(outline_of(written).statements):
        defines = statement.kind == "rule" and any(name.lstrip("-") in names for name, _ in statement.derives)
        if defines or statement.kind in ("choice", "constraint"):
            marked.add(statement.line)
            line, column = statement.end
            switch = _switch(without_comments(written.listing.text(statement.span)), statement.line)
            lines[line - 1][column - 2 : column - 2] = switch.encode()
    for line, original in originals(rules).items():
        if original in marked:
            lines[line - 1][:] = _COPY.sub(f"; {_SWITCH}({original}).", lines[line - 1].decode()).encode()
    texts = [b"\n".join(lines[start - 1 : end - 1]).decode() for start, end in pairwise(rules.first_lines)]
    sources = (replace(source, text=text) for source, text in zip(rules.sources, texts, strict=True))
    choices = "".join(f"{{ {_SWITCH}({line}) }}." for line in sorted(marked))
    return replace(rules, sources=(*sources, Source("the switches of the rules", choices, shipped=True)))


def _switch(code: str, line: int) -> str:
    _, has_body, body = code.removesuffix(".").partition(":-")
    return f"{'; ' if body.strip() else ' ' if has_body else ' :- '}{_SWITCH}({line})"


def lines_deriving(rules: Rules, atom: Term) -> set[int]:
    """For an atom that grounding alone settles: the lines that state it, or else the rules that may derive it."""
    statements = [each for each in outline_of(rules).statements if each.kind != "other"]
    deriving = {each for each in statements if form_of(atom) in {(as_typed(name), n) for name, n in each.derives}}
    stating = {each for each in deriving if each.kind == "rule" and not each.body}
    facts = rules.without(each.span for each in statements if each not in stating)
    program = ground(traced(facts, facts, frozenset(name.lstrip("-") for each in stating for name, _ in each.derives)))
    causes = program.circuit.below(each for name, each in program.literals.items() if as_typed(name) == show(atom))
    stated = {line for switch, line in switches(program).items() if switch in causes}
    return stated or {each.line for each in (deriving - stating or deriving)}
