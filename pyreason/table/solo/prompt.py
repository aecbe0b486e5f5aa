"""The prompt of a solo game: moves, and what is printed after each."""

from collections.abc import Sequence
from os.path import expanduser, lexists
from pathlib import Path

from rich.console import RenderableType

from pyreason.errors import LogError
from pyreason.files import write_whole
from pyreason.limits import MAX_LINE_CHARACTERS, check_size
from pyreason.logs.words import listing
from pyreason.table.dialogue import Dialogue
from pyreason.table.solo.session import SoloSession
from pyreason.views.page import common_start
from pyreason.views.terminal import plural, say, scores_in_words

_HINTS, _FEW_MOVES, _MOST_MOVES = 3, 7, 120


class SoloDialogue(Dialogue):
    session: SoloSession
    advice = 'Type a move as in a log, without its answer. Enough of its words will do: "moves" lists them.'
    overtaken = "was played on by another session. Its moves stand, and no move or undo that you just typed is made."
    unsaved = 'Saving is tried again after every line, and "save FILE" tries another place.'
    _shown: Sequence[str] = ()
    _explained: Sequence[str] = ()
    """The decisions for which examples of a move have been given."""

    def title(self) -> str:
        terms = self.session.terms
        others = [*self.session.host.players]
        me = others.pop(self.session.me)
        against = listing(f"{name} ({each})" for name, each in zip(others, terms.against, strict=False))
        return f"{terms.game}, game {terms.code}: " + (
            f"{me} (you) against {against}." if others else "you play alone."
        )

    def prompt(self) -> str:
        decision = self.session.state.decision
        return self.session.turn().word + "?" * bool(decision and decision.optional)

    def enter(self, text: str) -> None:
        check_size(len(text), MAX_LINE_CHARACTERS, "characters in a line")
        move = " ".join(text.partition("#")[0].split())
        if not self._was_overtaken and (move or self.prompt().endswith("?")):
            self.session.play(move)
        self.go_on()

    def go_on(self) -> None:
        """The answer to my move is shown before the others think."""
        self._show_news()
        self.session.go_on()
        self._show_news()
        if self.session.state.decision:
            return self.say(self.standing())
        host = self.session.host
        state = self.session.state
        words, _, scores = self.session.turn().notice
        race = [] if host.seats[1:] else [("You", state.rounds), *self.session.race()]
        self.finished = True
        return self.say(
            self.story(), say(words, "bold"), scores, *(f"{who}: {plural(moves, 'move')}." for who, moves in race)
        )

    def story(self) -> RenderableType:
        return f"\n{self.session.host.story(self.session.state)}"

    def lines(self) -> list[str]:
        """My log, without the lines of the header that everyone knows."""
        header = self.session.host.header("", f"me: {self.session.host.players[self.session.me]}")
        return [line for line in self.session.text.splitlines() if line not in header]

    def _show_news(self) -> None:
        """An entry is shown again if it has grown."""
        lines = self.lines()
        self.say(*(f"  {line}" for line in lines[len(common_start([lines, self._shown])) :]))
        self._shown = lines

    def standing(self) -> RenderableType:
        turn = self.session.turn()
        is_known = turn.word in self._explained
        self._explained = [*self._explained, turn.word]
        moves = "" if is_known and len(turn.moves or ()) > _FEW_MOVES else self._moves(_FEW_MOVES)
        return f"{turn.about and f'{turn.about}. '}{moves}"

    def _moves(self, most: int) -> str:
        host = self.session.host
        decision = self.session.state.decision
        if not (decision and (moves := [*map(host.line, decision.moves)])):
            return ""
        many = f"You have {len(moves):,} moves, such as: {'; '.join(moves[: most // 4])}"
        declining = '\nEnter or "pass" declines.' * decision.optional
        return (many if moves[most:] else f"You may play: {'; '.join(moves)}") + declining

    def do_moves(self) -> str:
        """the moves that you may make"""
        return self._moves(_MOST_MOVES)

    def do_sheet(self) -> RenderableType:
        """what is certain, and the odds"""
        return self.position.sheet()

    def do_hint(self) -> RenderableType:
        """what the adviser would do"""
        return self.position.advise(top=_HINTS)

    def do_score(self) -> RenderableType:
        """the points so far, as far as your log tells"""
        return scores_in_words(self.position.turn().to_dict().get("scores", {})) or "No score is known."

    def do_undo(self) -> None:
        """take back your last choice, and the replies to it"""
        if not self._was_overtaken:
            self.say(self.session.undo())
        self.go_on()

    def do_log(self, name: str) -> str:
        """[FILE]: all that you have seen, as a log for the other commands"""
        if name:
            write_whole(_new_file(name), self.session.text)
        return f"Written to {name}." if name else self.session.text.rstrip()

    def do_save(self, name: str) -> str:
        """[FILE]: every move is saved anyway; with FILE, from now on there"""
        if name and Path(name) != self.session.path:
            self.session.write(_new_file(name))
        elif not self.session.path.exists():
            self.session.write(self.session.path)
        return "" if self.session.save() else f"Saved to {self.session.path}."


def _new_file(name: str) -> Path:
    if "\0" in name or lexists(path := expanduser(name)):  # noqa: PTH111 (that of `Path` fails for an unknown user)
        raise LogError(f"{name} is already there, or cannot be a file; choose another name")
    return Path(path)
