"""Scores simulator films whose pockets are hidden: with no sensors, with sound ones, and with faulty ones."""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from carromcam.pipeline import Pipeline
from carromcam.process import use_one_thread
from carromcam.umpire import Umpire
from hardware.frame import Frame
from hardware.media.video import Video
from scoring.match import Match
from simulator.beams import beams_of
from simulator.grading import grade_strokes
from simulator.play.film import Film
from simulator.play.script import Script
from simulator.trials import truth_of
from vision.geometry import POCKET_NAMES

SENSORS = ("none", "sound", "faulty")
_HIDDEN = ("hand hides the drop", "hand hides the striker's drop", "hand hides the drop", "hand hides a near miss")
STROKES = ("", "", *_HIDDEN, "", "jump over a corner", *_HIDDEN, "pockets emptied", "", *_HIDDEN)


def measure(frames: Iterable[Frame], truth: dict[str, Any], seed: int) -> dict[str, Counter[str]]:
    """The wiring is known from the start, as it is from a table's second evening on."""
    pipelines = {name: Pipeline(Umpire(Match.start)) for name in SENSORS}
    waiting = {name: beams_of(truth, seed, faulty=name == "faulty")[0][::-1] for name in SENSORS[1:]}
    for name in waiting:
        pipelines[name].watcher.beams.pockets.update(zip(beams_of(truth, seed)[1], POCKET_NAMES, strict=True))
    for frame in frames:
        for name, pipeline in pipelines.items():
            while waiting.get(name) and waiting[name][-1].time_s + waiting[name][-1].blocked_s < frame.time_s:
                pipeline.feel(waiting[name].pop())
            pipeline.update(frame)
    results = {}
    for name, pipeline in pipelines.items():
        pipeline.finish()
        assert pipeline.umpire.match, "no stroke was seen"
        results[name], faults = grade_strokes(truth, pipeline.umpire.match.sheet.to_json())
        print("".join(f"{seed}, {name}: {fault}\n" for fault in faults), end="", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(510, 513))
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"), help="films are rendered once, into it")
    args = parser.parse_args()
    use_one_thread()
    totals = {name: Counter[str]() for name in SENSORS}
    args.folder.mkdir(parents=True, exist_ok=True)
    for seed in args.seeds:
        path = args.folder / f"hidden-{seed}.mp4"
        if not path.with_suffix(".json").exists():
            Film(Script(seed, STROKES, frozenset({"deep pockets"}), (640, 480), 20, preset="superfast")).write(path)
        with Video(path) as video:
            for name, counts in measure(video, truth_of(path), seed).items():
                totals[name] += counts
    for name, counts in totals.items():
        shown = ("strokes", "doubtful or wrong", "wrong and unmarked", "phantom")
        print(f"{name}: " + ", ".join(f"{count} {counts[count]}" for count in shown))


if __name__ == "__main__":
    main()
