"""Finds the strokes in the tracks: watches each burst of movement, and tells of those that were strokes."""

from math import hypot, inf

from hardware.frame import Frame
from vision.exits import Exits, Pockets
from vision.eye import Eye
from vision.flick import darts_off, find_flick, seat_at
from vision.handwork import Handwork, handwork
from vision.launch import Glances, worth_keeping
from vision.ledger import Ledger
from vision.motion import Motion, stirs
from vision.play import Play
from vision.stroke import Census, SeenStroke
from vision.tracker import GAP_S, Tracker


class StrokeFinder:
    def __init__(self) -> None:
        self.pockets = Pockets()
        self._ledger = Ledger()
        self._motion: Motion | None = None
        self._told: SeenStroke | None = None
        self._glances: Glances = []
        self._number = 0
        self._unattended = False
        self._time_s = self._paced_s = 0.0
        self._frame_s = 1 / 30

    @property
    def _last(self) -> Play | None:
        return self._ledger.last

    @property
    def in_motion(self) -> bool:
        return self._motion is not None

    def leisurely(self, tracker: Tracker) -> bool:
        """A stroke is dying down, or the striker is on its way in a hand, or no hand is over the bed."""
        if self._motion:
            return self._motion.dying_down(tracker.tracks)
        strikers = [track for track in tracker.tracks if track.is_striker]
        return any(track.carried for track in strikers) or (self._unattended and tracker.at_peace)

    def wants_a_look(self, now_s: float) -> bool:
        return self._motion is not None and self._motion.wants_a_look(now_s)

    def recount(self, eye: Eye, tracker: Tracker) -> Census | None:
        """The coins on the bed after a gap, once all of it has been in view, until the next stroke."""
        return self._ledger.recount(eye, tracker) if self._last is None and not self._playing else None

    def handwork(self, eye: Eye, tracker: Tracker) -> Handwork | None:
        """None until a stroke has been told, and while the next is played."""
        if self._told is None or self._last is None or self._playing:
            return None
        return handwork(list(self._last.coins), tracker.tracks, eye.cover)

    @property
    def _playing(self) -> bool:
        return self._motion is not None and self._motion.proven

    def pace(self, now_s: float) -> None:
        """Call for every frame, even one that is left out."""
        self._frame_s += 0.1 * (min(now_s - self._paced_s, 0.1) - self._frame_s)
        self._paced_s = now_s

    def update(self, frame: Frame, eye: Eye, tracker: Tracker, changed: bool) -> list[SeenStroke]:
        """The strokes that this frame settles or corrects. `changed`: the tracks were updated for it."""
        now_s = frame.time_s
        news = self._break_off(eye, tracker) if now_s - self._time_s > GAP_S else []
        self._time_s = now_s
        if changed:
            lined_up = any(track.is_striker and seat_at(track.at_mm, eye.layout) for track in tracker.tracks)
            self._unattended = not lined_up and eye.cover.clearance_map_mm[eye.layout.open_bed].min() > 0
        self._glances = worth_keeping(
            [*self._glances, (now_s, eye.glance)], self._motion.start_s if self._motion else None
        )
        if changed and not self._playing:
            self._look_for_motion(now_s, eye, tracker)
        if self._motion and not self._motion.watch(frame, eye, tracker):
            news += self._settle(now_s, eye, tracker)
        if self._last and not self._playing:
            revised = self._last.review(now_s, eye, tracker)
            if (revised or self._told is None) and self._last.ready(now_s):
                news += self._tell(eye, tracker)
        if (changed or self._ledger.behind) and not self._playing:
            self._ledger.note(now_s, eye, tracker, calm=not self._motion)
        return news

    def _break_off(self, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        """The picture is back after a gap. A stroke that was under way is told from what is there now, as doubtful."""
        if self._motion:
            self._motion.break_off()
        news = self.finish(eye, tracker)
        self._ledger.forget()
        return news

    def recolour(self) -> None:
        """Colour has gone or come back, so earlier views are no longer a measure for later ones."""
        self._ledger.forget_view()
        if self._motion:
            self._motion.recoloured = True

    def finish(self, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        """The picture has ended: tell what is known."""
        return self._settle(self._time_s, eye, tracker) + self._tell(eye, tracker)

    def _look_for_motion(self, now_s: float, eye: Eye, tracker: Tracker) -> None:
        darted = next((t for t in tracker.tracks if t.moved_s == now_s and darts_off(t, eye.layout)), None)
        if not (darted or any(stirs(track, now_s) for track in tracker.tracks)):
            return
        motion, pause_s = self._motion, 0.06 + 2 * self._frame_s
        if motion is None or now_s - motion.sliding_s > pause_s or (darted and now_s - motion.start_s > pause_s):
            # The striker may have been on its way for a frame before it was seen clear of the hand.
            earlier = [
                moment for moment in self._ledger.moments if moment.time_s < now_s - 1.5 * self._frame_s * (not darted)
            ]
            radius_mm = tracker.coin_radius_mm
            self._motion = Motion(now_s, self._frame_s, earlier, darted, eye.pose, radius_mm) if earlier else None

    def _settle(self, now_s: float, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        motion, self._motion = self._motion, None
        if motion is None or not motion.proven:
            return []
        at_hand = [piece for moment in motion.moments for piece in moment.at_hand]
        last_seen = {piece.track: piece.at_mm for piece in at_hand}
        gone = {track for track, at in last_seen.items() if not track.visible or hypot(*(track.at_mm - at)) > 6}
        flight = next((path for track in motion.fliers[:3] if len(path := motion.path(track)) > 1), [])
        flick = find_flick(motion.moments, flight, gone, eye.layout)
        self.pockets.beams.open_stroke(self._told.rest_s if self._told else -inf, motion.start_s)
        exits = Exits(motion, eye.layout, self.pockets)
        play = flick and Play(motion, flick, self._glances, exits, eye, tracker)
        if not (play and play.is_a_stroke(self._last)):
            return []
        news = self._tell(eye, tracker)
        if self._last:
            self._last.close(tracker.colours)
        play.teach_coins(tracker.colours)
        play.name_tracks(eye, tracker)
        self._told = None
        self._number += 1
        self._ledger.open_after(play, eye)
        self._ledger.note(now_s, eye, tracker, calm=True)
        return news

    def _tell(self, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        if self._last is None:
            return []
        was, now = self._told, self._last.told(self._number, eye, tracker)
        if was and _verdict(was) == _verdict(now):
            return []
        self._told = now
        return [now]


def _verdict(stroke: SeenStroke) -> tuple[object, ...]:
    return stroke.reading.pocketed, stroke.reading.jumped, stroke.contact, stroke.doubtful
