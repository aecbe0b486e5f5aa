"""The prompt at a real terminal."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from pyreason.table.new_game import NewGame
from pyreason.table.prompt.commands import HELP, Commands
from pyreason.table.session import Session
from pyreason.views.page import HeaderQuestion, TurnNotice
from pyreason.views.terminal import printable, say

_BACK = "<"
_MOST_LISTED, _LONGEST = 20, 60
_WORD_START = re.compile(r"(?<![^\s,;:])[^\s,;:]")
_STYLE = CompleteStyle.READLINE_LIKE  # it completes at once, so keys that are typed ahead land after the name


class PhraseCompleter(Completer):
    """A phrase may have spaces, so the longest ending of the line that begins one is completed."""

    def __init__(self, phrases: Callable[[], Iterable[str]], openings: Iterable[str] = ()) -> None:
        self._phrases, self._openings = phrases, list(openings)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text, phrases = document.text_before_cursor, list(self._phrases())
        starts = [match.start() for match in _WORD_START.finditer(text, max(0, len(text) - _LONGEST))]
        if not text[-1:].strip(" ,;:"):
            starts.append(len(text))
        for start in starts if "#" not in text else ():
            typed = text[start:].casefold()
            offered = dict.fromkeys([*phrases, *self._openings] if not text[:start].strip() else phrases)
            if fitting := [phrase for phrase in offered if phrase.casefold().startswith(typed)]:
                yield from (Completion(phrase, start - len(text), printable(phrase)) for phrase in fitting)
                return


def ask_for_header(
    game: NewGame, ask: Callable[[HeaderQuestion, str], str], complain: Callable[[str], None], seconds: float
) -> list[str]:
    """`ask` is also given the last answer to its question. One that is refused is asked for again."""
    typed: list[str] = []
    earlier: dict[str, str] = {}
    while True:
        with time_limit(seconds):
            question, refusal = game.after(typed)
        if refusal:
            complain(refusal)
        if question is None:
            return game.lines()
        if (answer := ask(question, earlier.get(question.key, ""))).strip().endswith(_BACK):
            del typed[-1:]
        else:
            typed.append(answer)
            earlier[question.key] = answer


def set_up(session: Session, out: Console, seconds: float) -> bool:
    """False if the player gave up, and then nothing is written."""

    def ask(question: HeaderQuestion, answer: str) -> str:
        blank = f" (Enter alone: {question.blank})" if question.blank else ""
        out.print(say(question.text, "bold") + say(blank))
        if question.choices and len(question.choices) <= _MOST_LISTED:
            out.print(say(", ".join(question.choices), "dim"))
        completer = PhraseCompleter(lambda: question.choices)
        return ask_once("> ", default=answer, completer=completer, complete_style=_STYLE)

    out.print(say(f'A new game, to be kept in {session.store.path}. "{_BACK}" goes back a question.'))
    try:
        game = NewGame(session.store.path, session.options)
        header = ask_for_header(game, ask, lambda cause: out.print(say(cause, "red")), seconds)
    except EOFError:
        return False
    with time_limit(seconds):
        session.start([*header, ""])
    return True


def converse(commands: Commands, out: Console) -> None:
    session, vocabulary = commands.session, lru_cache(maxsize=1)(lambda game: game.vocabulary())
    game = session.log.game
    completer = PhraseCompleter(lambda: vocabulary(game), openings=HELP)
    keys, turn = KeyBindings(), TurnNotice()
    prompt: PromptSession[str] = PromptSession(completer=completer, complete_style=_STYLE, key_bindings=keys)
    offering = Condition(lambda: bool(turn.opening) and not prompt.default_buffer.text)
    keys.add("tab", filter=offering)(lambda event: event.current_buffer.insert_text(turn.opening))
    lines, warned = [""], False
    out.print(say(f'Every entry is saved to {session.store.path}. "help" lists the commands.', "dim"))
    while True:
        _run(commands, lines, out)
        if commands.finished and (session.store.is_saved or warned):
            return
        if warned := commands.finished:
            out.print(say("Quit again to leave without saving, or mend the fault and press Enter.", "bold red"))
        commands.finished = False
        with suppress(LogError, LimitError):  # the line that was just run has said so
            game = session.log.game
        try:
            turn = commands.turn() if lines else turn  # there are none after Ctrl-C, which may have been aimed at this
            words = printable(f"{turn.words} {turn.scores}".strip() + f" Tab: {turn.opening}" * bool(turn.opening))
            offer = FormattedText([("italic fg:ansibrightblack", words)])
            typed = prompt.prompt(f"{len(session.document.lines) + 1}> ", default=commands.draft, placeholder=offer)
            lines = split_lines(typed) or [""]
        except KeyboardInterrupt:
            lines, commands.draft = [], ""
        except EOFError:
            lines = ["quit"]


def _run(commands: Commands, lines: Sequence[str], out: Console) -> None:
    """Several lines come together when they are pasted."""
    for line in lines:
        try:
            commands.run(line)
        except (LogError, LimitError) as error:
            out.print(say(f"{line}: {error}" if len(lines) > 1 else str(error), "red"))
        except KeyboardInterrupt:
            out.print(say("Interrupted."))
            return
