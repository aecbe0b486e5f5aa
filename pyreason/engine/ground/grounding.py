"""Rules and facts to a ground program, by way of the sandbox."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain

import clingo

from pyreason import cache
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import write_aspif
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.faults import ClingoError, RuleError, faults_of
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import live_statements, runaway_hint, text_of_statements, without_rules_for
from pyreason.engine.rules.scan import refuse_directives, without_comments
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import Term, parse, show, text_of
from pyreason.errors import LimitError, LogError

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
    rules: Rules, facts: Iterable[Term] = (), guarded: Mapping[int, Iterable[Term]] | None = None, lasting: bool = False
) -> Program:
    """Each group of `guarded` facts holds only while its literal in `Program.guards` is assumed."""
    facts = list(facts)
    guarded = {key: list(group) for key, group in (guarded or {}).items()}
    given = frozenset(map(predicate_of, chain(facts, *guarded.values(), ((GUARD, key) for key in guarded))))
    try:
        text = fact_text(facts, guarded)
        # A user's program without facts has few rules that cannot fire, and may have too many to read them all.
        if (RULE, 1) not in given and (given or rules.sources[0].shipped):
            with suppress(ClingoError):  # the whole text fails too, and has the lines that a message needs
                live = live_statements(rules, given, rules.on_request)
                return ground_text(text_of_statements(live, rules) + text, rules, lasting)
        unasked = {predicate for predicate in rules.on_request if predicate[0] not in text}
        return ground_text((without_rules_for(rules, unasked) if unasked else rules).text + text, rules)
    except ClingoError as error:
        raise RuleError(*faults_of(error, rules.text, without_comments(rules.text), rules.locate)) from None
    except UnicodeEncodeError as error:  # from Python or a command line: a file that was decoded has no such thing
        raise LogError(f"a name holds {error.object[error.start]!a}, which is only half of a character") from None


def ground_text(text: str, rules: Rules, lasting: bool = False) -> Program:
    """Ground some text that was taken from `rules`. A `lasting` grounding is kept on disk."""
    if lasting:
        return Program(cache.kept(lambda: timed_aspif(text, rules)[0], "ground", clingo.__version__, text))
    return Program(timed_aspif(text, rules)[0])


def timed_aspif(text: str, rules: Rules, parts: Sequence[str] = ()) -> tuple[str, list[float]]:
    """See `write_aspif`."""
    refuse_directives(text, rules.title)
    try:
        with sandbox.worker() as worker:
            timings = worker.run(f"grounding {rules.title}", write_aspif, text, parts, worker.scratch.path)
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
    return aspif, timings
