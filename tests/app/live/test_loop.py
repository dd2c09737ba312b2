import gc
import weakref

import numpy as np

from carromcam.hardware.frame import Frame
from carromcam.live.hosting import TableOptions, hosting
from carromcam.live.loop import ScoringLoop
from carromcam.live.rig.rig import Rig
from carromcam.system.process import TRIM_EVERY_S


class Ring:
    """An object that refers to itself, as a track does once it has been lost from view."""

    def __init__(self):
        self.own = self


def test_old_rubbish_is_freed_during_play(tmp_path, monkeypatch, request):
    request.addfinalizer(gc.unfreeze)
    frames = (Frame.from_bgr(time_s, np.zeros((48, 64, 3), np.uint8)) for time_s in (1, TRIM_EVERY_S + 1))
    rig = Rig(tmp_path, "none")
    monkeypatch.setattr(rig, "next_frame", lambda _: next(frames))
    with hosting(TableOptions(tmp_path, 0, open_browser=False), lambda _: rig) as (tables, _):
        loop, ring = ScoringLoop(rig, tables.live[1]), Ring()
        loop.step()
        gc.collect()  # It is now of the oldest generation.
        watched = weakref.ref(ring)
        del ring
        loop.step()
    assert watched() is None
