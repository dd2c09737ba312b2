"""What pocket sensors would report of a film: sound ones, and ones with the usual faults."""

from typing import Any

import numpy as np

from carromcam.hardware.beam import Beam


def beams_of(truth: dict[str, Any], seed: int, *, faulty: bool = False) -> tuple[list[Beam], list[int]]:
    """The beams in order of time, and the input that each pocket is wired to.

    Faulty, one beam is dead, one chatters, one dies half-way, and one is false now and then.
    """
    rng = np.random.default_rng(seed)
    inputs, lag_s, end_s = rng.permutation(4).tolist(), rng.uniform(0.05, 0.5), truth["strokes"][-1]["rest"]
    beams = [Beam(inputs[pocket], time_s - lag_s, blocked_s) for time_s, pocket, blocked_s in truth["beams"]]
    if faulty:
        beams = [beam for beam in beams if beam.number != 0 and (beam.number != 2 or beam.time_s < end_s / 2)]
        for number, every_s in ((1, 0.7), (3, 15.0)):
            beams += [Beam(number, time_s, 0.01) for time_s in rng.uniform(0, end_s, int(end_s / every_s)).tolist()]
    return sorted(beams, key=lambda beam: beam.time_s), inputs
