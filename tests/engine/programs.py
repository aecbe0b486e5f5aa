"""Random logic programs over a small grid, and their worlds by plain clingo."""

import math
import random
from collections import Counter

import clingo

CELLS = [f"holds({place},{item})" for place in "abc" for item in (1, 2, 3)]
DEALS = (
    "{ holds(P,I) } :- cell(P,I).",
    "{ holds(P,I) : cell(P,I) } = 1 :- cell(P,_).",
    "{ holds(P,I) : cell(P,I) } 1 :- cell(_,I).",
    "1 { holds(P,I) : cell(P,I) } 2 :- cell(P,_).",
    "holds(P,I) :- cell(P,I), not out(P,I). out(P,I) :- cell(P,I), not holds(P,I).",
    "holds(P,I); out(P,I) :- cell(P,I).",
    "{ pick(P,1..4) } = 1 :- cell(P,_). holds(P,I) :- pick(P,I), I < 4. holds(P,1) :- pick(P,4).",
    "{ holds(a,1..3) }. { holds(b,I) } :- holds(a,I). holds(c,I) :- holds(a,I), not holds(b,I).",
)


def random_program(seed):
    chance = random.Random(seed)
    atoms = [*CELLS, "p", "q", "r", "h", "k"]

    def literal():
        return chance.choice(["", "", "not "]) + chance.choice(atoms)

    def body():
        if chance.random() < 0.3:
            terms = "; ".join(f"{chance.choice([1, 1, 1, 2, 3, -1])},{n} : {literal()}" for n in range(4))
            return f"#sum {{ {terms} }} {chance.choice(['>=', '<=', '=', '!='])} {chance.randint(0, 3)}"
        return ", ".join(literal() for _ in range(chance.randint(1, 3)))

    rules = ["cell((a;b;c),1..3).", chance.choice(DEALS)]
    rules += [f"{chance.choice('pqr')} :- {body()}." for _ in range(chance.randint(0, 4))]
    rules += [f":- {body()}, {literal()}." for _ in range(chance.randint(0, 4))]
    extras = [
        "{ h; k }.",
        f"p :- q, {chance.choice(CELLS)}. q :- p. q :- {chance.choice(CELLS)}. :- not p, {literal()}.",
        f"holds(c,3) :- r. r :- holds(c,3), {literal()}.",
        f"{{ h }} :- {body()}.",
        f"{{ detail(1) }} :- {body()}.",
        f"weight(x,{chance.randint(1, 5)},3) :- {chance.choice(CELLS)}, not {chance.choice(CELLS)}.",
        f"weight(y,1,2) :- not {chance.choice(CELLS)}.",
        "secret(I) :- holds(a,I). secret(none) :- not holds(b,1).",
    ]
    return "\n".join(rules + [extra for extra in extras if chance.random() < 0.3])


def weighted_worlds(text):
    """Each world's atoms, to its weight and its secret."""
    control = clingo.Control(["0", "--warn=none", "--project=show"])
    control.add(f"{text} #show holds/2. #show detail/1. #show weight/3. #show secret/1.")
    control.ground([("base", [])])
    worlds = {}
    with control.solve(yield_=True) as models:
        for model in models:
            atoms = str(model).split()
            weights = [atom[:-1].split(",") for atom in atoms if atom.startswith("weight")]
            weight = math.prod(int(numerator) / int(denominator) for _, numerator, denominator in weights)
            secret = frozenset(atom for atom in atoms if atom.startswith("secret" if "secret" in text else "holds"))
            worlds[frozenset(atom for atom in atoms if atom.startswith(("holds", "detail")))] = weight, secret
    return worlds


def odds_of(worlds):
    total, odds = sum(weight for weight, _ in worlds.values()), Counter()
    for world, (weight, _) in worlds.items():
        odds.update(dict.fromkeys(world, weight / total))
    return odds
