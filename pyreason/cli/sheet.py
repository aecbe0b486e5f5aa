"""Print the detective's sheet: what is certain, what is ruled out, and the odds of the rest."""

from argparse import ArgumentParser, Namespace

from pyreason.cli.common import add_json, add_log, add_rule_options, answer_from_sheet

EXAMPLES = ("pyreason sheet examples/clue.log", "pyreason sheet examples/kripke-clue.log --json")


def configure(parser: ArgumentParser) -> None:
    add_log(parser, several=True)
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    return answer_from_sheet(arguments, lambda sheet: sheet)
