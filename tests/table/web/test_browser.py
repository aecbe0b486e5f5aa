"""An evening on the page, in Chromium. One browser and one server do for nearly all of it."""

import shutil
from threading import Event

import psutil
import pytest
from playwright.sync_api import expect

from tests.support import EXAMPLES, ROOT
from tests.table.web.browser import DESKTOP, PHONE, Player, chromium, serving

pytestmark = pytest.mark.slow
KRIPKE = "game: kripke-clue\nplayers: Ann, Bob, Cat\n\n"
MINE = "game: kripke-clue\nplayers: Ann, Bob, Cat\nme: Bob\nmy cards: Green, Rope, Axe\n\n"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    for name in ("missing_card.lp", "minesweeper.lp", "word_guess.lp", "mastermind.lp"):
        shutil.copy(ROOT / "asp/examples" / name, folder)
    return folder / "game.log"


@pytest.fixture(scope="module")
def address(log):
    with serving(log) as served:
        yield served


@pytest.fixture
def sit(browser, address, log):
    """Opens a page, after putting a text in the log."""

    def opened(text=None, device=PHONE, **options):
        if text is not None:
            for earlier in log.parent.glob("game-*"):
                earlier.unlink()
            log.write_text(text)
        return Player(browser, address, device, **options)

    yield opened
    for context in browser.contexts:
        context.close()


def entries(log):
    return log.read_text().split("\n\n")[1].splitlines()


# From the set-up to the result, and into the next game

PLAYERS = ">Ann, Bob, Cat|Ann"
EVENINGS = {
    "clue": (
        f"{PLAYERS}|classic|Skip (none)|Skip (not known)|>Green, Dagger, Pipe, Hall, Lounge, Kitchen"
        "|Plum|Rope|Study|Cat shows|Rope|Accusation|Bob|Plum|Wrench|Study|Right",
        "Bob won",
        "Next game|>Plum, White, Rope, Pipe, Hall, Study",
        "Ann suggests Plum, Rope, Study: Bob passes, Cat shows Rope|Bob accuses Plum, Wrench, Study: right",
    ),
    "ultimate-detective": (
        f"{PLAYERS}|Skip (not known)|Skip (not said)|Plum|Plum|Rope|Study|Cat shows|Bob shows"
        "|Ann uses a key|Cat|Rope|Yes|Accusation|Bob|Green|Pipe|Hall|Right",
        "Bob won",
        "Next game",
        "Ann suggests Plum, Rope, Study: Bob yes, Cat yes|Ann asks Cat about Rope: yes"
        "|Bob accuses Green, Pipe, Hall: right",
    ),
    "master-detective": (
        ">Ann, Bob, Cat|Skip (spectator)|Skip (none)|Skip (not known)|Accusation|Ann|Plum|Rope|Library|Right",
        "Ann won",
        "Next game",
        "Ann accuses Plum, Rope, Library: right",
    ),
    "kripke-clue": (
        f"{PLAYERS}|Skip (none)|Skip (not known)|Green|Rope|Axe|Enter|Plum|Pipe|Nobody|Accusation|Ann|Plum|Pipe|Right",
        "Ann won",
        "Next game|>Plum, Rope, Axe",
        "Ann suggests Plum, Pipe: Bob passes|Ann accuses Plum, Pipe: right",
    ),
    "generalized-clue": (
        ">Ann, Bob|Ann|>1|>1|1|Enter|Bob|2|That is all|No|Accusation|Bob|3|Wrong|Accusation|Ann|2|Right",
        "Ann won",
        "Next game|>1|3|Enter",
        "Ann asks Bob about 2: no|Bob guesses 3: wrong|Ann guesses 2: right",
    ),
    "planet-x": (
        "standard|>Ann, Bob|Ann|3|Not gas cloud|No more facts|Target|1|asteroid|Target|2|Theory|2|asteroid|Pass"
        "|Locate|8|empty|gas cloud|Right|Pass|Right",
        "Scores: Ann 13, Bob 0.",
        "Next game",
        "sector 3 is not a gas cloud|target 1: asteroid|Bob targets 2|theory 2 asteroid|Bob passes"
        "|locate 8 between empty and gas cloud: right|Bob passes|theory 2 asteroid: right",
    ),
    "werewolf": (
        f"{PLAYERS}|>Werewolf, Werewolf, Seer, Robber, Troublemaker, Villager|Seer|looks at Bob|Werewolf"
        "|Advice|The best claim...|The vote|Ann|Bob|Ann|Bob|Seer|Werewolf|Villager",
        "Ann and Cat won",
        "Next game",
        "Ann is dealt Seer|Ann looks at Bob: Werewolf|Ann claims Seer: Bob is Werewolf|Ann votes Bob|Bob votes Ann"
        "|Cat votes Bob|given: holds(ann,seer)|given: holds(bob,werewolf)|given: holds(cat,villager)",
    ),
    "missing_card.lp": (
        ">Ann, Bob|Ann|1|2|5|Enter|asks Bob above|5|2|names|3|wrong|names|4|right",
        "Ann won",
        "Next game|>3; 4; 7",
        "Ann asks Bob above 5: 2|Bob names 3: wrong|Ann names 4: right",
    ),
    "minesweeper.lp": ("A1, mine...|1|B2, mine...|mine", "you lost", "Next game", "A1: 1|B2: mine"),
    "mastermind.lp": (
        "red|red|green|blue|4 black, 0 white",
        "you won",
        "Next game",
        "red red green blue: 4 black, 0 white",
    ),
}


@pytest.mark.parametrize("game", EVENINGS)
def test_reloads_and_lost_requests_leave_the_logs_as_they_would_be(sit, log, game):
    (taps, result, again, expected), runs = EVENINGS[game], []
    for disturbed in (False, True):
        ann = sit("# new\n", color_scheme="dark" if disturbed else "light")
        if disturbed:
            ann.disturb()
        ann.tap(game, *taps.split("|"))
        ann.sees(result, "#entry")
        ann.tap(*again.split("|"))
        ann.sees("The last game is kept in game-1.log.")
        ann.settle()
        expect(ann.page.locator("#again")).to_be_hidden()
        ann.page.unroute_all(behavior="ignoreErrors")
        ann.page.close()
        runs.append([file.read_text() for file in (log.with_name("game-1.log"), log)])
    assert runs[0] == runs[1]
    assert (entries(log.with_name("game-1.log")), entries(log)) == (expected.split("|"), [])


def test_against_the_program(browser, log):
    save, game = log.with_name("solo.json"), str(log.with_name("missing_card.lp"))
    with serving(save, "--serve", "--game", game, "--against", "random", "--code", "1", command="solo") as address:
        ann = Player(browser, address)
        ann.disturb()
        ann.tap("asks Bob above", "3")
        ann.sees("Ann asks Bob above 3: ", "#notice")
        ann.tap("Undo")
        ann.sees("Undone")
        ann.tap("names", "3")
        ann.sees("The game is over: ")
        ann.tap("Next game")
        ann.sees("The last game is kept in solo.json.")
        ann.sees("Your turn")
        ann.page.unroute_all(behavior="ignoreErrors")
        ann.page.close()
    assert len(list(log.parent.glob("solo*.json"))) == 2


# Entries that were wrong or lost


def test_a_what_if_lasts_until_it_is_left(sit, log):
    ann = sit(KRIPKE)
    ann.tap("What if", "Plum")
    ann.page.reload()
    ann.tap("Rope", "Nobody", "Green", "Axe", "Nobody")
    ann.sees("Cat to move")
    ann.sees("Nothing here is saved")
    expect(ann.button("Cat, Axe: ruled out...")).to_be_visible()
    ann.tap("Undo", "Type", ">Cat hs Pipe")
    expect(ann.page.locator("#notice")).to_have_class("red")
    ann.tap(">Cat has Pipe", "Log")
    ann.sees("Cat has Pipe", "#lines")
    assert log.read_text() == KRIPKE
    ann.tap("Leave")
    ann.sees("Ann to move")
    ann.tap("What if", ">Bob has Axe", "Enter it all")
    ann.sees("Line 4 is now")
    assert entries(log) == ["Bob has Axe"]


def test_an_entry_that_is_not_saved_says_so_and_is_sent_again(sit, log):
    ann = sit(KRIPKE)
    ann.tap("Plum", "Rope")
    connected = Event()
    ann.page.route("**/api/change/*", lambda route: route.continue_() if connected.is_set() else route.abort())
    ann.tap("Nobody")
    ann.sees("Not saved yet: Ann suggests Plum, Rope: Bob passes", "#trouble")
    ann.page.reload()
    ann.sees("Not saved yet: Ann suggests Plum, Rope: Bob passes", "#trouble")
    assert log.read_text() == KRIPKE
    connected.set()
    ann.sees("Bob to move")
    ann.tap("Green", "Undo")
    ann.sees("Which suspect?")
    assert entries(log) == ["Ann suggests Plum, Rope: Bob passes"]


def test_the_set_up_loses_nothing(sit, log):
    ann = sit("# new\n")
    ann.tap("werewolf", ">Ann, Bob, <i>Cat", "Back")
    expect(ann.page.locator("#typed")).to_have_value("Ann, Bob, <i>Cat")
    ann.tap("Enter", "Ann")
    ann.tap_quickly("Villager", 3)
    ann.tap("Werewolf", "Tanner", "Seer")
    ann.page.reload()
    ann.tap("Remove Tanner", "Enter")
    ann.sees("5", "#notice")
    ann.tap("Robber", "Enter")
    ann.sees("The night")
    assert log.read_text().splitlines()[-2] == "roles: Villager, Villager, Villager, Werewolf, Seer, Robber"
    assert ann.page.locator("i").count() == 0


def test_advice_is_played_only_in_turn(sit, log):
    bob = sit(MINE)
    bob.tap("Advice")
    expect(bob.button("Bob suggests...")).to_be_disabled()
    bob.tap("Green", "Rope", "Bob shows")
    bob.sees("Show Ann", "#hint")
    bob.tap("Rope")
    bob.sees("Tap a move")
    bob.tap("Bob suggests...", "Nobody")
    bob.sees("Cat to move")
    assert [entry.split()[0] for entry in entries(log)] == ["Ann", "Bob"]


def test_a_double_tap_counts_only_as_a_real_repeat(sit, log):
    ann = sit("game: word_guess.lp\n\n")
    ann.tap("f", "u")
    ann.tap_quickly("z", 2)
    ann.tap_quickly("y", 2)
    ann.tap_quickly("grey", 4)
    ann.sees("grey, grey, grey, grey", "#question")
    ann.tap_quickly("grey", 2)
    ann.sees("Line 3 is now")
    ann.settle()
    assert (entries(log), ann.page.inner_text("#so-far")) == (["fuzzy: -----"], "")


def test_two_phones_an_editor_and_a_new_name(sit, log):
    first, second, name = sit(KRIPKE), sit(), "Wolfeschlegelsteinhausenberger"
    first.tap("Plum", "Rope")
    first.tap_quickly("Bob shows", 2)
    second.sees("Bob to move")
    log.write_text(log.read_text() + "Bob suggests Green, Axe: Cat passes\n")
    first.sees("Cat suggests", "#question")
    second.sees("Cat to move")
    second.tap("Log", "Type", ">Cat has Plum")
    second.sees("Cat has Plum", "#lines")
    second.tap("4 Ann suggests...")
    second.page.get_by_label("Line 4", exact=True).last.fill("Ann suggests Plum, Pipe: Bob shows")
    second.page.reload()
    second.tap("Save")
    expect(second.button("4 Ann suggests Plum, Pipe...")).to_be_focused()
    second.tap("5 Bob suggests...", "Delete")
    second.sees("Removed line 5")
    second.tap("Rename a player")
    second.page.get_by_role("textbox", name="Bob").fill(name)
    second.page.keyboard.press("Enter")
    first.sees(f"{name} to move")
    first.tap(f"{name}, Rope...")
    first.sees("still open", "#detail")
    first.settle()
    first.page.go_back()
    expect(first.button(f"{name}, Rope...")).to_be_focused()
    assert entries(log) == [f"Ann suggests Plum, Pipe: {name} shows", "Cat has Plum"]


def test_a_clash_is_mended_and_the_game_hidden_on_a_phone_on_its_side(sit):
    ann = sit((EXAMPLES / "mistake.log").read_text(), PHONE | {"viewport": {"width": 740, "height": 360}})
    ann.tap("Fix: ...")
    ann.sees("Likeliest solutions")
    assert ann.page.locator("#sheet").bounding_box()["height"] > 300
    ann.tap("Hide")
    expect(ann.page.get_by_role("button")).to_have_count(1)


# The rules


def test_the_editor(sit, log):
    file = log.with_name("game-house.lp")
    ann = sit(KRIPKE + "Bob has Rope\n", DESKTOP)
    ann.settle()
    file.write_text("% one\n" * 60 + ":- holds(envelope, plum))\n")
    log.write_text(start := KRIPKE.replace("\n\n", "\nrules: game-house.lp\n\nBob has Rope\n"))
    expect(ann.page.locator(".faulty")).to_have_text("61")
    expect(ann.page.locator(".faulty")).to_be_in_viewport()
    text = ann.page.get_by_role("textbox", name="Rules")
    text.fill("% mended")
    ann.tap("Keep")
    ann.sees("Likeliest solutions")
    text.fill(rule := "% one\n" * 60 + ":- holds(envelope, plum).")
    ann.page.reload()
    ann.tap("See what it changes")
    expect(ann.page.get_by_text("changed state")).to_be_in_viewport()
    file.write_text("% theirs")
    ann.sees("Another program has changed game-house.lp")
    ann.tap("Keep")
    ann.sees("Not saved", "#rules")
    ann.tap("Go on with mine", "Keep")
    expect(ann.button("envelope, Plum: ruled out, changed")).to_be_visible()
    assert file.read_text() == rule
    ann.tap("Undo")
    expect(text).to_have_value("% theirs")
    assert log.read_text() == start


def test_by_keyboard(sit, log):
    ann = sit((EXAMPLES / "clue.log").read_text(), DESKTOP)
    ann.sees("Likeliest solutions")
    ann.button("Mustard").focus()
    for keys in (["Enter"], *[["Tab", "Tab", "Enter"]] * 4):
        ann.settle()
        for key in keys:
            ann.page.keyboard.press(key)
    ann.sees("is now: Ann suggests Mustard, Candlestick, Kitchen: Bob shows Mustard")
    expect(ann.page.locator("#question")).to_be_focused()
    ann.tap("Undo")
    ann.settle()
    ann.page.locator("summary").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        ann.page.keyboard.press(key)
    ann.sees("Ann holds Green.", "#detail")
    ann.page.keyboard.press("Escape")
    log.write_text(log.read_text() + "Dan lacks Rope\n")
    expect(ann.button("Dan, Rope: ruled out...")).to_be_visible()
    expect(ann.button("Ann, Green: proved")).to_be_focused()


def test_a_slow_question_blocks_no_entry_and_can_be_cancelled(sit):
    ann = sit((EXAMPLES / "clue.log").read_text(), DESKTOP)
    pigeons = "{ in(P, 1..30) } = 1 :- P = 1..31. :- in(P, H), in(Q, H), P < Q."
    ann.tap("Rules")
    ann.page.get_by_role("textbox", name="Rules").fill(pigeons)
    ann.tap("See what it changes", "Plum", "Rope", "Study", "Bob shows", "Plum")
    expect(ann.button("Bob, Plum: proved...")).to_be_visible()
    workers = [each for each in psutil.Process().children(recursive=True) if "python" in each.name()]
    ann.page.locator("#rules").get_by_role("button", name="Cancel").click()
    ann.sees("Cancelled.")
    assert any(psutil.wait_procs(workers, timeout=0.1)[0] for _ in range(200))


def test_lan_needs_its_secret(browser, tmp_path):
    (log := tmp_path / "game.log").write_text(KRIPKE)
    with serving(log, "--lan") as address:
        port, secret = address.removesuffix("/").rpartition(":")[2].split("/")
        ann = Player(browser, f"http://127.0.0.1:{port}/{secret}/")
        ann.tap("Plum", "Rope", "Nobody")
        ann.sees("Bob to move")
        for route in ("", "api/state", f"{secret[:-1]}/api/state"):
            assert ann.page.request.get(f"http://127.0.0.1:{port}/{route}").status == 403
        ann.page.close()
