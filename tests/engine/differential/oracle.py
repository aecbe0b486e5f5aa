"""Every answer set by plain clingo, with none of the engine involved."""

import math
from collections import Counter

import clingo


class Oracle:
    """Raises RuntimeError where clingo refuses the program."""

    def __init__(self, text):
        # With its search for equivalent atoms, clingo 5.8 gets a few programs with a disjunction or a loop wrong.
        control = clingo.Control(["0", "--warn=none", "--opt-mode=ignore", "--eq=0"])
        control.add(text)
        control.ground([("base", [])])
        answer_sets = []
        control.solve(on_model=lambda model: answer_sets.append(frozenset(str(model).split())))
        self.atoms = set().union(*answer_sets)
        self._always = self.atoms.intersection(*answer_sets)
        self.answer_sets = {}
        """By world."""
        for atoms in answer_sets:
            world = frozenset(atom for atom in atoms if atom.startswith(("holds(", "detail(")))
            self.answer_sets.setdefault(world, []).append(atoms)
        weights = {world: _weight(found[0]) for world, found in self.answer_sets.items()}
        self.odds = {world: weight / sum(weights.values()) for world, weight in weights.items()}
        self.worlds = set(weights)

    def count(self, atom):
        return sum(atom in world for world in self.worlds)

    def p(self, atom):
        return sum(p for world, p in self.odds.items() if self.can_hold(atom, world))

    def can_hold(self, atom, world):
        return any(atom in atoms for atoms in self.answer_sets[world])

    def is_settled(self, atom):
        """Whether each world decides it."""
        return all(len({atom in atoms for atoms in found}) == 1 for found in self.answer_sets.values())

    def state(self, atom):
        return "yes" if atom in self._always else "open" if atom in self.atoms else "no"

    def bits(self, atom):
        """What it tells of `holds/2` to learn whether this atom holds."""

        def entropy(key):
            odds = Counter()
            for world, p in self.odds.items():
                cells = frozenset(each for each in world if each.startswith("holds"))
                odds[key(cells, self.can_hold(atom, world))] += p
            return -sum(p * math.log2(p) for p in odds.values())

        return entropy(lambda cells, _: cells) + entropy(lambda _, true: true) - entropy(lambda *both: both)


def shown_by_clingo(text, *options):
    """(What each optimal answer set shows, the optimal cost)."""
    control = clingo.Control(["0", "--warn=none", "--opt-mode=enum", "--eq=0", *options])
    control.add(text)
    control.ground([("base", [])])
    by_cost = {}
    with control.solve(yield_=True) as models:
        for model in models:
            by_cost.setdefault(tuple(model.cost), set()).add(frozenset(map(str, model.symbols(shown=True))))
    best = min(by_cost, default=())
    return by_cost.get(best, set()), list(best)


def _weight(atoms):
    fractions = (atom[:-1].rsplit(",", 2)[1:] for atom in atoms if atom.startswith("weight("))
    return math.prod(int(numerator) / int(denominator) for numerator, denominator in fractions)
