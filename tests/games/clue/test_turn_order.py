import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.clue.events import Reply
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.play.turn import turn_of
from pyreason.views.sheet import drawing_of
from pyreason.views.terminal import as_text

CLUE = "game: clue\nplayers: Ann, Bob, Cat\n"
KRIPKE = CLUE.replace("clue", "kripke-clue")
NUMBERED = CLUE.replace("clue", "generalized-clue") + "hands: 2\nhidden: 1\n"
ANN = "Ann suggests Plum, Rope, Hall: Bob shows\n"
ROPE = "losing(suggest(P, Cards)) :- asked(suggest(P, Cards)), names(Cards, rope)."


@pytest.fixture
def house(tmp_path):
    def write(text):
        (tmp_path / "house.lp").write_text(text)
        return tmp_path / "house.lp"

    return write


@pytest.mark.parametrize(
    ("text", "player"),
    [
        (CLUE, "Ann"),
        (CLUE + ANN + "Cat has Pipe", "Bob"),
        (CLUE + "Bob accuses Plum, Pipe, Hall: wrong\n" + ANN, "Cat"),
        (CLUE + "Bob accuses Plum, Pipe, Hall\n" + ANN, "Bob"),
        (CLUE + ANN + "Bob accuses Plum, Pipe, Hall: right", None),
        (KRIPKE + "Ann suggests Plum, Rope: Bob shows\nCat accuses Plum, Axe: wrong", "Bob"),
        (NUMBERED + "Bob guesses 1: right\nAnn asks Cat about 2: no", "Cat"),
    ],
)
def test_whose_turn(text, player):
    assert turn_of(read_log(text)).player == player


@pytest.mark.parametrize(
    ("rule", "player"),
    [
        (ROPE, "Bob"),
        ("losing(Move) :- asked(Move), logged(_, Move, _).", "Ann"),
        ("winning(Move) :- answer(Move, nobody).", None),
        ("next_turn(cat) :- logged(_, suggest(cat, _), nobody).", "Cat"),
    ],
)
def test_house_rules_decide_whose_turn_it_is(house, rule, player):
    text = CLUE + ANN + "Cat suggests Green, Pipe, Study: nobody shows"
    assert turn_of(read_log(text, options=RuleOptions.of(house(rule), None))).player == player


def test_who_answers():
    def who_answers(log, *arguments):
        return log.game.table.order.waiting(*arguments)

    first, everyone = read_log(CLUE), read_log(CLUE + "answers: everyone")
    assert who_answers(first, "Bob") == ("Cat", "Ann")
    assert who_answers(first, "Bob", [Reply("Cat", "passes")]) == ("Ann",)
    assert who_answers(first, "Bob", [Reply("Cat", "shows")]) == ()
    assert who_answers(everyone, "Bob", [Reply("Cat", "shows")]) == ("Ann",)
    assert who_answers(read_log(KRIPKE), "Cat") == ("Ann",)


def test_advice_gives_the_odds_of_winning_and_losing(house):
    text = KRIPKE + "me: Ann\nmy cards: Plum, Pipe, Axe\n"
    ranked = pyreason.loads(text, house(ROPE)).advise(top=28).to_dict()["moves"]
    assert [("Rope" in move["move"], move["p_lose"]) for move in ranked] == [(False, 0)] * 24 + [(True, 1)] * 4
    out = pyreason.loads(text + "Ann suggests Green, Rope: Bob passes", house(ROPE)).advise().to_dict()
    assert (out["moves"], out["notes"]) == ([], ["Ann has lost by a house rule, and makes no more moves."])
    rule = "winning(suggest(P, Cards)) :- asked(suggest(P, Cards)), names(Cards, green), holds(envelope, green)."
    assert pyreason.loads(text, house(rule)).advise().to_dict()["moves"][0]["p_win"] == pytest.approx(1 / 3)
    [accusation] = pyreason.loads(text + "envelope has Green, Rope").advise().to_dict()["moves"]
    assert (accusation["p_win"], accusation["p_lose"]) == (1, 0)


def test_a_yes_is_marked_until_it_is_explained():
    def marked(text):
        return [(cell["place"], cell["item"]) for cell in pyreason.loads(text).sheet().to_dict()["unexplained"]]

    assert marked(CLUE + ANN) == [("Bob", "Plum"), ("Bob", "Rope"), ("Bob", "Hall")]
    assert marked(CLUE + ANN + "Cat has Rope") == [("Bob", "Plum"), ("Bob", "Hall")]
    assert marked(CLUE + ANN + "Bob has Rope") == []
    assert as_text(drawing_of(sheet_of(read_log(CLUE + ANN)))).count("?") == 3 + 1


def test_six_players_fit_80_by_24():
    text = f"game: clue\nplayers: Ann, Bob, Cat, Dan, [bold]Evangeline, 李雷李雷李雷\n{ANN}Cat has Pipe"
    sheet = sheet_of(read_log(text))
    (grid,) = drawing_of(sheet, {("cat", "pipe")}).grids
    grid.compact = True
    lines = as_text(grid, 80).splitlines()
    assert len(lines) == 22
    assert max(map(len, lines)) <= 80
    assert lines[0].split()[3:] == ["Dan", "[bold]Evangeline", "李雷李雷李雷", "envelope"]
    assert lines[9].split() == ["Pipe", "-", "-", "*YES", "-", "-", "-", "-"]
