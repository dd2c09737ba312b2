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
from simulator.grading import CONFIDENT, grade_strokes
from simulator.observed import observations_of, refereed
from simulator.play.script import Script
from simulator.trials import match_script, trial_film, tripod_script, truth_of
from tools.accuracy.figures import out_of, percent, print_table, share


def trial(folder: Path, script: Script) -> Counter[str]:
    use_one_thread()
    video = trial_film(folder, script)
    truth = truth_of(video)
    counts, faults = grade_strokes(truth, refereed(observations_of(video), truth).to_json())
    print("".join(f"{video.stem} {truth['set_up']} {fault}\n" for fault in faults), end="", flush=True)
    return counts


def print_figures(counts: Counter[str]) -> None:
    """Print three tables: the totals, each kind of event, and each habit or hardship."""
    strokes = counts["strokes"]
    totals: dict[str, str | int] = {
        "Strokes right": share(counts["right"], strokes),
        "Strokes missed": counts["missed"],
        "Phantom strokes": counts["phantom"],
        "Silent errors": counts["silent"],
        "Marked doubtful": f"{counts['doubtful']:,} ({percent(counts['doubtful'], strokes)})",
        f"Right, of the strokes with a confidence of {CONFIDENT} or more": out_of(
            counts["sure and right"], counts["sure"]
        ),
        "Drops with the right piece, pocket and order": share(counts["drops right"], counts["drops"]),
        "Boards with the right winner and points": share(counts["boards right"], counts["boards"]),
        "Final states right": out_of(counts["final states right"], counts["films"]),
    }
    print_table(("What", "Result"), totals.items())
    events = []
    for name in _names_after("true ", counts):
        true, said, found = (counts[f"{label} {name}"] for label in ("true", "said", "found"))
        events.append((name, true, percent(found, said), percent(found, true)))
    print_table(("Event", "Times it happened", "Precision", "Recall"), events)
    names = _names_after("with ", counts)
    rows = [(name, out_of(counts[f"right with {name}"], counts[f"with {name}"])) for name in names]
    print_table(("Habit or hardship", "Strokes right"), rows)


def _names_after(prefix: str, counts: Counter[str]) -> list[str]:
    return sorted(key.removeprefix(prefix) for key in counts if key.startswith(prefix))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=21, help="seeds 11 to 19 were fitted to or tuned on")
    parser.add_argument("--films", type=int, default=37, help="a film has some 34 strokes")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"))
    parser.add_argument("--tripod", action="store_true", help="ordinary play, seen from 45 to 60 degrees")
    args = parser.parse_args()
    scripts = [(tripod_script if args.tripod else match_script)(args.seed, number) for number in range(args.films)]
    with get_context("spawn").Pool(args.workers) as pool:
        print_figures(sum(pool.imap(partial(trial, args.folder), scripts), Counter()))


if __name__ == "__main__":
    main()
