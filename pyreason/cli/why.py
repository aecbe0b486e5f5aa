"""Print the entries that prove a cell or a condition, and the argument. If it is open, print a world on each side."""

from argparse import ArgumentParser, Namespace

from pyreason.analysis.why import explain, explain_condition
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_about, answer_from_sheet
from pyreason.engine.rules.files import names_rule_file
from pyreason.errors import LogError

EXAMPLES = (
    "pyreason why examples/clue.log Dan Candlestick",
    'pyreason why examples/planet-x.log 4 "gas cloud" --json',
    'pyreason why examples/clue.log "holds(dan, C), card(C, weapon)"',
)


def configure(parser: ArgumentParser) -> None:
    add_log(parser, several=True)
    parser.add_argument(
        "place", metavar="PLACE", help="a player, the envelope, a sector; or, alone, a CONDITION as for ask"
    )
    parser.add_argument("item", metavar="ITEM", nargs="?", help="a card, an object, a role")
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    if arguments.files and not names_rule_file(arguments.files[-1]):  # argparse takes a PLACE for one more FILE
        arguments.place, arguments.item = arguments.files.pop(), arguments.place
    if arguments.item is None:
        if arguments.place.istitle() and arguments.place.isalpha():  # a name, for no condition is a variable alone
            raise LogError(f'expected an item after "{arguments.place}", or else a condition')
        return answer_about(arguments, arguments.place, explain_condition)
    return answer_from_sheet(arguments, lambda sheet: explain(sheet, arguments.place, arguments.item))
