"""The dialogue of a solo game: moves, questions, and what is printed after each."""

from collections.abc import Callable
from pathlib import Path

from rich.console import Console, RenderableType

from pyreason.advice.base import Request
from pyreason.advice.generic import advise
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.why import explain
from pyreason.arena.loop import Decision
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.planet_x.arena.table import Choice, Table
from pyreason.games.planet_x.events import Action, Conference, Theory, Title
from pyreason.games.planet_x.table_view import final_score, score_table, sky_and_track
from pyreason.limits import MAX_LINE_CHARACTERS, check_size, time_limit
from pyreason.logs.names import is_near, unknown
from pyreason.logs.words import words
from pyreason.table.solo.game import SoloGame
from pyreason.table.solo.saves import save
from pyreason.table.solo.terms import LEVELS
from pyreason.views.render import render
from pyreason.views.terminal import plural, say

HELP = """\
survey comets 2-7       how many of an object, or "empty", lie in a visible range
target 4                what a visible sector appears to hold
research A              a topic's clue
locate 5 between asteroid and comet    Planet X, with sectors 4 and 6 in that order
theory 7 asteroid       in a theory phase; "pass" places no more
sheet                   what is certain, and the odds
hint                    what the adviser would do
why 4 comet             how a cell is proved
sky                     the visible sky and the time track
score                   the points so far
undo                    take back your last move, theory or pass
topics                  the titles of the research topics
log [FILE]              all that you have seen, as a log for the other commands
save [FILE]             every move is saved anyway; with FILE, from now on there
quit                    stop; "pyreason solo FILE" goes on"""
_HINTS = 3


class Session:
    def __init__(self, solo: SoloGame, path: Path, console: Console, seconds: float) -> None:
        self._solo, self._path, self._console, self._seconds = solo, path, console, seconds
        self._shown = 0
        self._theories: list[Theory] = []
        """Of this phase so far. They are placed together."""
        self._saved = solo.choices
        self.commands: dict[str, Callable[[str], None]] = {
            "sheet": lambda _: self._print(render(self._sheet())),
            "hint": self._hint,
            "why": self._why,
            "sky": lambda _: self._print(sky_and_track(self._table)),
            "score": lambda _: self._print(score_table(self._table)),
            "undo": self._undo,
            "topics": self._topics,
            "log": self._log,
            "save": self._save_as,
            "pass": lambda _: self._decide(self._theories),
            "help": lambda _: self._say(HELP),
        }

    @property
    def _table(self) -> Table:
        return self._solo.table

    def run(self, ask: Callable[[str], str]) -> None:
        """`ask` reads a line after a prompt. It raises EOFError or KeyboardInterrupt to stop."""
        terms = self._solo.terms
        self._say(f"The Search for Planet X, game {terms.code}: the {terms.board} board.", "bold")
        self._say(f'The bot ({terms.level}) {LEVELS[terms.level]}. "help" lists what you can type.\n')
        if terms.release_1:
            self._say("This game keeps the rules it began under: endless theory tokens, and no early review.\n")
        try:
            self._go_on()
            while (decision := self._table.decision()) and self._answer(ask(self._prompt(decision))):
                pass
        except EOFError:
            pass
        finally:
            if self._table.decision() and self._path.is_file() and self._saved == self._solo.choices:
                self._say(f"To go on: pyreason solo {self._path}")

    def _answer(self, line: str) -> bool:
        """False to stop."""
        text = line.partition("#")[0].strip()
        first, _, rest = " ".join(text.split()).partition(" ")
        command = {"?": "help", "advise": "hint", "exit": "quit"}.get(first.lower()) or "".join(words(first))
        try:
            check_size(len(line), MAX_LINE_CHARACTERS, "characters in a line")
            if command == "quit":
                return False
            if command in self.commands:
                self.commands[command](rest)
            elif text:
                self._move(text, command)
        except (LogError, LimitError) as error:
            self._say(f"Refused: {error.cause if isinstance(error, LogError) else error}", "red")
        except OSError as error:
            self._say(f"Cannot write {rest}: {error.strerror}", "red")
        return True

    def _move(self, text: str, first_word: str) -> None:
        try:
            event = self._solo.game.read(text)
        except LogError:
            if is_near(first_word, [*self.commands, "quit"]):
                raise unknown("command", first_word, [*self.commands, "quit"]) from None
            raise
        decision = self._table.decision()
        assert decision
        if isinstance(event, Action) and not self._theories:
            self._decide(event)
        elif isinstance(event, Theory) and decision.kind != "move":
            self._table.check([*self._theories, event])
            self._theories.append(event)
            if len(self._theories) == decision.arguments[0]:
                self._decide(self._theories)
        elif isinstance(event, Theory):
            self._decide([event])
        else:
            raise LogError('expected a theory, or "pass"' if self._theories else 'that is no move; "help" lists them')

    def _decide(self, choice: Choice) -> None:
        self._solo.decide(choice if isinstance(choice, Action) else list(choice))
        self._theories = []
        self._go_on()

    def _undo(self, _: str) -> None:
        undone = self._theories.pop() if self._theories else self._solo.undo()
        events = [undone] if isinstance(undone, Action | Theory) else undone
        self._say(f"Undone: {', '.join(map(self._solo.game.write, events)) or 'pass'}")
        self._shown = len(self._table.views[0].events)
        self._go_on()

    def _go_on(self) -> None:
        self._show_news()
        try:
            self._solo.let_the_bot_play()
        finally:
            self._autosave()
        self._show_news()
        decision = self._table.decision()
        if decision is None:
            self._print(final_score(self._table))
        elif decision.kind == "move":
            self._print(sky_and_track(self._table))
        elif decision.kind == "theories":
            self._say(
                f'Theory phase: place up to {_theories(decision.arguments[0])}, as in "theory 7 asteroid", or "pass".'
            )
        else:
            points = plural(decision.arguments[1] * self._table.puzzle.catalogue.rulebook.scoring.late_locate, "point")
            self._say(
                f'Last chance: locate Planet X for {points}, place up to {_theories(decision.arguments[0])}, or "pass".'
            )

    def _prompt(self, decision: Decision) -> str:
        if decision.kind == "move":
            return f"time {self._table.views[0].turn.time}> "
        return "another theory> " if self._theories else "theory> " if decision.kind == "theories" else "last chance> "

    def _show_news(self) -> None:
        events = self._table.views[0].events
        for event in events[self._shown :]:
            own = isinstance(event, Conference) or (isinstance(event, Action) and event.player == self._solo.game.me)
            self._say(f"  {self._solo.game.write(event)}", "bold" if own else "")
        self._shown = len(events)

    def _autosave(self) -> None:
        if self._solo.choices != self._saved:
            try:
                save(self._solo, self._path)
                self._saved = self._solo.choices
            except OSError as error:
                self._say(f'Not saved: {self._path}: {error.strerror}. "save FILE" tries another place.', "red")

    def _save_as(self, name: str) -> None:
        path = _new_file(name) if name and Path(name) != self._path else self._path
        save(self._solo, path)
        self._path, self._saved = path, self._solo.choices
        self._say(f"Saved to {path}.")

    def _log(self, name: str) -> None:
        text = "\n".join([*self._solo.header, "", *(entry.text for entry in self._solo.log.entries)])
        if name:
            write_whole(_new_file(name), text + "\n")
        self._say(f"Written to {name}." if name else text)

    def _topics(self, _: str) -> None:
        titles = (event for event in self._table.views[0].events if isinstance(event, Title))
        self._say("\n".join(map(self._solo.game.write, titles)))

    def _hint(self, _: str) -> None:
        with time_limit(self._seconds):  # without the moves that a house rule adds, which the table does not play
            advice = self._solo.game.part(advise)(self._sheet(), Request(top=_HINTS))
        if (decision := self._table.decision()) and decision.kind == "theories":
            self._say("\n".join(note for note in advice.notes if "theory" in note) or "No theory is left to place.")
        else:
            self._print(render(advice))

    def _why(self, cell: str) -> None:
        place, _, item = cell.removeprefix("sector ").partition(" ")
        if not item:
            raise LogError('name a sector and an object, as in "why 4 comet"')
        with time_limit(self._seconds):
            self._print(render(explain(self._sheet(), place, item)))

    def _sheet(self) -> Sheet:
        with time_limit(self._seconds):
            sheet = sheet_of(self._solo.log)
        if sheet is None:
            raise LogError("under these rules the answers that you were given contradict each other")
        return sheet

    def _say(self, text: str, style: str = "") -> None:
        self._print(say(text, style))

    def _print(self, renderable: RenderableType) -> None:
        self._console.print(renderable)


def _theories(count: int) -> str:
    return "1 theory" if count == 1 else f"{count} theories"


def _new_file(name: str) -> Path:
    try:
        path = Path(name).expanduser()
        taken = "\0" in name or path.exists()
    except (ValueError, RuntimeError):
        raise LogError("that cannot be the name of a file") from None
    if taken:
        raise LogError(f"{name} is already there, or cannot be a file; choose another name")
    return path
