"""The pose must follow the camera, and nothing else."""

import cv2
import numpy as np
import pytest

from carromcam.hardware.frame import Frame
from carromcam.vision.board.landmark_move import NO_MOVE, Landmarks, plainest_move
from carromcam.vision.board.stabiliser import Stabiliser
from carromcam.vision.detection.nets import PIECE_NET, Net
from carromcam.vision.geometry import POCKETS_MM, pose_from_pockets, poses_apart_mm, project, shift
from carromcam.vision.observing.flat_view import FlatView
from carromcam.vision.observing.orientation import Orientation
from simulator.draw.randomness import turn

POSE = pose_from_pockets([(190, 90), (450, 90), (520, 400), (120, 400)])
CORNERS_PX = np.array([(20.0, 20), (204, 20), (204, 204), (20, 204)])


def worn_board(rng, pose=POSE, noise=4):
    """A dim, grey picture of a bed with no print: only its pockets, and a few coins in the middle."""
    picture = np.full((480, 640), 25, np.uint8)

    def fill(outline_mm, level):
        cv2.fillPoly(picture, [(project(pose, outline_mm) * 16).round().astype(np.int32)], level, cv2.LINE_AA, 4)

    fill(POCKETS_MM * 1.07, 80)
    ring = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24)])
    for at_mm in POCKETS_MM:
        fill(at_mm + 22 * ring, 20)
    for at_mm in ring[::4] * 70:
        fill(at_mm + 15 * ring, 30)
    return (picture + rng.normal(0, noise, picture.shape)).clip(0, 255).astype(np.uint8)


def test_noise_does_not_move_a_worn_board():
    rng = np.random.default_rng(1)
    stabiliser = Stabiliser(POSE, worn_board(rng))
    for _ in range(40):
        stabiliser.follow(stabiliser.thumbnail_of(worn_board(rng)))
        assert stabiliser.inlier_share > 0
        assert poses_apart_mm(POSE, stabiliser.pose) < 0.5


@pytest.mark.parametrize(
    "moved",
    [shift(7, -5) @ turn(0.01) @ POSE, POSE @ shift(12, 15) @ turn(0.02), POSE @ np.diag([1.02, 0.99, 1])],
    ids=["the camera is knocked", "the board is slid", "the camera is raised"],
)
def test_a_worn_board_is_followed(moved):
    rng = np.random.default_rng(2)
    stabiliser = Stabiliser(POSE, worn_board(rng))
    for _ in range(4):
        stabiliser.follow(stabiliser.thumbnail_of(worn_board(rng, moved)))
    assert poses_apart_mm(moved, stabiliser.pose) < 3


def test_a_hand_does_not_bend_a_board_whose_other_landmarks_lie_along_one_side():
    was = np.array([*((x, 200.0) for x in range(20, 200, 20)), (30, 30), (45, 40)])
    now = was + np.outer(was[:, 1] < 100, (6, 4))
    assert plainest_move(Landmarks(was, now, np.ones(len(was))), np.eye(3), CORNERS_PX) is NO_MOVE


@pytest.mark.parametrize("knocked", [False, True])
def test_a_board_that_is_searched_for_again_takes_the_new_pose_only_if_it_has_moved(knocked):
    rng, orientation, found = np.random.default_rng(3), Orientation(), POSE @ shift(40, 0)
    first, later = (
        Frame.from_bgr(0, cv2.cvtColor(worn_board(rng, pose), cv2.COLOR_GRAY2BGR))
        for pose in (POSE, found if knocked else POSE)
    )
    orientation.watch(first, FlatView(Net(PIECE_NET), POSE, first))
    assert poses_apart_mm(orientation.same_way_round(found, POSE, later).pose, found if knocked else POSE) < 0.1
