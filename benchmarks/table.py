"""At the table: an entry at the prompt, saved and redrawn; `why`; and a clash with its corrections."""

import io
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pyreason
from benchmarks.baseline import short_program
from benchmarks.clue_games import NAMES, random_game
from benchmarks.measure import Figure, plain_clingo_sheet, timed
from pyreason.analysis.sheet import sheet_of
from pyreason.analysis.why import explain
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.table.prompt import LogDialogue
from pyreason.table.session import Session
from pyreason.views.terminal import console


def pigeonhole() -> str:
    """Five hands of three must come from the same fifteen cards, which takes a clause learner minutes to see."""
    header = f"game: master-detective\nplayers: {', '.join(NAMES)}\nhands: 3, 3, 3, 3, 3, 3, 3, 2, 2, 2\n"
    categories = read_log(header).game.table.deck.categories.values()
    others = ", ".join(card for cards in categories for card in cards[len(cards) // 2 :])
    return header + "".join(f"{player} lacks {others}\n" for player in NAMES[:5])


def _plain(text: str) -> float:
    return timed(plain_clingo_sheet, short_program(read_log(text)))


def _at_the_prompt() -> Iterator[Figure]:
    game, out = random_game(11, players=6, turns=80), console(io.StringIO(), width=100)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "game.log").write_text(game.text(0), "utf-8")
        commands = LogDialogue(Session(path, RuleOptions()), out, 60)
        commands.draw()
        ours = [timed(commands.run, entry) for entry in game.entries]
    plain = [_plain(game.text(turn)) for turn in range(1, 81)]
    yield Figure("80 turns for six at the prompt: the median entry, saved and redrawn", median(ours), median(plain))
    yield Figure("the same: the slowest entry", max(ours), median(plain), "0.2 s")


def _why() -> Iterator[Figure]:
    text = random_game(12, players=5, turns=25).text()
    sheet = sheet_of(read_log(text))
    marks = random.Random(1).sample([mark for mark in sheet.cells.values() if mark.state != "open"], 30)
    yield Figure(
        "why: the median of 30 cells", median(timed(explain, sheet.log, *mark[:2]) for mark in marks), _plain(text)
    )
    ours = timed(lambda: pyreason.loads(pigeonhole()).why("Jon", "Plum"))
    alone = timed(lambda: pyreason.loads(pigeonhole()).sheet())
    yield Figure("why on a pigeonhole, against our own sheet of it", ours, alone, "10 s")


def _clashes() -> Iterator[Figure]:
    for turns in (30, 9_999):
        game = random_game(13, players=5, turns=turns)
        position = pyreason.loads(game.text())
        clash = timed(position.add(f"Bob has {game.deal['envelope'][0]}").sheet)
        measure = f"a clash in {turns + 1:,} entries, argued and corrected, against our sheet without it"
        yield Figure(measure, clash, timed(position.sheet))


def run() -> Iterator[Figure]:
    yield from _at_the_prompt()
    yield from _why()
    yield from _clashes()
