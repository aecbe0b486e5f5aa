"""The prompt of a solo game: moves, and what is printed after each."""

from collections.abc import Sequence
from os.path import expanduser, lexists
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from pyreason.errors import LogError
from pyreason.files import write_whole
from pyreason.limits import MAX_LINE_CHARACTERS, check_size
from pyreason.logs.words import listing
from pyreason.table.dialogue import Dialogue
from pyreason.table.solo.session import SoloSession, SoloTurn, reach_in_words
from pyreason.views.page import common_start
from pyreason.views.terminal import say, scores_in_words

_HINTS = 3
_FEW_MOVES = 7
_MOST_MOVES = 120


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
        return f"{terms.game}, game {terms.code}: {f'{me} (you) against {against}' if others else 'you play alone'}."

    def prompt(self) -> str:
        turn = self.session.turn()
        return f"{turn.word}?" if turn.optional else turn.word

    def _is_entry(self, line: str) -> bool:
        """Some words of a move may begin with a command's name, as in "ask bob plum"."""
        decision = self.session.state.decision
        return super()._is_entry(line) or bool(decision and self.session.fitting(line, decision, partly=True))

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
        words, self.finished, scores = self.session.turn().notice
        if not self.finished:
            self.say(self.standing())
            return
        self.say(self.story(), say(words, "bold"), scores)
        self.say(*self.session.race())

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
        """What I am to answer, and my moves. Where they are many, examples are given only the first time."""
        turn = self.session.turn()
        is_known = turn.word in self._explained and len(turn.moves) > _FEW_MOVES
        self._explained = [*self._explained, turn.word]
        about = f"{turn.about}." if turn.about else reach_in_words(turn.rooms)
        return about if is_known else f"{about} {_moves(turn, _FEW_MOVES)}".strip()

    def do_moves(self) -> str:
        """the moves that you may make"""
        return _moves(self.session.turn(), _MOST_MOVES)

    def do_sheet(self) -> RenderableType:
        """what is certain, and the odds"""
        return self.position.sheet()

    def do_hint(self) -> RenderableType:
        """what the adviser would do"""
        return self.do_advise(f"top {_HINTS}")

    def advice_for(self, options: dict[str, Any]) -> RenderableType:
        """A move that I am to answer is not yet in my log."""
        turn = self.session.turn()
        return self.position.add(turn.about).advise(**turn.within_reach(options))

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
        if not name:
            return self.session.text.rstrip()
        write_whole(_new_file(name), self.session.text)
        return f"Written to {name}."

    def do_save(self, name: str) -> str:
        """[FILE]: every move is saved anyway; with FILE, from now on there"""
        if name and Path(name) != self.session.path:
            self.session.write(_new_file(name))
        elif not self.session.path.exists():
            self.session.write(self.session.path)
        return "" if self.session.save() else f"Saved to {self.session.path}."


def _moves(turn: SoloTurn, most: int) -> str:
    if len(turn.moves) > most:
        text = f"You have {len(turn.moves):,} moves, such as: {'; '.join(turn.moves[: most // 4])}"
    else:
        text = f"You may play: {'; '.join(turn.moves)}" if turn.moves else ""
    return f'{text}\nEnter or "pass" declines.' if turn.optional else text


def _new_file(name: str) -> Path:
    if "\0" in name or lexists(path := expanduser(name)):  # noqa: PTH111 (that of `Path` fails for an unknown user)
        raise LogError(f"{name} is already there, or cannot be a file; choose another name")
    return Path(path)
