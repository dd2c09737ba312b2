import numpy as np
import pytest

from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.hidden_pockets import (
    HiddenReason,
    as_displayed,
    hidden_pocket_warnings,
    pockets_out_of_view,
)
from carromcam.vision.geometry import pose_from_pockets
from simulator.draw.view import random_viewpoint

CUT_ON_THE_LEFT = np.array([[-10, 20], [300, 20], [300, 320], [5, 320]])


def test_a_pocket_is_named_as_it_is_displayed_though_the_picture_has_turned():
    turned = pose_from_pockets(np.roll(CUT_ON_THE_LEFT, 1, axis=0))
    hidden = pockets_out_of_view(turned, (400, 400, 3))
    assert (hidden, as_displayed(hidden, turned)) == (
        {"top-right": HiddenReason.OUTSIDE},
        {"top-left": HiddenReason.OUTSIDE},
    )


def test_each_reason_has_its_sentence():
    hidden = {
        "top-left": HiddenReason.OCCLUDED,
        "bottom-right": HiddenReason.BEHIND_FRAME,
        "bottom-left": HiddenReason.BEHIND_FRAME,
    }
    assert [warning.partition(":")[0] for warning in hidden_pocket_warnings(hidden)] == [
        "The bottom-right and bottom-left pockets are behind the frame",
        "The top-left pocket is covered",
    ]


@pytest.mark.parametrize(
    ("tilt", "bearing", "hidden"),
    [(20, 90, []), (48, 90, []), (68, 90, ["bottom-right", "bottom-left"]), (70, 50, ["bottom-right"])],
)
def test_a_low_camera_loses_the_near_pockets_behind_the_frame(tilt, bearing, hidden):
    view = random_viewpoint(np.random.default_rng(1), tilt, np.radians(bearing))
    pose = view.pose(0, 400, np.array([500, 500]), upright=True)
    found = pockets_out_of_view(pose, (1000, 1000))
    assert {name for name in found if name.startswith("bottom")} >= set(hidden)
    assert set(found.values()) == ({HiddenReason.BEHIND_FRAME} if hidden else set())
    assert "top-left" not in found


@pytest.mark.parametrize("tilt", [15, 45, 65])
def test_the_cameras_place_is_found_from_the_pose(tilt):
    view = random_viewpoint(np.random.default_rng(tilt), tilt)
    place = CameraPosition.of(view.pose(0.4, 500, np.array([640, 360])))
    assert place.degrees == pytest.approx(tilt, abs=1)
    assert place.foot_mm == pytest.approx(view.foot_mm, abs=25)
