"""Rules and facts to a ground program, by way of the sandbox."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from pyreason.engine import sandbox
from pyreason.engine.circuit import TRUE
from pyreason.engine.faults import ClingoError, RuleError
from pyreason.engine.grounder import write_aspif
from pyreason.engine.outline import runaway_hint
from pyreason.engine.program import LAST, Program
from pyreason.engine.rules import Rules, Source
from pyreason.engine.scan import refuse_directives
from pyreason.engine.slicing import Split, live_rules, predicate_of, predicates_of, split_rules
from pyreason.engine.terms import Term, parse, show, text_of
from pyreason.errors import LimitError, LogError
from pyreason.limits import check_time

GUARD = "_entry"
MADE = "_made"
"""Facts of this name are never guarded: a move stays in the history that later answers depend on."""
RULE = "_entry_rule"
"""A fact of this name holds a user's rule as a string, already scanned. The rule is added in its place, unguarded."""
_LONG_NAME = re.compile(r"\n4 \d{3,} (.*) (?:1 -?\d+|0)(?=\n)")


def fact_text(facts: Iterable[Term], guarded: Mapping[int, Iterable[Term]] | None = None) -> str:
    lines = [_statement(fact) for fact in facts]
    for key, group in (guarded or {}).items():
        lines.append(f"{{ {GUARD}({key}) }}.")
        lines += [_statement(fact, f" :- {GUARD}({key})") for fact in group]
    return "\n".join(lines)


def _statement(fact: Term, guard: str = "") -> str:
    if isinstance(fact, tuple) and fact[0] in (RULE, MADE):
        return text_of(fact[1]) if fact[0] == RULE else f"{show(fact)}."
    return f"{show(fact)}{guard}."


def ground(
    rules: Rules,
    facts: Iterable[Term] = (),
    guarded: Mapping[int, Iterable[Term]] | None = None,
    header: tuple[Term, ...] = (),
) -> Program:
    """Each group of `guarded` facts holds only while its literal in `Program.guards` is assumed.

    What follows from the facts of the `header` alone is kept for the next grounding that has them.
    """
    check_time("grounding")
    facts, guarded = list(facts), {key: list(group) for key, group in (guarded or {}).items()}
    lasting, changing = predicates_of(header), predicates_of(chain(facts, *guarded.values(), [GUARD] * bool(guarded)))
    try:
        with suppress(ClingoError):  # the whole text fails too, and has the lines that a message needs
            if RULE not in changing:
                if header and changing and (split := split_rules(rules, lasting, changing)):
                    bottom, names, rest = _bottom(rules, split, header)
                    aspif, _ = _aspif(split.top + rest + fact_text(facts, guarded), rules, names)
                    return Program(aspif, bottom, split.own)
                return _program(live_rules(rules, lasting | changing) + fact_text([*header, *facts], guarded), rules)
        return _program(rules.text + fact_text([*header, *facts], guarded), rules)
    except ClingoError as error:
        raise RuleError(*rules.listing.faults(error)) from None
    except UnicodeEncodeError as error:  # from Python or a command line: a file that was decoded has no such thing
        raise LogError(f"a name holds {error.object[error.start]!a}, which is only half of a character") from None


@lru_cache(maxsize=32)
def _bottom(rules: Rules, split: Split, header: tuple[Term, ...]) -> tuple[Program, str, str]:
    """(Its program, the atoms that the top reads of it in aspif, what the top needs besides as text)."""
    facts = fact_text(fact for fact in header if predicate_of(fact) not in split.own)
    aspif, last = _aspif(split.bottom + facts, rules)
    bottom, shown, undecided = Program(aspif), [], set()
    for name, literal in (*bottom.literals.items(), (LAST, last)):
        if name.partition("(")[0].lstrip("-") in split.borrowed | {LAST}:
            shown.append(f"4 {len(name.encode())} {name} {'0' if literal == TRUE else f'1 {literal}'}\n")
            if literal != TRUE and name != LAST:
                undecided.add(_pattern(parse(name)))
    # clingo takes a predicate that no rule chooses for one of facts, and then keeps one body of a rule for them all.
    text = "".join(f"{{ {atom} }} :- {LAST}({atom}).\n" for atom in sorted(undecided))
    text += fact_text(fact for fact in header if predicate_of(fact) in split.own)
    return bottom, f"asp 1 0 0\n{''.join(shown)}0\n", text


def _pattern(atom: Term) -> str:
    """With a variable for each argument."""
    return f"{atom[0]}({','.join(f'V{at}' for at in range(1, len(atom)))})" if isinstance(atom, tuple) else str(atom)


def ground_here(text: str) -> str:
    return _aspif(text, Rules((Source("the rules", text, shipped=False),)))[0]


def _program(text: str, rules: Rules) -> Program:
    return Program(_aspif(text, rules)[0])


def _aspif(text: str, rules: Rules, below: str = "") -> tuple[str, int]:
    """With the number of its last atom."""
    refuse_directives(text, rules.title)
    try:
        with sandbox.worker() as worker:
            last = worker.run(f"grounding {rules.title}", write_aspif, text, worker.scratch.path, below)
            aspif = worker.scratch.take()
    except LimitError as error:
        raise LimitError(f"{error}{runaway_hint(rules)}") from None
    if not aspif.endswith("\n0\n"):  # clingo does not notice when it cannot write
        cause = "the disk is full, or there is a limit on the size of a file (ulimit -f)"
        raise LimitError(f"the ground program was cut short at {len(aspif):,} bytes: {cause}")
    for name in _LONG_NAME.findall(aspif):
        try:
            parse(name)
        except ValueError:
            raise LogError(f"{name[:40]}... is nested too deeply to be read", source=rules.title) from None
    return aspif, last
