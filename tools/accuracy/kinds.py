"""How often the kind of a stroke agrees with the physics, on simulated films: `make bench-kinds`."""

import argparse
from collections import Counter
from pathlib import Path

from carromcam.scoring.terms import StrokeKind
from carromcam.system.process import use_one_thread
from simulator.observed import observations_of, refereed
from simulator.statistics_grading import graded_kinds
from simulator.trials import kinds_script, trial_film, truth_of
from tools.accuracy.figures import print_table, share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=6, help="the sorting was tuned on seeds 1 to 5")
    parser.add_argument("--films", type=int, default=15)
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"))
    args = parser.parse_args()
    use_one_thread()
    pairs: Counter[tuple[str, str | None]] = Counter()
    for number in range(args.films):
        truth = truth_of(video := trial_film(args.folder, kinds_script(args.seed, number)))
        pairs.update(graded_kinds(truth, refereed(observations_of(video), truth)))
    said = [*StrokeKind, None]
    rows = [(true.words, *(str(pairs[true, kind]) for kind in said)) for true in StrokeKind]
    print_table(("By the physics", *(kind.words if kind else "not sorted" for kind in said)), rows)
    print(f"Right: {share(sum(pairs[kind, kind] for kind in StrokeKind), pairs.total())}")


if __name__ == "__main__":
    main()
