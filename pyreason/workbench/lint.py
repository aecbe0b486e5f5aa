"""The faults that can be seen in the text of a program."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path

from pyreason.engine.rules.faults import Fault
from pyreason.engine.rules.files import Rules, asp_path, rule_texts
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Mention, Predicate, Statement, signature
from pyreason.engine.rules.vocabulary import ASKED, LOGGED, ME, OUTPUTS, PLAYER, SEAT
from pyreason.limits import check_time
from pyreason.logs.names import is_near, nearest
from pyreason.logs.words import listing

INPUTS = {ASKED, LOGGED}
_NAME = re.compile(r"(?<![\w'#])_*[a-z][\w']*")


def names_in(text: str) -> set[str]:
    """Of predicates, functions and constants alike."""
    return set(_NAME.findall(without_comments(text)))


def edited_statements(rules: Rules, named: Path | None = None) -> list[Statement]:
    """The user's own: not in a shipped file, nor left as they were in a copy of one."""
    shipped_names = {source.name for source in rules.sources if source.shipped}
    edited = []
    for statement in outline_of(rules).statements:
        check_time("checking the rules")
        is_users = at(rules, statement, "").file not in shipped_names
        if is_users and f".{bare(rules.listing.text(statement.span))}" not in _code_of(shipped_text(named)):
            edited.append(statement)
    return edited


@cache
def shipped_text(named: Path | None = None) -> str:
    """Of all the built-in games. A file in `asp/` that was `named` for a check may hold an edit, and is left out."""
    left_out = named and asp_path(str(named))
    return "\n".join(text for file, text in rule_texts().items() if file != left_out and "examples/" not in file)


@lru_cache(maxsize=1)
def _code_of(text: str) -> str:
    return f".{bare(text)}"


def lint(rules: Rules, given: Collection[Predicate] = ()) -> Iterator[Fault]:
    """`given` are the predicates that the log's reader supplies."""
    outline = outline_of(rules)
    declared = {head.predicate for statement in outline.statements for head in statement.heads}
    known = declared | INPUTS | set(given) | ({ME} if SEAT in given else set())
    reported = set(known)
    for mention in (mention for statement in outline.statements for mention in statement.body):
        if mention.predicate not in reported:
            check_time("checking the rules")
            reported.add(mention.predicate)
            cause = f"{signature(mention.predicate)} is used but never defined, so it is always false"
            hint = _nearest(mention.predicate, known)
            if mention.predicate in (PLAYER, SEAT, ME):
                hint = '; the reasoner gives it in a log that has "players:", so name one to check with'
            yield at(rules, mention, cause + hint)
    awaited = OUTPUTS | {each.heads[0].predicate for each in outline.statements if each.kind == "declaration"}
    for statement in edited_statements(rules):
        if statement.kind == "preference":
            cause = "this has no effect: every answer set is a world; weight/3 makes some likelier than others"
            yield at(rules, statement, cause, fatal=False)
        meant = awaited if statement.body else awaited | outline.read  # a fact is there for some rule to read
        for head in statement.heads if statement.derives else ():
            if head.predicate not in outline.read | awaited and is_near(head.predicate[0], dict(meant)):
                cause = f"nothing reads {signature(head.predicate)}{_nearest(head.predicate, meant)}"
                yield at(rules, head, cause, fatal=False)


def _nearest(predicate: Predicate, known: Collection[Predicate]) -> str:
    names = nearest(predicate[0], sorted({name for name, _ in known}), count=1)
    return f"; the nearest is {listing(sorted(signature(each) for each in known if each[0] in names), 'or')}"


def at(rules: Rules, place: Mention | Statement, cause: str, fatal: bool = True) -> Fault:
    return rules.listing.fault(cause, place.line, place.column, fatal)
