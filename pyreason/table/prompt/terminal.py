"""The prompt at a real terminal."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from prompt_toolkit import PromptSession
from prompt_toolkit import prompt as ask_once
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console

from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.lines import split_lines
from pyreason.table.prompt.commands import HELP, Commands
from pyreason.table.prompt.completion import PhraseCompleter
from pyreason.table.prompt.new_game import BACK, NewGame, ask_for_header
from pyreason.table.prompt.session import Session
from pyreason.views.page import HeaderQuestion, TurnNotice
from pyreason.views.terminal import printable, say

_MOST_LISTED = 20
_STYLE = CompleteStyle.READLINE_LIKE  # it completes at once, so keys that are typed ahead land after the name


def set_up(session: Session, out: Console, seconds: float) -> bool:
    """False if the player gave up, and then nothing is written."""

    def ask(question: HeaderQuestion, answer: str) -> str:
        blank = f" (Enter alone: {question.blank})" if question.blank else ""
        out.print(say(question.text, "bold") + say(blank))
        if question.choices and len(question.choices) <= _MOST_LISTED:
            out.print(say(", ".join(question.choices), "dim"))
        completer = PhraseCompleter(lambda: question.choices)
        return ask_once("> ", default=answer, completer=completer, complete_style=_STYLE)

    out.print(say(f'A new game, to be kept in {session.store.path}. "{BACK}" goes back a question.'))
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
            words = printable(turn.words + f" Tab: {turn.opening}" * bool(turn.opening))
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
