"""Print the best moves, each with a reason and its likely answers; and when to accuse, and which card to show."""

from argparse import ArgumentParser, Namespace

from pyreason.advice.added import advise
from pyreason.advice.base import MOST_EFFORT, Request
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_from_sheet, positive_int

EXAMPLES = (
    "pyreason advise examples/clue.log --rooms Hall,Study",
    "pyreason advise examples/ultimate-detective.log --roll 2",
    "pyreason advise examples/ultimate-detective.log --key",
    "pyreason advise asp/examples/mastermind.log --top 3",
    "pyreason advise asp/examples/bulls_and_cows.log --effort 3",
)


def configure(parser: ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("--rooms", metavar="A,B", action="append", help="Clue: suggest only in these rooms")
    parser.add_argument("--roll", metavar="N", type=positive_int, help="Ultimate Detective: what the die shows")
    parser.add_argument("--key", action="store_true", help="Ultimate Detective: the best uses of a key, if any")
    parser.add_argument("--top", metavar="N", type=positive_int, default=Request.top, help="moves to list (default: 5)")
    effort = f"a rule file's game: how far to plan, from 0 (one move) to {MOST_EFFORT} (default: {Request.effort})"
    parser.add_argument("--effort", metavar="N", type=int, default=Request.effort, help=effort)
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    rooms = arguments.rooms and tuple(room for rooms in arguments.rooms for room in rooms.split(","))
    request = Request(rooms, arguments.roll, arguments.key, arguments.top, arguments.effort)
    return answer_from_sheet(arguments, lambda sheet: advise(sheet, request))
