import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from carromcam.scoring.terms import Kind, Seat
from carromcam.vision.board.camera_position import CameraPosition
from carromcam.vision.board.cushions import cushion_edges_mm
from carromcam.vision.board.finder import NoBoardError, pose_from_given
from carromcam.vision.board.layout import BaseLine, Marks, pooled_layout
from carromcam.vision.board.printed_dots import corners_are_dots
from carromcam.vision.board.printed_lines import pockets_by_lines
from carromcam.vision.board.symmetry import pockets_by_symmetry
from carromcam.vision.detection.nets import WEIGHTS
from carromcam.vision.geometry import (
    POCKET_MM,
    POCKET_NAMES,
    POCKETS_MM,
    VIEW,
    VIEW_PX,
    clockwise,
    flatten,
    pose_from_pockets,
    project,
    span_px,
)
from carromcam.vision.photo import PhotoReader
from simulator.draw.board.board import draw_board, draw_other_board
from simulator.draw.light import random_light
from simulator.draw.pieces import PieceSet
from simulator.draw.renderer import BoardRenderer, PlacedPiece
from simulator.draw.shape import Shape
from simulator.draw.surfaces import floor
from simulator.draw.view import random_viewpoint
from simulator.film.film import Film
from simulator.play.script import Script
from simulator.rosette import rosette
from tools.accuracy.stills import grade_still, measured_still, read

GRADER = Path(__file__).parents[3] / "shared" / "grade_photos"
SMALL_BOARD = Shape(pocket_radius_mm=30, cushion_mm=376.5, outer_line_mm=255, base_radius_mm=21, base_end_mm=190)


@pytest.fixture(scope="module")
def reader():
    return PhotoReader()


def photo(seed, tilt=10, roll=0.1, across_px=600, shape=None, plain=False, coins_mm=()):
    """A board in a cluttered room, racked unless coins are given, and its true pose."""
    rng, shape = np.random.default_rng(seed), shape or Shape()
    view = random_viewpoint(rng, tilt)
    pose = view.pose(roll, across_px, np.array([700.0, 540]))
    board = draw_board(rng, shape, view, min(1.0, across_px / 500), worn=False, plain=plain)
    coins = PieceSet(rng, shape, board.bed_colour, view, plain)
    pieces = [PlacedPiece(coins.coin(kind), at[None]) for kind, at in coins_mm or rosette(shape.coin_radius_mm, 0.3)]
    pieces.append(PlacedPiece(coins.striker(), np.array([[60.0, shape.base_mm]])))
    return BoardRenderer(board, view, pose, floor(rng, (1080, 1440), 12)).draw(pieces), pose


@pytest.mark.parametrize(
    ("seed", "tilt", "roll", "across_px"),
    [(1, 0, 0, 900), (2, 20, 0.78, 600), (3, 35, 2.0, 600), (4, 65, 0.4, 700), (5, 15, -0.3, 230)],
)
def test_the_board_is_found_from_any_side_and_at_any_size(reader, seed, tilt, roll, across_px):
    picture, pose = photo(seed, tilt, roll, across_px)
    errors_px = np.hypot(*(reader.read(picture).pockets_px - clockwise(project(pose, POCKETS_MM))).T)
    assert errors_px.max() < 0.02 * span_px(pose)


@pytest.mark.parametrize("hidden", [[0], [2, 3], [1, 3]])
@pytest.mark.parametrize("tilt", [10, 55])
def test_hidden_pockets_are_placed_by_the_printed_lines(reader, tilt, hidden):
    picture, pose = photo(6, tilt)
    pockets_px = clockwise(project(pose, POCKETS_MM))
    for at_px in pockets_px[hidden] + (12, -9):
        cv2.circle(picture, at_px.astype(int).tolist(), 60, (110, 60, 40), -1)
    board = reader.read(picture)
    assert np.hypot(*(board.pockets_px - pockets_px).T).max() < 0.02 * span_px(pose)
    assert board.occluded == {POCKET_NAMES[pocket] for pocket in hidden}


def test_base_lines_that_are_filled_in_are_not_taken_for_the_frame(reader):
    film = Film(Script(1901))
    found_px, true_px = reader.read(film.frame(0.1)[0]).pockets_px, np.array(film.truth()["pockets"])
    assert np.linalg.norm(found_px[:, None] - true_px, axis=2).min(axis=1).max() < 6


def test_pockets_beyond_the_pictures_edge_are_placed_too(reader):
    picture, pose = photo(7, tilt=45, roll=0)
    pockets_px = clockwise(project(pose, POCKETS_MM))
    cut = picture[: int(np.sort(pockets_px[:, 1])[2]) - 15]
    assert np.hypot(*(reader.read(cut).pockets_px - pockets_px).T).max() < 0.02 * span_px(pose)


@pytest.mark.parametrize("seed", range(4))
def test_black_stays_black_under_a_lamp(reader, seed):
    picture, pose = photo(seed, tilt=50, plain=True)
    light = random_light(np.random.default_rng(seed), picture.shape, pose, 1.0, np.array([0, 0, 500]))
    kinds = [piece.kind for piece in reader.read(light.on(picture)).pieces]
    assert kinds.count(Kind.BLACK) == 9  # The white ones may be burnt out.


def test_a_small_boards_coins_are_not_strikers(reader):
    shape = replace(SMALL_BOARD, coin_radius_mm=24, striker_radius_mm=31)
    kinds = [piece.kind for piece in reader.read(photo(1, tilt=40, shape=shape)[0]).pieces]
    assert [kinds.count(kind) for kind in Kind] == [9, 9, 1, 1]


def test_boards_and_pieces_in_rooms_with_players(reader):
    """A short form of `tools.accuracy.stills`, with floors that allow for its size."""
    stills = (measured_still(3, number) for number in range(20))
    counts = sum((grade_still(still, read(reader, still)) for still in stills), Counter())
    assert counts["boards found"] >= 19
    assert counts["pieces right"] >= 0.93 * counts["pieces"] > 100
    assert counts["false pieces"] <= 0.03 * counts["pieces"]


@pytest.mark.parametrize("seed", range(8))
def test_another_games_board_is_refused(reader, seed):
    rng = np.random.default_rng(seed)
    view = random_viewpoint(rng, 8 * seed)
    pose, board = view.pose(0.1, 500, np.array([480.0, 360])), draw_other_board(rng, Shape(), view, 0.8)
    with pytest.raises(NoBoardError):
        reader.read(BoardRenderer(board, view, pose, floor(rng, (720, 960), 12)).draw([]))


@pytest.mark.parametrize("number", [66, 94, 133, 226])
def test_a_framed_board_with_players_but_no_pockets_is_refused(reader, number):
    assert read(reader, measured_still(1, number, carrom=False)) is None


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_rosette_is_nine_nine_and_one(reader, seed):
    kinds = [piece.kind for piece in reader.read(photo(seed)[0]).pieces]
    assert [kinds.count(kind) for kind in Kind] == [9, 9, 1, 1]


@pytest.mark.parametrize("kind", [Kind.WHITE, Kind.BLACK, Kind.QUEEN])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_lone_coin_is_found_and_named(reader, seed, kind):
    picture, _ = photo(seed, plain=True, coins_mm=[(kind, np.array([245.0, 80]))])
    assert {piece.kind for piece in reader.read(picture).pieces} == {kind, Kind.STRIKER}


@pytest.mark.parametrize("shape", [Shape(), SMALL_BOARD])
def test_this_boards_own_lines_and_coins_are_measured(reader, shape):
    board = reader.read(photo(2, shape=shape)[0])
    for seat in Seat:
        line = board.layout.base_lines[seat]
        assert line.printed
        assert line.middle_mm == pytest.approx(shape.base_mm, abs=5)
        assert line.end_mm == pytest.approx(shape.base_end_mm, abs=5)
    assert board.layout.pocket_radius_mm == pytest.approx(shape.pocket_radius_mm, abs=4)
    assert np.hypot(*board.layout.centre_mm) < 5
    assert np.median([piece.radius_mm for piece in board.pieces]) == pytest.approx(shape.coin_radius_mm, abs=1.5)


@pytest.mark.parametrize("seed", range(6))
def test_a_room_with_no_board_has_none(reader, seed):
    with pytest.raises(NoBoardError):
        reader.read(floor(np.random.default_rng(seed), (720, 960), 25))


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (30, 30)])
def test_a_scrap_of_a_picture_has_no_board(reader, shape):
    with pytest.raises(NoBoardError):
        reader.read(np.full((*shape, 3), 128, np.uint8))


def test_given_pockets_may_come_in_any_order():
    picture, pose = photo(1)
    pockets = project(pose, POCKETS_MM)
    assert np.allclose(project(pose_from_given(pockets[[2, 0, 3, 1]], picture), POCKETS_MM), pockets, atol=0.01)


@pytest.mark.parametrize(
    "pockets", [[(5, 5)] * 4, [(0, 0), (10, 10), (20, 20), (30, 30)], [(0, 0), (9e3, 0), (9e3, 9e3), (0, 9e3)]]
)
def test_given_pockets_must_be_a_boards(pockets):
    with pytest.raises(NoBoardError, match="pockets given"):
        pose_from_given(np.array(pockets), np.zeros((100, 100, 3), np.uint8))


def test_the_base_circles_outvote_a_coin_taken_for_a_pocket():
    mistaken = POCKETS_MM + np.array([[60, 10], [0, 0], [0, 0], [0, 0]])
    to_rough = cv2.getPerspectiveTransform(np.float32(mistaken), np.float32(POCKETS_MM))
    circles = Marks(project(to_rough, Shape().base_circles_mm()), np.full(8, 16), np.full(8, 0.9))
    pockets = Marks(POCKETS_MM, np.full(4, 22), np.array([0.3, 0.7, 0.7, 0.7]))
    found = pockets_by_symmetry(
        circles, pockets, None, POCKETS_MM, np.zeros((0, 2, 2)), CameraPosition(np.zeros(2), 1200)
    )
    assert np.abs(project(np.linalg.inv(to_rough), found) - POCKETS_MM).max() < 15


def test_the_printed_lines_alone_straighten_a_rough_pose():
    picture, pose = photo(1, tilt=30)
    rough = pose_from_pockets(project(pose, POCKETS_MM + np.array([[18, -6], [10, 14], [-5, 12], [16, -15]])))
    found_mm = project(np.linalg.inv(pose) @ rough, pockets_by_lines(flatten(picture, rough), np.ones((8, 8))))
    assert np.abs(found_mm / np.abs(found_mm).mean() * POCKET_MM - POCKETS_MM).max() < 3


@pytest.mark.parametrize("tilt", [10, 45, 60])
def test_the_cushions_place_a_hidden_corner_where_no_print_shows(tilt):
    picture, pose = photo(1, tilt)
    rough = pose_from_pockets(project(pose, POCKETS_MM + np.array([[50, -35], [0, 0], [0, 0], [0, 0]])))
    no_circles = Marks(np.zeros((0, 2)), np.zeros(0), np.zeros(0))
    pockets = Marks(POCKETS_MM[1:], np.full(3, 22), np.full(3, 0.7))
    found = pockets_by_symmetry(
        no_circles, pockets, None, POCKETS_MM, cushion_edges_mm(picture, rough), CameraPosition.of(rough)
    )
    assert np.abs(project(np.linalg.inv(pose) @ rough, found) - POCKETS_MM).max() < 6


@pytest.mark.parametrize("tilt", [10, 50])
def test_the_beds_ends_give_the_size_of_a_board_whose_pockets_are_hidden(tilt):
    picture, pose = photo(1, tilt)
    rough, nothing = pose @ np.diag([0.93, 0.93, 1]), Marks(np.zeros((0, 2)), np.zeros(0), np.zeros(0))
    found = pockets_by_symmetry(
        nothing, nothing, POCKETS_MM, POCKETS_MM, cushion_edges_mm(picture, rough), CameraPosition.of(rough)
    )
    assert np.abs(project(np.linalg.inv(pose) @ rough, found) - POCKETS_MM).max() < 12  # It was 24 off.


def test_the_layout_is_what_most_frames_show(reader):
    layout = reader.read(photo(2)[0]).layout
    under_an_arm = {**layout.base_lines, Seat.LEFT: BaseLine(200, 9, 170)}
    misread = replace(layout, pocket_radius_mm=40, base_lines=under_an_arm)
    pooled = pooled_layout([misread, layout, layout, layout, misread])
    assert (pooled.pocket_radius_mm, pooled.base_lines) == (layout.pocket_radius_mm, layout.base_lines)


def test_the_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.glob("*.onnx")) <= 6_000_000


def graded(folder):
    pictures, program = GRADER.with_name(folder), Path(sys.executable).with_name("carromcam")
    if not pictures.exists():
        pytest.skip("the real photographs are not beside this checkout")
    command = [sys.executable, GRADER, "--json", "--dir", pictures, "--command", program]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_real_photographs_of_play():
    figures = graded("scenes")
    assert figures["boards_found"] >= 9
    assert figures["right_kind"] >= 0.95 * figures["pieces"]
    assert figures["false_pieces"] <= 3
    assert figures["false_boards"] == 0


def test_real_photographs():
    figures = graded("photos")
    assert figures["boards_found"] >= figures["pictures"] - 1
    assert figures["pieces_found"] >= figures["pieces"] - 2
    assert figures["right_kind"] >= figures["pieces"] - 4
    assert figures["false_pieces"] <= 2


@pytest.mark.parametrize("colour", [(20, 20, 20), (190, 235, 250)], ids=["dark", "pale"])
def test_dots_in_the_corners_and_along_the_sides_are_no_pockets(colour):
    def view(places_mm):
        picture = np.full((VIEW_PX, VIEW_PX, 3), (120, 170, 210), np.uint8)
        for at_px in project(VIEW, np.array(places_mm)).round().astype(int).tolist():
            cv2.circle(picture, at_px, 10, colour, -1)
        return picture

    assert corners_are_dots(view([*POCKETS_MM, (0, POCKET_MM), (0, -POCKET_MM)]))
    assert not corners_are_dots(view([*POCKETS_MM, (0, POCKET_MM)])), "one coin by a cushion"
    assert not corners_are_dots(view([*POCKETS_MM, (0, POCKET_MM), (POCKET_MM, 0)])), "coins by two cushions that meet"
    coins_mm = [(45, POCKET_MM), *(POCKETS_MM - 45 * np.sign(POCKETS_MM))]
    assert corners_are_dots(view([*POCKETS_MM, (0, POCKET_MM), (0, -POCKET_MM), *coins_mm])), "coins beside the dots"


@pytest.mark.parametrize(("seed", "number"), [(1, 129), (2, 96)])
def test_a_table_with_six_pockets_is_refused_with_coins_beside_them(reader, seed, number):
    assert read(reader, measured_still(seed, number, carrom=False)) is None


@pytest.mark.parametrize("number", [37, 87, 229, 257])
def test_a_fit_that_settles_in_the_wrong_place_gives_way_to_a_better_one(reader, number):
    still = measured_still(1, number)
    assert grade_still(still, read(reader, still))["boards found"]
