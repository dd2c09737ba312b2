"""Scores seeded simulator films that have every hardship in them, or a low camera, and prints how the product did.

Films are rendered once, into the folder, so a stopped run goes on where it was.
"""

import argparse
import os
from collections import Counter
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import carromcam
from carromcam.process import use_one_thread
from simulator.grading import grade_strokes
from simulator.play.script import Script
from simulator.trials import trial_film, trial_script, tripod_script, truth_of


def trial(folder: Path, script: Script) -> Counter[str]:
    use_one_thread()
    video = trial_film(folder, script)
    truth = truth_of(video)
    counts, faults = grade_strokes(truth, carromcam.analyse(video, rules=truth["rules"], doubles=truth["players"] == 4))
    print("".join(f"{video.stem} {truth['set_up']} {fault}\n" for fault in faults), end="", flush=True)
    return counts


def report(counts: Counter[str]) -> None:
    print("\n| Hardship | Strokes | Right |\n|---|---|---|")
    for name in sorted(key.removeprefix("with ") for key in counts if key.startswith("with ")):
        print(f"| {name} | {counts[f'with {name}']} | {counts[f'right with {name}']} |")
    print("\n| Event | True | Precision | Recall |\n|---|---|---|---|")
    for name in sorted(key.removeprefix("true ") for key in counts if key.startswith("true ")):
        true, said, found = (counts[f"{label} {name}"] for label in ("true", "said", "found"))
        print(f"| {name} | {true} | {found / max(said, 1):.1%} | {found / true:.1%} |")
    totals = (
        "strokes",
        "right",
        "missed",
        "phantom",
        "wrong and unmarked",
        "doubtful",
        "drops",
        "drops right",
        "films",
    )
    print("\n" + ", ".join(f"{name} {counts[name]}" for name in (*totals, "final states right")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=6, help="the tracker was tuned on seeds 1 to 5")
    parser.add_argument("--films", type=int, default=30, help="of 20 strokes each")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"))
    parser.add_argument("--tripod", action="store_true", help="ordinary play, seen from 45 to 60 degrees")
    args = parser.parse_args()
    scripts = [(tripod_script if args.tripod else trial_script)(args.seed, number) for number in range(args.films)]
    with get_context("spawn").Pool(args.workers) as pool:
        report(sum(pool.imap(partial(trial, args.folder), scripts), Counter()))


if __name__ == "__main__":
    main()
