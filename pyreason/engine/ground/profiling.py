"""A program's text to what each of its rules costs to ground.

The whole is grounded first. Then a copy of each rule is grounded on top, alone, and is timed and measured.
"""

import time
from collections import defaultdict
from typing import NamedTuple

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import write_to
from pyreason.engine.rules.scan import refuse_directives

_MARK = "\n6 1 1\n"  # aspif for "assume atom 1", which no rule file can ask for


class Cost(NamedTuple):
    seconds: float
    rules: int
    """Ground ones, facts included."""

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.rules + other.rules)


def costs_by_line(text: str, facts: str, title: str) -> dict[int, Cost]:
    """For each line of `text` on which a rule begins. Both texts have been scanned."""
    refuse_directives(text + facts, title)
    with sandbox.worker() as worker:
        timings = worker.run(f"profiling {title}", _ground_each, text, facts, worker.scratch.path)
        parts = worker.scratch.take().replace(_MARK[1:], f"\n{_MARK}").split(_MARK)[1:]
    costs: dict[int, Cost] = defaultdict(lambda: Cost(0.0, 0))
    for (line, seconds), part in zip(timings, parts, strict=True):
        costs[line] = costs[line].plus(Cost(seconds, f"\n{part}".count("\n1 ")))
    return dict(costs)


def _ground_each(text: str, facts: str, path: str) -> list[tuple[int, float]]:
    """In the sandbox. Gives (line, seconds) for each rule; in the file, a mark stands before each one's instances."""
    nodes: list[AST] = []
    ast.parse_string(text, nodes.append, logger=lambda *_: None)
    rules = [node for node in nodes if node.ast_type == ASTType.Rule]
    control = clingo.Control(["--warn=none"])
    write_to(path, control)
    with control.backend() as backend:
        backend.add_rule([backend.add_atom()])
    control.add(text + facts)
    with ast.ProgramBuilder(control) as builder:
        for index, rule in enumerate(rules):
            builder.add(ast.Program(rule.location, f"copy{index}", []))
            builder.add(_with_new_head(rule, index))
    control.ground([("base", [])])
    timings = []
    for index, rule in enumerate(rules):
        with control.backend() as backend:
            backend.add_assume([1])
        start = time.thread_time()
        control.ground([(f"copy{index}", [])])
        timings.append((rule.location.begin.line, time.thread_time() - start))
    control.solve()  # solves nothing, the solver being replaced, but ends the program
    del control, backend, builder  # closes the file
    return timings


def _with_new_head(rule: AST, index: int) -> AST:
    """A fact that is derived a second time would leave no trace."""
    head = rule.head
    if head.ast_type != ASTType.Literal or head.sign or head.atom.ast_type != ASTType.SymbolicAtom:
        return rule
    wrapped = ast.Function(rule.location, f"_entry_copy{index}", [head.atom.symbol], 0)
    return rule.update(head=head.update(atom=head.atom.update(symbol=wrapped)))
