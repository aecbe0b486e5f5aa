"""How many positions it takes to catch a Clue solver that has one fault: all kinds of position, against random ones.

Each is the sample solver with the fault planted, and is caught where its reply differs from the sample's.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from pysat.card import CardEnc
from pysat.solvers import Minisat22

from benchmarks.measure import Figure
from examples.clue_solver import counts, solve
from pyreason.crosscheck.findings import STYLES
from pyreason.crosscheck.json_protocol import request_for
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import Positions
from pyreason.games.rule_files import RuleOptions

POSITIONS, SEED = 600, 102
Data = dict[str, Any]


def with_hands(change: Callable[[int, Data], Data]) -> Callable[[Data, list[Data]], object]:
    def faulty(header: Data, entries: list[Data]) -> object:
        hands = {player: change(seat, hand) for seat, (player, hand) in enumerate(header["hands"].items())}
        least = {player: hand["least"] for player, hand in hands.items()} | {
            header["me"]: len(header["my_cards"] or ())
        }
        elsewhere = len(header["categories"]) + len(header["face_up"]) + header["face_down"]
        # Hands that need more cards than there are make a pigeonhole, which would take the sample solver minutes.
        fits = sum(least.values()) + elsewhere <= len(header["items"])
        return solve(header | {"hands": hands}, entries) if fits else None

    return faulty


def forgets_accusations(header: Data, entries: list[Data]) -> object:
    wrong = [entry for entry in entries if entry.get("right") is False]
    return solve(header, [entry for entry in entries if entry not in wrong[:-1]])


def without_search(suppose: bool) -> Callable[[Data, list[Data]], object]:
    def faulty(header: Data, entries: list[Data]) -> object:
        cells = {cell: number for number, cell in enumerate(product(header["places"], header["items"]), 1)}
        known = [top := len(cells) + 1]  # a switch, since the solver reports only what follows from an assumption
        with Minisat22() as solver:
            for least, most, group in counts(header, entries):
                literals = [cells[cell] for cell in group]
                for bound, signed in ((int(most), literals), (len(literals) - least, [-each for each in literals])):
                    encoded = CardEnc.atmost(signed, bound, top_id=top)
                    top = max(top, encoded.nv)
                    solver.append_formula([-known[0], *clause] for clause in encoded.clauses)
            while (found := solver.propagate(known))[0]:
                true = {*found[1], *known}
                undecided = [
                    sign * each for each in cells.values() if true.isdisjoint((each, -each)) for sign in (1, -1)
                ]
                failed = [-each for each in undecided if suppose and not solver.propagate([*known, each])[0]]
                if not failed:
                    proved = {cell: each for cell, each in cells.items() if each not in undecided}
                    return {cell: "yes" if each in true else "no" for cell, each in proved.items()}
                known += failed
        return None

    return faulty


FAULTS = {
    "never supposes": without_search(suppose=False),
    "supposes, but never counts or takes cases": without_search(suppose=True),
    "keeps only the last wrong accusation": forgets_accusations,
    "ignores the sizes of hands": with_hands(lambda seat, hand: {"least": 0, "most": 21}),
    "gives the first seat a larger hand if none is stated": with_hands(
        lambda seat, hand: hand if seat else hand | {"least": hand["most"]}
    ),
    "never reports a contradiction": lambda header, entries: solve(header, entries) or {},
}


def positions_a_catch(styles: Sequence[str]) -> dict[str, float]:
    plan, caught = Positions(RuleOptions(), seed=SEED, game=["clue"], positions=styles), dict.fromkeys(FAULTS, 0)
    for number in range(1, POSITIONS + 1):
        trial = plan.blank(number)
        judge = Judge(plan.read(trial, plan.lines(trial)), trial)
        request = json.loads(json.dumps(request_for(judge, trial)))
        right = solve(request["header"], request["entries"])
        for name, faulty in FAULTS.items():
            caught[name] += faulty(request["header"], request["entries"]) != right
    return {name: POSITIONS / count if count else float("inf") for name, count in caught.items()}


def run() -> Iterator[Figure]:
    ours, baseline = positions_a_catch(STYLES), positions_a_catch(["random"])
    return (Figure(name, ours[name], min(baseline[name], POSITIONS), "under 1x", "positions") for name in FAULTS)
