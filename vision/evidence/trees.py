"""The fitted models: boosted trees, as `python -m training.evidence` writes them."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from carromcam.vision.arrays import Matrix, Numbers, Row
from carromcam.vision.detection.nets import WEIGHTS, chance

EVIDENCE_FILE = WEIGHTS / "evidence.npz"
# A feature keeps the name that it has in the weights file. There "sureness" is the net's confidence, "stir" a change in
# a pocket's pixels, and "covered" occluded.
Features = Mapping[str, float]  # NaN, or no entry, for what could not be measured.


class Trees:
    """One model's boosted trees. Every tree is a full one of the same depth, stored level by level."""

    def __init__(self, name: str, arrays: Mapping[str, Numbers]) -> None:
        self.names: list[str] = arrays[f"{name}.names"].tolist()
        self._features, self._limits = arrays[f"{name}.features"], arrays[f"{name}.limits"]
        self._nan_left, self._leaves = arrays[f"{name}.nan_left"], arrays[f"{name}.leaves"]

    def logits(self, rows: Sequence[Features]) -> Row:
        values = table(rows, self.names)
        trees, nodes = np.arange(len(self._leaves)), np.zeros((len(rows), len(self._leaves)), int)
        splits = self._features.shape[1]
        for _ in range(splits.bit_length()):
            measured = np.take_along_axis(values, self._features[trees, nodes], axis=1)
            left = np.where(np.isnan(measured), self._nan_left[trees, nodes], measured <= self._limits[trees, nodes])
            nodes = 2 * nodes + 2 - left
        return np.asarray(self._leaves[trees, nodes - splits].sum(axis=1), float)


def table(rows: Sequence[Features], names: Sequence[str]) -> Matrix:
    """The features as an array, with a column for each name and NaN for any that is missing."""
    return np.array([[row.get(name, np.nan) for name in names] for row in rows], np.float32).reshape(-1, len(names))


class Models:
    """All the fitted models, by name."""

    def __init__(self, arrays: Mapping[str, Numbers]) -> None:
        self._trees = {name: Trees(name, arrays) for name in {key.split(".")[0] for key in arrays}}

    def chances(self, name: str, rows: Sequence[Features]) -> Row:
        """The chance that the model of this name gives each row."""
        return chance(self._trees[name].logits(rows))


@cache
def fitted_models() -> Models:
    with np.load(EVIDENCE_FILE) as arrays:
        return Models(dict(arrays))
