"""A seed goes in, and a list of statements comes out. Any part of the list is a program too, so it can be shrunk."""

import random

CELLS = [f"holds({place},{item})" for place in "ab" for item in (1, 2, 3)]
GRID = "cell((a;b),1..3)."
HELPERS = ["p", "q", "r", "-p", "e(1)", "e(2)"]
_DEALS = (
    "{ holds(P,I) } :- cell(P,I).",
    "{ holds(P,I) : cell(P,I) } = 1 :- cell(P,_).",
    "1 { holds(P,I) : cell(P,I) } 2 :- cell(P,_).",
    "holds(P,I) :- cell(P,I), not out(P,I). out(P,I) :- cell(P,I), not holds(P,I).",
    "holds(P,I); -holds(P,I) :- cell(P,I).",
    "holds(P,I) :- cell(P,I), not not holds(P,I).",
    "holds(P,I) : cell(P,I) :- cell(P,_).",
    "holds(a,I); holds(a,J) :- cell(a,I), cell(a,J), I + J > 2. { holds(b,1..3) }.",
    "#external holds(P,I) : cell(P,I). [free]",
    "#sum { I,I : holds(P,I) : cell(P,I) } <= 3 :- cell(P,_).",
    "{ pick(P,1..4) } = 1 :- cell(P,_). holds(P,I) :- pick(P,I), I < 4. holds(P,1) :- pick(P,4).",
    "{ holds(a,1..3) }. { holds(b,I) : cell(b,I) } 1 :- holds(a,1).",
)
_FUNCTIONS = ("#count", "#sum", "#sum", "#sum+", "#min", "#max")
_RELATIONS = ("<", "<=", "=", "!=", ">=", ">")


class Generator:
    """Statements about `cells`, which some deal is taken to choose, and about a few atoms of their own."""

    def __init__(self, seed, cells=CELLS):
        self.chance, self.cells = random.Random(seed), cells
        self.pick = self.chance.choice

    def program(self):
        extras = [
            f"weight(x,{self.chance.randint(1, 5)},3) :- {self.pick(self.cells)}, not {self.pick(self.cells)}.",
            f"weight(y,1,2) :- not {self.pick(self.cells)}.",
            f"{{ detail(1) }} :- {self.body()}.",
        ]
        return [self.pick(_DEALS), *self.statements(), *(each for each in extras if self.chance.random() < 0.15)]

    def statements(self):
        kinds = [self.rule] * 9 + [self.constraint] * 4 + [self.external, self.edge, self.loop, self.directive]
        return [self.pick(kinds)() for _ in range(self.chance.randint(1, 6))]

    def several(self, make, separator, most=3):
        return separator.join(make() for _ in range(self.chance.randint(1, most)))

    def atom(self):
        return self.pick(self.pick([self.cells, self.cells, HELPERS]))

    def derived(self):
        return self.pick(self.pick([HELPERS] * 5 + [self.cells, ["e(1;2)", "e(1..2)"]]))

    def literal(self):
        return self.pick(["", "", "", "not ", "not ", "not not "]) + self.atom()

    def number(self, scale):
        return self.pick([1, 1, 1, 2, 3, 0, -1, -2]) * scale

    def aggregate(self, element):
        scale = self.pick([1] * 12 + [1000, 1_000_003, 700_000_000])
        elements = self.several(lambda: f"{self.number(scale)},{self.pick('ghijk')} : {element()}", "; ", 4)
        left = f"{self.number(scale)} {self.pick(_RELATIONS)} " * (self.chance.random() < 0.2)
        return f"{left}{self.pick(_FUNCTIONS)} {{ {elements} }} {self.pick(_RELATIONS)} {self.number(scale)}"

    def conditional(self, first):
        return first() + f" : {self.literal()}" * (self.chance.random() < 0.25)

    def body(self):
        parts = [self.literal] * 12 + [
            lambda: f"{self.literal()} : {self.several(self.literal, ', ', 2)}",
            lambda: self.aggregate(lambda: self.several(self.literal, ", ", 2)),
            lambda: self.pick(["", "not ", "not not "]) + self.aggregate(self.literal),
            lambda: f"{self.pick('012')} {{ {self.several(self.literal, '; ', 4)} }} {self.pick(['', '1', '2'])}",
            lambda: f"N = #sum {{ 1 : {self.literal()}; 2 : {self.literal()} }}; N \\ 2 = {self.pick('01')}",
            lambda: self.pick(
                ["e(X); X > 0", "e(X); not e(3 - X)", *["holds(a,Y); holds(b,Y)"] * (self.cells is CELLS)]
            ),
            lambda: self.pick(["e(1;2)", "not e(1;2)", "not e(_)", "e(X) : X = 1..2"]),
        ]
        return self.several(lambda: self.pick(parts)(), "; ", 2)

    def head(self):
        heads = [self.derived] * 5 + [
            lambda: self.several(lambda: self.conditional(self.derived), "; "),
            lambda: self.several(self.derived, "; ") + f"; {self.pick([self.derived, self.literal])()}",
            lambda: f"{{ {self.several(lambda: self.conditional(self.derived), '; ')} }} {self.pick(['', '1', '= 1'])}",
            lambda: self.aggregate(lambda: self.conditional(self.derived)),
        ]
        return self.pick(heads)()

    def rule(self):
        return f"{self.head()} :- {self.body()}{self.entered()}." if self.chance.random() < 0.9 else f"{self.head()}."

    def constraint(self):
        return f":- {self.literal()}; {self.body()}{self.entered()}."

    def entered(self):
        """Stands for a log's entry, which is a fact."""
        return self.pick(["", "", "; entered"]) if self.cells is CELLS else ""

    def external(self):
        return f"#external {self.derived()}. [{self.pick(['true', 'false', 'free', 'release'])}]"

    def edge(self):
        edges = (f"#edge ({one},{other}) : {self.literal()}." for one, other in self.pick([("12", "21"), ("11",)]))
        return " ".join(edges)

    def loop(self):
        head = self.pick(["p", "p", "{ p }", "p; q", self.pick(self.cells)])
        back = self.pick(["p", f"#count {{ 1 : p; 2 : {self.atom()} }} >= 1", head.strip("{ }")])
        return f"{head} :- q, {self.literal()}. q :- {back}. q :- {self.atom()}. :- not q, {self.literal()}."

    def directive(self):
        atom = self.atom()
        return self.pick([f":~ {atom}. [1@1]", f"#heuristic {atom}. [1,true]", f"#project {atom}."])

    def preference(self):
        weight = f"{self.number(1)}@{self.pick('001')}"
        return self.pick(
            [
                f":~ {self.body()}. [{weight}]",
                f"#minimize {{ {weight},P : holds(P,I); I@1 : holds(b,I), {self.literal()} }}.",
                f"#maximize {{ I * k,P : holds(P,I); x : {self.literal()} }}.",
            ]
        )
