"""The server's guards, and what it does to the log."""

import json
import random
import re
import shutil
import threading
import time
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from pyreason.engine.terms import name_term, show
from pyreason.errors import LimitError
from pyreason.games.rule_files import RuleOptions
from pyreason.table.new_game import NewGame
from pyreason.table.session import Session
from pyreason.table.web import workers
from pyreason.table.web.app import create_app
from pyreason.table.web.shared import SharedLog
from tests.support import EXAMPLES, ROOT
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
        monkeypatch.setattr(workers.Workers, "run", lambda _, hung_up, job: job())


class Phone:
    def __init__(self, game, **options):
        table = SharedLog(Session(game, RuleOptions()), 60) if isinstance(game, Path) else game
        self.client = create_app(table, **options).test_client()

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
    assert "told" in phone.client.post("/api/change/add", json=change, headers={"Origin": "http://localhost"}).json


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
        ("change/edit", {"edits": [None]}),
        ("change/delete", {"line": 99}),
        ("change/rules", {"name": str(path), "old": START, "new": ""}),
        ("ask/step", {"picks": ["Rope"], "move": ""}),
        ("ask/why", {"name": "("}),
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
    assert "line 8" in phone.state()["fault"]["error"]
    phone.post("change/edit", edits=[[8, "Cat has Dagger"]])
    path.write_text(path.read_text() + "Bob has Wrench\n")
    assert phone.post("change/undo")["told"] == "Removed line 9: Bob has Wrench"
    phone.post("change/delete", line=6)
    assert (path.read_text(), phone.state()["fault"]) == (START + "Cat has Pipe\nCat has Dagger\n", None)


def test_a_change_that_cannot_be_saved_waits(path, monkeypatch):
    phone = Phone(path)
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *_: False)
        told = phone.post("change/add", lines=["Bob has Plum"])["state"]["unsaved"]
        assert told == "Not saved yet: it is read-only. Trying again every second.\nLine 6 is now: Bob has Plum"
    assert (phone.state()["unsaved"], path.read_text()) == ("", START + "Bob has Plum\n")


def test_the_set_up_returns_to_the_answer_at_fault(tmp_path):
    phone = Phone(tmp_path / "new.log")
    reply = phone.post("ask/set_up", picks=["werewolf", "Ann, Bob"])
    assert (reply["picks"], "3 to" in reply["refused"]) == (["werewolf"], True)
    phone.post("change/start", **phone.post("ask/set_up", picks=["kripke-clue", "A, B, C", "", "", ""]))
    assert (tmp_path / "new.log").read_text() == "game: kripke-clue\nplayers: A, B, C\n\n"


def test_a_correction_ends_a_clash(path):
    path.write_text((EXAMPLES / "mistake.log").read_text())
    phone = Phone(path)
    reply = phone.post("ask/sheet", width=360)
    assert "Removing line 8, 10 or 12" in json.dumps(reply["argument"][-1])
    phone.post("change/edit", edits=[list(each.values()) for each in reply["corrections"][0]["lines"]])
    assert "sheet" in phone.post("ask/sheet", width=360)


def test_a_house_rule_is_tried_kept_and_edited(path):
    phone, rule = Phone(path), ":- holds(envelope, plum).\n"
    ((name, old),) = phone.state()["rules"].items()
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


def test_undo_takes_back_a_rule_and_leaves_the_turn(path):
    phone, rule, file = Phone(path), ":- holds(envelope, plum).\n", path.with_name("game-rules-1.lp")
    phone.post("change/add", lines=["Bob has Pipe"])
    phone.post("change/rules", name=file.name, old="", new=rule)
    phone.post("change/rules", name=file.name, old=rule, new="% none")
    phone.post("change/undo")
    assert file.read_text() == rule
    phone.post("change/undo")
    assert (path.read_text(), file.exists()) == (START + "Bob has Pipe\n", False)
    phone.post("change/redo")
    file.write_text("% mine")
    assert "another program" in phone.post("change/undo")["error"]
    assert (file.read_text(), "rules: " in path.read_text()) == ("% mine", True)


def test_a_broken_rule_file_is_opened_and_mended(path):
    path.write_text(START + "rules: house.lp\n")
    path.with_name("house.lp").write_text(broken := "% Plum is out.\n:- holds(envelope, plum))\n")
    phone = Phone(path)
    state = phone.state()
    assert (state["rules"], state["fault"]["file"], state["fault"]["line"]) == ({"house.lp": broken}, "house.lp", 2)
    assert phone.post("change/rules", name="house.lp", old=broken, new="\n\na :- b(.")["line"] == 3
    assert phone.post("change/rules", name="house.lp", old=broken, new="% none")["state"]["fault"] is None
    reply = phone.post("ask/rules", name="house.lp", old="% none", new="\n:- hlods(bob, rope).")
    assert (reply["file"], reply["line"]) == ("house.lp", 2)


def test_a_change_whose_reply_was_lost_is_made_once(path):
    phone = Phone(path)
    change = {"version": phone.state()["version"], "id": "7", "lines": ["Bob has Plum"]}
    first = phone.client.post("/api/change/add", json=change).json["told"]
    phone.post("change/undo")  # by another phone, so that the version is the first one again
    assert (phone.client.post("/api/change/add", json=change).json["told"], path.read_text()) == (first, START)


def test_the_next_game_keeps_the_old_log_and_asks_only_for_the_deal(path):
    path.write_text(old := START + "fact: friday\nBob has Plum\n")
    path.with_name("game-1.log").write_text("another")
    phone = Phone(path)
    assert phone.post("ask/set_up", next="same")["question"] == "Which cards do you hold?"
    assert phone.post("ask/set_up", next="same", picks=["Plum"])["refused"].startswith("Ann holds 3")
    phone.post("change/start", **phone.post("ask/set_up", next="same", picks=["plu, pipe, axe"]))
    header = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Ann\nfact: friday\nmy cards: Plum, Pipe, Axe\n\n"
    assert [each.read_text() for each in sorted(path.parent.glob("*.log"))] == ["another", old, header]
    phone.post("change/undo")
    assert path.read_text() == old


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "game: clue\nplayers: Green, Bob, Cat\nme: green\nmy cards: Green, Rope, Pipe, Hall, Study, Plum\n"
            "Bob suggests Green, Rope, Hall: Cat passes, Green shows Green  # Green again\nI lack Dagger\n",
            "game: clue\nplayers: Zoë B, Bob, Cat\nme: Zoë B\nmy cards: Green, Rope, Pipe, Hall, Study, Plum\n"
            "Bob suggests Green, Rope, Hall: Cat passes, Zoë B shows Green  # Green again\nI lack Dagger\n",
        ),
        (
            "game: card.lp\nplayers: Green, Bob\nask(green,bob,2): some\nGreen names 3\ngiven: holds(green, 1)\n",
            "game: card.lp\nplayers: Zoë B, Bob\nask({0},bob,2): some\nZoë B names 3\ngiven: holds({0}, 1)\n",
        ),
    ],
    ids=["a card has the name", "terms"],
)
def test_a_player_is_renamed_throughout(path, before, after):
    shutil.copy(ROOT / "asp/examples/missing_card.lp", path.with_name("card.lp"))
    path.write_text(before)
    phone = Phone(path)
    for name in ("Bob", "", "Dan, Eve", "Dan # 2", "Dan\nme: Bob"):
        assert "error" in phone.post("change/rename", old="Green", new=name)
    phone.post("change/rename", old="Green", new="Zoë B")
    assert path.read_text("utf-8") == after.format(show(name_term("Zoë B")))
    phone.post("change/undo")
    assert path.read_text() == before


def test_no_message_has_a_path_or_a_flag(path):
    phone = Phone(path)
    lines = ["rules: absent.lp", "rules: minesweeper.lp", "rules: ../outside.lp", "players: Ann", "Bob hs Plum"]
    told = [phone.post("change/add", lines=[line])["error"] for line in lines]
    told.append(phone.post("change/add", lines=3)["error"])
    assert not re.search(rf"--|pyreason|\bstr\b|\barray\b|{path.parent.name}", "\n".join(told))
    assert told[0].endswith('there is no rule file "absent.lp" in the log\'s folder')


@pytest.mark.parametrize(
    ("game", "against"),
    [
        ("kripke-clue", "random,random"),
        ("generalized-clue", "pad-all"),
        ("werewolf", "baseline,baseline"),
        ("planet-x", "random"),
        (str(ROOT / "asp/examples/minesweeper.lp"), "random"),
    ],
    ids=lambda each: Path(each).stem,
)
def test_solo_play_is_tapped_to_its_end_and_goes_on(game, against, cli, monkeypatch, tmp_path):
    tables, chance = [], random.Random(1)
    monkeypatch.setattr("pyreason.cli.solo.serve", lambda table, _: tables.append(table))
    assert cli("solo", tmp_path / "a.json", "--serve", "--game", game, "--against", against, "--code", "7").status == 0
    phone, picks = Phone(tables[0]), []
    while not (step := phone.post("ask/step", picks=picks)).get("turn", {}).get("over"):
        if "lines" in step:
            reply = phone.post("change/add", **step)
            assert "told" in reply or (game, "do not allow" in reply["error"]) == ("generalized-clue", True)
            picks = []
        else:
            picks.append(
                chance.choice(step["choices"] + step["others"] * (game == "generalized-clue") or step["others"])
            )
    assert step["turn"]["words"].startswith("The game is over: ")
    assert phone.state()["story"]
    assert phone.post("change/start")["told"] == "The last game is kept in a.json."
    assert phone.post("ask/step")["turn"]["words"].startswith("Your turn: ")
    assert "sheet" in phone.post("ask/sheet")
    assert len(list(tmp_path.glob("a*.json"))) == 2


def test_solo_play_tells_the_answer_to_my_move_however_many_others_follow(cli, monkeypatch, tmp_path):
    tables = []
    monkeypatch.setattr("pyreason.cli.solo.serve", lambda table, _: tables.append(table))
    cli(
        "solo", tmp_path / "a.json", "--serve", "--game", "planet-x", "--against", "random,random,random", "--code", "7"
    )
    told = Phone(tables[0]).post("change/add", lines=["target 1"])["told"].splitlines()
    assert (told[0].startswith("target 1: "), told[1]) == (True, "…")


@pytest.mark.parametrize(
    ("game", "against", "line", "due"),
    [
        ("planet-x", "random", "target 1", [True, False]),  # and then a theory phase
        ("werewolf", "baseline,baseline", "Ann passes", [False, False]),  # the advised moves are votes
    ],
)
def test_solo_play_offers_advice_only_for_the_decision_that_is_due(
    game, against, line, due, cli, monkeypatch, tmp_path
):
    tables = []
    monkeypatch.setattr("pyreason.cli.solo.serve", lambda table, _: tables.append(table))
    cli("solo", tmp_path / "a.json", "--serve", "--game", game, "--against", against, "--code", "7")
    phone = Phone(tables[0])
    before = phone.post("ask/advice")["moves"]
    phone.post("change/add", lines=[line])
    after = phone.post("ask/advice")["moves"]
    assert [{move["due"] for move in moves} for moves in (before, after)] == [{each} for each in due]


def test_the_set_up_offers_games_and_no_house_rules(tmp_path):
    files = {
        "coin.lp": "cell(coin, (heads; tails)). { holds(coin, Side) : cell(coin, Side) } = 1.",
        "plain.lp": "{ a; b }. :- a, b.",
        "broken.lp": "cell(",
        "house.lp": ":- holds(ann, rope).",
        "bold.lp": "prefer(Move, 1) :- legal(Move).",
        "empty.lp": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    step, _ = NewGame(tmp_path / "new.log", RuleOptions()).after([])
    assert [each for each in step.choices if each in files] == ["broken.lp", "coin.lp", "plain.lp"]


def test_a_worker_is_stopped_once_nobody_waits_and_holds_up_no_other(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_TO_FINISH", 0.01)
    pool, hung_up, ended = workers.Workers(600), threading.Event(), []

    def slow():
        with pytest.raises(LimitError, match="nobody waits"):
            pool.run(hung_up.is_set, partial(time.sleep, 600))
        ended.append(True)

    (thread := threading.Thread(target=slow, daemon=True)).start()
    assert (pool.run(bool, partial(abs, -1)), ended) == (1, [])
    hung_up.set()
    thread.join(60)
    assert (pool.run(bool, partial(abs, -2)), ended) == (2, [True])


def test_the_first_line_is_the_address_and_a_large_body_is_refused_unread(path):
    with serving(path) as address, urlopen(f"{address}api/state") as response:
        assert address.startswith("http://127.0.0.1:")
        assert json.load(response)["lines"] == START.splitlines()
        with closing(HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:  # no body is ever sent
            connection.request("POST", "/api/change/add", headers={"Content-Length": str(60 * 2**20)})
            assert connection.getresponse().status == 413


def test_lan_prints_a_secret_address_and_its_code(path, cli, monkeypatch):
    monkeypatch.setattr("pyreason.cli.serve.network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr("pyreason.cli.serve.stop_workers", lambda: None)
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    runs = [cli("serve", path, "--lan", "--port", "0").out for _ in range(2)]
    secrets = {out.splitlines()[0].removeprefix("http://192.0.2.7:").split("/")[1] for out in runs}
    assert (list(map(len, secrets)), "█" in runs[0]) == ([22, 22], True)
