"""A ground program as plain data: its rules, and the literals of its named atoms."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from pyreason.engine.circuit import FALSE, RELAXATION, TRUE, Circuit, Construct, build_circuit
from pyreason.engine.terms import Function, Term, parse, show
from pyreason.errors import LogError

LAST = "_entry_end"
"""Names the last atom of a bottom, so that the atoms of its top are numbered after it."""
# Optimization, projection, names, heuristics and theory atoms do not change which answer sets exist.
_NOT_RULES = re.compile(r"\n[23479] .*")
_NAMED = re.compile(r"^4 \d+ (.*) (?:1 (-?\d+)|0)$", re.MULTILINE)


class Program:
    """A literal is a signed atom number: `TRUE` for a fact, `FALSE` for an atom that no rule can derive."""

    def __init__(self, aspif: str, bottom: "Program | None" = None, own: Collection[str] = ()) -> None:
        """Where it was grounded on the atoms of a `bottom`, it includes that, and only `own` are its own predicates."""
        self.bottom, self._own = bottom, own
        start = aspif.find("\n4 ")
        self._names = aspif[start:] if start >= 0 else ""
        self.aspif = aspif
        self._named: dict[str, dict[str, int]] = {}
        self._atoms: dict[tuple[str, int], dict[Function, int]] = {}

    @cached_property
    def rules(self) -> str:
        """The ground rules in aspif, as the grounder wrote them."""
        rules = _NOT_RULES.sub("", self.aspif)
        return self.bottom.rules[:-2] + rules.partition("\n")[2] if self.bottom else rules

    def showing(self, literals: Iterable[int]) -> str:
        """The rules, with each of these literals shown as its own number."""
        shown = "".join([f"4 {len(name)} {name} 1 {name}\n" for name in map(str, literals)])
        return f"{self.rules[:-2]}{shown}0\n"

    @cached_property
    def literals(self) -> dict[str, int]:
        """Every named atom, by its printed form."""
        own = {name: int(literal or TRUE) for name, literal in _NAMED.findall(self._names) if name != LAST}
        return self.bottom.literals | own if self.bottom else own

    def literal(self, atom: Term) -> int:
        return self.literals.get(show(atom), FALSE)

    def atoms(self, predicate: str, arity: int) -> dict[Function, int]:
        """The atoms of a predicate that may be true, by their arguments, in the order of grounding."""
        if bottom := self._bottom_for(predicate):
            return bottom.atoms(predicate, arity)
        if (predicate, arity) not in self._atoms:
            found = ((parse(name), literal) for name, literal in self.named(predicate).items())
            self._atoms[predicate, arity] = {
                atom[1:]: literal for atom, literal in found if isinstance(atom, tuple) and len(atom) == arity + 1
            }
        return self._atoms[predicate, arity]

    def facts(self, predicate: str, arity: int) -> list[Function]:
        """The arguments of the atoms that grounding alone shows to be true."""
        return [arguments for arguments, literal in self.atoms(predicate, arity).items() if literal == TRUE]

    def named(self, predicate: str) -> dict[str, int]:
        """The atoms of a predicate that has arguments, by their printed form."""
        if bottom := self._bottom_for(predicate):
            return bottom.named(predicate)
        if predicate not in self._named:
            found = re.findall(rf"\n4 \d+ ({re.escape(predicate)}\(.*\)) (?:1 (-?\d+)|0)", self._names)
            self._named[predicate] = {name: int(literal or TRUE) for name, literal in found}
        return self._named[predicate]

    def _bottom_for(self, predicate: str) -> "Program | None":
        return None if predicate.lstrip("-") in self._own else self.bottom

    @cached_property
    def world_atoms(self) -> dict[str, int]:
        """`holds/2` and `detail/1`: two answer sets that agree on these are one world."""
        if self.bottom:
            return self.bottom.world_atoms
        signatures = (("holds", 2), ("detail", 1))
        return {show((name, *of)): lit for name, arity in signatures for of, lit in self.atoms(name, arity).items()}

    @cached_property
    def secret_atoms(self) -> dict[Term, int]:
        """`secret/1` by its argument; where the rules define none, `holds/2` by the whole atom."""
        if self.bottom:
            return self.bottom.secret_atoms
        if secrets := self.atoms("secret", 1):
            return {term: literal for (term,), literal in secrets.items()}
        return {("holds", *cell): literal for cell, literal in self.atoms("holds", 2).items()}

    @cached_property
    def weights(self) -> list[tuple[int, float]]:
        """Each `weight/3` literal, with the factor that it puts on a world."""
        factors = []
        for (tag, numerator, denominator), literal in self.atoms("weight", 3).items():
            if not (isinstance(numerator, int) and isinstance(denominator, int) and numerator >= 0 and denominator > 0):
                atom = show(("weight", tag, numerator, denominator))
                raise LogError(f"the rules derive {atom}, but weight(Tag, N, D) needs numbers, N >= 0 and D > 0")
            if numerator != denominator:
                factors.append((literal, numerator / denominator))
        return factors

    @cached_property
    def guards(self) -> dict[int, int]:
        """The literal that switches on each group of guarded facts. Assume every one, true or false."""
        return {key: literal for (key,), literal in self.atoms("_entry", 1).items()}

    @cached_property
    def circuit(self) -> Circuit:
        below = self.bottom and self.bottom.circuit
        if below and below.tight:
            circuit = build_circuit(self.aspif, below)
        else:
            circuit = build_circuit(self.rules if below else self.aspif)
        return circuit if circuit.constructs <= RELAXATION else self._opaque(circuit.constructs)

    def for_clingo_alone(self) -> "Program":
        """The same program, which every fast path declines."""
        program = Program(self.aspif, self.bottom, self._own)
        program.circuit = self._opaque({Construct.UNKNOWN})
        return program

    def _opaque(self, constructs: set[Construct]) -> Circuit:
        """A circuit that says nothing of the rules: every atom is a variable."""
        return Circuit(set(map(abs, self.literals.values())) - {TRUE}, constructs=constructs)
