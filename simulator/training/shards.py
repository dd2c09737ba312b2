"""Drawn scenes on disk, a hundred to a file, so that drawing can be stopped and resumed."""

from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from simulator.training.stills import draw_scene
from vision.geometry import Array

SCENES_PER_SHARD = 100
MOST_LABELS = 96


def draw_shards(folder: Path, seed: int, scenes: int, workers: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    jobs = [(path, seed, index) for index, path in enumerate(_paths(folder, seed, scenes)) if not path.exists()]
    with get_context("spawn").Pool(workers) as pool:
        pool.starmap(_draw_shard, jobs, chunksize=1)


def read_shards(folder: Path, seed: int, scenes: int, field: str) -> list[Array]:
    """One field of every scene."""
    return [row for path in _paths(folder, seed, scenes) for row in np.load(path)[field]]


def _paths(folder: Path, seed: int, scenes: int) -> Iterator[Path]:
    return (folder / f"scenes-{seed}-{index:03}.npz" for index in range(scenes // SCENES_PER_SHARD))


def _draw_shard(path: Path, seed: int, index: int) -> None:
    cv2.setNumThreads(1)
    scenes = [draw_scene(seed, index * SCENES_PER_SHARD + k) for k in range(SCENES_PER_SHARD)]
    labels = [np.pad(s.labels, ((0, MOST_LABELS - len(s.labels)), (0, 0)), constant_values=-1) for s in scenes]
    fields = {name: [getattr(s, name) for s in scenes] for name in ("flat", "cover", "wide", "wide_pockets")}
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, allow_pickle=False, labels=labels, **fields)
    partial.rename(path)
