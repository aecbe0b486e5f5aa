"""The commands that put one question to a log. Each calls its namesake in `Position`; its docstring is its help."""

from argparse import ArgumentParser, Namespace
from inspect import signature
from typing import Any

from pyreason.api import Position, Result
from pyreason.cli import DISAGREED, DONE
from pyreason.cli.common import add_json, add_log, add_rule_options, open_log, positive_int, show
from pyreason.engine.rules.files import names_rule_file
from pyreason.errors import LogError


class QuestionCommand:
    takes_several_files = True

    @classmethod
    def configure(cls, parser: ArgumentParser) -> None:
        add_log(parser, cls.takes_several_files)
        cls.add_arguments(parser)
        add_rule_options(parser)
        add_json(parser)

    @classmethod
    def run(cls, arguments: Namespace) -> int:
        """Print the answer, or the contradiction that leaves the question without one."""
        result = cls.answer(Position(open_log(arguments), arguments.time_limit), arguments)
        show(result, arguments.json)
        return DONE if result.consistent else DISAGREED

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        """Each is named after a parameter of the method."""

    @staticmethod
    def answer(position: Position, arguments: Namespace) -> Any:
        method = getattr(position, arguments.command)
        return method(*(getattr(arguments, name) for name in signature(method).parameters))


class SheetCommand(QuestionCommand):
    """Print the detective's sheet: what is certain, what is ruled out, and the odds of the rest."""

    EXAMPLES = ("pyreason sheet examples/clue.log", "pyreason sheet examples/kripke-clue.log --json")

    @staticmethod
    def answer(position: Position, arguments: Namespace) -> Result:
        return position._result(lambda sheet: sheet, Result)  # `sheet()` also works out what a drawing leaves out


class AskCommand(QuestionCommand):
    """Print whether a condition holds, and its odds. With variables, print a row for each possible set of values."""

    EXAMPLES = (
        'pyreason ask examples/clue.log "holds(P, rope), holds(P, pipe), player(P)"',
        'pyreason ask examples/planet-x.log "#count { S : holds(S, asteroid), S <= 6 } = N" --json',
    )

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        parser.add_argument("condition", metavar="CONDITION", help="the body of a rule, over the game's predicates")


class WhyCommand(QuestionCommand):
    """Print the entries that prove a cell or a condition, and the argument; or if it is open, a world on each side."""

    EXAMPLES = (
        "pyreason why examples/clue.log Dan Candlestick",
        'pyreason why examples/planet-x.log 4 "gas cloud" --json',
        'pyreason why examples/clue.log "holds(dan, C), card(C, weapon)"',
    )

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "place", metavar="PLACE", help="a place, such as a player or a sector; without ITEM, a condition as for ask"
        )
        add("item", metavar="ITEM", nargs="?", help="an item, such as a card, an object or a role")

    @classmethod
    def run(cls, arguments: Namespace) -> int:
        if arguments.files and not names_rule_file(arguments.files[-1]):  # argparse takes a PLACE for one more FILE
            arguments.place, arguments.item = arguments.files.pop(), arguments.place
        if arguments.item is None and arguments.place.istitle() and arguments.place.isalpha():  # no condition is so
            raise LogError(f'expected an item after "{arguments.place}", or else a condition')
        return super().run(arguments)


class WorldsCommand(QuestionCommand):
    """Print whole worlds that fit the log: a sample, drawn independently by their odds, or every one."""

    EXAMPLES = ("pyreason worlds examples/clue.log --sample 3 --seed 1", "pyreason worlds examples/planet-x.log --all")

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        amount = parser.add_mutually_exclusive_group()
        amount.add_argument("--sample", metavar="N", type=positive_int, help="how many to draw (default: 1)")
        amount.add_argument("--all", action="store_true", help="list each world once, the likeliest first")
        parser.add_argument("--seed", metavar="S", type=int, default=0, help="decides the draws (default: 0)")


class KnowsCommand(QuestionCommand):
    """Answer a question about who knows what, in Kripke Clue or on another small deck."""

    takes_several_files = False
    EXAMPLES = (
        'pyreason knows examples/kripke-clue.log "does Bob know that I know the weapon?"',
        'pyreason knows examples/kripke-clue.log "does Cat know that I have the Rope?"',
    )

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        parser.add_argument("question", metavar="QUESTION", nargs="+", help='such as "does Bob know the envelope?"')

    @staticmethod
    def answer(position: Position, arguments: Namespace) -> Result:
        return position.knows(" ".join(arguments.question))


class TurnCommand(QuestionCommand):
    """Print where the game stands, as far as the log tells: who decides what, your legal moves, and the result."""

    takes_several_files = False
    EXAMPLES = ("pyreason turn asp/examples/missing_card.log", "pyreason turn asp/examples/minesweeper.log --json")


class AdviseCommand(QuestionCommand):
    """Print the best moves, each with a reason and its likely answers; and when to accuse, and which card to show."""

    takes_several_files = False
    EXAMPLES = (
        "pyreason advise examples/clue.log --rooms Hall,Study",
        "pyreason advise examples/ultimate-detective.log --roll 2",
        "pyreason advise examples/ultimate-detective.log --key",
        "pyreason advise asp/examples/mastermind.log --top 3",
        "pyreason advise asp/examples/bulls_and_cows.log --effort 3",
    )

    @staticmethod
    def add_arguments(parser: ArgumentParser) -> None:
        from pyreason.advice.base import MOST_EFFORT, Request

        add = parser.add_argument
        add(
            "--rooms",
            metavar="A,B",
            action="extend",
            type=lambda text: text.split(","),
            help="Clue: suggest only in these rooms",
        )
        add("--roll", metavar="N", type=positive_int, help="Ultimate Detective: what the die shows")
        add("--key", action="store_true", help="Ultimate Detective: the best uses of a key, if any")
        add("--top", metavar="N", type=positive_int, default=Request.top, help="moves to list (default: 5)")
        effort = f"a rule file's game: how far to plan, from 0 (one move) to {MOST_EFFORT} (default: {Request.effort})"
        add("--effort", metavar="N", type=int, default=Request.effort, help=effort)
