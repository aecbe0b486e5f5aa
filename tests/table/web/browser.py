"""The page in the system's Chromium, as a phone or a desktop."""

import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from itertools import count, cycle

from playwright.sync_api import Error, expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# The squares of a board may be small, since it must fit whole, and its moves can be picked from a list too.
_FAULTS = """() => {
  const faults = [], seen = (each) => each.checkVisibility({ visibilityProperty: true });
  for (const each of document.querySelectorAll("html, .view, #entry, header"))
    if (seen(each) && each.scrollWidth > each.clientWidth) faults.push(`${each.id || each.tagName} is too wide`);
  for (const each of [...document.querySelectorAll("button, input, select, summary")].filter(seen)) {
    const { width, height } = each.getBoundingClientRect();
    const name = each.ariaLabel || each.getAttribute("aria-labelledby") || each.textContent.trim();
    const small = width < (each.closest(".grid") ? 39 : 44) || height < 44;
    if (small && !each.closest(".board")) faults.push(`${name} is ${width} by ${height}`);
    if (!name) faults.push(`${each.outerHTML} has no name`);
  }
  const board = document.querySelector(".shown .board"), view = board?.closest(".view");
  if (board && seen(board) && board.offsetHeight > view.clientHeight + 1) faults.push("the board is cut off");
  return faults;
}"""
# A test taps faster than a hand, so only those that ask for it may count as double.
_SLOW_HAND = """
let taps = 0;
addEventListener("pointerdown", () => (taps += !window.quick), true);
Object.defineProperty(Event.prototype, "timeStamp", { get: () => taps * 1000 });
"""


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on the PATH"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@contextmanager
def serving(file, *options, command="serve"):
    """Gives the address."""
    line = [sys.executable, "-m", "pyreason", command, str(file), "--port", "0", *options]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


class Player:
    """Every tap on a phone checks the layout, unless it is disturbed."""

    def __init__(self, browser, address, device=PHONE, **options):
        self.page, self.errors = browser.new_page(**device, **options), []
        self._phone, self._reloading = "has_touch" in device, False
        self.page.set_default_timeout(30_000)
        self.page.add_init_script(_SLOW_HAND)
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)

    def _note(self, message):
        if message.type == "error" and "net::ERR_FAILED" not in message.text:
            self.errors.append(message.text)

    def disturb(self):
        """From now on it reloads before every tap. Some requests are lost, and so are the replies to some changes."""
        self._reloading, changes, others = True, cycle(["request", "", "reply", "", ""]), count()

        def carry(route):
            lost = next(changes) if "/change/" in route.request.url else "request" * (next(others) % 29 == 28)
            with suppress(Error):  # the page has gone on
                if lost == "reply":
                    route.fetch()
                route.abort() if lost else route.continue_()

        self.page.route("**/api/**", carry)

    def button(self, name):
        """A name that ends in "..." stands for any that begins so."""
        return self.page.get_by_role("button", name=name.removesuffix("..."), exact=not name.endswith("...")).first

    def tap(self, *names):
        """A name that begins with ">" is typed, and then entered."""
        for name in names:
            if name.startswith(">"):
                self.settle()
                self.page.locator("#typed").fill(name[1:])
            if self._reloading:
                self.page.reload()
            self.settle()
            button = self.button("Enter" if name.startswith(">") else name)
            button.tap() if self._phone else button.click()

    def tap_quickly(self, name, times):
        """On one spot, whatever comes to be there."""
        self.settle()
        box = self.button(name).bounding_box()
        for _ in range(times):
            self.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
            self.page.evaluate("window.quick = true")
        self.page.evaluate("window.quick = false")

    def settle(self):
        """Waits until the last change is confirmed and its sheet drawn, since either replaces what is on the page."""
        self.page.wait_for_selector("#app:has(#entry[aria-busy=false]):not(:has(#sheet-wait .wait))", state="attached")
        faults = [*(self.page.evaluate(_FAULTS) if self._phone and not self._reloading else ()), *self.errors]
        assert not faults, faults

    def sees(self, text, where="#app"):
        expect(self.page.locator(where)).to_contain_text(text, use_inner_text=True)
