"""`python -m training.evidence`: film games, fit the evidence's models to them, and put those in the package.

Films and their observations are kept in the folder, so a stopped run goes on where it was.
"""

import argparse
import os
import sys
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from carromcam.vision.evidence.trees import EVIDENCE_FILE
from simulator.trials import fitting_scripts
from training.evidence.boosting import TREES, fit
from training.evidence.examples import examples_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=11, help="of the features that each tree may choose from")
    parser.add_argument("--folder", type=Path, default=Path(".cache/trials"))
    args = parser.parse_args()
    with get_context("spawn").Pool(os.cpu_count()) as pool:
        films = pool.map(partial(examples_in, args.folder), fitting_scripts(), chunksize=1)
    arrays = {}
    for name in TREES:
        examples = [example for film in films for example in film[name]]
        sys.stderr.write(f"{name}: {len(examples)} examples, {sum(answer for _, answer in examples)} of them true\n")
        arrays.update(fit(name, examples, args.seed))
    np.savez_compressed(EVIDENCE_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
