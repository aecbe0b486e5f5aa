"""The server's guards, and what it does to the log."""

import json
import threading
import time
from urllib.request import urlopen

import pytest

from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from pyreason.table.prompt.session import Session
from pyreason.table.web import workers
from pyreason.table.web.app import create_app
from pyreason.table.web.table import SharedLog
from tests.support import EXAMPLES
from tests.table.web.browser import serving

START = "# Friday\ngame: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nmy cards: Green, Rope, Axe\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.log").write_text(START)
    return tmp_path / "game.log"


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, request):
    """Starting workers would take most of the time. Tests with "worker" in their name have real ones."""
    if "worker" not in request.node.name:
        monkeypatch.setattr(workers.Workers, "run", lambda _, abandoned, job, *arguments: job(*arguments))


class Phone:
    def __init__(self, path, **options):
        self.client = create_app(SharedLog(Session(path, RuleOptions()), 60), 60, **options).test_client()

    def state(self):
        return self.client.get("/api/state").json

    def post(self, route, **fields):
        return self.client.post(f"/api/{route}", json={"version": self.state()["version"], **fields}).json


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_and_names_are_refused(path, headers):
    phone = Phone(path)
    change = {"version": phone.state()["version"], "lines": ["Bob has Plum"]}
    assert phone.client.post("/api/change/add", json=change, headers=headers).status_code == 403
    assert phone.client.get("/api/state", headers=headers).status_code == 403
    assert path.read_text() == START
    assert "changes" in phone.client.post("/api/change/add", json=change, headers={"Origin": "http://localhost"}).json


def test_the_secret_is_needed_for_everything(path):
    client = Phone(path, secret="sesame").client
    for route in ("/", "/page.js", "/api/state", "/sesam/api/state", "/é/", "/api/sesame"):
        assert client.get(route).status_code == 403
    assert [client.get(f"/sesame/{route}").status_code for route in ("", "page.js", "api/state")] == [200] * 3


@pytest.mark.parametrize("route", ["/game.log", "/app.py", "/../app.py", "/%2e%2e%2fapp.py", "/static/page.js"])
def test_no_other_file_is_served(path, route):
    assert Phone(path).client.get(route).status_code == 404


def test_malformed_requests(path):
    phone = Phone(path)
    assert phone.client.post("/api/change/undo", data='{"version": ""}').status_code == 415
    assert phone.client.post("/api/change/add", json={"lines": ["x" * 3_000_000]}).status_code == 413
    for route, fields in [
        ("change/add", {"lines": [1]}),
        ("change/add", {"lines": []}),
        ("change/add", {"lines": ["Bob has Plum\nCat has Pipe"]}),
        ("change/edit", {"lines": [None]}),
        ("change/delete", {"line": 99}),
        ("change/rules", {"name": str(path), "old": START, "new": ""}),
        ("ask/step", {"picks": ["Rope"], "move": ""}),
        ("ask/why", {"cell": "("}),
    ]:
        assert "error" in phone.post(route, **fields)
    assert path.read_text() == START


def test_nothing_is_entered_twice(path):
    first, restarted = Phone(path), Phone(path)
    change = {"version": first.state()["version"], "lines": ["Bob has Plum"]}
    replies = [phone.client.post("/api/change/add", json=change).json for phone in (first, first, restarted)]
    assert ["stale" in reply for reply in replies] == [False, True, True]
    assert path.read_text() == START + "Bob has Plum\n"


def test_an_editor_works_on_the_same_log(path):
    phone = Phone(path)
    phone.post("change/add", lines=["Bob has Plum"])
    path.write_text(path.read_text() + "Cat has Pipe\nCat hs Dagger\n")
    assert "line 8" in phone.state()["fault"]
    phone.post("change/edit", lines=[{"line": 8, "text": "Cat has Dagger"}])
    path.write_text(path.read_text() + "Bob has Wrench\n")
    assert phone.post("change/undo")["changes"] == ["Removed line 9: Bob has Wrench"]
    phone.post("change/delete", line=6)
    assert (path.read_text(), phone.state()["fault"]) == (START + "Cat has Pipe\nCat has Dagger\n", "")


def test_a_change_that_cannot_be_saved_waits(path, monkeypatch):
    phone = Phone(path)
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *_: False)
        assert "read-only" in phone.post("change/add", lines=["Bob has Plum"])["state"]["unsaved"]
    assert (phone.state()["unsaved"], path.read_text()) == ("", START + "Bob has Plum\n")


def test_the_set_up_returns_to_the_answer_at_fault(tmp_path):
    phone = Phone(tmp_path / "new.log")
    reply = phone.post("ask/set-up", picks=["werewolf", "Ann, Bob"])
    assert (reply["picks"], reply["typed"], "3 to" in reply["refused"]) == (["werewolf"], "Ann, Bob", True)
    phone.post("change/add", **phone.post("ask/set-up", picks=["kripke-clue", "A, B, C", "", "", ""]))
    assert (tmp_path / "new.log").read_text() == "game: kripke-clue\nplayers: A, B, C\n\n"


def test_a_correction_ends_a_clash(path):
    path.write_text((EXAMPLES / "mistake.log").read_text())
    phone = Phone(path)
    reply = phone.post("ask/sheet", width=360)
    assert "Removing line 8, 10 or 12" in json.dumps(reply["argument"][-1])
    phone.post("change/edit", lines=reply["corrections"][0]["lines"])
    assert "sheet" in phone.post("ask/sheet", width=360)


def test_a_house_rule_is_tried_kept_and_edited(path):
    phone, rule = Phone(path), ":- holds(envelope, plum).\n"
    ((name, old),) = phone.client.get("/api/rules").json["files"].items()
    assert "From 300 worlds" in json.dumps(phone.post("ask/rules", old=old, new=rule))
    assert "error" in phone.post("change/rules", name=name, old=old, new="a :- b(")
    assert len(list(path.parent.iterdir())) == 1
    phone.post("change/rules", name=name, old=old, new=rule)
    assert path.read_text() == START + "rules: game-rules-1.lp\n"
    assert "envelope, Plum: ruled out" in json.dumps(phone.post("ask/sheet", width=360))
    assert "to 300 worlds" in json.dumps(phone.post("ask/rules", old=rule, new=""))
    assert "another program" in phone.post("change/rules", name=name, old="", new="")["error"]
    assert "error" in phone.post("change/rules", name=name, old=rule, new="a :- b(")
    assert (path.parent / "game-rules-1.lp").read_text() == rule
    phone.post("change/rules", name=name, old=rule, new="% none")
    assert "envelope, Plum: ruled out" not in json.dumps(phone.post("ask/sheet", width=360))


def test_a_worker_is_stopped_once_nobody_waits_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_TO_FINISH", 0.01)
    pool, hung_up, ended = workers.Workers(600), threading.Event(), []

    def slow():
        with pytest.raises(LogError):
            pool.run(hung_up.is_set, time.sleep, 600)
        ended.append(True)

    (thread := threading.Thread(target=slow, daemon=True)).start()
    assert (pool.run(bool, abs, -1), ended) == (1, [])
    hung_up.set()
    thread.join(60)
    assert (pool.run(bool, abs, -2), ended) == (2, [True])


def test_the_first_line_is_the_address(path):
    with serving(path) as address, urlopen(f"{address}api/state") as response:
        assert address.startswith("http://127.0.0.1:")
        assert json.load(response)["lines"] == START.splitlines()


def test_lan_prints_a_secret_address_and_its_code(path, cli, monkeypatch):
    monkeypatch.setattr("pyreason.cli.serve.network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr("pyreason.cli.serve.stop_workers", lambda: None)
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    runs = [cli("serve", path, "--lan", "--port", "0").out for _ in range(2)]
    secrets = {out.splitlines()[0].removeprefix("http://192.0.2.7:").split("/")[1] for out in runs}
    assert (list(map(len, secrets)), "█" in runs[0]) == ([22, 22], True)
