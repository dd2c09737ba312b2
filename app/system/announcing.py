"""Says where a server can be found, and opens it in a browser."""

import os
import sys
import threading
import webbrowser

from carromcam.dashboard.server.addresses import lan_address
from carromcam.system.terminal import say


def announce(title: str, port: int, *, lan: bool, open_browser: bool, lan_hint: str = "", page: str = "") -> None:
    address = f"http://127.0.0.1:{port}/"
    say(f"{title}: {address} (Ctrl-C stops it)")
    if lan:
        say(f"From other devices: http://{lan_address()}:{port}/ {lan_hint}".rstrip())
    if open_browser:
        show_in_browser(address + page)


def show_in_browser(address: str) -> None:
    # With no screen, Python would start a text browser in this terminal.
    screenless = sys.platform == "linux" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    if not screenless:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()  # Some return only once closed.
