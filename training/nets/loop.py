"""Trains nets side by side for a set time, while other processes draw fresh lessons."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice

from carromcam.vision.detection.nets import BOARD_NET
from training.nets.batches import Batch, BatchMaker
from training.nets.examples import draw_lessons
from training.nets.trainer import Trainer

VALIDATION_SEED, VALIDATION_STILLS = 0, 224  # No run may train on this seed.
VALIDATE_S = 20 * 60  # One validation takes minutes on a CPU.
WARM_UP_STEPS = 150
WARM_PACE = 0.3  # Of the full learning rate.
PATCH_PX = 96
BATCHES = {"cpu": (8, 32), "cuda": (128, 768)}  # Pictures for the board net, and patches for the other two.


def train(
    pupils: list[Trainer], drawers: ProcessPoolExecutor, seed: int, seconds: float, stills: int, device: str, warm: bool
) -> None:
    """`warm` starts from the shipped weights, gently, and saves only what beats them."""
    started_s = time.monotonic()
    held_out = [drawers.submit(draw_lessons, VALIDATION_SEED, number) for number in range(VALIDATION_STILLS)]
    fresh = (drawers.submit(draw_lessons, seed, number) for number in range(stills))
    waiting = deque(islice(fresh, 512))
    example = held_out[0].result()
    validation, dealer = BatchMaker(example, VALIDATION_STILLS, device), BatchMaker(example, stills, device)
    for lessons in held_out:
        validation.add(lessons.result())

    def take_lessons(least: int = 0) -> None:
        while waiting and (waiting[0].done() or dealer.flat.added < least):
            dealer.add(waiting.popleft().result())
            waiting.extend(islice(fresh, 1))

    def batch(pupil: Trainer, times: int = 1) -> Batch:
        wides, patches = (size * times for size in BATCHES[device])
        return dealer.board_batch(wides) if pupil.name == BOARD_NET else dealer.piece_batch(patches, PATCH_PX)

    def validate(heading: str) -> None:
        losses = "\n  ".join(pupil.validate(_batches(validation, pupil.name)) for pupil in pupils)
        sys.stderr.write(f"{heading}\n  {losses}\n")

    take_lessons(least=64)
    validated, validations, most = 0, max(round(seconds / VALIDATE_S), 2), WARM_PACE if warm else 1
    if warm:
        for pupil in pupils:
            pupil.start_from_shipped(batch(pupil, times=4))
        validate("As shipped")
    for number in count(1):
        done = min((time.monotonic() - started_s) / seconds, 1)
        for pupil in pupils:
            pupil.set_pace(most * min(number / WARM_UP_STEPS, 1, 1.1 * (1 - done)))
            pupil.step(batch(pupil))
        take_lessons()
        if int(done * validations) > validated:
            validated = int(done * validations)
            validate(f"{done:.0%}: {number} steps, {dealer.flat.added} flat views")
        if done == 1:
            return


def _batches(dealer: BatchMaker, name: str) -> Iterator[Batch]:
    store, views = (dealer.wide, dealer.wide_views) if name == BOARD_NET else (dealer.flat, dealer.whole_views)
    return (views(slice(start, start + 8)) for start in range(0, store.added - 7, 8))
