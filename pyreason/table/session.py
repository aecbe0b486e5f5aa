"""A game in progress, for the prompt and the page: its file, the log that it reads as, and the changes to undo."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import reduce
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple, TypeVar

from pyreason.api import is_transcript
from pyreason.engine.terms import name_term, show
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import check_bytes, read_bytes
from pyreason.logs.header import COMMON_KEYS, REPEATABLE, as_field, is_key
from pyreason.logs.lines import LINE_BREAK, Line, numbered_lines, split_comment
from pyreason.model.log import Log
from pyreason.table.document import Change, Document, Store, comment_of

_MOST_SPELLINGS = 256


class RuleEdit(NamedTuple):
    """A rule file goes from `old` to `new`, where None is no file at all."""

    path: Path
    old: bytes | None
    new: bytes | None

    def in_words(self) -> str:
        return f"{'Removed' if self.new is None else 'Saved'} {self.path.name}."

    def undone(self) -> "RuleEdit":
        return self._replace(old=self.new, new=self.old)

    def make(self) -> None:
        if contents(self.path) != self.old:
            raise LogError(f"{self.path.name} has since been changed by another program, and is left as it is")
        self.path.unlink() if self.new is None else write_whole(self.path, self.new, editing=True)


Changes = Sequence[Change | RuleEdit]
_Some = TypeVar("_Some", bound=Changes)


def contents(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


class Session:
    """A change is refused unless the log still reads after it. Each returns what it did; saving is a separate step."""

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
            self._read = self.document, self._log_of(self.document.text)
        return self._read[1]

    def _log_of(self, text: str) -> Log:
        return read_log(text, str(self.store.path), self.store.path.parent, self.options)

    def read_again(self) -> None:
        """Its rule files may have been edited."""
        self._read = None

    def line(self, number: int) -> str:
        if not 1 <= number <= len(self.document.lines):
            raise LogError(f"there is no line {number}; the log has {len(self.document.lines)}")
        return self.document.lines[number - 1]

    def unnumbered(self, error: LogError) -> LogError:
        """A line that is only being typed has no number yet."""
        is_typed = error.source == str(self.store.path) and (error.line or 0) > len(self.document.lines)
        return LogError(error.cause) if is_typed else error

    def save(self) -> str:
        """Returns why it failed, if it did. The changes then wait for the next call."""
        try:
            if not self.store.is_saved:
                self.store.save()
        except (OSError, LogError, LimitError) as error:
            return str(getattr(error, "strerror", None) or error)
        return ""

    # Changes

    def add(self, *lines: str) -> Sequence[Change]:
        """Entries and comments go to the end. A header line goes into the header, in place of any with its key."""
        try:
            return self._do(self._adding(*lines) if len(lines) == 1 else self._appending(lines))
        except LogError as error:
            raise self.unnumbered(error) from None

    def _adding(self, text: str) -> list[Change]:
        game = self.log.game
        field = as_field(Line(0, split_comment(text)[0]))
        if field is None or not is_key(field.key, COMMON_KEYS + game.header_keys):
            return self._appending([text])
        for each in game.header.fields:
            if each.key == field.key not in REPEATABLE:
                return [self._editing(each.line.number, text)]
        return [Change(game.header.fields[-1].line.number + 1, None, _one_line(text))]

    def _appending(self, lines: Sequence[str]) -> list[Change]:
        first = len(self.document.lines) + 1
        return [Change(number, None, _one_line(line), at_end=True) for number, line in enumerate(lines, first)]

    def answer(self, text: str) -> Sequence[Change]:
        """Make this the last entry's answer, or more of it. Nothing changes if it would not read so."""
        with suppress(LogError):
            if self.log.entries and not comment_of(text):
                last = self.log.entries[-1]
                answered = f"{last.text.rstrip(':.')}{',' if ':' in last.text.rstrip(':') else ':'} {text.strip()}"
                if self.log.game.read(answered) != last.event:
                    return self.edit((last.line, answered))
        return []

    def edit(self, *lines: tuple[int, str]) -> Sequence[Change]:
        return self._do([self._editing(*line) for line in lines])

    def _editing(self, number: int, text: str) -> Change:
        """The line keeps its comment, unless the text brings its own."""
        old = self.line(number)
        kept = "" if comment_of(text) or old.lstrip().startswith("#") else comment_of(old)
        return Change(number, old, _one_line(text) + kept)

    def delete(self, number: int) -> Changes:
        return self._do(self._deleting(number))

    def _deleting(self, number: int) -> Changes:
        """A comment beside an entry stays. One on a line of its own goes when that line is named."""
        old = self.line(number)
        kept = "" if old.lstrip().startswith("#") else comment_of(old).lstrip()
        return [Change(number, old, kept or None)]

    def rename(self, old: str, new: str) -> Changes:
        """A card may have a player's name, so each line takes the spelling that reads under the new header."""
        header = self.log.game.header
        names, texts = header.players()[0], {field.line.number: field.line.text for field in header.fields}
        old = names.find(old)

        def seated(text: str) -> Log:
            log = self._log_of(text)
            if list(log.game.header.players()[0].names) != [new if name == old else name for name in names.names]:
                raise LogError("expected one name")
            return log

        lines = _renamed("\n".join(texts.values()), old, _one_line(new), seated)
        texts, renamed = dict(zip(texts, lines.split("\n"), strict=True)), seated(lines)
        texts |= {entry.line: _renamed(entry.text, old, new, renamed.read) for entry in self.log.entries}
        texts |= {line.number: _renamed(line.text, old, new, str) for line in self.log.expectations}
        unchanged = set(numbered_lines(self.document.text, ""))
        return self.edit(*(line for line in texts.items() if line not in unchanged))

    def keep_rules(self, edit: RuleEdit) -> Changes:
        """A new file is named in the header."""
        return self._do([edit, *(self._adding(f"rules: {edit.path.name}") if edit.old is None else ())])

    def start(self, header: Sequence[str]) -> Path | None:
        """Begin a game. Returns the file that the one before it is kept in, which is written first."""
        if self.is_new:
            self._apply(self._appending(header))
            return None
        path, data = self.store.path, self.document.data()
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
        write_whole(kept := next(name for name in names if contents(name) in (None, data)), data)
        emptied = [Change(number, line, None) for number, line in enumerate(self.document.lines, 1)]
        self._do([*reversed(emptied), *self._appending(header)])
        return kept

    # Undoing

    def _do(self, changes: _Some) -> _Some:
        self._apply(changes)
        self._done.append(changes)
        self._undone.clear()
        return changes

    def undo(self) -> Changes:
        """Past the start of this session, it takes back the last entry of the log."""
        if self._done:
            changes = _undone(self._done.pop())
        elif self.log.entries:
            changes = self._deleting(self.log.entries[-1].line)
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

    def _apply(self, changes: Changes) -> None:
        lines = [each for each in changes if isinstance(each, Change)]
        document, source = reduce(Document.changed, lines, self.document), str(self.store.path)
        check_bytes(max(len(document.data()), len(document.text.encode(errors="replace"))), source)
        touched, log = [(source, each.number) for each in lines if each.new], None
        with ExitStack() as putting_back:
            was_readable = self._is_readable()
            for edit in changes:
                if isinstance(edit, RuleEdit):
                    edit.make()
                    putting_back.callback(edit.undone().make)
            try:
                log = self._after(changes, document)
            except LogError as error:  # a log with two faults is mended one at a time
                edited = [str(each[0]) for each in changes]
                if was_readable or (error.source, error.line) in touched or error.source in edited:
                    raise
            putting_back.pop_all()
        self.store.apply(lines)
        self._read = (self.document, log) if log else None

    def _after(self, changes: Changes, document: Document) -> Log:
        """A line at the end needs no second reading of those before it."""
        match changes:
            case [Change(old=None, new=str(text), at_end=True)] if self._read:
                return self.log.add(text)
        return self._log_of(document.text)

    def _is_readable(self) -> bool:
        try:
            return self.is_new or bool(self.log)
        except (LogError, LimitError):
            return False


def _undone(changes: Changes) -> Changes:
    return [change.undone() for change in reversed(changes)]


def _renamed(text: str, old: str, new: str, read: Callable[[str], object]) -> str:
    """With as many of the old name's uses replaced as still reads. Inside parentheses a player is a term."""
    first, *rest = re.split(rf"(?i)(?<!\w)({re.escape(old)}|{re.escape(show(name_term(old)))})(?!\w)", text)
    pieces, refusal = [[first]], ""
    for use, after in zip(rest[::2], rest[1::2], strict=True):
        before = "".join(each[0] for each in pieces)
        pieces += [[show(name_term(new)) if before.count("(") > before.count(")") else new, use], [after]]
    for spelling in map("".join, islice(product(*pieces), _MOST_SPELLINGS)):
        try:
            read(spelling)
            return spelling
        except LogError as error:
            refusal = refusal or error.cause
    raise LogError(f"the log would not read with that name: {refusal}")


def _one_line(text: str) -> str:
    if LINE_BREAK.search(text):
        raise LogError("an entry takes one line")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise LogError("this line has a character that the terminal's encoding did not deliver") from None
    return text.strip()
