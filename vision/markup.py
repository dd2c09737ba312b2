"""Draws what was found over the picture, for a person to check."""

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Point, Points
from carromcam.vision.board.layout import FACING
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, project, span_px
from carromcam.vision.results import DetectedBoard

_BOARD_BGR = (90, 230, 60)
_PIECE_BGR = {
    Kind.WHITE: (255, 255, 255),
    Kind.BLACK: (255, 200, 60),
    Kind.QUEEN: (255, 90, 255),
    Kind.STRIKER: (0, 230, 255),
}
_TURN = np.linspace(0, 2 * np.pi, 17)  # Each corner of a thick line costs time, and live pictures are marked too.
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)
_ALONG = np.linspace(-1, 1, 7)
_SUBPIXEL_BITS = 4


def marked_up(picture: Picture, board: DetectedBoard, line_mm: float = 1.8) -> Picture:
    """A copy of a BGR picture with the pockets, base lines and pieces outlined, and each piece's initial."""
    marked, layout = picture.copy(), board.layout
    px_per_mm = span_px(board.pose) / (2 * POCKET_MM)
    width_px = max(1, round(line_mm * px_per_mm))

    def outline(shapes_mm: list[Points], bgr: tuple[int, int, int]) -> None:
        shapes = [np.round(project(board.pose, each) * 2**_SUBPIXEL_BITS).astype(np.int32) for each in shapes_mm]
        # A dark edge keeps the line visible on any bed.
        for colour, thickness in (((0, 0, 0), width_px + 2), (bgr, width_px)):
            cv2.polylines(marked, shapes, False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    print_mm = [pocket + layout.pocket_radius_mm * _CIRCLE for pocket in POCKETS_MM]
    for seat, line in layout.base_lines.items():
        for gap_mm in (-line.half_gap_mm, line.half_gap_mm):
            depths_mm = line.middle_mm + gap_mm + line.bow_mm * (1 - _ALONG**2)
            print_mm.append(np.stack([_ALONG * line.end_mm, depths_mm], axis=1) @ FACING[seat])
    outline(print_mm, _BOARD_BGR)
    for kind, bgr in _PIECE_BGR.items():
        outline([piece.at_mm + piece.radius_mm * _CIRCLE for piece in board.pieces if piece.kind == kind], bgr)
    for piece in board.pieces:
        _letter(marked, piece.kind, project(board.pose, piece.at_mm), 0.8 * piece.radius_mm * px_per_mm)
    return marked


def _letter(marked: Picture, kind: Kind, centre_px: Point, height_px: float) -> None:
    """Write a kind's initial at this point, with a dark edge."""
    letter, font = kind[0].upper(), cv2.FONT_HERSHEY_SIMPLEX
    scale = cv2.getFontScaleFromHeight(font, max(7, round(height_px)), 1)
    (width, height), _ = cv2.getTextSize(letter, font, scale, 1)
    x, y, edge = round(centre_px[0] - width / 2), round(centre_px[1] + 0.4 * height), max(1, round(height_px / 12))
    for dx, dy in ((-edge, 0), (edge, 0), (0, -edge), (0, edge)):
        cv2.putText(marked, letter, (x + dx, y + dy), font, scale, (0, 0, 0), 2, cv2.LINE_AA)
    cv2.putText(marked, letter, (x, y), font, scale, _PIECE_BGR[kind], 2, cv2.LINE_AA)
