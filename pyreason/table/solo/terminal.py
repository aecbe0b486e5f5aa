"""The dialogue of a solo game: moves, questions, and what is printed after each."""

import shlex
from collections.abc import Callable
from itertools import dropwhile, islice, zip_longest
from pathlib import Path

from rich.console import Console, RenderableType

from pyreason.advice.base import Advice, Request
from pyreason.advice.generic import advice_on
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.why import explain
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.limits import MAX_LINE_CHARACTERS, check_size, time_limit
from pyreason.logs.names import is_near, unknown
from pyreason.logs.words import listing, words
from pyreason.play.referee import Decision
from pyreason.play.turn import turn_of
from pyreason.table.prompt.commands import cell_of
from pyreason.table.solo.session import SoloSession
from pyreason.views.render import render
from pyreason.views.terminal import plural, say

_HELP = """\
moves                   the moves that you may make
sheet                   what is certain, and the odds
hint                    what the adviser would do
why PLACE ITEM          how a cell is proved
score                   the points so far
undo                    take back your last choice
log [FILE]              all that you have seen, as a log for the other commands
save [FILE]             every move is saved anyway; with FILE, from now on there
quit                    stop; "pyreason solo FILE" goes on"""
_HINTS, _FEW_MOVES, _MOST_MOVES = 3, 7, 120


class SoloTerminal:
    help = 'Type a move as in a log, without its answer. Enough of its words will do: "moves" lists them.'

    def __init__(self, session: SoloSession, console: Console, seconds: float) -> None:
        self.session, self._console, self._seconds = session, console, seconds
        self._shown: list[str] = []
        self._explained: set[str] = set()
        """The decisions for which an example of a move has been given."""
        self.commands: dict[str, Callable[[str], RenderableType | None]] = {
            "moves": lambda _: self._moves(_MOST_MOVES),
            "sheet": lambda _: render(self._sheet()),
            "hint": lambda _: self.hint(advice_on(self._sheet(), Request(top=_HINTS))),
            "why": lambda cell: render(explain(sheet := self._sheet(), *cell_of(cell, sheet))),
            "score": lambda _: self.score(),
            "undo": self._undo,
            "log": self._log,
            "save": self._save,
            "help": lambda _: f"{self.help}\n{_HELP}",
        }

    # A game may draw these in its own way.

    def title(self) -> str:
        host, save = self.session.host, self.session.save
        others = [f"{name} ({strategy})" for name, strategy in zip(self._others(), save.against, strict=False)]
        who = f" You are {host.players[self.session.me]}, against {listing(others)}." if others else ""
        return f"{save.game}, game {save.code}.{who}"

    def lines(self) -> list[str]:
        """My log, without the lines of the header that everyone knows."""
        header = self.session.host.header("", f"me: {self.session.host.players[self.session.me]}")
        return [line for line in self._log_text().splitlines() if line not in header]

    def position(self, decision: Decision) -> RenderableType:
        return self._moves(_FEW_MOVES)

    def prompt(self, decision: Decision) -> str:
        word = self.session.host.decision_name(decision.word, decision.moves).replace("_", " ")
        return word + "?" * decision.optional

    def hint(self, advice: Advice) -> RenderableType:
        return render(advice)

    def score(self) -> RenderableType:
        """As far as my log tells."""
        scores = turn.scores if (turn := turn_of(self.session.log)) else {}
        return ", ".join(f"{player} {points}" for player, points in scores.items()) or "No score is known."

    def ending(self) -> RenderableType:
        host, state = self.session.host, self.session.state
        rivals = [f"{label} takes {plural(each.rounds, 'move')}." for label, each in self.session.race()]
        winners = [name for name, row in zip(host.players, host.rows(state), strict=True) if row["won"]]
        verdict = f"The game is over. Won by: {listing(winners) or 'nobody'}."
        if len(host.seats) == 1:
            verdict = f"You {'win' if winners else 'do not win'}, after {plural(state.rounds, 'move')}."
        return "\n".join(["", host.story(state), verdict, *rivals])

    def run(self, ask: Callable[[str], str]) -> None:
        """`ask` reads a line after a prompt. It raises EOFError or KeyboardInterrupt to stop."""
        session = self.session
        self._print(say(f'{self.title()} "help" lists what you can type.\n', "bold"))
        try:
            with time_limit(self._seconds):
                self._go_on()
            while (decision := session.state.decision) and self._answer(ask(f"{self.prompt(decision)}> ")):
                pass
        except EOFError:
            pass
        finally:
            if session.state.decision and session.is_stored:
                self._print(f"To go on: pyreason solo {shlex.quote(str(session.path))}")

    def _answer(self, line: str) -> bool:
        """False to stop."""
        text = " ".join(line.partition("#")[0].split())
        first, _, rest = text.partition(" ")
        command = {"?": "help", "advise": "hint", "exit": "quit"}.get(first.lower()) or "".join(words(first))
        try:
            with time_limit(self._seconds):
                check_size(len(line), MAX_LINE_CHARACTERS, "characters in a line")
                if command in self.commands:
                    self._print(self.commands[command](rest))
                elif command != "quit" and (text or getattr(self.session.state.decision, "optional", False)):
                    self._play(text, command)
        except (LogError, LimitError) as error:
            self._print(say(f"Refused: {error.cause if isinstance(error, LogError) else error}", "red"))
        except OSError as error:
            self._print(say(f"Cannot write {rest}: {error.strerror}", "red"))
        return command != "quit"

    def _play(self, text: str, first_word: str) -> None:
        if not self._is_overtaken():
            try:
                self.session.play(text)
            except LogError:
                if text == first_word and is_near(first_word, [*self.commands, "quit"]):
                    raise unknown("command", first_word, [*self.commands, "quit"]) from None
                raise
        self._go_on()

    def _undo(self, _: str) -> None:
        if not self._is_overtaken():
            self._print(f"Undone: {self.session.undo()}")
        self._go_on()

    def _is_overtaken(self) -> bool:
        if overtaken := self.session.refresh():
            self._print(say(_OVERTAKEN, "yellow"))
        return overtaken

    def _go_on(self) -> None:
        session = self.session
        self._show_news()
        try:
            session.go_on()
        finally:
            try:
                if not (session.is_stored or (not session.moves and not session.path.exists()) or session.store()):
                    self._print(say(_OVERTAKEN, "yellow"))
            except OSError as error:
                self._print(
                    say(f'Not saved: {session.path}: {error.strerror}. "save FILE" tries another place.', "red")
                )
        self._show_news()
        self._print(self.position(decision) if (decision := session.state.decision) else self.ending())

    def _show_news(self) -> None:
        """An entry is shown again if it has grown."""
        lines = self.lines()
        for line, _ in dropwhile(lambda pair: pair[0] == pair[1], zip_longest(lines, self._shown)):
            self._print(line and f"  {line}")
        self._shown = lines

    def _moves(self, most: int) -> str:
        host, decision = self.session.host, self.session.state.decision
        assert decision
        count, parts = len(decision.moves), [f"{host.line(decision.about)}."] if decision.about else []
        lines = "; ".join(map(host.line, islice(decision.moves, count if count <= most else most // 4)))
        if count and (most > _FEW_MOVES or count <= most or decision.word not in self._explained):
            self._explained.add(decision.word)
            parts.append(f"You may play: {lines}" if count <= most else f"You have {count:,} moves, such as: {lines}")
            parts += ['Enter or "pass" declines.'] * decision.optional
        return "\n".join(parts)

    def _save(self, name: str) -> str:
        stored = self.session.store(_new_file(name) if name and Path(name) != self.session.path else None)
        return f"Saved to {self.session.path}." if stored else _OVERTAKEN

    def _log(self, name: str) -> str:
        if name:
            write_whole(_new_file(name), self._log_text())
        return f"Written to {name}." if name else self._log_text().rstrip()

    def _log_text(self) -> str:
        return self.session.host.log_text(self.session.state, self.session.me)

    def _others(self) -> list[str]:
        return [name for seat, name in enumerate(self.session.host.players) if seat != self.session.me]

    def _sheet(self) -> Sheet:
        if (sheet := sheet_of(self.session.log)) is None:
            raise LogError("under these rules the answers that you were given contradict each other")
        return sheet

    def _print(self, renderable: RenderableType | None) -> None:
        if renderable:
            self._console.print(say(renderable) if isinstance(renderable, str) else renderable)


_OVERTAKEN = "Another session has played on in this save. Its moves stand, and your last line was not played."


def _new_file(name: str) -> Path:
    try:
        path = Path(name).expanduser()
        taken = "\0" in name or path.exists()
    except (ValueError, RuntimeError):
        raise LogError("that cannot be the name of a file") from None
    if taken:
        raise LogError(f"{name} is already there, or cannot be a file; choose another name")
    return path
