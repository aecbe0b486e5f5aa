"""Reading a line by a grammar over its words.

A grammar is EBNF, with `|`, `( )`, `[optional]`, `{repeated}` and `%` comments, and these pieces:

    word  "("      that word or mark
    RULE           a rule; if there is none of that name, one of the `Names` that the reader has under it
    NAMES*         the same, or a prefix that fits only one name
    /pattern/      a word that matches it
    <text>         no word; the value is the text, or True, False or None
    ~RULE          no word, and only where that rule cannot begin with a word of its own
    field=PIECE    reads the piece, and keeps its last value; `field+=PIECE` adds that to a list
    ^field=PIECE   the same, but among the fields of the whole line
    @method        the value is what the reader's method makes of the fields that were kept
    !`message`     refuses the line; the message may quote {fields}, and what was {found} here
    ?`message`     the same, but only if no reading gets further

Alternatives are tried in order, with backtracking, and the first reading of the whole line wins. No state is tried
twice at one word, so the time is linear. Methods run only once a reading has won.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import chain, takewhile
from typing import Any, ClassVar, TypeAlias

from pyreason.errors import LogError
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import Words, joined, listing, quoted, words

Piece: TypeAlias = tuple[Any, Any]
"""(kind, text)."""
State: TypeAlias = tuple[Piece, ...]
"""All that is still to be read."""
Trail: TypeAlias = "tuple[Trail, State, Any] | None"
"""A reading so far: the earlier trail, the pieces that were then passed without a word, and the value of a word."""

_PIECE = re.compile(
    r"""%.* | !`(?P<refusal>[^`]+)` | \?`(?P<hint>[^`]+)` | (?P<bracket>[][(){}|]) | (?P<field>\^?\w+\+?)=
    | @(?P<method>\w+) | <(?P<constant>[\w ]*)> | ~(?P<unless>\w+) | (?P<prefix>[A-Z_]+)\* | (?P<rule>[A-Z_]+)
    | /(?P<pattern>\S+)/ | "(?P<mark>.)" | (?P<word>[^][(){}|\s]+)""",
    re.VERBOSE,
)
_HEAD = re.compile(r"^ *([A-Z_]+) +=", re.MULTILINE)
_CONSTANTS = {"True": True, "False": False, "None": None}
_NAMED = ("rule", "prefix")
_END = "\n"


class Reader:
    """A subclass adds its rules to the grammar, and has the `Names` and the methods that they use."""

    grammar: ClassVar[str] = r"""
    SEP        = , | ; | and | &
    COLON      = : | - | "=" | > | →
    UNSEEN     = ? | unknown
    RIGHT      = (right | correct) <True> | (wrong | incorrect) <False> | ?`expected "right" or "wrong", found {found}`
    NOBODY     = nobody | no [-] one | noone | none
    ARTICLE    = the | an | a
    DIGITS     = /\d{1,9}/
    NUMBER     = digits=(DIGITS | zero <0> | one <1> | two <2> | three <3> | four <4> | five <5> | six <6> | seven <7>
                 | eight <8> | nine <9> | ten <10>) @number
    SOMEONE    = PLAYER | (i | me) @myself
    """
    player: Names

    def number(self, digits: str) -> int:
        return int(digits)

    def myself(self) -> str:
        if "i" not in self.player.aliases:
            raise LogError('"I" needs a line "me:" in the header that says which player I am')
        return self.player.aliases["i"]

    @classmethod
    def may_begin(cls, rule: str, word: str) -> bool:
        return _compiled(cls.grammar).may_begin(rule, word)

    def parse(self, text: str, rule: str = "ENTRY") -> Any:
        """The last value of the rule, which must cover the whole text."""
        grammar, typed = _compiled(self.grammar), (*words(text), _END)
        reached: dict[tuple[int, State], Trail] = {}
        stack: list[tuple[int, State, Trail, int]] = [(0, (("rule", rule), ("rule", "END")), None, 0)]
        while stack:
            at, state, trail, tried = stack.pop()
            if at == len(typed):
                return self._evaluate(trail)[0]
            if not tried and reached.setdefault((at, state), trail) is not trail:
                continue
            edges = grammar.edges(state, typed[at] if typed[at] in grammar.words else "")
            for index in range(tried, len(edges)):
                passed, (kind, name), rest = edges[index]
                if kind == "refusal":
                    raise self._refusal(name, (trail, passed, None), typed[at:])
                if found := (None, at + 1) if kind == "word" else self._match(kind, name, typed, at):
                    stack += (at, state, trail, index + 1), (found[1], rest, (trail, passed, found[0]), 0)
                    break
        raise self._fault(reached, typed)

    def _match(self, kind: str, text: str, typed: Words, at: int) -> tuple[str, int] | None:
        """The value of the words from `at` on, and where they end."""
        if kind == "pattern":
            found = re.fullmatch(text, typed[at])
            return found and (found[found.re.groups], at + 1)
        return None if kind == "hint" else self._names(text).match(typed, at, prefix=kind == "prefix")

    def _names(self, name: str) -> Names:
        names: Names = getattr(self, name.lower())
        return names

    def _evaluate(self, trail: Trail) -> tuple[Any, list[dict[str, Any]]]:
        """Runs the methods of a reading. It gives the last value, and the fields that no method has taken."""
        steps, value, frames = [], None, [dict[str, Any]()]
        while trail:
            steps.append(trail)
            trail = trail[0]
        for _, passed, read in reversed(steps):
            for kind, text in passed:
                if kind == "field":
                    frames.append({})
                elif kind == "constant":
                    value = _CONSTANTS.get(text, text)
                elif kind == "method":
                    value, frames[-1] = getattr(self, text)(**frames[-1]), {}
                else:
                    frames.pop()
                    fields, name = frames[0 if text[0] == "^" else -1], text.strip("^+")
                    if text[-1] == "+":
                        fields.setdefault(name, []).append(value)
                    elif name in fields and fields[name] != value:
                        raise LogError(f"the answer names another {name} than the move does")
                    else:
                        fields[name] = value
            if read:
                value = read
        return value, frames

    def _refusal(self, message: str, trail: Trail, rest: Words) -> LogError:
        phrase = joined((rest[0], *takewhile(lambda word: word not in f",;:{_END}", rest[1:])))
        found = "the end of the line" if rest[0] == _END else quoted(phrase)
        return LogError(message.format_map(ChainMap({"found": found}, *self._evaluate(trail)[1])))

    def _fault(self, reached: Mapping[tuple[int, State], Trail], typed: Words) -> LogError:
        """Explains the word at which the furthest readings stopped: by what is near it, or was awaited first."""
        grammar, at = _compiled(self.grammar), max(at for at, _ in reached)

        def awaited(at: int) -> Iterator[tuple[str, str, Trail]]:
            for (where, state), trail in reached.items():
                for passed, (kind, text), _ in grammar.edges(state, None) if where == at else ():
                    yield kind, text, (trail, passed, None)

        def is_strange(word: str) -> bool:
            return word.isalpha() and word not in grammar.words

        if is_strange(typed[at]):  # "Village Idiot" is no Villager
            cut = (self._names(text) for kind, text, _ in awaited(at - 1) if kind == "prefix")
            at -= any(names.match(typed, at - 1, prefix=True) and not names.match(typed, at - 1) for names in cut)
        run, pieces = (typed[at], *takewhile(is_strange, typed[at + 1 : at + 3])), list(awaited(at))
        usual = list(dict.fromkeys(text for kind, text, _ in pieces if kind == "word"))
        slots = dict.fromkeys(self._names(text) for kind, text, _ in pieces if kind in _NAMED)
        likeness = {names: names.likeness(run) for names in slots}
        if is_strange(run[0]) and (close := get_close_matches(run[0][:80], usual, 1, max([0.8, *likeness.values()]))):
            return unknown("word", run[0], close)
        if run[0][0].isalnum() and any(likeness.values()):
            return max(slots, key=likeness.__getitem__).unknown(run)
        for kind, text, trail in pieces:
            if kind == "hint":
                return self._refusal(text, trail, typed[at:])
            if kind in _NAMED and (names := self._names(text)).names:
                expected = f"expected {'an' if names.kind[0] in 'aeiou' else 'a'} {names.kind}, found {{found}}"
                return names.unknown(run) if run[0][0].isalnum() else self._refusal(expected, None, typed[at:])
        wanted = ["the end of the line"] if _END in usual else [*map(quoted, filter(str.isalnum, usual))][:4]
        return self._refusal(f"expected {listing(wanted, 'or')}, found {{found}}", None, typed[at:])


class _Grammar:
    """In plain BNF: each bracket has become a rule of its own."""

    def __init__(self, text: str) -> None:
        self.rules: dict[str, Sequence[Sequence[Piece]]] = {
            "END": [[("word", _END)], [("rule", "SEP"), ("rule", "END")]]
        }
        _, *heads_and_bodies = _HEAD.split(text)
        for head, body in zip(heads_and_bodies[::2], heads_and_bodies[1::2], strict=True):
            self._define(head, ((found.lastgroup, found[found.lastgroup or 0]) for found in _PIECE.finditer(body)))
        self.words = {text for rule in self.rules.values() for kind, text in chain(*rule) if kind == "word"}
        self.edges = lru_cache(maxsize=4096)(lambda state, word: tuple(self._edges(state, word, ())))

    def _define(self, rule: str, pieces: Iterator[Piece]) -> None:
        """Takes pieces up to a closing bracket, or to their end."""
        self.rules[rule] = choices = [list[Piece]()]
        for kind, text in pieces:
            if kind == "bracket" and text in "([{":
                choices[-1].append(("rule", inner := str(len(self.rules))))
                self._define(inner, pieces)
            elif kind == "bracket":
                for choice in choices if text == "}" else ():
                    choice.append(("rule", rule))
                if text != ")":
                    choices.append([])
                if text != "|":
                    return
            elif kind:
                choices[-1].append(("word" if kind == "mark" else kind, text))

    def may_begin(self, rule: str, word: str | None) -> bool:
        return any(piece == ("word", word) for _, piece, _ in self.edges((("rule", rule),), word))

    def _edges(self, state: State, word: str | None, passed: State) -> Iterator[tuple[State, Piece, State]]:
        """Each way to go on at this word, or with None at any: (the pieces passed, the piece that reads, the rest)."""
        (kind, text), rest = state[0], state[1:]
        if kind == "rule" and text in self.rules:
            for choice in self.rules[text]:
                if not (choice and word is not None and choice[0][0] == "word" and choice[0][1] != word):
                    yield from self._edges((*choice, *rest), word, passed)
        elif kind == "field":
            yield from self._edges((rest[0], ("keep", text), *rest[1:]), word, (*passed, state[0]))
        elif kind in ("constant", "method", "keep"):
            yield from self._edges(rest, word, (*passed, state[0]))
        elif kind == "unless":
            if not self.may_begin(text, word):
                yield from self._edges(rest, word, passed)
        elif kind != "word" or word in (text, None):
            yield passed, state[0], rest


_compiled = cache(_Grammar)
