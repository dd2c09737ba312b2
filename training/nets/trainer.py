"""One net in training: its steps, its checkpoint, and its weights for the product."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from carromcam.vision.detection.nets import BOARD_NET, WEIGHTS
from training.nets.batches import Batch
from training.nets.losses import board_loss, piece_loss
from training.nets.models import DESIGNS
from training.nets.muon import Muon
from training.nets.warm_start import load_exported

MUON_RATE, ADAM_RATE = 0.006, 0.002


class Trainer:
    """One net in training, with its optimisers. It goes on from its checkpoint, if there is one."""

    def __init__(self, name: str, folder: Path, device: str) -> None:
        self.name, self._checkpoint, self._gpu = name, folder / f"{name}.pt", device == "cuda"
        self._net = DESIGNS[name]().to(device, memory_format=torch.channels_last)
        if self._checkpoint.exists():
            self._net.load_state_dict(torch.load(self._checkpoint, map_location=device))
        self._loss, self._least_loss = board_loss if name == BOARD_NET else piece_loss, math.inf
        kernels = [p for name, p in self._net.named_parameters() if p.dim() == 4 and not name.startswith("head")]
        others = [p for p in self._net.parameters() if not any(p is kernel for kernel in kernels)]
        self._rates = [torch.zeros((), device=device) for _ in range(2)]
        adam = torch.optim.AdamW(others, self._rates[1], (0.9, 0.98), weight_decay=0, fused=True)
        self._optimisers = [Muon(kernels, self._rates[0]), adam]

    def start_from_shipped(self, batch: Batch) -> None:
        load_exported(self._net, WEIGHTS / f"{self.name}.onnx", batch[0])

    def set_rate_share(self, share: float) -> None:
        """Set the learning rate to this share of the full one."""
        for rate, full in zip(self._rates, (MUON_RATE, ADAM_RATE), strict=True):
            rate.fill_(share * full)

    def step(self, batch: Batch) -> None:
        self._net.train().zero_grad()
        self._losses(*batch).sum().backward()
        nn.utils.clip_grad_norm_(self._net.parameters(), 5)
        for optimiser in self._optimisers:
            optimiser.step()

    def validate(self, batches: Iterable[Batch]) -> str:
        """Saves the checkpoint if these losses are the least so far, and returns them in words."""
        self._net.eval()
        with torch.no_grad():
            parts = torch.stack([self._losses(*batch) for batch in batches]).mean(dim=0).cpu().numpy()
        if best := parts.sum() < self._least_loss:
            self._least_loss = parts.sum()
            torch.save(self._net.state_dict(), self._checkpoint)
        return f"{self.name} {parts.sum():.3f}{'*' * int(best)} {parts.round(3)}"

    def _losses(self, inputs: Tensor, true: Tensor) -> Tensor:
        with torch.autocast("cuda", torch.bfloat16, enabled=self._gpu):
            features = self._net.features(inputs.contiguous(memory_format=torch.channels_last))
        return self._loss(self._net.head(features.float()).contiguous(), true)


def export(name: str, folder: Path, path: Path) -> None:
    """Writes a checkpoint as ONNX, with its weights at half precision."""
    net, free = DESIGNS[name](), {2: "height", 3: "width"}
    net.load_state_dict(torch.load(folder / f"{name}.pt", map_location="cpu"))
    # The newer exporter writes the paths of the source files into the model.
    torch.onnx.export(
        net.eval(),
        (torch.zeros(1, net.stem[0].in_channels, 64, 64),),
        path,
        dynamo=False,
        opset_version=17,
        input_names=["picture"],
        output_names=["maps"],
        dynamic_axes={"picture": free, "maps": {2: "rows", 3: "columns"}},
    )
    model = onnx.load(path)
    for kernel in (tensor for tensor in model.graph.initializer if len(tensor.dims) == 4):
        full, half = kernel.name, f"{kernel.name}.half"
        kernel.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(kernel).astype(np.float16), half))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [half], [full], to=onnx.TensorProto.FLOAT))
    onnx.save(model, path)
