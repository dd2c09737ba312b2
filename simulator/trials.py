"""Seeded films with every habit and hardship in them, on which the evidence is fitted and the product is measured."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from simulator.film.camera import CAMERA_HARDSHIPS
from simulator.film.film import SET_UP_HARDSHIPS, Film
from simulator.play.game import HARDSHIPS
from simulator.play.goals import BLIND_GOALS
from simulator.play.habits import HABITS
from simulator.play.script import Script

STROKES_PER_FILM = 20
_SEEDS_PER_TRIAL = 1000
_FORMATS = [((854, 480), 30), ((640, 480), 30), ((854, 480), 15), ((640, 480), 25), ((960, 540), 25), ((640, 480), 20)]
_FORMATS += [((640, 480), 30)]
_COSTLY_FORMATS = {30: ((1280, 720), 30), 31: ((640, 480), 60)}  # By film.
_RARE = [*["coin jumps", "striker jumps", "striker pocketed"] * 3, "jump over a corner", "short", "short", "late drop"]
_RARE += ["no contact", "three pieces", "hangs on the lip", "rolls on edge", "hand hides the drop", *BLIND_GOALS]


def match_script(seed: int, number: int) -> Script:
    """Whole boards, with several habits at once and a hardship in one stroke of four. One in 24 is a whole match."""
    rng = np.random.default_rng([seed, number, 1])
    habits = frozenset(habit for habit in HABITS if rng.random() < 0.45)
    rules, boards = ("club", "icf", "home")[number % 3], 8 if number % 24 == 6 else 1 + (number % 4 == 1)
    strokes = [str(name) if rng.random() < 0.25 else "" for name in rng.choice(HARDSHIPS, 40 * boards)]
    rooms = [
        *rng.choice([*SET_UP_HARDSHIPS, "tripod", "tripod"], 2),
        *(c for c in CAMERA_HARDSHIPS if rng.random() < 0.2),
    ]
    size_px, fps = _COSTLY_FORMATS.get(number) or _FORMATS[number % len(_FORMATS)]
    return Script(
        seed=seed * _SEEDS_PER_TRIAL + _SEEDS_PER_TRIAL // 4 + number,
        strokes=(("", "", "rosette nudged", "no contact")[number // 3 % 4], *strokes),
        set_up=frozenset(map(str, rooms)),
        size_px=size_px,
        fps=fps,
        rules=rules,
        doubles=number % 5 == 3,
        skill=rng.uniform(0.55, 0.9),
        preset="superfast" if number % 4 == 2 else "ultrafast",
        boards=boards,
        habits=habits,
    )


def drill_script(seed: int, number: int) -> Script:
    """Twelve strokes of the kinds that whole boards have too few of to fit a model to."""
    rng, usual = np.random.default_rng([seed, number, 2]), match_script(seed, number)
    strokes = ("no contact", "short", "")[number % 3 :] + tuple(map(str, rng.choice(_RARE, 11)))
    habits = usual.habits - {"warming up", "powder wiped", "coins fiddled with"}
    return replace(
        usual, seed=usual.seed + _SEEDS_PER_TRIAL // 2, strokes=strokes, rules="club", boards=0, habits=habits
    )


def fitting_scripts() -> list[Script]:
    """The films that the evidence is fitted to. No figure may be taken on their seeds."""
    films = {11: 30, 14: 37, 15: 37, 16: 37, 17: 37}
    matches = [match_script(seed, number) for seed, count in films.items() for number in range(count)]
    return matches + [drill_script(11, number) for number in range(33)]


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


def kinds_script(seed: int, number: int) -> Script:
    """Ordinary play in which rebounds, doubles and back shots are common. One film in four is from a tripod."""
    rng = np.random.default_rng([seed, number, 3])
    return Script(
        seed=seed * _SEEDS_PER_TRIAL + 900 + number,
        strokes=("", *map(str, rng.choice(["", "", "", "", "rebound", "double"], STROKES_PER_FILM))),
        set_up=frozenset(["tripod"] * (number % 4 == 3)),
        doubles=number % 3 == 2,
        skill=0.5,
        preset="ultrafast",
        habits=frozenset({"back shot"}),
    )


def trial_film(folder: Path, script: Script) -> Path:
    """The film's video. It is rendered only once; its truth is written last, so a stopped run leaves no half."""
    video = folder / f"trial-{script.seed}.mp4"
    if not video.with_suffix(".json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        Film(script).write(video)
    return video


def truth_of(video: Path) -> dict[str, Any]:
    """The truth that lies beside a video."""
    truth: dict[str, Any] = json.loads(video.with_suffix(".json").read_text())
    return truth
