"""Whole games of Ultimate Detective with the user's own build of the C solver, played through its prompts."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from random import Random

from pyreason.crosscheck import campaign
from pyreason.crosscheck.campaign import Campaign, Trials, recording
from pyreason.crosscheck.clue import ROOMS, SUSPECTS
from pyreason.crosscheck.csolver.check import C_SOLVER, check_games
from pyreason.crosscheck.csolver.lines import ENDINGS, RED, Said, said_in
from pyreason.crosscheck.csolver.transcript import GAP, read_transcript
from pyreason.crosscheck.findings import Attempt
from pyreason.crosscheck.positions import lines_of
from pyreason.crosscheck.process import HANG, NOISE, BreakdownError, SolverProcess
from pyreason.crosscheck.random_clue import DealtGame
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.words import quoted

_PLAYERS = (3, 4, 3, 5, 3, 6, 3, 4)
"""The sizes of table, in turn. The solver takes much longer over its advice at a large one."""
_WAITING = re.compile(
    rb"(?:\?> |Press enter for next round\.)(?:\x1b\[[0-?]*[@-~])*\Z|(?:== Game ended|This is not possible).*\n"
)
_SECONDS_TO_START = 5.0
_MOST_PROMPTS = 5_000
_MOST_UNREAD = 2_000
_SOURCE = "the transcript"
_MOST_ROUNDS = 20
"""Then an opponent wins, so that a solver that learns nothing still comes to an end."""
_SLIPS = 0.2
"""The share of games in which some answers are mistyped, so that the solver must find contradictions too."""


@dataclass
class DialogueProtocol(Campaign):
    """Each game gets a fresh process, and is checked from its transcript like any saved run."""

    theirs = C_SOLVER
    unit = "game"

    def __post_init__(self) -> None:
        """Find out at once whether the program holds the dialogue, rather than wait for it in game after game."""
        if not set(self.players) <= set(_PLAYERS):
            raise LogError(f"the C solver's game takes {min(_PLAYERS)} to {max(_PLAYERS)} players")
        with closing(SolverProcess(self.solver, _SECONDS_TO_START, on_terminal=True)) as solver:
            try:
                solver.ask("", _WAITING, "prompt")
            except BreakdownError as error:
                what = f"the solver gave no prompt within {_SECONDS_TO_START:g} s" if error.symptom == HANG else error
                raise LogError(
                    f"{what}, so it is not the C solver for Ultimate Detective. For a SAT solver, add "
                    "--protocol dimacs; for one that answers a line of JSON with a line of JSON, add --protocol json"
                ) from None

    def gives_up(self, trials: list[Attempt]) -> bool:
        return sum(bool(trial.symptoms) for trial in trials) == campaign.MOST_SAVED

    def trials(self, numbers: range) -> Trials:
        return (self._game(number) for number in numbers)

    def _game(self, number: int) -> Attempt:
        sizes = self.players or _PLAYERS
        size = sizes[(number - 1) % len(sizes)]
        text = ""
        name = f"game-{self.seed}-{number}"
        trial = Attempt(C_SOLVER, self.standard, number=number, name=name, group=f"{size} players")
        with recording(trial), closing(SolverProcess(self.solver, self.time_limit, on_terminal=True)) as solver:
            for piece in _dialogue(solver, Opponents(size, self.chance(number))):
                text += piece
        unread = solver.unread[:_MOST_UNREAD] if trial.cause else b""
        trial.attachments[".txt"] = text.encode() + unread
        while text:
            try:
                self._check(trial, text)
                break
            except LogError as error:
                if error.source != _SOURCE:  # the fault is in a rule file
                    raise
                cause = f"on line {error.line} of its transcript: {error.cause.removesuffix(GAP)}"
                trial.failure = trial.failure or f"the solver left the game's order {cause}"
                trial.breakdown = trial.breakdown or NOISE
                text = "\n".join(text.split("\n")[: (error.line or 1) - 1])
        return trial

    def _check(self, trial: Attempt, text: str) -> None:
        """The trial's log is the game up to the first difference, or only the entries that prove what was missed.

        The solver picks my moves, so it cannot be asked again about a shorter game.
        """
        with trial.until_the_limit(), time_limit(self.time_limit):
            game = read_transcript(text, _SOURCE, self.options, cut_short=True)[-1]
            trial.log = lines_of(game.log)
            check_games([game], trial)
            if trial.differences and not trial.cause:
                first = trial.differences[0]
                log = next((log for said, log in reversed(game.claims) if said.line <= (first.line or 0)), game.log)
                if first.kind == "missed" and first.lines is not None:
                    log = log.keeping(map(log.entry, first.lines))
                trial.log = lines_of(log)


def _dialogue(solver: SolverProcess, opponents: "Opponents") -> Iterator[str]:
    """Play one game, and give its transcript piece by piece."""
    typed = ""
    for _ in range(_MOST_PROMPTS):
        output = solver.ask(typed and f"{typed}\n", _WAITING, "prompt")
        # Whether an answer is echoed depends on the terminal and on the solver's build.
        output = re.sub(rf"\A{re.escape(typed)}\r?\n", "", output) if typed else output
        try:
            lines = list(said_in(output, _SOURCE))
        except LimitError as error:
            raise solver.breakdown(NOISE, f"printed what cannot be read: {error}") from None
        yield output
        for said in lines:
            if said.kind in ENDINGS:
                return
            if said.kind == "refused":
                raise solver.breakdown(NOISE, f"refused the answer {quoted(typed)}: {quoted(said.text)}")
            opponents.hear(said)
        if not lines or lines[-1].typed is None:
            raise solver.breakdown(NOISE, "left the game without ending it")
        typed = opponents.answer(lines[-1])
        if not typed:
            raise solver.breakdown(NOISE, f"asked what this game has no answer to: {quoted(lines[-1].text)}")
        yield f"{typed}\r\n"
    raise solver.breakdown(NOISE, f"did not end the game within {_MOST_PROMPTS:,} prompts")


class Opponents(DealtGame):
    """A dealt game, as the person at the keyboard would type it."""

    def __init__(self, size: int, chance: Random) -> None:
        super().__init__("ultimate-detective", size, chance)
        self.slips = chance.random() < _SLIPS
        self.rounds = 0.0
        self.eliminated = 0
        self.in_turn = {
            "seat": iter([*self.players, "x"]),
            "hand": (str(len(self.deal[player])) for player in self.players),
            "card": iter(self.deal[self.me]),
        }
        """The answers to the prompts that come several times in a row."""
        self.mover = self.me
        self.named: list[str] = []
        """The cards of the present suggestion, key or accusation."""
        self.suspected = self.all_but(self.secret)
        """The cards that the solver's sheets wrongly allow in the envelope."""

    def hear(self, said: Said) -> None:
        if said.kind == "row" and said.parts[1] == RED:
            self.suspected = [card for card in self.suspected if card != said.parts[0]]
        elif said.kind in ("turn", "my turn"):
            self.rounds += 1 / len(self.players)
            self.mover = said.parts[0] if said.parts else self.me
            # Answers prove more about cards that no other opponent holds.
            others = self.all_but(self.secret + self.deal[self.me] + self.deal.get(self.mover, []))
            self.named = self.naming([], avoiding=self.chance.sample(others, 2 * len(others) // 3))
        elif said.kind in ("my guess", "my key"):
            self.named = list(said.parts)

    def answer(self, prompt: Said) -> str:
        """What to type; nothing at a prompt that makes no sense in this game."""
        chance = self.chance
        players = self.players
        match prompt.kind, *prompt.parts:
            case kind, _ if kind in self.in_turn:
                return next(self.in_turn[kind], "")
            case "guess" | "accusation", category:
                return dict(zip(self.table.deck.categories, self.named, strict=False)).get(category.lower(), "")
            case "answer", player, hint if player in players:
                # Against a hint, a slip is sure to be a contradiction.
                slip = self.slips and self.rounds >= 2 and chance.random() < (0.6 if hint else 0.1)
                return _yes_or_no(any(card in self.deal[player] for card in self.named) != slip)
            case ["key"]:
                return chance.choice(self.table.after(self.mover)) if chance.random() < 0.4 else "n"
            case ["accuses"]:
                return _yes_or_no(self._accuses())
            case ["correct"]:
                return _yes_or_no(self.named == self.secret)
        choices = {"me": [self.me], "pawn": SUSPECTS, "starts": players, "room": ROOMS, "roll": "123"}
        return chance.choice(choices.get(prompt.kind, [""]))

    def _accuses(self) -> bool:
        """A wrong accusation misses by one card that the solver still suspects: only such a one proves anything."""
        self.named = self.secret
        if self.rounds >= _MOST_ROUNDS:
            return True
        changes_the_sheet = len(self.unnamed(self.suspected)) == len(self.categories) - 1
        odds = 0.8 if changes_the_sheet else 0.015 * self.rounds
        if not self.suspected or self.chance.random() > odds or self.eliminated + 2 >= len(self.players):
            return False
        self.named = self.naming([self.chance.choice(self.suspected)], avoiding=self.all_but(self.secret))
        self.eliminated += 1
        return True


def _yes_or_no(yes: bool) -> str:
    return "y" if yes else "n"
