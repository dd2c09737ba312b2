"""Plays a seeded game and films it: an H.264 video, and beside it the exact truth."""

import json
from collections.abc import Iterator
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.scoring.club.drills import drill_named
from carromcam.scoring.terms import Flag, Kind, Seat
from carromcam.vision.arrays import SoftMask
from carromcam.vision.geometry import POCKET_MM, POCKETS_MM, pose_from_pockets, project, span_px
from simulator.draw.board.board import draw_board
from simulator.draw.people import Person
from simulator.draw.pieces import PieceSet
from simulator.draw.randomness import pick
from simulator.draw.renderer import BoardRenderer, PlacedPiece
from simulator.draw.shape import Shape, random_shape
from simulator.draw.solids import DrawnSolid, draw_solid
from simulator.draw.sprites import seen_at
from simulator.draw.surfaces import club_floor, floor
from simulator.film.camera import ROOM_HARDSHIPS, SimulatedCamera
from simulator.film.mount import mount_camera
from simulator.film.posture import point_mm, posed
from simulator.film.powder_and_phone import PowderAndPhone
from simulator.film.writing import write_video
from simulator.play.drilling import play_drill
from simulator.play.game import Game, PlayedStroke
from simulator.play.physics import POCKETS, BedPhysics
from simulator.play.script import Script
from simulator.play.table import SimulatedTable
from simulator.play.timeline import OUT_OF_SIGHT, Arm, Keyframe, MovingPiece

FILM_STREAM = 2**31  # Keeps films' random numbers apart from those of the training scenes, whatever the seed.
MOST_STROKES_A_BOARD = 200
_TABLE_HARDSHIPS = ("deep pockets", "own strikers", "spare coins", "worn and powdered", "small board")
# "tripod" is one too, with a benchmark of its own.
SET_UP_HARDSHIPS = (*ROOM_HARDSHIPS, *_TABLE_HARDSHIPS, "steep view", "lamp")


class Film:
    """One script's game, played out and ready to be drawn at any time."""

    def __init__(self, script: Script) -> None:
        self.script, set_up = script, script.set_up
        # Separate random streams, so that a change to the drawing leaves the game as it was.
        room, drawing, rng = np.random.default_rng([script.seed, FILM_STREAM]).spawn(3)
        shape = Shape() if script.plain else random_shape(room, playable=True, small="small board" in set_up)
        self._view, self._pose, seats = mount_camera(room, script)
        px_per_mm = float(np.clip(1.15 * span_px(self._pose) / (2 * POCKET_MM), 0.6, 1.4))
        board = draw_board(drawing, shape, self._view, px_per_mm, "worn and powdered" in set_up, script.plain)
        dims = script.size_px[::-1]
        ground = (
            club_floor(drawing, dims, self._pose @ self._view.raised(-700)) if script.plain else floor(drawing, dims, 5)
        )
        self._renderer = BoardRenderer(board, self._view, self._pose, ground)
        pieces = PieceSet(drawing, shape, board.bed_colour, self._view, script.plain)
        people = {seat: Person(drawing, plain=script.plain) for seat in Seat}
        bed = BedPhysics(shape, rng.uniform(550, 900), rng.uniform(0.5, 0.9))
        table = SimulatedTable(rng, bed, pieces, people, "deep pockets" in set_up, script.coin_set)
        for kind in (Kind.WHITE, Kind.BLACK, Kind.QUEEN) if "spare coins" in set_up else ():
            key = Keyframe(0, table.frame_spot(list(Seat)[rng.integers(4)]), shape.frame_height_mm)
            table.spares.append(MovingPiece([key], pieces.coin(kind), "frame"))
        self._camera = SimulatedCamera(room, script, self._pose, self._view.lamp_mm if "lamp" in set_up else None)
        self.game = Game(table, script, pick(rng, seats))
        self._powder_and_phone = PowderAndPhone(drawing, table, self._view, self._pose, self._renderer.outline)
        self._arms: dict[Arm, tuple[tuple[complex, complex], DrawnSolid]] = {}  # As each was last drawn.
        if script.drill:
            play_drill(table, drill_named(script.drill), pick(rng, seats), script.strokes)
        else:
            self._play()

    def _play(self) -> None:
        game, table = self.game, self.game.table
        owed: list[str] = []  # Hardships that a position did not allow, and that the next plain stroke may.
        for asked in chain(self.script.strokes, repeat("", MOST_STROKES_A_BOARD * self.script.boards)):
            hardship = asked or (owed.pop(0) if owed else "")
            if game.match.state.boards and not game.match.state.board.begun and table.on_bed() != table.coins:
                if len(game.match.state.boards) == self.script.boards or game.match.state.winner:
                    break
                game.rack()
            if hardship == "bump":
                self._camera.bump(table.now_s + 0.3)
            elif hardship == "lights switched":
                self._camera.switch_lights(table.now_s + table.rng.uniform(0, 3))
            game.play_stroke(hardship)
            owed += [asked] if asked and not game.played[-1].hardships else []
            if hardship == "bump during the stroke":
                self._camera.bump(game.played[-1].time_s + table.rng.uniform(0.05, 0.6))
        table.wait(1.6, 2)

    def frame(self, time_s: float, labelled: bool = False) -> tuple[Picture, list[dict[str, Any]]]:
        """The picture, and if asked the truth of each piece on the bed."""
        table, shutter_s = self.game.table, self._camera.shutter_s
        shown = [(piece, key) for piece in table.pieces if (key := piece.at(time_s)).lift_mm != OUT_OF_SIGHT]
        picture = self._renderer.draw([self._placed(piece, time_s + self._row_delay_s(key)) for piece, key in shown])
        occlusion = np.zeros_like(picture[..., 0], np.float32) if labelled else None
        self._powder_and_phone.lay_on(picture, occlusion, time_s)
        arms = [
            (arm, arm.at(time_s).at) for arm in table.arms if len(arm.keyframes) > 1
        ]  # Nobody sits where none moves.
        for arm, at in sorted(
            arms, key=lambda it: -np.linalg.norm(point_mm(it[0], it[1], table.shape) - self._view.camera_mm)
        ):
            self._drawn(arm, at, arm.at(time_s + shutter_s).at - at).lay_on(picture, occlusion)
        lying = [(piece, key) for piece, key in shown if labelled and _on_bed(key, table)]
        truth = [] if occlusion is None else [self._truth_of(piece, key, time_s, occlusion) for piece, key in lying]
        return self._camera.record(picture, time_s), truth

    def _drawn(self, arm: Arm, at: complex, smear: complex) -> DrawnSolid:
        if arm not in self._arms or self._arms[arm][0] != (at, smear):
            solid, smear_mm = posed(arm, at, self.game.table.shape), (smear.real, smear.imag)
            self._arms[arm] = (at, smear), draw_solid(solid, self._view, self._pose, self._renderer.outline, smear_mm)
        return self._arms[arm][1]

    def _row_delay_s(self, key: Keyframe) -> float:
        """How much later than mid-frame a rolling shutter reads this piece's row. It reads the top first."""
        if not self._camera.readout_s:
            return 0.0
        row = float(project(self._pose, (key.at.real, key.at.imag))[1])
        return self._camera.readout_s * (row / self.script.size_px[1] - 0.5)

    def _placed(self, piece: MovingPiece, time_s: float) -> PlacedPiece:
        half_s, key = self._camera.shutter_s / 2, piece.at(time_s)
        travel_mm = abs(piece.at(time_s + half_s).at - key.at) + abs(piece.at(time_s - half_s).at - key.at)
        moments = np.linspace(-half_s, half_s, min(int(travel_mm / 5), 20) * 2 + 3) if travel_mm > 1 else np.empty(0)
        places = [piece.at(time_s + moment).at for moment in moments] or [key.at]
        path = np.array([(at.real, at.imag) for at in places])
        return PlacedPiece(piece.appearance, path, key.lift_mm, key.on_edge, 1 + min(key.lift_mm, 0) / 70)

    def _truth_of(self, piece: MovingPiece, key: Keyframe, time_s: float, occlusion: SoftMask) -> dict[str, Any]:
        at_px = project(self._pose, seen_at(piece.appearance, np.array([key.at.real, key.at.imag]), self._view))
        radius_px = piece.appearance.radius_mm * span_px(self._pose) / (2 * POCKET_MM)
        hidden = cv2.getRectSubPix(occlusion, (int(2 * radius_px),) * 2, tuple(at_px)).mean()
        x, y = self._camera.shown_px(at_px, time_s)
        return {
            "id": self.game.table.pieces.index(piece),
            "kind": piece.appearance.kind.value,
            "x": round(x, 1),
            "y": round(y, 1),
            "r": round(radius_px, 1),
            "visible": bool(hidden < 0.1),
            "moving": abs(piece.at(time_s + 0.01).at - piece.at(time_s - 0.01).at) > 0.1,
            "touches": sum(touched_s <= time_s + 0.01 for touched_s in piece.touched_s),
        }

    def truth(self) -> dict[str, Any]:
        """The film's truth, as JSON: its strokes, beams, rests and final state."""
        state = self.game.match.state.to_json()
        return {
            "rules": self.script.rules,
            "players": 4 if self.script.doubles else 2,
            "set_up": sorted(self.script.set_up),
            "pockets": self._camera.shown_px(project(self._pose, POCKETS_MM), 0).round(1).tolist(),
            "strokes": [_stroke_truth(played) for played in self.game.played],
            "beams": sorted((round(time_s, 3), pocket, round(s, 3)) for time_s, pocket, s in self.game.table.beams),
            "notes": [(round(time_s, 3), what) for time_s, what in self.game.table.notes],
            "rests": [rest for piece in self.game.table.pieces for rest in self._rests(piece)],
            "final": state,
        }

    def _rests(self, piece: MovingPiece) -> Iterator[tuple[str, float, float, float, float]]:
        """Yield each spell in which a piece lay still on the bed: its kind, where it is seen in mm, and when."""
        table = self.game.table
        # A wide lens bends the board, and its millimetres with it.
        to_mm = np.linalg.inv(pose_from_pockets(self._camera.shown_px(project(self._pose, POCKETS_MM), 0)))
        keyframes = [*piece.keyframes, piece.last._replace(time_s=max(table.now_s, piece.last.time_s))]
        for _, group in groupby(keyframes, key=lambda key: (key.at, key.lift_mm)):
            first, *later = group
            if later and later[-1].time_s - first.time_s > 0.05 and _on_bed(first, table):
                at_px = project(
                    self._pose, seen_at(piece.appearance, np.array([first.at.real, first.at.imag]), self._view)
                )
                x, y = project(to_mm, self._camera.shown_px(at_px, 0)).round(1).tolist()
                yield piece.appearance.kind.value, x, y, round(first.time_s, 3), round(later[-1].time_s, 3)

    def write(self, video: Path, tracks: Path | None = None) -> None:
        """Write the video, its truth beside it as JSON, and if asked the truth of every frame as JSON lines."""
        lines = []

        def pictures() -> Iterator[tuple[float, Picture]]:
            for time_s in self._camera.times_s(self.game.table.now_s):
                picture, pieces = self.frame(time_s, labelled=tracks is not None)
                lines.append(json.dumps({"time": time_s, "pieces": pieces}) + "\n")
                yield time_s, picture

        script = self.script
        write_video(video, pictures(), script.fps, script.quality, script.preset, mjpeg="MJPEG" in script.set_up)
        if tracks:
            tracks.write_text("".join(lines))
        video.with_suffix(".json").write_text(json.dumps(self.truth()) + "\n")


def _on_bed(key: Keyframe, table: SimulatedTable) -> bool:
    over_pocket = min(abs(key.at - pocket) for pocket in POCKETS) < table.shape.pocket_radius_mm
    return key.lift_mm == 0 and not over_pocket


def _stroke_truth(played: PlayedStroke) -> dict[str, Any]:
    stroke = played.stroke
    return {
        "time": round(played.time_s, 3),
        "rest": round(played.rest_s, 3),
        "seat": stroke.seat,
        "pocketed": stroke.pocketed,
        "pocket_events": [{"time": round(t, 3), "pocket": pocket, "kind": kind} for t, pocket, kind in played.drops],
        "jumped": stroke.jumped,
        "flags": [flag for flag in Flag if flag in stroke.flags],
        "speed_mm_per_s": round(played.speed_mm_per_s),
        "hardships": played.hardships,
        "habits": sorted(played.habits),
        "from": [round(played.from_mm.real), round(played.from_mm.imag)],
        "jump_events": [{"time": round(time_s, 3), "kind": kind} for time_s, kind in played.jumps],
        "contact": played.contact,
        "ends_board": played.ends_board,
        "kind": played.kind,
    }
