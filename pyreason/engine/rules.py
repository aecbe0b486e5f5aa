"""Rule files, read once with all that they include."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.files import shipped
from pyreason.logs.decoding import read_text

_INCLUDE = re.compile(r'^#include\s*"([^"]*)"\s*\.', re.MULTILINE)


@dataclass(frozen=True)
class Source:
    name: str
    """The file as an error should name it."""
    text: str
    """Its rules, on their own lines, with each `#include` blanked out."""
    shipped: bool


@dataclass(frozen=True)
class Rules:
    """A whole program as text. It holds no path to read later, so it can be hashed, cached and sent to a worker."""

    sources: tuple[Source, ...]
    constants: tuple[tuple[str, Term], ...] = ()

    @property
    def trusted(self) -> bool:
        """Only the shipped rules, as shipped, are known to ground quickly."""
        return not self.constants and all(source.shipped for source in self.sources)

    @cached_property
    def text(self) -> str:
        constants = (f"#const {show(name)} = {show(value)}. [override]" for name, value in self.constants)
        return "\n#program base.\n".join((*(source.text for source in self.sources), *constants, ""))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def plus(self, other: "Rules") -> "Rules":
        return Rules(tuple(dict.fromkeys(self.sources + other.sources)), self.constants + other.constants)

    def with_constants(self, constants: Iterable[tuple[str, Term]]) -> "Rules":
        return replace(self, constants=tuple(constants))


@cache
def shipped_rules(file: str) -> Rules:
    """`file` is a path inside `asp/`."""
    return Rules(tuple(_read(shipped("asp") / file, shipped("asp"), set(), is_shipped=True)))


def user_rules(path: Path, folder: Path | None = None) -> Rules:
    """A user's file. It may include the `.lp` files in or below `folder`, which is its own if not given."""
    return Rules(tuple(_read(path, folder or path.parent, set(), is_shipped=False)))


def _read(path: Path, folder: Path, seen: set[Path], is_shipped: bool) -> list[Source]:
    if path.resolve() in seen:
        return []
    seen.add(path.resolve())
    if not path.resolve().is_relative_to(folder.resolve()):
        raise LogError(f"{path} is outside {folder}")
    text = read_text(path)
    name = f"asp/{path.resolve().relative_to(folder).as_posix()}" if is_shipped else str(path)
    sources = [Source(name, _INCLUDE.sub("", text), is_shipped)]
    for included in _INCLUDE.findall(text):
        sources += _read(path.parent / included, folder, seen, is_shipped)
    return sources
