"""Each film's observations, saved once, so that everything after them is fitted and graded in seconds.

Delete the folder's `.observed` files after a change to the nets or to `vision.observing.observer`.
"""

import pickle
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from carromcam.hardware.beam import Beam
from carromcam.hardware.video.reader import Video
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.vision.geometry import POCKET_NAMES
from carromcam.vision.observation import Observation
from carromcam.vision.observing.observer import Observer


def observations_of(video: Path) -> list[Observation]:
    """A video's observations, from the file beside it if they have been saved."""
    saved = video.with_suffix(".observed")
    if not saved.exists():
        observer, draft = Observer(), saved.with_suffix(".draft")
        with Video(video) as frames:
            draft.write_bytes(pickle.dumps([observer.observe(frame) for frame in frames]))
        draft.rename(saved)
    observations: list[Observation] = pickle.loads(saved.read_bytes())
    return observations


def refereed(
    observations: Iterable[Observation], truth: dict[str, Any], beams: Iterable[Beam] = (), inputs: Iterable[int] = ()
) -> Sheet:
    """The sheet that `analyse` would give. `inputs` are the beams' numbers, in the order of the pockets."""
    set_up, waiting = SetUp(RULE_SETS[truth["rules"]], truth["players"] == 4), deque(beams)
    pipeline = Pipeline(Referee(set_up, patient=True), patient=True)
    pipeline.watcher.episodes.beams.pockets.update(zip(inputs, POCKET_NAMES, strict=False))
    for observation in observations:
        while waiting and waiting[0].time_s + waiting[0].blocked_s < observation.frame_s:
            pipeline.add_beam(waiting.popleft())
        pipeline.update(observation)
    pipeline.finish()
    return pipeline.referee.match.sheet if pipeline.referee.match else Sheet(set_up)
