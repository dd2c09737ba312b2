"""One interruption of a pocket's break-beam."""

from typing import NamedTuple


class Beam(NamedTuple):
    """One interruption of a pocket's beam. `time_s` is when it began, on the frames' clock."""

    number: int  # Which input of the Arduino, from 0. Which pocket that is has to be learnt.
    time_s: float
    blocked_s: float
