"""Print whether a condition holds, and its odds. With variables, print a row for each possible set of values."""

from argparse import ArgumentParser, Namespace

from pyreason.analysis.ask import ask
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_about

EXAMPLES = (
    'pyreason ask examples/clue.log "holds(P, rope), holds(P, pipe), player(P)"',
    'pyreason ask examples/planet-x.log "#count { S : holds(S, asteroid), S <= 6 } = N" --json',
)


def configure(parser: ArgumentParser) -> None:
    add_log(parser, several=True)
    parser.add_argument("condition", metavar="CONDITION", help="the body of a rule, over the game's predicates")
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    return answer_about(arguments, arguments.condition, ask)
