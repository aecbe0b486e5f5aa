"""A game in progress: its file, the log that the file reads as, and the changes that can be undone."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path

from pyreason.api import is_transcript
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import check_bytes
from pyreason.logs.header import COMMON_KEYS, REPEATABLE, as_field, is_key
from pyreason.logs.lines import LINE_BREAK, Line, numbered_lines, split_comment
from pyreason.model.log import Log
from pyreason.table.prompt.document import Change, Document, comment_of
from pyreason.table.prompt.store import Store

Changes = Sequence[Change]


class Session:
    """A change is refused unless the log still reads after it. Saving is the caller's to ask for."""

    def __init__(self, path: Path, options: RuleOptions) -> None:
        self.store, self.options = Store(path), options
        self._done: list[Changes] = []
        self._undone: list[Changes] = []
        self._read: tuple[Document, Log] | None = None
        if is_transcript(self.document.text):
            raise LogError("a transcript can be read, but entries cannot be added to it", source=str(path))

    @property
    def document(self) -> Document:
        return self.store.document

    @property
    def is_new(self) -> bool:
        return not numbered_lines(self.document.text, str(self.store.path))

    @property
    def log(self) -> Log:
        """Raises LogError while another program's edit has left the file unreadable."""
        if self._read is None or self._read[0] is not self.document:
            self._read = self.document, self.read(self.document)
        return self._read[1]

    def read(self, document: Document) -> Log:
        path = self.store.path
        return read_log(document.text, str(path), path.parent, self.options)

    def read_again(self) -> None:
        """Its rule files may have been edited."""
        self._read = None

    def line(self, number: int) -> str:
        if not 1 <= number <= len(self.document.lines):
            raise LogError(f"there is no line {number}; the log has {len(self.document.lines)}")
        return self.document.lines[number - 1]

    # Changes

    def appending(self, *lines: str) -> Changes:
        first = len(self.document.lines) + 1
        return [Change(number, None, _one_line(line), at_end=True) for number, line in enumerate(lines, first)]

    def adding(self, text: str) -> Changes:
        """An entry or a comment goes to the end. A header line goes into the header, in place of any with its key."""
        game = self.log.game
        field = as_field(Line(0, split_comment(text)[0]))
        if field is None or not is_key(field.key, COMMON_KEYS + game.header_keys):
            return self.appending(text)
        same = [each for each in game.header.fields if each.key == field.key not in REPEATABLE]
        if same:
            return self.editing(same[0].line.number, text)
        return [Change(game.header.fields[-1].line.number + 1, None, _one_line(text))]

    def answering(self, text: str) -> Changes:
        """The last entry with this as its answer, or as more of it. No change if it would not read so."""
        if self._is_readable() and self.log.entries and not comment_of(text):
            last = self.log.entries[-1]
            answered = f"{last.text.rstrip(':.')}{',' if ':' in last.text.rstrip(':') else ':'} {text.strip()}"
            with suppress(LogError):
                if self.log.game.read(answered) != last.event:
                    return self.editing(last.line, answered)
        return []

    def editing(self, number: int, text: str) -> Changes:
        """The line keeps its comment, unless the text brings its own."""
        old = self.line(number)
        kept = "" if comment_of(text) or old.lstrip().startswith("#") else comment_of(old)
        return [Change(number, old, _one_line(text) + kept)]

    def deleting(self, number: int) -> Changes:
        """A comment beside an entry stays. One on a line of its own goes when that line is named."""
        old = self.line(number)
        kept = "" if old.lstrip().startswith("#") else comment_of(old).lstrip()
        return [Change(number, old, kept or None)]

    def do(self, changes: Changes) -> None:
        self._apply(changes)
        self._done.append(changes)
        self._undone.clear()

    def undo(self) -> Changes:
        """Past the start of this session, it takes back the last entry of the log."""
        if self._done:
            changes = _undone(self._done.pop())
        elif self.log.entries:
            changes = self.deleting(self.log.entries[-1].line)
        else:
            raise LogError("there is nothing to undo")
        self._apply(changes)
        self._undone.append(_undone(changes))
        return changes

    def redo(self) -> Changes:
        if not self._undone:
            raise LogError("there is nothing to redo")
        self._apply(changes := self._undone.pop())
        self._done.append(changes)
        return changes

    def forget(self) -> None:
        """From here, `undo` begins with the last entry of the log, whoever made it."""
        self._done.clear()
        self._undone.clear()

    def start(self, lines: Sequence[str]) -> None:
        """The header of a new log, which is not for undoing."""
        self._apply(self.appending(*lines))

    def _apply(self, changes: Changes) -> None:
        document = reduce(Document.changed, changes, self.document)
        check_bytes(max(len(document.data()), len(document.text.encode(errors="replace"))), str(self.store.path))
        try:
            log: Log | None = self._after(changes, document)
        except (LogError, LimitError) as error:
            if self._is_readable() or getattr(error, "line", None) in [each.number for each in changes if each.new]:
                raise
            log = None  # a file with two bad lines is mended one at a time
        self.store.apply(changes)
        self._read = (self.document, log) if log else None

    def _after(self, changes: Changes, document: Document) -> Log:
        """A line at the end needs no second reading of those before it."""
        match changes:
            case [Change(old=None, new=str(text), at_end=True)] if self._read:
                return self.log.add(text)
        return self.read(document)

    def _is_readable(self) -> bool:
        try:
            return self.is_new or bool(self.log)
        except (LogError, LimitError):
            return False


def _undone(changes: Changes) -> Changes:
    return [change.undone() for change in reversed(changes)]


def _one_line(text: str) -> str:
    if LINE_BREAK.search(text):
        raise LogError("an entry takes one line")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise LogError("this line has a character that the terminal's encoding did not deliver") from None
    return text.strip()
