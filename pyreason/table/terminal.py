"""The prompt at a real terminal."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache

from prompt_toolkit import PromptSession
from prompt_toolkit import prompt as ask_once
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console

from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.lines import split_lines
from pyreason.table.dialogue import Dialogue
from pyreason.table.new_game import NewGame
from pyreason.table.session import Session
from pyreason.views.terminal import printable, say

_BACK = "<"
_OFFER_STYLE = "italic fg:ansibrightblack"
_MOST_LISTED = 20
_LONGEST_PHRASE = 60
_WORD_START = re.compile(r"(?<![^\s,;:])(?![\s,;:])")
_STYLE = CompleteStyle.READLINE_LIKE  # it completes at once, so keys that are typed ahead land after the name


class PhraseCompleter(Completer):
    """A phrase may have spaces, so the longest ending of the line that begins one is completed."""

    def __init__(self, phrases: Collection[str], openings: Collection[str] = ()) -> None:
        self._phrases = phrases
        self._openings = openings

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if "#" in text:
            return
        for start in _WORD_START.finditer(text, max(0, len(text) - _LONGEST_PHRASE)):
            typed = text[start.start() :]
            offered = [*self._phrases, *self._openings] if typed == text.lstrip() else self._phrases
            if fitting := [each for each in dict.fromkeys(offered) if each.casefold().startswith(typed.casefold())]:
                yield from (Completion(phrase, -len(typed), printable(phrase)) for phrase in fitting)
                return


def set_up(session: Session, out: Console, seconds: float) -> None:
    """An answer that is refused, or gone back to, is offered again. Raises EOFError if the player gives up."""
    out.print(say(f'A new game, to be kept in {session.path}. "{_BACK}" goes back a question.'))
    game = NewGame(session.path, session.options)
    picks: list[str] = []
    earlier: dict[str, str] = {}
    while True:
        with time_limit(seconds):
            step, refusal = game.after(picks)
            if step is None:
                session.start([*game.lines, ""])
                return
        question = say(step.question, "bold") + say(f" (Enter alone: {step.blank})" if step.blank else "")
        listed = ", ".join(step.choices) if len(step.choices) <= _MOST_LISTED else ""
        out.print(*filter(None, (say(refusal, "red"), question, say(listed, "dim"))), sep="\n")
        completer = PhraseCompleter(step.choices)
        answer = ask_once("> ", default=earlier.get(step.question, ""), completer=completer, complete_style=_STYLE)
        if answer.strip().endswith(_BACK):
            del picks[-1:]
        else:
            picks.append(answer)
            earlier[step.question] = answer


def converse(dialogue: Dialogue, *lines: str) -> None:
    """Run these lines, and then each that is typed, until the player quits. Pasted lines come several at a time."""
    session = dialogue.session
    keys = KeyBindings()
    vocabulary = lru_cache(maxsize=1)(lambda game: game.vocabulary())
    prompt = PromptSession[str](complete_style=_STYLE, key_bindings=keys)
    words = ""
    opening = ""
    warned = False
    offering = Condition(lambda: bool(opening) and not prompt.default_buffer.text)
    keys.add("tab", filter=offering)(lambda event: event.current_buffer.insert_text(opening))
    while True:
        try:
            for line in lines:
                dialogue.attempt(line, line if len(lines) > 1 else "Refused")
            words, opening = dialogue.offer()
        except KeyboardInterrupt:
            dialogue.say("Interrupted.")
        if dialogue.finished and (session.is_saved or warned):
            return
        warned = dialogue.finished
        if warned:
            dialogue.say(say("Quit again to leave without saving, or mend the fault and press Enter.", "bold red"))
        dialogue.finished = False
        with suppress(LogError, LimitError):  # the line that was just run has said so
            prompt.completer = PhraseCompleter(vocabulary(session.log.game), dialogue.commands)
        offer = FormattedText([(_OFFER_STYLE, printable(f"{words} Tab: {opening}" if opening else words))])
        try:
            typed = prompt.prompt(f"{dialogue.prompt()}> ", default=dialogue.draft, placeholder=offer)
            lines = tuple(split_lines(typed) or [""])
        except KeyboardInterrupt:
            lines = ()
            dialogue.draft = ""
        except EOFError:
            lines = ("quit",)
