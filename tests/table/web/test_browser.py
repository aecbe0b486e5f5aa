"""A game of each kind from its set-up to its end, in Chromium."""

import shutil

import psutil
import pytest
from playwright.sync_api import expect

from tests.support import EXAMPLES, ROOT
from tests.table.web.browser import DESKTOP, Player, chromium, serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def log(tmp_path):
    for name in ("missing_card.lp", "minesweeper.lp"):
        shutil.copy(ROOT / "asp/examples" / name, tmp_path)
    return tmp_path / "game.log"


def entries(log):
    return log.read_text().split("\n\n")[1].splitlines()


def test_clue_for_six(browser, log):
    with serving(log) as address:
        ann = Player(browser, address)
        ann.tap("werewolf", "Back", "clue")
        ann.type("Ann, Bob, Cat, Dan, Eve, <i>Fay")
        ann.tap("Ann", "classic", "Skip (none)", "Skip (not known)", "Green", "Dagger", "Enter")
        ann.sees("Ann holds 3 cards, but this line names 2")
        ann.tap("Hall", "Enter")
        ann.sees("Ann to move")
        ann.tap("Plum", "Rope", "Study", "Cat shows", "Rope")
        expect(ann.button("Cat, Rope: proved, changed")).to_be_visible()
        ann.tap("Green", "Pipe")
        expect(ann.button("Hall")).to_be_visible()
        ann.page.reload()
        ann.tap("Hall", "Ann shows")
        ann.sees("Show Bob", "#hint")
        ann.tap("Green", "Bob, Rope: ruled out")
        ann.sees("It follows from", "#detail")
        ann.tap("Close", "What if", "More", "Has cards", "Dan", "Plum", "That is all")
        expect(ann.page.locator("#detail").get_by_label("Dan, Plum: proved, changed")).to_be_attached()
        ann.tap("Close", "Plum", "Rope", "Study", "Dan shows", "Another player", "Bob", "Plum", "Rope", "Study")
        ann.tap("Nobody")
        ann.sees("cannot all be true")
        ann.tap("Fix: ", exact=False)
        ann.sees("Likeliest solutions")
        ann.tap("Undo", "Undo", "Advice")
        ann.tap("Ann suggests", exact=False)
        ann.tap("Not seen", "Undo", "Hide")
        expect(ann.page.get_by_role("button")).to_have_count(1)
        ann.tap("Tap to show the game", "Accusation", "<i>Fay", "White", "Pipe", "Study", "Right")
        ann.sees("The game is over: <i>Fay has won.")
        assert ann.page.locator("i").count() == 0
    assert entries(log) == [
        "Ann suggests Plum, Rope, Study: Bob passes, Cat shows Rope",
        "Bob suggests Green, Pipe, Hall: Cat passes, Dan passes, Eve passes, <i>Fay passes, Ann shows Green",
        "Cat suggests Plum, Rope, Study: Dan shows",
        "<i>Fay accuses White, Pipe, Study: right",
    ]


def test_planet_x(browser, log):
    with serving(log) as address:
        ann = Player(browser, address, color_scheme="dark")
        ann.tap("planet-x", "standard")
        ann.type("Ann, Bob")
        ann.tap("Ann", "More", "Sector fact", "3", "Not gas cloud", "Survey", "asteroid", "1", "6", "2")
        ann.tap("Research", "D", "Survey", "comet", "2", "7")
        expect(ann.page.get_by_role("img", name="Visible sky: 4 to 9")).to_be_visible()
        ann.tap("Research", "A", "No", "comet is", "adjacent to", "a gas cloud", "Theory", "Bob", "9")
        ann.tap("More", "Review a theory", "Bob", "9", "asteroid", "Right")
        ann.tap("More", "Conference", "X1", "adjacent to", "an asteroid")
        ann.tap("Another player", "Bob", "Locate", "Right")
        ann.sees("Bob found Planet X. Last chance: Ann.")
    assert entries(log)[4::3] == [
        "research A: No comet is adjacent to a gas cloud.",
        "conference X1: Planet X is adjacent to an asteroid.",
    ]


def test_werewolf(browser, log):
    with serving(log) as address:
        ann = Player(browser, address)
        ann.tap("werewolf")
        ann.type("Ann, Bob, Cat")
        ann.tap("Ann", "Werewolf", "Werewolf", "Seer", "Robber", "Troublemaker", "Villager", "Enter")
        ann.tap("Seer", "looks at Bob", "Werewolf", "Ann", "The truth", "Bob", "Villager")
        ann.tap("Cat", "Troublemaker", "Ann, Bob", "Ann", "Accuses", "Bob")
        ann.page.locator("[data-cell='dealt(bob,werewolf)']").tap()
        ann.sees("Ann looks at Bob: Werewolf", "#detail")
        ann.tap("Close", "The vote", "Ann", "Bob", "Ann", "Bob")
        ann.sees("The game is over")
        ann.sees("Dead: Bob.")
    assert entries(log)[-3:] == ["Ann votes Bob", "Bob votes Ann", "Cat votes Bob"]


def test_a_users_game_for_several(browser, log):
    with serving(log) as address:
        ann = Player(browser, address, color_scheme="dark")
        ann.tap("missing_card.lp")
        ann.type("Ann, Bob")
        ann.tap("Ann", "1", "2", "5", "Enter", "asks Bob above", "5", "2")
        ann.sees("Bob to move")
        ann.tap("names", "3", "wrong", "names", "4", "right")
        ann.sees("The game is over: Ann won")
    assert entries(log) == ["Ann asks Bob above 5: 2", "Bob names 3: wrong", "Ann names 4: right"]


def test_a_users_game_on_a_board(browser, log):
    with serving(log) as address:
        ann = Player(browser, address)
        ann.tap("minesweeper.lp", "A1", "1")
        ann.tap("B2, mine: 33%", "Play B2", "mine")
        ann.sees("The game is over: you lost")
    assert entries(log) == ["A1: 1", "B2: mine"]


def test_two_phones_a_double_tap_and_an_editor(browser, log):
    log.write_text("game: kripke-clue\nplayers: Ann, Bob, Cat\n\n")
    with serving(log) as address:
        first, second = Player(browser, address), Player(browser, address)
        first.tap("Plum", "Rope")
        first.page.wait_for_timeout(400)
        first.button("Bob shows").dblclick(delay=40)
        second.sees("Bob to move")
        log.write_text(log.read_text() + "Bob suggests Green, Axe: Cat passes\n")
        first.sees("Cat suggests", "#question")
        second.tap("Log", "Type")
        second.type("Cat has Plum")
        second.sees("Cat has Plum", "#lines")
        second.tap("Ann suggests", exact=False)
        second.page.get_by_label("Line 4", exact=True).last.fill("Ann suggests Plum, Pipe: Bob shows")
        second.tap("Save")
        second.tap("Bob suggests", exact=False)
        second.tap("Delete")
        second.sees("Removed line 5")
    assert entries(log) == ["Ann suggests Plum, Pipe: Bob shows", "Cat has Plum"]


def test_by_keyboard_with_the_rules_pane(browser, log):
    shutil.copy(EXAMPLES / "clue.log", log)
    with serving(log) as address:
        ann = Player(browser, address, DESKTOP)
        ann.sees("Likeliest solutions")
        ann.button("Mustard").focus()
        for keys in (["Enter"], *[["Tab", "Tab", "Enter"]] * 3):
            for key in keys:
                ann.page.keyboard.press(key)
            ann.settle()
        expect(ann.page.locator("#question")).to_be_focused()
        ann.sees("Ann suggests Mustard, Candlestick, Kitchen: Bob shows", "#question")
        ann.page.locator("summary").focus()
        for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
            ann.page.keyboard.press(key)
        ann.sees("Ann holds Green.", "#detail")
        ann.page.keyboard.press("Escape")
        expect(ann.button("Ann, Green: proved")).to_be_focused()
        ann.tap("Rules")
        ann.page.get_by_role("textbox", name="House rules").fill(":- holds(envelope, plum).")
        ann.tap("See what it changes")
        ann.sees("changed state", "#rules")
        ann.tap("Keep")
        expect(ann.button("envelope, Plum: ruled out, changed")).to_be_visible()


def test_a_slow_question_blocks_no_entry_and_can_be_cancelled(browser, log):
    shutil.copy(EXAMPLES / "clue.log", log)
    pigeons = "{ in(P, 1..30) } = 1 :- P = 1..31. :- in(P, H), in(Q, H), P < Q."

    def processes():
        return {each.pid for each in psutil.Process().children(recursive=True) if "python" in each.name()}

    with serving(log) as address:
        ann = Player(browser, address, DESKTOP)
        ann.sees("Likeliest solutions")
        before = processes()
        ann.tap("Rules")
        ann.page.get_by_role("textbox", name="House rules").fill(pigeons)
        ann.tap("See what it changes", "Plum", "Rope", "Study", "Bob shows", "Plum")
        expect(ann.button("Bob, Plum: proved, changed")).to_be_visible()
        busy = [psutil.Process(pid) for pid in processes() - before]
        ann.page.locator("#rules").get_by_role("button", name="Cancel").click()
        ann.sees("Cancelled.")
        assert psutil.wait_procs(busy, timeout=20)[0]
