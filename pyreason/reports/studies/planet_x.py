"""The experiments of the `planet-x` notebook."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.arena.frames import difference, estimate, estimates, frame_of
from pyreason.arena.match import Match
from pyreason.arena.seeds import Seeds
from pyreason.arena.statistics import Estimate
from pyreason.errors import LogError
from pyreason.games.planet_x.arena.maker import make_puzzle
from pyreason.games.planet_x.arena.publisher import Publisher
from pyreason.games.planet_x.arena.referee import PlanetReferee, play_out
from pyreason.games.planet_x.arena.table import LAST_TIME, Table
from pyreason.games.planet_x.events import PLANET_X
from pyreason.games.planet_x.game import BOARDS
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.names import Names

GAME = "planet-x"
USUAL_FACTS = {"standard": 0, "expert": 4}
PUBLISHED = {"standard": 20.4, "expert": 19.9}
"""When the publisher's stored runs begin their locate, with `USUAL_FACTS` (on the expert board, four or eight)."""
HANDICAPS = (0, 4, 8, 12)
WITH_RESEARCH, WITHOUT_RESEARCH = "adviser:depth=1", "adviser:depth=1:research=false"


@dataclass
class Study:
    board: str
    games: int
    seed: int
    options: RuleOptions
    _played: dict[tuple[tuple[str, ...], int], pd.DataFrame] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.board = Names("board", BOARDS).find(self.board)
        self.facts = USUAL_FACTS[self.board]
        if self.games < 2:
            raise LogError("games must be 2 or more")

    def opening(self, board: str) -> Sheet:
        sheet = sheet_of(read_log(f"game: {GAME}\nboard: {board}", options=self.options))
        if sheet is None:
            raise LogError(f"these rules allow no map of the {board} board")
        return sheet

    def counts(self) -> pd.DataFrame:
        rows = []
        for board in BOARDS:
            sheet = self.opening(board)
            marks = [mark for mark in sheet.cells.values() if mark.item == PLANET_X]
            ends = {"likeliest": max(marks, key=lambda mark: mark.p), "least likely": min(marks, key=lambda m: m.p)}
            places = {f"{name} sector": f"{mark.place} ({mark.p:.1%})" for name, mark in ends.items()}
            rows.append({"board": board, "maps": sheet.knowledge.worlds, "solutions": sheet.secrets.number, **places})
        return pd.DataFrame(rows)

    def match(self, seats: Sequence[str], facts: int) -> Match:
        setup = f"board: {self.board}\nstarting facts: {facts}\n"
        return Match.of(GAME, seats, self.seed, setup=setup, options=self.options, rotate=len(seats) > 1, seconds=600)

    def rows(self, seats: Sequence[str], facts: int) -> pd.DataFrame:
        """Of the first strategy named. A game that it never solved alone counts as the longest that one can be."""
        if (key := (tuple(seats), facts)) not in self._played:
            rows = frame_of(self.match(seats, facts), self.games, 1, None)
            rows = rows[rows["entrant"] == 1].assign(facts=facts, opponent=" ".join(seats[1:]))
            self._played[key] = rows if seats[1:] else rows.fillna({"located_at": LAST_TIME})
        return self._played[key]

    def all_rows(self) -> pd.DataFrame:
        return pd.concat(self._played.values()).drop(columns=["game", "entrant"])

    def times(self, strategies: Sequence[str], handicaps: Sequence[int]) -> pd.DataFrame:
        rows = pd.concat([self.rows([strategy], facts) for strategy in strategies for facts in handicaps])
        return estimates(rows, ["strategy", "facts"], "located_at")

    def research_saves(self) -> Estimate:
        without, with_it = (self.rows([strategy], self.facts) for strategy in (WITHOUT_RESEARCH, WITH_RESEARCH))
        return difference(without, with_it, "located_at")

    def topics_read(self) -> float:
        return estimate(self.rows([WITH_RESEARCH], self.facts), "research").mean

    def wins(self, strategies: Sequence[str], opponent: str) -> pd.DataFrame:
        return estimates(pd.concat([self.rows([strategy, opponent], self.facts) for strategy in strategies]))

    def runs(self, deals: int, runs: int) -> pd.DataFrame:
        """The publisher's method, again and again on each of the first games."""
        referee, rows = self.match(["publisher"], self.facts).referee, []
        assert isinstance(referee, PlanetReferee)
        for deal in range(1, deals + 1):
            seeds = Seeds(self.seed, deal)
            puzzle = make_puzzle(referee.atlas, seeds.random("deal"))
            for run in range(runs):
                table = Table(puzzle, referee.players, referee.facts, [seeds.random("run", run)])
                play_out(table, [Publisher()], referee.game)
                time = table.scores[0].located_at
                rows.append({"game": deal, "time": LAST_TIME if time is None else time})
        return pd.DataFrame(rows)
