import cv2
import numpy as np

from carromcam.vision.detection.detections import BLACK, STRIKER, WHITE, Detections
from carromcam.vision.detection.nets import SET_NET, Net
from carromcam.vision.detection.occlusion import CELLS_MM, Occlusion
from carromcam.vision.detection.set_kinds import judge_as_a_set
from carromcam.vision.geometry import VIEW, VIEW_PX, VIEW_PX_PER_MM, project

PLACES_MM = np.array([(0, 0), (-250, -200), (250, -200), (-250, 200), (250, 200), (0, 270), (0, -270)], float)
LEANS = {WHITE: (0.7, 0.2, 0.05, 0.05), BLACK: (0.2, 0.7, 0.05, 0.05), STRIKER: (0.2, 0.05, 0.05, 0.7)}


def judged(shades, said, radius_mm):
    """The kinds of grey discs under a lamp that lights the centre four times as brightly as the corners."""
    view, radius_mm = np.full((VIEW_PX, VIEW_PX, 3), 0.6), np.array(radius_mm, float)
    for at_px, shade, radius in zip(project(VIEW, PLACES_MM), shades, radius_mm, strict=True):
        cv2.circle(view, at_px.round().astype(int).tolist(), round(radius * VIEW_PX_PER_MM), (shade,) * 3, -1)
    light = 70 + 280 * np.exp(-(CELLS_MM**2).sum(axis=2) / 150**2)
    view = (view * cv2.resize(light, (VIEW_PX, VIEW_PX))[..., None]).astype(np.uint8)
    found = Detections(PLACES_MM, radius_mm, np.full(7, 0.85), np.log([LEANS[kind] for kind in said]))
    return (
        judge_as_a_set(Net(SET_NET), found, view, Occlusion(np.full(light.shape, -9))).kind_logs.argmax(axis=1).tolist()
    )


def test_a_black_coin_in_the_lamps_hot_spot_is_black_though_brighter_than_the_white_ones():
    shades, others = [0.22, 0.8, 0.8, 0.8, 0.15, 0.15, 0.15], [WHITE] * 3 + [BLACK] * 3
    assert judged(shades, [WHITE, *others], [15.5] * 7) == [BLACK, *others]


def test_coins_of_one_colour_are_not_split_into_two():
    assert judged([0.7, 0.8, 0.82, 0.75, 0.8, 0.78, 0.72], [WHITE] * 7, [15.5] * 7) == [WHITE] * 7


def test_only_what_is_large_beside_this_sets_coins_is_the_striker():
    said = [WHITE, STRIKER, STRIKER, STRIKER, BLACK, BLACK, BLACK]
    assert judged([0.7] * 4 + [0.15] * 3, said, [32] + [25] * 6) == [STRIKER] + [WHITE] * 3 + [BLACK] * 3
