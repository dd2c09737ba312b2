"""Finds the strokes in the tracks: watches each burst of movement, and tells of those that were strokes."""

from collections import deque
from math import hypot

from hardware.frame import Frame
from vision.census import Coin, lying, name_coins, outside_rosette, racked
from vision.colours import SetColours
from vision.eye import Eye
from vision.flick import darts_off, find_flick
from vision.handwork import Handwork, handwork
from vision.moment import AtHand, Moment
from vision.motion import Motion, stirs
from vision.play import Play
from vision.sightings import normalised
from vision.stroke import SeenStroke
from vision.tracker import Tracker

MOMENT_S = 0.12
LEARN_S = 0.7
AT_HAND_MM = 50.0  # The net may miss a thin finger, so a piece this near the hand may be at its tip.


class StrokeFinder:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=5)
        self._motion: Motion | None = None
        self._last: Play | None = None
        self._told: SeenStroke | None = None
        self._number = 0
        self._colours = SetColours()
        self._learnt_s = self._time_s = 0.0
        self._frame_s = 1 / 30

    @property
    def in_motion(self) -> bool:
        return self._motion is not None

    def handwork(self, eye: Eye, tracker: Tracker) -> Handwork | None:
        """None until a stroke has been told, and while the next is played."""
        if self._told is None or self._last is None or self._playing:
            return None
        return handwork(self._last.coins, tracker.tracks, eye.cover)

    @property
    def _playing(self) -> bool:
        return self._motion is not None and self._motion.proven

    def update(self, frame: Frame, eye: Eye, tracker: Tracker, changed: bool) -> list[SeenStroke]:
        """The strokes that this frame settles or corrects. `changed`: the tracks were updated for it."""
        now_s, news = frame.time_s, []
        self._frame_s += 0.1 * (min(now_s - self._time_s, 0.1) - self._frame_s)
        self._time_s = now_s
        if changed and not self._playing:
            self._look_for_motion(now_s, eye, tracker)
        if self._motion and not self._motion.watch(frame, eye, tracker):
            news += self._settle(now_s, eye, tracker)
        if self._last and not self._playing:
            revised = self._last.review(now_s, eye, tracker)
            if (revised or self._told is None) and self._last.ready(now_s):
                news += self._tell(eye, tracker)
        if changed and not self._playing and (not self._moments or now_s - self._moments[-1].time_s > MOMENT_S):
            self._remember(now_s, eye, tracker)
        return news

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
            earlier = [moment for moment in self._moments if moment.time_s < now_s - 1.5 * self._frame_s * (not darted)]
            self._motion = Motion(now_s, self._frame_s, earlier, darted) if earlier else None

    def _settle(self, now_s: float, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        motion, self._motion = self._motion, None
        if motion is None or not motion.proven:
            return []
        at_hand = [piece for moment in motion.moments for piece in moment.at_hand]
        last_seen = {piece.track: piece.at_mm for piece in at_hand}
        gone = {track for track, at in last_seen.items() if not track.visible or hypot(*(track.at_mm - at)) > 6}
        flight = next((path for track in motion.fliers[:3] if len(path := motion.path(track)) > 1), [])
        flick = find_flick(motion.moments, flight, gone, eye.layout)
        play = flick and Play(motion, flick, now_s, eye, tracker)
        if not (play and play.is_a_stroke(self._last)):
            return []
        news = self._tell(eye, tracker)
        play.name_tracks(eye, tracker)
        for coin, kind in play.before.items():
            if coin.colour is not None and coin.reality > 3 and normalised(coin.track.kind_logs)[kind] > -0.7:
                self._colours.learn(kind, coin.colour)
        self._last, self._told = play, None
        self._number += 1
        self._moments.clear()
        self._remember(now_s, eye, tracker)
        return news

    def _tell(self, eye: Eye, tracker: Tracker) -> list[SeenStroke]:
        if self._last is None:
            return []
        was, now = self._told, self._last.told(self._number, eye, tracker)
        if was and _verdict(was) == _verdict(now):
            return []
        self._told = now
        return [now]

    def _weed(self, coins: list[Coin], eye: Eye, tracker: Tracker) -> list[Coin]:
        """A set has nine, nine and one. Any more that have never moved, and lie clear of hands, are print."""
        clear = [c for c in coins if c.track.visible and c.track.still and c.track.steps[-1].gap_mm > 40]
        outside = outside_rosette(clear, tracker.coin_radius_mm)
        extra = set(outside) if len(clear) - len(outside) >= 19 else set(clear) - set(name_coins(clear))
        weeds = [coin for coin in clear if coin in extra and not coin.track.travelled]
        for coin in weeds:
            tracker.disown(coin.track, eye)
        return [coin for coin in coins if coin not in weeds]

    def _hold_against_set(self, coins: list[Coin]) -> None:
        for coin in coins:
            if coin.colour is not None and coin.track.still and not coin.track.colour_logs.any():
                coin.track.colour_logs = self._colours.kind_logs(coin.colour)
                coin.track.kind = int(coin.track.kind_evidence().argmax())

    def _racked(self, coins: list[Coin], tracker: Tracker) -> bool:
        """A rosette, and not what a soft break has left of one."""
        if not racked(coins, tracker.coin_radius_mm):
            return False
        left = self._last.coins if self._last and self._last.contact else []
        return sum(any(hypot(*(was.at_mm - coin.at_mm)) < 4 for coin in coins) for was in left) < 12

    def _remember(self, now_s: float, eye: Eye, tracker: Tracker) -> None:
        proven = [t for t in tracker.tracks if t.confirmed and (t.seen_clear or t.known_kind is not None)]
        coins = lying([track for track in proven if not track.is_striker], eye.view)
        if not self._motion and now_s - self._learnt_s > LEARN_S:
            self._learnt_s = now_s
            coins = self._weed(coins, eye, tracker)
            self._hold_against_set(coins)
            tracker.learn_bed(eye, [coin.at_mm for coin in self._last.coins] if self._last else [])
        at_hand = [AtHand.of(t) for t in tracker.tracks if t.hidden or (t.visible and t.steps[-1].gap_mm < AT_HAND_MM)]
        sure = self._last is None or self._last.all_seen
        self._moments.append(
            Moment(now_s, eye.view.copy(), eye.cover, coins, at_hand, self._racked(coins, tracker), sure)
        )


def _verdict(stroke: SeenStroke) -> tuple[object, ...]:
    return stroke.reading.pocketed, stroke.reading.jumped, stroke.contact, stroke.doubtful
