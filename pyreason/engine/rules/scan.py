"""A rule file's text made safe to hand to clingo, which would run a `#script` and `#include` any path.

Comments and strings are found as clingo's lexer finds them, and whatever else it might read differently is refused.
Every change keeps the lines and columns, so that clingo's messages point into the file as it was typed.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.rules.faults import Fault, RuleError, fault_in
from pyreason.engine.rules.statements import Span, spliced
from pyreason.engine.terms import text_of
from pyreason.errors import LogError
from pyreason.limits import MAX_LINE_CHARACTERS, check_size
from pyreason.logs.lines import LINE_BREAK
from pyreason.logs.words import plain

MAX_FILES = 200
_NOT_CODE = re.compile(r'%\*|%|#!|["“”„]|[^\n\t -~]')
_IN_BLOCK_COMMENT = re.compile(r"%\*|\*%|%.*")  # blocks nest, and a line comment inside one hides its end
_STRING = re.compile(r'"((?:[^"\\\n\x00]|\\["\\n])*)"')
_CURLY_STRING = re.compile(r'["“”„]((?:[^"“”\\\n\x00]|\\["\\n])*)["“”]')
# A comment cannot act. Even so none keeps a directive, in case some clingo ends a comment sooner than this does.
_HARMFUL_IN_COMMENT = re.compile(r"#(?=include|script)|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_INCLUDE = re.compile(r'#include\s*(" *")\s*\.(?!\.)')
_UNTIL_FULL_STOP = r"(?:[^.]+|\.\.)*+"
_SHOW = re.compile(rf"#show\b{_UNTIL_FULL_STOP}\.?")
_WORD = re.compile(r'(?:" *"|\S)+')
_REMAINDER = re.compile(r'"(?:[^"\\]|\\.)*"|(%)\s*\d')
_NAME = re.compile(r"""(?<![\w'#])(?!not\b)_*[a-z][\w']*|" *\"""")
_REFUSED = {
    r"#script": "#script is not allowed: a rule file runs no code",
    r"#include\s*<\s*incmode": (
        "#include <incmode> grounds step by step, and here a program is grounded once. Give it a fixed horizon: "
        'drop the #program lines, write T for t, add "T = 1..n" to the step rules and "T = n" to the checks, '
        'and set n with "-c n=5"'
    ),
    r"#include": 'expected #include "FILE.lp". with its quotes and full stop, and between two rules',
    r"#theory": "#theory is not allowed: nothing here would give its atoms a meaning",
    r"#program(?!\s+base\s*\.)": "only the base program is grounded; the rules after this #program would be ignored",
    r"(?:\A|(?<=[^\w\s)|']))\s*+(?P<at>@)": "an @ call is not allowed: a rule file runs no code",
    r"\A\s*+(?P<at>asp)\s+\d": "this is a ground program in aspif; give the rules that it came from",
    r"(?<![\w'])_(?:entry|made|seen|past)(?![^\W_])": "the reasoner keeps this name for itself; choose another",
}


class Scanned(NamedTuple):
    typed: str
    """Without `#include`: for clingo to find mistakes in."""
    text: str
    """Without `#show` too, which would hide atoms from the engine or make some up."""
    includes: dict[int, str]
    """The paths, by their offsets."""
    shows: dict[int, str]


def scan(text: str, file: str) -> Scanned:
    """Raises RuleError for what must not reach clingo."""
    typed, code = _separate(LINE_BREAK.sub("\n", text).rstrip("\x1a"), file)
    check_size(code.count("#include"), MAX_FILES, "included rule files")
    found = [each for each in _INCLUDE.finditer(code) if code[: each.start()].rstrip()[-1:] in ("", ".", "]")]
    includes = {each.start(): text_of(typed[slice(*each.span(1))]) for each in found}
    rest, code = (blanked(each, map(re.Match.span, found)) for each in (typed, code))
    for pattern, cause in _REFUSED.items():
        if ("@" in code or "@" not in pattern) and (refused := re.search(pattern, code)):
            raise RuleError(fault_in(typed, file, refused.start(refused.lastgroup or 0), cause))
    shown = [each.span() for each in _SHOW.finditer(code)]
    return Scanned(rest, blanked(rest, shown), includes, {start: rest[start:end] for start, end in shown})


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Spaces in place of these parts, so that all else keeps its line and column."""
    return spliced(text, {(start, end): re.sub(".", " ", text[start:end]) for start, end in spans})


def one_statement(text: str, what: str) -> str:
    """Part of one statement, made as safe as a rule file and without its comments or its full stop."""
    check_size(len(text), MAX_LINE_CHARACTERS, f"characters in {what}")
    if any(match[1] for match in _REMAINDER.finditer(text)):
        raise LogError("% starts a comment in a rule; the remainder of a division is written X \\ 2")
    try:
        scanned = scan(text.encode(errors="replace").decode(), what)
    except LogError as error:
        raise LogError(error.cause) from None
    cleaned = bare(scanned.typed, " ").removesuffix(".").strip()
    code = without_comments(cleaned)
    if scanned.includes or ":-" in code or ":~" in code or "." in code.replace("..", ""):
        raise LogError(f'{what} has no ":-", and no full stop inside it')
    return cleaned


def refuse_directives(text: str, file: str) -> None:
    """The last look at a text on its way to clingo, however it was put together."""
    suspect = "#include" in text or "#script" in text  # in a string, unless the text was changed after it was scanned
    if suspect and (found := re.search("#include|#script", without_comments(text))):
        raise RuleError(Fault(f"{found[0]} is not allowed here", file))


@lru_cache(maxsize=256)
def without_comments(text: str) -> str:
    """Blank out the comments of a scanned text, and the insides of its strings. Every column stays in place."""
    return _separate(text, "")[1]


def bare(text: str, space: str = "") -> str:
    """A scanned text without comments and with the given spacing, so that rules can be compared."""
    return space.join(text[slice(*word.span())] for word in _WORD.finditer(without_comments(text)))


@lru_cache(maxsize=256)
def names_in(text: str) -> frozenset[str]:
    """The predicates, functions, constants and strings in a scanned text."""
    return frozenset(text[slice(*name.span())] for name in _NAME.finditer(without_comments(text)))


def _separate(text: str, file: str) -> tuple[str, str]:
    """The text with a word processor's marks made plain, and a copy of it with comments and strings emptied."""
    typed = []
    code = []
    at = 0
    while match := _NOT_CODE.search(text, at):
        start = match.start()
        mark = match[0]
        if mark in ("%*", "%", "#!"):
            end = _comment_end(text, start, file)
            piece = _HARMFUL_IN_COMMENT.sub(" ", text[start:end])
            emptied = "\n".join(" " * len(line) for line in piece.split("\n"))
        elif mark in '"“”„':
            string = _STRING.match(text, start) or _CURLY_STRING.match(text, start)
            if string is None:
                cause = r"this string is not closed on its line, or has a \ that is not part of \", \\ or \n"
                raise RuleError(fault_in(text, file, start, cause))
            end = string.end()
            piece = f'"{string[1]}"'
            emptied = f'"{" " * len(string[1])}"'
        else:
            end = match.end()
            piece = plain(mark) or " "
            emptied = piece
            if piece not in (" ", "-", "'"):
                cause = f'{mark!r} can stand only in a comment or between double quotes, as in "Zoë"'
                raise RuleError(fault_in(text, file, start, cause))
        typed += [text[at:start], piece]
        code += [text[at:start], emptied]
        at = end
    return "".join(typed) + text[at:], "".join(code) + text[at:]


def _comment_end(text: str, start: int, file: str) -> int:
    if not text.startswith("%*", start):
        end = text.find("\n", start)
        return len(text) if end < 0 else end
    depth = 0
    for mark in _IN_BLOCK_COMMENT.finditer(text, start):
        depth += {"%*": 1, "*%": -1}.get(mark[0], 0)
        if not depth:
            return mark.end()
    cause = "this comment is never closed with *% (a % inside it hides the rest of its line)"
    raise RuleError(fault_in(text, file, start, cause))
