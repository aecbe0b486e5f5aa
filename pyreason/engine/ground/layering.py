"""A log's ground program in two layers: the header's, which is grounded once, and the entries' on top of it.

Such a program has the answer sets of the whole one, under other numbers.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.circuit import TRUE
from pyreason.engine.ground.grounding import RULE, aspif_of, fact_text
from pyreason.engine.ground.program import LAST, Program
from pyreason.engine.rules.faults import ClingoError
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import live_statements, text_of_statements
from pyreason.engine.rules.statements import Predicate, Statement, predicate_of
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, parse

_OF_THE_WORLDS = {"cell", "holds", "detail", "secret", "weight"}


class _Split(NamedTuple):
    """By the splitting set theorem (Lifschitz and Turner), the top can be grounded on the atoms of the bottom."""

    bottom: str
    top: str
    own: frozenset[str]
    """The names of the top's predicates."""
    borrowed: frozenset[str]
    """Those of the bottom that it reads."""


class _Header(NamedTuple):
    program: Program
    borrowed: str
    """The atoms that the top reads, in aspif."""
    last: int
    top: str
    """All that is grounded with the entries' facts."""


def layered(setup: Setup, facts: Sequence[Term]) -> Program:
    """Like `setup.ground`, to which it falls back where the rules cannot be split."""
    lasting, changing = (frozenset(map(predicate_of, each)) for each in (setup.facts, facts))
    with suppress(ClingoError, UnicodeEncodeError):  # the whole grounding fails too, and can say where
        if (RULE, 1) not in changing and (split := _split(setup.rules, lasting, changing)):
            bottom, borrowed, last, top = _header(setup, split)
            below = f"asp 1 0 0\n{borrowed}4 {len(LAST)} {LAST} 1 {last}\n0\n"
            aspif, _ = aspif_of(top + fact_text(facts), setup.rules, below)
            return Program(aspif.replace(borrowed, ""), bottom, split.own)  # clingo repeats the borrowed atoms
    return setup.ground(facts)


def _names(predicates: Iterable[Predicate]) -> frozenset[str]:
    """An atom and its classical negation exclude each other, so they must lie in one layer."""
    return frozenset(name.lstrip("-") for name, _ in predicates)


@lru_cache(maxsize=64)
def _split(rules: Rules, lasting: frozenset[Predicate], changing: frozenset[Predicate]) -> _Split | None:
    """The top is all that follows from the `changing` facts. None if that is the worlds too, or cannot be told."""
    statements = live_statements(rules, lasting | changing)
    constants = [each for each in statements if each.text.startswith("#const")]
    if any(each.fragile or (each.kind in ("preference", "other") and each not in constants) for each in statements):
        return None
    own, top = _names(changing), list[Statement]()
    while len(top) < len(reached := [each for each in statements if own & _names(each.reads | each.derives)]):
        top = reached
        own |= _names(head for each in top for head in each.derives)
    if own & _OF_THE_WORLDS:
        return None
    bottom = [each for each in statements if not own & _names(each.reads | each.derives)]
    texts = text_of_statements(bottom, rules), text_of_statements([*constants, *top], rules)
    return _Split(*texts, own, _names(read for each in top for read in each.reads) - own)


@lru_cache(maxsize=32)
def _header(setup: Setup, split: _Split) -> _Header:
    facts = fact_text(fact for fact in setup.facts if split.own.isdisjoint(_names([predicate_of(fact)])))
    aspif, last = aspif_of(split.bottom + facts, setup.rules)
    program, borrowed, undecided = Program(aspif), [], set()
    for name, literal in program.literals.items():
        if name.partition("(")[0].lstrip("-") in split.borrowed:
            borrowed.append(f"4 {len(name.encode())} {name} {'0' if literal == TRUE else f'1 {literal}'}\n")
            if literal != TRUE:
                undecided.add(_with_variables(parse(name)))
    # clingo takes a predicate that no rule chooses for one of facts, and then keeps one body of a rule for them all.
    top = split.top + "".join(f"{{ {atom} }} :- {LAST}({atom}).\n" for atom in sorted(undecided))
    top += fact_text(fact for fact in setup.facts if split.own & _names([predicate_of(fact)]))
    return _Header(program, "".join(borrowed), last, top)


def _with_variables(atom: Term) -> str:
    return f"{atom[0]}({','.join(f'V{at}' for at in range(1, len(atom)))})" if isinstance(atom, tuple) else str(atom)
