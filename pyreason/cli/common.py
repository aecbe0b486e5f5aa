"""The arguments and the output that commands share."""

import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pyreason import limits
from pyreason.api import log_from_file
from pyreason.games.rule_files import RuleOptions
from pyreason.model.log import Log


def positive_int(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19 and int(text) > 0):
        raise ArgumentTypeError(f"expected a whole number above 0, found {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"expected a number of seconds above 0, found {text!r}")
    return float(text)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"expected NAME=VALUE, found {text!r}")
    return name, value


def add_log(parser: ArgumentParser, several: bool = False) -> None:
    parser.add_argument("log", metavar="LOG", help="the game's log, or a .lp file; - reads standard input")
    if several:
        parser.add_argument("files", metavar="FILE", nargs="*", help="more files of the same program")
        parser.set_defaults(parser=parser)
    help_text = "in a plain program, ignore counts all answer sets, and opt (the default) only the optimal ones"
    parser.add_argument("--opt-mode", metavar="MODE", choices=("opt", "optN", "enum", "ignore"), help=help_text)


def add_rule_options(parser: ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="FILE", action="append", default=[], help="add a rule file; may be repeated")
    parser.add_argument("--asp", metavar="DIR", help="read the built-in games from this edited copy of asp/")
    help_text = "set a constant of the rules; may be repeated"
    parser.add_argument("-c", "--const", metavar="NAME=VALUE", type=assignment, action="append", help=help_text)
    parser.set_defaults(const=[], opt_mode="opt")
    add_time_limit(parser)


def add_time_limit(parser: ArgumentParser) -> None:
    help_text = "the most that one question may take (default: %(default)g)"
    parser.add_argument("--time-limit", metavar="SECONDS", type=seconds, default=limits.DEFAULT_SECONDS, help=help_text)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def rule_options(arguments: Namespace) -> RuleOptions:
    options = RuleOptions.of([*vars(arguments).get("files", ()), *arguments.rules], arguments.asp)
    return replace(options, constants=tuple(arguments.const), optimal=arguments.opt_mode.startswith("opt"))


def open_log(arguments: Namespace) -> Log:
    return log_from_file(arguments.log, rule_options(arguments))


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields, allow_nan=False))


def show(result: Any, as_json: bool, render: Callable[[Any], Any] = lambda result: result, wrap: bool = True) -> None:
    """Print a result's `to_dict()`, or what `render` draws of it. Without `wrap`, long lines stay whole."""
    if as_json:
        print_json(result.to_dict())
    else:
        from pyreason.views.terminal import console

        console().print(render(result), soft_wrap=not wrap)
