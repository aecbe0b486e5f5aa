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
        if self.new is None:
            self.path.unlink()
        else:
            write_whole(self.path, self.new, editing=True)


Changes = Sequence[Change | RuleEdit]


def in_words(changes: Changes) -> str:
    if len(changes) > _MOST_TOLD:
        return f"{len(changes)} lines were changed."
    return "\n".join(each.in_words() for each in changes)


class LogReader:
    """Reads the text of one log as it changes. It keeps the last log, and so all that was reasoned out about it."""

    def __init__(self, path: Path, options: RuleOptions) -> None:
        self._path = path
        self._options = options
        self._text = ""
        self._log: Log | None = None
        self._stamps: list[int] = []

    def read(self, text: str) -> Log:
        """Only the new entries are read, unless another line has changed or a rule file has been edited."""
        log = self._log
        if log and _stamps(log) != self._stamps:
            log = None
        if log and text == self._text:
            return log
        if log and log.entries and self._text.endswith("\n") and text.startswith(self._text):
            log = log.add(text.removeprefix(self._text))
        else:
            log = read_log(text, str(self._path), self._path.parent, self._options)
        self._text, self._log, self._stamps = text, log, _stamps(log)  # at once, since Ctrl-C may come at any time
        return log


def _stamps(log: Log) -> list[int]:
    """When each of its rule files was last written."""
    files = (Path(source.name) for source in log.game.written.sources)
    return [file.stat().st_mtime_ns for file in files if file.is_file()]


class Session(LogFile):
    """A change is refused unless the log still reads after it. Each says what it did; saving is a separate step."""

    def __init__(self, path: Path, options: RuleOptions) -> None:
        super().__init__(path)
        self.options = options
        self._read = LogReader(path, options).read
        self.to_undo: list[Changes] = []
        self.to_redo: list[Changes] = []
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
        return self._read(self.text)

    def line(self, number: int) -> str:
        if not 1 <= number <= len(self.document.lines):
            raise LogError(f"there is no line {number}; the log has {len(self.document.lines)}")
        return self.document.lines[number - 1]

    def unnumbered(self, error: LogError) -> LogError:
        """The error without its place, if it is about a line that is being typed, which has no number yet."""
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
            if each.key == field.key and field.key not in REPEATABLE:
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
                begun = last.text.rstrip(":.")
                answered = f"{begun}{',' if ':' in begun else ':'} {text.strip()}"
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
        log = self.log
        names = log.game.header.seated
        old = names.find(old.strip())
        new = _one_line(new)

        def seated(header: str) -> Log:
            renamed = self._read(header)
            if list(renamed.game.header.seated.names) != [new if name == old else name for name in names.names]:
                raise LogError("expected one name")
            return renamed

        fields = {field.line.number: field.line.text for field in log.game.header.fields}
        header = _renamed("\n".join(fields.values()), old, new, seated)
        texts = dict(zip(fields, header.split("\n"), strict=True))
        read_entry = seated(header).read
        texts |= {entry.line: _renamed(entry.text, old, new, read_entry) for entry in log.entries}
        texts |= {line.number: _renamed(line.text, old, new, str) for line in log.expectations}
        self.edit(*sorted(texts.items() - set(numbered_lines(self.text, ""))))
        return f"{old} is now called {new}."

    def keep_rules(self, file: Path, text: str) -> str:
        """Save a rule file. One that is new is also named in the header."""
        naming = [] if file.exists() else self._adding(f"rules: {file.name}")
        return self._do([RuleEdit(file, contents(file), text.encode()), *naming])

    def start(self, header: Sequence[str]) -> str:
        """Begin a game. The one before it is first copied to another file."""
        if self.is_new:
            self._apply(self._appending(*header))
            return ""
        data = self.document.data()
        names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
        kept = next(name for name in names if contents(name) in (None, data))
        write_whole(kept, data)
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
        changes = source.pop()
        self._apply(changes)
        back.append(_reversed(changes))
        return in_words(changes)

    def _apply(self, changes: Changes) -> None:
        """Make all of the changes or none. A log that already has a fault may keep it, so that two can be mended."""
        document = self.document
        was_readable = self._is_readable()
        lines = [each for each in changes if isinstance(each, Change)]
        touched = {(str(self.path), each.number) for each in lines if each.new}
        files = [each for each in changes if isinstance(each, RuleEdit)]
        for change in lines:
            document = document.changed(change)
        for data in (document.data(), document.text.encode(errors="replace")):
            check_bytes(len(data), str(self.path))
        with ExitStack() as putting_back:
            for file in files:
                file.make()
                putting_back.callback(RuleEdit(file.path, file.new, file.old).make)
            try:
                self._read(document.text)
            except LogError as error:
                in_edited_file = any(error.source == str(file.path) for file in files)
                if was_readable or in_edited_file or (error.source, error.line) in touched:
                    raise
            putting_back.pop_all()
        self.document = document
        self.unsaved += lines

    def _is_readable(self) -> bool:
        with suppress(LogError, LimitError):
            return bool(self.is_new or self.log)
        return False


def _reversed(changes: Changes) -> Changes:
    return [change._replace(old=change.new, new=change.old) for change in reversed(changes)]  # type: ignore[arg-type]


def _comment(line: str) -> str:
    """The comment that follows an entry, with the space before it."""
    said, comment = split_comment(line)
    return line.removeprefix(said.rstrip()) if said.strip() and comment else ""


def _renamed(text: str, old: str, new: str, read: Callable[[str], object]) -> str:
    """The text with as many uses of the old name replaced as `read` accepts. In parentheses a player is a term."""
    first, *rest = re.split(rf"(?i)(?<!\w)({re.escape(old)}|{re.escape(show(name_term(old)))})(?!\w)", text)
    pieces = [[first]]
    refusal = ""
    for use, after in zip(rest[::2], rest[1::2], strict=True):
        before = "".join(each[0] for each in pieces)
        is_term = before.count("(") > before.count(")")
        pieces += [[show(name_term(new)) if is_term else new, use], [after]]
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
