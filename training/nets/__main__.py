"""`python -m training.nets`: train the nets, and put their weights in the package."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

from carromcam.vision.detection.nets import SET_NET, WEIGHTS
from training.nets.loop import VALIDATION_SEED, VALIDATION_STILLS, train
from training.nets.models import DESIGNS
from training.nets.set_net import draw_set_examples, train_set_net
from training.nets.trainer import Trainer, export


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nets", nargs="+", choices=[*DESIGNS, SET_NET], default=[*DESIGNS, SET_NET])
    parser.add_argument(
        "--seed", type=int, default=1, help="of the stills; take another when going on from a checkpoint"
    )
    parser.add_argument("--minutes", type=float, default=480, help="with 0, the checkpoints are only exported")
    parser.add_argument("--stills", type=int, default=4500, help="how many to draw; each takes 1.6 MB of memory")
    parser.add_argument("--warm", action="store_true", help="go on from the shipped weights")
    parser.add_argument("--folder", type=Path, default=Path(".cache/training"), help="for the checkpoints")
    args = parser.parse_args()
    if args.seed == VALIDATION_SEED:
        parser.error(f"seed {VALIDATION_SEED} draws the validation set")
    device, cores = "cuda" if torch.cuda.is_available() else "cpu", os.cpu_count() or 1
    workers = max(1, cores - 1 if device == "cuda" else cores // 8)
    args.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(args.seed)
    torch.set_num_threads(max(1, cores - workers))
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    names = [name for name in args.nets if name != SET_NET]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    pool = ProcessPoolExecutor(workers, get_context("spawn"), initializer=cv2.setNumThreads, initargs=(0,))
    try:
        if args.minutes and names:
            trainers = [Trainer(name, args.folder, device) for name in names]
            train(trainers, pool, args.seed, 60 * args.minutes, args.stills, device, args.warm)
        for name in names:
            export(name, args.folder, WEIGHTS / f"{name}.onnx")
        if SET_NET in args.nets:  # Last, as it learns from the photo net that was just exported.
            examples, held_out = (
                list(chain(*pool.map(partial(draw_set_examples, seed), range(count))))
                for seed, count in ((args.seed, args.stills), (VALIDATION_SEED, VALIDATION_STILLS))
            )
            train_set_net(np.random.default_rng(args.seed), examples, held_out, WEIGHTS / f"{SET_NET}.onnx")
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
