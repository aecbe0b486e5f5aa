"""Answer a question about who knows what, in Kripke Clue or on another small deck."""

from argparse import ArgumentParser, Namespace

from pyreason import limits
from pyreason.analysis.conflict import conflict_of
from pyreason.cli.common import add_json, add_log, add_rule_options, open_log, print_json, show
from pyreason.cli.main import DISAGREED, DONE
from pyreason.games.clue.arena.knowledge_questions import ask, model_of
from pyreason.views.terminal import percent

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
    log = open_log(arguments)
    with limits.time_limit(arguments.time_limit):
        if log.knowledge is None:
            show(conflict_of(log), arguments.json)
            return DISAGREED
        verdict = ask(model_of(log), " ".join(arguments.question))
    if arguments.json:
        print_json(verdict.to_dict())
    else:
        unsettled = f"The log does not settle it: the odds are {percent(verdict.p)}."
        print({"yes": "Yes.", "no": "No.", "open": unsettled}[verdict.state])
    return DONE
