"""Follows the pieces from one observation to the next."""

from dataclasses import replace
from itertools import count, pairwise
from math import hypot

import numpy as np

from carromcam.vision.arrays import Point, Row
from carromcam.vision.detection.detections import QUEEN, STRIKER, Detections, normalised, striker_by_size
from carromcam.vision.detection.motion_gate import CELLS
from carromcam.vision.detection.occlusion import cell_of, cells_of
from carromcam.vision.observation import Observation, Scene
from carromcam.vision.tracking.background import Background, crop, difference
from carromcam.vision.tracking.linking import link
from carromcam.vision.tracking.rack import ROSETTE_RADII
from carromcam.vision.tracking.set_appearance import SetAppearance, colour_distance, leaning_white
from carromcam.vision.tracking.tracks import TOUCH_MM, Approach, Flight, FlightStep, PooledDetections, Rest

STILL_MM = 2.5  # Detections of a piece at rest stay this close together,
SAME_REST_MM = 4.5  # and this close to where it was first seen.
STILL_S = 0.11  # Longer waits out a slow creep, but delays the score.
GRACE_S = 0.3  # A moving piece that is not seen for this long has gone.
GAP_S = 1.0  # After a longer gap in the picture, nobody can say which piece went where.
BIRTH_CONFIDENCE = 0.25
LEAP_MM = 60.0  # Seen this far from where it was due, it may not be the same piece.
CLEAR_VIEW_MM = 28.0  # A coin with its centre this far from a hand would be seen.
NEAR_HAND_MM = 40.0  # Nearer than this to a hand are its shadow, and fingers that the net missed.
UNLIKE = 3.0  # In spreads of colour.
LEARN_S = 0.5
KEPT_S = 40.0  # How long what has ended is kept for the evidence.


class Tracker:
    """A tracker of every piece on one board. Each is either at rest or in a flight."""

    def __init__(self) -> None:
        self.resting: list[Rest] = []
        self.ended_rests: list[Rest] = []
        self.flying: list[Flight] = []
        self.ended_flights: list[Flight] = []
        self.background, self.set_appearance = Background(), SetAppearance()
        self.scene: Scene | None = None
        self.time_s = self._learnt_s = -np.inf
        self.clear_s = np.full((CELLS, CELLS), -np.inf)  # When each cell was last in clear view.
        self._near_hand_s = self.clear_s.copy()
        self._ids = count(1)
        self._grey = False

    def update(self, observation: Observation, *, search_due: bool = False) -> None:
        """Take in one observation. With a `search_due`, nothing is learnt: a lost piece would pass for bare bed."""
        scene, time_s = observation.scene, observation.time_s
        if scene is None or not observation.looked:
            return
        if scene.grey != self._grey:
            self._grey = scene.grey
            self._forget_colours()
        if time_s - self.time_s > GAP_S:
            self.ended_flights, self.flying = self.ended_flights + self.flying, []
        self.background.update(time_s, observation.patches)
        if scene is not self.scene:
            self._follow(time_s, scene)
        else:
            self._wait(time_s)
        self.scene = scene
        self._land(time_s)
        self._near_hand_s[scene.clearance_mm < NEAR_HAND_MM] = time_s
        self.clear_s[scene.clearance_mm > CLEAR_VIEW_MM] = self.time_s = time_s
        if time_s - self._learnt_s > LEARN_S and not (observation.sliding or search_due):
            self._learn(time_s, scene)

    def add_found(self, at_mm: Point, start_s: float, end_s: float, kind_logs: Row, scene: Scene) -> Rest:
        """Start a rest for a piece that came between these times, and that only the pixels show."""
        pooled = PooledDetections(0.1, kind_logs, self.set_appearance.coin_radius_mm)
        gap_mm = scene.clearance_mm[cell_of(at_mm)] - pooled.radius_mm
        rest = Rest(next(self._ids), at_mm, end_s, start_s, gap_mm, Approach(), pooled, self.time_s, by_pixels=True)
        rest.gap_mm = rest.widest_gap_mm = gap_mm
        self._keep_template(rest, self.time_s)
        self.resting.append(rest)
        return rest

    def end_flight_in(self, flight: Flight, rest: Rest) -> None:
        """Note that a flight which was lost came to this rest."""
        flight.landed = rest
        if flight in self.flying:
            self.flying.remove(flight)
            self.ended_flights.append(flight)

    def _wait(self, time_s: float) -> None:
        """Carry every track forward through a frame in which nothing changed."""
        for rest in self.resting:
            if not rest.hidden:
                rest.there_s = time_s
        for flight in self.flying:
            if flight.steps[-1].time_s == self.time_s:
                self._add_step(flight, flight.steps[-1]._replace(time_s=time_s))

    def _follow(self, time_s: float, scene: Scene) -> None:
        """Match a new scene's detections to the rests, then to the flights. What is left may start new flights."""
        detections = self._for_this_set(scene.detections)
        gaps_mm = scene.clearance_mm[cells_of(detections.at_mm)] - detections.radius_mm
        taken = self._follow_rests(time_s, scene, detections, gaps_mm)
        loose = np.array([row for row in range(len(detections)) if row not in taken], int)
        detections, gaps_mm = detections.where(loose), gaps_mm[loose]
        pairs = link(self.flying, detections, gaps_mm, time_s, scene.layout)
        flights = self.flying.copy()
        for row, (confidence, gap_mm) in enumerate(zip(detections.confidence.tolist(), gaps_mm.tolist(), strict=True)):
            step = FlightStep(time_s, detections.at_mm[row], gap_mm, confidence)
            if row in pairs:
                flight = self._extended(flights[pairs[row]], step)
            elif confidence > (BIRTH_CONFIDENCE if gap_mm > -detections.radius_mm[row] else 0.5):
                self.flying.append(
                    flight := Flight(next(self._ids), [step], PooledDetections(), clear_s=self._clear_s(step))
                )
            else:
                continue
            weight = confidence * (0.3 if gap_mm < TOUCH_MM or flight.speed > 700 else 1)
            flight.pooled.add(detections.kind_logs[row], float(detections.radius_mm[row]), weight, grey=scene.grey)
        for flight in flights:
            last = flight.steps[-1]
            if last.time_s == self.time_s:
                ahead_mm = last.at_mm + flight.velocity * min(time_s - last.time_s, 0.04)
                flight.hidden = min(scene.clearance_mm[cell_of(at)] for at in (last.at_mm, ahead_mm)) < 20

    def _follow_rests(self, time_s: float, scene: Scene, detections: Detections, gaps_mm: Row) -> set[int]:
        """Update or end each rest. Returns the rows of the detections that the rests account for."""
        if not self.resting:
            return set()
        places_mm, taken = np.array([rest.at_mm for rest in self.resting]), set[int]()
        apart_mm = np.abs((places_mm @ (1, 1j))[:, None] - np.append(detections.at_mm @ (1, 1j), np.inf))
        cells = cells_of(places_mm)
        looked = (self.background.looked_s[cells] == time_s).tolist()
        nearest = apart_mm.argmin(axis=1).tolist(), apart_mm.min(axis=1).tolist()
        for rest, row, shift_mm, clearance_mm, just_looked in zip(
            self.resting.copy(), *nearest, scene.clearance_mm[cells].tolist(), looked, strict=True
        ):
            radius_mm = rest.pooled.radius_mm
            gap_mm = clearance_mm - radius_mm
            # Half under a hand, a coin's centre is only a guess.
            uncertain = gap_mm < 4 and rest.clear_looks > 0 and rest.pooled.logs[STRIKER] < -1.5
            uncertain |= rest.by_pixels and not rest.best_confidence
            undetected_as_before = not (just_looked or rest.hidden or rest.confidence)
            if shift_mm < (0.7 * radius_mm if uncertain else SAME_REST_MM) and row not in taken:
                if just_looked and gap_mm > TOUCH_MM and self._is_another(rest, detections, row):
                    self._leave(rest, time_s)
                    continue
                taken.add(row)
                rest.there_s, rest.gap_mm, rest.hidden = time_s, gap_mm, False
                if detections.confidence[row] != rest.confidence or (rest.colour is None and gap_mm > TOUCH_MM):
                    self._add_detection(rest, time_s, detections, row)
            elif gap_mm < 0:
                rest.hidden = True
            elif undetected_as_before or self._looks_the_same(rest):
                rest.there_s, rest.gap_mm, rest.hidden, rest.confidence = time_s, gap_mm, False, 0.0
                if just_looked and gap_mm > TOUCH_MM:
                    _pool_confidence(rest)
            else:
                self._leave(rest, time_s)
        return taken

    def _is_another(self, rest: Rest, detections: Detections, row: int) -> bool:
        """Whether the detection at a rest's place is a different piece.

        One coin can be knocked into the very place of another, or put on print that the net took for one.
        """
        if rest.colour is None or detections.confidence[row] == rest.confidence:
            return False
        other_kind = detections.kind_logs[row, rest.pooled.logs.argmax()] < -1.5
        return self._colour_change(rest) > (UNLIKE if other_kind else 7)

    def _add_detection(self, rest: Rest, time_s: float, detections: Detections, row: int) -> None:
        """Pool a new detection into a rest."""
        rest.confidence, clear = float(detections.confidence[row]), rest.gap_mm > TOUCH_MM
        rest.best_confidence = max(rest.best_confidence, rest.confidence)
        rest.widest_gap_mm = max(rest.widest_gap_mm, rest.gap_mm)
        rest.pooled.add(
            detections.kind_logs[row],
            float(detections.radius_mm[row]),
            rest.confidence * (1 if clear else 0.1),
            grey=self._grey,
        )
        if (shift_mm := hypot(*(detections.at_mm[row] - rest.at_mm))) > 1 and clear:
            rest.moves = [*rest.moves[-3:], (time_s, shift_mm)]
            rest.at_mm, rest.template_s = detections.at_mm[row], -np.inf
        elif not rest.clear_looks:
            rest.at_mm = rest.at_mm + 0.3 * (detections.at_mm[row] - rest.at_mm) * (shift_mm < STILL_MM)
        if clear:
            _pool_confidence(rest)
            if time_s - rest.template_s > (2 if rest.clear_looks > 4 else 0.2):
                self._keep_template(rest, time_s)

    def _keep_template(self, rest: Rest, time_s: float) -> None:
        """Keep a rest's crop, colour and novelty as they are now."""
        radius_mm = min(rest.pooled.radius_mm, 1.2 * self.set_appearance.coin_radius_mm)
        rest.template = crop(self.background.picture, rest.at_mm, self.set_appearance.coin_radius_mm)
        rest.template_s = time_s
        rest.colour = self.background.colour(rest.at_mm, radius_mm)
        if not rest.novelty > 3 and not np.isnan(novelty := self.background.novelty(rest.at_mm, radius_mm)):
            rest.novelty = novelty

    def _looks_the_same(self, rest: Rest) -> bool:
        """Whether the place of a rest that the net has lost looks as it did. False if it was hardly seen."""
        if rest.template is None or not rest.may_be_a_piece:
            return False
        now = crop(self.background.picture, rest.at_mm, self.set_appearance.coin_radius_mm)
        if now.shape != rest.template.shape:
            return False
        change, bare = difference(now, rest.template), self.background.novelty(rest.at_mm, rest.pooled.radius_mm)
        # Light and focus change a place too, but it still looks more like the coin than like the bare bed.
        return change < (0.8 if np.isnan(bare) else min(0.6 * bare, 2))

    def _leave(self, rest: Rest, time_s: float) -> None:
        """End a rest, and start a flight from it if it was likely a piece and has only just gone."""
        rest.gone_s, rest.untouched_s = time_s, time_s - self._near_hand_s[cell_of(rest.at_mm)]
        self.resting.remove(rest)
        self.ended_rests.append(rest)
        if rest.belief > 0.3 and time_s - rest.there_s < GRACE_S:
            pooled = replace(rest.pooled, weight=min(rest.pooled.weight, 3))
            first = FlightStep(rest.there_s, rest.at_mm, rest.gap_mm, rest.best_confidence)
            rest.departure = Flight(rest.piece_id, [first], pooled, rest, clear_s=rest.there_s)
            self.flying.append(rest.departure)

    def _extended(self, flight: Flight, step: FlightStep) -> Flight:
        """The flight with this step added; or, if the step is far off its course, a new flight of the same piece."""
        last = flight.steps[-1]
        gap_s = step.time_s - last.time_s
        error_mm = hypot(*(step.at_mm - last.at_mm - flight.velocity * gap_s))
        if last.time_s < self.time_s and error_mm > LEAP_MM + 0.5 * flight.speed * gap_s:
            flight.leapt_on = True
            self.flying.remove(flight)
            self.ended_flights.append(flight)
            pooled = replace(flight.pooled, weight=min(flight.pooled.weight, 0.5))
            self.flying.append(
                flight := Flight(flight.piece_id, [step], pooled, leapt_here=True, clear_s=self._clear_s(step))
            )
        else:
            self._add_step(flight, step)
        return flight

    def _clear_s(self, step: FlightStep) -> float:
        return float(self.clear_s[cell_of(step.at_mm)])

    @staticmethod
    def _add_step(flight: Flight, step: FlightStep) -> None:
        last = flight.steps[-1]
        flight.velocity = (step.at_mm - last.at_mm) / max(step.time_s - last.time_s, 1e-3)
        flight.steps.append(step)
        flight.hidden = False
        if hypot(*(step.at_mm - flight.steps[flight.still_from].at_mm)) > STILL_MM:
            flight.still_from = len(flight.steps) - 1

    def _land(self, time_s: float) -> None:
        """End the flights that have stopped, each in a rest, and those that have been lost for too long."""
        for flight in self.flying.copy():
            last, still = flight.steps[-1], flight.steps[flight.still_from]
            if last.time_s - still.time_s >= STILL_S:
                del flight.steps[flight.still_from + 1 :]
                before = flight.steps[max(len(flight.steps) - 3, 0)]
                flight.velocity = (still.at_mm - before.at_mm) / max(still.time_s - before.time_s, 1e-3)
                flight.landed = self._revived(flight, last) or self._new_rest(flight, still, last)
                self.resting.append(flight.landed)
            elif time_s - last.time_s < (GRACE_S if len(flight.steps) > 1 or flight.left else 0.1):
                continue
            self.flying.remove(flight)
            self.ended_flights.append(flight)

    def _revived(self, flight: Flight, last: FlightStep) -> Rest | None:
        """An ended rest that this flight has stopped on and resembles, taken up again; else None.

        The piece never left: something unnoticed hid it.
        """
        for old in reversed(self.ended_rests[-40:]):
            near = hypot(*(old.at_mm - last.at_mm)) < SAME_REST_MM and last.time_s - old.gone_s < 6
            stayed = flight.left is old or old.departure is None or old.departure.length_mm < 25
            if near and stayed and flight.length_mm < 25 and self._is_alike(old, flight, last):
                self.ended_rests.remove(old)
                old.gone_s, old.there_s, old.hidden, old.departure = np.inf, last.time_s, False, None
                return old
        return None

    def _is_alike(self, old: Rest, flight: Flight, last: FlightStep) -> bool:
        agreement = float(old.pooled.chances @ flight.pooled.chances)
        if old.colour is None or last.gap_mm < TOUCH_MM:
            return agreement > 0.3
        return agreement > 0.1 and self._colour_change(old) < UNLIKE

    def _colour_change(self, rest: Rest) -> float:
        colour = self.background.colour(
            rest.at_mm, min(rest.pooled.radius_mm, 1.2 * self.set_appearance.coin_radius_mm)
        )
        return 0.0 if rest.colour is None else colour_distance(colour, rest.colour)

    def _new_rest(self, flight: Flight, still: FlightStep, last: FlightStep) -> Rest:
        ways = [(hypot(*(b.at_mm - a.at_mm)), b.gap_mm > TOUCH_MM) for a, b in pairwise(flight.steps)]
        slid_mm, carried_mm = (sum(mm for mm, free in ways if free is way) for way in (True, False))
        first, lay_s = flight.steps[0], flight.left.there_s - flight.left.born_s if flight.left else np.nan
        approach = Approach(slid_mm, carried_mm, first.time_s, flight.pooled.chances, flight.speed, first.gap_mm, lay_s)
        empty_s = still.time_s if slid_mm + carried_mm > 8 else flight.clear_s
        rest = Rest(flight.piece_id, last.at_mm, still.time_s, empty_s, still.gap_mm, approach)
        rest.pooled = replace(flight.pooled, weight=min(flight.pooled.weight, 1))
        rest.there_s, rest.gap_mm, rest.widest_gap_mm = last.time_s, last.gap_mm, last.gap_mm
        rest.confidence = rest.best_confidence = last.confidence
        queenless = all(other.pooled.logs.argmax() != QUEEN for other in self.resting)
        if self._grey and queenless and slid_mm < 30 and hypot(*rest.at_mm) < self.set_appearance.coin_radius_mm:
            rest.pooled.name_queen()  # She is racked, and put back, on the centre spot.
        if last.gap_mm > TOUCH_MM:
            _pool_confidence(rest)
            self._keep_template(rest, last.time_s)
        return rest

    def _for_this_set(self, detections: Detections) -> Detections:
        """The detections, with the striker's chance revised by size, and the coins' by this set's shades.

        A white striker passes for a white coin, until it is compared with this set's coins.
        """
        if not self.set_appearance.sized:
            return detections
        lean = self.set_appearance.white_lean
        logs = leaning_white(detections.kind_logs, lean) if lean else detections.kind_logs.copy()
        logs[:, STRIKER] += (
            striker_by_size(detections.radius_mm, self.set_appearance.coin_radius_mm) * detections.confidence
        )
        return Detections(detections.at_mm, detections.radius_mm, detections.confidence, normalised(logs))

    def _learn(self, time_s: float, scene: Scene) -> None:
        """Update what is known of the set and the bare bed, and drop old tracks."""
        self._learnt_s = time_s
        self.set_appearance.learn(self.resting)
        likely = [rest for rest in self.resting if rest.belief > 0.4]
        reach_mm = ROSETTE_RADII * self.set_appearance.coin_radius_mm
        if sum(hypot(*rest.at_mm) < reach_mm for rest in likely) >= 18:
            for rest in self.resting:
                still = rest.approach.slid_mm < 20 and time_s - rest.born_s > 0.3 and rest.gap_mm > 40
                rest.beside_rack |= still and hypot(*rest.at_mm) > 1.3 * reach_mm
        pieces_mm = [rest.at_mm for rest in self.resting if rest.may_be_a_piece and not rest.beside_rack]
        pieces_mm += [flight.steps[-1].at_mm for flight in self.flying]
        self.background.learn(self._near_hand_s < time_s - LEARN_S, pieces_mm, self.set_appearance.coin_radius_mm)
        self.ended_rests = [rest for rest in self.ended_rests if time_s - rest.gone_s < KEPT_S]
        self.ended_flights = [flight for flight in self.ended_flights if time_s - flight.steps[-1].time_s < KEPT_S]

    def _forget_colours(self) -> None:
        """Forget how the bed and the set look, as colour has gone or come back."""
        self.background.forget()
        self.set_appearance.forget_colours()
        for rest in self.resting:
            rest.template, rest.colour, rest.template_s = None, None, -np.inf


def _pool_confidence(rest: Rest) -> None:
    """Add a rest's latest confidence to its running mean over clear views."""
    rest.clear_looks += 1
    rest.clear_confidence += (rest.confidence - rest.clear_confidence) / min(rest.clear_looks, 12)
