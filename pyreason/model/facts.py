"""A header's `fact:` lines as rules. They come from whoever wrote the log, so they are as little trusted as those."""

import re
from dataclasses import replace

from pyreason.engine.rules.conditions import one_statement
from pyreason.engine.rules.files import Rules, typed_rules
from pyreason.engine.rules.scan import without_comments
from pyreason.errors import LogError
from pyreason.logs.header import Field, Header
from pyreason.logs.words import quoted

_ATOM = re.compile(r"-?_*[a-z][\w']*\s*(\(.*\))?")
_IN_PARENTHESES = re.compile(r"\([^()]*\)")
_VARIABLE = re.compile(r"(?<![\w'])(?:_*[A-Z][\w']*|_(?![\w']))")


def with_facts(rules: Rules, header: Header, source: str) -> Rules:
    """Each fact stands on its own line of the log, so that errors and arguments cite that line."""
    facts = {field.line.number: _fact(field) for field in header.fields if field.key == "fact" and field.value}
    if not facts:
        return rules
    text = "\n".join(facts.get(number, "") for number in range(1, max(facts) + 1))
    try:
        (stated,) = typed_rules(text, source).sources
    except LogError as error:
        raise LogError(error.cause, error.line) from None  # its column is not the log's
    return rules.plus(Rules((replace(stated, name=source),)))


def _fact(field: Field) -> str:
    with field.reading():
        fact = one_statement(re.split("[:：]", field.line.text, maxsplit=1)[-1], "a fact")
        code = outer = without_comments(fact)
        while (shorter := _IN_PARENTHESES.sub("@", outer)) != outer:
            outer = shorter
        if variable := _VARIABLE.search(code):
            hint = f"; a name starts with a small letter: {quoted(variable[0].lower())}" * (len(variable[0]) > 1)
            raise LogError(f"a fact has no variables, but {variable[0]} is one{hint}")
        if not _ATOM.fullmatch(code) or outer.count("@") > 1:
            raise LogError(f'expected one fact, as in "fact: wall(2, 3)", found {quoted(fact)}')
    return f"{fact}."
