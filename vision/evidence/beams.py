"""Keeps what the pocket sensors have reported, which beam is in which pocket, and which beams can be trusted.

A beam says where and when; the camera says what. A beam never scores by itself: it only helps to explain a piece that
the camera misses from the bed. All that is learnt here is learnt from drops that the camera saw clearly.
"""

from collections import Counter, defaultdict, deque
from statistics import median

from carromcam.hardware.beam import Beam
from carromcam.vision.geometry import POCKET_NAMES

LONGEST_DROP_S = 0.15  # A beam that is broken for longer has a hand in it, or a heap of coins.
LONGEST_LAG_S = 1.1  # Of a network camera's frames, behind the beams.
SLACK_S = 0.3
CHATTER = (12, 20.0)  # More interruptions than this, in so many seconds, are no pieces.
CALM_S = 60.0  # A chattering beam is believed again after this long without chatter.
DEAD_AFTER = 2  # Clear drops in a row that it did not report.
FALSE_AFTER = 3  # Strokes in a row in which it reported a drop that clearly did not happen.


class Beams:
    """The pocket sensors of one board: their recent interruptions, their wiring and their faults."""

    def __init__(self) -> None:
        self.pockets: dict[int, str] = {}  # A beam's number to one of POCKET_NAMES. Learnt from play, or given.
        self.deaf: frozenset[int] = frozenset()  # Unplugged or stuck just now, so their silence says nothing.
        self._interruptions: deque[Beam] = deque(maxlen=256)
        self._votes: defaultdict[int, deque[str]] = defaultdict(lambda: deque(maxlen=5))
        self._lags_s: deque[float] = deque(maxlen=9)
        self._proven: set[int] = set()
        self._missed, self._false = Counter[int](), Counter[int]()
        self._chattered_s: dict[int, float] = {}
        self._strayed_s: dict[int, float] = {}

    @property
    def set_aside(self) -> dict[int, str]:
        """The beams that are not believed, by number, each with a sentence that says why."""
        faults = {n: "has missed drops that the camera saw" for n, times in self._missed.items() if times >= DEAD_AFTER}
        faults |= {n: "reports drops that do not happen" for n, times in self._false.items() if times >= FALSE_AFTER}
        faults |= dict.fromkeys(self._chattered_s, "is chattering")
        return {
            n: f"{self._name(n)} {fault}, and is set aside: check its aim and wires." for n, fault in faults.items()
        }

    def _name(self, number: int) -> str:
        return f"The {self.pockets[number]} beam" if number in self.pockets else f"Beam {number + 1}"

    def add(self, beam: Beam) -> None:
        """Take in one interruption."""
        self._interruptions.append(beam)
        if (
            sum(b.number == beam.number and beam.time_s - b.time_s < CHATTER[1] for b in self._interruptions)
            > CHATTER[0]
        ):
            self._chattered_s[beam.number] = beam.time_s
        self._chattered_s = {n: at_s for n, at_s in self._chattered_s.items() if beam.time_s - at_s < CALM_S}

    def open_stroke(self, last_rest_s: float, start_s: float) -> None:
        """Note that a stroke has begun, and distrust for a while any beam that reported a drop since the last one.

        It may do the same during a stroke.
        """
        strays = [b for b in self._interruptions if last_rest_s + SLACK_S < b.time_s < start_s - self._lag_s - SLACK_S]
        self._strayed_s |= {beam.number: beam.time_s for beam in strays if beam.blocked_s < LONGEST_DROP_S}
        self._strayed_s = {number: at_s for number, at_s in self._strayed_s.items() if start_s - at_s < CALM_S}

    @property
    def _lag_s(self) -> float:
        return median(self._lags_s or [LONGEST_LAG_S / 2])

    def drops(self, pocket: int, start_s: float, end_s: float) -> list[float]:
        """The times, by the frames' clock, at which a trusted beam reported a drop into this pocket."""
        number, reported = self._trusted(pocket), self._between(start_s, end_s)
        return [b.time_s + self._lag_s for b in reported if b.number == number and b.blocked_s < LONGEST_DROP_S]

    def silent(self, pocket: int, start_s: float, end_s: float) -> bool:
        """Whether this pocket's beam is known to work, and has reported nothing in this span."""
        number = self._trusted(pocket)
        if number not in self._proven or number in self.deaf:
            return False
        return not any(beam.number == number for beam in self._between(start_s - 2, end_s))

    def learn(self, clear_drops: list[tuple[str, float]], possible: set[str], start_s: float, end_s: float) -> None:
        """Learn the wiring, the lag and the faults from one stroke.

        `clear_drops` has the pocket and time of each clear drop, and `possible` every pocket where a piece may have
        dropped.
        """
        for pocket, time_s in clear_drops:
            reported = [beam for beam in self._between(time_s, time_s, loosely=True) if beam.blocked_s < LONGEST_DROP_S]
            numbers = {beam.number for beam in reported} - self._chattered_s.keys()
            if len(numbers) == 1 and len(possible) == 1:
                self._vote(min(numbers), pocket)
            for number in [number for number, name in self.pockets.items() if name == pocket]:
                if own := [time_s - beam.time_s for beam in reported if beam.number == number]:
                    self._lags_s.append(min(own, key=abs))
                    self._proven.add(number)
                    self._missed[number] = 0
                elif number not in self.deaf:
                    self._proven.discard(number)
                    self._missed[number] += 1
        for number in {beam.number for beam in self._between(start_s, end_s)} & self.pockets.keys():
            self._false[number] = 0 if self.pockets[number] in possible else self._false[number] + 1

    def _vote(self, number: int, pocket: str) -> None:
        """Count a drop as a sign that this beam is in this pocket.

        One drop places a free beam. Two overrule what was known, as after the wires are swapped.
        """
        self._votes[number].append(pocket)
        free = number not in self.pockets and pocket not in self.pockets.values()
        if self.pockets.get(number) != pocket and (free or list(self._votes[number])[-2:] == [pocket] * 2):
            self.pockets = {n: name for n, name in self.pockets.items() if name != pocket} | {number: pocket}
            self._missed[number] = self._false[number] = 0

    def _trusted(self, pocket: int) -> int | None:
        """The number of this pocket's beam, if it has one that is believed."""
        number = next((number for number, name in self.pockets.items() if name == POCKET_NAMES[pocket]), None)
        suspect = number is None or number in self.set_aside or number in self._strayed_s or self._false[number]
        return None if suspect else number

    def _between(self, start_s: float, end_s: float, *, loosely: bool = False) -> list[Beam]:
        """The interruptions that may belong to this span of the frames' time."""
        least_s, most_s = (0.0, LONGEST_LAG_S) if loosely or not self._lags_s else (self._lag_s,) * 2
        return [b for b in self._interruptions if start_s - most_s - SLACK_S <= b.time_s <= end_s - least_s + SLACK_S]
