"""Games that are one rule file, against oracles written in Python."""

import random
import shutil
from collections import Counter
from itertools import product

import clingo
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.engine.solving.cores import Prover
from pyreason.games.reading import read_log
from pyreason.model.entries import Turn, read_turn
from tests.support import ROOT, plain_worlds

GAMES = ROOT / "asp" / "examples"
COIN = "cell(coin, (heads; tails)). { holds(coin, Side) : cell(coin, Side) } = 1.\n"


def shipped_game(text):
    return read_log(text, folder=GAMES)


def own(write, rules, entries=""):
    write("own.lp", rules)
    return read_log(f"game: own.lp\n{entries}")


def odds(log):
    sheet = sheet_of(log)
    return sheet and {cell: pytest.approx(mark.p) for cell, mark in sheet.cells.items() if mark.state != "no"}


def shares(worlds):
    return {cell: count / len(worlds) for cell, count in Counter(cell for world in worlds for cell in world).items()}


def score(guess, code):
    right = sum(a == b for a, b in zip(guess, code, strict=True))
    return right, (Counter(guess) & Counter(code)).total() - right


@pytest.mark.parametrize(("pegs", "colours"), [(2, 3), (3, 5), (4, 6), (5, 4), (6, 3)])
def test_mastermind_keeps_the_codes_that_give_every_score(pegs, colours):
    draw = random.Random(pegs)
    codes = list(product(range(1, colours + 1), repeat=pegs))
    secret, guesses = draw.choice(codes), draw.sample(codes, 2)
    entries = "".join(f"guess{guess}: {score(guess, secret)}\n" for guess in guesses)
    log = shipped_game(f"game: mastermind.lp\nconst pegs: {pegs}\nCONST Colours: {colours}\n{entries}")
    left = [code for code in codes if all(score(guess, code) == score(guess, secret) for guess in guesses)]
    assert log.knowledge.worlds == len(left) == len(plain_worlds(log))
    assert odds(log) == shares([list(enumerate(code, 1)) for code in left])


def heat(last, hole, treasure):
    before, after = (abs(x - treasure[0]) + abs(y - treasure[1]) for x, y in (last, hole))
    return "found" if not after else "warmer" if after < before else "colder" if after > before else "same"


@pytest.mark.parametrize("seed", range(8))
def test_each_answer_is_held_to_the_entries_before_it(seed):
    draw, field = random.Random(seed), list(product(range(1, 7), repeat=2))
    treasure, holes = draw.choice(field), draw.choices(field, k=4)
    holes.append(holes[0])  # the same move again, with another answer
    legs = list(zip([(1, 1), *holes], holes, strict=False))
    unseen = draw.randrange(5)
    entries = [f"dig{leg[1]}" + f": {heat(*leg, treasure)}" * (at != unseen) for at, leg in enumerate(legs)]
    log = shipped_game("\n".join(["game: hot_and_cold.lp", *entries]))
    del legs[unseen]
    left = [square for square in field if all(heat(*leg, square) == heat(*leg, treasure) for leg in legs)]
    assert odds(log) == shares([[square] for square in left])
    assert len(plain_worlds(log)) == len(left)


def test_the_plain_predicates_are_for_the_next_move():
    log = shipped_game("game: hot_and_cold.lp\ndig(3,3): warmer\ndig(6,3): colder")
    program = log.game.setup.ground([*log.facts(), ("asked", ("dig", 6, 4))])
    assert len(program.facts("move", 1)) == 34
    assert (("dig", 6, 4), 5) in program.facts("cost", 2)
    assert set(program.atoms("answer", 2)) == {(("dig", 6, 4), word) for word in ("found", "warmer", "colder")}


def test_an_entry_that_is_switched_off_stays_in_the_history():
    log = shipped_game("game: hot_and_cold.lp\ndig(6,6): same\ndig(6,5): colder")
    prover, program = Prover(log.guarded_program), log.guarded_program
    possible = {cell for cell, literal in program.atoms("holds", 2).items() if prover.fits([3], [literal])}
    assert possible == {(x, 6) for x in range(1, 7)}


def test_a_move_that_is_repeated_chooses_its_answer_anew(write):
    rules = COIN + (
        "{ answer(M, (heads; tails)) } :- asked(M). :- asked(M), #count { A : answer(M, A) } != 1.\n"
        ":- answer(look, tails), holds(coin, heads).\n"
    )
    assert odds(own(write, rules, "look: heads\nlook: tails")) == {("coin", "tails"): 1}
    assert len(odds(own(write, rules, "look: heads\nlook: heads"))) == 2


def test_a_choice_that_no_move_asks_for_is_made_once(write):
    rules = COIN + (
        "{ liar } :- logged(_, _, _). told(S) :- holds(coin, S), not liar.\n"
        "told(S) :- cell(coin, S), not holds(coin, S), liar. answer(look, S) :- asked(look), told(S).\n"
    )
    assert odds(own(write, rules, "look: heads\nlook: heads"))
    assert odds(own(write, rules, "look: heads\nlook: tails")) is None


def test_rules_may_read_the_whole_log_themselves(write):
    rules = COIN + ":- logged(_, look, Side), not holds(coin, Side).\n"
    assert odds(own(write, rules, "look: tails")) == {("coin", "tails"): 1}


def test_a_step_reaches_pools_negated_atoms_and_a_variable_of_its_own_name(write):
    rules = COIN + (
        "-fresh(Step) :- logged(Step, look, _). said(a; b, c) :- -fresh(_).\n"
        "answer(look, again) :- asked(look), said(a), said(b, c).\n"
        "answer(look, Side) :- asked(look), not said(a), holds(coin, Side).\n"
    )
    assert odds(own(write, rules, "look: tails\nlook: again")) == {("coin", "tails"): 1}
    assert odds(own(write, rules, "look: again")) is None


def test_unseen_is_an_answer_like_any_other_when_it_is_typed(write):
    rules = COIN + "answer(look, seen) :- holds(coin, heads). answer(look, unseen) :- holds(coin, tails).\n"
    assert odds(own(write, rules, "look: unseen")) == {("coin", "tails"): 1}
    assert len(odds(own(write, rules, "look"))) == 2


def test_an_answer_in_parts_is_typed_in_the_order_of_its_parts(write):
    rules = "cell(1..2, (a; b)). { holds(P, (a; b)) } :- cell(P, a). :- cell(P, a), { holds(P, _) } != 1.\n"
    rules += "answer(look, Place, Item) :- asked(look), holds(Place, Item).\n"
    assert odds(own(write, rules, "look: b, a")) == {(1, "b"): 1, (2, "a"): 1}
    assert odds(own(write, rules, "look: b")) is None
    assert odds(own(write, rules, "look: b, a, a")) is None


def connected(squares):
    reached, edge = set(), [(1, 1)]
    while edge:
        x, y = edge.pop()
        if (x, y) in squares - reached:
            reached.add((x, y))
            edge += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return reached == squares != set()


def test_a_small_cave_is_counted_exactly():
    field = list(product((1, 2, 3), repeat=2))
    shapes = (
        {square for square, hollow in zip(field, bits, strict=True) if hollow} for bits in product((0, 1), repeat=9)
    )
    caves = [cave for cave in shapes if connected(cave) and (2, 2) not in cave]
    assert odds(shipped_game("game: cave.lp\nconst size: 3\ndrill(2,2): rock")) == shares(caves)


@pytest.mark.slow
def test_the_whole_cave_has_exact_states_and_odds_that_say_they_are_sampled(cli):
    sheet = cli("sheet", GAMES / "cave.log", "--json", "--time-limit", 600).json
    proved = {(cell["place"], cell["item"]): cell["state"] for cell in sheet["cells"] if cell["state"] != "open"}
    assert (sheet["exact"], sheet["worlds"]) == (False, None)
    assert proved == {("1", "1"): "yes", ("1", "2"): "yes", ("4", "4"): "yes", ("2", "1"): "no"}


@pytest.mark.parametrize(
    "entry",
    [
        "guess(1,1,2,2): (1,0)",
        "guess( 1, 1, 2, 2 ) : ( 1, 0 ).",
        "guess(1,1,2,2):1,0",
        "guess（1，1，2，2）：(1,\xa00)",
    ],
)
def test_spacing_and_marks_make_no_difference(entry):
    assert read_turn(entry) == Turn(("guess", 1, 1, 2, 2), ("", 1, 0))


def test_a_colon_in_a_string_does_not_end_the_move():
    assert read_turn('say("a:  b"): “c”').answer == '"c"'
    assert read_turn('say("a:  b"): c') == Turn(("say", '"a:  b"'), "c")


@given(st.text(alphabet='ab(),:."\\ 1-X_“%', max_size=14) | st.text(max_size=8))
def test_any_entry_is_refused_or_written_back_as_itself(text):
    try:
        turn = read_turn(text)
    except pyreason.LogError:
        return
    assert read_turn(str(turn)) == turn


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("guess(1,1,2,7): (1,0)", "the nearest are guess(1,1,2,"),
        ("guess(1,1,2): (1,0)", "unknown move"),
        ("Guess(1,1,2,2): (1,0)", "letter case counts"),
        ("guess(1,1,2,1+1): (1,0)", "expected a move"),
        ("guess(1,1,2,1..2): (1,0)", "expected a move"),
        ("guess(1,1,2,2): a). b(", "expected an answer"),
        ("guess(1,1,2,2): 1),(0", "expected an answer"),
        ("guess(1,1,2,2): (pegs,0)", "#const"),
        ("guess(1,1,2,2): 99999999999", "32-bit"),
        ("const peg: 5", "the nearest is pegs"),
        ("const pegs: 2+", "expected a number"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(lines, cause):
    with pytest.raises(pyreason.LogError) as refusal:
        shipped_game(f"game: mastermind.lp\n{lines}")
    assert refusal.value.line == 2
    assert cause in str(refusal.value)


def test_moves_that_depend_on_the_log_are_checked_only_for_their_form():
    assert len(shipped_game("game: hot_and_cold.lp\ndig(2,2)\ndig(2,2)").entries) == 2
    with pytest.raises(pyreason.LogError, match=r"the nearest are dig\(2,2\)"):
        shipped_game("game: hot_and_cold.lp\ndog(2,2)")


@pytest.mark.parametrize(
    ("rules", "entry", "cause"),
    [
        ("", "", "must define cell(Place, Item)"),
        ("cell(1, 2). holds(1, 2, 3).", "", "they have only holds/3"),
        ("cell(1, 2). holds(1).", "", "they have only holds/1"),
        ("cell(1, X) :- nothing(X). holds(1, 2).", "", "the sheet is empty"),
        (COIN, "look: heads", "defines no answer"),
        (COIN + "move(look). cost(look, dear).", "", "a cost is a number"),
        (COIN + "weight(odd, 1, 0).", "", "needs numbers"),
        (COIN + "n(0, z). n(N + 1, f(X)) :- n(N, X), N < 120. secret(X) :- n(120, X).", "", "nested too deeply"),
    ],
)
def test_ill_formed_rules_end_in_a_message(cli, write, rules, entry, cause):
    write("own.lp", rules)
    run = cli("sheet", write("own.log", f"game: own.lp\n{entry}"))
    assert run.status == 2
    assert cause in run.err


@pytest.mark.parametrize(
    "extra",
    [
        "",
        "move. move(1, 2). cost(1). answer(1). secret(1, 2). detail. weight(1, 2).",
        "move(look).",
        "move(look). answer(look, S) :- asked(look), holds(coin, S). cost(look, 0).",
        'holds(stray, "<b>[bold]"). cell("a\\nb", ()). cell(#sup, -x). secret(-f((1,))).',
        "secret(X) :- nothing(X).",
        ":- cell(_, _).",
    ],
)
@pytest.mark.parametrize("question", [("sheet",), ("why", "coin", "heads"), ("advise",)])
def test_odd_rules_never_crash_a_question(cli, write, extra, question):
    write("own.lp", COIN + extra)
    run = cli(question[0], write("own.log", "game: own.lp"), *question[1:])
    assert run.out if run.status in (0, 1) else (run.status, run.err[:10]) == (2, "pyreason: ")


def test_half_a_character_is_refused(write):
    with pytest.raises(pyreason.LogError, match="half of a character"):
        sheet_of(own(write, COIN + "answer(look, heads).", 'look: "\ud800"'))


def test_an_exported_log_runs_in_plain_clingo(cli):
    control = clingo.Control(["0", "--project=show"])
    control.add(cli("export", GAMES / "hot_and_cold.log", "--to", "lp").out)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        assert sum(1 for _ in models) == 7


def test_names_are_terms_as_clingo_prints_them(write):
    log = own(write, 'cell((1, 2), (a; "A"; "a b")). { holds(P, I) } :- cell(P, I).')
    cells = sheet_of(log).cells
    assert {(mark.place, mark.item) for mark in cells.values()} == {("(1,2)", item) for item in ("a", '"A"', '"a b"')}
    assert [log.game.find_cell("(1, 2)", item, list(cells))[1] for item in ("a", "A", '"a b"')] == ["a", '"A"', '"a b"']


def test_the_game_is_found_beside_its_log_and_nowhere_else(cli, write, tmp_path):
    shutil.copy(GAMES / "mastermind.lp", tmp_path)
    assert pyreason.load(write("a.log", "game: mastermind.lp")).sheet().to_dict()["worlds"] == 1296
    assert "there is no rule file" in cli("sheet", write("deeper/a.log", "game: mastermind.lp")).err
    assert "outside the log's folder" in cli("sheet", write("deeper/a.log", "game: ../mastermind.lp")).err
