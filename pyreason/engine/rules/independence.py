"""Rules and two sets of facts go in, and whether each set can be grounded without the other comes out.

A key is a place in an atom where the two sets have no term in common, such as an entry's step. An atom with a key
stems from one set alone. If keys join all the atoms of each rule, then no instance of a rule mixes the two.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from pyreason.engine.ground import sandbox
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.statements import Joins, Path, Places, predicate_of
from pyreason.engine.terms import Term


def are_independent(rules: Rules, text: str, old: Sequence[Term], new: Sequence[Term]) -> bool:
    """`text` is the part of the rules that follows from the facts."""
    sides = [{part for fact in facts for part in _parts(fact)} for facts in (old, new)]
    earlier, later = ({term for _, term in parts} for parts in sides)
    if any(name in earlier or name in later for source in rules.sources for name in source.constants):
        return False  # two names may stand for one term
    shared = frozenset(path for parts in sides for path, term in parts if term in earlier and term in later)
    names = (frozenset(predicate_of(fact)[0] for fact in facts) for facts in (old, new))
    return _keys_join(text, next(names), next(names), shared)


@lru_cache(maxsize=4096)
def _parts(term: Term, path: Path = ()) -> list[tuple[Path, Term]]:
    """All the terms inside it."""
    if not isinstance(term, tuple):
        return []
    inner = [((*path, term[0], at), part) for at, part in enumerate(term[1:])]
    return inner + [each for place, part in inner for each in _parts(part, place)]


@lru_cache(maxsize=256)
def _keys_join(text: str, old: frozenset[str], new: frozenset[str], shared: frozenset[Path]) -> bool:
    if (rules := _joins(text)) is None:
        return False
    own = old | new | {rule.head.predicate for rule in rules if rule.head}
    places = {path for rule in rules for atom in (*rule.needed, *rule.others) for path in atom.variables}
    keys, reached = places - shared, set(new)
    while True:
        before = len(keys), len(reached)
        for head, needed, others in rules:
            if head:
                known = {name for atom in needed if atom.predicate in own for name in _keyed(atom, keys)}
                keys -= {path for path in keys if path[0] == head.predicate and head.variables.get(path) not in known}
                if any(atom.predicate in reached for atom in (*needed, *others)):
                    reached.add(head.predicate)
        if before == (len(keys), len(reached)):
            return all(_is_joined(rule, own, reached, keys) for rule in rules)


def _is_joined(rule: Joins, own: frozenset[str], reached: set[str], keys: set[Path]) -> bool:
    needed, others = ([atom for atom in atoms if atom.predicate in own] for atoms in (rule.needed, rule.others))
    if not needed:  # it would fire for each set alone
        return False
    if all(atom.predicate not in reached for atom in (*needed, *others)):
        return True
    joined = set(_keyed(needed.pop(), keys))
    while near := [atom for atom in needed if not joined.isdisjoint(_keyed(atom, keys))]:
        needed = [atom for atom in needed if atom not in near]
        joined.update(*(_keyed(atom, keys) for atom in near))
    return not needed and not any(joined.isdisjoint(_keyed(atom, keys)) for atom in others)


def _keyed(atom: Places, keys: set[Path]) -> Iterator[str]:
    """The variables that stand at its keys."""
    return (name for path, name in atom.variables.items() if path in keys)


@lru_cache(maxsize=16)
def _joins(text: str) -> list[Joins] | None:
    from pyreason.engine.rules import syntax  # a single sheet never needs it

    return sandbox.run("reading the rules", syntax.joins, text)
