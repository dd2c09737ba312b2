"""What passes over the frame, in plain drawn pictures."""

import cv2
import numpy as np
import pytest

from carromcam.hardware.frame import Frame
from carromcam.vision.geometry import square_view
from carromcam.vision.observing.edge_watcher import EdgeWatcher

POSE = square_view(620, 0.5)
CUSHION_MM = 369


def flashes(draw):
    edges, found = EdgeWatcher(), []
    for number in range(20):
        picture = np.full((620, 620, 3), (90, 120, 150), np.uint8)
        draw(picture, 400 + 25 * (number - 5))
        edges.look(Frame.from_bgr(number / 30, picture), POSE)
        found += edges.flashes(CUSHION_MM, 15.5)
    return found


@pytest.mark.parametrize("colour", [(20, 20, 20), (60, 70, 250)], ids=["black", "as bright as the frame"])
def test_a_coin_that_flies_out_flashes_along_its_course(colour):
    found = flashes(lambda picture, x: cv2.circle(picture, (x, 310), 8, colour, -1))
    assert len(found) >= 3
    assert all(flash.x_mm > CUSHION_MM and abs(flash.y_mm) < 12 for flash in found)


def test_an_arm_that_withdraws_does_not():
    def arm(picture, x):
        cv2.line(picture, (x, 310), (x + 50, 310), (200, 210, 240), 8)
        cv2.line(picture, (x + 60, 310), (x + 400, 310), (200, 210, 240), 44)

    assert flashes(arm) == []
