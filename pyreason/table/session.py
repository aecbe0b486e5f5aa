"""A game in progress, for the prompt and the page: its file, the log that it reads as, and the changes to undo."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple

from pyreason.api import is_transcript
from pyreason.engine.terms import name_term, show
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import check_bytes
from pyreason.logs.header import COMMON_KEYS, REPEATABLE, as_field, is_key
from pyreason.logs.lines import LINE_BREAK, Line, numbered_lines, split_comment
from pyreason.model.log import Log
from pyreason.table.document import Change, LogFile, contents

_MOST_SPELLINGS, _MOST_TOLD = 256, 4


class RuleEdit(NamedTuple):
    """A rule file goes from `old` to `new`, where None is no file at all."""

    path: Path
    old: bytes | None
    new: bytes | None

    def in_words(self) -> str:
        return f"{'Removed' if self.new is None else 'Saved'} {self.path.name}."

    def make(self) -> None:
        if contents(self.path) != self.old:
            raise LogError(f"{self.path.name} has since been changed by another program, and is left as it is")
        self.path.unlink() if self.new is None else write_whole(self.path, self.new, editing=True)


Changes = Sequence[Change | RuleEdit]


def in_words(changes: Changes) -> str:
    return "\n".join(each.in_words() for each in changes) if len(changes) <= _MOST_TOLD else f"{len(changes)} changes."


class Session(LogFile):
    """A change is refused unless the log still reads after it. Each says what it did; saving is a separate step."""

    def __init__(self, path: Path, options: RuleOptions) -> None:
        super().__init__(path)
        self.options = options
        self._stamps = dict[Path, int | None]()
        self._log: Log | None = None
        self.to_undo = list[Changes]()
        self.to_redo = list[Changes]()
        if is_transcript(self.text):
            raise LogError("a transcript can be read, but entries cannot be added to it", source=str(path))

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def is_new(self) -> bool:
        return not numbered_lines(self.text, str(self.path))

    @property
    def log(self) -> Log:
        """Raises LogError while another program's edit has left the file unreadable."""
        self._log = self._log or self._read(self.text)
        return self._log

    def _read(self, text: str) -> Log:
        log = read_log(text, str(self.path), self.path.parent, self.options)
        self._stamps = {file: _stamp(file) for file in (Path(source.name) for source in log.game.written.sources)}
        return log

    def refresh(self) -> bool:
        """The log is also read again if one of its rule files has been edited."""
        if (changed := super().refresh()) or any(_stamp(file) != stamp for file, stamp in self._stamps.items()):
            self._log = None
        return changed

    def line(self, number: int) -> str:
        if not 1 <= number <= len(self.document.lines):
            raise LogError(f"there is no line {number}; the log has {len(self.document.lines)}")
        return self.document.lines[number - 1]

    def unnumbered(self, error: LogError) -> LogError:
        """A line that is only being typed has no number yet."""
        is_typed = error.source == str(self.path) and (error.line or 0) > len(self.document.lines)
        return LogError(error.cause) if is_typed else error

    # Changes

    def add(self, *lines: str) -> str:
        """Entries and comments go to the end. A header line goes into the header, in place of any with its key."""
        try:
            return self._do(self._adding(*lines) if len(lines) == 1 else self._appending(*lines))
        except LogError as error:
            raise self.unnumbered(error) from None

    def _adding(self, text: str) -> list[Change]:
        game = self.log.game
        field = as_field(Line(0, split_comment(text)[0]))
        if field is None or not is_key(field.key, COMMON_KEYS + game.header_keys):
            return self._appending(text)
        for each in game.header.fields:
            if each.key == field.key not in REPEATABLE:
                return [self._editing(each.line.number, text)]
        return [Change(game.header.fields[-1].line.number + 1, None, _one_line(text))]

    def _appending(self, *lines: str) -> list[Change]:
        first = len(self.document.lines) + 1
        return [Change(number, None, _one_line(line), at_end=True) for number, line in enumerate(lines, first)]

    def answer(self, text: str) -> str:
        """Make this the last entry's answer, or more of it. Nothing changes if it would not read so."""
        with suppress(LogError):
            if self.log.entries and not split_comment(text)[1]:
                last = self.log.entries[-1]
                answered = f"{last.text.rstrip(':.')}{',' if ':' in last.text.rstrip(':') else ':'} {text.strip()}"
                if self.log.game.read(answered) != last.event:
                    return self.edit((last.line, answered))
        return ""

    def edit(self, *lines: tuple[int, str]) -> str:
        return self._do([self._editing(*line) for line in lines])

    def _editing(self, number: int, text: str) -> Change:
        """The line keeps its comment, unless the text brings its own."""
        old = self.line(number)
        return Change(number, old, _one_line(text) + ("" if split_comment(text)[1] else _comment(old)))

    def delete(self, number: int) -> str:
        return self._do(self._deleting(number))

    def _deleting(self, number: int) -> Changes:
        """A comment beside an entry stays. One on a line of its own goes when that line is named."""
        return [Change(number, self.line(number), _comment(self.line(number)).lstrip() or None)]

    def rename(self, old: str, new: str) -> str:
        """A card may have a player's name, so each line takes the spelling that reads under the new header."""
        header = self.log.game.header
        names = header.players()[0]
        texts = {field.line.number: field.line.text for field in header.fields}
        old = names.find(old.strip())
        new = _one_line(new)

        def seated(text: str) -> Log:
            log = self._read(text)
            if list(log.game.header.players()[0].names) != [new if name == old else name for name in names.names]:
                raise LogError("expected one name")
            return log

        lines = _renamed("\n".join(texts.values()), old, new, seated)
        texts = dict(zip(texts, lines.split("\n"), strict=True))
        renamed = seated(lines)
        texts |= {entry.line: _renamed(entry.text, old, new, renamed.read) for entry in self.log.entries}
        texts |= {line.number: _renamed(line.text, old, new, str) for line in self.log.expectations}
        return self.edit(*sorted(texts.items() - set(numbered_lines(self.text, ""))))

    def keep_rules(self, file: Path, text: str) -> str:
        """A new file is named in the header."""
        naming = [] if file.exists() else self._adding(f"rules: {file.name}")
        return self._do([RuleEdit(file, contents(file), text.encode()), *naming])

    def start(self, header: Sequence[str]) -> str:
        """Begin a game. The one before it is first copied to another file."""
        if self.is_new:
            self._apply(self._appending(*header))
            return ""
        data = self.document.data()
        names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
        write_whole(kept := next(name for name in names if contents(name) in (None, data)), data)
        cleared = [Change(number, None, line) for number, line in enumerate(self.document.lines, 1)]
        self._do([*_reversed(cleared), *self._appending(*header)])
        return f"The last game is kept in {kept.name}."

    # Undoing

    def _do(self, changes: Changes) -> str:
        told = self._step([changes], self.to_undo)
        self.to_redo.clear()
        return told

    def undo(self) -> str:
        """Past the changes of this session, it takes back the last entry of the log."""
        if not (self.to_undo or self.log.entries):
            raise LogError("there is nothing to undo")
        return self._step(self.to_undo or [self._deleting(self.log.entries[-1].line)], self.to_redo)

    def redo(self) -> str:
        if not self.to_redo:
            raise LogError("there is nothing to redo")
        return self._step(self.to_redo, self.to_undo)

    def _step(self, source: list[Changes], back: list[Changes]) -> str:
        """Make the last changes of one list, and note in the other how to take them back."""
        self._apply(changes := source.pop())
        back.append(_reversed(changes))
        return in_words(changes)

    def _apply(self, changes: Changes) -> None:
        document = self.document
        was_readable = self._is_readable()
        log = None
        lines = [each for each in changes if isinstance(each, Change)]
        with ExitStack() as putting_back:
            for change in changes:
                if isinstance(change, Change):
                    document = document.changed(change)
                else:
                    change.make()
                    putting_back.callback(change._replace(old=change.new, new=change.old).make)
            check_bytes(max(len(document.data()), len(document.text.encode(errors="replace"))), str(self.path))
            try:
                match changes:
                    case [Change(_, None, str(text), True)] if self._log:  # the lines before need no second reading
                        log = self._log.add(text)
                    case _:
                        log = self._read(document.text)
            except LogError as error:  # a log with two faults is mended one at a time
                touched = [(str(self.path), each.number) for each in lines if each.new]
                if (
                    was_readable
                    or (error.source, error.line) in touched
                    or error.source in [str(each[0]) for each in changes]
                ):
                    raise
            putting_back.pop_all()
        self.document = document
        self._log = log
        self.unsaved += lines

    def _is_readable(self) -> bool:
        with suppress(LogError, LimitError):
            return bool(self._log or self.is_new or self.log)
        return False


def _reversed(changes: Changes) -> Changes:
    return [change._replace(old=change.new, new=change.old) for change in reversed(changes)]  # type: ignore[arg-type]


def _stamp(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.is_file() else None


def _comment(line: str) -> str:
    """One that follows an entry, with the space before it."""
    said, comment = split_comment(line)
    return said.strip() and comment and line.removeprefix(said.rstrip())


def _renamed(text: str, old: str, new: str, read: Callable[[str], object]) -> str:
    """With as many of the old name's uses replaced as still reads. Inside parentheses a player is a term."""
    first, *rest = re.split(rf"(?i)(?<!\w)({re.escape(old)}|{re.escape(show(name_term(old)))})(?!\w)", text)
    pieces = [[first]]
    refusal = ""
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
    if re.search("[\ud800-\udfff]", text):
        raise LogError("this line has a character that the terminal's encoding did not deliver")
    return text.strip()
