"""Gives the pieces their identities from frame to frame."""

from collections import deque
from itertools import count

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.colours import SetColours, colours_of
from vision.compare import difference
from vision.cover import Cover
from vision.eye import Eye
from vision.geometry import Array
from vision.layout import Layout, nearest_pocket
from vision.monochrome import unsure_of_queen
from vision.plate import Plate
from vision.sightings import BLACK, STRIKER, WHITE, Sightings, normalised, striker_by_size
from vision.track import STILL_MM, STILL_S, Track

BIRTH_SURENESS = 0.35
BIRTH_COST = 13.0  # Higher joins broken tracks more often, and unrelated ones too.
GRACE_S = 0.3  # A piece that is neither seen nor hidden for this long has gone.
GAP_S = 1.0  # After a longer gap in the picture, nobody can say which piece went where.
FASTEST_MM_PER_S = 7000.0
MOST_STRIKERS = 4  # One for each player. More than that are a small board's coins, which are large for its bed.


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.ended: deque[Track] = deque(maxlen=80)
        self.coin_radius_mm = 15.5
        self.colours = SetColours()
        self.grey = False  # The picture has no colour.
        self._plate = Plate()
        self._ids = count(1)
        self._sized = False
        self._time_s = 0.0

    @property
    def time_s(self) -> float:
        return self._time_s

    @property
    def at_peace(self) -> bool:
        """Nothing would come of another update with the same sightings."""
        return all(track.hidden or (track.visible and track.still) for track in self.tracks)

    def wait(self, time_s: float) -> None:
        """Note that nothing has changed up to this time."""
        self._time_s = time_s

    def update(self, time_s: float, eye: Eye) -> None:
        seen, cover, layout = eye.sightings, eye.cover, eye.layout
        self._catch_up()
        seen = self._plate.weigh(seen.where(layout.on_bed(seen.at_mm)), eye.view, cover, self.coin_radius_mm)
        seen = self._with_sizes(seen)
        seen = unsure_of_queen(seen) if self.grey else seen
        pairs = self._match(time_s, seen, eye)
        if glimpsed := self._glimpse(time_s, seen, pairs, eye):
            seen += glimpsed
            pairs = self._match(time_s, seen, eye)
        for index, track in enumerate(self.tracks):
            if index in pairs:
                track.see(time_s, seen, pairs[index], cover.clearance_mm(seen.at_mm[pairs[index]]))
            elif self._lies_unseen(track, eye):
                track.stay(time_s, cover.clearance_mm(track.at_mm))
            else:
                _miss(track, time_s, cover)
        gone = [track for track in self.tracks if time_s - track.shown_s > (GRACE_S if track.confirmed else 0.1)]
        for track in gone:
            track.portrait = None
        self.ended.extend(gone)
        self.tracks = [track for track in self.tracks if track not in gone]
        for row in sorted(set(range(len(seen))) - set(pairs.values())):
            clearance = cover.clearance_mm(seen.at_mm[row])
            if seen.sureness[row] > (BIRTH_SURENESS if clearance > 0 else 0.6):
                self._start(time_s, seen, row, clearance)
        self._time_s = time_s

    def learn_bed(self, eye: Eye, coins_mm: list[Array]) -> None:
        """Call when nothing slides. `coins_mm` are places where coins are believed to lie, seen or not."""
        view = eye.view.copy()
        for track in self.tracks:
            if track.visible and track.still and not track.touched:
                track.portrait = view
        sure = eye.sightings.at_mm[eye.sightings.sureness > BIRTH_SURENESS]
        self._plate.learn(eye.view, eye.cover, [*coins_mm, *sure, *(t.at_mm for t in self.tracks)], self.coin_radius_mm)

    def recolour(self, *, grey: bool) -> None:
        """Colour has gone or come back, so the bed and the set no longer look as they did."""
        self.grey, self.colours, self._plate = grey, SetColours(), Plate()
        for track in self.tracks:
            track.portrait = None

    def hold_against_set(self, tracks: list[Track], view: Array) -> None:
        """Let this set's colours have their say on the kind of each that lies in the open."""
        fresh = [track for track in tracks if track.visible and not track.touched and not track.colour_logs.any()]
        colours = colours_of(fresh, view)
        self.colours.guess(colours[[track.kind in (WHITE, BLACK) and track.sureness > 0.6 for track in fresh]])
        for track, colour in zip(fresh, colours, strict=True):
            track.colour_logs = self.colours.kind_logs(colour)
            track.kind = int(track.kind_evidence().argmax())

    def adopt(self, at_mm: Array, eye: Eye, sureness: float, kind: int | None = None) -> Track:
        """The count and the pixels say that a coin lies here, on its edge perhaps, though the net sees none."""
        seen = Sightings.of_blob(at_mm, self.coin_radius_mm, sureness)
        track = Track(next(self._ids), self._time_s - 2 * STILL_S, seen, 0, eye.cover.clearance_mm(at_mm))
        track.stay(self._time_s, eye.cover.clearance_mm(at_mm))
        track.confirmed, track.portrait = True, eye.view.copy()
        if kind is not None:
            track.known_kind = track.kind = kind
        self.tracks.append(track)
        return track

    def _glimpse(self, time_s: float, seen: Sightings, pairs: dict[int, int], eye: Eye) -> Sightings | None:
        """A piece in play has just been lost. Smeared, or rolling on its edge, it may still show against the bed."""
        lost = (track for index, track in enumerate(self.tracks) if index not in pairs and not track.hidden)
        in_play = (track for track in lost if track.is_striker or track.travelled or track.known_kind is not None)
        if not any(time_s - track.seen_s < GRACE_S and not self._lies_unseen(track, eye) for track in in_play):
            return None
        moving = cv2.dilate(eye.changed.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        open_cells = moving & (eye.cover.clearance_map_mm > 50) & eye.layout.open_bed
        at_mm = self._plate.glimpse(eye.view, open_cells, seen.at_mm[seen.sureness > 0.3], self.coin_radius_mm)
        return None if at_mm is None else Sightings.of_blob(at_mm, self.coin_radius_mm, 0.42)

    def _lies_unseen(self, track: Track, eye: Eye) -> bool:
        """The net has lost a coin that was counted, but its place looks as it did."""
        if track.portrait is None or track.known_kind is None:
            return False
        if eye.cover.clearance_mm(track.at_mm) <= track.radius_mm:
            return False
        change = difference(eye.view, track.portrait, track.at_mm, track.radius_mm)
        # Light and focus change a place too, but it still looks more like the coin than like the bare bed.
        return change < 1 or change < min(
            0.5 * (self._plate.difference(eye.view, track.at_mm, track.radius_mm) or 0), 2
        )

    def disown(self, track: Track, eye: Eye) -> None:
        """The count has shown this to be a mark on the bed."""
        if track in self.tracks and track.visible:
            self.tracks.remove(track)
            # A mark beside a piece would take the piece in with it.
            if all(np.hypot(*(t.at_mm - track.at_mm)) > 1.5 * self.coin_radius_mm for t in self.tracks):
                self._plate.mark(eye.view, track.at_mm, track.radius_mm)

    def _catch_up(self) -> None:
        """What was seen or hidden at the last update stayed so through the frames in which nothing changed."""
        for track in self.tracks:
            if track.visible and track.seen_s < self._time_s:
                track.steps[-1] = track.steps[-1]._replace(time_s=self._time_s)
            if track.visible or track.hidden:
                track.shown_s = self._time_s

    def _with_sizes(self, seen: Sightings) -> Sightings:
        """A white striker passes for a white coin, until it is held against this set's coins."""
        resting = [track for track in self.tracks if track.visible and track.still]
        large_coins = sum(track.is_striker for track in resting) > MOST_STRIKERS
        radii = sorted(track.radius_mm for track in resting if large_coins or not track.is_striker)
        if len(radii) >= (8 if self._sized else 3):
            self.coin_radius_mm, self._sized = radii[len(radii) // 2], True
        if not self._sized:
            return seen
        logs = seen.kind_logs.copy()
        logs[:, STRIKER] += striker_by_size(seen.radius_mm, self.coin_radius_mm) * seen.sureness
        return Sightings(seen.at_mm, seen.radius_mm, seen.sureness, normalised(logs))

    def _match(self, time_s: float, seen: Sightings, eye: Eye) -> dict[int, int]:
        """Index of a track -> row of its sighting."""
        if not self.tracks or not len(seen):
            return {}
        apart = np.linalg.norm(np.array([track.at_mm for track in self.tracks])[:, None] - seen.at_mm, axis=2)
        # A piece that lies where it lay is itself, whatever flies past.
        nearest = apart.argmin(axis=1).tolist()
        owners = {row: i for i, row in enumerate(nearest) if apart[i, row] < STILL_MM and self.tracks[i].still}
        pairs = {i: row for row, i in owners.items()}
        loose = [i for i in range(len(self.tracks)) if i not in pairs]
        rows = [row for row in range(len(seen)) if row not in owners]
        if loose and rows and time_s - self._time_s < GAP_S:
            costs = _costs([self.tracks[i] for i in loose], seen.where(np.array(rows)), time_s, eye)
            for a, b in zip(*linear_sum_assignment(np.minimum(costs, BIRTH_COST)), strict=True):
                if costs[a, b] < BIRTH_COST:
                    pairs[loose[a]] = rows[b]
        return pairs

    def _start(self, time_s: float, seen: Sightings, row: int, clearance_mm: float) -> None:
        """A new track, unless a piece that was given up for gone lies here again: something unnoticed hid it."""
        for old in reversed(self.ended):
            same = old.confirmed and old.still and seen.kind_logs[row, old.kind] > -2
            if same and np.hypot(*(old.at_mm - seen.at_mm[row])) < 2 * STILL_MM:
                self.ended.remove(old)
                old.see(time_s, seen, row, clearance_mm)
                self.tracks.append(old)
                return
        self.tracks.append(Track(next(self._ids), time_s, seen, row, clearance_mm))


def _miss(track: Track, time_s: float, cover: Cover) -> None:
    ahead = track.at_mm + track.velocity * min(time_s - track.seen_s, 0.04)
    track.miss(time_s, hidden=min(map(cover.clearance_mm, (track.at_mm, ahead))) < track.radius_mm)


def _pocket_ahead(track: Track, layout: Layout) -> bool:
    return any(
        nearest_pocket(track.at_mm + track.velocity * ahead_s)[1] < layout.pocket_radius_mm + 8
        for ahead_s in (0.015, 0.04)
    )


def _costs(tracks: list[Track], seen: Sightings, time_s: float, eye: Eye) -> Array:
    """Roughly minus the log of the chance that each track is each sighting: it slid on, or something knocked it."""
    at, velocity = np.array([t.at_mm for t in tracks]), np.array([t.velocity for t in tracks])
    gap_s = np.array([min(time_s - t.seen_s, 0.4) for t in tracks])[:, None]
    limit = eye.layout.cushion_mm - np.array([t.radius_mm for t in tracks])[:, None]
    ahead = at + velocity * gap_s
    ahead = np.where(np.abs(ahead) > limit, np.sign(ahead) * (limit - 0.75 * (np.abs(ahead) - limit)), ahead)
    spread = 3 + 0.25 * np.linalg.norm(velocity, axis=1, keepdims=True) * gap_s
    slid = (np.linalg.norm(ahead[:, None] - seen.at_mm, axis=2) / spread) ** 2 / 2 + 1.3 * np.log(spread / 3)
    apart = np.linalg.norm(at[:, None] - seen.at_mm, axis=2)
    knocked = 4.5 + 4 * np.sqrt(apart / (20 + 2000 * np.minimum(gap_s, 0.07))) + 6 * gap_s
    # A faint sighting is believed where a piece was expected, but hardly anywhere else.
    knocked += 6 * np.log(0.6 / np.minimum(seen.sureness, 0.6))
    knocked[:, seen.sureness < 0.2] = np.inf
    slid += 5 * (seen.sureness < 0.2) * (apart > 12)
    # One that has only just appeared is in flight, on a course not known yet.
    knocked -= 4 * np.array([[len(t.steps) == 1 and not t.touched] for t in tracks])
    # What shows up at a hand, far from the piece, is a fingertip or something that the hand has brought.
    knocked += 7 * (apart > 45) * (np.array([eye.cover.clearance_mm(at) for at in seen.at_mm]) < 22)
    # One that was heading into a pocket most likely fell in.
    knocked += 3.5 * np.array([[_pocket_ahead(t, eye.layout)] for t in tracks])
    # A coin at rest under an arm stays there: one that shows up nearby is another.
    reach = np.where([[t.hidden and t.still and not t.is_striker] for t in tracks], 14, 30 + FASTEST_MM_PER_S * gap_s)
    moved = np.minimum(slid, np.where(apart < reach, knocked, np.inf))
    agreement = np.exp(normalised(np.array([t.kind_evidence() for t in tracks]))) @ np.exp(seen.kind_logs).T
    unproven = np.array([[0.0 if t.confirmed else 1.5] for t in tracks])
    return np.asarray(moved - 1.3 * np.log(agreement + 0.004) - 2 * np.log(seen.sureness) + unproven)
