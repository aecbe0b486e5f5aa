"""The page in the system's Chromium, as a phone or a desktop, on a server of its own."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_PAUSE_MS = 310  # two taps on one spot in less time are a double tap

# Squares of a board may be as narrow as WCAG allows, since their moves have buttons of their own.
_FAULTS = """() => {
  const faults = [], seen = (each) => each.checkVisibility({ visibilityProperty: true });
  for (const each of document.querySelectorAll("html, .view, #entry, header"))
    if (seen(each) && each.scrollWidth > each.clientWidth) faults.push(`${each.id || each.tagName} is too wide`);
  for (const each of [...document.querySelectorAll("button, input, select, summary")].filter(seen)) {
    const { width, height } = each.getBoundingClientRect();
    const least = each.closest(".board") ? 24 : each.closest(".grid") ? 39 : 44;
    const name = each.ariaLabel || each.getAttribute("aria-labelledby") || each.textContent.trim();
    if (width < least || height < 44) faults.push(`${name} is ${width} by ${height}`);
    if (!name) faults.push(`${each.outerHTML} has no name`);
  }
  return faults;
}"""


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on the PATH"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@contextmanager
def serving(log, *options):
    """Gives the address."""
    command = [sys.executable, "-m", "pyreason", "serve", str(log), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


class Player:
    """Every tap on a phone checks the layout."""

    def __init__(self, browser, address, device=PHONE, **options):
        self.page, self.errors, self._phone = browser.new_page(**device, **options), [], device is PHONE
        self.page.set_default_timeout(60_000)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact).first

    def tap(self, *names, exact=True):
        for name in names:
            self.page.wait_for_timeout(_PAUSE_MS)
            self.settle()
            button = self.button(name, exact)
            button.tap() if self._phone else button.click()

    def type(self, text):
        self.settle()
        self.page.locator("#typed").fill(text)
        self.page.locator("#typed").press("Enter")

    def settle(self):
        expect(self.page.locator("#entry")).to_have_attribute("aria-busy", "false")
        faults = [*(self.page.evaluate(_FAULTS) if self._phone else ()), *self.errors]
        assert not faults, faults

    def sees(self, text, where="#app"):
        expect(self.page.locator(where)).to_contain_text(text)
        self.settle()
