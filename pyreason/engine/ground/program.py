"""A ground program as plain data: its rules, and the literals of its named atoms."""

import re
from collections.abc import Collection, Iterable, Mapping, MutableMapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import repeat

from pyreason.engine.circuit import FALSE, RELAXATION, TRUE, Circuit, Construct, Gate, build_circuit
from pyreason.engine.terms import Function, Term, parse, show
from pyreason.errors import LogError

# Optimization, projection, names, heuristics and theory atoms do not change which answer sets exist.
_NOT_RULES = re.compile(r"\n[23479] .*")
_NAMED = re.compile(r"^4 \d+ (.*) (?:1 (-?\d+)|0)$", re.MULTILINE)


class Program:
    """A literal is a signed atom number: `TRUE` for a fact, `FALSE` for an atom that no rule can derive."""

    is_refuted = False
    """Whether clingo has already found that it has no answer set."""

    def __init__(self, aspif: str) -> None:
        self.aspif = aspif
        self._names = aspif[aspif.find("\n4 ") :]
        self._named: dict[str, dict[str, int]] = {}
        self.by_predicate: MutableMapping[tuple[str, int], dict[Function, int]] = {}

    @cached_property
    def rules(self) -> str:
        """The ground rules in aspif, as the grounder wrote them."""
        return _NOT_RULES.sub("", self.aspif)

    @cached_property
    def last_atom(self) -> int:
        """The grounder ends with a fact."""
        return max(map(int, re.findall(r"\n1 0 1 (\d+) 0 0", self.aspif)))

    @classmethod
    def of(
        cls, variables: Collection[int], gates: Mapping[int, Gate], clauses: Iterable[Iterable[int]] = ()
    ) -> "Program":
        """A program of free variables, gates and clauses. Its atoms have no names, and are numbered after `TRUE`."""
        choices = "".join(f"1 1 1 {atom} 0 0\n" for atom in variables)
        last_atom = max([TRUE, *variables, *gates])
        return cls(f"asp 1 0 0\n1 0 1 {TRUE} 0 0\n{choices}{_last_rules(gates, clauses, last_atom)}")

    def constrained(self, gates: dict[int, Gate], required: list[int]) -> "Program":
        """A copy with more constraints, and with the gates for them, numbered after `last_atom`."""
        _ = self.world_atoms, self.secret_atoms  # found once, for all the copies
        circuit = replace(self.circuit, gates=self.circuit.gates | gates, required=self.circuit.required + required)
        other = copy(self)
        other.aspif = other.rules = self.rules[:-2] + _last_rules(gates, zip(required), self.last_atom + len(gates))
        other.circuit = circuit
        other.last_atom = self.last_atom + len(gates) + 1
        return other

    def given(self, literals: Sequence[int]) -> "Program":
        """The program whose answer sets are those in which these literals are true."""
        return self.constrained({}, list(literals)) if literals else self

    def showing(self, literals: Iterable[int]) -> str:
        """The rules, with each of these literals shown as its own number."""
        shown = "".join([f"4 {len(name)} {name} 1 {name}\n" for name in map(str, literals)])
        return f"{self.rules[:-2]}{shown}0\n"

    @cached_property
    def literals(self) -> dict[str, int]:
        """Every named atom, by its printed form."""
        return {name: int(literal or TRUE) for name, literal in _NAMED.findall(self._names)}

    def literal(self, atom: Term) -> int:
        return self.literals.get(show(atom), FALSE)

    def atoms(self, predicate: str, arity: int) -> dict[Function, int]:
        """The atoms of a predicate that may be true, by their arguments, in the order of grounding."""
        if (predicate, arity) not in self.by_predicate:
            # Under one name, atoms with the same arguments, as those of cell/2 and holds/2 have, are parsed only once.
            found = ((parse(f"p{name[len(predicate) :]}"), literal) for name, literal in self.named(predicate).items())
            self.by_predicate[predicate, arity] = {
                atom[1:]: literal for atom, literal in found if isinstance(atom, tuple) and len(atom) == arity + 1
            }
        return self.by_predicate[predicate, arity]

    def facts(self, predicate: str, arity: int) -> list[Function]:
        """The arguments of the atoms that grounding alone shows to be true."""
        return [arguments for arguments, literal in self.atoms(predicate, arity).items() if literal == TRUE]

    def named(self, predicate: str) -> dict[str, int]:
        """The atoms of a predicate that has arguments, by their printed form."""
        if predicate not in self._named:
            pattern = rf"\n4 \d+ ({re.escape(predicate)}\(.*\)) (?:1 (-?\d+)|0)"
            found = re.findall(pattern, self._names) if f" {predicate}(" in self._names else []  # slow to compile
            self._named[predicate] = {name: int(literal or TRUE) for name, literal in found}
        return self._named[predicate]

    @cached_property
    def world_atoms(self) -> dict[str, int]:
        """`holds/2` and `detail/1`: two answer sets that agree on these are one world."""
        signatures = (("holds", 2), ("detail", 1))
        return {show((name, *of)): lit for name, arity in signatures for of, lit in self.atoms(name, arity).items()}

    @cached_property
    def secret_atoms(self) -> dict[Term, int]:
        """`secret/1` by its argument; where the rules define none, `holds/2` by the whole atom."""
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
        circuit = build_circuit(self.aspif)
        return circuit if circuit.constructs <= RELAXATION else self._opaque(circuit.constructs)

    def for_clingo_alone(self) -> "Program":
        """The same program, which every fast path declines."""
        program = copy(self)
        program.circuit = self._opaque({Construct.UNKNOWN})
        return program

    def _opaque(self, constructs: set[Construct]) -> Circuit:
        """A circuit that says nothing of the rules: every atom is a variable."""
        return Circuit(set(map(abs, self.literals.values())) - {TRUE}, constructs=constructs)


def _last_rules(gates: Mapping[int, Gate], clauses: Iterable[Iterable[int]], last_atom: int) -> str:
    """Gates and clauses in aspif, and the end of a program: see `close_numbering` for its last fact."""
    lines = []
    for atom, (bound, inputs, weights) in gates.items():
        terms = "".join(map(" {} {}".format, inputs, weights or repeat(1)))
        lines.append(f"1 0 1 {atom} 1 {bound} {len(inputs)}{terms}\n")
    for clause in clauses:
        body = [f" {-literal}" for literal in clause]
        lines.append(f"1 0 0 0 {len(body)}{''.join(body)}\n")
    return f"{''.join(lines)}1 0 1 {last_atom + 1} 0 0\n0\n"
