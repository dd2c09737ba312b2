"""How wrong a net's maps are. Each loss returns its parts, already weighted."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, logsigmoid

from carromcam.vision.detection.nets import BoardMap, PieceMap
from training.nets.examples import BoardTruth, PieceTruth


def _focal(logits: Tensor, bumps: Tensor, counts: Tensor | float = 1.0) -> Tensor:
    """The focal loss of a heat map. Each peak should be confident; the cells beside it are penalised less."""
    confidence, peak = logits.sigmoid(), bumps > 0.9999
    miss = -logsigmoid(logits) * (1 - confidence) ** 2
    false = -logsigmoid(-logits) * confidence**2 * (1 - bumps) ** 4 * counts
    return torch.where(peak, miss, false).sum() / (peak.sum() + 4)


def _weighted(errors: Tensor, weights: Tensor) -> Tensor:
    return (errors * weights).sum() / (weights.sum() + 4)


def piece_loss(predicted: Tensor, true: Tensor) -> Tensor:
    m, t = PieceMap, PieceTruth
    kind = cross_entropy(predicted[:, m.KINDS : m.OCCLUSION], true[:, t.KIND].long(), reduction="none")
    piece = (predicted[:, m.DX : m.DX + 3] - true[:, t.DX : t.DX + 3]).abs()
    mark = (predicted[:, m.MARK_DX : m.MARK_DX + 3] - true[:, t.MARK_DX : t.MARK_DX + 3]).abs()
    circles = _focal(predicted[:, m.CIRCLE_HEAT], true[:, t.CIRCLE_HEAT])
    pockets = _focal(predicted[:, m.POCKET_HEAT], true[:, t.POCKET_HEAT])
    parts = [
        _focal(predicted[:, m.HEAT], true[:, t.HEAT], true[:, t.HEAT_WEIGHT]) * 1.5,
        _weighted(kind, true[:, t.PIECE_WEIGHT]) * 1.2,
        _weighted(piece[:, 0] + piece[:, 1] + 6 * piece[:, 2], true[:, t.PIECE_WEIGHT]) * 0.6,
        binary_cross_entropy_with_logits(predicted[:, m.OCCLUSION], true[:, t.OCCLUSION]) * 5,
        (circles + pockets) * 0.15,
        _weighted(mark[:, 0] + mark[:, 1] + 3 * mark[:, 2], true[:, t.MARK_WEIGHT]) * 0.25,
    ]
    return torch.stack(parts)


def board_loss(predicted: Tensor, true: Tensor) -> Tensor:
    m, t = BoardMap, BoardTruth
    error = (predicted[:, m.OUT : m.OUT + 2] - true[:, t.OUT : t.OUT + 2]).abs().mean(dim=1)
    log_error = predicted[:, m.ERROR].clamp(min=-7)
    parts = [
        binary_cross_entropy_with_logits(predicted[:, m.BED], true[:, t.BED]) * 6,
        _weighted(error, true[:, t.WEIGHT]) * 10,
        _weighted(error / log_error.exp() + log_error + 5, true[:, t.WEIGHT]) * 0.15,  # A Laplace likelihood.
    ]
    return torch.stack(parts)
