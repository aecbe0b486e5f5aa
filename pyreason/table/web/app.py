"""The server's routes, and who may use them."""

import hmac
from collections.abc import Collection
from mimetypes import add_type
from urllib.parse import urlsplit

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LOG_BYTES
from pyreason.table.web.answers import Answers, Order, Reply
from pyreason.table.web.shared import Shared, StaleError
from pyreason.table.web.workers import Workers

THIS_MACHINE = ("localhost", "127.0.0.1")
_QUESTIONS = {"set_up": "forms", "step": "forms", "sheet": "sheets"}
_QUESTIONS |= dict.fromkeys(("hint", "why", "advice", "rules"), "others")
"""The methods of `Answers`, each with the workers that run it, so that a slow kind holds up no other."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _order() -> Order:
    try:
        return msgspec.convert(request.get_json(), Order)
    except (msgspec.ValidationError, UnicodeError):
        abort(400, "the server did not understand this page; reload it")


def _guard(hosts: Collection[str], secret: str) -> None:
    """The host's name guards against DNS rebinding, and the origin against another site in the same browser."""
    if urlsplit(f"//{request.host}").hostname not in hosts:
        abort(403, "this server does not answer to that name")
    followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none") and not followed_link
    if foreign or request.headers.get("Origin") not in (None, f"http://{request.host}"):
        abort(403, "requests from other sites are refused")
    if secret and not hmac.compare_digest(request.path.split("/")[1].encode(), secret.encode()):
        abort(403, "this address lacks the secret; scan the code that the server printed")


def create_app(table: Shared, hosts: Collection[str] = THIS_MACHINE, secret: str = "") -> Flask:
    root = f"/{secret}" if secret else ""
    app = Flask(__name__, static_url_path=root)
    add_type("text/javascript", ".js")  # Windows may have another on record, which a browser would refuse to run
    app.config["MAX_CONTENT_LENGTH"] = MAX_LOG_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(lambda: _guard(hosts, secret))
    pools = {name: Workers(table.seconds) for name in _QUESTIONS.values()}

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    # A refusal is an answer like any other, which the page shows.
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.register_error_handler(StaleError, lambda _: {"stale": True, "state": table.state()})
    for refusal in (LogError, LimitError, OSError):
        app.register_error_handler(refusal, lambda error: table.now.refusal(error))

    @app.get(f"{root}/")
    def page() -> Response:
        return app.send_static_file("page.html")

    @app.get(f"{root}/api/state")
    def state() -> Reply:
        current = table.state()
        if request.args.get("known") == current["version"]:
            del current["lines"], current["rules"]
        return current

    @app.post(f"{root}/api/change/<kind>")
    def change(kind: str) -> Reply:
        return table.change(kind, _order())

    @app.post(f"{root}/api/ask/<any({', '.join(_QUESTIONS)}):kind>")
    def ask(kind: str) -> Reply:
        hung_up = request.environ.get("waitress.client_disconnected", bool)
        order = _order()
        with table.current(order.version):
            question = getattr(Answers(table.now, order), kind)
        reply: Reply = pools[_QUESTIONS[kind]].run(hung_up, question)
        return reply

    return app
