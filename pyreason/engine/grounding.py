"""Rules and facts to a ground program."""

from collections.abc import Iterable, Mapping

import clingo

from pyreason.engine.program import Program
from pyreason.engine.rules import Rules
from pyreason.engine.scratch import scratch_file
from pyreason.engine.terms import Term, show
from pyreason.limits import check_time

GUARD = "_entry"


def fact_text(facts: Iterable[Term], guarded: Mapping[int, Iterable[Term]] | None = None) -> str:
    lines = [f"{show(fact)}." for fact in facts]
    for key, group in (guarded or {}).items():
        lines.append(f"{{ {GUARD}({key}) }}.")
        lines += [f"{show(fact)} :- {GUARD}({key})." for fact in group]
    return "\n".join(lines)


def ground(rules: Rules, facts: Iterable[Term] = (), guarded: Mapping[int, Iterable[Term]] | None = None) -> Program:
    """Each group of `guarded` facts holds only while its literal in `Program.guards` is assumed."""
    check_time("grounding")
    return Program(ground_here(rules.text + fact_text(facts, guarded)))


def ground_here(text: str) -> str:
    """The ground program in aspif, clingo's own exchange format. Cannot be interrupted."""
    with scratch_file() as path:
        control = clingo.Control(["--warn=none"])
        control.register_backend(clingo.BackendType.Aspif, str(path), replace=True)
        with control.backend() as backend:
            backend.add_rule([backend.add_atom()])  # atom 1 is TRUE
        control.add(text)
        control.ground([("base", [])])
        control.solve()  # solves nothing, the solver being replaced, but ends the program
        del control, backend  # closes the file
        return path.read_bytes().decode(errors="replace")
