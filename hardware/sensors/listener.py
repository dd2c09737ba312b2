"""The pocket sensors: keeps a serial port open on a thread of its own, through any unplugging."""

import errno
import threading
from collections import deque
from enum import StrEnum, auto
from typing import NamedTuple, Self

import serial

from carromcam.hardware.beam import Beam
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.hardware.sensors.arduino import Arduino
from carromcam.hardware.sensors.ports import AUTO, PortFinder
from carromcam.hardware.sensors.protocol import BAUD, BEAMS

BOOT_S = 4.0  # Opening the port restarts the Arduino, and an old bootloader then waits for 2 s.
SILENT_S = 2.0  # Four heartbeats.
RETRY_S = 1.0
READ_S = 0.1
MOST_WAITING = 4096
WARN_OF_LOSS_S = 60.0

_CURES = {
    errno.ENOENT: "check the Arduino's cable, and the port's name (`carromcam doctor` lists them)",
    errno.EACCES: "close any program that has it open, and on Linux join the group `dialout`",
    errno.EBUSY: "close the program that is using it",
    errno.EAGAIN: "close the program that is using it",
}


class BeamState(StrEnum):
    """Whether a beam is ready to notice a coin."""

    CLEAR = auto()
    BLOCKED = auto()  # For 2 s or more.
    UNKNOWN = auto()


class SensorStatus(NamedTuple):
    """The state of the pocket sensors, with a count and a state for each beam."""

    port: str | None  # None while no Arduino is answering.
    text: str  # A sentence.
    counts: tuple[int, ...] = (0,) * BEAMS  # Since this program started.
    states: tuple[BeamState, ...] = (BeamState.UNKNOWN,) * BEAMS
    warnings: tuple[str, ...] = ()


class Sensors:
    """The pocket sensors, read within a `with` block. `port` is a port's name, or "auto". It is never written to.

    Raises `MediaError` for a name that no port can have. One that is only missing is waited for.
    """

    def __init__(self, port: str, clock: Clock) -> None:
        if not (port := port.strip()) or not port.isprintable():
            raise MediaError("The sensors' port is empty or cannot be shown: give a port's name, `auto` or `none`.")
        self._finder, self._clock = PortFinder(AUTO if port.lower() == AUTO else port), clock
        self._waiting: deque[Beam] = deque(maxlen=MOST_WAITING)
        self._counts = [0] * BEAMS
        self._lost_s = -WARN_OF_LOSS_S
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_connected, name="sensors", daemon=True)
        self.status = SensorStatus(None, "Looking for the pocket sensors.")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(1.0)

    def next_beams(self) -> list[Beam]:
        """The interruptions since this was last called. Call it from one thread."""
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def _keep_connected(self) -> None:
        while not self._closing.is_set():
            troubles = [self._try(name) for name in self._finder.worth_trying(self._clock.now_s())]
            if troubles or not self.status.warnings:
                self._fail(troubles[0] if troubles else "No Arduino with pocket sensors was found: check its cable.")
            self._closing.wait(RETRY_S)

    def _try(self, name: str) -> str:
        """Read a port for as long as it sends. Returns a sentence about why it stopped."""
        try:
            port = serial.Serial(name, BAUD, timeout=READ_S, exclusive=True)
        except Exception as error:  # noqa: BLE001, as pyserial lets each system's own errors through
            cure = _CURES.get(getattr(error, "errno", 0), "check the name, and that no other program is using it")
            return f"The pocket sensors' port {name} cannot be opened: {cure}."
        arduino = Arduino()
        try:
            with port:
                self._listen(port, name, arduino)
        except OSError:
            return self._fail(f"The pocket sensors on {name} were unplugged: check the Arduino's cable.")
        if arduino.heard_s is not None:
            return self._fail(f"The pocket sensors on {name} have fallen silent: check the Arduino's cable.")
        self._finder.stayed_silent(name, self._clock.now_s())
        return f"Nothing on {name} answers as pocket sensors: upload the sketch pocket_beams to the Arduino."

    def _listen(self, port: serial.Serial, name: str, arduino: Arduino) -> None:
        given_up_s = self._clock.now_s() + BOOT_S
        while not self._closing.is_set() and self._clock.now_s() < given_up_s:
            first, lost = arduino.heard_s is None, arduino.lost_drops
            arrived = port.read(1)
            beams = arduino.feed(arrived + port.read(port.in_waiting), self._clock.now_s())
            if arduino.heard_s is None:
                continue
            if first:
                self._finder.answered(name)
            if arduino.lost_drops > lost:
                self._lost_s = arduino.heard_s
            for beam in beams:
                self._counts[beam.number] += 1
            self._waiting.extend(beams)
            self._report(name, arduino)
            given_up_s = arduino.heard_s + SILENT_S

    def _report(self, name: str, arduino: Arduino) -> None:
        if arduino.other_version is not None:
            cure = "upload the sketch pocket_beams that came with this carromcam"
            self._fail(f"The Arduino on {name} speaks version {arduino.other_version} of the protocol: {cure}.")
            return
        warnings = [
            f"Beam {n + 1} stays blocked: empty its pocket, or line it up again." for n in sorted(arduino.stuck)
        ]
        if self._clock.now_s() - self._lost_s < WARN_OF_LOSS_S:
            warnings.append("Some of the pocket sensors' reports were lost on the way: try a shorter USB cable.")
        states = tuple(BeamState.BLOCKED if n in arduino.stuck else BeamState.CLEAR for n in range(BEAMS))
        text = f"The pocket sensors are on {name}."
        self.status = SensorStatus(name, text, tuple(self._counts), states, tuple(warnings))

    def _fail(self, trouble: str) -> str:
        self.status = SensorStatus(None, trouble, tuple(self._counts), warnings=(trouble,))
        return trouble
