"""What `--camera` may name: a USB camera, an address, or a video file."""

import re
from collections.abc import Generator
from os.path import exists
from typing import Protocol

from carromcam.hardware.cameras.addresses import is_address
from carromcam.hardware.cameras.network import NetworkCamera
from carromcam.hardware.cameras.usb import UsbCamera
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

    def frames(self, clock: Clock) -> Generator[Frame]:
        """One connection's frames. They end only with `MediaError`, or when the generator is closed."""


def source_named(name: str) -> Device | Video:
    """Raises `MediaError` for what can never work. A device need not be there yet."""
    return device_named(name) or Video(name)


def device_named(name: str) -> Device | None:
    """None if the name is a file's. Raises `MediaError` for one that no camera can have."""
    if not name.strip() or len(name) > LONGEST_NAME:
        raise MediaError("The camera's name is empty or too long: give a number, a name, an address or `none`.")
    if re.fullmatch(r"[0-9]{1,4}|/dev/(video|v4l/).*", name.strip()):
        return _usb_camera(name.strip())
    if exists(name):  # noqa: PTH110, as Path raises on odd names
        return None
    if is_address(name):
        return NetworkCamera(name.strip())
    return None if re.search(r"[/\\]|\.(3gp|[A-Za-z]\w{1,3})$", name) else _usb_camera(name.strip())


def _usb_camera(name: str) -> UsbCamera:
    if not name.isprintable():
        raise MediaError("The camera's name has a character in it that cannot be shown: type it again.")
    return UsbCamera(name)
