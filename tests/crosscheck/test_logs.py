"""`crosscheck LOG`, and the campaign of random positions."""

from collections import Counter

import pytest
from pysat.solvers import Glucose4

from pyreason.api import log_from_file
from pyreason.crosscheck.findings import Findings
from pyreason.crosscheck.judge import Judge, check_every_turn
from pyreason.crosscheck.positions import Positions
from pyreason.engine.counting.counted import Counted
from pyreason.engine.knowledge import Tally
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.crosscheck.proofs import assert_proved, fits
from tests.support import CASES, EXAMPLES, needs_cases

CLUE = EXAMPLES / "clue.log"
CLUE_FAMILY = ("clue", "ultimate-detective", "master-detective", "kripke-clue", "generalized-clue")
WRONG_ACCUSATION = ":- logged(_, accuse(_, Cards), wrong), holds(envelope, Card) : names(Cards, Card)."


@pytest.mark.parametrize("name", [*CLUE_FAMILY, "two-player", "planet-x"])
def test_the_examples_agree(cli, name):
    run = cli("crosscheck", EXAMPLES / f"{name}.log", "--json")
    cells = cli("sheet", EXAMPLES / f"{name}.log", "--json").json["cells"]
    assert (run.status, run.json["agree"], run.json["checked"], run.json["differences"]) == (0, True, len(cells), [])


def test_every_turn_checks_the_header_and_each_entry(cli):
    found = cli("crosscheck", CLUE, "--every-turn", "--json").json
    assert (found["agree"], found["positions"], found["checked"]) == (True, 13, 13 * 105)
    cells = cli("sheet", CLUE, "--json").json["cells"]
    assert found["turns"][-1]["proved"] == sum(cell["state"] != "open" for cell in cells) > found["turns"][0]["proved"]


@pytest.mark.parametrize("name", ["ultimate-detective", "planet-x"])
def test_a_cnf_that_is_carried_from_turn_to_turn_finds_what_a_fresh_one_does(name):
    log = log_from_file(str(EXAMPLES / f"{name}.log"), RuleOptions())
    check_every_turn(log, findings := Findings(""))
    fresh = (Judge(log.keeping(log.entries[:taken]), Findings("")) for taken in range(len(log.entries) + 1))
    assert [turn["by_depth"] for turn in findings.turns] == [Counter(judge.depths.values()) for judge in fresh]
    assert findings.outcome == "agree"


def test_a_dropped_rule_is_caught_and_named(cli, edited_asp):
    asp = edited_asp("clue/deal.lp", ":- card(Card, _), #count { Place : holds(Place, Card) } != 1.")
    run = cli("crosscheck", CLUE, "--asp", asp, "--json")
    assert (run.status, run.json["agree"]) == (1, False)
    first = run.json["differences"][0]
    assert (first["kind"], first["ours"], first["theirs"]) == ("unsound", "open", "no")
    assert first["item"] in first["deal"][first["place"]]
    assert first["note"].endswith("each card is in exactly one place")


def test_an_added_rule_is_caught_with_a_deal_that_it_forbids(cli, tmp_path):
    (tmp_path / "house.lp").write_text(":- holds(envelope, plum).")
    found = cli("crosscheck", CLUE, "--rules", tmp_path / "house.lp", "--json").json
    [difference] = [each for each in found["differences"] if (each["place"], each["item"]) == ("envelope", "Plum")]
    assert (difference["kind"], difference["lines"]) == ("missed", [])
    assert "Plum" in difference["their_deal"]["envelope"]
    assert fits(log_from_file(str(CLUE), RuleOptions()), difference["their_deal"])


def test_who_answers_does_not_come_from_the_rule_files(cli, edited_asp):
    asp = edited_asp("clue/classic.lp", "default_answering(first)", "default_answering(everyone)")
    text = "game: clue\nplayers: Ann, Bob, Cat\nAnn has Hall\nAnn suggests Plum, Rope, Hall: Bob shows"
    found = cli("crosscheck", "-", "--asp", asp, "--every-turn", "--json", stdin=text).json["differences"]
    assert [(each["line"], each["place"], each["item"]) for each in found] == [(4, "Cat", "Plum"), (4, "Cat", "Rope")]
    assert_proved(read_log(text, options=RuleOptions.of(None, asp)), found[0])


def test_the_deck_does_not_come_from_the_rule_files(cli, edited_asp):
    asp = edited_asp("clue/decks.lp", '"Scarlett", "White")).', '"Scarlett", "Brown")).')
    found = cli("crosscheck", "-", "--asp", asp, "--json", stdin="game: clue\nplayers: Ann, Bob, Cat").json
    assert {(each["item"], each["ours"]) for each in found["differences"]} == {("Brown", "open"), ("White", "no")}


def test_a_rule_dropped_from_planet_x_is_caught(cli, edited_asp):
    rule = ":- holds(Sector, comet), not comet_sector(Sector)."
    run = cli("crosscheck", "-", "--asp", edited_asp("planet_x/objects.lp", rule), stdin="game: planet-x")
    assert run.status == 1
    assert "Unsound: sector 1 holds comet?" in run.out
    assert "comets are only in prime sectors" in run.out


def test_a_contradiction_that_both_find_is_agreement(cli, edited_asp):
    text = "game: kripke-clue\nplayers: Ann, Bob\nenvelope has Plum, Rope\nBob accuses Plum, Rope: wrong"
    run = cli("crosscheck", "-", "--json", stdin=text)
    assert (run.status, run.json["agree"], run.json["contradiction"]) == (1, True, True)
    run = cli("crosscheck", "-", "--json", "--asp", edited_asp("clue/evidence.lp", WRONG_ACCUSATION), stdin=text)
    [difference] = run.json["differences"]
    assert (difference["ours"], difference["theirs"]) == ("consistent", "contradiction")
    assert "line 4" in difference["note"]


def test_a_fault_in_the_exact_counts_is_reported_loudly(cli, monkeypatch):
    monkeypatch.setattr(Counted, "tally", lambda self, literals: [Tally("open", 0.5, 1)] * len(literals))
    run = cli("crosscheck", CLUE)
    assert run.status == 1
    assert "A FAULT IN PYREASON" in run.out


def pigeonhole(hands):
    """Three hands that must come from the same few cards, so that nobody else holds those."""
    header = f"game: generalized-clue\nplayers: A, B, C, D, E, F\nhands: {hands}\nhidden: 1\n"
    return header + "\n".join(f"{player} lacks {3 * hands + 1}-{6 * hands + 1}" for player in "ABC")


def test_the_counts_decide_what_clingo_leaves(cli, monkeypatch):
    monkeypatch.setattr("pyreason.crosscheck.judge._CONFLICTS", 5)
    found = cli("crosscheck", "-", "--json", stdin=pigeonhole(2)).json
    assert (found["agree"], found["left_to_counts"], found["checked"]) == (True, 1, 91)


@pytest.mark.slow
@needs_cases
def test_the_outside_pigeonhole_agrees(cli):
    found = cli("crosscheck", CASES / "clue" / "pigeonhole.log", "--time-limit", 600, "--json").json
    assert (found["agree"], found["checked"]) == (True, 330)


def test_what_the_sat_solver_cannot_finish_is_undecided(cli, monkeypatch, time_is_up):
    attempts = set()
    monkeypatch.setattr(
        Glucose4, "solve_limited", lambda solver, *_, **__: attempts.add(solver)
    )  # which decides nothing
    time_is_up(lambda: attempts)
    run = cli("crosscheck", "-", "--json", "--time-limit", 2, stdin=pigeonhole(5))
    assert (run.status, run.json["agree"], run.json["undecided"], run.json["differences"]) == (3, False, True, [])
    assert "undecided: the time limit of 2 s was reached" in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a LOG"),
        (["--sheet", CLUE], "can only go with a LOG"),
        ([CLUE, "--random", 1], "cannot go with a LOG"),
        ([CLUE, "--seed", 1], "only go with --random"),
        (["--random", 1, "--game", "werewolf", "--positions", "counting"], "only random or contradiction"),
        (["--random", 1, "--game", "clue", "--players", 9], "dealt here for 2, 3, 4, 5 or 6 players"),
        (["--random", 1, "--protocol", "json"], "only go with --solver"),
        (["--random", 1, "--corpus", "a", "--solver", "b"], "cannot go with --solver"),
        ([CLUE, "--advice"], "needs a transcript"),
        (["--random", 1, "--solver", "no-such-solver"], "not a program"),
        (["--random", 1, "--solver", ""], "not a program"),
        (["-", "--sheet", "-"], "only one file"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    run = cli("crosscheck", *arguments)
    assert run.status == 2
    assert cause in run.err


def test_random_positions_agree(cli, tmp_path):
    games = [word for game in CLUE_FAMILY for word in ("--game", game)]
    run = cli("crosscheck", "--random", 16, *games, "--seed", 2, "--out", tmp_path / "out", "--json")
    assert (run.status, run.json["agree"], run.json["positions"]) == (0, True, 16)
    assert {row["group"] for row in run.json["rows"] if row["checked"]} == set(CLUE_FAMILY)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_hundreds_of_positions_of_every_game_agree(cli, tmp_path):
    run = cli("crosscheck", "--random", 360, "--seed", 3, "--time-limit", 600, "--out", tmp_path, "--json")
    assert (run.json["failures"], run.json["positions"], len({row["group"] for row in run.json["rows"]})) == (
        [],
        360,
        6,
    )


@pytest.mark.slow
def test_workers_change_nothing(cli):
    runs = [cli("crosscheck", "--random", 20, "--game", "clue", "--workers", count).out for count in (1, 2)]
    assert runs[0] == runs[1]
    assert runs[0].startswith("Agree")


def test_an_interrupted_campaign_reports_what_it_has(cli, monkeypatch):
    def lines(self, trial, whole=Positions.lines):
        if trial.number == 3:
            raise KeyboardInterrupt
        return whole(self, trial)

    monkeypatch.setattr(Positions, "lines", lines)
    run = cli("crosscheck", "--random", 9, "--game", "kripke-clue", "--json")
    assert (run.status, run.json["agree"], run.json["positions"]) == (130, False, 2)


def test_a_seed_fixes_each_position():
    one, other = (Positions(RuleOptions(), seed=seed) for seed in (1, 2))
    for trial in map(one.blank, range(1, 7)):
        assert one.lines(trial) == one.lines(trial) != other.lines(trial)


def test_a_disagreement_is_shrunk_and_saved(cli, edited_asp, tmp_path, monkeypatch):
    monkeypatch.setattr("pyreason.crosscheck.campaign.MOST_SAVED", 1)
    asp = edited_asp(
        "clue/evidence.lp", ":- question(Step, _, Cards), passed(Step, Player), not may_pass(Player, Cards)."
    )
    run = cli("crosscheck", "--random", 3, "--game", "kripke-clue", "--asp", asp, "--out", tmp_path / "out", "--json")
    [failure] = run.json["failures"]
    assert (run.status, run.json["agree"]) == (1, False)
    assert " suggests " in failure["log"][-1]
    assert [line for line in failure["log"] if not line.partition(":")[0].islower()] == failure["log"][-1:]
    assert cli("crosscheck", *failure["files"], "--asp", asp).status == 1
    assert cli("crosscheck", *failure["files"]).status == 0


def test_a_position_that_edited_rules_refuse_is_a_disagreement(cli, edited_asp, tmp_path):
    asp = edited_asp("clue/kripke.lp", "player_range(2, 6)", "player_range(2, 2)")
    (tmp_path / "taken").touch()
    run = cli("crosscheck", "--random", 1, "--game", "kripke-clue", "--asp", asp, "--out", tmp_path / "taken")
    assert run.status == 1
    assert "the rule files refuse line 2" in run.out
    assert "could not be saved" in run.out
