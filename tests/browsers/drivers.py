"""The system's own Firefox and WebKitGTK, driven by Selenium."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.waiting import PATIENCE_S

# WebDriver has no way to ask for a page's errors, so each page is given this script before its own.
NOTE_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message || `Not loaded: ${event.target.outerHTML}`), true);
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => errors.push(`Refused by ${event.violatedDirective}`));
"""
NOTE_ERRORS_NAME = "note-errors.js"


def noting_errors(html, folder):
    return html.replace("<head>", f'<head><script src="{folder}{NOTE_ERRORS_NAME}"></script>', 1)


def program(*names):
    """Selenium is always told where a driver is, as it would otherwise download one."""
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"{names[0]} is not on the PATH: .ci/run shows how to install it."
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program("WebKitWebDriver")))


class Window:
    """A browser's window, in which every step waits until it can be taken."""

    def __init__(self, driver, name):
        self.driver, self.name = driver, name
        self._wait = WebDriverWait(driver, PATIENCE_S, 0.1, [WebDriverException])

    def open(self, address, size):
        self.driver.set_window_size(*size)
        self.driver.get(address)

    def until(self, condition):
        self._wait.until(lambda driver: driver.execute_script(f"return {condition}"), condition)

    def shows(self, selector, words=""):
        def found(driver):
            matches = driver.find_elements(By.CSS_SELECTOR, selector)
            return any(it.is_displayed() and words in it.get_property("textContent") for it in matches)

        self._wait.until(found, f"{selector} does not show {words!r}")

    def tap(self, words, within="//main"):
        """Click the last button or label that has just these words."""
        path = f'({within}//*[self::button or self::label][normalize-space()="{words}"])[last()]'
        self.until("!document.body.classList.contains('busy')")
        self._wait.until(lambda driver: driver.find_element(By.XPATH, path).click() or True, f"No {words!r} to tap")

    def check(self, page):
        """Fail if a script did, or if the page is too wide. With PICTURES set to a folder, keep a screenshot there."""
        self.until("document.fonts.status === 'loaded'")
        if folder := os.environ.get("PICTURES"):
            self.driver.save_screenshot(Path(folder, f"{self.name}-{page}.png"))
        assert self.driver.execute_script("return errors") == []
        assert self.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
