"""The experiments of the `generalized-clue` notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import joblib
import pandas as pd

from pyreason.arena.frames import difference, estimates
from pyreason.arena.loop import Row
from pyreason.arena.match import Match
from pyreason.arena.seeds import Seeds
from pyreason.arena.statistics import Estimate
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from pyreason.progress import progress

GAME = "generalized-clue"


class Setting(NamedTuple):
    players: int
    hand: int
    hidden: int

    def __str__(self) -> str:
        return f"{self.players} players, {self.hand} cards each and {self.hidden} hidden"

    @property
    def questions(self) -> int:
        """About how many one game takes."""
        return self.players * (self.players - 1) * self.hand


_HIDDEN_BY_HAND = {1: (1, 2), 2: (1, 2, 4), 3: (1, 3, 6), 5: (1, 2, 5, 10), 8: (1, 4, 8, 16), 16: (1, 8, 16, 32)}
_EXCEPTIONS = {(7, 16): (1, 16), (9, 16): ()}
GRID = sorted(
    [
        Setting(players, hand, hidden)
        for players in (2, 3, 5, 7, 9)
        for hand, usual in _HIDDEN_BY_HAND.items()
        for hidden in _EXCEPTIONS.get((players, hand), usual)
    ]
    + [Setting(10, 5, 5)],
    key=lambda setting: (setting.questions, setting),
)
"""The tournament's settings, the quickest first."""
SMALL, DUEL, LARGEST = Setting(3, 2, 2), Setting(3, 5, 2), Setting(7, 16, 16)

PUBLISHED = {
    2: {1: 1.39, 2: 1.37, 3: 1.36, 5: 1.31, 8: 1.33, 16: 1.34},
    3: {1: 2.07, 2: 1.79, 3: 1.88, 5: 1.76, 8: 1.86, 16: 1.86},
    5: {1: 3.17, 2: 2.53, 3: 2.85, 5: 2.75, 8: 2.79, 16: 2.72},
    7: {1: 4.59, 2: 3.29, 3: 3.56, 5: 3.50, 8: 3.44, 16: 3.34},
    9: {1: 5.91, 2: 3.95, 3: 3.96, 5: 3.77, 8: 4.23},
    10: {5: 3.53},
}
"""The mean rank of one team's player in the Columbia University course tournament, by players and hand."""

PADDINGS = {"no padding": 0, "half": 0.5, "all": 1}
REASONERS = ("facts", "disjunctions", "complete", "reader")
_LARGEST_TABLE = ("complete", "random-list", "pad-all", "complete", "pad-some", "forcing", "reader")
_FEWEST_GAMES_FOR_WORKERS = 300


class _Job(NamedTuple):
    labels: Row
    match: Match
    games: range


@dataclass(frozen=True)
class Study:
    seed: int
    options: RuleOptions

    def match(self, setting: Setting, seats: Sequence[str]) -> Match:
        setup = f"hands: {setting.hand}\nhidden: {setting.hidden}\n"
        return Match.of(GAME, seats, self.seed, setup=setup, options=self.options, rotate=True, seconds=600)

    def story(self, strategies: Sequence[str]) -> str:
        """One small game, with each seat's strategy."""
        match = self.match(SMALL, self._table(strategies, SMALL, deal=0))
        seats = zip(match.venue.players, match.entrants, strict=True)
        return "".join(f"# {player} plays {entrant.label}\n" for player, entrant in seats) + match.play(1).story()

    def tournament(self, strategies: Sequence[str], deals: int) -> pd.DataFrame:
        """The deals go round the grid. Each gets a table of its own, and is played once from every seat."""
        jobs = []
        for place, setting in enumerate(GRID):
            for deal in range(place, deals, len(GRID)):
                games = range(deal * setting.players + 1, (deal + 1) * setting.players + 1)
                match = self.match(setting, self._table(strategies, setting, deal))
                jobs.append(_Job({"experiment": "tournament", **setting._asdict()}, match, games))
        rows = _play("The tournament", jobs)
        return rows.assign(standing=standing(rows["rank"], rows["players"]))

    def padding(self, games: int) -> pd.DataFrame:
        variants = {name: f"forcing:padding={share}" for name, share in PADDINGS.items()}
        return self._duels("padding", variants, ("forcing", "reader"), games)

    def reasoners(self, games: int) -> pd.DataFrame:
        variants = {name: f"forcing:reasoner={name}" for name in REASONERS}
        return self._duels("reasoners", variants, ("random-list", "forcing"), games)

    def largest(self, games: int) -> pd.DataFrame:
        match = self.match(LARGEST, _LARGEST_TABLE)
        deals = range(min(3, 1 + games // 100))
        firsts = [deal * LARGEST.players + 1 for deal in deals]
        labels = {"experiment": "largest", **LARGEST._asdict()}
        return _play("The largest setting", [_Job(labels, match, range(game, game + 1)) for game in firsts])

    def _duels(self, experiment: str, variants: dict[str, str], fields: Sequence[str], games: int) -> pd.DataFrame:
        """The rows of one player, who tries each variant against each kind of opponent, on the same deals."""
        whole_rotations = range(1, -(-games // DUEL.players) * DUEL.players + 1)
        jobs = [
            _Job(
                {"experiment": experiment, **DUEL._asdict(), "variant": variant, "opponents": opponent},
                self.match(DUEL, [seat] + [opponent] * (DUEL.players - 1)),
                whole_rotations,
            )
            for opponent in fields
            for variant, seat in variants.items()
        ]
        rows = _play(f"Comparing {experiment}", jobs)
        return rows[rows["entrant"] == 1]

    def _table(self, strategies: Sequence[str], setting: Setting, deal: int) -> list[str]:
        """As even a mix as the seats allow."""
        if not strategies:
            raise LogError("name at least one strategy")
        random = Seeds(self.seed, deal).random("table")
        whole, rest = divmod(setting.players, len(strategies))
        return random.sample([*strategies] * whole + random.sample([*strategies], rest), setting.players)


def _rows(job: _Job) -> list[Row]:
    return [job.labels | row for row in job.match.rows(job.games)]


def _play(label: str, jobs: list[_Job]) -> pd.DataFrame:
    many = sum(len(job.games) for job in jobs) >= _FEWEST_GAMES_FOR_WORKERS
    rows = []
    with progress(label, len(jobs)) as advance:
        results = joblib.Parallel(-1 if many else 1, return_as="generator")(map(joblib.delayed(_rows), jobs))
        for done, result in enumerate(results, 1):
            rows += result
            advance(done)
    return pd.DataFrame(rows)


def standing(rank: Any, players: Any) -> Any:
    """The share of the opponents that finish behind, which puts tables of every size on one scale."""
    return (players - rank) / (players - 1)


def standings(tournament: pd.DataFrame) -> pd.DataFrame:
    """Best first."""
    return estimates(tournament, "strategy", "standing").sort_values("mean", ascending=False, kind="stable")


def standings_by(tournament: pd.DataFrame, column: str) -> pd.DataFrame:
    order = {strategy: place for place, strategy in enumerate(standings(tournament)["strategy"])}
    found = estimates(tournament, ["strategy", column], "standing")
    return found.assign(order=found["strategy"].map(order)).sort_values(["order", column]).drop(columns="order")


def gap(rows: pd.DataFrame, column: str, first: str, second: str, value: str) -> Estimate:
    """First minus second, on the deals that both met."""
    return difference(rows[rows[column] == first], rows[rows[column] == second], value)


def places_gained(duels: pd.DataFrame, opponents: str, variant: str, instead_of: str) -> Estimate:
    return gap(duels[duels["opponents"] == opponents], "variant", instead_of, variant, "rank")


def beside_published(tournament: pd.DataFrame, strategy: str) -> pd.DataFrame:
    """Mean ranks, as "ours (published)": a row a number of players, a column a size of hand."""
    ours = tournament[tournament["strategy"] == strategy].groupby(["players", "hand"])["rank"].mean().to_dict()

    def cell(players: int, hand: int) -> str:
        played = f"{ours[players, hand]:.2f}" if (players, hand) in ours else "–"
        return f"{played} ({PUBLISHED[players][hand]:.2f})" if hand in PUBLISHED[players] else ""

    columns = {f"{hand} each": [cell(players, hand) for players in PUBLISHED] for hand in _HIDDEN_BY_HAND}
    return pd.DataFrame({"players": list(PUBLISHED), **columns})


def all_rows(*experiments: pd.DataFrame) -> pd.DataFrame:
    rows = pd.concat(experiments, ignore_index=True)
    return rows.drop(columns=["standing", "variant", "entrant", "won", "rounds"])
