"""The losses and the training loop."""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, logsigmoid

from simulator.draw.chance import Rng
from simulator.training.lessons import HEAT_WEIGHT, MARK_WEIGHT, PIECE_WEIGHT
from simulator.training.muon import Muon
from vision.geometry import Array
from vision.nets import BoardMap, PieceMap

Lesson = Callable[[Rng], tuple[Array, Array]]
Loss = Callable[[Tensor, Tensor], Tensor]
SAVE_EVERY = 500


def _focal(logits: Tensor, bumps: Tensor, counts: Tensor | float = 1.0) -> Tensor:
    """Each peak should be sure; the cells beside it are forgiven for agreeing."""
    sure, peak = logits.sigmoid(), bumps > 0.999
    miss = -logsigmoid(logits) * (1 - sure) ** 2
    false = -logsigmoid(-logits) * sure**2 * (1 - bumps) ** 4 * counts
    return torch.where(peak, miss, false).sum() / (peak.sum() + 4)


def _weighted(errors: Tensor, weights: Tensor) -> Tensor:
    return (errors * weights).sum() / (weights.sum() + 4)


def piece_loss(said: Tensor, true: Tensor) -> Tensor:
    """The parts, already weighted."""
    m, error = PieceMap, (said - true[:, : said.shape[1]]).abs()
    kind = cross_entropy(said[:, m.KINDS : m.COVER], true[:, m.KINDS].long(), reduction="none")
    parts = [
        _focal(said[:, m.HEAT], true[:, m.HEAT], true[:, HEAT_WEIGHT]) * 1.5,
        _weighted(kind, true[:, PIECE_WEIGHT]),
        _weighted(error[:, m.DX] + error[:, m.DY] + 6 * error[:, m.RADIUS], true[:, PIECE_WEIGHT]) * 0.6,
        binary_cross_entropy_with_logits(said[:, m.COVER], true[:, m.COVER]) * 5,
        (
            _focal(said[:, m.CIRCLE_HEAT], true[:, m.CIRCLE_HEAT])
            + _focal(said[:, m.POCKET_HEAT], true[:, m.POCKET_HEAT])
        )
        * 0.25,
        _weighted(error[:, m.MARK_DX] + error[:, m.MARK_DY] + 3 * error[:, m.MARK_RADIUS], true[:, MARK_WEIGHT]) * 0.45,
    ]
    return torch.stack(parts)


def board_loss(said: Tensor, true: Tensor) -> Tensor:
    m, error = BoardMap, (said - true[:, :-1]).abs()
    parts = [
        _focal(said[:, m.POCKET_HEAT], true[:, m.POCKET_HEAT]),
        _weighted(error[:, m.DX] + error[:, m.DY], true[:, -1]),
        binary_cross_entropy_with_logits(said[:, m.BED], true[:, m.BED]) * 4,
    ]
    return torch.stack(parts)


def fit(net: nn.Module, lesson: Lesson, loss: Loss, steps: int, batch: int, seed: int, checkpoint: Path) -> None:
    """Train, going on from the checkpoint if there is one, and leave an ONNX file beside it at every save."""
    net.to(memory_format=torch.channels_last)
    kernels = [p for name, p in net.named_parameters() if p.dim() == 4 and not name.startswith("head")]
    others = [p for p in net.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = [Muon(kernels), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)]
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        net.load_state_dict(weights)
        for optimiser, state in zip(optimisers, moments, strict=True):
            optimiser.load_state_dict(state)
    recent = []
    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        inputs, true = (
            torch.from_numpy(np.stack(part)) for part in zip(*(lesson(rng) for _ in range(batch)), strict=True)
        )
        parts = loss(net.train()(inputs.contiguous(memory_format=torch.channels_last)).contiguous(), true)
        net.zero_grad()
        parts.sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        for optimiser, rate in zip(optimisers, (0.008, 0.003), strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(step / 100, (steps + 1 - step) / steps)
            optimiser.step()
        recent.append(parts.detach().numpy())
        if step % SAVE_EVERY == 0 or step == steps:
            sys.stderr.write(f"{checkpoint.stem} {step}/{steps}: losses {np.mean(recent, axis=0).round(3)}\n")
            recent.clear()
            torch.save((step, net.state_dict(), [optimiser.state_dict() for optimiser in optimisers]), checkpoint)
            _export(net, inputs[:1], checkpoint.with_suffix(".onnx"))


def _export(net: nn.Module, example: Tensor, path: Path) -> None:
    free = {2: "height", 3: "width"}
    # The newer exporter writes the paths of the source files into the model.
    torch.onnx.export(
        net.eval(),
        (example,),
        path,
        dynamo=False,
        opset_version=17,
        input_names=["picture"],
        output_names=["maps"],
        dynamic_axes={"picture": free, "maps": {2: "rows", 3: "columns"}},
    )
