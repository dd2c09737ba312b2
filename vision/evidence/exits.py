"""Measures the signs that a piece left the bed, for the models `drop` and `jump`. The coin count is not used here."""

from collections.abc import Sequence
from functools import cached_property
from math import exp, hypot

import cv2
import numpy as np

from carromcam.vision.arrays import Colour, Matrix, Point, Row
from carromcam.vision.board.hidden_pockets import pockets_outside
from carromcam.vision.board.layout import Layout
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.detection.occlusion import cell_of
from carromcam.vision.evidence.movements import Movement
from carromcam.vision.evidence.trees import Features
from carromcam.vision.geometry import POCKET_NAMES, POCKETS_MM
from carromcam.vision.observation import Flash
from carromcam.vision.observing.edge_watcher import BED_LEVEL
from carromcam.vision.tracking.background import crop, difference
from carromcam.vision.tracking.set_appearance import SetAppearance
from carromcam.vision.tracking.tracks import TOUCH_MM, Flight

MOVING_MM_PER_S = 40.0
FASTEST_MM_PER_S = 5500.0
FLIGHT_S = 0.4  # How long after it was last seen a piece may still show beyond the cushions.


class Exits:
    """The signs, in one movement, that pieces dropped or jumped.

    `ends` are the flights that were lost, or that leapt. `flights` are all of them.
    """

    def __init__(
        self, movement: Movement, ends: Sequence[Flight], flights: Sequence[Flight], appearance: SetAppearance
    ) -> None:
        self._movement, self._ends, self._flights, self._appearance = movement, ends, flights, appearance
        self._layout = layout = movement.scene.layout
        self._kinds = np.array([_kind_chances(end) for end in ends]).reshape(-1, 4)
        self._fits = np.array([[self._pocket_fit(end, at, layout) for at in POCKETS_MM] for end in ends]).reshape(-1, 4)
        self._shared = [self._end_features(end) for end in ends]
        self._priorities = np.array([_priority(features) for features in self._shared])

    def drop_features(self, pocket: int) -> tuple[list[Features], list[float]]:
        """The features of a drop into this pocket for each kind, and when each would have happened."""
        scores = self._kinds * (self._fits[:, pocket] * self._priorities)[:, None]
        at_pocket, rows, times_s = self._pocket_features(pocket), list[Features](), []
        for kind in range(4):
            features, time_s = {"striker": kind == STRIKER, **at_pocket}, self._pocket_change(pocket, 0, np.inf)[1]
            features["fill_unlike"] = self._appearance.unlikeness(self._fill_colour(pocket))[kind]
            if len(scores) and scores[:, kind].max() > 1e-4:
                best = int(scores[:, kind].argmax())
                end, others = self._ends[best], np.delete(scores, best, axis=0)
                last = end.steps[-1]
                to_lip_mm = (
                    hypot(*(POCKETS_MM[pocket] - self._layout.foot_mm(last.at_mm))) - self._layout.pocket_radius_mm
                )
                time_s = last.time_s + min(max(to_lip_mm, 0) / max(end.speed, 1), 2 * self._movement.frame_s)
                features |= self._shared[best] | {
                    "score": scores[best, kind],
                    "fit": self._fits[best, pocket],
                    "kind_chance": self._kinds[best, kind],
                    "to_lip_mm": to_lip_mm,
                    "frames_to_lip": to_lip_mm / (end.speed * self._movement.frame_s + 5),
                    "stir_then": self._pocket_change(pocket, last.time_s, last.time_s + 0.35)[0],
                    "second_score": others[:, kind].max(initial=0),
                    "rival_score": np.delete(others, kind, axis=1).max(initial=0),
                    "flashed": self._flashed[best],
                }
            features["best_of_any"] = scores.max(initial=0)
            rows.append(features)
            times_s.append(time_s)
        return rows, times_s

    def jump_features(self) -> list[Features]:
        """The features of a jump, for each kind."""
        flashes, rows = self._movement.flashes, list[Features]()
        strengths = sorted((flash.strength for flash in flashes), reverse=True)
        runs = np.array([self._runs_out(end) for end in self._ends])
        scores = self._kinds * ((0.1 * runs + self._flashed + 1e-3) * self._priorities)[:, None]
        for kind in range(4):
            features: dict[str, float] = {
                "striker": kind == STRIKER,
                "flashes": len(flashes),
                "strongest_flash": sum(strengths[:1]),
                "frame_s": self._movement.frame_s,
                "best_of_any": scores.max(initial=0),
            }
            if len(scores):
                best = int(scores[:, kind].argmax())
                features |= self._shared[best] | {
                    "score": scores[best, kind],
                    "kind_chance": self._kinds[best, kind],
                    "runs_out": runs[best],
                    "flashed": self._flashed[best],
                    "rival_flashed": np.delete(self._flashed * self._priorities, best).max(initial=0),
                    "pocket_fit": self._fits[best].max(),
                    "stir_then": self._pocket_change_after(best),
                }
            rows.append(features)
        return rows

    def _pocket_change_after(self, index: int) -> float:
        """The greatest change in the pocket that best fits a flight's end, just after that end."""
        time_s = self._ends[index].steps[-1].time_s
        return self._pocket_change(int(self._fits[index].argmax()), time_s, time_s + 0.35)[0]

    def _end_features(self, end: Flight) -> dict[str, float]:
        last, movement = end.steps[-1], self._movement
        later = [
            it for it in self._flights if it is not end and not it.left and 0 < it.steps[0].time_s - last.time_s < 0.35
        ]
        alike = [
            it for it in later if it.pooled.chances @ end.pooled.chances > 0.3 and (len(it.steps) > 2 or it.landed)
        ]
        return {
            "speed": end.speed,
            "steps": min(len(end.steps), 12),
            "length_mm": min(end.length_mm, 400),
            "sureness": float(np.mean([step.confidence for step in end.steps[-4:]])),
            "gap_mm": min(last.gap_mm, 150),
            "in_hand": float(np.mean([step.gap_mm < TOUCH_MM for step in end.steps[-5:]])),
            "at_hand": end.hidden or end.landed is not None,
            "from_rest": end.left is not None,
            "leapt_on": end.leapt_on,
            "since_flick_s": last.time_s - movement.start_s,
            "before_rest_s": movement.sliding_s - last.time_s,
            "found_again_mm": min((hypot(*(it.steps[0].at_mm - last.at_mm)) for it in alike), default=np.nan),
        }

    def _pocket_features(self, pocket: int) -> dict[str, float]:
        movement, at_mm = self._movement, POCKETS_MM[pocket]
        clearances_mm = np.reshape(movement.pocket_clearances_mm, (-1, 4))[:, pocket]
        features = {
            "stir": self._pocket_change(pocket, 0, np.inf)[0],
            "hidden": np.mean(clearances_mm < 15) if len(clearances_mm) else np.nan,
            "hand_mm": clearances_mm.min(initial=150),
            "outside": self._outside[pocket],
            "frame_s": movement.frame_s,
            "far_mm": hypot(*(self._layout.foot_mm(at_mm) - at_mm)),
        }
        if self._is_clear(pocket) and movement.end_picture is not None:
            radius_mm = 0.8 * self._layout.pocket_radius_mm
            features["filled"] = difference(
                *(crop(it, at_mm, radius_mm) for it in (movement.end_picture, movement.picture))
            )
        return features

    @cached_property
    def _outside(self) -> list[bool]:
        names = pockets_outside(self._movement.scene.pose, self._movement.scene.size_px[::-1])
        return [name in names for name in POCKET_NAMES]

    def _is_clear(self, pocket: int) -> bool:
        scenes, cell = (self._movement.scene, self._movement.end_scene), cell_of(POCKETS_MM[pocket])
        return all(scene and scene.clearance_mm[cell] > self._layout.pocket_radius_mm for scene in scenes)

    def _fill_colour(self, pocket: int) -> Colour | None:
        """The log colour of the pocket's middle when it changed most; None if it hardly did."""
        change, time_s = self._pocket_change(pocket, 0, np.inf)
        if change < 0.02:
            return None
        picture = next(pictures for at_s, pictures in self._movement.pockets if at_s == time_s)[pocket]
        bed = cv2.mean(self._movement.picture[40:-40:6, 40:-40:6])[:3]
        face = picture[3:6, 3:6].mean(axis=(0, 1)) * (sum(bed) / 3 + 20) / BED_LEVEL
        return np.asarray(np.log((face + 15) / np.add(bed, 15)))

    @cached_property
    def _pocket_changes(self) -> tuple[Row, Matrix]:
        """Each frame's time, and how much each pocket changed in it beyond its noise. 1 is the bed's brightness."""
        if len(self._movement.pockets) < 2:
            return np.zeros(0), np.zeros((0, 4))
        times_s, pictures = zip(*self._movement.pockets, strict=True)
        changes = np.abs(np.diff(np.array(pictures, np.float32)[:, :, 1:-1, 1:-1], axis=0)).mean(axis=(2, 3, 4))
        changes[np.diff(times_s) > 0.25] = 0
        return np.array(times_s[1:]), (changes - 2 * np.median(changes, axis=0)) / BED_LEVEL

    def _pocket_change(self, pocket: int, start_s: float, end_s: float) -> tuple[float, float]:
        """A pocket's greatest change in a span of time, and when it came."""
        times_s, changes = self._pocket_changes
        within = np.flatnonzero((times_s >= start_s) & (times_s <= end_s))
        if not len(within):
            return 0.0, self._movement.sliding_s
        most = within[changes[within, pocket].argmax()]
        return float(changes[most, pocket]), float(times_s[most])

    def _pocket_fit(self, end: Flight, pocket_mm: Point, layout: Layout) -> float:
        """How well a flight's last step leads to a pocket: straight, off one cushion, or after an unseen knock."""
        at_mm, speed = layout.foot_mm(end.steps[-1].at_mm), end.speed
        distance = hypot(*(pocket_mm - at_mm))
        fit = max(exp(-max(distance - layout.pocket_radius_mm - 12, 0) / 18), 0.05 * exp(-distance / 130))
        if speed < MOVING_MM_PER_S:  # Struck and gone between two frames.
            return max(fit, 0.5 * exp(-distance / 110))
        reach_mm, (dx, dy) = 30 + speed * self._movement.frame_s * 1.7, end.velocity / speed
        if end.hidden or end.landed:  # Under a hand it slides on unseen.
            reach_mm += min(speed**2 / 1500, 200)
        mirrored = np.sign(pocket_mm) * 2 * (layout.cushion_mm - end.pooled.radius_mm) - pocket_mm
        for target, weight in ((pocket_mm, 1), ((mirrored[0], pocket_mm[1]), 0.6), ((pocket_mm[0], mirrored[1]), 0.6)):
            x, y = target - at_mm
            along, across = x * dx + y * dy, abs(x * dy - y * dx)
            miss = max(across - layout.pocket_radius_mm, 0) / (6 + 0.12 * abs(along))
            unseen_mm = max(along - layout.pocket_radius_mm - reach_mm, 0)
            if along > 0:
                fit = max(fit, weight * exp(-(miss**2) / 2 - unseen_mm / (15 + 0.6 * reach_mm)))
        return fit

    def _runs_out(self, end: Flight) -> float:
        """From 0 to 1: how far a flight was fast, and would have reached a cushion within a frame or two."""
        speed, at_mm = end.speed, end.steps[-1].at_mm
        if speed < 300:
            return 0.0
        runs_mm = (
            (self._layout.cushion_mm - at_mm * np.sign(end.velocity)) * speed / np.maximum(abs(end.velocity), 1e-6)
        )
        reach_mm = 45 + 1.7 * speed * self._movement.frame_s
        return min(speed / 700, 1) ** 4 * exp(-max(float(runs_mm.min()) - reach_mm, 0) / (15 + 0.6 * reach_mm))

    @cached_property
    def _flashed(self) -> Row:
        """For each end, how much flashed beyond the cushions on its course: the best fit in each frame."""
        totals = []
        for end in self._ends:
            best: dict[float, float] = {}
            for flash in self._movement.flashes:
                if 0 < flash.time_s - end.steps[-1].time_s < FLIGHT_S:
                    shown = min(flash.strength / 0.2, 1.5) * _on_course(end, flash, self._movement.frame_s) ** 0.5
                    best[flash.time_s] = max(best.get(flash.time_s, 0), shown)
            totals.append(sum(best.values()))
        return np.array(totals)


def _kind_chances(end: Flight) -> Row:
    """A flight's chance of each kind, drawn towards even if it was barely seen: a smear says little of its kind."""
    doubt = 0.25 / (1 + 3 * end.pooled.weight)
    return end.pooled.chances * (1 - doubt) + doubt / 4


def _priority(features: Features) -> float:
    """A flight's weight in choosing which end to describe. One that went on, or is a lone detection, weighs less."""
    lone_detection = features["steps"] == 1 and not features["from_rest"]
    return (0.4 if features["leapt_on"] else 1) * (0.3 if lone_detection else 1)


def _on_course(end: Flight, flash: Flash, frame_s: float) -> float:
    """From 0 to 1: how well a flash lies on a piece's course, or on one that an unseen knock could give it."""
    last, speed = end.steps[-1], end.speed
    way, flight_s = complex(flash.x_mm, flash.y_mm) - complex(*last.at_mm), flash.time_s - last.time_s
    if not 500 * (flight_s - frame_s) < abs(way) < FASTEST_MM_PER_S * flight_s:
        return 0.0
    knocked = 0.2 * exp(-max(abs(way) - 300, 0) / 200)
    if speed < 300:
        return knocked
    way *= speed / complex(*end.velocity)
    # The first step after a knock is short of the true speed, as part of it was spent at rest.
    timely = 0.55 * speed < way.real / flight_s < (1.35 if len(end.steps) > 3 else 4) * speed
    on_line = exp(-((way.imag / (14 + 0.09 * abs(way.real))) ** 2) / 2)
    return max(on_line * (1 if timely else 0.1 * (way.real > 0)), knocked / 4)
