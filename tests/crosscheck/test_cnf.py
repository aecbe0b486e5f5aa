from itertools import product

import pytest
from pysat.solvers import Glucose4

from pyreason.crosscheck.cnf import Formula, backbone, state_in
from pyreason.crosscheck.encoding import encode
from pyreason.games.reading import read_log
from tests.support import EXAMPLES, cases


def states(log):
    formula = encode(log)
    forced = backbone(formula.solver.solve, formula.cells.values())
    return None if forced is None else {cell: state_in(forced, variable) for cell, variable in formula.cells.items()}


def count_worlds(log):
    formula, count = encode(log), 0
    with Glucose4(bootstrap_with=formula.clauses) as solver:
        while solver.solve():
            solver.add_clause([-literal for literal in solver.get_model()[: len(formula.cells)] if literal > 0])
            count += 1
    return count


@pytest.mark.parametrize("size", range(1, 6))
def test_counters_allow_just_the_counts_in_range(size):
    for least, most in product(range(-1, size + 2), repeat=2):
        formula = Formula(("", str(variable)) for variable in range(size))
        formula.begin("")
        formula.count(list(formula.cells.values()), least, most)
        for signs in product((1, -1), repeat=size):
            found = formula.solver.solve([sign * variable for variable, sign in enumerate(signs, 1)])
            assert (found is not None) == (least <= signs.count(1) <= most)


def test_cells_are_numbered_as_by_the_c_solver():
    formula = encode(read_log((EXAMPLES / "ultimate-detective.log").read_text("utf-8")))
    numbers = [formula.cells[cell] for cell in [("envelope", "Mustard"), ("Ann", "Plum"), ("Cat", "Dining Room")]]
    assert numbers == [1, 23, 84]
    clauses = [clause for group in formula.groups if "hand of" in group.words for clause in group.clauses]
    assert min(abs(literal) for clause in clauses for literal in clause if abs(literal) > 84) == 148


@pytest.mark.parametrize(
    ("text", "worlds"),
    [
        ("game: planet-x", 4446),
        ("game: kripke-clue\nplayers: A, B, C\nme: A\nmy cards: Plum, Rope, Axe", 3 * 5 * 20),
    ],
)
def test_the_cnf_has_the_known_number_of_worlds(text, worlds):
    assert count_worlds(read_log(text)) == worlds


@pytest.mark.parametrize(
    ("game", "answer", "passed"),
    [
        ("clue", ": Dan shows", "Bob Cat"),
        ("clue", ": Bob unknown, Dan shows", "Cat"),
        ("clue", ": Bob shows, Dan unknown", ""),
        ("clue", ": Cat passes", "Bob Cat"),
        ("clue", ": Cat unknown, nobody shows", "Bob Dan"),
        ("clue", "", ""),
        ("clue\nanswers: everyone", ": Cat shows", "Bob Dan"),
        ("ultimate-detective", ": Bob yes", "Cat Dan"),
        ("ultimate-detective", ": Cat no", "Bob Cat"),
        ("ultimate-detective\nanswers: first", ": Cat yes", "Bob"),
        ("kripke-clue", ": nobody shows", "Bob"),
    ],
)
def test_who_must_have_passed(game, answer, passed):
    cards = "Plum, Rope" if game == "kripke-clue" else "Plum, Rope, Hall"
    found = states(read_log(f"game: {game}\nplayers: Ann, Bob, Cat, Dan\nAnn suggests {cards}{answer}"))
    assert [place for (place, item), state in found.items() if (item, state) == ("Rope", "no")] == passed.split()


KNOWN = [case for folder in ("clue", "planet-x", "sat") for case in cases(folder) if case.id != "pigeonhole"]


@pytest.mark.parametrize(("path", "known"), KNOWN)
def test_the_cnf_alone_gives_the_known_answers(path, known):
    expected = known["consistent"] and {
        (place, item): "yes" if count == known["worlds"] else "open" if count else "no"
        for place, counts in known["worlds_by_cell"].items()
        for item, count in counts.items()
    }
    assert states(read_log(path.read_text("utf-8"))) == (expected or None)
