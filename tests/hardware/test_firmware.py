"""The sketch, compiled as for a real board, on a simulated ATmega328P whose serial line is a pty."""

import os
import random
import subprocess
import threading
import tty
from collections import defaultdict
from pathlib import Path

import pytest

from carromcam.hardware.clock import Clock
from carromcam.hardware.sensors.listener import Sensors
from carromcam.hardware.sensors.protocol import BeamDrop, Heartbeat, Hello, LineReader
from tests.waiting import PATIENCE_S, wait_until

pytestmark = pytest.mark.system

HERE = Path(__file__).parent
SKETCH = HERE.parents[1] / "hardware" / "firmware" / "pocket_beams" / "pocket_beams.ino"
BOARDS = {"uno": "arduino:avr:uno", "nano": "arduino:avr:nano:cpu=atmega328old"}
COMPILE = [
    *("arduino-builder", "-compile", "-tools", "/usr/bin"),
    *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
    *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),  # Debian's compiler lacks the name.
]
FIRST_PIN = 2
SAMPLE_US = 250


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firmware")
    subprocess.run(["cc", "-O1", HERE / "bench.c", "-o", folder / "bench", "-lsimavr", "-lelf"], check=True)
    for name, board in BOARDS.items():
        (folder / name).mkdir()
        subprocess.run([*COMPILE, "-build-path", folder / name, "-fqbn", board, SKETCH], check=True)
    return folder


def run(built, shadows, serial_fd, board="uno", then_us=1_200_000):
    """Each shadow is a beam, when it is broken, and for how many microseconds."""
    edges = [(0, beam, 1) for beam in range(4)]
    edges += [edge for beam, at, length in shadows for edge in ((at, beam, 0), (at + length, beam, 1))]
    edges.append((max(edges)[0] + then_us, 0, 1))
    script = "".join(f"{at_us} {FIRST_PIN + beam} {level}\n" for at_us, beam, level in sorted(edges))
    command = [built / "bench", built / board / f"{SKETCH.name}.elf", str(serial_fd)]
    subprocess.run(command, input=script, text=True, pass_fds=[serial_fd], check=True, timeout=2 * PATIENCE_S)


def printed(built, shadows, tmp_path, **options):
    with (tmp_path / "serial").open("wb") as file:
        run(built, shadows, file.fileno(), **options)
    text = (tmp_path / "serial").read_bytes()
    messages = LineReader().feed(text)
    assert [message.line for message in messages] == list(range(text.count(b"\r\n")))
    return messages


def a_thousand_drops(chance):
    """The shadows, and each beam's true lengths. Up to four fall at once, a third bounce, and noise comes between."""
    shadows, lengths_us, at_us = [], defaultdict(list), 100_000
    while (left := 1000 - sum(map(len, lengths_us.values()))) > 0:
        for beam in chance.sample(range(4), min(left, chance.choice([1, 2, 3, 4, 4]))):
            began_us = at_us + chance.choice([0, 0, chance.randrange(3000)])
            length_us = chance.choice([2000, chance.randrange(2000, 12_000)])
            shadows.append((beam, began_us, length_us))
            for _ in range(chance.choice([0, 0, 0, 0, 1, 3])):
                gap_us, again_us = chance.randrange(100, 5000), chance.randrange(1100, 3000)
                shadows.append((beam, began_us + length_us + gap_us, again_us))
                length_us += gap_us + again_us
            lengths_us[beam].append(length_us)
        at_us = max(began + length for _, began, length in shadows[-16:]) + chance.randrange(24_000, 60_000)
        shadows.append((chance.randrange(4), at_us - 2000, chance.randrange(20, 700)))
    return shadows, lengths_us


def test_a_thousand_drops_are_each_counted_once(built, monkeypatch):
    opened, listen = threading.Event(), Sensors._listen
    monkeypatch.setattr(Sensors, "_listen", lambda *given: (opened.set(), listen(*given)))
    shadows, lengths_us = a_thousand_drops(random.Random(5))
    assert max(at_us for _, at_us, _ in shadows) > 11e6  # Past the wrap of its clock.
    last = (0, max(at_us for _, at_us, _ in shadows) + 1_500_000, 1_000_000)
    near, far = os.openpty()
    tty.setraw(far)
    with Sensors(os.ttyname(far), Clock()) as sensors:
        assert opened.wait(PATIENCE_S)  # As opening the port starts a real one.
        run(built, [*shadows, last], near)
        beams = []
        wait_until(lambda: beams.extend(sensors.next_beams()) or (beams and beams[-1].blocked_s > 0.9))
        assert sensors.status.warnings == ()
    os.close(near)
    os.close(far)
    assert len(beams[:-1]) == 1000
    for number in range(4):
        measured_us = [beam.blocked_s * 1e6 for beam in beams[:-1] if beam.number == number]
        assert measured_us == pytest.approx(lengths_us[number], abs=1.2 * SAMPLE_US)


@pytest.mark.parametrize("board", BOARDS)
def test_it_says_hello_times_a_drop_and_reports_a_beam_that_stays_blocked(built, board, tmp_path):
    hello, *rest = printed(built, [(1, 300_000, 2000), (3, 400_000, 2_700_000)], tmp_path, board=board, then_us=600_000)
    assert isinstance(hello, Hello)
    drops = [
        (m.beam, m.nth, (m.cleared_us - hello.now_us) / 1e3, m.blocked_us / 1e3) for m in rest if type(m) is BeamDrop
    ]
    twice = [(1, 1, 302, 2)] * 2 + [(3, 1, 3100, 2700)] * 2
    assert drops == [(beam, nth, pytest.approx(at, abs=2), pytest.approx(ms, abs=0.3)) for beam, nth, at, ms in twice]
    beats = [((m.now_us - hello.now_us) / 1e6, m) for m in rest if isinstance(m, Heartbeat)]
    assert next(at_s for at_s, beat in beats if beat.stuck == {3}) == pytest.approx(2.4, abs=0.01)
    assert (beats[-1][1].stuck, beats[-1][1].counts) == (frozenset(), (0, 1, 0, 1))
    assert 8 <= len(beats) <= 10


def test_beams_that_chatter_as_fast_as_can_be_counted_lose_nothing(built, tmp_path):
    shadows = [(beam, 50_000 + 23_000 * nth, 2000) for nth in range(60) for beam in range(4)]
    drops = {(m.beam, m.nth) for m in printed(built, shadows, tmp_path) if isinstance(m, BeamDrop)}
    assert drops == {(beam, nth + 1) for nth in range(60) for beam in range(4)}
