"""A rule file's text made safe to hand to clingo, which would run a `#script` and `#include` any path.

Comments and strings are found as clingo's lexer finds them, and whatever else it might read differently is refused.
Every change keeps the lines and columns, so that clingo's messages point into the file as it was typed.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pyreason.engine.rules.faults import Fault, RuleError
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
_CONSTANT = re.compile(r"#const\s+(_*[a-z][\w']*)")
_NOT_A_LINE_BREAK = re.compile(".")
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


class Include(NamedTuple):
    path: str
    place: Fault
    """Where it stands, for the error if it cannot be followed."""


class Scanned(NamedTuple):
    typed: str
    """Without `#include`: for clingo to find mistakes in."""
    text: str
    """Without `#show` too, which would hide atoms from the engine or make some up."""
    includes: list[Include]
    constants: tuple[str, ...]
    shows: tuple[str, ...]


def scan(text: str, file: str) -> Scanned:
    """Raises RuleError for what must not reach clingo."""
    typed, code = _separate(LINE_BREAK.sub("\n", text).rstrip("\x1a"), file)
    check_size(code.count("#include"), MAX_FILES, "included rule files")
    includes, spans = [], []
    for match in _INCLUDE.finditer(code):
        if code[: match.start()].rstrip()[-1:] in ("", ".", "]"):
            includes.append(Include(text_of(typed[slice(*match.span(1))]), _fault("", typed, match.start(), file)))
            spans.append(match.span())
    rest = _blanked(code, spans)
    for pattern, cause in _REFUSED.items():
        if ("@" in rest or "@" not in pattern) and (found := re.search(pattern, rest)):
            raise RuleError(_fault(cause, typed, found.start(found.lastgroup or 0), file))
    typed = _blanked(typed, spans)
    shown = [match.span() for match in _SHOW.finditer(rest)]
    shows = tuple(typed[start:end] for start, end in shown)
    return Scanned(typed, _blanked(typed, shown), includes, tuple(_CONSTANT.findall(rest)), shows)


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
    typed, code, at = [], [], 0
    while match := _NOT_CODE.search(text, at):
        start, mark = match.start(), match[0]
        if mark in ("%*", "%", "#!"):
            end = _comment_end(text, start, file)
            piece = _HARMFUL_IN_COMMENT.sub(" ", text[start:end])
            emptied = "\n".join(" " * len(line) for line in piece.split("\n"))
        elif mark in '"“”„':
            string = _STRING.match(text, start) or _CURLY_STRING.match(text, start)
            if string is None:
                cause = r"this string is not closed on its line, or has a \ that is not part of \", \\ or \n"
                raise RuleError(_fault(cause, text, start, file))
            end, piece, emptied = string.end(), f'"{string[1]}"', f'"{" " * len(string[1])}"'
        else:
            end, piece = match.end(), plain(mark) or " "
            emptied = piece
            if piece not in (" ", "-", "'"):
                cause = f'{mark!r} can stand only in a comment or between double quotes, as in "Zoë"'
                raise RuleError(_fault(cause, text, start, file))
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
    raise RuleError(
        _fault("this comment is never closed with *% (a % inside it hides the rest of its line)", text, start, file)
    )


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], _NOT_A_LINE_BREAK.sub(" ", text[start:end])]
        at = end
    return "".join(pieces) + text[at:]


def _fault(cause: str, text: str, at: int, file: str) -> Fault:
    start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
    return Fault(cause, file, text.count("\n", 0, at) + 1, at - start + 1, text[start : None if end < 0 else end])
