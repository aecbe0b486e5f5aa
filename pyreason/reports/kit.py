"""All that a notebook needs beside `pyreason`, pandas and Altair. `docs/reports.md` describes each name."""

from pyreason.arena.frames import difference, estimate, estimates, ranking
from pyreason.reports.comparing import compare
from pyreason.reports.playing import Table, Trial
from pyreason.reports.showing import answer, figure, interval, lines, names, plain, rerun, rows, rules_used, say, table

__all__ = [
    "Table",
    "Trial",
    "answer",
    "compare",
    "difference",
    "estimate",
    "estimates",
    "figure",
    "interval",
    "lines",
    "names",
    "plain",
    "ranking",
    "rerun",
    "rows",
    "rules_used",
    "say",
    "table",
]
