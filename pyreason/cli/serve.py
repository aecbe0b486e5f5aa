"""A page for a phone at the table. It starts the log if it is new, and saves it after every entry, as play does.

The first line of output is the page's address. Ctrl-C stops the server.
"""

import ipaddress
import logging
import secrets
import socket
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pyreason.cli import BAD_INPUT, DONE
from pyreason.cli.common import add_rule_options
from pyreason.cli.play import kept_session
from pyreason.engine.ground.sandbox import stop_workers
from pyreason.engine.rules.faults import RuleError
from pyreason.errors import LogError
from pyreason.limits import check_whole

if TYPE_CHECKING:
    from pyreason.table.web.shared import Shared

EXAMPLES = ("pyreason serve friday.log", "pyreason serve friday.log --lan")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="the file that the game is kept in")
    add_server_options(parser)
    add_rule_options(parser)
    parser.set_defaults(times_itself=True)


def add_server_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", type=int, default=8765, help="0 takes a free one (default: %(default)s)")
    parser.add_argument("--lan", action="store_true", help="admit other devices, through a secret in the address")


def network_addresses() -> list[str]:
    """This machine's addresses. Those of a home network, 192.168.x.x, come first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = (each for name, own in psutil.net_if_addrs().items() if name in up for each in own)
    addresses = [ipaddress.IPv4Address(each.address) for each in found if each.family == socket.AF_INET]
    usable = [each for each in addresses if not (each.is_loopback or each.is_link_local)]
    return [str(each) for each in sorted(usable, key=lambda each: (not each.is_private, each.packed[0] != 192))]


def run(arguments: Namespace) -> int:
    from pyreason.table.web.shared import SharedLog

    with kept_session(arguments, RuleError) as session:  # the page's editor can mend a rule file
        serve(SharedLog(session, arguments.time_limit), arguments)
    return DONE if session.is_saved else BAD_INPUT


def serve(table: "Shared", arguments: Namespace) -> None:
    import segno
    from waitress.server import create_server

    from pyreason.table.web.app import THIS_MACHINE, create_app
    from pyreason.table.web.workers import MOST_AT_ONCE

    check_whole("--port", arguments.port, 0, 65535)
    lan = network_addresses() if arguments.lan else []
    secret = secrets.token_urlsafe(16) if arguments.lan else ""
    app = create_app(table, (*THIS_MACHINE, *lan), secret)
    try:
        listener = socket.create_server(("0.0.0.0" if arguments.lan else "127.0.0.1", arguments.port))
    except OSError as error:
        raise LogError(f"cannot listen on port {arguments.port}: {error.strerror}; --port 0 takes a free one") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Reading ahead is how waitress notices that a page no longer waits for its answer.
    server = create_server(
        app,
        sockets=[listener],
        threads=4 * MOST_AT_ONCE,
        channel_request_lookahead=1,
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
    )
    route = f"/{secret}/" if secret else "/"
    addresses = [f"http://{host}:{listener.getsockname()[1]}{route}" for host in lan or ["127.0.0.1"]]
    print(*addresses, sep="\n")
    if lan:
        segno.make_qr(addresses[0]).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
        print("Whoever has this address can read and change the game.")
    elif arguments.lan:
        print("This machine is on no network, so no other device can reach it.")
    print("Ctrl-C stops the server.", flush=True)
    try:
        server.run()
    finally:
        stop_workers()
