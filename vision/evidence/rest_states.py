"""Measures what lies on the bed before a movement and after it, for the models `piece`, `kind` and `unseen`."""

from collections.abc import Sequence
from math import hypot
from typing import Any

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Row, as_points
from carromcam.vision.board.layout import nearest_pocket
from carromcam.vision.detection.detections import BLACK, STRIKER, WHITE, normalised
from carromcam.vision.detection.occlusion import CELLS_MM, cell_of
from carromcam.vision.evidence.movements import Movement
from carromcam.vision.evidence.trees import Features
from carromcam.vision.tracking.background import crop, difference, unexplained_change
from carromcam.vision.tracking.tracker import Tracker
from carromcam.vision.tracking.tracks import Flight, Rest

LATE_S = 2.5  # What comes to a place in view later than this after a stroke was put there.
EARLY_S = 0.25  # A stroke may be noticed this long after its first coin has moved.
# Set by hand, as films have too few such coins to fit to. Sooner or shorter, it may only have slid beside an arm.
TOSSED_AFTER_S, TOSSED_CARRY_MM = 0.7, 80.0


def rests_before(time_s: float, tracker: Tracker) -> list[Rest]:
    """The rests that may have lain on the bed at this time."""
    rests = (*tracker.resting, *tracker.ended_rests)
    return [rest for rest in rests if _lay_there(rest, time_s) or _was_hidden_until_later(rest, time_s)]


def _lay_there(rest: Rest, time_s: float) -> bool:
    return rest.born_s < time_s < rest.gone_s + EARLY_S


def _was_hidden_until_later(rest: Rest, time_s: float) -> bool:
    return rest.empty_s < time_s - 1 < rest.born_s - 1


def rests_after(time_s: float, tracker: Tracker) -> list[Rest]:
    """The rests that a movement which ended at this time may have left on the bed."""
    rests = (*tracker.resting, *tracker.ended_rests)
    return [
        it for it in rests if it.gone_s > time_s - 0.3 and it.empty_s < time_s + LATE_S and not _brought(it, time_s)
    ]


def was_tossed_back(rest: Rest, flick_s: float) -> bool:
    """Whether a hand brought a coin from off the bed while the stroke's pieces still slid."""
    approach = rest.approach
    late, from_off_the_bed = approach.start_s > flick_s + TOSSED_AFTER_S, not approach.from_rest
    return late and from_off_the_bed and approach.carried_mm > TOSSED_CARRY_MM and rest.pooled.chances[STRIKER] < 0.5


def is_unconfirmed(rest: Rest, time_s: float) -> bool:
    """Whether a rest has not been seen since a movement ended at this time.

    Under a hand, the movement may go on a little longer than was seen.
    """
    return rest.there_s < time_s + (0.4 if rest.hidden or rest.gone_s < np.inf else 0)


def _brought(rest: Rest, time_s: float) -> bool:
    """Whether a rest was seen to come by hand, or to set off, after this time."""
    approach = rest.approach
    set_off = approach.start_s > time_s + 0.2 and approach.slid_mm + approach.carried_mm > 15
    # A hand that lifts quickly is far away by the time that the piece is seen, but it hid the place until then.
    from_under_a_hand = rest.born_gap_mm < 30 or rest.born_s - rest.empty_s > 0.3
    return set_off or (rest.empty_s > time_s + 0.3 and from_under_a_hand)


def piece_features(
    rests: Sequence[Rest], movement: Movement, tracker: Tracker, ways_mm: Row, *, after: bool
) -> list[Features]:
    """For each rest, the features for the chance that it is a piece which lay there then, and of which kind.

    `ways_mm` are where pieces slid, as complex numbers.
    """
    likely = [rest for rest in rests if rest.belief > 0.3]
    others_mm = np.array([complex(*rest.at_mm) for rest in likely])
    strikers = sorted(likely, key=_striker_log_odds, reverse=True)[:2]  # There is one, so the rest are coins.
    return [
        {
            **_own_features(rest, movement, tracker, others_mm, ways_mm, after=after),
            "striker_lead": next(
                (_striker_log_odds(rest) - _striker_log_odds(it) for it in strikers if it is not rest), np.nan
            ),
        }
        for rest in rests
    ]


def _striker_log_odds(rest: Rest) -> float:
    logs = rest.pooled.logs.tolist()
    return float(logs[STRIKER] - max(logs[:STRIKER]))


def _own_features(
    rest: Rest, movement: Movement, tracker: Tracker, others_mm: Row, ways_mm: Row, *, after: bool
) -> Features:
    time_s, appearance = movement.sliding_s if after else movement.flick_s, tracker.set_appearance
    logs, layout, approach = normalised(rest.pooled.logs), movement.scene.layout, rest.approach
    to_others = np.sort(np.abs(others_mm - complex(*rest.at_mm)))
    unlike, kind, gone = appearance.unlikeness(rest.colour), int(logs.argmax()), rest.gone_s < np.inf
    scene = (after and movement.end_scene) or movement.scene
    return {
        "after": after,
        "waited_s": min(tracker.time_s - time_s, 3),
        "sureness": rest.clear_confidence if rest.clear_looks else np.nan,
        "best_sureness": rest.best_confidence,
        "sureness_of_usual": rest.best_confidence - appearance.confidence[kind],
        "clear_looks": min(rest.clear_looks, 10),
        "novelty": rest.novelty,
        "widest_gap_mm": min(rest.widest_gap_mm, 120),
        "born_gap_mm": min(rest.born_gap_mm, 120),
        "last_gap_mm": min(rest.gap_mm, 120),
        "clearance_mm": min(scene.clearance_mm[cell_of(rest.at_mm)], 120),
        "slid_mm": approach.slid_mm,
        "carried_mm": approach.carried_mm,
        "set_off_s": _clipped(approach.start_s - time_s, -3, 3),
        "set_off_after_flick_s": _clipped(approach.start_s - movement.flick_s, -1, 3) if after else np.nan,
        "set_off_gap_mm": _clipped(approach.start_gap_mm, -20, 80),
        "set_off_from_rest": approach.from_rest,
        "born_s": _clipped(rest.born_s - time_s, -60, 5),
        "beside_rack": rest.beside_rack,
        "born_after_flick_s": _clipped(rest.born_s - movement.flick_s, -3, 3),
        "empty_s": _clipped(rest.empty_s - time_s, -5, 5),
        "there_s": _clipped(rest.there_s - time_s, -3, 3) if gone or rest.hidden else np.nan,
        "gone_s": _clipped(rest.gone_s - time_s, -3, 3) if gone else np.nan,
        "lasted_s": min(rest.there_s - rest.born_s, 1) if gone else np.nan,
        "left_mm": rest.departure.length_mm if rest.departure else np.nan,
        "hidden": rest.hidden,
        "unconfirmed": after and is_unconfirmed(rest, time_s),
        "by_pixels": rest.by_pixels,
        "on_lip": rest.on_lip and rest.born_s <= time_s < rest.gone_s,
        "place_changed": _place_changed(rest, movement, appearance.coin_radius_mm),
        "last_speed": approach.last_speed,
        "passed_mm": np.abs(ways_mm - complex(*rest.at_mm)).min(initial=200)
        if is_unconfirmed(rest, time_s)
        else np.nan,
        "to_lip_mm": min(nearest_pocket(layout.foot_mm(rest.at_mm))[1] - layout.pocket_radius_mm, 60),
        "to_centre": min(hypot(*rest.at_mm) / appearance.coin_radius_mm, 8),
        "to_cushion_mm": min(-float(layout.past_cushion_mm(rest.at_mm)), 40),
        "to_other": min(to_others[to_others > 0][:1].sum() / appearance.coin_radius_mm or 4, 4),
        "size": rest.pooled.radius_mm / appearance.coin_radius_mm,
        "grey": scene.grey,
        "lightness": appearance.lightness(rest.colour),
        "least_unlike": np.nan if np.isnan(unlike).all() else np.nanmin(unlike),
        "surest_log": logs.max(),
        **{f"log_{index}": logs[index] for index in range(4)},
        **{f"unlike_{index}": unlike[index] for index in range(4)},
        **{f"came_as_{index}": approach.kind_chances[index] for index in range(4)},
    }


def _place_changed(rest: Rest, movement: Movement, radius_mm: float) -> float:
    """How much the picture changed at a rest that seems to have come or gone in the movement; else NaN.

    Print that the net finds and loses looks the same throughout.
    """
    moved = movement.flick_s < rest.born_s or rest.gone_s < movement.sliding_s + 0.2
    if not (moved and movement.end_picture is not None and movement.end_scene):
        return np.nan
    if min(scene.clearance_mm[cell_of(rest.at_mm)] for scene in (movement.scene, movement.end_scene)) < radius_mm:
        return np.nan
    return difference(*(crop(picture, rest.at_mm, radius_mm) for picture in (movement.end_picture, movement.picture)))


def kind_features(piece: Features, kind: int) -> Features:
    """The features for the chance that a piece is of this kind."""
    rivals = [piece[f"unlike_{other}"] for other in range(4) if other != kind]
    kept = ("size", "grey", "by_pixels", "best_sureness", "clear_looks", "lightness", "to_centre", "widest_gap_mm")
    as_striker = 1 if kind == STRIKER else -1
    return {
        "kind": kind,
        "log_odds": piece[f"log_{kind}"] - np.log1p(1e-4 - np.exp(piece[f"log_{kind}"])),
        "unlike": piece[f"unlike_{kind}"],
        "more_unlike": piece[f"unlike_{kind}"] - min((it for it in rivals if not np.isnan(it)), default=np.nan),
        "came_as": piece[f"came_as_{kind}"],
        "shade_fits": {WHITE: piece["lightness"], BLACK: 1 - piece["lightness"]}.get(kind, np.nan),
        "size_fits": (piece["size"] - 1.12) * as_striker,
        "lead_fits": piece["striker_lead"] * as_striker,
        "stay_fits": -piece["lay_through_mm"] * as_striker,
        "start_fits": -piece["set_off_gap_mm"] * as_striker if piece["set_off_from_rest"] else np.nan,
        **{name: piece[name] for name in kept},
    }


def unseen_features(
    movement: Movement, tracker: Tracker, rests: Sequence[Rest], ends: Sequence[Flight] | None, earlier: Picture | None
) -> list[Features]:
    """The features for the chance that a piece lies on the bed undetected, for each kind.

    `ends` are the flights that were lost; with None, it is the bed before the movement. `earlier` is the picture that
    this bed is compared with.
    """
    after, ends, radius_mm = ends is not None, ends or (), tracker.set_appearance.coin_radius_mm
    scene, picture = movement.scene, movement.picture
    if after and movement.end_scene and movement.end_picture is not None:
        scene, picture = movement.end_scene, movement.end_picture
    time_s, bed = movement.sliding_s if after else movement.flick_s - 1, scene.layout.past_cushion_mm(CELLS_MM) < -8
    places_mm = as_points([rest.at_mm for rest in rests if rest.belief > 0.3])
    apart = np.abs((places_mm @ (1, 1j))[:, None] - places_mm @ (1, 1j)) / radius_mm
    shared: dict[str, Any] = {
        "after": after,
        "hidden_cells": np.count_nonzero(bed & (tracker.clear_s < time_s)),
        "covered_cells": np.count_nonzero(bed & (scene.clearance_mm < 10)),
        "crowded": np.count_nonzero((apart < 3).sum(axis=1) > 3),
        "pieces": len(places_mm),
        "lost": sum(len(end.steps) > 2 for end in ends),
        "grey": scene.grey,
    }
    if earlier is not None:
        clear = (np.minimum(scene.clearance_mm, movement.scene.clearance_mm) > 45) & bed
        known_mm = [rest.at_mm for rest in (*tracker.resting, *tracker.ended_rests[-60:]) if rest.gone_s > time_s - 8]
        change, at_mm = unexplained_change(picture, earlier, clear, known_mm, radius_mm)
        shared |= {"change": change, "change_to_centre": hypot(*at_mm) / radius_mm}
    return [shared | _lost_features(kind, ends, tracker, movement) for kind in range(4)]


def _lost_features(kind: int, ends: Sequence[Flight], tracker: Tracker, movement: Movement) -> dict[str, float]:
    """The features of the last flight of this kind that was lost, and not picked up again."""
    features = {"kind": kind, "usual_sureness": tracker.set_appearance.confidence[kind], "striker": kind == STRIKER}
    alike = [end for end in ends if end.pooled.chances[kind] > 0.3 and (len(end.steps) > 2 or end.left)]
    if last := max(alike, key=lambda end: (not end.leapt_on, end.steps[-1].time_s), default=None):
        step = last.steps[-1]
        features |= {
            "speed": last.speed,
            "gap_mm": step.gap_mm,
            "at_hand": last.hidden,
            "leapt_on": last.leapt_on,
            "sureness": np.mean([step.confidence for step in last.steps[-3:]]),
            "to_pocket_mm": nearest_pocket(step.at_mm)[1],
            "to_centre_mm": hypot(*step.at_mm),
            "before_rest_s": movement.sliding_s - step.time_s,
            "still_hidden": tracker.clear_s[cell_of(step.at_mm)] < step.time_s + 0.1,
        }
    return features


def _clipped(value: float, least: float, most: float) -> float:
    return least if value < least else min(value, most)
