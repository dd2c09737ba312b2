"""The pieces that the net's maps show, in board coordinates."""

from dataclasses import astuple, dataclass

import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Chosen, Grid, Indices, Matrix, NetMaps, Numbers, Point, Points, Row
from carromcam.vision.detection.nets import PieceMap, chance, peak_px, peaks
from carromcam.vision.detection.occlusion import CELLS_MM
from carromcam.vision.geometry import VIEW, VIEW_PX, VIEW_PX_PER_MM, project

KINDS = tuple(Kind)
WHITE, BLACK, QUEEN, STRIKER = range(4)
_TO_MM = np.linalg.inv(VIEW)
_FACE = np.array([(r * np.cos(a), r * np.sin(a)) for r in (0.25, 0.45, 0.65) for a in np.arange(8) * np.pi / 4 + r])


@dataclass(frozen=True)
class Detections:
    """The pieces that the net detected in one picture: a row for each, the most confident first."""

    at_mm: Points
    radius_mm: Row
    confidence: Row  # That it is a piece at all, from 0 to 1.
    kind_logs: Matrix  # (n, 4): the log of each kind's chance, in the order of KINDS.

    def __len__(self) -> int:
        return len(self.at_mm)

    @classmethod
    def of_blob(cls, at_mm: Point, radius_mm: float, confidence: float) -> "Detections":
        """One detection, for something that the pixels show and the net does not. It may be of any kind."""
        return cls(at_mm[None], np.array([radius_mm]), np.array([confidence]), np.log([[0.3] * 3 + [0.1]]))

    def __add__(self, other: "Detections") -> "Detections":
        return Detections(*map(np.concatenate, zip(astuple(self), astuple(other), strict=True)))

    def clearance_map_mm(self, radii: float) -> Grid:
        """For each cell, how far it is beyond this many radii of the nearest piece."""
        apart_mm = np.linalg.norm(CELLS_MM[:, :, None] - self.at_mm, axis=3) - radii * self.radius_mm
        return np.asarray(apart_mm.min(axis=2, initial=np.inf))

    def where(self, chosen: Chosen | Indices) -> "Detections":
        """Only the chosen rows."""
        return Detections(self.at_mm[chosen], self.radius_mm[chosen], self.confidence[chosen], self.kind_logs[chosen])


def normalised(logs: Numbers) -> Numbers:
    """Shift logs along the last axis so that their chances sum to 1."""
    logs = logs - logs.max(axis=-1, keepdims=True)
    return np.asarray(logs - np.log(np.exp(logs).sum(axis=-1, keepdims=True)))


def read_detections(maps: NetMaps, least: float) -> Detections:
    """The pieces that the piece net's maps show with at least this confidence."""
    rows, columns = peaks(maps[PieceMap.HEAT], least)
    order = np.argsort(-maps[PieceMap.HEAT, rows, columns])
    rows, columns = rows[order], columns[order]
    cells = maps[:, rows, columns]
    detections = Detections(
        project(_TO_MM, peak_px(maps[PieceMap.DX :], rows, columns)),
        np.exp(cells[PieceMap.RADIUS]) * 8 / VIEW_PX_PER_MM,
        chance(cells[PieceMap.HEAT]),
        normalised(cells[PieceMap.KINDS : PieceMap.OCCLUSION].T.astype(float)),
    )
    # Of two peaks on one piece, keep the more confident. Coins do overlap, but then both are clear.
    apart = np.linalg.norm(detections.at_mm[:, None] - detections.at_mm, axis=2)
    room = np.where(detections.confidence < 0.45, 0.8, 0.5)[:, None] * (
        detections.radius_mm[:, None] + detections.radius_mm
    )
    return detections.where(~np.tril(apart < room, -1).any(axis=1))


def face_colours(view: Picture, at_mm: Points, radius_mm: Row) -> Matrix:
    """The mean BGR of each piece's face, (n, 3)."""
    points = project(VIEW, at_mm[:, None] + _FACE * radius_mm[:, None, None])
    x, y = np.clip(np.round(points), 0, VIEW_PX - 1).astype(int).transpose(2, 0, 1)
    return np.asarray(view[y, x].mean(axis=1))


def striker_by_size(radius_mm: Row, coin_radius_mm: float) -> Row:
    """The log odds that size alone gives for a striker, which is at least a fifth wider than a coin."""
    return np.asarray(np.clip((radius_mm / coin_radius_mm - 1.12) * 40, -6, 6))
