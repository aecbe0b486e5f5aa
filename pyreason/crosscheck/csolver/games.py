"""Whole games of Ultimate Detective with the user's own build of the C solver, played through its prompts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from random import Random

from pyreason.crosscheck import campaign
from pyreason.crosscheck.campaign import CampaignPlan, CampaignTrial, Trials
from pyreason.crosscheck.clue import DECKS, ROOMS, SUSPECTS
from pyreason.crosscheck.csolver.check import C_SOLVER, check_games
from pyreason.crosscheck.csolver.lines import Said, said_in
from pyreason.crosscheck.csolver.transcript import GAP, PlayedGame, read_transcript
from pyreason.crosscheck.findings import CheckFindings
from pyreason.crosscheck.positions import lines_of
from pyreason.crosscheck.process import HANG, NOISE, BreakdownError, SolverProcess
from pyreason.crosscheck.random_clue import deal_cards
from pyreason.errors import LimitError, LogError
from pyreason.games.clue.table import ENVELOPE
from pyreason.limits import time_limit
from pyreason.logs.names import player_names
from pyreason.logs.words import quoted
from pyreason.model.log import Log

_PLAYERS = (3, 4, 3, 5, 3, 6, 3, 4)
"""The sizes of table, in turn. The solver takes much longer over its advice at a large one."""
_WAITING = re.compile(
    rb"(?:\?> |Press enter for next round\.)(?:\x1b\[[0-?]*[@-~])*\Z|(?:== Game ended|This is not possible).*\n"
)
_SECONDS_TO_START = 5.0
_MOST_PROMPTS = 5_000
_SOURCE = "the transcript"
_CATEGORIES = DECKS["classic"]
_MOST_ROUNDS = 20
"""Then an opponent wins, so that a solver that learns nothing still comes to an end."""
_SLIPS = 0.2
"""The share of games in which some answers are mistyped, so that the solver must find contradictions too."""


@dataclass(frozen=True)
class DialogueProtocol(CampaignPlan):
    """Each game gets a fresh process, and is checked from its transcript like any saved run."""

    theirs = C_SOLVER
    unit = "game"

    def __post_init__(self) -> None:
        """Find out at once whether the program holds the dialogue, rather than wait for it in game after game."""
        if not set(self.players) <= set(_PLAYERS):
            raise LogError(f"the C solver's game takes {min(_PLAYERS)} to {max(_PLAYERS)} players")
        with closing(SolverProcess(self.command, _SECONDS_TO_START, on_terminal=True)) as solver:
            try:
                solver.ask("", _WAITING, "prompt")
            except BreakdownError as error:
                what = f"the solver gave no prompt within {_SECONDS_TO_START:g} s" if error.symptom == HANG else error
                raise LogError(
                    f"{what}, so it is not the C solver for Ultimate Detective. For a SAT solver, add "
                    "--protocol dimacs; for one that answers a line of JSON with a line of JSON, add --protocol json"
                ) from None

    def gives_up(self, failed: Sequence[CampaignTrial]) -> bool:
        return len(failed) == campaign.MOST_SAVED

    def trials(self, numbers: range) -> Trials:
        return (self._game(number) for number in numbers)

    def _game(self, number: int) -> CampaignTrial:
        sizes = self.players or _PLAYERS
        players, text = sizes[(number - 1) % len(sizes)], ""
        trial = CampaignTrial(number, f"{players} players", CheckFindings(C_SOLVER, self.standard, "deduction"))
        with trial.recording(), closing(SolverProcess(self.command, self.seconds, on_terminal=True)) as solver:
            for piece in _dialogue(solver, Opponents(players, self.chance(number))):
                text += piece
        trial.attachments[".txt"] = text + trial.last_output
        while text and (error := self._check(trial, text)):
            cause = f"on line {error.line} of its transcript: {error.cause.removesuffix(GAP)}"
            trial.failure = trial.failure or f"the solver left the game's order {cause}"
            text = "\n".join(text.split("\n")[: (error.line or 1) - 1])
        return trial

    def _check(self, trial: CampaignTrial, text: str) -> LogError | None:
        """Give the trial its findings and its log, or else return why the text cannot be read."""
        try:
            with trial.recording(), time_limit(self.seconds):
                game = read_transcript(text, _SOURCE, self.options, cut_short=bool(trial.cause))[-1]
                trial.log = lines_of(game.log)
                check_games([game], trial.findings)
                if trial.findings.differences and not trial.cause:
                    trial.log = lines_of(_showing(game, trial.findings))
        except LogError as error:
            if error.source != _SOURCE:  # the fault is in a rule file
                raise
            return error
        return None


def _showing(game: PlayedGame, findings: CheckFindings) -> Log:
    """The game up to the first difference, or for a missed deduction only the entries that prove it.

    The solver picks my moves, so it cannot be asked again about a shorter game.
    """
    first = next((difference for difference in findings.differences if difference.line), findings.differences[0])
    if first.kind == "missed" and first.lines is not None:
        return game.log.keeping(entry for entry in game.log.entries if entry.line in first.lines)
    return next((log for said, log in reversed(game.claims) if said.line <= (first.line or 0)), game.log)


def _dialogue(solver: SolverProcess, opponents: "Opponents") -> Iterator[str]:
    """Play one game, and give its transcript piece by piece."""
    typed = ""
    for _ in range(_MOST_PROMPTS):
        output = solver.ask(typed and f"{typed}\n", _WAITING, "prompt")
        # Whether an answer is echoed depends on the terminal and on the solver's build.
        output = re.sub(rf"\A{re.escape(typed)}\r?\n", "", output) if typed else output
        try:
            lines = list(said_in(output, _SOURCE))
        except (LogError, LimitError) as error:
            raise solver.breakdown(NOISE, f"printed what cannot be read: {getattr(error, 'cause', error)}") from None
        yield output
        for said in lines:
            if said.kind in ("ended", "impossible"):
                return
            if said.kind in ("refused", "hands refused"):
                raise solver.breakdown(NOISE, f"refused the answer {quoted(typed)}: {quoted(said.text)}")
            opponents.hear(said)
        if not lines or lines[-1].typed is None:
            raise solver.breakdown(NOISE, "left the game without ending it")
        if not (typed := opponents.answer(lines[-1]) or ""):
            raise solver.breakdown(NOISE, f"asked what this game has no answer to: {quoted(lines[-1].text)}")
        yield f"{typed}\r\n"
    raise solver.breakdown(NOISE, f"did not end the game within {_MOST_PROMPTS:,} prompts")


class Opponents:
    """A dealt game, as the person at the keyboard would type it."""

    def __init__(self, players: int, chance: Random) -> None:
        self.chance = chance
        self.players = player_names(players)
        self.deal = deal_cards(_CATEGORIES, self.players, chance)
        self.me = chance.choice(self.players)
        self.slips = chance.random() < _SLIPS
        self.turns = 0
        self.mover = self.me
        self.cards: dict[str, str] = {}
        """The cards of the present suggestion, key or accusation, by category."""
        self.eliminated: set[str] = set()
        self.ruled_out: set[str] = set()
        """The cards that the solver's last sheet rules out of the envelope."""

    def hear(self, said: Said) -> None:
        if said.sheet:
            self.ruled_out = {row.card for row in said.sheet.rows if row.marks[-1] == "no"}
        elif said.kind in ("turn", "my turn"):
            self.turns += 1
            self.mover = said.parts[0] if said.parts else self.me
            self.cards = {category: self._suggested(cards) for category, cards in _CATEGORIES.items()}
        elif said.kind == "my guess":
            self.cards = dict(zip(_CATEGORIES, said.parts, strict=True))
        elif said.kind == "my key":
            self.cards = {"key": said.parts[1]}

    def answer(self, prompt: Said) -> str | None:
        """What to type, or None for a prompt that makes no sense in this game."""
        chance, part = self.chance, prompt.parts[0] if prompt.parts else ""
        match prompt.kind:
            case "seat":
                return self.players[int(part) - 1] if 0 < int(part) <= len(self.players) else "x"
            case "hand" if part in self.players:
                return str(len(self.deal[part]))
            case "me":
                return self.me
            case "card" if 0 < int(part) <= len(self.deal[self.me]):
                return self.deal[self.me][int(part) - 1]
            case "pawn" | "starts" | "room" | "roll":
                choices = {"pawn": SUSPECTS, "starts": self.players, "room": ROOMS, "roll": "123"}
                return chance.choice(choices[prompt.kind])
            case "guess" | "accusation":
                return self.cards.get(part.lower())
            case "answer" if part in self.players:
                odds = 0.6 if prompt.parts[1] else 0.1  # against a hint, a slip is sure to be a contradiction
                slip = self.slips and self._rounds() >= 2 and chance.random() < odds
                return _yes_or_no(any(card in self.deal[part] for card in self.cards.values()) != slip)
            case "key":
                others = [player for player in self.players if player != self.mover]
                return chance.choice(others) if chance.random() < 0.4 else "n"
            case "accuses":
                return _yes_or_no(self._accuses())
            case "correct":
                return _yes_or_no(list(self.cards.values()) == self.deal[ENVELOPE])
        return None

    def _suggested(self, cards: Sequence[str]) -> str:
        """Cards that no other opponent holds are named more often: answers about them prove more."""
        favoured = {*self.deal[ENVELOPE], *self.deal[self.me], *self.deal.get(self.mover, ())}
        return self.chance.choices(cards, [3 if card in favoured else 1 for card in cards])[0]

    def _rounds(self) -> int:
        return self.turns // len(self.players)

    def _accuses(self) -> bool:
        """A wrong accusation misses by one card that the solver still suspects: only such a one proves anything."""
        self.cards = dict(zip(_CATEGORIES, self.deal[ENVELOPE], strict=True))
        if self._rounds() >= _MOST_ROUNDS:
            return True
        cleared = self.ruled_out | set(self.deal[ENVELOPE])
        misses = [(category, card) for category, cards in _CATEGORIES.items() for card in cards if card not in cleared]
        changes_the_sheet = len({category for category, _ in misses}) == 1
        odds = 0.8 if changes_the_sheet else 0.015 * self._rounds()
        if not misses or self.chance.random() > odds or len(self.eliminated) + 2 >= len(self.players):
            return False
        category, card = self.chance.choice(misses)
        self.cards[category] = card
        self.eliminated.add(self.mover)
        return True


def _yes_or_no(yes: bool) -> str:
    return "y" if yes else "n"
