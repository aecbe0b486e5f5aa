"""Notebooks in a real kernel, and a report in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pyreason.reports.notebooks import open_notebook, shipped_names
from tests.support import EXAMPLES, ROOT

HASHING = "import sys\nprint('hashing is', 'random' if sys.flags.hash_randomization else 'fixed')"
CHART = "import altair as alt\nalt.Chart(alt.InlineData([{'a': games}])).mark_bar().encode(x='a:Q')"


@pytest.mark.slow
def test_a_plain_notebook_becomes_a_report(cli, notebook):
    name = notebook("# Why?", "import warnings\nwarnings.warn('mind')\nprint(repr(strategies), games + 1)", HASHING)
    run = cli("report", name, "-p", "games", "41", "-p", "strategies", "it's {x},\\b")
    assert (run.status, run.out) == (0, f"{Path('reports/mine.html')}\n")
    page = html.unescape(Path("reports/mine.html").read_text())
    assert """["it's {x}", '\\\\b'] 42""" in page
    assert "hashing is fixed" in page
    assert "UserWarning: mind" in run.err
    assert "UserWarning" not in page


@pytest.mark.slow
def test_a_report_holds_the_users_own_rules_and_strategies(cli, notebook, tmp_path):
    shutil.copytree(ROOT / "asp", "copy")
    with Path("copy/clue/deal.lp").open("a") as deal:
        deal.write("% an edit\n")
    Path("house.lp").write_text('#include "more.lp".\n')
    Path("more.lp").write_text("% <b>included\n")
    Path("bold.py").write_text("# a strategy\n")
    Path("private.txt").write_text("not for the page")
    parameters = "rules = []\nasp = None\nstrategies = []\nnotes = 'private.txt'"
    name = notebook(
        "from pyreason.reports import kit\nkit.rules_used('clue', rules=rules, asp=asp)", parameters=parameters
    )
    run = cli(
        "report", name, "--rules", "house.lp", "--asp", "copy", "-p", "strategies", f"{tmp_path / 'bold.py'}:Bold"
    )
    assert run.status == 0, run.err
    page = Path("reports/mine.html").read_text("utf-8")
    assert sorted(re.findall("The text of <code>(.*?)<", page)) == [
        "bold.py",
        "copy/clue/deal.lp",
        "house.lp",
        "more.lp",
    ]
    assert "% &lt;b&gt;included" in page
    assert "mine.ipynb -p rules house.lp -p asp copy -p strategies bold.py:Bold" in page


@pytest.mark.slow
def test_one_seed_gives_the_same_bytes(cli, tmp_path, contents):
    for out in ("a", "b"):
        assert cli("report", "game-review", "-p", "seed", "3", "--out", tmp_path / out).status == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("failure", "status", "cause"),
    [
        ("1 / 0", 2, "mine.ipynb: code cell 3 failed with ZeroDivisionError"),
        ("import pyreason; pyreason.loads('game: glue')", 2, 'line 1: unknown game "glue"'),
        ("import pyreason; pyreason.load('gone.log')", 2, "(in code cell 3 of mine.ipynb)"),
        ("from pyreason.reports.studies import werewolf", 2, "copy it again from"),  # as in every notebook of 1.0
        ("import pyreason; raise pyreason.LimitError('too far')", 3, "too far"),
        ("import pyreason; pyreason.loads('game: clue', rules='bad.lp')", 2, "pyreason: bad.lp, line 1"),
        ("import os; os._exit(1)", 3, "died"),
        ("raise SystemExit(0)", 2, "stopped"),
    ],
)
def test_a_failed_run_leaves_the_old_report_whole(cli, notebook, contents, failure, status, cause):
    Path("bad.lp").write_text(":- holds(X.")
    Path("reports").mkdir()
    Path("reports/mine.html").write_text("old")
    run = cli("report", notebook("print(1)", failure, "print(2)"), "-p", "seed", "2")
    assert run.status == status
    assert cause in run.err
    assert contents(Path("reports")) == {"mine.html": b"old"}


@pytest.mark.slow
def test_all_goes_on_past_a_failure_and_gives_each_its_own_parameters(cli, notebook, tmp_path, monkeypatch):
    monkeypatch.setattr("pyreason.reports.notebooks.shipped", lambda folder: tmp_path)
    notebook("1 / 0", name="broken")
    notebook("print('seed', seed)", parameters="seed = 1", name="sound")
    notebook("1 / 0", name="workbench")
    run = cli("report", "--all", "-p", "games", "4", "-p", "seed", "9")
    assert run.status == 2
    assert "1 of 2 reports failed, and were left as they were: broken" in run.err
    assert "seed 9" in Path("reports/sound.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_names())
def test_every_shipped_notebook_runs_at_a_small_size(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    small = ["-p", "games", "4"] if "games" in open_notebook(name).parameters else []
    run = cli("report", name, *small)
    assert run.status == 0, run.err
    page = Path(f"reports/{name}.html").read_text("utf-8")
    prose = re.sub(r"<script.*?</script>|<div class=\"code\">.*?</pre>", "", page, flags=re.DOTALL)
    assert 'class="answer"' in prose
    assert 'class="chart"' in prose
    assert re.search(r"asp/[\w/]+\.lp</td><td><code>[0-9a-f]{64}", prose)
    assert not re.search(r"\bnan\b|\bat 0x", prose)
    assert str(ROOT) not in page
    assert str(tmp_path) not in page
    assert len(Path(f"reports/{name}.csv").read_text("utf-8").splitlines()) > 1


# Waits for the charts, points at a mark of each, and writes down what happened.
PROBE = """<script>
const fetched = [], errors = [], pause = () => new Promise((go) => setTimeout(go, 100));
addEventListener("securitypolicyviolation", (event) => fetched.push(event.blockedURI));
addEventListener("error", (event) => errors.push(event.message));
addEventListener("load", async () => {
  while (document.querySelector(".chart:not(.drawn):not(.failed)")) await pause();
  const charts = [];
  for (const chart of document.querySelectorAll(".chart")) {
    const marks = [...chart.querySelectorAll("svg .role-mark > *")], tooltips = new Set();
    for (const mark of marks) {
      for (const type of ["pointerover", "pointermove"]) mark.dispatchEvent(new PointerEvent(type, { bubbles: true }));
      tooltips.add(document.querySelector("#vg-tooltip-element.visible")?.textContent);
      mark.dispatchEvent(new PointerEvent("pointerout", { bubbles: true }));
    }
    const tapped = marks.some((mark) => {
      mark.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      return document.querySelector("#vg-tooltip-element.visible");
    });
    const sizes = [...chart.querySelectorAll("svg.marks text")].map((text) => {
      const { a, b } = text.getScreenCTM();
      return parseFloat(text.getAttribute("font-size")) * Math.hypot(a, b);
    });
    charts.push({ marks: marks.length, tooltips: [...tooltips].filter(Boolean), tapped, pixels: Math.min(...sizes) });
  }
  fetched.push(...performance.getEntriesByType("resource").map((entry) => entry.name));
  document.title = JSON.stringify({ charts, fetched, errors });
});
</script>"""
PHONE = "<style>body { width: 360px; }</style>"


def browse(page, scratch):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    (probed := scratch / "probed.html").write_text(page.replace("<head>", f"<head>{PROBE}{PHONE}", 1), "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={scratch / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [chromium, *flags, "--virtual-time-budget=600000", "--dump-dom", probed.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


@pytest.mark.slow
def test_a_report_draws_every_chart_with_tooltips_and_fetches_nothing(cli, tmp_path):
    odd = "<img src=x onerror=alert(1)>"
    (log := tmp_path / "game.log").write_text((EXAMPLES / "kripke-clue.log").read_text().replace("Bob", odd))
    assert cli("report", "game-review", "-p", "log", log, "--out", tmp_path).status == 0
    page = (tmp_path / "game-review.html").read_text("utf-8")
    seen = browse(page, tmp_path)
    assert (seen["fetched"], seen["errors"]) == ([], [])
    assert len(seen["charts"]) == page.count('<div class="chart">') == 4
    assert [chart for chart in seen["charts"] if not (chart["marks"] and chart["tooltips"] and chart["tapped"])] == []
    assert min(chart["pixels"] for chart in seen["charts"]) >= 10
    assert any(odd in tooltip for tooltip in seen["charts"][-1]["tooltips"])


@pytest.mark.slow
def test_a_bare_altair_chart_is_drawn_and_a_fetch_would_be_noticed(cli, notebook, tmp_path):
    assert cli("report", notebook("# Why?\n![a picture](missing.png)", CHART)).status == 0
    seen = browse(Path("reports/mine.html").read_text("utf-8"), tmp_path)
    assert [chart["marks"] for chart in seen["charts"]] == [1]
    assert seen["fetched"]
