"""Which pockets the camera cannot see, why, and what a person can do about it."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

import numpy as np

from carromcam.vision.arrays import Homography
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.layout import FRAME_HEIGHT_MM, POCKET_RADIUS_MM, Marks, corner_confidence
from carromcam.vision.detection.occlusion import Occlusion
from carromcam.vision.geometry import POCKET_MM, POCKET_NAMES, POCKETS_MM, clockwise, project

MOSTLY_HIDDEN = 0.75
_POCKET_POINTS_MM = (
    POCKET_RADIUS_MM / 5 * np.array([(x, y) for x in range(-5, 6) for y in range(-5, 6) if x * x + y * y < 25])
)


class HiddenReason(StrEnum):
    """A reason why a pocket is out of view, in the words that a notice uses."""

    OUTSIDE = "outside the picture"
    BEHIND_FRAME = "behind the frame"
    OCCLUDED = "covered"


ADVICE = {
    HiddenReason.OUTSIDE: "move the camera back, or turn it, until the whole wooden frame is in the picture",
    HiddenReason.BEHIND_FRAME: "a higher camera sees more of what drops there",
    HiddenReason.OCCLUDED: "take away what is in the way, or move the camera",
}


def pockets_out_of_view(
    pose: Homography, picture_shape: tuple[int, ...], occluded: Collection[str] = ()
) -> dict[str, HiddenReason]:
    """Each pocket that cannot be seen, with the reason. They have the pose's names, in the order of POCKET_NAMES."""
    reasons = dict.fromkeys(occluded, HiddenReason.OCCLUDED)
    reasons |= dict.fromkeys(_behind_frame(pose), HiddenReason.BEHIND_FRAME)
    reasons |= dict.fromkeys(pockets_outside(pose, picture_shape), HiddenReason.OUTSIDE)
    return {name: reasons[name] for name in POCKET_NAMES if name in reasons}


def occluded_pockets(occlusion: Occlusion) -> frozenset[str]:
    """The pockets that a hand or a thing lies over."""
    return frozenset(name for name, at in zip(POCKET_NAMES, POCKETS_MM, strict=True) if not occlusion.clearance_mm(at))


def unseen_pockets(pockets: Marks) -> frozenset[str]:
    """The pockets that the net did not detect.

    A board's pockets are of one size, so a dark thing far larger than the clearest of them only lies over one.
    """
    alike = pockets.radius_mm < 1.6 * pockets.radius_mm[np.argsort(pockets.confidence)[-1:]].sum()
    corners = corner_confidence(pockets._replace(confidence=pockets.confidence * alike))
    return frozenset(name for name, confidence in zip(POCKET_NAMES, corners, strict=True) if not confidence)


def _behind_frame(pose: Homography) -> list[str]:
    """The pockets that the frame mostly hides from the camera, if both are of regulation size.

    A tripod nearly always sees a part of each, which is enough.
    """
    on_frame_mm = CameraPosition.of(pose).under_mm(POCKETS_MM[:, None] + _POCKET_POINTS_MM, FRAME_HEIGHT_MM)
    hidden = (np.abs(on_frame_mm).max(axis=2) > POCKET_MM + POCKET_RADIUS_MM).mean(axis=1)
    return [name for name, share in zip(POCKET_NAMES, hidden, strict=True) if share > MOSTLY_HIDDEN]


def pockets_outside(pose: Homography, picture_shape: tuple[int, ...], beyond_mm: float = 0.0) -> list[str]:
    """The pockets whose centres, or the points `beyond_mm` further out along both axes, are outside the picture."""
    corners_px = project(pose, POCKETS_MM * (1 + beyond_mm / POCKET_MM))
    outside = (corners_px < 0) | (corners_px > picture_shape[1::-1])
    return [name for name, out in zip(POCKET_NAMES, outside, strict=True) if out.any()]


def as_displayed(hidden: Mapping[str, HiddenReason], pose: Homography) -> dict[str, HiddenReason]:
    """Name the pockets as a person would. That differs from the pose's names once the picture has turned."""
    pockets_px = project(pose, POCKETS_MM)
    own = (POCKET_NAMES[int(np.hypot(*(pockets_px - at_px).T).argmin())] for at_px in clockwise(pockets_px))
    return {shown: hidden[name] for shown, name in zip(POCKET_NAMES, own, strict=True) if name in hidden}


def hidden_pocket_warnings(hidden: Mapping[str, HiddenReason]) -> list[str]:
    """A sentence for each reason, with its advice."""
    by_reason = {reason: [name for name in hidden if hidden[name] is reason] for reason in HiddenReason}
    return [f"{pockets_are(names)} {reason}: {ADVICE[reason]}." for reason, names in by_reason.items() if names]


def pockets_are(names: Sequence[str]) -> str:
    """The start of a sentence about these pockets, such as "The top-left pocket is"."""
    *others, last = names
    return f"The {', '.join(others)} and {last} pockets are" if others else f"The {last} pocket is"
