"""Reads the lines that the sketch sends, from whatever bytes arrive. See docs/reference/sensor-protocol.md."""

import re
from binascii import crc_hqx
from typing import NamedTuple

VERSION = 1
BEAMS = 4
BAUD = 115_200
LONGEST_LINE = 120
CLOCK_WRAP_US = 2**32
COUNT_WRAP = 2**16  # Of line numbers too.

_LINE = re.compile(rb"\$(CC([0-9]{1,3}),[A-Z0-9,]{1,%d})\*([0-9A-F]{4})" % (LONGEST_LINE - 12))


class Hello(NamedTuple):
    """The message that the Arduino has just started, and counts from 0."""

    line: int
    now_us: int


class BeamDrop(NamedTuple):
    """The message that a beam's `nth` interruption has ended. Each is sent twice."""

    line: int
    now_us: int
    beam: int
    nth: int
    cleared_us: int
    blocked_us: int


class Heartbeat(NamedTuple):
    """The regular message with the beams that stay blocked, and each beam's count of interruptions."""

    line: int
    now_us: int
    stuck: frozenset[int]
    counts: tuple[int, ...]


class OtherVersion(NamedTuple):
    """A sound line from a sketch that this release does not understand."""

    version: int


SensorMessage = Hello | BeamDrop | Heartbeat | OtherVersion


class LineReader:
    """A parser for a stream of bytes. A line counts as soon as its checksum is in, whatever surrounds it.

    At most one line's bytes are kept.
    """

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, arrived: bytes) -> list[SensorMessage]:
        text, messages, used = self._rest + arrived, [], 0
        for line in _LINE.finditer(text):
            used = line.end()
            if crc_hqx(line[1], 0xFFFF) == int(line[3], 16) and (message := _read(int(line[2]), line[1].decode())):
                messages.append(message)
        self._rest = text[max(used, len(text) - LONGEST_LINE) :]
        return messages


def _read(version: int, body: str) -> SensorMessage | None:
    """A line's message, or None if its kind is unknown. Extra fields are ignored, so a sketch may add either."""
    if version != VERSION:
        return OtherVersion(version)
    _, kind, *fields = body.split(",")
    if not all(field.isdecimal() and int(field) < CLOCK_WRAP_US for field in fields):
        return None
    match kind, [int(field) for field in fields]:
        case "HELLO", [line, now_us, *_]:
            return Hello(line, now_us)
        case "DROP", [line, now_us, beam, nth, cleared_us, blocked_us, *_] if beam < BEAMS:
            return BeamDrop(line, now_us, beam, nth, cleared_us, blocked_us)
        case "BEAT", [line, now_us, stuck, *counts] if len(counts) >= BEAMS:
            return Heartbeat(line, now_us, frozenset(n for n in range(BEAMS) if stuck >> n & 1), tuple(counts[:BEAMS]))
    return None
