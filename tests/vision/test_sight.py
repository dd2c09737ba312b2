import numpy as np

from vision.geometry import pose_from_pockets
from vision.sight import Hidden, as_displayed, pockets_out_of_view, sight_warnings

CUT_ON_THE_LEFT = np.array([[-10, 20], [300, 20], [300, 320], [5, 320]])


def test_a_pocket_is_named_as_it_is_displayed_though_the_picture_has_turned():
    turned = pose_from_pockets(np.roll(CUT_ON_THE_LEFT, 1, axis=0))
    hidden = pockets_out_of_view(turned, (400, 400, 3))
    assert (hidden, as_displayed(hidden, turned)) == ({"top-right": Hidden.OUTSIDE}, {"top-left": Hidden.OUTSIDE})


def test_each_reason_has_its_sentence():
    hidden = {"top-left": Hidden.COVERED, "bottom-right": Hidden.BEHIND_FRAME, "bottom-left": Hidden.BEHIND_FRAME}
    assert [warning.partition(":")[0] for warning in sight_warnings(hidden)] == [
        "The bottom-right and bottom-left pockets are behind the frame",
        "The top-left pocket is covered",
    ]
