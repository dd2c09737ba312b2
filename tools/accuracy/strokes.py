"""Scores seeded simulator films with every habit and hardship, or from a tripod, and prints how the product did.

Films are rendered and observed once, into the folder, so a second run takes seconds for each.
"""

import argparse
import os
from collections import Counter
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from carromcam.system.process import use_one_thread
from simulator.grading import grade_strokes
from simulator.observed import observations_of, refereed
from simulator.play.script import Script
from simulator.trials import match_script, trial_film, tripod_script, truth_of

TOTALS = (
    ("strokes", "right", "missed", "phantom", "silent", "doubtful"),
    ("sure", "sure and right", "drops", "drops right"),
    ("boards", "boards right", "films", "final states right"),
)


def trial(folder: Path, script: Script) -> Counter[str]:
    use_one_thread()
    video = trial_film(folder, script)
    truth = truth_of(video)
    counts, faults = grade_strokes(truth, refereed(observations_of(video), truth).to_json())
    print("".join(f"{video.stem} {truth['set_up']} {fault}\n" for fault in faults), end="", flush=True)
    return counts


def report(counts: Counter[str]) -> None:
    print("\n| Habit or hardship | Strokes | Right |\n|---|---|---|")
    for name in sorted(key.removeprefix("with ") for key in counts if key.startswith("with ")):
        print(f"| {name} | {counts[f'with {name}']} | {counts[f'right with {name}']} |")
    print("\n| Event | True | Precision | Recall |\n|---|---|---|---|")
    for name in sorted(key.removeprefix("true ") for key in counts if key.startswith("true ")):
        true, said, found = (counts[f"{label} {name}"] for label in ("true", "said", "found"))
        print(f"| {name} | {true} | {found / max(said, 1):.1%} | {found / true:.1%} |")
    print()
    for names in TOTALS:
        print(", ".join(f"{name} {counts[name]}" for name in names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=12, help="the evidence was fitted to seed 11")
    parser.add_argument("--films", type=int, default=37, help="a film has some 34 strokes")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"))
    parser.add_argument("--tripod", action="store_true", help="ordinary play, seen from 45 to 60 degrees")
    args = parser.parse_args()
    scripts = [(tripod_script if args.tripod else match_script)(args.seed, number) for number in range(args.films)]
    with get_context("spawn").Pool(args.workers) as pool:
        report(sum(pool.imap(partial(trial, args.folder), scripts), Counter()))


if __name__ == "__main__":
    main()
