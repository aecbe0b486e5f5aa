"""What worked with release 1 works now. It wrote all that is in `release_1/`: add to that, and never change it."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import pyreason

STORED = Path(__file__).with_name("release_1")
EXAMPLES = STORED / "asp" / "examples"
LOGS = [*sorted((STORED / "logs").glob("*.log")), EXAMPLES / "mastermind.log", EXAMPLES / "hot_and_cold.log"]
ROWS = sorted((STORED / "rows").glob("*.csv"))
rule_files = pytest.mark.parametrize("asp", [None, pytest.param(STORED / "asp", marks=pytest.mark.slow, id="old copy")])


def assert_kept(old, new):
    """A later release may add keys."""
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_kept(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)


@rule_files
@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_a_log_has_the_same_sheet(log, asp):
    old = json.loads((STORED / "logs" / f"{log.stem}.json").read_bytes())
    sheet = pyreason.load(log, asp=asp).sheet()
    new, odds = sheet.to_dict(), dict(sheet.solutions().to_numpy())
    # Solutions with equal odds come in no promised order.
    assert [each["p"] for each in new["solutions"]] == pytest.approx([each["p"] for each in old["solutions"]])
    new["solutions"] = [{"solution": each["solution"], "p": odds[each["solution"]]} for each in old["solutions"]]
    assert_kept(old, new)


@pytest.mark.slow
@pytest.mark.parametrize("log", LOGS[:5], ids=lambda log: log.stem)
def test_an_old_copy_explains_and_advises_as_the_shipped_files_do(log):
    shipped, copied = (pyreason.load(log, asp=asp) for asp in (None, STORED / "asp"))
    cell = [cell for cell in shipped.sheet().to_dict()["cells"] if cell["state"] == "no"][-1]
    assert copied.why(cell["place"], cell["item"]).to_dict()["state"] == "no"
    best = [position.advise(top=1).to_dict()["moves"] for position in (shipped, copied)]
    assert [move["move"] for move in best[0]] == [move["move"] for move in best[1]]


@pytest.mark.parametrize("stored", ROWS, ids=lambda stored: stored.stem)
def test_stored_rows_still_give_their_win_rates(stored):
    from pyreason.arena.frames import estimates

    rows = pd.read_csv(stored)
    by_deal = rows.groupby(["strategy", "deal"], sort=False)["won"].mean()
    assert list(estimates(rows)["mean"]) == pytest.approx(list(by_deal.groupby("strategy", sort=False).mean()))


@rule_files
@pytest.mark.parametrize("stored", ROWS, ids=lambda stored: stored.stem)
def test_the_same_command_writes_the_same_columns(stored, asp, cli, tmp_path):
    old = pd.read_csv(stored)
    own_game = EXAMPLES / f"{stored.stem}.lp"
    match = ["--seats", ",".join(old[old["game"] == 1]["strategy"]), "--games", 1]
    options = ["--rotate", "--workers", 1, "--rows", tmp_path / "rows.csv", *(["--asp", asp] if asp else [])]
    assert cli("arena", own_game if own_game.exists() else stored.stem, *match, *options).status == 0
    assert set(old.columns) <= set(pd.read_csv(tmp_path / "rows.csv").columns)


@pytest.mark.slow
def test_an_edit_in_an_old_copy_counts_everywhere(cli, tmp_path):
    copy = shutil.copytree(STORED / "asp", tmp_path / "asp")
    with (copy / "clue" / "deal.lp").open("a") as deal:
        deal.write(":- card(revolver, _), not holds(envelope, revolver).\n")
    assert cli("rules", "check", copy).status == 0
    assert cli("rules", "diff", LOGS[0], "--asp", copy, "--json").json["after"]["worlds"] == 1428 - 550
    log = cli("arena", "kripke-clue", "--seats", "unknown,random,random", "--asp", copy, "--log", 1).out
    assert "Revolver: right" in log.splitlines()[-1]


def test_the_imports_in_the_manual(monkeypatch):
    from pyreason.arena.frames import estimates
    from pyreason.reports import kit
    from pyreason.views import charts

    rows = pyreason.simulate("kripke-clue", ["unknown", "random", "random"], 6, 1, rules=[], rotate=True)
    wins = estimates(rows, "strategy", "won")
    assert list(wins.columns) == ["strategy", "mean", "low", "high", "n"]
    kit.figure(
        charts.estimates(wins, "strategy", "mean", title="Won", baseline=(1 / 3, "par")), "A", "B", headline=True
    )
    kit.rules_used("kripke-clue", rules=[], asp=None)
    shown = []
    monkeypatch.setattr(kit, "display", lambda data, raw: shown.extend(data.values()))
    kit.answer(markdown="Yes."), kit.say(kit.plain("*a*")), kit.lines(["a", "b"]), kit.rows(rows[["won"]])
    kit.table(wins[["n"]]), kit.rerun("mine")
    assert shown[:5] == ["Yes.", r"\*a\*", "a\nb", "18 rows of won", "| n |\n| --: |\n| 2 |\n| 2 |"]
    assert "pyreason report mine" in shown[5]
    by_seat = estimates(rows, ["strategy", "seat"], "won")
    curves = charts.curves(by_seat, "seat", "mean", x_title="Seat", title="Won", series="strategy")
    grid = charts.heat_map(by_seat, "seat", "strategy", "mean", x_title="Seat", y_title="Strategy", title="Won")
    assert [each.to_dict()["layer"][0]["mark"]["type"] for each in (curves, grid)] == ["area", "rect"]


@pytest.mark.parametrize("title", ["Players: Ann and Bob", "Me: losing again", "Player: Ann"])
def test_a_title_that_looks_like_a_newer_header_line(title, tmp_path):
    shutil.copy(EXAMPLES / "mastermind.lp", tmp_path)
    (tmp_path / "titled.log").write_text(f"{title}\n{(EXAMPLES / 'mastermind.log').read_text()}")
    titled, plain = (pyreason.load(log) for log in (tmp_path / "titled.log", EXAMPLES / "mastermind.log"))
    assert titled.advise(effort=0).to_dict() == plain.advise(effort=0).to_dict()
