"""Seeded films with every hardship in them, on which the product is measured."""

import json
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from simulator.play.film import SET_UP_HARDSHIPS, Film
from simulator.play.game import HARDSHIPS
from simulator.play.script import Script

STROKES_PER_FILM = 20
_SEEDS_PER_TRIAL = 1000
_FORMATS = [((854, 480), 30), ((640, 480), 30), ((854, 480), 15), ((640, 480), 25), ((960, 540), 25), ((640, 480), 20)]
_FORMATS += [((640, 480), 30)]
_DEAR_FORMATS = {1: ((1280, 720), 30), 4: ((640, 480), 60), 18: ((960, 720), 30), 29: ((3840, 2160), 15)}  # By film.


def trial_script(seed: int, number: int) -> Script:
    """Two strokes in three have a hardship, dealt in turn so that each comes up about as often; so do the rooms."""
    rng = np.random.default_rng([seed, number])
    hard = STROKES_PER_FILM * 2 // 3
    dealt = [*islice(cycle(HARDSHIPS), number * hard, (number + 1) * hard), *[""] * (STROKES_PER_FILM - hard - 1)]
    rooms = [SET_UP_HARDSHIPS[index % len(SET_UP_HARDSHIPS)] for index in (number, int(rng.integers(99)))]
    size_px, fps = _DEAR_FORMATS.get(number) or _FORMATS[number % len(_FORMATS)]
    return Script(
        seed=seed * _SEEDS_PER_TRIAL + number,
        strokes=(("", "rosette nudged", "no contact")[number % 3], *(str(name) for name in rng.permutation(dealt))),
        set_up=frozenset(rooms),
        size_px=size_px,
        fps=fps,
        rules="club" if "short" in dealt else ("club", "icf", "home")[int(rng.integers(3))],  # No short shows in icf.
        doubles=number % 4 == 3,
        preset="superfast",
    )


def tripod_script(seed: int, number: int) -> Script:
    """Ordinary play, filmed from a tripod. One film in three has a lamp, and one in four is doubles."""
    return Script(
        seed=seed * _SEEDS_PER_TRIAL + _SEEDS_PER_TRIAL // 2 + number,
        strokes=("",) * STROKES_PER_FILM,
        set_up=frozenset(("tripod", "lamp")[: 1 + (number % 3 == 2)]),
        size_px=(960, 540),
        rules=("club", "icf", "home")[number // 2 % 3],
        doubles=number % 4 == 3,
        preset="superfast",
    )


def trial_film(folder: Path, script: Script) -> Path:
    """The film's video. It is rendered only once; its truth is written last, so a stopped run leaves no half."""
    video = folder / f"trial-{script.seed}.mp4"
    if not video.with_suffix(".json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        Film(script).write(video)
    return video


def truth_of(video: Path) -> dict[str, Any]:
    truth: dict[str, Any] = json.loads(video.with_suffix(".json").read_text())
    return truth
