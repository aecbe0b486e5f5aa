"""A complete solver for the Clue family that speaks pyreason's protocol. Copy it, and put your own in `solve`.

pyreason crosscheck --random 200 --solver "python examples/clue_solver.py" --protocol json
"""

import json
import sys
from itertools import product

from pysat.solvers import Minicard


def counts(header, entries):
    """All that is known, as (least, most, cells): so many of these (place, card) pairs hold."""
    cards, table = header["items"], len(header["face_up"]) + header["face_down"]
    yield from ((1, 1, product(header["places"], [card])) for card in cards)
    yield from (
        (header["hidden"], header["hidden"], product(["envelope"], part)) for part in header["categories"].values()
    )
    yield from ((hand["least"], hand["most"], product([player], cards)) for player, hand in header["hands"].items())
    if table:
        yield table, table, product(["table"], cards)
    yield from ((1, 1, [("table", card)]) for card in header["face_up"])
    if mine := header["my_cards"]:
        yield from ((card in mine, card in mine, [(header["me"], card)]) for card in cards)
    for entry in entries:
        named = entry.get("cards", [])
        for reply in entry.get("replies", []):
            if reply["kind"] == "passes":
                yield 0, 0, product([reply["player"]], named)
            elif reply["kind"] == "shows":
                yield 1, len(named), product([reply["player"]], [reply["card"]] if reply["card"] else named)
        if entry["type"] == "holding":
            yield from ((entry["has"], entry["has"], [(entry["place"], card)]) for card in named)
        elif entry["type"] == "accusation" and entry["right"] is not None:
            least, most = (len(named), len(named)) if entry["right"] else (0, len(named) - 1)
            yield least, most, product(["envelope"], named)


def solve(header, entries):
    """The cells that are proved, or None if the entries contradict each other."""
    variables = {cell: number for number, cell in enumerate(product(header["places"], header["items"]), 1)}
    with Minicard() as solver:
        for least, most, cells in counts(header, entries):
            literals = [variables[cell] for cell in cells]
            solver.add_atmost(literals, int(most))
            solver.add_atmost([-literal for literal in literals], len(literals) - least)
        if not solver.solve():
            return None
        forced = set(solver.get_model())
        for literal in sorted(forced):
            if literal in forced and solver.solve([-literal]):
                forced &= set(solver.get_model())
    states = {literal: "yes" if literal > 0 else "no" for literal in forced}
    return {cell: state for cell, number in variables.items() if (state := states.get(number) or states.get(-number))}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        proved = solve(request["header"], request["entries"])
        cells = [{"place": place, "item": item, "state": state} for (place, item), state in (proved or {}).items()]
        print(json.dumps({"id": request["id"], "consistent": proved is not None, "cells": cells}), flush=True)
