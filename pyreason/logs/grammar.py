"""Reading a line by a grammar over its words.

A grammar is EBNF, with `|`, `( )`, `[optional]`, `{repeated}` and `%` comments, and these pieces:

    word  "("      that word or mark
    RULE           a rule; if there is none of that name, one of the `Names` that the reader has under it
    NAMES*         the same, or a prefix that fits only one name
    /pattern/      a word that matches it
    <text>         no word; the value is the text, or True, False or None
    ~RULE          no word, and only where that rule cannot begin with a word of its own, or none of those names comes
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
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from itertools import chain, takewhile
from typing import Any, TypeAlias

from pyreason.errors import LogError
from pyreason.logs.names import Names, unknown
from pyreason.logs.words import Words, joined, listing, quoted, words

Piece: TypeAlias = tuple[Any, Any]
"""(kind, text)."""
Pieces: TypeAlias = tuple[Piece, ...]
State: TypeAlias = Callable[[str | None], list[tuple[Pieces, Piece, Any]]]
"""The ways on at a word, or with None at any: (the pieces that are passed, the piece that reads, the next state)."""
Trail: TypeAlias = "tuple[Trail, Pieces, Any] | None"
"""A reading so far: the earlier trail, the pieces that were then passed, and the value that was read."""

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


class Grammar:
    """The rules of `text` and of a `base`, in plain BNF: each bracket becomes a rule of its own."""

    def __init__(self, text: str, base: "Grammar | None" = None) -> None:
        self._rules: dict[str, list[list[Piece]]] = dict(base._rules) if base else {"EOL": [[("word", _END)]]}
        _, *heads_and_bodies = _HEAD.split(text)
        for head, body in zip(heads_and_bodies[::2], heads_and_bodies[1::2], strict=True):
            self._define(head, ((found.lastgroup, found[found.lastgroup or 0]) for found in _PIECE.finditer(body)))
        self.words = {text for rule in self._rules.values() for kind, text in chain(*rule) if kind == "word"}
        self.state: Callable[[Pieces], State] = lru_cache(4096)(lambda pieces: cache(partial(self._ways, pieces)))
        """The state in which these pieces are left to read. As in a lazy DFA, its ways on are found when needed."""

    def __add__(self, text: str) -> "Grammar":
        return Grammar(text, self)

    def _define(self, rule: str, pieces: Iterator[Piece]) -> None:
        """Takes pieces up to a closing bracket, or to their end."""
        choices: list[list[Piece]] = [[]]
        self._rules[rule] = choices
        for kind, text in pieces:
            if kind == "bracket" and text in "([{":
                inner = str(len(self._rules))
                choices[-1].append(("rule", inner))
                self._define(inner, pieces)
            elif kind == "bracket":
                if text == "}":
                    for choice in choices:
                        choice.append(("rule", rule))
                if text != ")":
                    choices.append([])
                if text != "|":
                    return
            elif kind:
                choices[-1].append(("word" if kind == "mark" else kind, text))

    def may_begin(self, rule: str, word: str | None) -> bool:
        return any(piece == ("word", word) for _, piece, _ in self.state((("rule", rule),))(word))

    def _ways(self, pieces: Pieces, word: str | None, passed: Pieces = ()) -> list[tuple[Pieces, Piece, State]]:
        first = pieces[0]
        rest = pieces[1:]
        match first:
            case "word", other if word not in (other, None):
                return []
            case "rule", rule if rule in self._rules:
                return [way for choice in self._rules[rule] for way in self._ways((*choice, *rest), word, passed)]
            case "field", name:
                return self._ways((rest[0], ("keep", name), *rest[1:]), word, (*passed, first))
            case "constant" | "method" | "keep", _:
                return self._ways(rest, word, (*passed, first))
            case "unless", rule if rule in self._rules:
                return [] if self.may_begin(rule, word) else self._ways(rest, word, passed)
        return [(passed, first, self.state(rest))]


class Reader:
    """A subclass extends the grammar, and has the `Names` and the methods that its rules use."""

    grammar = Grammar(r"""
    END     = {SEP} EOL
    SEP     = , | ; | and | &
    COLON   = : | - | "=" | > | →
    UNSEEN  = ? | unknown
    RIGHT   = (right | correct) <True> | (wrong | incorrect) <False> | ?`expected "right" or "wrong", found {found}`
    NOBODY  = nobody | no [-] one | noone | none
    ARTICLE = the | an | a
    DIGITS  = /\d{1,9}/
    NUMBER  = digits=(DIGITS | zero <0> | one <1> | two <2> | three <3> | four <4> | five <5> | six <6> | seven <7>
              | eight <8> | nine <9> | ten <10>) @number
    SOMEONE = PLAYER | (i | me) @myself
    """)
    player: Names

    def number(self, digits: str) -> int:
        return int(digits)

    def myself(self) -> str:
        if "i" not in self.player.aliases:
            raise LogError('"I" needs a line "me:" in the header that says which player I am')
        return self.player.aliases["i"]

    def parse(self, text: str, rule: str = "ENTRY") -> Any:
        """The last value of the rule, which must cover the whole text."""
        typed = (*words(text), _END)
        known = self.grammar.words
        reached: dict[tuple[int, State], Trail] = {}
        stack: list[tuple[int, Any, Trail]] = []
        """For each word so far: where it is, the ways on that are still to be tried there, and the trail to it."""

        def reach(at: int, state: State, trail: Trail) -> None:
            if (at, state) not in reached:
                reached[at, state] = trail
                stack.append((at, iter(state(typed[at] if typed[at] in known else "")), trail))

        reach(0, self.grammar.state((("rule", rule), ("rule", "END"))), None)
        while stack:
            at, ways, trail = stack[-1]
            for passed, (kind, name), state in ways:
                if name == _END:
                    return self._evaluate((trail, passed, None))[0]
                if kind == "refusal":
                    raise self._refusal(name, (trail, passed, None), typed[at:])
                found = (None, at + 1) if kind == "word" else self._match(kind, name, typed, at)
                if found:
                    reach(found[1], state, (trail, passed, found[0]))
                    break
            else:
                stack.pop()
        raise self._fault(reached, typed)

    def _match(self, kind: str, name: str, typed: Words, at: int) -> Any:
        """The value of the words from `at` on, and where they end; or None."""
        if kind in _NAMED:
            return getattr(self, name.lower()).match(typed, at, kind == "prefix")
        if kind == "unless":
            return None if self._match("rule", name, typed, at) else (None, at)
        if kind == "pattern" and (found := re.fullmatch(name, typed[at])):
            return found[found.re.groups], at + 1
        return None

    def _evaluate(self, trail: Trail) -> tuple[Any, list[dict[str, Any]]]:
        """Runs the methods of a reading. It gives the last value, and the fields that no method has taken."""
        steps = []
        value = None
        frames: list[dict[str, Any]] = [{}]
        while trail:
            steps.append(trail)
            trail = trail[0]
        for _, passed, read in reversed(steps):
            for kind, text in passed:
                if kind == "field":
                    frames.append({})
                elif kind == "keep":
                    frames.pop()
                    fields = frames[0 if text[0] == "^" else -1]
                    name = text.strip("^+")
                    if text[-1] == "+":
                        fields.setdefault(name, []).append(value)
                    elif fields.setdefault(name, value) is not value and fields[name] != value:
                        raise LogError(f"the answer names another {name} than the move does")
                elif kind == "method":
                    value = getattr(self, text)(**frames[-1])
                    frames[-1] = {}
                else:
                    value = _CONSTANTS.get(text, text)
            if read:
                value = read
        return value, frames

    def _refusal(self, message: str, trail: Trail, rest: Words) -> LogError:
        phrase = joined((rest[0], *takewhile(lambda word: word not in f",;:{_END}", rest[1:])))
        found = "the end of the line" if rest[0] == _END else quoted(phrase)
        return LogError(message.format_map(ChainMap({"found": found}, *self._evaluate(trail)[1])))

    def _fault(self, reached: Mapping[tuple[int, State], Trail], typed: Words) -> LogError:
        """Explains the word at which the furthest readings stopped: by what is near it, or was awaited first."""

        def awaited(at: int) -> Iterator[tuple[str, Any, Trail]]:
            for (where, state), trail in reached.items():
                if where == at:
                    for passed, (kind, text), _ in state(None):
                        yield kind, getattr(self, text.lower()) if kind in _NAMED else text, (trail, passed, None)

        at = max(at for at, _ in reached)
        cut = (names for kind, names, _ in awaited(at - 1) if kind == "prefix" and not names.match(typed, at - 1))
        if self._is_strange(typed[at]) and any(names.match(typed, at - 1, prefix=True) for names in cut):
            at -= 1  # "Village Idiot" is no Villager
        return self._unexpected(typed[at:], list(awaited(at)))

    def _is_strange(self, word: str) -> bool:
        return word.isalpha() and word not in self.grammar.words

    def _unexpected(self, rest: Words, awaited: Sequence[tuple[str, Any, Trail]]) -> LogError:
        """A slip in a word or a name that was awaited; or else the grammar's own hint, or what should have come."""
        word = rest[0]
        run = (word, *takewhile(self._is_strange, rest[1:3]))
        usual = dict.fromkeys(text for kind, text, _ in awaited if kind == "word")
        slots = dict.fromkeys(piece for _, piece, _ in awaited if isinstance(piece, Names) and word[0].isalnum())
        likeness = {names: names.likeness(run) for names in slots}
        close = get_close_matches(word[:80], usual, 1, max([0.8, *likeness.values()]))
        if close and self._is_strange(word):
            return unknown("word", word, close)
        if any(likeness.values()):
            return max(likeness, key=likeness.__getitem__).unknown(run)
        plain = [quoted(each) for each in usual if each.isalnum()]
        wanted = "the end of the line" if _END in usual else listing(plain[:4], "or")
        for kind, piece, trail in awaited:
            if kind == "hint":
                return self._refusal(piece, trail, rest)
            if isinstance(piece, Names) and piece.names:
                if likeness:
                    return piece.unknown(run)
                wanted = f"{'an' if piece.kind[0] in 'aeiou' else 'a'} {piece.kind}"
                break
        return self._refusal(f"expected {wanted}, found {{found}}", None, rest)
