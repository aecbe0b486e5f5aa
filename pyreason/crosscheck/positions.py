"""The campaign of random positions: the rule files against the independent CNF, in every game that has one."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyreason.crosscheck import random_clue, random_planet_x
from pyreason.crosscheck.campaign import Plan, Trial
from pyreason.crosscheck.compare import SAT_SOLVER, check_log
from pyreason.crosscheck.decks import VARIANTS
from pyreason.crosscheck.findings import Findings
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import time_limit

GAMES = (*VARIANTS, "planet-x")


@dataclass(frozen=True)
class Positions(Plan):
    seed: int
    options: RuleOptions
    seconds: float
    games: Sequence[str] = GAMES
    expert: bool = True
    """Whether Planet X is also played on the expert board, whose maps take a while to list the first time."""

    theirs = SAT_SOLVER
    unit = "position"

    def lines(self, number: int) -> tuple[str, list[str]]:
        game, chance = self.games[(number - 1) % len(self.games)], self.chance(number)
        if game in VARIANTS:
            return game, random_clue.random_log(game, chance)
        return game, random_planet_x.random_log(chance, self.expert)

    def trial(self, number: int) -> Trial:
        game, lines = self.lines(number)
        return self._checked(number, game, lines, prove=False)

    def _checked(self, number: int, game: str, lines: Sequence[str], prove: bool) -> Trial:
        source = f"position {number}"
        try:
            with time_limit(self.seconds):
                findings = check_log(read_log("\n".join(lines), source, options=self.options), prove=prove)
        except LogError as error:
            if error.source != source:  # the fault is in a rule file
                raise
            refused = f"the rule files refuse line {error.line}: {error.cause}"
            return Trial(number, game, lines, Findings(SAT_SOLVER), refused)
        return Trial(number, game, lines, findings)

    def shrunk(self, trial: Trial) -> Trial:
        """Until no one line can go, of the header or the entries. Its differences come with their proofs."""
        if not trial.findings.differences:
            return trial
        lines, shorter = list(trial.log), True
        while shorter:
            shorter = False
            for at in reversed(range(1, len(lines))):
                rest = lines[:at] + lines[at + 1 :]
                if self._checked(trial.number, trial.group, rest, prove=False).findings.differences:
                    lines, shorter = rest, True
        return self._checked(trial.number, trial.group, lines, prove=True)
