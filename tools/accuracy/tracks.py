"""Films ordinary play on seeded boards, and grades `analyse --tracks` against the truth of every frame."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from carromcam.system.process import use_one_thread
from simulator.film.film import Film
from simulator.grading import grade_strokes, grade_tracks
from simulator.play.script import Script
from simulator.trials import truth_of
from tools.accuracy.figures import print_table, share

STROKES_PER_FILM = 10
FIGURES = {  # Each row's words, with the counts of its part and its whole.
    "Visible resting pieces found": ("resting found", "resting"),
    "Visible moving pieces found": ("moving found", "moving"),
    "Pieces listed where none lies on the bed, carried ones included": ("false", "said"),
    "Spells at rest in which a piece's `id` changed": ("renamed", "rests"),
    "Drops with the right piece, pocket and order": ("drops right", "drops"),
    "Strokes right": ("right", "strokes"),
    "Phantom strokes": ("phantom", "strokes"),
    "Marked doubtful": ("doubtful", "strokes"),
    "Final states right": ("final states right", "films"),
}


def measure(seed: int, folder: Path) -> tuple[Counter[str], list[str]]:
    video, true_tracks, said_tracks = (folder / f"{seed}.{ending}" for ending in ("mp4", "true", "said"))
    Film(Script(seed, ("",) * STROKES_PER_FILM, skill=0.85)).write(video, true_tracks)
    command = [Path(sys.executable).with_name("carromcam"), "analyse", video, "--json", "--tracks", said_tracks]
    said = json.loads(subprocess.run([str(word) for word in command], capture_output=True, check=True).stdout)
    counts, faults = grade_strokes(truth_of(video), said)
    with true_tracks.open() as true, said_tracks.open() as answers:
        return counts + grade_tracks(map(json.loads, true), map(json.loads, answers)), faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=300)
    parser.add_argument("--films", type=int, default=12)
    args = parser.parse_args()
    use_one_thread()
    counts = Counter[str]()
    with TemporaryDirectory() as folder:
        for seed in range(args.first_seed, args.first_seed + args.films):
            more, faults = measure(seed, Path(folder))
            counts += more
            print("".join(f"seed {seed}: {fault}\n" for fault in faults), end="", flush=True)
    rows = [(what, share(counts[part], counts[whole])) for what, (part, whole) in FIGURES.items()]
    print_table(("What", "Result"), rows)


if __name__ == "__main__":
    main()
