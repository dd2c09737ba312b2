"""Reads simulated photographs from a low camera, and pictures with no carrom board, and prints how the product did.

A board is found when its pockets are within 2% of a side, or 5% where one cannot be seen. A piece is right when an
answer of its kind lies within three quarters of its radius.
"""

import argparse
from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from carromcam.system.process import use_one_thread
from carromcam.vision.board.finder import NoBoardError
from carromcam.vision.geometry import POCKETS_MM, project, span_px
from carromcam.vision.photo import PhotoReader
from carromcam.vision.results import DetectedBoard
from simulator.draw.sprites import seen_at
from simulator.stills.still import Still, draw_still
from tools.accuracy.figures import print_table, share

STILLS_STREAM = 2**30  # Keeps these apart from the training stills, whatever the seed.


def measured_still(seed: int, number: int, carrom: bool = True) -> Still:
    """One of the stills that are measured. Half have a lamp. Those with a board are seen from 45 to 65 degrees."""
    rng = np.random.default_rng([seed, STILLS_STREAM + carrom, number])
    return draw_still(rng, rng.uniform(45 if carrom else 0, 65), lamp=number % 2 == 0, carrom=carrom)


def read(reader: PhotoReader, still: Still) -> DetectedBoard | None:
    try:
        return reader.read(still.picture)
    except NoBoardError:
        return None


def grade_still(still: Still, board: DetectedBoard | None) -> Counter[str]:
    pockets = project(still.pose, POCKETS_MM)
    x, y = np.clip(pockets.round(), 0, np.array(still.bed.shape[::-1]) - 1).astype(int).T
    hidden = (still.bed[y, x] < 0.5) | (np.abs(pockets - np.stack([x, y], axis=1)) > 1).any(axis=1)
    on_bed = [index for index, piece in enumerate(still.pieces) if 0 <= piece.lift_mm < still.shape.frame_height_mm]
    counted = {index for index in on_bed if still.in_view[index] >= 0.5}
    counts = Counter({"boards": 1, "with a hidden pocket": int(hidden.any()), "pieces": len(counted)})
    if board is None:
        return counts
    errors_px = np.linalg.norm(pockets[:, None] - board.pockets_px, axis=2).min(axis=1)
    counts["boards found"] += bool((errors_px < np.where(hidden, 0.05, 0.02) * span_px(still.pose)).all())
    true = [still.pieces[index] for index in on_bed]
    true_mm = np.array([seen_at(p.appearance, p.at_mm, still.view, p.lift_mm) for p in true]).reshape(-1, 2)
    said_mm = project(np.linalg.inv(still.pose) @ board.pose, np.array([p.at_mm for p in board.pieces]).reshape(-1, 2))
    apart = (
        np.linalg.norm(true_mm[:, None] - said_mm, axis=2) / np.array([p.appearance.radius_mm for p in true])[:, None]
    )
    pairs = [(i, j) for i, j in zip(*linear_sum_assignment(np.minimum(apart, 1)), strict=True) if apart[i, j] < 0.75]
    counts["false pieces"] += len(board.pieces) - len(pairs)
    for i, j in pairs:
        counts["pieces found"] += on_bed[i] in counted
        counts["pieces right"] += on_bed[i] in counted and true[i].appearance.kind is board.pieces[j].kind
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=3, help="the reader was tuned on seeds 1 and 2")
    parser.add_argument("--boards", type=int, default=300)
    parser.add_argument("--others", type=int, default=200, help="pictures with no carrom board")
    args = parser.parse_args()
    use_one_thread()
    reader = PhotoReader()
    stills = (measured_still(args.seed, number) for number in range(args.boards))
    counts = sum((grade_still(still, read(reader, still)) for still in stills), Counter[str]())
    false = sum(read(reader, measured_still(args.seed, n, carrom=False)) is not None for n in range(args.others))
    rows = [
        ("Boards found", share(counts["boards found"], counts["boards"])),
        ("Boards with a pocket hidden", share(counts["with a hidden pocket"], counts["boards"])),
        ("Pieces found", share(counts["pieces found"], counts["pieces"])),
        ("Pieces of the right kind", share(counts["pieces right"], counts["pieces"])),
        ("False pieces", f"{counts['false pieces']:,}"),
        (f"Boards found in {args.others} pictures with none", f"{false:,}"),
    ]
    print_table(("What", "Result"), rows)


if __name__ == "__main__":
    main()
