"""Print the entries that prove a cell, and the argument in words. For an open cell, print a world on each side."""

from argparse import ArgumentParser, Namespace

from pyreason.analysis.why import explain
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_from_sheet

EXAMPLES = ("pyreason why examples/clue.log Dan Candlestick", 'pyreason why examples/planet-x.log 4 "gas cloud" --json')


def configure(parser: ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("place", metavar="PLACE", help="a player, the envelope, a sector: a column of the sheet")
    parser.add_argument("item", metavar="ITEM", help="a card, an object, a role")
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    return answer_from_sheet(arguments, lambda sheet: explain(sheet, arguments.place, arguments.item))
