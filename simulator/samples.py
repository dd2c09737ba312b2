"""`python -m simulator.samples`: film the videos in `sample_videos/`, each with its truth."""

import sys
from dataclasses import replace

from carromcam.sample_videos import SAMPLES
from simulator.film.film import Film
from simulator.play.script import Script

_KEPT = Script(0, size_px=(960, 720), quality=27, preset="medium", plain=True)
SCRIPTS = {
    "whole-board": replace(_KEPT, seed=6, skill=0.9, boards=1),
    "fouls": replace(
        _KEPT,
        seed=1,
        strokes=("no contact", "", "", "striker pocketed", "short", "", "off the base line", "out of turn"),
    ),
    "jumps": replace(_KEPT, seed=3, strokes=("", "coin jumps", "", "striker jumps", "arm on the bed"), rules="icf"),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SCRIPTS:
        Film(SCRIPTS[name]).write(SAMPLES / f"{name}.mp4")
