"""`python -m simulator.training`: draw the scenes, train the nets, and put their weights in the package."""

import argparse
import os
import shutil
from pathlib import Path

import cv2
import torch

from simulator.draw.chance import Rng
from simulator.training import models
from simulator.training.fit import board_loss, fit, piece_loss
from simulator.training.lessons import board_lesson, piece_lesson
from simulator.training.shards import draw_shards, read_shards
from simulator.training.stills import WIDE_PER_SCENE
from vision.geometry import Array
from vision.nets import WEIGHTS

STEPS = {"board": 9_000, "pieces": 32_000}


def train(name: str, folder: Path, seed: int, scenes: int, steps: int) -> None:
    torch.manual_seed(seed)
    checkpoint = folder / f"{name}-{seed}.pt"
    fields = ("wide", "wide_pockets") if name == "board" else ("flat", "cover", "labels")
    data = [read_shards(folder, seed, scenes, field) for field in fields]

    def lesson(rng: Rng) -> tuple[Array, Array]:
        scene, shot = rng.integers(len(data[0])), rng.integers(WIDE_PER_SCENE)
        if name == "board":
            return board_lesson(rng, *(field[scene][shot] for field in data))
        return piece_lesson(rng, *(field[scene] for field in data))

    if name == "board":
        fit(models.board_net(), lesson, board_loss, steps, 12, seed, checkpoint)
    else:
        fit(models.piece_net(), lesson, piece_loss, steps, 20, seed, checkpoint)
    shutil.copyfile(checkpoint.with_suffix(".onnx"), WEIGHTS / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--net", choices=list(STEPS), help="train only this one")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=6000)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--folder", type=Path, default=Path(".cache/training"), help="for scenes and checkpoints")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    draw_shards(args.folder, args.seed, args.scenes, args.threads)
    for name in [args.net] if args.net else STEPS:
        train(name, args.folder, args.seed, args.scenes, args.steps or STEPS[name])


if __name__ == "__main__":
    main()
