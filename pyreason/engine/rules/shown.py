"""A plain clingo program to the rules of a game, whose cells are the atoms that the program shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from pyreason.engine.ground.grounding import ground
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Mention, Predicate, signature
from pyreason.engine.terms import Term, show, string_term

_OWN = "_entry_own_"
_SHOWN = "_entry_shown"
_RESERVED = {("cell", 2), ("holds", 2), ("detail", 1), ("secret", 1), ("weight", 3)}
"""What the engine reads. To a plain program these are names like any other, so its own get a prefix."""
_SIGNATURE = re.compile(r"(-?_*[a-z][\w']*)/(\d+)")


@lru_cache(maxsize=16)
def as_game(program: Rules) -> tuple[Rules, Rules]:
    """(the program with its names out of the engine's way, the same with the rules for its cells)."""
    shows = [bare(each, " ").removeprefix("#show")[:-1].strip() for source in program.sources for each in source.shows]
    signatures = [_SIGNATURE.fullmatch(each.replace(" ", "")) for each in shows]
    predicates = {(found[1], int(found[2])) for found in signatures if found}
    if not predicates and "" not in shows:
        predicates = outline_of(program).defined
    names = renamed_in(program)
    own = _renamed_rules(program, names)
    lines = [_cell(each, _atom(each), _atom(each, prefix=_OWN * (each[0].lstrip("-") in names))) for each in predicates]
    if terms := [each for each, found in zip(shows, signatures, strict=True) if each and not found]:
        shown = _renamed_rules(_rules("\n".join(map(_shown_rule, terms))), names).text
        lines += [shown, *_term_cells(term for (term,) in ground(own.plus(_rules(shown))).atoms(_SHOWN, 1))]
    return own, own.plus(_rules("\n".join((*sorted(set(lines)), "cell(Place, Item) :- holds(Place, Item)."))))


def renamed_in(program: Rules) -> set[str]:
    """The names that get a prefix."""
    outline = outline_of(program)
    return {name for name, _ in _RESERVED & (outline.defined | outline.read)}


def renamed(text: str, mentions: Iterable[Mention], names: set[str], first_line: int = 1) -> str:
    """Every line keeps its number."""
    lines = [bytearray(line.encode()) for line in text.split("\n")]
    places = {(each.line, each.column) for each in mentions if each.predicate[0].lstrip("-") in names}
    for line, column in sorted(places, reverse=True):
        typed = lines[line - first_line]
        at = len(typed) - len(typed[column - 1 :].lstrip(b"- "))  # after a classical negation
        typed[at:at] = _OWN.encode()
    return b"\n".join(lines).decode()


def as_typed(text: str) -> str:
    return text.replace(_OWN, "")


def _renamed_rules(rules: Rules, names: set[str]) -> Rules:
    statements = [each for each in outline_of(rules).statements if each.kind != "declaration"]
    lines = renamed(rules.text, (each for one in statements for each in (*one.heads, *one.body)), names).split("\n")
    texts = ("\n".join(lines[start - 1 : end - 1]) for start, end in pairwise(rules.first_lines))
    return replace(
        rules, sources=tuple(replace(each, text=text) for each, text in zip(rules.sources, texts, strict=True))
    )


def _rules(text: str) -> Rules:
    return Rules((Source("the rules for the shown atoms", text, shipped=True),))


def _shown_rule(shown: str) -> str:
    """Of `TERM : BODY`."""
    end = without_comments(f"{shown}:").index(":")
    return f"{_SHOWN}({shown[:end]}) :- {shown[end + 1 :]}."


def _term_cells(terms: Iterable[Term]) -> Iterator[str]:
    for term in terms:
        if isinstance(term, tuple) or not re.match(r'-?[\d"#]', show(term)):
            predicate = (term[0], len(term) - 1) if isinstance(term, tuple) else (show(term), 0)
            yield _cell(predicate, _atom(predicate), f"{_SHOWN}({_atom(predicate)})")
        else:  # a number or a string has no signature
            yield f'holds("terms", {show(term)}) :- {_SHOWN}({show(term)}).'


def _atom(predicate: Predicate, prefix: str = "") -> str:
    name, arity = predicate
    sign, arguments = "-" * name.startswith("-"), ", ".join(f"X{index}" for index in range(arity))
    is_tuple = not name.lstrip("-")
    return f"{sign}{prefix}{name.lstrip('-')}" + f"({arguments}{',' * (is_tuple and arity == 1)})" * (
        arity > 0 or is_tuple
    )


def _cell(predicate: Predicate, item: str, body: str) -> str:
    return f"holds({string_term(signature(predicate))}, {item}) :- {body}."
