"""Typed text to a condition, which is the body of a rule; and the facts that put one to a program.

A condition travels among a log's facts, so whatever grounds those honours it, in the sandbox and under its limits.
"""

from dataclasses import dataclass
from functools import lru_cache

from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounding import RULE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import mistakes_in, statements_in
from pyreason.engine.rules.scan import one_statement
from pyreason.engine.rules.statements import Mention
from pyreason.engine.terms import Term, string_term
from pyreason.errors import LogError

_MET = "_entry_met"
_ROW = "_entry_row"
_GIVEN = "_entry_given"
_NECK = ":-\n"


@dataclass(frozen=True)
class Condition:
    text: str
    """As people are shown it."""
    body: str
    """As clingo is given it."""
    variables: tuple[str, ...]
    """The global ones, in the order of their first use."""
    mentions: tuple[Mention, ...]
    """Its atoms, with their offsets into `body`."""

    def asked(self) -> list[Term]:
        """Facts with which `literal` can be read off a program."""
        return [_rule(f"{_MET}({self._key}) :- {self.body}.")]

    def required(self, true: bool = True) -> list[Term]:
        """Facts that keep only the worlds in which it holds, or only the others."""
        switch = f"{_GIVEN}({self._key},{int(true)})"
        test = _rule(f":- {switch}, {'not ' if true else ''}{_MET}({self._key}).")
        return [*self.asked(), test, (_GIVEN, self._key, int(true))]

    def literal(self, program: Program) -> int:
        """True where the condition holds for some values of its variables."""
        return program.literal(self.atom)

    @property
    def atom(self) -> Term:
        return _MET, self._key

    def asked_by_row(self) -> list[Term]:
        """Facts with which `rows` can be read off a program."""
        return [_rule(f"{_ROW}({','.join((self._key, *self.variables))}) :- {self.body}.")]

    def rows(self, program: Program) -> dict[tuple[Term, ...], int]:
        """The literal for each set of values of the variables that grounding leaves possible."""
        atoms = program.atoms(_ROW, 1 + len(self.variables))
        return {arguments[1:]: literal for arguments, literal in atoms.items() if arguments[0] == self._key}

    @property
    def _key(self) -> str:
        return string_term(self.text)


def _rule(text: str) -> Term:
    return RULE, string_term(text)


@lru_cache(maxsize=1024)
def read_condition(text: str) -> Condition:
    """Raises LogError, without a place, for anything but the safe body of one rule."""
    body = one_statement(text, "a condition")
    if not body:
        raise LogError("expected a condition, which is the body of a rule, such as: holds(Place, Item)")
    rule = f"{_NECK}{body}."
    if faults := mistakes_in(rule, "a condition"):
        cause = faults[0].cause.replace('did not expect "."', "the condition ends too soon").replace(" before it", "")
        raise LogError(cause.replace("the rule's body", "the condition"))
    from pyreason.engine.rules import syntax  # slow to import, and a sheet has no use for it

    variables = sandbox.run("reading a condition", syntax.global_variables, rule)
    return Condition(body, body, variables, tuple(each.moved(-len(_NECK)) for each in statements_in(rule)[0].body))
