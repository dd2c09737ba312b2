"""Finds cameras, and turns what `--camera` names into one: a USB camera, an address, a phone or a file."""

import re
from collections import Counter
from collections.abc import Generator
from os.path import exists
from typing import NamedTuple, Protocol

from carromcam.hardware.cameras import browser
from carromcam.hardware.cameras.addresses import is_address
from carromcam.hardware.cameras.network import NetworkCamera
from carromcam.hardware.cameras.usb import UsbCamera, plugged_in
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.video.reader import Video

LONGEST_NAME = 2000


class Device(Protocol):
    """A camera that can be connected to again and again."""

    @property
    def label(self) -> str:
        """What to call it. It holds no password."""

    @property
    def frozen_s(self) -> float:
        """How long a working one may repeat the very same picture."""

    @property
    def backlog_s(self) -> float:
        """How far behind its newest frame an older one may still be scored. It is 0 unless frames come in bunches."""

    def frames(self, clock: Clock) -> Generator[Frame]:
        """One connection's frames. They end only with `MediaError`, or when the generator is closed."""


class CameraChoice(NamedTuple):
    """A camera that the set-up page offers."""

    name: str  # As `--camera` takes it.
    label: str


def camera_choices() -> list[CameraChoice]:
    """The cameras that can be found now. Each goes by its name if that is unique, as a number can change at a boot."""
    cameras = plugged_in()
    uses = Counter(name for _, name in cameras)
    return [
        CameraChoice(name if uses[name] == 1 else str(number), f"{name} (camera {number})") for number, name in cameras
    ]


def camera_listing() -> list[str]:
    """The cameras that can be found now, as lines for `doctor` to print."""
    lines = [f"  {number}: {name}" for number, name in plugged_in()]
    return ["USB cameras:" if lines else "USB cameras: none found.", *lines]


def source_named(name: str) -> Device | Video:
    """The camera or video of this name. Raises `MediaError` if it can never work; a camera need not be there yet."""
    return device_named(name) or Video(name)


def device_named(name: str) -> Device | None:
    """The camera of this name, or None if it is a file's. Raises `MediaError` for a name that no camera can have."""
    if not name.strip() or len(name) > LONGEST_NAME:
        raise MediaError("The camera's name is empty or too long: give a number, a name, an address or `none`.")
    if is_browser(name):
        return browser.BrowserCamera()
    if re.fullmatch(r"[0-9]{1,4}|/dev/(video|v4l/).*", name.strip()):
        return _usb_camera(name.strip())
    if exists(name):  # noqa: PTH110, as Path raises on odd names
        return None
    if is_address(name):
        return NetworkCamera(name.strip())
    return None if re.search(r"[/\\]|\.(3gp|[A-Za-z]\w{1,3})$", name) else _usb_camera(name.strip())


def is_browser(name: str | None) -> bool:
    """Whether a camera's name means a phone's browser. Each table may have one of its own."""
    return name is not None and name.strip().lower() == browser.NAME


def _usb_camera(name: str) -> UsbCamera:
    if not name.isprintable():
        raise MediaError("The camera's name has a character in it that cannot be shown: type it again.")
    return UsbCamera(name)
