"""Advice on aiming a table's camera, from the frames that are being scored."""

import math
from collections import deque
from typing import Any

from carromcam.hardware.frame import Frame
from carromcam.scoring.terms import Kind
from carromcam.vision import aiming
from carromcam.vision.aiming import Finding, Grade
from carromcam.vision.geometry import POCKETS_MM, project, span_px
from carromcam.vision.observation import Observation
from carromcam.vision.results import DetectedBoard

WATCH_S = 3.0
RACK_MM, FEWEST_RACKED = 120.0, 7  # A rack lies within the centre circle, even of a small board's large coins.
_NO_BOARD = "Point the camera at the board, and move back until its whole wooden frame is in the picture."


class Aim:
    """The checks of `doctor`, made as play goes on. Feed it from one thread; `to_json` may be asked from any."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque(maxlen=200)  # Each frame's time and brightness.
        self._repeat_s: float | None = None

    def add(self, frame: Frame, seen: Observation) -> None:
        self._recent.append((frame.time_s, aiming.brightness(frame)))
        self._repeat_s = seen.repeat_s

    def to_json(self, frame: Frame, board: DetectedBoard | None) -> dict[str, Any]:
        """What was found, in the picture's pixels, and the findings, the worst first."""
        recent = [it for it in self._recent.copy() if it[0] > frame.time_s - WATCH_S]
        findings = aiming.view_of(frame, board) if board else []
        if board is None:
            findings.append(Finding(Grade.BAD, "Board", f"None is in view.{aiming.darkness(frame)}", _NO_BOARD))
        if recent and recent[-1][0] - recent[0][0] > WATCH_S / 2:
            findings.append(aiming.frame_rate([time_s for time_s, _ in recent], self._repeat_s))
            findings += [] if self._repeat_s else [aiming.flicker([level for _, level in recent])]
        findings.sort(key=lambda finding: -list(Grade).index(finding.grade))
        return {
            "size": frame.grey.shape[::-1],
            "board": board and _board_json(board),
            "findings": [finding._asdict() | {"grade": finding.grade.name.lower()} for finding in findings],
        }


def _board_json(board: DetectedBoard) -> dict[str, Any]:
    coins = [piece for piece in board.pieces if piece.kind is not Kind.STRIKER]
    px_per_mm = span_px(board.pose) / math.dist(*POCKETS_MM[:2])
    return {
        "pockets": board.pockets_px.round(1).tolist(),
        "pocket_radius": round(board.layout.pocket_radius_mm * px_per_mm, 1),
        "pieces": [
            {
                "kind": piece.kind,
                "at": project(board.pose, piece.at_mm).round(1).tolist(),
                "radius": round(piece.radius_mm * px_per_mm, 1),
            }
            for piece in board.pieces
        ],
        "coins": len(coins),
        "racked": len(coins) >= FEWEST_RACKED and all(math.hypot(*coin.at_mm) < RACK_MM for coin in coins),
    }
