"""Chooses the people and things around the board in a still."""

import numpy as np

from carromcam.scoring.terms import Kind
from carromcam.vision.arrays import Colour, Point, Point3D
from simulator.draw.people import SKINS, Person, random_grip
from simulator.draw.randomness import Rng, colour, direction, pick
from simulator.draw.renderer import PlacedPiece
from simulator.draw.shape import Shape
from simulator.draw.solids import Solid
from simulator.draw.things import small_thing
from simulator.draw.view import Viewpoint
from simulator.stills.scatter import on_frame


def surroundings(rng: Rng, shape: Shape, view: Viewpoint, pieces: list[PlacedPiece], bed_colour: Colour) -> list[Solid]:
    """Players with their hands on the frame or over the bed, and things left about; furthest from the camera first."""
    solids = []
    for seat in rng.permutation(4)[: pick(rng, [0, 1, 2, 2, 3, 4])]:
        angle = seat * np.pi / 2 + rng.normal(0, 0.15)
        out, side = direction(angle), direction(angle + np.pi / 2)
        if out @ view.foot_mm > 0.9 * np.hypot(*view.foot_mm) > 500:
            continue  # Nobody takes a picture of a player's back.
        skin = (bed_colour * rng.uniform(0.75, 1.05) * 2 + colour(rng, SKINS[:1])) / 3 if rng.random() < 0.2 else None
        person, hips = Person(rng, skin), np.array([*out * rng.uniform(660, 860), rng.uniform(-220, 30)])
        lean_mm = rng.uniform(0, 160) if rng.random() < 0.85 else rng.uniform(200, 380)
        head = hips + np.array([*(-out * lean_mm + side * rng.normal(0, 60)), 640 - 0.6 * lean_mm])
        solids.append(person.body(head, hips))
        for way in (-1, 1):
            if rng.random() < 0.7:
                shoulder = person.neck_mm(head, hips) + np.array([*side * 165 * way, 0])
                tip = _fingertip(rng, shape, pieces, out, side * way)
                solids.append(
                    person.arm(
                        random_grip(rng, level=rng.random() < 0.4),
                        tip,
                        shoulder,
                        way > 0,
                        (shape.coin_radius_mm / 15.5) ** 0.6,
                    )
                )
    for _ in range(rng.poisson(0.5)):
        on_bed = rng.random() < 0.25
        at = [*rng.uniform(-300, 300, 2), 0] if on_bed else [*on_frame(rng, shape), shape.frame_height_mm]
        solids.append(small_thing(rng, np.array(at)))
    return sorted(solids, key=lambda solid: -np.linalg.norm(solid.capsules[0].start_mm - view.camera_mm))


def _fingertip(rng: Rng, shape: Shape, pieces: list[PlacedPiece], out: Point, side: Point) -> Point3D:
    roll = rng.random()
    if roll < 0.35:
        return np.array([*(out * rng.uniform(0.9, 1.2) * shape.cushion_mm + side * rng.uniform(0, 380)), 22])
    near = [piece for piece in pieces if piece.lift_mm == 0 and piece.at_mm @ out > -80]
    if roll < 0.75 and near:
        piece = pick(rng, [piece for piece in near if piece.appearance.kind is Kind.STRIKER and roll < 0.6] or near)
        return np.array(
            [*(piece.at_mm + out * piece.appearance.radius_mm * 0.7 + rng.normal(0, 10, 2)), rng.uniform(0, 8)]
        )
    return np.array([*(out * rng.uniform(-150, 330) + side * rng.normal(60, 160)), rng.uniform(0, 9) ** 2])
