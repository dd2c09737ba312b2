import os
import random

import pytest

from carromcam.hardware.sensors.arduino import Arduino
from carromcam.hardware.sensors.protocol import LONGEST_LINE, BeamDrop, Heartbeat, Hello, LineReader, OtherVersion
from tests.hardware.peers import line
from tests.paths import ROOT

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "150")))
WRAP_US = 2**32


def in_pieces(text, chance):
    at = 0
    while at < len(text):
        size = chance.choice([1, 2, 7, 64, 4096])
        yield text[at : at + size]
        at += size


def garbage(chance):
    alphabet = chance.choice([bytes(range(256)), b"$*,CC1DROPBEAT0123456789\r\n", b"9", b"$CC1,"])
    return bytes(chance.choices(alphabet, k=chance.choice([1, 5, 40, 300])))


def spoilt(text, chance):
    """Never a sound line any more."""
    at = chance.randrange(1, len(text) - 2)
    flipped = text[:at] + bytes([text[at] ^ 1 << chance.randrange(8)]) + text[at + 1 :]
    return chance.choice([b"", flipped, text[:at] + b"\0", text[at:], text[:at] + text[at + 1 :]])


def test_the_manuals_example_lines_are_sound():
    manual = (ROOT / "docs" / "reference" / "sensor-protocol.md").read_bytes()
    assert [type(message) for message in LineReader().feed(manual)] == [Hello, Heartbeat, BeamDrop, BeamDrop, Heartbeat]


def test_later_sketches_may_add_kinds_and_fields_but_another_version_is_named():
    text = line("HEAT", 1, 2) + line("DROP", 2, 30, 1, 1, 20, 10, 99) + line("DROP", 3, "X", version=2)
    assert LineReader().feed(text) == [BeamDrop(2, 30, 1, 1, 20, 10), OtherVersion(2)]


@pytest.mark.parametrize("seed", SEEDS)
def test_fuzz_every_drop_with_one_sound_line_is_heard_once_and_nothing_else_is(seed):
    chance, arduino, heard = random.Random(seed), Arduino(), []
    number, now_us, counts = chance.randrange(65_400, 65_536), WRAP_US - chance.randrange(10**7), [65_530] * 4
    expected, lost, now_s = [], 0, 0.0

    def send(kind, *fields, harm=0.0):
        nonlocal number
        text, sound = line(kind, number % 2**16, now_us % WRAP_US, *fields), chance.random() >= harm
        number += 1
        noise = garbage(chance) if chance.random() < 0.3 else b""
        for piece in in_pieces(noise + (text if sound else spoilt(text, chance)), chance):
            heard.extend(arduino.feed(piece, now_s))
            assert len(arduino._reader._rest) <= LONGEST_LINE
        return sound

    send("BEAT", 0, *counts)
    for _ in range(40):
        step_us, beam, blocked_us = chance.randrange(30_000, 500_000), chance.randrange(4), chance.randrange(1, 9000)
        now_us, now_s, counts[beam] = now_us + step_us, now_s + step_us / 1e6, (counts[beam] + 1) % 2**16
        fields = (beam, counts[beam], (now_us - 20_000) % WRAP_US, blocked_us)
        if [send("DROP", *fields, harm=0.3) for _ in range(2)] != [False, False]:
            expected.append((beam, pytest.approx(now_s - 0.02 - blocked_us / 1e6), blocked_us / 1e6))
        else:
            lost += 1
        send("BEAT", 0, *counts, harm=0.2)
    send("BEAT", 0, *counts)
    send("BEAT", 0, *counts)
    assert (heard, arduino.lost_drops) == (expected, lost)


@pytest.mark.parametrize("seed", SEEDS)
def test_fuzz_sound_lines_that_make_no_sense_give_only_possible_beams(seed):
    chance, arduino = random.Random(seed), Arduino()
    values = [0, 1, 3, 4, 255, 65_535, 65_536, WRAP_US - 1, WRAP_US, 10**30, "", "A", "007"]
    for now_s in range(60):
        fields = chance.choices(values[: chance.choice([3, 8, 13])], k=chance.randrange(9))
        for beam in arduino.feed(line(chance.choice(["HELLO", "DROP", "BEAT", ""]), *fields), now_s):
            assert (beam.number in range(4), beam.time_s <= now_s, beam.blocked_s >= 0) == (True, True, True)
    assert [beam.number for beam in arduino.feed(line("HELLO", 0, 0, 4) + line("DROP", 1, 9, 2, 1, 5, 2), 60)] == [2]


@pytest.mark.parametrize("hello", [line("HELLO", 0, 1000, 4), b""], ids=["with hello", "hello lost"])
def test_a_restart_counts_from_one_again_and_is_no_loss(hello):
    arduino, first_drop = Arduino(), line("DROP", 2, 90_000, 0, 1, 70_000, 5000)
    before = line("BEAT", 1, 2000, 0, 0, 0, 0, 0) + first_drop + line("BEAT", 3, 500_000, 1, 1, 0, 0, 0)
    assert len(arduino.feed(before, 1.0)) == 1
    after = hello + line("BEAT", 1, 2000, 0, 0, 0, 0, 0) + first_drop
    assert [beam.time_s for beam in arduino.feed(after, 5.0)] == [pytest.approx(4.975)]
    assert (arduino.lost_drops, arduino.stuck) == (0, frozenset())


@pytest.mark.parametrize("pace", [0.995, 1.005])
def test_drops_keep_their_true_times_for_hours_with_a_poor_clock_and_late_lines(pace):
    chance, arduino, errors_s = random.Random(1), Arduino(), []
    for number in range(10_000):
        true_s, now_us = number * 0.5, round(number * 500_000 * pace)
        late_s = 0.3 if number % 10 == 9 else chance.uniform(0.004, 0.01)
        text = line("DROP", number, now_us % WRAP_US, 0, number, (now_us - 20_000) % WRAP_US, 5000)
        (beam,) = arduino.feed(text, true_s + late_s)
        errors_s.append(abs(beam.time_s - (true_s - 0.025)))
    assert max(errors_s) < 0.02
