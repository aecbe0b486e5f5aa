from math import log2

import pandas as pd
import pytest

from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.reports.studies import game_review_findings as findings
from pyreason.reports.studies.game_review import Review, open_log
from pyreason.views.charts.output import chart_spec
from tests.support import EXAMPLES, ROOT

HEADER = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Axe, Rope\n"
SOLVED = f"""{HEADER}\
Ann suggests Green, Axe: Bob passes
Bob has Mustard, Dagger
Cat has Plum, Pipe, Wrench
Ann suggests Green, Revolver: Bob shows Revolver
Bob suggests Green, Axe: Cat passes
"""


def test_a_review_finds_when_the_secret_was_known_and_the_wasted_move():
    review = Review(read_log(SOLVED))
    assert review.timeline()["solutions"].tolist() == [15, 15, 8, 2, 1, 1]
    assert review.stops[0].bits == pytest.approx(log2(15))
    assert review.solved_after == 4
    assert "after entry 4 of 5:** Scarlett, Candlestick" in findings.verdict(review)
    wasted, last = review.moves().to_dict("records")
    assert (wasted["entry"], last["entry"]) == (1, 4)
    assert wasted["score"] < wasted["best score"]
    assert last["score"] == pytest.approx(last["best score"])


def test_a_review_stops_at_a_contradiction():
    review = Review(read_log(f"{HEADER}Bob has Plum\nBob has Pipe\nCat has Plum\nCat has Wrench\n"))
    assert review.length == 2
    assert "lines 5 and 7 cannot all be true" in findings.verdict(review)


def test_a_long_log_is_sampled_but_its_solving_entry_is_exact(monkeypatch):
    monkeypatch.setattr("pyreason.reports.studies.game_review.MOST_STOPS", 2)
    review = Review(read_log(SOLVED + "Bob lacks Axe\n" * 11))
    assert review.timeline()["entry"].tolist() == [0, 4, 8, 16]


@pytest.mark.parametrize(("made", "best"), [(1.0, 2.0), (3.0, 2.0)])
def test_a_gap_counts_whichever_way_the_score_runs(monkeypatch, made, best):
    moves = pd.DataFrame({"entry": [1, 2], "score": [best, made], "best": "x", "best score": best})
    monkeypatch.setattr(Review, "moves", lambda review: moves)
    assert "1 came within 2% of the adviser's best. The widest gap was at entry 2" in findings.better_moves(
        Review(None)
    )


def worded(review):
    for chart in (findings.narrowing_chart, findings.odds_chart):
        assert chart_spec(chart(review))["datasets"]
    parts = (findings.subject, findings.verdict, findings.turning_point, findings.lead, findings.about_advice)
    return " ".join(part(review) for part in (*parts, findings.better_moves))


def test_a_log_without_entries_has_a_review():
    assert "cannot be known yet" in worded(Review(read_log(HEADER)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        *(EXAMPLES / f"{name}.log" for name in ("generalized-clue", "ultimate-detective", "planet-x", "werewolf")),
        ROOT / "asp" / "examples" / "mastermind.log",
    ],
    ids=lambda path: path.stem,
)
def test_every_kind_of_game_has_a_review(path):
    review = Review(open_log(str(path), 0, RuleOptions()))
    assert "no advice" not in worded(review)
    assert len(review.rows()) == len(review.log.entries) + 1


def test_a_solution_that_only_ties_has_not_led():
    review = Review(read_log(SOLVED))
    assert [stop.tied for stop in review.stops] == [True, True, True, True, False, False]
    assert findings.lead(review).endswith("has led since entry 4.")
    assert findings.lead(Review(read_log(HEADER))).startswith("No solution leads")
