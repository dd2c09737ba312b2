"""The system's own Chromium, for the browser tests and the manual's screenshots."""

import shutil
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.paths import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 60_000  # Only so that a hang fails.
TV, PHONE = (1280, 720), (390, 844)
# Drops a page's long timers, so that a slow machine does not miss what is shown only for a moment.
HOLD_MOMENTS = "() => { const soon = setTimeout; window.setTimeout = (work, ms) => (ms > 100 ? 0 : soon(work, ms)); }"
# The boxes of the scoreboard whose words do not fit.
SPILT = """async () => {
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    const tall = (box) => innerWidth > innerHeight && box.scrollHeight > box.clientHeight * 1.04;
    return [...document.querySelectorAll("html, header, .side, .fits:not(.clipped), #standing, #last, #notices")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1 || (tall(box) && !box.matches(".side, .names")))
        .map((box) => box.id || box.className || box.tagName);
}"""
# A request that says it was passed on is not this computer's own, so this makes a stranger on loopback.
FROM_THE_WIFI = {"extra_http_headers": {"X-Forwarded-For": "192.0.2.7"}}


@contextmanager
def chromium(*args):
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program(), args=args)) as it,
    ):
        yield it


def program():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "Chromium is not on the PATH: install it."
    return path


def close_pages(browser):
    """Call this before a server stops, or its pages would complain of its going."""
    for context in browser.contexts:
        context.close()


class Visit:
    """A browser of its own, which notes whatever a page should never do."""

    def __init__(self, browser, size, **options):
        self.context = browser.new_context(viewport=dict(zip(("width", "height"), size, strict=True)), **options)
        self.page = self.context.new_page()
        self.errors, self.hosts = [], set()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on(
            "console",
            lambda message: message.type == "error" and self.errors.append(f"{message.text} {message.location['url']}"),
        )
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))

    def close(self):
        self.context.close()
        assert self.errors == [], self.errors
        assert self.hosts - {None} <= {"127.0.0.1"}


def serious_findings(page):
    """What axe-core holds to be serious or critical on the page as it stands."""
    assert AXE.is_file(), f"axe-core is not at {AXE}: `make test-system` fetches it."
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    found = page.evaluate(
        """async () => {
            for (const each of document.getAnimations()) if (each.effect.getTiming().iterations === 1) each.finish();
            return (await axe.run({ resultTypes: ["violations"], preload: false })).violations;
        }"""
    )
    serious = [each for each in found if each["impact"] in {"serious", "critical"}]
    return [(each["id"], node["target"]) for each in serious for node in each["nodes"]]
