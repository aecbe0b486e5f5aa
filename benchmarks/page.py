"""The page: from the last tap of a turn until the server has saved it and sent the new sheet. No browser is timed."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.baseline import short_program
from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, plain_clingo_sheet, timed
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.table.session import Session
from pyreason.table.web.app import create_app
from pyreason.table.web.shared import SharedLog

_TURNS = 40


def _redraws(earlier: int) -> Iterator[Figure]:
    game = random_game(21, players=6, turns=earlier + _TURNS)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "game.log").write_text(game.text(earlier), "utf-8")
        client = create_app(SharedLog(Session(path, RuleOptions()), 60)).test_client()
        state = client.get("/api/state").json

        def draw() -> None:
            assert "sheet" in client.post("/api/ask/sheet", json={"version": state["version"], "width": 360}).json

        def turn(entry: str) -> None:
            state.update(
                client.post("/api/change/add", json={"version": state["version"], "lines": [entry]}).json["state"]
            )
            draw()

        draw()
        ours = [timed(turn, entry) for entry in game.entries[earlier:]]
    logs = (read_log(game.text(earlier + turn)) for turn in range(1, _TURNS + 1))
    plain = median(timed(plain_clingo_sheet, short_program(log)) for log in logs)
    yield Figure(
        f"Clue for six, turns {earlier + 1} to {earlier + _TURNS}: the median redraw", median(ours), plain, "0.2 s"
    )
    yield Figure("the same: the slowest", max(ours), plain, "0.2 s")


def run() -> Iterator[Figure]:
    yield from _redraws(0)
    yield from _redraws(9 * _TURNS)
