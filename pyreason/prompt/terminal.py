"""The prompt at a real terminal."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from prompt_toolkit import PromptSession
from prompt_toolkit import prompt as ask_once
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console

from pyreason.errors import LimitError, LogError
from pyreason.games.log import Log
from pyreason.limits import time_limit
from pyreason.logs.lines import split_lines
from pyreason.prompt.commands import HELP, Commands
from pyreason.prompt.completion import PhraseCompleter
from pyreason.prompt.document import Document
from pyreason.prompt.new_game import ask_for_header
from pyreason.prompt.session import Session
from pyreason.views.terminal import say

_STYLE = CompleteStyle.READLINE_LIKE  # it completes at once, so keys that are typed ahead land after the name


def set_up(session: Session, out: Console, seconds: float) -> bool:
    """False if the player gave up, and then nothing is written."""

    def ask(question: str, answer: str, names: Sequence[str]) -> str:
        out.print(say(question, "bold"))
        return ask_once("> ", default=answer, completer=PhraseCompleter(lambda: names), complete_style=_STYLE)

    def read(lines: list[str]) -> Log:
        with time_limit(seconds):
            return session.read(Document(tuple(lines), ("\n",) * len(lines)))

    out.print(say(f"A new game, to be kept in {session.store.path}."))
    try:
        header = ask_for_header(ask, read, lambda cause: out.print(say(cause, "red")))
    except EOFError:
        return False
    with time_limit(seconds):
        session.start([*header, ""])
    return True


def converse(commands: Commands, out: Console) -> None:
    session, vocabulary = commands.session, lru_cache(maxsize=1)(lambda game: game.vocabulary())
    game = session.log.game
    completer = PhraseCompleter(lambda: vocabulary(game), openings=HELP)
    prompt: PromptSession[str] = PromptSession(completer=completer, complete_style=_STYLE)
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
            lines = split_lines(prompt.prompt(f"{len(session.document.lines) + 1}> ", default=commands.draft)) or [""]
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
