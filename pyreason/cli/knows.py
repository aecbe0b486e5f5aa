"""Answer a question about who knows what, in Kripke Clue or on another small deck."""

from argparse import ArgumentParser, Namespace

from pyreason.analysis.ask import knows
from pyreason.cli.common import add_json, add_log, add_rule_options, answer_from_sheet

EXAMPLES = (
    'pyreason knows examples/kripke-clue.log "does Bob know that I know the weapon?"',
    'pyreason knows examples/kripke-clue.log "does Cat know that I have the Rope?"',
)


def configure(parser: ArgumentParser) -> None:
    add_log(parser)
    parser.add_argument("question", metavar="QUESTION", nargs="+", help='such as "does Bob know the envelope?"')
    add_rule_options(parser)
    add_json(parser)


def run(arguments: Namespace) -> int:
    question = " ".join(arguments.question)
    return answer_from_sheet(arguments, lambda sheet: sheet.log.game.part(knows)(sheet.log, question))
