"""Terms as plain, picklable values.

An `int` is a number. A `str` is a constant or a quoted string, spelt as clingo prints it. A tuple is a function,
`("holds", "ann", "rope")`, or with the name "" a tuple, `("", 1, 0)`.
"""

import re
from functools import lru_cache
from typing import Any, TypeAlias

Function: TypeAlias = tuple[Any, ...]
Term: TypeAlias = int | str | Function

_CONSTANT = r"-?_*[a-z][A-Za-z0-9_']*|#inf|#sup"
_STRING = r'"(?:[^"\\\n\x00]|\\["\\n])*"'
_ATOMIC = re.compile(f"{_CONSTANT}|{_STRING}")
_TOKEN = re.compile(rf"\s*(-?\d+|(?:{_CONSTANT}|-)?\s*\(|{_CONSTANT}|{_STRING}|[,)]|[^\s(][^(]{{0,29}})", re.ASCII)
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_DEEPEST = 100


@lru_cache(maxsize=4096)
def name_term(name: str) -> Term:
    """The term for a name that a user typed. Whatever the name holds, it cannot become program text."""
    constant = name.lower().replace(" ", "_")
    if _NAME.fullmatch(constant) and constant != "not" and name.isascii():
        return constant
    return int(name) if _NUMBER.fullmatch(name) else string_term(name)


def string_term(text: str) -> str:
    # clingo's strings end at NUL, so it travels as the symbol for it.
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\0", "\u2400")
    return f'"{escaped}"'


def text_of(term: Term) -> str:
    """A string without its quotes; any other term as clingo prints it."""
    if isinstance(term, str) and term.startswith('"'):
        return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], term[1:-1])
    return show(term)


@lru_cache(maxsize=1 << 15)
def show(term: Term) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, str):
        if not _ATOMIC.fullmatch(term):
            raise ValueError(f"{term!r} is not a term; name_term() makes one from a name")
        return term
    name, *arguments = term
    if name in ("", "-"):
        return f"{name}({','.join(map(show, arguments))}{',' if len(arguments) == 1 else ''})"
    return f"{show(name)}({','.join(map(show, arguments))})" if arguments else show(name)


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> Term:
    """The ground term that `text` spells. Raises ValueError for anything else; nothing is evaluated."""
    tokens = ["", *reversed(_TOKEN.findall(text.strip()))]
    term = _take_term(tokens, _DEEPEST)
    if tokens[-1]:
        raise _unexpected(tokens[-1])
    return term


def _take_term(tokens: list[str], room: int) -> Term:
    """`tokens` has the next one last."""
    if not (token := tokens.pop()).endswith("("):
        return _atomic(token)
    if not room:
        raise ValueError("the term is nested too deeply")
    name = token[:-1].strip()
    arguments = []
    comma = ","
    while comma and tokens[-1] != ")":
        arguments.append(_take_term(tokens, room - 1))
        comma = tokens.pop() if tokens[-1] == "," else ""
    if (token := tokens.pop()) != ")":
        raise _unexpected(token)
    if not (name or comma or arguments[1:]):  # only parentheses
        return arguments[0]
    return (name, *arguments) if arguments or name in ("", "-") else name


@lru_cache(maxsize=4096)
def _atomic(token: str) -> Term:
    if token == "not":
        raise ValueError('"not" is a keyword')
    if _ATOMIC.fullmatch(token):
        return token
    if not re.fullmatch("-?[0-9]+", token):
        raise _unexpected(token)
    if len(token) > 11 or not -(2**31) <= int(token) < 2**31:
        raise ValueError(f"{token[:30]} does not fit clingo's 32-bit numbers")
    return int(token)


def _unexpected(token: str) -> ValueError:
    return ValueError(f"did not expect {token!r}" if token else "the term is not complete")


@lru_cache(maxsize=1 << 15)
def sort_key(term: Term) -> tuple[Any, ...]:
    """Numbers, then constants, then functions."""
    if isinstance(term, tuple):
        return 2, term[0], *map(sort_key, term[1:])
    return (0, term) if isinstance(term, int) else (1, term)
