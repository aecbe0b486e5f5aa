"""A small DPLL solver for DIMACS files, with the fault that its first argument names. It imports nothing of ours."""

import os
import sys

fault, path = sys.argv[1:3]
with open(path) as file:  # noqa: PTH123 (importing pathlib would take longer than solving)
    rows = [line.split() for line in file if line[0] != "c"]
variables, clauses = int(rows[0][2]), [[int(word) for word in row[:-1]] for row in rows[1:]]
if fault.startswith("drops") and clauses:
    del clauses[{"drops-first": 0, "drops-last": -1, "drops-middle": len(clauses) // 2}[fault]]
containing, conflicts = {}, 0
for clause in clauses:
    for literal in clause:
        containing.setdefault(literal, []).append(clause)


def propagated(true, queue):
    true = set(true)
    for literal in queue:
        if -literal in true:
            return None
        if literal not in true:
            true.add(literal)
            for clause in filter(true.isdisjoint, containing.get(-literal, ())):
                left = [each for each in clause if -each not in true]
                if not left:
                    return None
                queue += left if len(left) == 1 else ()
    return true


def search(true, queue, start=0):
    global conflicts
    if (true := propagated(true, queue)) is None:
        conflicts += 1
        if fault.startswith("gives-up") and conflicts > 3:
            answer("UNKNOWN" if fault == "gives-up" else "UNSATISFIABLE")
        return None
    for variable in range(start + 1, variables + 1):
        if variable not in true and -variable not in true and (variable in containing or -variable in containing):
            model = search(true, [variable], variable)
            return model if model is not None or fault == "no-backtracking" else search(true, [-variable], variable)
    return true


def answer(verdict, model=None):
    print("c a remark that says UNSAT", f"s {verdict}", sep="\n")
    if model is not None:
        print("v", *sorted(model, key=abs), 0)
    sys.stdout.flush()
    os._exit({"SATISFIABLE": 10, "UNSATISFIABLE": 20}.get(verdict, 0))


sys.setrecursionlimit(100_000)
model = search((), [clause[0] for clause in clauses if len(clause) == 1]) if all(clauses) else None
if model and fault == "wrong-literal":
    last = max(model, key=abs)
    model ^= {last, -last}
answer("UNSATISFIABLE" if model is None else "SATISFIABLE", model)
