"""Options that several commands share."""

import math
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from carromcam.system.terminal import warn

RULES_NAMES = "home|club|icf|FILE"
MQTT_ADDRESS = "mqtt://HOST:PORT"
CAMERA_NAMES = "INDEX|NAME|URL|FILE|browser|none"
CAMERA_HELP = "A USB camera's number or name, an address, a video or a phone's browser. By default as set up, or 0."


def _is_there(password_file: Path | None) -> Path | None:
    """Check that the password file exists. Its name is not repeated, as that may be the password itself."""
    if password_file and not os.path.lexists(password_file):
        warn("The file after --mqtt-password-file does not exist: save the password in a file, and give that name.")
        raise typer.Exit(1)
    return password_file


PortOption = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The port of the pages; 0 is any free one.")
]
CameraOption = Annotated[str | None, typer.Option(metavar=CAMERA_NAMES, help=CAMERA_HELP)]
SensorsOption = Annotated[
    str | None,
    typer.Option(metavar="PORT|auto|none", help="The pocket sensors' serial port. By default as set up, or none."),
]
DataOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the matches and the set-up are kept. By default the user's data folder."),
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
LanOption = Annotated[bool, typer.Option("--lan", help="Let other devices on the network see the pages.")]
MqttPasswordOption = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_is_there, help="A file that holds the broker's password.")
]
MqttAuthorityOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="With mqtts: the certificate of the club's own authority. By default the system's."
    ),
]
PocketsOption = Annotated[
    str | None,
    typer.Option(metavar="x1,y1,...,x4,y4", help="The centres of the four pockets, if the board is not found."),
]
StartOption = Annotated[
    str | None, typer.Option(metavar="TIME", help="Begin here: seconds, minutes:seconds or hours:minutes:seconds.")
]
EndOption = Annotated[str | None, typer.Option(metavar="TIME", help="Stop here.")]

_TIME = re.compile(r"(?:(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):(?=[0-5]?\d(?!\d)))?(\d{1,8}(?:[.,]\d+)?) ?s?")


def read_stretch(start: str | None, end: str | None) -> tuple[float, float]:
    """The times of `--start` and `--end`, in seconds."""
    start_s = 0.0 if start is None else _seconds(start, "--start")
    end_s = math.inf if end is None else _seconds(end, "--end")
    if end_s <= start_s:
        raise typer.BadParameter("It must be later than --start.", param_hint="--end")
    return start_s, end_s


def _seconds(typed: str, option: str) -> float:
    if not (time := _TIME.fullmatch(typed.strip())):
        raise typer.BadParameter("Give a time such as 90, 1:30 or 1:02:30.5.", param_hint=option)
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in time.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def read_pockets(typed: str | None) -> list[tuple[float, float]] | None:
    if typed is None:
        return None
    try:
        numbers = [float(word) for word in typed.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8 or not all(map(math.isfinite, numbers)):
        raise typer.BadParameter("Give eight numbers: the x and y pixel of each pocket.", param_hint="--pockets")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
