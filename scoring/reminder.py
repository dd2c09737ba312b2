"""What the referee tells the players about the board. It never changes the score."""

from enum import StrEnum, auto
from typing import NamedTuple


class Concern(StrEnum):
    """The kind of a reminder."""

    PUT_BACK = auto()  # Nobody is at fault for a coin that is not back yet, and the ruling says where it goes.
    FAULT = auto()  # A person may call it a foul.
    MISCOUNT = auto()  # It is answered by a count.
    REVISED = auto()  # The camera has changed an earlier stroke. It needs no answer.


class Reminder(NamedTuple):
    """Something on the board that the players should put right, as a sentence."""

    concern: Concern
    text: str
