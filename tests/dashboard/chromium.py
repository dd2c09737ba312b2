"""The system's own Chromium, for the browser tests and the manual's screenshot."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "Chromium is not on the PATH: install it."
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser
