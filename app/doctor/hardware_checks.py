"""What `carromcam doctor` does: tries a table's hardware as `live` would, and says what it finds as it goes."""

import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from carromcam.hardware.beam import Beam
from carromcam.hardware.cameras.camera import CameraState
from carromcam.hardware.cameras.sources import camera_listing, is_browser
from carromcam.hardware.cameras.usb import ask_for_permission
from carromcam.hardware.frame import Frame
from carromcam.hardware.sensors.listener import BeamState
from carromcam.hardware.sensors.ports import MAKERS, usb_ports
from carromcam.live.rig.rig import Rig
from carromcam.scoring.errors import StoreError
from carromcam.scoring.terms import Kind
from carromcam.system.lock import is_live_in
from carromcam.system.terminal import say
from carromcam.vision import aiming
from carromcam.vision.aiming import Finding, Grade, judged
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.evidence.beams import LONGEST_DROP_S
from carromcam.vision.observing.repeated_frames import RepeatedFrames
from carromcam.vision.photo import PhotoReader

WATCH_S = 3.0
WARM_UP_S = 1.0  # A camera's first frames come unevenly, while it finds its exposure.
CHATTER = 20  # Interruptions of one beam. Nobody drops so many coins in a test.


def examine(folder: Path, camera: str | None, sensors: str | None, wait_s: float) -> bool:
    """Print every check. Returns False if something would stop the table from being scored."""
    if is_live_in(folder):
        cure = "stop it first, or use its set-up page"
        raise StoreError(f"`carromcam live` is running on {folder}, and holds the camera and the sensors: {cure}.")
    rig = Rig(folder, camera, sensors)
    _list_devices(sensors_in_use=bool(rig.status.beams))
    with rig:
        grades = [_report(finding) for part in (_camera(rig), _sensors(rig, wait_s)) for finding in part]
    bad, fair = grades.count(Grade.BAD), grades.count(Grade.FAIR)
    say(f"\nTo mend: {bad}. Could be better: {fair}." if bad or fair else "\nAll is well.")
    return not bad


def _list_devices(*, sensors_in_use: bool) -> None:
    for line in camera_listing():
        say(line)
    ports = usb_ports()
    say("USB serial ports:" if ports else "USB serial ports: none found.")
    for port in ports:
        say(f"  {port.name}: {port.description}" + (f" ({MAKERS[port.identity[0] or 0]})" if port.likely else ""))
    if not sensors_in_use and any(port.likely for port in ports):
        say("  To check pocket sensors too, add --sensors auto.")
    say("")


def _report(finding: Finding) -> Grade:
    say(f"{finding.grade:<5} {finding.subject:<11} {finding.seen}")
    for line in textwrap.wrap(finding.advice, 80):
        say(f"{'':<18}{line}")
    return finding.grade


def _camera(rig: Rig) -> Iterator[Finding]:
    if is_browser(rig.camera_name):
        yield Finding(Grade.GOOD, "Camera", "A phone. Its own page makes these checks while carromcam runs.")
        return
    times_s, levels, last = [], [], None
    repeats = RepeatedFrames()
    for last in _some_frames(rig):
        times_s.append(last.time_s)
        if repeats.fresh(last):  # Repeats would hide a flicker.
            levels.append((last.time_s, aiming.brightness(last)))
    status = rig.status
    if status.health is CameraState.NONE:
        yield Finding(Grade.GOOD, "Camera", status.health_text)
        return
    if last is None or status.health not in (CameraState.LIVE, CameraState.ENDED):
        yield Finding(Grade.BAD, "Camera", status.health_text, "Choose another with --camera if it is the wrong one.")
        return
    height, width = last.grey.shape
    yield Finding(Grade.GOOD, "Camera", f"{status.camera}, {width} by {height} pixels.")
    warm = sum(time_s < times_s[-1] - WATCH_S for time_s in times_s)
    yield aiming.frame_rate(times_s[warm:], repeats.period_s)
    yield aiming.flicker([level for time_s, level in levels if time_s >= times_s[warm]])
    yield from _picture(last, rig)


def _some_frames(rig: Rig) -> Iterator[Frame]:
    first_s = None
    while rig.status.health in (CameraState.CONNECTING, CameraState.LIVE):
        ask_for_permission()
        if frame := rig.next_frame(0.1):
            yield frame
            first_s = frame.time_s if first_s is None else first_s
            if frame.time_s - first_s >= WARM_UP_S + WATCH_S:
                return


def _picture(frame: Frame, rig: Rig) -> Iterator[Finding]:
    given = rig.pockets_px
    try:
        board = PhotoReader().read(frame.bgr, None if given is None else np.array(given))
    except NoBoardError as error:
        advice = "Point the camera at the whole board and keep hands clear, or place the pockets on the set-up page."
        yield Finding(Grade.BAD, "Pockets", f"{error}{aiming.darkness(frame)}", advice)
        return
    yield from aiming.view_of(frame, board)
    counts = ", ".join(f"{sum(piece.kind is kind for piece in board.pieces)} {kind}" for kind in Kind)
    yield Finding(Grade.GOOD, "Pieces", f"{counts}. Is that what lies on the bed?")


def _sensors(rig: Rig, wait_s: float) -> Iterator[Finding]:
    if not rig.status.beams:
        return
    while not (rig.status.sensors or rig.status.warnings):
        time.sleep(0.05)
    if (status := rig.status).sensors is None:
        yield Finding(Grade.BAD, "Sensors", status.sensors_text)
        return
    yield Finding(Grade.GOOD, "Sensors", status.sensors_text)
    rig.next_beams()  # Whatever came before was no coin of this test.
    say(f"\nDrop a coin through each pocket, within {wait_s:.0f} s.")
    drops: dict[int, list[Beam]] = {beam.number: [] for beam in status.beams}
    end_s = time.monotonic() + wait_s
    while time.monotonic() < end_s and not all(
        drops[b.number] or b.state is BeamState.BLOCKED for b in rig.status.beams
    ):
        time.sleep(0.05)
        for beam in rig.next_beams():
            if not drops[beam.number]:
                say(f"  Beam {beam.number + 1} felt that.")
            drops[beam.number].append(beam)
    if rig.status.sensors is None:
        yield Finding(Grade.BAD, "Sensors", rig.status.sensors_text)
        return
    yield from (_beam(beam.number, beam.state, drops[beam.number]) for beam in rig.status.beams)


def _beam(number: int, state: BeamState, drops: list[Beam]) -> Finding:
    subject = f"Beam {number + 1}"
    if state is BeamState.BLOCKED:
        advice = "Empty the pocket, and check that the emitter has power and points at the receiver."
        return Finding(Grade.BAD, subject, "Stays blocked.", advice)
    if not drops:
        advice = f"Check the receiver's wire to pin D{number + 2}, and that a coin cannot fall beside the beam."
        return Finding(Grade.BAD, subject, "Felt nothing.", advice)
    if len(drops) >= CHATTER:
        advice = "Line the beam up, shade the receiver from lamps and sunlight, and look for a loose wire."
        return Finding(Grade.BAD, subject, f"Chatters: it was broken {len(drops)} times.", advice)
    blocked_s = min(beam.blocked_s for beam in drops)
    advice = "If that was a coin, it lingers in the beam and may pass for a hand. Let it fall clear."
    return judged(subject, f"Broken for {blocked_s * 1000:.0f} ms.", advice, fair=blocked_s > LONGEST_DROP_S)
