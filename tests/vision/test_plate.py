"""The picture of the bare bed vetoes print, and nothing else."""

import cv2
import numpy as np

from vision.change import CELLS
from vision.cover import Cover
from vision.geometry import VIEW_PX, VIEW_PX_PER_MM
from vision.plate import Plate
from vision.sightings import Sightings

NO_HANDS = Cover(np.full((CELLS, CELLS), -9, np.float32))
AT_THE_CENTRE = Sightings.of_blob(np.zeros(2), 15.5, 0.55)


def bed_with_a_disc(bgr):
    return cv2.circle(np.full((VIEW_PX, VIEW_PX, 3), (120, 170, 200), np.uint8), (224, 224), 9, bgr, -1)


def test_a_coin_put_on_a_printed_spot_is_not_taken_for_the_print():
    plate, spot, coin = Plate(), bed_with_a_disc((40, 40, 190)), bed_with_a_disc((30, 30, 30))
    plate.learn(spot, NO_HANDS, [], 15.5)
    assert len(plate.weigh(AT_THE_CENTRE, spot, NO_HANDS, 15.5)) == 0
    assert len(plate.weigh(AT_THE_CENTRE, coin, NO_HANDS, 15.5)) == 1


def test_a_small_boards_large_coin_is_not_taken_for_a_change_of_light():
    plate, bed = Plate(), np.full((VIEW_PX, VIEW_PX, 3), (120, 170, 200), np.uint8)
    plate.learn(bed, NO_HANDS, [], 31)
    coin = cv2.circle(bed.copy(), (224, 224), round(31 * VIEW_PX_PER_MM), (30, 30, 30), -1)
    assert len(plate.weigh(Sightings.of_blob(np.zeros(2), 31, 0.55), coin, NO_HANDS, 31)) == 1
