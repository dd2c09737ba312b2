"""Trains nets side by side for a set time, while other processes draw fresh examples."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice

from carromcam.vision.detection.nets import BOARD_NET
from training.nets.batches import Batch, BatchMaker
from training.nets.examples import draw_examples
from training.nets.trainer import Trainer

VALIDATION_SEED, VALIDATION_STILLS = 0, 224  # No run may train on this seed.
VALIDATE_S = 20 * 60  # One validation takes minutes on a CPU.
WARM_UP_STEPS = 150
WARM_RATE_SHARE = 0.3  # Of the full learning rate.
PATCH_PX = 96
BATCHES = {"cpu": (8, 32), "cuda": (128, 768)}  # Pictures for the board net, and patches for the other two.


def train(
    trainers: list[Trainer], pool: ProcessPoolExecutor, seed: int, seconds: float, stills: int, device: str, warm: bool
) -> None:
    """Train the nets for this long. `warm` starts gently from the shipped weights, and saves only better ones."""
    started_s = time.monotonic()
    held_out = [pool.submit(draw_examples, VALIDATION_SEED, number) for number in range(VALIDATION_STILLS)]
    fresh = (pool.submit(draw_examples, seed, number) for number in range(stills))
    waiting = deque(islice(fresh, 512))
    example = held_out[0].result()
    validation, batch_maker = BatchMaker(example, VALIDATION_STILLS, device), BatchMaker(example, stills, device)
    for examples in held_out:
        validation.add(examples.result())

    def take_examples(least: int = 0) -> None:
        while waiting and (waiting[0].done() or batch_maker.flat.added < least):
            batch_maker.add(waiting.popleft().result())
            waiting.extend(islice(fresh, 1))

    def batch(trainer: Trainer, times: int = 1) -> Batch:
        wides, patches = (size * times for size in BATCHES[device])
        return (
            batch_maker.board_batch(wides) if trainer.name == BOARD_NET else batch_maker.piece_batch(patches, PATCH_PX)
        )

    def validate(heading: str) -> None:
        losses = "\n  ".join(trainer.validate(_batches(validation, trainer.name)) for trainer in trainers)
        sys.stderr.write(f"{heading}\n  {losses}\n")

    take_examples(least=64)
    validated, validations, most = 0, max(round(seconds / VALIDATE_S), 2), WARM_RATE_SHARE if warm else 1
    if warm:
        for trainer in trainers:
            trainer.start_from_shipped(batch(trainer, times=4))
        validate("As shipped")
    for number in count(1):
        done = min((time.monotonic() - started_s) / seconds, 1)
        for trainer in trainers:
            trainer.set_rate_share(most * min(number / WARM_UP_STEPS, 1, 1.1 * (1 - done)))
            trainer.step(batch(trainer))
        take_examples()
        if int(done * validations) > validated:
            validated = int(done * validations)
            validate(f"{done:.0%}: {number} steps, {batch_maker.flat.added} flat views")
        if done == 1:
            return


def _batches(batch_maker: BatchMaker, name: str) -> Iterator[Batch]:
    store, views = (
        (batch_maker.wide, batch_maker.wide_views) if name == BOARD_NET else (batch_maker.flat, batch_maker.whole_views)
    )
    return (views(slice(start, start + 8)) for start in range(0, store.added - 7, 8))
