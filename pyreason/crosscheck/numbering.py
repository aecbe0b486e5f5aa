"""Which variable of someone's CNF is which cell: by a map in its comments or in a file, or else by our own numbers."""

import json
import re
import unicodedata
from collections.abc import Collection, Sequence

from pyreason.crosscheck.backbone import SatSolver, allows
from pyreason.crosscheck.dimacs import as_comment
from pyreason.crosscheck.dimacs_reader import Dimacs
from pyreason.crosscheck.formula import CellName, Formula
from pyreason.errors import LogError, located
from pyreason.logs.lines import Line, numbered_lines
from pyreason.logs.words import quoted

Numbering = dict[CellName, int]

_NAMING = re.compile(r"(?:c\s+)?(cell|var|variable|map)?\s*\"?([0-9]{1,9})\b\"?[\s=:,;>-]*(.+)", re.IGNORECASE)
_LINKING_WORDS = ("holds", "has")
MAP_HINT = 'name each in a comment such as "c cell 7 PLACE: ITEM", or in a file given as --map FILE'


def map_in_file(text: str, source: str, cells: Collection[CellName], file: Dimacs) -> Numbering:
    """A line a variable, below an optional heading; or a JSON object such as {"7": ["Bob", "Rope"]}."""
    lines = [line for line in numbered_lines(text, source) if _words(line.text)]
    if text.lstrip().startswith("{"):
        try:
            lines = [Line(1, f"{key} {json.dumps(cell, ensure_ascii=False)}") for key, cell in json.loads(text).items()]
        except (ValueError, RecursionError) as error:
            raise LogError(f"this is not JSON: {error}", getattr(error, "lineno", 1), source) from None
    named = {_words(" ".join(cell)) for cell in cells}
    rows = (
        at
        for at, line in enumerate(lines)
        if _NAMING.fullmatch(line.text) or any(_words(line.text)[-len(words) :] == words for words in named)
    )
    first = next(rows, None)
    if first is None:
        raise LogError('this map names no variable; expected lines such as "7 Bob: Rope"', 1, source)
    return _read_map(lines[first:], source, cells, file, strict=True)


def map_in_comments(cells: Collection[CellName], file: Dimacs) -> Numbering:
    """Empty if there is none. Other comments may name helper variables, so only "c cell" has to name a cell."""
    return _read_map(file.remarks, file.source, cells, file, strict=False)


def _read_map(lines: Sequence[Line], source: str, cells: Collection[CellName], file: Dimacs, strict: bool) -> Numbering:
    by_words: dict[tuple[str, ...], list[CellName]] = {}
    for cell in cells:
        by_words.setdefault(_words(" ".join(cell)), []).append(cell)
    spelt = {form: [cell] for cell in cells for form in (": ".join(cell), as_comment(": ".join(cell)))}
    numbering: Numbering = {}
    for line in lines:
        naming = _NAMING.fullmatch(line.text)
        found = (spelt.get(naming[3]) or by_words.get(_words(naming[3]), [])) if naming else []
        with located(line.number, source):
            if naming and len(found) == 1:
                _add(numbering, found[0], int(naming[2]), file)
            elif strict or (naming and naming[1] == "cell"):
                example = quoted(f"7 {': '.join(next(iter(cells)))}")
                raise LogError(
                    f"{quoted(line.text)} is not a variable with one cell of the log's game, as in {example}"
                )
    return numbering


def _add(numbering: Numbering, cell: CellName, variable: int, file: Dimacs) -> None:
    if not 0 < variable <= file.variables:
        raise LogError(f'variable {variable} is not among the {file.variables} that the "p" line gives')
    if numbering.get(cell) != variable and (cell in numbering or variable in numbering.values()):
        raise LogError(f"{quoted(': '.join(cell))} or variable {variable} has been named before, in another way")
    numbering[cell] = variable


def _words(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return tuple(word for word in words if word not in _LINKING_WORDS)


def is_numbered_as(formula: Formula, file: Dimacs, model: Collection[int]) -> bool:
    """Whether our numbers make sense of a file that has this solution, though it may have lost or gained clauses.

    They do if the solution keeps at least half of the header's rules, and some solution keeps them all.
    """
    rules, last = [group for group in formula.groups if group.line is None], len(formula.cells)
    true = {cell for cell, variable in formula.cells.items() if variable in model}
    if file.variables < last or 2 * sum(allows(rule, formula, true) for rule in rules) < len(rules):
        return False
    used = sorted({abs(literal) for clause in file.clauses for literal in clause if abs(literal) > last})
    apart = {sign * old: sign * new for new, old in enumerate(used, formula.variables + 1) for sign in (1, -1)}
    theirs = ([apart.get(literal, literal) for literal in clause] for clause in file.clauses)
    return SatSolver([*(clause for rule in rules for clause in rule.clauses), *theirs]).model() is not None
