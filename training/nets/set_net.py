"""Trains the set net on what the finished photo net makes of drawn boards, its mistakes included."""

import sys
from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Chosen, Indices, Matrix, NetMaps
from carromcam.vision.detection.detections import BLACK, WHITE, read_detections
from carromcam.vision.detection.nets import PHOTO_NET, Net, PieceMap, peak_px, view_maps
from carromcam.vision.detection.occlusion import Occlusion, cell_of
from carromcam.vision.detection.set_kinds import (
    CANDIDATE_CONFIDENCE,
    NO_PIECE,
    OWN_MEASURES,
    PAIR_MEASURES,
    measures,
    pairs_of,
)
from carromcam.vision.geometry import VIEW, VIEW_PX, project
from simulator.draw.randomness import Rng
from training.nets.examples import PieceTruth, draw_examples

WIDTH, ROUNDS = 32, 3
STEPS, BATCH = 8000, 16
UNKNOWN = -100  # What `cross_entropy` leaves out.
_KIND_LOGS, _COUNT = slice(6, 10), -1  # Among the measures.


class SetExample(NamedTuple):
    """One picture's detections: their measures, and what each truly is."""

    measured: Matrix
    answers: Indices  # A kind, NO_PIECE or UNKNOWN for each detection.


class SetNet(nn.Module):
    """A net that passes messages between detections. In each round, each takes the mean and the greatest of them."""

    def __init__(self) -> None:
        super().__init__()

        def layers(inputs: int) -> nn.ModuleList:
            return nn.ModuleList(nn.Conv2d(inputs, WIDTH, 1) for _ in range(ROUNDS))

        self.start = nn.Conv2d(OWN_MEASURES, WIDTH, 1)
        self.own, self.other, self.pair = layers(WIDTH), layers(WIDTH), layers(PAIR_MEASURES)
        self.heard, self.back = layers(3 * WIDTH), layers(WIDTH)
        self.head = nn.Conv2d(WIDTH, NO_PIECE + 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        state, pairs = self.start(x[:, :OWN_MEASURES, :, :1]), x[:, OWN_MEASURES:]
        for own, other, pair, heard, back in zip(self.own, self.other, self.pair, self.heard, self.back, strict=True):
            messages = relu(own(state) + other(state).transpose(2, 3) + pair(pairs))
            pooled = torch.cat(
                [state, messages.mean(dim=3, keepdim=True), messages.max(dim=3, keepdim=True).values], dim=1
            )
            state = state + back(relu(heard(pooled)))
        return self.head(state)


@cache
def _photo_net() -> Net:
    return Net(PHOTO_NET)


def draw_set_examples(seed: int, number: int) -> list[SetExample]:
    """The example from one still, in a list; an empty list if the still has no carrom board."""
    drawn, rng = draw_examples(seed, number), np.random.default_rng([seed, number, 1])
    return [set_example(rng, view, true.astype(np.float32)) for view, true in zip(*drawn[:2], strict=True)]


def set_example(rng: Rng, view: Picture, true: NetMaps) -> SetExample:
    """The example from a flat view and its true maps, as `piece_example` gives them."""
    view = _relit(rng, view) if rng.random() < 0.6 else view
    maps = view_maps(_photo_net(), view)
    detections = read_detections(maps, CANDIDATE_CONFIDENCE)
    if not len(detections):
        return SetExample(np.zeros((0, 2 + OWN_MEASURES), np.float32), np.zeros(0, int))
    rows, columns = np.nonzero(true[PieceTruth.HEAT] == 1)
    true_mm = project(np.linalg.inv(VIEW), peak_px(true[PieceTruth.DX :], rows, columns))
    answers = np.array([NO_PIECE if true[PieceTruth.HEAT_WEIGHT][cell_of(at)] else UNKNOWN for at in detections.at_mm])
    apart = np.linalg.norm(detections.at_mm[:, None] - true_mm, axis=2) / detections.radius_mm[:, None]
    for detected, piece in zip(*linear_sum_assignment(np.minimum(apart, 0.75)), strict=True):
        if apart[detected, piece] < 0.75:
            answers[detected] = true[PieceTruth.KIND, rows[piece], columns[piece]]
    return SetExample(measures(detections, view, Occlusion(maps[PieceMap.OCCLUSION])), answers)


def _relit(rng: Rng, view: Picture) -> Picture:
    """The view in harsher light than the photo net has met, so that it errs about as it does on real photographs."""
    y, x = np.indices((VIEW_PX, VIEW_PX), np.float32) / VIEW_PX - 0.5 - rng.normal(0, 0.04, (2, 1, 1))
    spot = np.exp(-(x * x + y * y) / rng.uniform(0.1, 0.3) ** 2) * max(rng.uniform(-2.5, 2.5), 0)
    cast = np.exp(rng.normal(0.08, 0.2) * np.array([-1.4, -0.3, 0.5]))
    lit = (view / np.float32(255) + rng.uniform(0, 0.06)) * (1 + spot[..., None]) * cast * rng.uniform(0.7, 1.1)
    return np.asarray(lit.clip(0, 1) ** np.exp(rng.normal(0, 0.25)) * 255, np.uint8)


def train_set_net(rng: Rng, examples: Sequence[SetExample], held_out: Sequence[SetExample], path: Path) -> None:
    """Writes, as ONNX, the net that did best on the held-out examples."""
    net, best, least_loss = SetNet(), SetNet(), np.inf
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.004, total_steps=STEPS, pct_start=0.1)
    endings = (_with_few(example, (WHITE, BLACK)[n % 2], n % 3) for n, example in enumerate(examples[::2]))
    nearly_bare = (_only(it, rng.permutation(len(it.answers)) <= n % 4) for n, it in enumerate(examples[1::3]))
    examples = [*examples, *endings, *nearly_bare]
    by_size = sorted(
        (example for example in examples if len(example.answers)), key=lambda example: len(example.answers)
    )
    for step in range(1, STEPS + 1):
        first = int(rng.integers(len(by_size) - BATCH))
        size = len(by_size[first].answers)  # Larger ones lose a detection or two, so that a batch needs no padding.
        alike = by_size[first : first + 10 * BATCH]
        batch = [_augmented(rng, alike[row], size) for row in rng.integers(len(alike), size=BATCH)]
        optimiser.zero_grad()
        (_loss(net, batch) / BATCH).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        optimiser.step()
        rates.step()
        if step % (STEPS // 10) == 0:
            with torch.no_grad():
                loss = fmean(float(_loss(net, [example])) for example in held_out if len(example.answers))
            sys.stderr.write(f"set net: {step} steps, {loss:.3f}\n")
            best, least_loss = (deepcopy(net), loss) if loss < least_loss else (best, least_loss)
    blank = torch.zeros(1, OWN_MEASURES + PAIR_MEASURES, 8, 8)
    free = {"pairs": {2: "rows", 3: "columns"}, "answers": {2: "rows"}}
    names = {"input_names": ["pairs"], "output_names": ["answers"]}
    torch.onnx.export(best.eval(), (blank,), path, dynamo=False, opset_version=17, dynamic_axes=free, **names)


def _with_few(example: SetExample, colour: int, left: int) -> SetExample:
    """The example with only so many of one colour left, as a board ends. The other's darker coins are still its own."""
    theirs = example.answers == colour
    return _only(example, ~theirs | (theirs.cumsum() <= left))


def _only(example: SetExample, kept: Chosen) -> SetExample:
    """The example as if nothing else had been detected."""
    measured, answers = (values[kept] for values in example)
    measured[:, _COUNT] += np.log(max(len(answers), 1) / max(len(example.answers), 1))
    return SetExample(measured, answers)


def _augmented(rng: Rng, example: SetExample, size: int) -> SetExample:
    """The example cut to this size, with noise on its measures and a shared bias in its kinds.

    On a set unlike any that was drawn, the photo net is unsure, and leans the same wrong way for every piece.
    """
    kept = rng.permutation(len(example.answers))[:size]
    measured = example.measured[kept] + rng.normal(0, 0.04, (size, 2 + OWN_MEASURES)) * (
        np.arange(2 + OWN_MEASURES) > 1
    )
    trust = rng.uniform(0, 0.5) if rng.random() < 0.3 else 1
    logs = trust * measured[:, _KIND_LOGS] + (rng.normal(0, 0.4, 4) + rng.normal(0, 0.2, (size, 4))) * rng.random()
    measured[:, _KIND_LOGS] = logs - np.log(np.exp(3 * logs).sum(axis=1, keepdims=True)) / 3
    return SetExample(measured, example.answers[kept])


def _loss(net: SetNet, batch: Sequence[SetExample]) -> Tensor:
    inputs = torch.from_numpy(np.array([pairs_of(example.measured) for example in batch]))
    answers = torch.from_numpy(np.array([example.answers for example in batch]))
    return cross_entropy(net(inputs)[..., 0], answers, reduction="sum")
