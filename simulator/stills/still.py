"""One photograph of a board in a room, with its truth."""

from dataclasses import dataclass

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.vision.arrays import Homography, SoftMask
from carromcam.vision.geometry import ORIGIN, POCKETS_MM, local_stretch, project, shift, zoom
from simulator.draw.board.board import BoardPicture, draw_board, draw_other_board
from simulator.draw.light import random_light
from simulator.draw.photograph import photograph
from simulator.draw.pieces import PieceSet
from simulator.draw.randomness import Rng, colour, ink, pick
from simulator.draw.renderer import BoardRenderer, PlacedPiece
from simulator.draw.shape import Shape, random_shape
from simulator.draw.solids import DrawnSolid, draw_solid
from simulator.draw.surfaces import floor, word
from simulator.draw.things import chessmen, furniture, lamp_shade
from simulator.draw.view import Viewpoint, random_viewpoint
from simulator.stills.scatter import scatter
from simulator.stills.surroundings import surroundings

DRAWN_PX_PER_MM = 0.8
FAINTEST = 5  # Levels of 255. A piece that changes its place by less cannot be seen, by anybody.


@dataclass(frozen=True)
class Still:
    """One simulated photograph, with its truth."""

    picture: Picture
    pose: Homography  # Of whatever board there is, to the picture's pixels.
    shape: Shape
    view: Viewpoint
    board: BoardPicture
    pieces: list[PlacedPiece]
    in_view: list[float]  # The share of each piece that shows.
    unoccluded: list[float]  # The same, as a share of what would show with nobody there.
    faint: list[bool]  # Whether each changes the picture too little to be seen.
    occlusion: SoftMask  # Masks of the picture, from 0 to 1: people and things,
    bed: SoftMask  # and the bed where it shows.


def draw_still(rng: Rng, tilt_degrees: float, lamp: bool, crowded: bool = False, carrom: bool = True) -> Still:
    """Draw a random still. If it is not `carrom`, the board is another game's, or there is only the room."""
    shape, view = random_shape(rng), random_viewpoint(rng, tilt_degrees, lamp=lamp)
    pose, dims = _framing(rng, view)
    board = (draw_board if carrom else draw_other_board)(rng, shape, view, DRAWN_PX_PER_MM)
    room = cv2.resize(floor(rng, (dims[0] // 2, dims[1] // 2), int(rng.integers(0, 22))), dims[::-1])
    if rng.random() < 0.6:
        DrawnSolid(body=draw_solid(furniture(rng), view, pose, np.zeros(dims, np.float32)).body).lay_on(room, None)
    renderer = BoardRenderer(board, view, pose, room)
    pieces = (
        scatter(rng, shape, PieceSet(rng, shape, board.bed_colour, view), crowded)
        if carrom or rng.random() < 0.5
        else []
    )
    picture, occlusion, outline = renderer.draw(pieces), np.zeros(dims, np.float32), renderer.outline
    solids = surroundings(rng, shape, view, pieces, board.bed_colour)
    if not carrom and rng.random() < 0.35:
        picture, outline, pieces = room, occlusion.copy(), []
    elif not carrom and not pieces and rng.random() < 0.6:
        solids.insert(0, chessmen(rng))
    light = random_light(rng, dims, pose, 1.0, view.lamp_mm if lamp else None)
    shows = cv2.absdiff(light.on(picture), light.on(renderer.empty))
    for solid in solids:
        smear_mm = rng.normal(0, 12, 2) * (solid.px_per_mm > 0.5 and rng.random() < 0.25)
        draw_solid(solid, view, pose, outline, tuple(smear_mm)).lay_on(picture, occlusion)
    if lamp and view.tilt > 0.6 and rng.random() < 0.5:
        DrawnSolid(body=draw_solid(lamp_shade(rng, view.lamp_mm), view, pose, outline).body).lay_on(picture, occlusion)
    picture = light.on(picture)
    _overlay(rng, picture, occlusion)
    in_view, unhidden = (renderer.shares_in_view(pieces, hiding) for hiding in (occlusion, np.zeros_like(occlusion)))
    unoccluded = [shown / max(most, 1e-3) for shown, most in zip(in_view, unhidden, strict=True)]
    faint = [_contrast(shows, piece, view, pose) < FAINTEST for piece in pieces]
    picture = photograph(rng, picture, 1.0 if rng.random() < 0.35 else rng.uniform(0.33, 1))
    size = picture.shape[1::-1]
    hidden, bed = (cv2.resize(mask, size) for mask in (occlusion, renderer.bed * (1 - occlusion)))
    (fx, fy), (x, y) = np.divide(size, dims[::-1]), np.divide(size, dims[::-1]) / 2 - 0.5
    pose = np.array([[fx, 0, x], [0, fy, y], [0, 0, 1]]) @ pose
    return Still(picture, pose, shape, view, board, pieces, in_view, unoccluded, faint, hidden, bed)


def _framing(rng: Rng, view: Viewpoint) -> tuple[Homography, tuple[int, int]]:
    """A pose and the picture's height and width. Now and then its edge cuts off a pocket or two."""
    upright = view.tilt > 0.5 and rng.random() < 0.9
    roll = rng.normal(0, 0.06) if upright or rng.random() < 0.45 else rng.uniform(0, 7)
    pose = view.pose(roll, 500, ORIGIN, upright)
    pose = zoom(DRAWN_PX_PER_MM / np.linalg.norm(local_stretch(pose), 2)) @ pose
    pockets = project(pose, POCKETS_MM)
    low, high = pockets.min(axis=0), pockets.max(axis=0)
    margins = rng.uniform(0.02, 0.28, (2, 2)) * (0.3 if rng.random() < 0.2 else 1)
    for _ in range(pick(rng, [0, 0, 0, 0, 1, 1, 2])):
        margins[rng.integers(2), rng.integers(2)] = rng.uniform(-0.16, 0.02)
    low, high = low - margins[0] * (high - low), high + margins[1] * (high - low)
    width, height = (high - low).astype(int)
    return shift(*-low) @ pose, (int(height), int(width))


def _overlay(rng: Rng, picture: Picture, occlusion: SoftMask) -> None:
    """A caption, or a box such as a broadcast or a privacy mask puts at the picture's edge."""
    size = np.array(picture.shape[1::-1])
    for _ in range(rng.poisson(0.3)):
        middle = rng.random(2)
        middle[rng.integers(2)] = rng.integers(2)
        half = rng.uniform(0.04, 0.2, 2)
        (left, top), (right, bottom) = (((middle + way * half) * size).astype(int).tolist() for way in (-1, 1))
        cv2.rectangle(picture, (left, top), (right, bottom), ink(colour(rng)), -1)
        cv2.rectangle(occlusion, (left, top), (right, bottom), (1,), -1)
    if rng.random() < 0.1:
        corner = (rng.random(2) * size).astype(int).tolist()
        cv2.putText(picture, word(rng), corner, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.4, 1), (255, 255, 255), 1)


def _contrast(shows: Picture, piece: PlacedPiece, view: Viewpoint, pose: Homography) -> float:
    """The mean change that a piece makes to its part of the picture."""
    radius_mm = piece.appearance.radius_mm
    points = piece.at_mm + radius_mm * np.mgrid[-1:1:7j, -1:1:7j].reshape(2, -1).T
    x, y = project(pose @ view.raised(piece.lift_mm + piece.appearance.height_mm / 2), points).round().astype(int).T
    return float(shows[np.clip(y, 0, len(shows) - 1), np.clip(x, 0, shows.shape[1] - 1)].max(axis=1).mean())
