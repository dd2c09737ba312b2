"""A burst of movement on the bed, watched until it stops. It may turn out to be a stroke."""

from math import hypot

from hardware.frame import Frame
from vision.eye import Eye
from vision.flick import coasts, gathers_speed
from vision.geometry import POCKETS_MM, Array
from vision.layout import nearest_pocket
from vision.moment import Moment
from vision.sightings import STRIKER
from vision.trace import Traces
from vision.track import Break, Step, Track
from vision.tracker import Tracker

FREE_MM = 20.0  # A moving piece this far from any hand is probably not being carried;
FLYING_MM = 45.0  # this far, certainly not.
SHORT_MM = 90.0
SLOW_MM_PER_S = 400.0  # A piece this slow goes less than its radius in a frame.
QUIET_S = 0.2  # With nothing sliding for this long, it is over.
LONGEST_S = 12.0  # A coin can roll on its edge for seconds.
CHOPPY_S = 0.21  # With longer between two frames, a piece can cross the bed and drop unseen.
PROOF_S = 0.7  # By now a flicked striker has left the finger.


def stirs(track: Track, time_s: float) -> bool:
    """It has just appeared or moved, clear of every hand."""
    fresh = track.born_s == time_s or (track.moved_s == time_s and track.speed > 100)
    return fresh and track.sureness > 0.35 and track.steps[-1].gap_mm > FREE_MM


class Motion:
    def __init__(
        self,
        start_s: float,
        frame_s: float,
        moments: list[Moment],
        darted: Track | None,
        pose: Array,
        coin_radius_mm: float,
    ) -> None:
        """`darted` is the striker, if it was seen to leave a base line."""
        self.start_s = self.sliding_s = start_s
        self.frame_s, self.moments, self.darted, self.pose = frame_s, moments, darted, pose
        self.traces = Traces(coin_radius_mm)
        self.movers: dict[int, Track] = {}  # Everything that moved or vanished, by id.
        self.fliers: list[Track] = []  # Those that slid clear of the hands, the first first.
        self.hidden_pockets: set[int] = set()  # Those that a hand was over at any time.
        self.choppy = False  # Frames were left out: the computer cannot keep up, or the camera was lost.
        self.recoloured = False  # Colour went or came back while it lasted.
        self._watched_s, self._looked = start_s, False
        self.flew = False
        self._left_finger = False

    @property
    def proven(self) -> bool:
        """Something slid with no hand on it, so this is no placing of the striker."""
        return self.flew or self._left_finger

    @property
    def flick_s(self) -> float:
        """It began between two frames."""
        return self.start_s - self.frame_s / 2

    def break_off(self) -> None:
        """The picture was lost before it ended."""
        self.choppy = True

    def wants_a_look(self, now_s: float) -> bool:
        """True once, as it dies down with the striker lost: that may have stopped where it changed too little."""
        if self._looked or not self.proven or now_s - self.sliding_s < QUIET_S / 3:
            return False
        self._looked = True
        return not any(track.is_striker and track.visible and track.travelled for track in self.movers.values())

    def dying_down(self, tracks: list[Track]) -> bool:
        """Every piece is in sight and slow, and none that moves is near a pocket."""
        if not self.flew or self._watched_s - self.start_s < 0.4:
            return False
        moving = (t for t in tracks if t.confirmed and not t.hidden and not (t.still and t.visible))
        return all(t.visible and t.speed < SLOW_MM_PER_S and nearest_pocket(t.at_mm)[1] > 80 for t in moving)

    def path(self, track: Track) -> list[Step]:
        return track.steps_since(self.start_s - 1.3 * self.frame_s)

    def holds(self, end: Break) -> bool:
        return self.start_s - 3 * self.frame_s <= end.step.time_s <= self.sliding_s + QUIET_S

    def passed_near(self, end: Break) -> bool:
        """Whether anything else slid by a piece when it vanished. Steps are long, and cut a bounce's corner."""
        others = (track for track in self.fliers if track is not end.track)
        steps = (step for track in others for step in track.steps_since(end.step.time_s - 4 * self.frame_s)[:9])
        near_mm = max(60, 2.8 * end.track.radius_mm) + 2500 * self.frame_s
        return any(hypot(*(step.at_mm - end.step.at_mm)) < near_mm for step in steps)

    def watch(self, frame: Frame, eye: Eye, tracker: Tracker) -> bool:
        """Follow the pieces; true while they may still be moving."""
        now_s = frame.time_s
        self.choppy |= now_s - self._watched_s > CHOPPY_S
        self._watched_s = now_s
        self.traces.add(frame, eye.pose)
        self.hidden_pockets.update(i for i, at_mm in enumerate(POCKETS_MM) if eye.cover.clearance_mm(at_mm) < 15)
        for track in tracker.tracks:
            if track.moved_s >= self.start_s or not (track.visible or track.hidden):
                self.movers[track.id] = track
            if track.moved_s == now_s:
                self._saw_move(track, now_s)
        first = self.darted or (self.fliers[0] if self.fliers else None)
        if first and len(self.fliers) < 2 and gathers_speed(self.path(first)):
            self.flew = self._left_finger = False
            return False
        longest_s = LONGEST_S if self.proven else PROOF_S
        if self.darted and not (self.darted.visible or self.flew) and now_s - self.start_s < PROOF_S:
            return True  # The net may lose a striker for the whole of its first flight.
        return now_s - self.sliding_s < QUIET_S + self.frame_s and now_s - self.start_s < longest_s

    def _saw_move(self, track: Track, now_s: float) -> None:
        gap_mm = track.steps[-1].gap_mm
        if stirs(track, now_s) and track not in self.fliers:
            self.fliers.append(track)
        if track in self.fliers or track is self.darted:
            self.flew |= track.gliding and gap_mm > FLYING_MM
        # A hard stroke can be over in three frames, before anything is seen to glide.
        struck = track.known_kind not in (None, STRIKER) and track.speed > 1000 and track.sureness > 0.5
        self.flew |= struck and gap_mm > 150 and any(other.is_striker for other in self.fliers)
        # A hard stroke's first frames are all leaps and smears.
        if (track.slid_s == now_s and not track.touched) or (stirs(track, now_s) and now_s - self.start_s < 0.6):
            self.sliding_s = now_s
        if track is self.darted:
            self.sliding_s = self.sliding_s if self.proven else now_s
            path = self.path(track)
            # A short stroke never gets far from the finger, but a placed striker does not get away from it at all.
            moved_mm, gained_mm = hypot(*(track.at_mm - path[0].at_mm)), gap_mm - path[0].gap_mm
            got_away = gained_mm > max(5, 0.22 * moved_mm) or (moved_mm > 12 and coasts(path))
            self._left_finger = 8 < moved_mm < SHORT_MM and got_away and gap_mm > 3
