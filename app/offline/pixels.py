"""A board's pieces as other programs read them: in pixels of the displayed picture."""

from typing import Any

from carromcam.vision.geometry import project
from carromcam.vision.results import DetectedBoard


def pieces_json(board: DetectedBoard, *, with_ids: bool) -> list[dict[str, Any]]:
    if not board.pieces:
        return []
    places_px = project(board.pose, [piece.at_mm for piece in board.pieces]).round(1).tolist()
    return [
        ({"id": piece.id} if with_ids else {}) | {"kind": piece.kind.value, "x": x, "y": y}
        for piece, (x, y) in zip(board.pieces, places_px, strict=True)
    ]
