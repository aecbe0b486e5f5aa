"""The server's routes, and who may use them."""

import hmac
from collections.abc import Callable, Collection
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LOG_BYTES
from pyreason.table.prompt.session import Changes
from pyreason.table.web import answers
from pyreason.table.web.table import SharedLog, StaleError
from pyreason.table.web.workers import Workers

Value = TypeVar("Value")
THIS_MACHINE = ("localhost", "127.0.0.1")
_FILES = {"": "text/html", "page.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _field(name: str, kind: type[Value], within: object = None) -> Value:
    fields = request.get_json() if within is None else within
    if not (isinstance(fields, dict) and isinstance(value := fields.get(name), kind)):
        abort(400, f'expected "{name}", of type {kind.__name__}')
    return value


def _texts(name: str) -> list[str]:
    if not all(isinstance(each, str) for each in _field(name, list)):
        abort(400, f'expected "{name}" to be a list of texts')
    return _field(name, list)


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


def create_app(table: SharedLog, seconds: float, hosts: Collection[str] = THIS_MACHINE, secret: str = "") -> Flask:
    app, routes = Flask(__name__, static_folder=None), Blueprint("table", __name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_LOG_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(lambda: _guard(hosts, secret))
    forms, sheets, questions = Workers(seconds), Workers(seconds), Workers(seconds)

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    # A refusal is an answer like any other, which the page shows.
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.register_error_handler(StaleError, lambda _: {"stale": True, "state": table.state()})
    for refusal in (LogError, LimitError, OSError):
        app.register_error_handler(refusal, lambda error: {"error": str(error)})

    @routes.get("/")
    @routes.get("/<name>")
    def file(name: str = "") -> ResponseReturnValue:
        if name not in _FILES:
            abort(404)
        return Response((files(__package__) / "static" / (name or "page.html")).read_bytes(), mimetype=_FILES[name])

    @routes.get("/api/state")
    def state() -> ResponseReturnValue:
        current = table.state()
        if request.args.get("known") == current["version"]:
            del current["lines"]
        return current

    @routes.get("/api/rules")
    def house_rules() -> ResponseReturnValue:
        return {"files": table.house_rules()}

    @routes.post("/api/change/<kind>")
    def change(kind: str) -> ResponseReturnValue:
        changes = _change(table, kind, _field("version", str))
        return {"state": table.state(), "changes": [each.in_words() for each in changes]}

    @routes.post("/api/ask/<kind>")
    def ask(kind: str) -> ResponseReturnValue:
        job, *arguments = _question(kind)
        workers = {"set-up": forms, "step": forms, "sheet": sheets}.get(kind, questions)
        abandoned = request.environ.get("waitress.client_disconnected", bool)
        reply: answers.Reply = workers.run(abandoned, job, table.snapshot(_field("version", str)), *arguments)
        return reply

    app.register_blueprint(routes, url_prefix=f"/{secret}" if secret else None)
    return app


def _change(table: SharedLog, kind: str, version: str) -> Changes:
    match kind:
        case "add":
            return table.add(version, _texts("lines"))
        case "edit":
            lines = [
                (_field("line", int, each or {}), _field("text", str, each or {})) for each in _field("lines", list)
            ]
            return table.edit(version, lines)
        case "delete":
            return table.delete(version, _field("line", int))
        case "undo":
            return table.undo(version)
        case "redo":
            return table.redo(version)
        case "rules":
            return table.keep_rules(version, _field("name", str), _field("old", str), _field("new", str))
    raise NotFound


def _question(kind: str) -> tuple[Callable[..., answers.Reply], *tuple[Any, ...]]:
    match kind:
        case "set-up":
            return answers.set_up, _texts("picks")
        case "step" | "hint":
            return answers.step if kind == "step" else answers.hint, _texts("picks"), _field("move", str)
        case "sheet":
            return answers.sheet, _field("width", int)
        case "what-if":
            return answers.sheet, _field("width", int), "\n".join(_texts("lines"))
        case "why":
            return answers.why, _field("cell", str)
        case "advice":
            return answers.advice, _field("options", str)
        case "rules":
            return answers.rule_edit, _field("old", str), _field("new", str)
    raise NotFound
