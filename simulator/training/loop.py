"""Trains nets side by side for a set time, while other processes draw fresh lessons."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count

import torch

from simulator.training.batches import Batch, Dealer, board_input, tiled
from simulator.training.fit import Pupil
from simulator.training.lessons import draw_lessons
from vision.nets import BOARD_NET, LARGE_PIECE_NET

VALIDATION_SEED, VALIDATION_STILLS = 0, 224  # No run may train on this seed.
VALIDATIONS = 16
WARM_UP_STEPS = 150


def train(pupils: list[Pupil], drawers: ProcessPoolExecutor, seed: int, seconds: float, room: int, device: str) -> None:
    """`room` is how many stills' lessons are kept, at 1.5 MB each."""
    started_s = time.monotonic()
    held_out = [drawers.submit(draw_lessons, VALIDATION_SEED, number) for number in range(VALIDATION_STILLS)]
    fresh = (drawers.submit(draw_lessons, seed, number) for number in count())
    waiting = deque(next(fresh) for _ in range(256))
    example = held_out[0].result()
    validation, dealer = Dealer(example, VALIDATION_STILLS, device), Dealer(example, room, device)
    for lessons in held_out:
        validation.add(lessons.result())

    def take_lessons(least: int = 0) -> None:
        while waiting[0].done() or dealer.flat.added < least:
            dealer.add(waiting.popleft().result())
            waiting.append(next(fresh))

    take_lessons(least=64)
    views = 32 if device == "cuda" else 2
    step, validated = _stepper(pupils, dealer, views, device), 0
    for number in count(1):
        done = min((time.monotonic() - started_s) / seconds, 1)
        for pupil in pupils:
            pupil.set_pace(min(number / WARM_UP_STEPS, 1, 1.4 * (1 - done)))
        step()
        take_lessons()
        if int(done * VALIDATIONS) > validated:
            validated = int(done * VALIDATIONS)
            losses = "\n  ".join(pupil.validate(_batches(validation, pupil.name)) for pupil in pupils)
            sys.stderr.write(
                f"{done:.0%}: {number} steps of {views} views, from {dealer.flat.added} stills\n  {losses}\n"
            )
        if done == 1:
            return


def _stepper(pupils: list[Pupil], dealer: Dealer, views: int, device: str) -> Callable[[], None]:
    def step() -> None:
        whole = dealer.piece_batch(views)
        batches = {BOARD_NET: dealer.board_batch(2 * views), LARGE_PIECE_NET: whole}
        tiles = tiled(*whole)
        for pupil in pupils:
            pupil.step(batches.get(pupil.name, tiles))

    if device != "cuda":
        return step
    # The nets are so small that a GPU would spend its time waiting for Python. A graph is launched in one call.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def replay() -> None:
        graph.replay()
        torch.cuda.synchronize()

    return replay


def _batches(dealer: Dealer, name: str) -> Iterator[Batch]:
    store, prepare = (dealer.wide, board_input) if name == BOARD_NET else (dealer.flat, dealer.piece_input)
    for start in range(0, store.added - 15, 16):
        pictures, maps = store.take(slice(start, start + 16))
        yield prepare(pictures), maps
