"""How the rules in use differ from the shipped ones, and which of the differences a result rests on."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from pyreason.engine.rules.files import Rules, Source, shipped_rules, statements_in
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.shown import as_typed
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.rules.tracing import comment_on
from pyreason.engine.setup import Setup
from pyreason.errors import LogError
from pyreason.model.game import Game

_MOST_TRIED = 16  # each costs a grounding; past this many, a whole file counts as one edit


class Edit(NamedTuple):
    """A rule that an argument cites: one of a user's game, or one that was added, changed or removed."""

    file: str
    line: int | None
    """None for a removed rule, and where the whole file is meant."""
    text: str
    comment: str = ""
    """What stands just above the rule, or after it on its line."""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


@lru_cache(maxsize=256)
def rules_at(rules: Rules, lines: frozenset[int]) -> tuple[Edit, ...]:
    """What begins on each of these lines of `rules.text`."""
    texts: dict[int, list[str]] = {line: [] for line in sorted(lines)}
    for statement in outline_of(rules).statements if lines else ():
        if statement.line in lines:
            texts[statement.line].append(as_typed(bare(statement.text, " ")))
    places = {line: rules.listing.fault("", line, 1) for line in texts}
    return tuple(
        Edit(places[line].file or "", places[line].line, " ".join(text), comment_on(rules, line))
        for line, text in texts.items()
    )


@dataclass(frozen=True)
class _Difference:
    edit: Edit
    source: int
    undone: str
    """The source's text without this edit."""


class Edits:
    def __init__(self, game: Game[Any]) -> None:
        self._setup = game.setup
        # A plain program has no house rules: a file that is added to it is usually its instance.
        own = (source for source in game.rules.sources if not (source.house and game.complete_alone))
        self._shipped = shipped_rules(game.rule_file) if game.built_in else Rules(tuple(own))
        self._made = game.added_moves.evidence.sources if game.added_moves else ()

    @cached_property
    def standard(self) -> Setup:
        return replace(self._setup, rules=replace(self._shipped, constants=self._setup.rules.constants))

    def behind(self, holds: Callable[[Setup], bool]) -> tuple[Edit, ...]:
        """The edits that something rests on, given that it `holds` under the rules in use."""
        if not self._differences or holds(self.standard):
            return ()
        needed = tuple(each.edit for each in self._differences if not self._survives(holds, each))
        # Where no single edit is needed, either of several would do.
        return needed or tuple(dict.fromkeys(Edit(each.edit.file, None, "") for each in self._differences))

    def _survives(self, holds: Callable[[Setup], bool], difference: _Difference) -> bool:
        sources = list(self._setup.rules.sources)
        sources[difference.source] = replace(sources[difference.source], text=difference.undone)
        try:
            return holds(replace(self._setup, rules=replace(self._setup.rules, sources=tuple(sources))))
        except LogError:  # the other edits make no sense without it
            return True

    @cached_property
    def _differences(self) -> list[_Difference]:
        by_statement, by_file = [], []
        for index, source in enumerate(self._setup.rules.sources):
            if source not in (*self._shipped.sources, *self._made):
                original = self._original(source)
                if found := list(_compare(index, source, original)):
                    by_statement += found
                    by_file.append(_Difference(Edit(source.name, None, ""), index, original))
        return by_statement if len(by_statement) <= _MOST_TRIED else by_file

    def _original(self, source: Source) -> str:
        """The shipped file that this one stands in for."""
        for shipped in self._shipped.sources:
            same_name = PurePath(shipped.name).parts[-2:] == PurePath(source.name).parts[-2:]
            if same_name and shipped not in self._setup.rules.sources:
                return shipped.text
        return ""


def _compare(index: int, source: Source, original: str) -> Iterator[_Difference]:
    before, after = [each.text for each in _statements(original)], _statements(source.text)
    texts = [each.text for each in after]
    for kind, old_start, old_end, start, end in SequenceMatcher(None, before, texts, autojunk=False).get_opcodes():
        if kind == "insert":
            spans = [(at, at + 1) for at in range(start, min(end, start + _MOST_TRIED + 1))]
        else:
            spans = [] if kind == "equal" else [(start, end)]
        for first, last in spans:
            edit = Edit(source.name, after[first].line if first < last else None, " ".join(texts[first:last]))
            yield _Difference(edit, index, "\n".join([*texts[:first], *before[old_start:old_end], *texts[last:]]))


def statements_of(rules: Rules) -> set[str]:
    """Without comments or layout, so that only a real edit shows as a difference."""
    return {statement.text for source in rules.sources for statement in _statements(source.text)}


def only_adds(rules: Rules, shipped: Rules) -> bool:
    """Whether every shipped statement is known to be still there."""
    return statements_of(shipped) <= statements_of(rules)


def edits_touch(rules: Rules, shipped: Rules, inputs: Iterable[Predicate], but: Collection[Predicate] = ()) -> bool:
    """Whether an added or removed statement names one of `inputs`, or what follows from them other than by `but`."""
    names = {name for edit in statements_of(rules) ^ statements_of(shipped) for name in re.findall(r"\w+", edit)}
    return bool(names) and any(name in names for name, _ in outline_of(shipped).following(inputs, but))


def _statements(text: str) -> list[Statement]:
    return [each._replace(text=bare(each.text, " ")) for each in statements_in(text)]
