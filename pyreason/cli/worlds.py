"""Print whole worlds that fit the log: a sample, drawn independently by their odds, or every one."""

from argparse import ArgumentParser, Namespace

from pyreason.analysis.worlds import draw_worlds, every_world
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_from_sheet, positive_int

EXAMPLES = ("pyreason worlds examples/clue.log --sample 3 --seed 1", "pyreason worlds examples/planet-x.log --all")


def configure(parser: ArgumentParser) -> None:
    add_log(parser, several=True)
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument("--sample", metavar="N", type=positive_int, help="how many to draw (default: 1)")
    amount.add_argument("--all", action="store_true", help="list each once, the likeliest first")
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="the same seed draws the same (default: 0)")
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    if arguments.all:
        return answer_from_sheet(arguments, every_world)
    return answer_from_sheet(arguments, lambda sheet: draw_worlds(sheet, arguments.sample or 1, arguments.seed))
