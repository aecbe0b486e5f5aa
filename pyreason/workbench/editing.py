"""Edits that are in no file, as in a notebook."""

from difflib import get_close_matches

from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, typed_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Statement
from pyreason.logs.lines import Line
from pyreason.model.log import Log
from pyreason.workbench.lint import at


def edited(log: Log, add: str = "", remove: str = "") -> Log:
    """The same log with rules added, and others removed. Those are spelt as in their files, but for spacing."""
    rules = log.game.written
    if remove.strip():
        unwanted = typed_rules(remove, "the rules to remove")
        spans = [match.span for each in outline_of(unwanted).statements for match in _matches(each, unwanted, rules)]
        rules = rules.without(spans)
    if add.strip():
        rules = rules.plus(typed_rules(add, "the added rules"))
    game = log.game.remade(rules=rules)
    lines = [Line(entry.line, entry.text) for entry in log.entries]
    return Log(game, (), log.source, log.last_line).add_lines(lines, log.last_line)


def _matches(statement: Statement, unwanted: Rules, rules: Rules) -> list[Statement]:
    wanted = unwanted.listing.text(statement.span)
    texts = {each: rules.listing.text(each.span) for each in outline_of(rules).statements}
    if found := [each for each, text in texts.items() if bare(text) == bare(wanted)]:
        return found
    spelt = {bare(text, " "): each for each, text in texts.items()}
    (close,) = get_close_matches(bare(wanted, " "), spelt, n=1, cutoff=0)
    where = at(rules, spelt[close], "")._replace(column=None).where
    raise RuleError(at(unwanted, statement, f"no rule is spelt so; the nearest is in {where}: {close}"))
