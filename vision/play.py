"""One stroke, from the flick until the next: first watched, then counted, then checked against later views."""

from dataclasses import dataclass
from math import hypot

from hardware.frame import Frame
from vision.aftermath import Aftermath
from vision.census import Coin, census, name_coins
from vision.exits import Vanishing, explain
from vision.eye import Eye
from vision.flick import FREE_MM, Flick, flies, lines_left, off_baseline
from vision.geometry import POCKETS_MM, Array
from vision.layout import FACING
from vision.sightings import KINDS, STRIKER, same_place
from vision.stroke import Path, SeenStroke
from vision.tally import Tally, tally
from vision.trace import Traces
from vision.track import TOUCH_MM, Step, Track
from vision.tracker import Tracker

QUIET_S = 0.2  # With nothing sliding for this long, the stroke is over.
LONGEST_S = 12.0  # A coin can roll on its edge for seconds.
PATIENCE_S = 2.0  # How long the score waits for a hand to lift from a missing coin.
PROOF_S = 0.6  # By now a flicked striker has left the finger.
OVERSIZE = 1.5  # Of a coin's width. Regulation is at most 1.37; the rest is the benefit of the doubt.


@dataclass(frozen=True)
class Moment:
    """The board a moment ago, kept in case a flick follows."""

    time_s: float
    view: Array
    coins: list[Coin]
    sure: bool


class Play:
    def __init__(self, flick: Flick, before: Moment, placed: bool) -> None:
        """`placed`: a hand put the striker where it was flicked from, not the stroke before."""
        self.flick, self._before, self._placed = flick, before, placed
        self._coins = name_coins([coin for coin in before.coins if coin.track is not flick.striker])
        self._traces = Traces()
        self._movers: dict[int, Track] = {}
        self._ends: dict[Track, Vanishing] = {}
        self._striker = flick.striker
        self._radius_mm = flick.striker.radius_mm if flick.striker else 20.4
        self._sliding_s = self._last_s = flick.time_s
        self._frame_s = 1 / 30
        self._striker_flew = self._coin_flew = False
        self._tally: Tally | None = None
        self._path: list[Step] = []
        self._paths: tuple[Path, ...] = ()
        self.aftermath: Aftermath | None = None
        self.rest_s = flick.time_s

    @property
    def proven(self) -> bool:
        """Something slid with no hand on it, so this was no placing of the striker."""
        return self._striker_flew or self._coin_flew

    def watch(self, frame: Frame, eye: Eye, tracker: Tracker) -> bool:
        """Follow the pieces; true while they may still be moving."""
        now_s = frame.time_s
        self._frame_s += 0.3 * (min(now_s - self._last_s, 0.1) - self._frame_s)
        self._last_s = now_s
        self._traces.add(now_s, frame.grey, eye.pose)
        for track in tracker.tracks:
            if track.moved_s > self.flick.time_s or (not track.visible and not track.hidden):
                self._movers[track.id] = track
            if track.visible and track.moved_s == now_s and track.born_s < now_s:
                self._saw_move(track)
            elif not track.visible and track.confirmed and not track.hidden and track.seen_s > self.flick.time_s:
                self._sliding_s = max(self._sliding_s, track.seen_s)
        if not self.proven and now_s - self.flick.time_s > PROOF_S:
            return False
        return now_s - self._sliding_s < QUIET_S + self._frame_s and now_s - self.flick.time_s < LONGEST_S

    def _saw_move(self, track: Track) -> None:
        if not track.touched or not self.proven:
            self._sliding_s = track.seen_s
        if track.is_striker and (self._striker is None or not self._striker.visible) and not track.touched:
            self._striker = track
        if track is self._striker:
            steps = track.steps_since(self.flick.time_s)
            gained_mm = steps[-1].gap_mm - min(step.gap_mm for step in steps)
            self._striker_flew |= flies(track) or (steps[-1].gap_mm > TOUCH_MM and gained_mm > 8)
        elif track.confirmed and track.steps[-1].gap_mm > FREE_MM and len(track.steps) > 2:
            self._coin_flew |= hypot(*(track.at_mm - track.steps[-3].at_mm)) > 10

    def settle(self, time_s: float, eye: Eye, tracker: Tracker) -> bool:
        """The pieces have stopped. False if this was no stroke after all."""
        self.rest_s = self._sliding_s
        self._path = self._striker.steps_since(self.flick.time_s) if self._striker else []
        self.aftermath = Aftermath(self._coins, self._before.view, time_s, eye)
        self.aftermath.update(time_s, eye, tracker, self._striker)
        self._paths = tuple(self._path_of(track) for track in self._movers.values() if track.confirmed)
        self._recount(eye, tracker)
        if not self.proven:
            return False
        if self._coin_flew or (self._tally is not None and self._tally.readings[0].exits):
            return True
        # With no coin moved it may be a tap along the line, or the striker sent across to the next player.
        moves = [FACING[self.flick.seat] @ (step.at_mm - self.flick.at_mm) for step in self._path]
        along, forward = (max((abs(move[axis]) for move in moves), default=0) for axis in (0, 1))
        return self._placed and forward > 7 and (forward > 0.6 * along or forward > 45)

    def review(self, time_s: float, eye: Eye, tracker: Tracker) -> bool:
        """Count again if the view has improved; true if it has."""
        changed = self.aftermath is not None and self.aftermath.update(time_s, eye, tracker, self._striker)
        if changed:
            self._recount(eye, tracker)
        return changed

    def ready(self, time_s: float) -> bool:
        return self._tally is not None and (not self._tally.waiting or time_s - self.rest_s > PATIENCE_S)

    def _recount(self, eye: Eye, tracker: Tracker) -> None:
        after = self.aftermath
        assert after is not None
        suspects = {*self._movers.values(), *(coin.track for coin in after.left), *filter(None, [self._striker])}
        counted = {coin.track for coin in [*after.arrived, *filter(None, [after.striker])]}
        ends = [self._end_of(t, eye) for t in sorted(suspects - counted, key=lambda t: t.id) if self._has_ended(t)]
        self._tally = tally(after.left, after.arrived, ends, after.striker is not None, after.all_seen, self.rest_s)
        for coin, kind in [*self._coins.items(), *self._tally.kinds.items()]:
            if coin not in after.left:
                coin.track.known_kind = coin.track.kind = kind

    def _has_ended(self, track: Track) -> bool:
        return track in self._ends or not track.visible or track.touched

    def _end_of(self, track: Track, eye: Eye) -> Vanishing:
        """Explained once: a hand that later empties the pocket or carries the piece off changes nothing."""
        if track in self._ends:
            return self._ends[track]
        radius_mm = eye.layout.pocket_radius_mm
        filled = [
            eye.cover.clearance_mm(pocket) > radius_mm
            and not same_place(eye.view, self._before.view, pocket, 0.8 * radius_mm)
            for pocket in POCKETS_MM
        ]
        end = self._ends[track] = explain(track, self._frame_s, eye.layout, self._traces, filled)
        return end

    def _path_of(self, track: Track) -> Path:
        kind = STRIKER if track is self._striker else track.kind
        steps = [step for step in track.steps_since(self.flick.time_s - 0.1) if step.time_s <= track.moved_s]
        return Path(KINDS[kind], tuple((step.time_s, *step.at_mm.tolist()) for step in steps))

    def told(self, number: int, eye: Eye, tracker: Tracker) -> SeenStroke:
        assert self._tally is not None
        assert self.aftermath is not None
        flick, reading = self.flick, self._tally.readings[0]
        contact = (
            self._coin_flew or bool(self.aftermath.arrived) or any(e.kind != KINDS[STRIKER] for e in reading.exits)
        )
        stayed = self.aftermath.striker is not None and not reading.exits
        x, y = flick.at_mm.tolist()
        return SeenStroke(
            number=number,
            time_s=flick.time_s + self._frame_s / 2,
            rest_s=self.rest_s,
            seat=flick.seat,
            from_mm=(x, y),
            readings=self._tally.readings,
            contact=contact,
            lines_left=lines_left(flick, self._path, self._radius_mm, eye.layout) if stayed else 2,
            off_baseline=off_baseline(flick, self._radius_mm, eye.layout),
            oversize_striker=self._radius_mm > OVERSIZE * tracker.coin_radius_mm,
            before=census(self._coins, tracker.coin_radius_mm, self._before.sure),
            doubts=("A coin may lie under a hand.",) if self._tally.waiting else (),
            paths=self._paths,
        )
