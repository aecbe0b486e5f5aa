"""Rule files, read once with all that they include."""

import os
import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path

import clingo

from pyreason import cache
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import proofread
from pyreason.engine.rules.faults import ClingoError, Fault, RuleError, fault_in, faults_of
from pyreason.engine.rules.scan import MAX_FILES, blanked, refuse_directives, scan, without_comments
from pyreason.engine.rules.statements import Mention, Predicate, Span, Statement
from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.limits import MAX_LOG_BYTES, check_size
from pyreason.logs.decoding import read_text
from pyreason.logs.lines import LINE_BREAK
from pyreason.logs.words import listing, quoted

RULE_SUFFIXES = (".lp", ".lp4", ".asp", ".clingo")

_Stamp = tuple[int, int] | None
_kept: dict[Path, tuple["Rules", dict[str, _Stamp]]] = {}


@dataclass(frozen=True)
class Source:
    name: str
    """The file as an error should name it."""
    text: str
    """Its rules, on their own lines and columns, with each `#include` and `#show` blanked out."""
    shipped: bool
    """Whether it lies in the project's `asp/`, or was made by the reasoner. Either may have been edited."""
    shows: tuple[str, ...] = ()
    """Its `#show` statements, which make the cells of a plain program."""
    show_starts: tuple[int, ...] = ()
    """Where in `text` they stood."""
    house: bool = False
    """Whether it is a house rule: a file of the user's that is added to a game."""

    @property
    def statements(self) -> list[Statement]:
        return statements_in(self.text, self.name, self.shipped)


@dataclass(frozen=True)
class Rules:
    """A whole program as text. It holds no path to read later, so it can be hashed, cached and sent to a worker."""

    sources: tuple[Source, ...]
    constants: tuple[tuple[str, Term], ...] = ()
    optimal: bool = True
    """Whether a plain program's worlds are its optimal answer sets, or all of them."""
    on_request: frozenset[Predicate] = frozenset()
    """Predicates that no statement reads. Their rules are grounded only beside a condition, which may read them."""

    @cached_property
    def extended(self) -> bool:
        """Whether the user has added a file or a constant. Even if not, `asp/` itself may have been edited."""
        return bool(self.constants) or not all(source.shipped for source in self.sources)

    @cached_property
    def constant_names(self) -> set[str]:
        """The names that `#const`, the header or `-c` give a value."""
        return set(re.findall(r"#const\s+([\w']+)", without_comments(self.text)))

    @property
    def shows(self) -> list[str]:
        return [each for source in self.sources for each in source.shows]

    @cached_property
    def text(self) -> str:
        return "\n".join((*(source.text for source in self.sources), *self.overrides, ""))

    @property
    def overrides(self) -> list[str]:
        return [f"#const {show(name)} = {show(value)}. [override]" for name, value in self.constants]

    @cached_property
    def digest(self) -> str:
        from hashlib import sha256  # slow to import, and only tables need it

        return sha256("".join([self.text, *self.shows]).encode()).hexdigest()

    @cached_property
    def first_lines(self) -> list[int]:
        """Where in `text` each source begins, and then the constants."""
        return list(accumulate((source.text.count("\n") + 1 for source in self.sources), initial=1))

    def source_at(self, line: int) -> Source:
        """The one that holds this line of `text`."""
        return self.sources[bisect(self.first_lines, line) - 1]

    def place_of(self, line: int) -> tuple[str, int]:
        """The file that holds this line of `text`, and the line's number there."""
        index = bisect(self.first_lines, line) - 1
        return self.sources[index].name, line - self.first_lines[index] + 1

    def locate(self, at: int, cause: str) -> Fault:
        """The fault at an offset into `text`."""
        for source in self.sources:
            if at <= len(source.text):
                return fault_in(source.text, source.name, at, cause)
            at -= len(source.text) + 1
        return Fault(cause, "the header's constants")

    def fault(self, place: Mention | Statement, cause: str, fatal: bool = True) -> Fault:
        return self.locate(place.start, cause)._replace(fatal=fatal)

    def where(self, statement: Statement) -> str:
        """Its file and line, as in "house.lp, line 3"."""
        return "{}, line {}".format(*self.place_of(statement.line))

    def fault_at(self, statement: Statement, word: str, cause: str, fatal: bool = True) -> Fault:
        """At the first use of a word in a statement."""
        before = re.split(rf"(?<![\w']){re.escape(word)}(?![\w'])", statement.text)[0]
        return self.locate(statement.start + len(before), cause)._replace(fatal=fatal)

    @property
    def title(self) -> str:
        """The user's files, for a message about the rules as a whole."""
        names = [source.name for source in self.sources if not source.shipped] or [self.sources[0].name]
        return listing(names if len(names) <= 3 else [names[0], f"{len(names) - 1} other files"])

    def plus(self, other: "Rules") -> "Rules":
        """A file that both have, under whatever name, is taken once."""
        known = {(source.text, source.shows) for source in self.sources}
        added = tuple(source for source in other.sources if (source.text, source.shows) not in known)
        return replace(self, sources=self.sources + added, constants=self.constants + other.constants)

    def with_house_rules(self, other: "Rules") -> "Rules":
        return self.plus(Rules(tuple(replace(source, house=not source.shipped) for source in other.sources)))

    def without(self, spans: Iterable[Span]) -> "Rules":
        """The same rules with these parts of `text` blanked out, so that all else keeps its line and column."""
        return self.with_text(blanked(self.text, spans))

    def with_text(self, changed: str) -> "Rules":
        """The same files with a changed `text`, in which every line must have kept its number."""
        lines = changed.split("\n")
        texts = ("\n".join(lines[start - 1 : end - 1]) for start, end in pairwise(self.first_lines))
        sources = (
            source if text == source.text else replace(source, text=text, shipped=False)
            for source, text in zip(self.sources, texts, strict=True)
        )
        return replace(self, sources=tuple(sources))


def made_rules(name: str, lines: Sequence[str]) -> Rules:
    """Rules that the reasoner writes itself."""
    return Rules((Source(name, "\n".join(lines), shipped=True),) if lines else ())


def shipped_rules(file: str) -> Rules:
    """`file` is a path inside `asp/`. It is read again after an edit, which a prompt or a notebook may outlive.

    Every command reads a dozen of these files, so the result is kept on disk too, as Python keeps its bytecode.
    """
    path = shipped("asp") / file
    kept = _kept.get(path) or cache.load("rules", clingo.__version__, path)
    if not kept or any(_stamp(each) != stamp for each, stamp in kept[1].items()):
        reader = _Reader(shipped("asp"))
        kept = reader.rules(path, in_asp=True), reader.stamps
        cache.store(kept, "rules", clingo.__version__, path)
    _kept[path] = kept
    return kept[0]


def shipped_in_use() -> set[Path]:
    """The files behind all that `shipped_rules` has given, which it need not have opened."""
    return {Path(file) for _, stamps in _kept.values() for file in stamps}


def rule_texts() -> dict[str, str]:
    """What is in `asp/` now, by path."""
    asp = shipped("asp")
    return dict(sorted((path.relative_to(asp).as_posix(), read_text(path)) for path in asp.rglob("*.lp")))


def asp_path(file: str) -> str | None:
    """A file's path inside `asp/`, if it lies there."""
    path = Path(file).resolve()
    asp = shipped("asp").resolve()
    return path.relative_to(asp).as_posix() if path.is_relative_to(asp) else None


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def user_rules(path: Path, folder: Path | None = None) -> Rules:
    """A user's file. It may include shipped files, and the `.lp` files in or below `folder` (by default, its own)."""
    if folder and not is_inside(path, folder):
        raise LogError(f"{path} leads outside {folder}")
    if os.path.isfile(path) and path.is_symlink() and not is_rule_file(path):  # noqa: PTH113
        raise LogError(f"{path} is a link to something that is not a rule file")
    return _Reader(folder or path.parent).rules(path, in_asp=False)


def typed_rules(text: str, name: str) -> Rules:
    """Rules that are in no file, as in a notebook. They may include what a file in the working directory may."""
    return _Reader(Path()).rules(Path(name), in_asp=False, text=text)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path lies in a folder, both as it is spelt and once its links are followed.

    The spelling is checked first, so that nothing outside the folder is even looked at.
    """
    try:
        spelt = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))  # noqa: PTH100
        return spelt and path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False


def names_rule_file(name: str) -> bool:
    return name.lower().endswith(RULE_SUFFIXES)


def is_rule_file(path: Path) -> bool:
    return names_rule_file(path.resolve().name) and os.path.isfile(path)  # noqa: PTH113 (a long name is no error)


class _Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.stamps: dict[str, _Stamp] = {}
        """The files that were read, each as it was just before."""
        self._sources: list[Source] = []
        self._faults: list[Fault] = []
        self._size = 0

    def rules(self, path: Path, in_asp: bool, text: str | None = None) -> Rules:
        self._read(path, in_asp, text)
        if self._faults:
            raise RuleError(*self._faults)
        return Rules(tuple(self._sources))

    def _read(self, path: Path, in_asp: bool, text: str | None = None) -> None:
        real = os.path.realpath(path)
        self.stamps[real] = _stamp(real)
        text = LINE_BREAK.sub("\n", read_text(path) if text is None else text)
        self._size += len(text)
        check_size(len(self.stamps), MAX_FILES, "included rule files")
        check_size(self._size, MAX_LOG_BYTES, "characters in a rule file and all that it includes")
        name = f"asp/{asp_path(real)}" if in_asp else str(path)
        scanned = scan(text, name)
        self._faults += mistakes_in(scanned.typed, name)
        self._sources.append(Source(name, scanned.text, in_asp, tuple(scanned.shows.values()), tuple(scanned.shows)))
        for at, included in scanned.includes.items():
            try:
                found, found_in_asp = self._find(included.replace("\\", "/"), path.parent, in_asp)
            except LogError as error:
                raise RuleError(fault_in(text, name, at, f"cannot #include {quoted(included)}: {error}")) from None
            if os.path.realpath(found) not in self.stamps:
                self._read(found, found_in_asp)

    def _find(self, relative: str, beside: Path, in_asp: bool) -> tuple[Path, bool]:
        near = Path(os.path.normpath(beside / relative))
        asp = shipped("asp")
        allowed = is_inside(near, asp if in_asp else self._folder)
        if allowed and is_rule_file(near):
            return near, in_asp
        for far in (near, asp / relative):
            if is_inside(far, asp) and is_rule_file(far):
                return far, True
        if not allowed:
            raise LogError(
                "it is outside this file's folder, and a rule file reads nothing there but the shipped rules"
            )
        if not names_rule_file(near.resolve().name):
            raise LogError(f"only files whose names end in {listing(RULE_SUFFIXES, 'or')} can be included")
        raise LogError('there is no such file, here or among those that "pyreason rules list" shows')


@lru_cache(maxsize=256)
def statements_in(text: str, name: str = "the rules", lasting: bool = False) -> list[Statement]:
    """Parse a text that has been scanned. A `lasting` result is kept on disk."""

    def parse() -> list[Statement]:
        from pyreason.engine.rules import syntax  # slow to import, and the sheet of a built-in game never needs it

        refuse_directives(text, name)
        return sandbox.run(f"reading {name}", syntax.statements, text)

    return cache.kept(parse, "parsed", clingo.__version__, Statement._fields, text) if lasting else parse()


@lru_cache(maxsize=256)
def mistakes_in(text: str, name: str) -> list[Fault]:
    """Each file is parsed alone, so that one that stops in mid-rule cannot run on into the next."""
    try:
        sandbox.run(f"reading {name}", proofread, text)
    except ClingoError as error:
        return faults_of(error, text, without_comments(text), partial(fault_in, text, name))
    return []
