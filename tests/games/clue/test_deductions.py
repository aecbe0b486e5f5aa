"""What entries prove, with the faults that other Clue programs are known for."""

from itertools import product

import pytest

import pyreason

FOUR = """game: clue
players: Ann, Bob, Cat, Dan
hands: 5, 3, 5, 5
me: Ann
my cards: Mustard, Candlestick, Dagger, Ballroom, Lounge
"""


def states(*entries, header=FOUR):
    cells = pyreason.loads(header + "\n".join(entries)).sheet().to_dict()["cells"]
    return {(cell["place"], cell["item"]): cell["state"] for cell in cells}


def ruled_out(entry, header=FOUR):
    return {place for (place, item), state in states(entry, header=header).items() if (item, state) == ("Rope", "no")}


@pytest.mark.parametrize(
    ("answers", "entry", "passed"),
    [
        ("first", "Ann suggests Plum, Rope, Hall", ""),
        ("first", "Ann suggests Plum, Rope, Hall: Dan shows", "Bob Cat"),
        ("first", "Cat suggests Plum, Rope, Hall: Bob shows", "Dan"),
        ("first", "Ann suggests Plum, Rope, Hall: Bob unknown, Dan shows", "Cat"),
        ("first", "Ann suggests Plum, Rope, Hall: Bob shows, Dan unknown", ""),
        ("first", "Bob suggests Plum, Rope, Hall: nobody shows", "Cat Dan"),
        ("first", "Bob suggests Plum, Rope, Hall: Cat unknown, nobody shows", "Dan"),
        ("first", "Ann suggests Plum, Rope, Hall: Cat passes", "Bob Cat"),
        ("first", "Ann asks Cat about Rope: no", "Cat"),
        ("everyone", "Ann suggests Plum, Rope, Hall: Bob shows", "Cat Dan"),
        ("everyone", "Ann suggests Plum, Rope, Hall: Bob shows, Dan unknown", "Cat"),
        ("everyone", "Ann suggests Plum, Rope, Hall: Cat passes", "Bob Cat"),
        ("next", "Ann suggests Plum, Rope, Hall: nobody shows", "Bob"),
    ],
)
def test_who_must_have_passed(answers, entry, passed):
    assert ruled_out(entry, f"{FOUR}answers: {answers}\n") == {"Ann", *passed.split()}


def test_a_card_is_never_in_two_hands():
    assert ruled_out("Bob has Rope") == {"Ann", "Cat", "Dan", "envelope"}
    assert pyreason.loads(FOUR + "Bob has Rope\nCat has Rope").sheet().to_dict()["conflict"] == [6, 7]


def test_a_hand_holds_no_more_than_its_size():
    assert states("Bob has Rope, Plum, Hall")["Bob", "Study"] == "no"
    assert not pyreason.loads(FOUR + "Bob has Rope, Plum, Hall, Study").sheet().consistent


def test_three_separate_refutations_fill_a_hand_of_three():
    named = ("Plum, Rope, Hall", "Green, Pipe, Study", "White, Wrench, Library")
    found = states(*(f"Ann suggests {cards}: Bob shows" for cards in named))
    possible = {item for (place, item), state in found.items() if place == "Bob" and state != "no"}
    assert possible == set(", ".join(named).split(", "))


def test_wrong_accusations_together_rule_out_a_card():
    known = "Cat has Pipe, Revolver, Kitchen, Conservatory\nDan has Library, Billiard Room, Dining Room"
    wrong = [f"Bob accuses Plum, {w}, {r}: wrong" for w, r in product(("Rope", "Wrench"), ("Hall", "Study"))]
    assert states(known, *wrong[:3])["envelope", "Plum"] == "open"
    assert states(known, *wrong)["envelope", "Plum"] == "no"


def test_a_wrong_accusation_rules_out_one_solution_and_no_card():
    accusation = "Bob accuses Plum, Rope, Hall: wrong"
    assert states(accusation) == states()
    before, after = (pyreason.loads(FOUR + entry).sheet().to_dict()["secrets"] for entry in ("", accusation))
    assert (before, after) == (5 * 4 * 7, 5 * 4 * 7 - 1)


def test_a_right_accusation_solves_the_game():
    result = pyreason.loads(FOUR + "Bob accuses Plum, Rope, Hall: right").sheet().to_dict()
    assert result["solutions"] == [{"solution": "Plum, Rope, Hall", "p": 1.0}]


def test_default_hand_sizes_reach_the_solver():
    header = "game: clue\nplayers: Ann, Bob, Cat, Dan\n"
    assert states("Bob has Plum, Rope, Hall, Study", header=header)["Bob", "Pipe"] == "open"
    assert states("Bob has Plum, Rope, Hall, Study, Green", header=header)["Bob", "Pipe"] == "no"
    both_long = ("Bob has Plum, Rope, Hall, Study, Green", "Cat has Pipe, White, Lounge, Kitchen, Dagger")
    assert states(*both_long, "Dan has Wrench, Peacock, Library, Ballroom", header=header)["Dan", "Mustard"] == "no"


def test_the_contracts_house_rule_changes_states_and_odds(tmp_path):
    (tmp_path / "house.lp").write_text(":- player(Player), not holds(Player, Card) : card(Card, weapon).")
    text = FOUR + "Bob has Rope"
    plain, house = (
        pyreason.loads(text, rules).sheet().to_frame().set_index(["place", "item"])
        for rules in ([], [tmp_path / "house.lp"])
    )
    assert (plain.state["Bob", "Pipe"], house.state["Bob", "Pipe"]) == ("open", "no")
    assert house.p["Cat", "Pipe"] == pytest.approx(1 / 3)
