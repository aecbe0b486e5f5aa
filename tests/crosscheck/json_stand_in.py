"""The sample solver, with the faults that its arguments name. It imports nothing from pyreason."""

import json
import os
import signal
import subprocess
import sys
import time
import zlib
from collections import Counter
from itertools import product
from pathlib import Path

from pysat.solvers import Minicard

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
from clue_solver import counts, solve

FAULTS = set(sys.argv[1:])


def odds(header, entries):
    """By listing every deal, so only for a small game."""
    cells = list(product(header["places"], header["items"]))
    with Minicard() as solver:
        for least, most, group in counts(header, entries):
            literals = [cells.index(cell) + 1 for cell in group]
            solver.add_atmost(literals, int(most))
            solver.add_atmost([-literal for literal in literals], len(literals) - least)
        deals = list(solver.enum_models())
    held = Counter(cells[literal - 1] for deal in deals for literal in deal if literal > 0)
    return {cell: held[cell] / len(deals) for cell in cells}


def reply_to(request):
    header, entries = request["header"], request["entries"]
    if "uncounted" in FAULTS:
        header["hands"] = {player: {"least": 0, "most": len(header["items"])} for player in header["hands"]}
    if "deaf" in FAULTS:
        entries = [entry for entry in entries if entry["type"] != "accusation"]
    proved = solve(header, entries)
    if proved is None:
        return {"consistent": False}
    cells = {cell: {"state": state} for cell, state in proved.items()}
    rare = "rare" in FAULTS and zlib.crc32(request["log"].encode()) % 50 == 0
    if "once" in FAULTS and not (mark := Path(os.environ["ONCE"])).exists():
        mark.touch()
        rare = True
    if rare or ("hasty" in FAULTS and any(entry.get("right") is False for entry in entries)):
        open_cells = [cell for cell in product(header["places"], header["items"]) if cell not in proved]
        cells |= {cell: {"state": "no"} for cell in open_cells[:1]}
    if FAULTS & {"odds", "off"}:
        for cell, p in odds(header, entries).items():
            cells.setdefault(cell, {})["p"] = p + 0.02 * ("off" in FAULTS and 0 < p < 0.9)
    return {"consistent": True, "cells": [{"place": cell[0], "item": cell[1]} | mark for cell, mark in cells.items()]}


def break_down():
    if "crash" in FAULTS:
        print("Assertion failed", file=sys.stderr, flush=True)
        os._exit(7)
    if "noise" in FAULTS:
        print("thinking...")
    if "hang" in FAULTS:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path(f"{os.environ['HANGING']}.part").write_text(f"{os.getpid()} {helper.pid}")
        Path(f"{os.environ['HANGING']}.part").replace(os.environ["HANGING"])
        time.sleep(600)


earlier = None
for line in sys.stdin:
    request = json.loads(line)
    if any(entry["type"] == "accusation" for entry in request["entries"]):
        break_down()
    reply = {"id": request["id"]} | reply_to(request)
    if "picky" in FAULTS and len(request["header"]["players"]) > 3:
        reply = {"id": request["id"], "skip": "only for three"}
    sent = earlier | {"id": request["id"]} if earlier and "stale" in FAULTS else reply
    print(json.dumps(earlier if earlier and "late" in FAULTS else sent), flush=True)
    earlier = reply
if "farewell" in FAULTS:
    print("Goodbye")
