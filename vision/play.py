"""One stroke once its pieces have stopped: counted, then counted again as later views show more."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from math import hypot, sqrt

import numpy as np

from scoring.words import Kind
from vision.aftermath import NUDGE_MM, Aftermath
from vision.census import PLAIN, Coin, census, is_new, missing_from_rosette, name_coins, rack_of, reality
from vision.colours import SetColours
from vision.exits import Exits
from vision.eye import Eye
from vision.flick import TOSS_UP, Flick, flickers, lines_left, off_baseline, seat_at, stays_in_hand
from vision.launch import Glances, launch_speed
from vision.layout import FACING
from vision.motion import SHORT_MM, Motion
from vision.sight import pockets_outside
from vision.sightings import KINDS, QUEEN, STRIKER, normalised
from vision.stroke import DOUBTFUL_BELOW, Path, Scene, SeenStroke
from vision.tally import Tally, tally
from vision.track import Track
from vision.tracker import Tracker

PATIENCE_S = 2.0  # How long the score waits for a hand to lift from a missing coin.
SEARCH_S = 0.4
ROUGHEST_MM_PER_S2 = 3500.0  # No bed slows a piece faster than this.
TOUCHING_MM = 42.0  # From the centre of the largest striker to that of a coin that it may touch.
OVERSIZE = 1.5  # Of a coin's width. Regulation is at most 1.37; the rest is the benefit of the doubt.


class Play:
    def __init__(
        self, motion: Motion, flick: Flick, glances: Glances, exits: Exits, eye: Eye, tracker: Tracker
    ) -> None:
        """`glances` are those around the flick."""
        self._motion, self._flick, self._glances, self._before = motion, flick, glances, motion.moments[-1]
        set_track = flick.seen.track if flick.seen else None
        last_left, time_s, self._coin_radius_mm = self._before.last_left, tracker.time_s, tracker.coin_radius_mm
        coins = [
            coin for coin in self._before.coins if not _may_be_striker(coin, flick, last_left, self._coin_radius_mm)
        ]
        coins = [replace(c, reality=min(c.reality, 0.5)) if self._may_be_a_finger(c) else c for c in coins]
        self.before = name_coins(coins, last_left.values())
        struck = last_left if self._before.last_struck else {}
        self._rack = rack_of(self.before, self._before.racked, struck, self._coin_radius_mm)
        known = {coin.track for coin in self.before}
        first = next((track for track in motion.fliers if track not in known), set_track)
        plainly_set = flick.seen is not None and flick.seen.striker_chance > 0.6
        if first and plainly_set and (set_track in motion.fliers or normalised(first.kind_logs)[STRIKER] < -5):
            first = set_track  # The first to be seen flying was a smear, or a coin that had lost its track.
        self._striker = (
            Coin(first, flick.at_mm, first.kind_logs, None, reality(first), motion.start_s) if first else None
        )
        self._exits, self._layout, self._grey = exits, eye.layout, tracker.grey
        self._counted = (time_s, exits.beams_heard)
        self._after = Aftermath(self.before, self._before, time_s, eye)
        self._after.update(time_s, eye, tracker)
        self._tally = self._count(eye, tracker)
        stopped = self.striker_at_rest
        self._path = motion.path(stopped.track if stopped else first) if first else []
        # The net shrinks a striker that it takes for a coin.
        measured = stopped.track if stopped else set_track
        self._radius_mm = max(measured.radius_mm if measured else 0, 1.3 * tracker.coin_radius_mm)
        self._paths = tuple(self._path_of(track) for track in motion.movers.values() if track.travelled)
        self._scene = Scene(
            tuple((KINDS[kind], float(coin.at_mm[0]), float(coin.at_mm[1])) for coin, kind in self.before.items()),
            tuple(map(tuple, (motion.pose / [[eye.width_px], [eye.height_px], [1]] / motion.pose[2, 2]).tolist())),
            eye.layout.base_lines[flick.seat],
        )

    def _may_be_a_finger(self, coin: Coin) -> bool:
        """It has come since the last stroke, at a hand, and not to the centre where coins go back."""
        left, near_hand = self._before.last_left, self._before.cover.clearance_mm(coin.at_mm) < 60
        return (
            bool(left) and near_hand and hypot(*coin.at_mm) > max(150, 6 * self._coin_radius_mm) and is_new(coin, left)
        )

    @property
    def all_seen(self) -> bool:
        return self._after.all_seen

    @property
    def coins(self) -> dict[Coin, int]:
        """Where the stroke left them."""
        stayed = {coin: kind for coin, kind in self.before.items() if coin not in self._after.left}
        return stayed | {coin: kind for coin, kind in self._tally.kinds.items() if kind != STRIKER}

    @property
    def striker_at_rest(self) -> Coin | None:
        return next((coin for coin, kind in self._tally.kinds.items() if kind == STRIKER), None)

    @property
    def _waiting(self) -> bool:
        return self._tally.may_be_hidden and not self._after.all_seen

    @property
    def contact(self) -> bool:
        # A striker that never got away can only have touched what lay beside it.
        reach_mm = np.inf if self._motion.flew else SHORT_MM
        near = any(hypot(*(coin.at_mm - self._flick.at_mm)) < reach_mm for coin in self._after.left)
        moved = near and any(kind != STRIKER and coin.reality > 2 for coin, kind in self._tally.kinds.items())
        moved = moved and not self._only_trembled
        return moved or any(gone.kind is not Kind.STRIKER for gone in self._tally.readings[0].exits)

    @property
    def _only_trembled(self) -> bool:
        """A coarse picture shifts a coin at rest by a few mm. It was not struck if the striker passed wide of all."""
        left, stopped = self._after.left, self.striker_at_rest
        if not (left and stopped) or any(hypot(*(coin.at_mm - coin.track.at_mm)) > NUDGE_MM for coin in left):
            return False
        way_mm = np.array([self._flick.at_mm, *(step.at_mm for step in self._path), stopped.at_mm])
        gaps_mm = np.linalg.norm(way_mm[:, None] - [coin.at_mm for coin in self.before], axis=2).min(axis=1)
        steps = np.diff(way_mm, axis=0) @ (1, 1j)
        bends = np.pad(np.abs(np.angle(steps[1:] * steps[:-1].conj())), 1)
        # Between two frames it comes a little nearer; and where its course bends, it may stray by a whole step.
        stray_mm = np.abs(steps) * np.minimum(np.maximum(bends[:-1], bends[1:]), 1)
        nearest_mm = np.minimum(gaps_mm[:-1], gaps_mm[1:])
        return bool((nearest_mm > np.hypot(TOUCHING_MM, np.abs(steps) / 2) + stray_mm).all())

    @property
    def _struck_a_coin(self) -> bool:
        """A coin that lay clear of every hand has moved, and there is some sign of a striker. Hands move coins too."""
        stopped = self.striker_at_rest
        sign = bool(self._flick.seen or (stopped and stopped.reality > 3) or self._tally.readings[0].pocketed)
        clear = [coin for coin in self._after.left if self._before.cover.clearance_mm(coin.at_mm) > 70]
        scattered = sum(map(_went_far, clear)) >= 4  # Only a striker does that, seen or not.
        return self.contact and bool(clear) and (sign or scattered)

    @property
    def _was_carried(self) -> bool:
        """The net can miss the hand. But only a hand stops a striker so soon, or is there when it reaches a line."""
        flick, motion, stopped = self._flick, self._motion, self.striker_at_rest
        far_mm = max((hypot(*(step.at_mm - flick.at_mm)) for step in self._path), default=0)
        if far_mm > 60 and motion.sliding_s - motion.start_s < sqrt(2 * far_mm / ROUGHEST_MM_PER_S2):
            return not self._after.left or (stopped is not None and not motion.darted)
        set_down = stopped and stopped.track.steps[-1].gap_mm < 40 and seat_at(stopped.at_mm, self._layout)
        return bool(set_down) and flick.seen is None and not self.contact

    @property
    def _only_shuffled(self) -> bool:
        """No striker before or after, and nothing went far: fingers have turned the rosette, or tidied some coins."""
        left = self._after.left
        # Under a finger, a striker that no count has met can pass for a coin as it is fetched.
        far = (_went_far(coin) and not (coin.track.is_striker and len(left) == 1) for coin in left)
        return bool(left) and not (self._flick.seen or self.striker_at_rest or any(far))

    def is_a_stroke(self, last: "Play | None") -> bool:
        """Not a coin tossed back or knocked by a hand, a tap along the line, or the striker sent across."""
        flick, fliers, reading = self._flick, self._motion.fliers, self._tally.readings[0]
        was_set = flick.seen is not None and (flick.seen.striker_chance > 0.5 or bool(reading.pocketed))
        was_set |= flick.seen is not None and flick.seen.rested and flick.traced and self._motion.flew
        if not (was_set or any(track.is_striker for track in fliers) or self._struck_a_coin):
            return False
        lined_up = self._motion.darted or (flick.seen and flick.seen.rested)
        if not lined_up and stays_in_hand(self._path) and not any(map(_went_far, self._after.left)):
            return False  # What seems to have left is under the arm.
        if not reading.exits and (self._only_shuffled or (len(self._after.left) < 2 and self._was_carried)):
            return False
        if reading.pocketed or (self.contact and (self._motion.flew or reading.jumped)):
            return True
        if not (self.striker_at_rest or self._motion.flew) or not (flick.seen or (flick.traced and self._motion.flew)):
            return False
        if flickers(self._path) and hypot(*(self._path[0].at_mm - flick.at_mm)) > SHORT_MM:
            return False
        stopped = last and last.striker_at_rest
        if stopped and last and last.contact and hypot(*(stopped.at_mm - flick.at_mm)) < 12:
            return False
        if reading.jumped:  # A hand that sweeps the striker off looks the same, but goes backwards.
            return any(FACING[flick.seat][1] @ (flick.at_mm - step.at_mm) > 45 for step in self._path)
        moves = [FACING[flick.seat] @ (step.at_mm - flick.at_mm) for step in self._path]
        along, forward = (max((abs(move[axis]) for move in moves), default=0) for axis in (0, 1))
        return bool(forward > 7 and (forward > 0.6 * along or forward > 45))

    def review(self, time_s: float, eye: Eye, tracker: Tracker) -> bool:
        """Count again if the view has improved; true if it has."""
        changed = self._after.update(time_s, eye, tracker)
        counted_s, beams_heard = self._counted
        if time_s - self._motion.sliding_s < PATIENCE_S:  # A coin that rolled stops later, and a beam may be late.
            changed |= beams_heard != self._exits.beams_heard
            changed |= self._tally.may_be_hidden and time_s - counted_s > SEARCH_S
        if changed:
            self._counted = (time_s, self._exits.beams_heard)
            self._tally = self._count(eye, tracker)
            self.name_tracks(eye, tracker)
        return changed

    def close(self, colours: SetColours) -> None:
        """The next stroke has been played, so this one's count is final: learn from it."""
        striker = self.striker_at_rest
        if striker and striker.colour is not None and striker.reality > PLAIN and not self._tally.unaccounted:
            colours.learn(STRIKER, striker.colour)
        self._exits.learn(self._tally.readings[0])

    def teach_coins(self, colours: SetColours) -> None:
        for coin, kind in self.before.items():
            if coin.colour is not None and coin.reality > 3 and normalised(coin.track.kind_logs)[kind] > -0.7:
                colours.learn(kind, coin.colour)

    def ready(self, time_s: float) -> bool:
        return not self._waiting or time_s - self._motion.sliding_s > PATIENCE_S

    def name_tracks(self, eye: Eye, tracker: Tracker) -> None:
        """Tell the tracks what the count made of them."""
        after, counted = self._after, self._tally
        for coin in after.left:
            coin.track.known_kind = None
        for coin, kind in [*self.before.items(), *counted.kinds.items()]:
            # If nothing looked like a striker, whichever piece is next carried off was the one.
            if kind == STRIKER and _unlike_a_striker(coin.track) and not self._followed_from_the_flick(coin):
                coin.track.known_kind = None
            elif coin not in after.left:
                coin.track.known_kind = coin.track.kind = kind
        size_unknown = self._rack and not self._before.racked  # A coin too many may have lain unseen in a small rack.
        if after.all_seen and self._before.sure and counted.readings[0].chance > DOUBTFUL_BELOW and not size_unknown:
            for stray in [coin for coin in after.arrived if coin not in counted.kinds and reality(coin.track) < 6]:
                tracker.disown(stray.track, eye)

    def _followed_from_the_flick(self, coin: Coin) -> bool:
        """Then it is the striker, though a white rim makes it look like a coin."""
        flown = self._striker is not None and coin.track is self._striker.track and coin.track.travelled
        return flown and self._flick.traced and not any(map(self._motion.holds, coin.track.breaks))

    def _count(self, eye: Eye, tracker: Tracker) -> Tally:
        after, motion = self._after, self._motion
        suspects = sorted({*motion.movers.values(), *(coin.track for coin in after.left)}, key=lambda track: track.id)
        breaks = [end for track in suspects for end in track.breaks if motion.holds(end)] + after.late
        self._exits.look_in_pockets(eye)
        unseen = missing_from_rosette(self.before) if self._before.racked else []
        left = [*after.left.items(), *((None, kind) for kind in unseen)]
        arrived = {coin.track for coin in after.arrived if coin.reality > 4}
        fled = any(end.track.travelled and not (end.track.visible or end.track.hidden) for end in breaks)
        ends = self._exits.vanishings(dict.fromkeys(breaks), arrived, fled or len(arrived) <= len(left))
        overlooked = set(Counter(self._before.last_left.values()) - Counter(self.before.values()))
        while True:
            counted = tally(left, after.arrived, ends, self._striker, after.all_seen, motion.sliding_s, overlooked)
            if len(after.arrived) > len(left) + 2 or not (
                after.search_lips(eye, tracker, list(counted.readings[0].exits))
                or (counted.unaccounted and after.search(eye, tracker, self._flick.at_mm))
            ):
                return counted

    @cached_property
    def _speed_mm_per_s(self) -> float | None:
        coins_mm = [coin.at_mm for coin in self.before]
        return launch_speed(self._glances, self._motion.flick_s, self._flick.at_mm, coins_mm, self._paths)

    def _path_of(self, track: Track) -> Path:
        kind = STRIKER if self._striker and track is self._striker.track else track.kind
        steps = [step for step in self._motion.path(track) if step.time_s <= track.moved_s]
        return Path(KINDS[kind], tuple((step.time_s, float(step.at_mm[0]), float(step.at_mm[1])) for step in steps))

    def _doubts(self, eye: Eye) -> tuple[str, ...]:
        exits = self._tally.readings[0].exits
        outside = pockets_outside(eye.pose, (eye.height_px, eye.width_px))
        coin_left = any(gone.kind is not Kind.STRIKER for gone in exits)
        queens = [coin for coin, kind in self.before.items() if kind == QUEEN and coin.reality > PLAIN]
        queen_stayed = any(queen not in self._after.left for queen in queens)
        doubts = {
            "A coin may lie under a hand, or under something on the board.": self._waiting and not outside,
            "It is not clear who played.": self._flick.lead < TOSS_UP,
            "The picture was lost during the stroke.": self._motion.choppy,
            "The picture's colours changed during the stroke.": self._motion.recoloured,
            "With no colour, the queen is hard to tell from a coin.": self._grey and coin_left and not queen_stayed,
        }
        if outside:  # What lies beyond the picture's edge passes for a hand, or for a pocket.
            unseen = self._waiting or self._tally.unaccounted or any(gone.pocket in (None, *outside) for gone in exits)
            doubts["A piece may have gone where a pocket is outside the picture."] = unseen
        return tuple(doubt for doubt, holds in doubts.items() if holds)

    def told(self, number: int, eye: Eye, tracker: Tracker) -> SeenStroke:
        flick, motion = self._flick, self._motion
        stayed = not self._tally.readings[0].exits and len(self._path) > 1
        moment = self._before
        before = census(self.before, moment.racked, moment.sure, moment.last_left, self._coin_radius_mm)
        x, y = flick.at_mm.tolist()
        return SeenStroke(
            number=number,
            time_s=motion.flick_s,
            rest_s=motion.sliding_s,
            seat=flick.seat,
            other_seat=flick.runner_up if flick.lead < TOSS_UP else None,
            from_mm=(x, y),
            readings=self._tally.readings,
            contact=self.contact,
            lines_left=lines_left(flick, self._path, self._radius_mm, eye.layout) if stayed else 2,
            off_baseline=bool(off_baseline(flick, self._radius_mm, eye.layout)),
            oversize_striker=bool(self._radius_mm > OVERSIZE * tracker.coin_radius_mm),
            before=replace(before, after_gap=moment.after_gap, rack=self._rack),
            doubts=self._doubts(eye),
            paths=self._paths,
            scene=self._scene,
            speed_mm_per_s=self._speed_mm_per_s,
        )


def _unlike_a_striker(track: Track) -> bool:
    return bool(normalised(track.kind_logs + track.colour_logs)[STRIKER] < -1)


def _went_far(coin: Coin) -> bool:
    return hypot(*(coin.at_mm - coin.track.at_mm)) > SHORT_MM


def _may_be_striker(coin: Coin, flick: Flick, last_left: Iterable[Coin], coin_radius_mm: float) -> bool:
    """It lay where the flick came from, and the last stroke did not leave it there."""
    near = hypot(*(coin.at_mm - flick.at_mm)) < max(36, 2 * coin_radius_mm)
    return near and (coin.track.known_kind is None or is_new(coin, last_left))
