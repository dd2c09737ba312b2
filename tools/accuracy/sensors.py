"""Scores simulator films whose pockets are hidden: with no sensors, with sound ones, and with faulty ones."""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from carromcam.system.process import use_one_thread
from carromcam.vision.observation import Observation
from simulator.beams import beams_of
from simulator.film.film import Film
from simulator.grading import grade_strokes
from simulator.observed import observations_of, refereed
from simulator.play.script import Script
from simulator.trials import truth_of
from tools.accuracy.figures import print_table

SENSORS = {
    "none": "None",
    "sound": "All working",
    "faulty": "One dead, one chattering, one that dies half-way, one false now and then",
}
_HIDDEN = ("hand hides the drop", "hand hides the striker's drop", "hand hides the drop", "hand hides a near miss")
STROKES = ("", "", *_HIDDEN, "", "jump over a corner", *_HIDDEN, "pockets emptied", "", *_HIDDEN)


def measure(observations: list[Observation], truth: dict[str, Any], seed: int) -> dict[str, Counter[str]]:
    """Grade one film with each set of sensors. Their wiring is known, as it is from a table's second evening on."""
    results = {}
    for name in SENSORS:
        wired = ((), ()) if name == "none" else beams_of(truth, seed, faulty=name == "faulty")
        results[name], faults = grade_strokes(truth, refereed(observations, truth, *wired).to_json())
        print("".join(f"{seed}, {name}: {fault}\n" for fault in faults), end="", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(510, 519))
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"), help="films are rendered once, into it")
    args = parser.parse_args()
    use_one_thread()
    totals = {name: Counter[str]() for name in SENSORS}
    args.folder.mkdir(parents=True, exist_ok=True)
    for seed in args.seeds:
        path = args.folder / f"hidden-{seed}.mp4"
        if not path.with_suffix(".json").exists():
            Film(Script(seed, STROKES, frozenset({"deep pockets"}), (640, 480), 20, preset="superfast")).write(path)
        for name, counts in measure(observations_of(path), truth_of(path), seed).items():
            totals[name] += counts
    rows = [
        (SENSORS[name], it["doubtful or wrong"], it["strokes"] - it["right"], it["silent"], it["phantom"])
        for name, it in totals.items()
    ]
    doubtful = f"Doubtful or wrong, of {totals['none']['strokes']:,}"
    print_table(("Sensors", doubtful, "Wrong", "Silent errors", "Phantoms"), rows)


if __name__ == "__main__":
    main()
