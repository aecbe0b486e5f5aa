"""Rules and facts to a ground program: here for the shipped rules, and in the sandbox for a user's."""

import re
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import chain

from pyreason.engine.faults import ClingoError, RuleError
from pyreason.engine.grounder import write_aspif
from pyreason.engine.program import Program
from pyreason.engine.rules import Rules
from pyreason.engine.scan import refuse_directives
from pyreason.engine.scratch import Scratch
from pyreason.engine.slicing import live_rules, predicates_of
from pyreason.engine.terms import Term, parse, show
from pyreason.errors import LimitError, LogError
from pyreason.limits import check_time

GUARD = "_entry"
MADE = "_made"
"""Facts of this name are never guarded: a move stays in the history that later answers depend on."""
_LONG_NAME = re.compile(r"\n4 \d{3,} (.*) (?:1 -?\d+|0)(?=\n)")


def fact_text(facts: Iterable[Term], guarded: Mapping[int, Iterable[Term]] | None = None) -> str:
    lines = [f"{show(fact)}." for fact in facts]
    for key, group in (guarded or {}).items():
        lines.append(f"{{ {GUARD}({key}) }}.")
        lines += [f"{fact}." if fact.startswith(MADE) else f"{fact} :- {GUARD}({key})." for fact in map(show, group)]
    return "\n".join(lines)


def ground(rules: Rules, facts: Iterable[Term] = (), guarded: Mapping[int, Iterable[Term]] | None = None) -> Program:
    """Each group of `guarded` facts holds only while its literal in `Program.guards` is assumed."""
    check_time("grounding")
    facts, guarded = list(facts), {key: list(group) for key, group in (guarded or {}).items()}
    try:
        if rules.trusted:
            text = live_rules(rules.text, predicates_of(chain(facts, *guarded.values())))
            return Program(ground_here(text + fact_text(facts, guarded)))
        return Program(_ground_apart(rules.text + fact_text(facts, guarded), rules))
    except ClingoError as error:
        raise RuleError(*rules.listing.faults(error)) from None
    except UnicodeEncodeError as error:  # from Python or a command line: a file that was decoded has no such thing
        raise LogError(f"a name holds {error.object[error.start]!a}, which is only half of a character") from None


def ground_here(text: str) -> str:
    """The ground program in aspif. Cannot be interrupted, so it is not for a user's text."""
    with closing(Scratch()) as scratch:
        write_aspif(text, scratch.path)
        return scratch.take()


def _ground_apart(text: str, rules: Rules) -> str:
    from pyreason.engine import sandbox  # the shipped games never need it

    if "#include" in text or "#script" in text:  # in a string, unless the text was changed after its file was scanned
        refuse_directives(text, rules.title)
    try:
        with sandbox.worker() as worker:
            worker.run(f"grounding {rules.title}", write_aspif, text, worker.scratch.path)
            aspif = worker.scratch.take()
    except LimitError as error:
        from pyreason.engine.outline import runaway_hint

        raise LimitError(f"{error}{runaway_hint(rules)}") from None
    for name in _LONG_NAME.findall(aspif):
        try:
            parse(name)
        except ValueError:
            raise LogError(f"{name[:40]}... is nested too deeply to be read", source=rules.title) from None
    return aspif
