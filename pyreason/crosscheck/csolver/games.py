"""The campaign of games with the user's own build of the C solver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyreason.crosscheck.campaign import MOST_SAVED, Campaign, Plan, Trial
from pyreason.crosscheck.csolver.check import C_SOLVER, check_games
from pyreason.crosscheck.csolver.claims import PlayedGame
from pyreason.crosscheck.csolver.dialogue import play
from pyreason.crosscheck.csolver.opponents import Opponents
from pyreason.crosscheck.csolver.transcript import GAP, read_transcript
from pyreason.crosscheck.findings import Findings
from pyreason.errors import LogError
from pyreason.limits import time_limit
from pyreason.model.log import Log

_PLAYERS = (3, 4, 3, 5, 3, 6, 3, 4)
"""In turn. The solver takes much longer over its advice at a large table."""
_SOURCE = "the transcript"


@dataclass(frozen=True)
class SolverGames(Plan):
    """Each game gets a fresh process, and is checked from its transcript like any saved run.

    The solver picks my moves, so it cannot be made to play a shorter game.
    """

    command: Sequence[str]

    theirs = C_SOLVER
    unit = "game"

    def __post_init__(self) -> None:
        if not set(self.players) <= set(_PLAYERS):
            raise LogError(f"the C solver's game takes {min(_PLAYERS)} to {max(_PLAYERS)} players")

    def gives_up(self, campaign: Campaign) -> bool:
        return len(campaign.failures) == MOST_SAVED

    def trial(self, number: int) -> Trial:
        sizes = self.players or _PLAYERS
        players = sizes[(number - 1) % len(sizes)]
        dialogue = play(list(self.command), Opponents(players, self.chance(number)), self.seconds)
        trial = Trial(number, f"{players} players", [], Findings(C_SOLVER), attachments={".txt": dialogue.transcript})
        failure = dialogue.failure and f"the solver {dialogue.failure}"
        text = dialogue.transcript[: dialogue.answered] if failure else dialogue.transcript
        trial.last_output = dialogue.transcript[len(text) :]
        if error := self._check(trial, text, cut_short=bool(failure)):
            cause = error.cause.removesuffix(GAP)
            failure = failure or f"the solver left the game's order on line {error.line} of its transcript: {cause}"
            self._check(trial, "\n".join(text.split("\n")[: (error.line or 1) - 1]), cut_short=True)
        if dialogue.hung:
            trial.findings.undecided = f"{failure}; --time-limit raises it"
            return trial
        return replace(trial, failure=failure)

    def _check(self, trial: Trial, text: str, cut_short: bool) -> LogError | None:
        """Gives the trial its findings and its log, or else says why the text cannot be read."""
        try:
            with time_limit(self.seconds):
                game = read_transcript(text, _SOURCE, self.options, cut_short=cut_short)[-1]
                trial.findings = check_games([game], self.standard)
        except LogError as error:
            if error.source != _SOURCE:  # the fault is in a rule file
                raise
            return error
        trial.log = _lines(game.log if cut_short else _showing(game, trial.findings))
        return None


def _showing(game: PlayedGame, findings: Findings) -> Log:
    """The game up to the first difference; for a missed deduction, only the entries that prove it."""
    first = next((difference for difference in findings.differences if difference.line), None)
    if first is None:
        return game.log
    if first.kind == "missed" and first.entries is not None:
        return game.header.keeping(first.entries)
    return game.header.keeping([claim for claim in game.claims if claim.line <= (first.line or 0)][-1].entries)


def _lines(log: Log) -> list[str]:
    return [*(field.line.text for field in log.game.header.fields), *(entry.text for entry in log.entries)]
