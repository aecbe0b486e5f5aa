"""A log from a file, from text or from standard input."""

import re
import sys
from pathlib import Path

from pyreason.engine.rules.files import names_rule_file
from pyreason.games.reading import read_log, read_program
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import MAX_LOG_BYTES
from pyreason.logs.decoding import decode, read_text
from pyreason.model.log import Log

STANDARD_INPUT = "-"
_GAME_LINE = re.compile(r"^\ufeff?[ \t]*game\s*:(?!-)", re.IGNORECASE | re.MULTILINE)


def text_of_file(name: str) -> tuple[str, str, Path | None]:
    """(the text, what errors call it, the folder that its header's paths start from)."""
    if name == STANDARD_INPUT:
        return decode(sys.stdin.buffer.read(MAX_LOG_BYTES + 1) if sys.stdin else b"", "<stdin>"), "<stdin>", None
    return read_text(Path(name)), name, Path(name).parent


def log_from_text(text: str, source: str, folder: Path | None, options: RuleOptions) -> Log:
    """A transcript of the C solver stands for its last game, and keeps its own line numbers.

    A rule file stands for a log that names it, and says no more.
    """
    if folder and names_rule_file(source) and not _GAME_LINE.search(text):
        return read_program(Path(source), options)
    if is_transcript(text):
        from pyreason.crosscheck.csolver.transcript import read_transcript

        return read_transcript(text, source, options)[-1].log
    return read_log(text, source, folder, options)


def is_transcript(text: str) -> bool:
    if "?>" not in text:  # every prompt ends so; an ordinary log is spared the imports
        return False
    from pyreason.crosscheck.csolver.lines import has_prompts

    return has_prompts(text)


def log_from_file(name: str, options: RuleOptions) -> Log:
    return log_from_text(*text_of_file(name), options)
