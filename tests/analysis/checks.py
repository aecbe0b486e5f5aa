"""What must be true of any argument, put to the solver."""

import clingo

from benchmarks.measure import plain_program
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import show

CLUE = """\
game: clue
players: Ann, Bob, Cat, Dan
hands: 5, 5, 4, 4
me: Ann
my cards: Mustard, Candlestick, Dagger, Ballroom, Lounge
"""


def fits(log, lines=None, unless=None):
    """By clingo alone, on a log from which the other lines are really gone. `unless` is a fact to deny."""
    control = clingo.Control(["--warn=none"])
    control.add(plain_program(log.keeping(entry for entry in log.entries if lines is None or entry.line in lines)))
    if unless:
        control.add(f":- {'' if unless.true else 'not '}{show(('holds', unless.place, unless.item))}.")
    control.ground([("base", [])])
    return control.solve().satisfiable


def assert_irreducible(log, lines, goal=None):
    assert not fits(log, lines, goal)
    assert all(fits(log, set(lines) - {line}, goal) for line in lines)


class Checker:
    """Under the log's own rules, or those of another `setup`."""

    def __init__(self, log, setup=None):
        self.program = setup.ground(log.game.private_facts(), log.facts_by_line()) if setup else log.guarded_program
        self.solver = Solver(self.program)

    def asserted(self, step):
        denied = [-fact.literal(self.program) for fact in step.supposing]
        facts = [fact.literal(self.program) for fact in step.conclusion]
        concluded = [self.solver.define(1 if step.kind == "either" else len(facts), facts)] if facts else []
        return self.solver.define(1, denied + concluded)

    def follows(self, step, steps):
        guards = [guard if line in step.lines else -guard for line, guard in self.program.guards.items()]
        premises = [self.asserted(steps[number - 1]) for number in step.uses]
        return not self.solver.satisfiable([*guards, *premises, -self.asserted(step)])

    def assert_sound(self, steps, lines, goal):
        for number, step in enumerate(steps, 1):
            assert all(0 < used < number for used in step.uses), step
            assert self.follows(step, steps), step
            assert all(str(line) in step.text for line in step.lines) or step.kind == "search", step
        assert (list(steps[-1].supposing), steps[-1].conclusion) == ([], [goal] if goal else [])
        assert sorted({line for step in steps for line in step.lines}) == list(lines)
