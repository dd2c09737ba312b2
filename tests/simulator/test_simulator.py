from itertools import combinations, pairwise

import numpy as np
import pytest

from carromcam.sample_videos import SAMPLES
from carromcam.scoring.terms import Kind
from simulator.draw.board.board import draw_board
from simulator.draw.pieces import PieceSet
from simulator.draw.renderer import BoardRenderer, PlacedPiece
from simulator.draw.shape import Shape
from simulator.draw.view import random_viewpoint
from simulator.film.film import Film
from simulator.grading import grade_strokes, grade_tracks
from simulator.play.physics import POCKETS, BedPhysics, Disc, Quirks, play_out
from simulator.play.script import Script
from simulator.rosette import rosette
from simulator.trials import match_script
from training.nets.examples import PieceTruth, draw_examples

BED = BedPhysics(Shape())


def striker(at, velocity):
    return Disc(at, 20.4, 14.0, velocity)


def test_a_piece_sent_at_a_pocket_drops_in_it():
    outcome = play_out(BED, [striker(0j, POCKETS[1] * 3)], Quirks())
    assert (outcome.dropped, outcome.discs[0].pocket) == ([0], 1)


def test_a_cushion_turns_a_piece_back_unless_it_jumps():
    bounced, jumped = (play_out(BED, [striker(0j, 2000 + 0j)], quirks) for quirks in (Quirks(), Quirks(jumper=0)))
    assert max(at.real for _, at in bounced.discs[0].path) == pytest.approx(369 - 20.4)
    assert (bounced.jumped, jumped.jumped) == ([], [0])


@pytest.mark.parametrize("speed", [1500, 3000, 5000])
def test_a_break_ends_with_every_piece_at_rest_on_the_bed_or_in_a_pocket(speed):
    coins = [Disc(complex(*at), 15.5, 5.4) for _, at in rosette(15.5, 0.2)]
    outcome = play_out(BED, [striker(30 + 250j, -1j * speed), *coins], Quirks())
    left = [disc for disc in outcome.discs if not disc.left_by]
    assert outcome.contact
    assert 0.3 < outcome.rest_s < 4
    assert all(max(abs(d.at.real), abs(d.at.imag)) <= 369 - d.radius_mm + 1e-6 for d in left)
    assert all(abs(a.at - b.at) > a.radius_mm + b.radius_mm - 3 for a, b in combinations(left, 2))


def test_a_seed_gives_one_film_and_another_seed_another():
    first, again, other = (Film(Script(seed, ("", ""))) for seed in (1, 1, 2))
    assert first.truth() == again.truth() != other.truth()
    assert np.array_equal(first.frame(3)[0], again.frame(3)[0])


def test_a_coin_that_jumps_from_the_cushion_lies_flat_until_it_is_hit():
    pieces = Film(match_script(11, 0)).game.table.pieces  # It has such a jump, at 130 s.
    waits = [(a, b) for piece in pieces for a, b in pairwise(piece.keyframes) if b.time_s - a.time_s > 1]
    assert [(a, b) for a, b in waits if a.lift_mm == 0 < b.lift_mm] == []


def test_a_lessons_heat_peaks_where_its_offsets_point():
    examples = [draw_examples(1, number) for number in range(3)]
    assert np.array_equal(examples[0].flat, draw_examples(1, 0).flat)
    maps = np.concatenate([example.piece_maps for example in examples])
    peaks = maps[:, PieceTruth.HEAT] > 0.999
    assert peaks.sum() > 10
    assert np.abs(maps[:, PieceTruth.DX][peaks]).max() <= 0.5


def test_from_a_low_camera_the_frame_and_nearer_coins_hide_coins():
    rng, shape = np.random.default_rng(1), Shape()
    view = random_viewpoint(rng, 65, bearing=np.pi / 2)
    board, pose = draw_board(rng, shape, view, 0.8, plain=True), view.pose(0, 500, np.array([450, 300]))
    coin = PieceSet(rng, shape, board.bed_colour, view, plain=True).coin(Kind.WHITE)
    far, behind, in_front, near = (PlacedPiece(coin, np.array([[0.0, y]])) for y in (-353, 0, 31, 353))
    renderer = BoardRenderer(board, view, pose, np.zeros((600, 900, 3), np.uint8))
    renderer.draw([near, in_front, behind, far])
    shares = renderer.shares_in_view([far, in_front, behind, near], np.zeros((600, 900), np.float32))
    assert shares[:2] == pytest.approx([1, 1], abs=0.05)
    assert 0.5 < shares[2] < 0.9
    assert shares[3] < 0.3


def test_the_grader_tells_wrong_missed_and_phantom_strokes_apart():
    def stroke(time, *pocketed):
        nothing = {name: [] for name in ("jumped", "flags", "drops", "pocket_events")}
        return {"time": time, "seat": "top", "pocketed": pocketed, "doubtful": False, **nothing}

    won, lost = {"winner": "A", "points": 3}, {"winner": "A", "points": 4}
    truth = {"strokes": [stroke(1, "white"), stroke(5, "black"), stroke(9)], "final": {"boards": [won, won]}}
    counts, faults = grade_strokes(
        truth, {"strokes": [stroke(1, "white"), stroke(5), stroke(20)], "state": {"boards": [won, lost]}}
    )
    assert (counts["silent"], counts["boards right"]) == (3, 1)
    assert [counts[name] for name in ("right", "wrong and unmarked", "missed", "phantom", "final states right")] == [
        1,
        1,
        1,
        1,
        0,
    ]
    assert len(faults) == 3


def test_the_grader_notices_a_lost_or_renamed_piece():
    true = {
        "pieces": [{"id": 0, "kind": "white", "x": 9, "y": 9, "r": 5, "visible": True, "moving": False, "touches": 0}]
    }
    said = [{"pieces": [{"id": name, "kind": "white", "x": x, "y": 9}]} for name, x in ((1, 9), (2, 9), (2, 90))]
    counts = grade_tracks([true] * 3, said)
    assert [counts[name] for name in ("resting", "resting found", "renamed", "false")] == [3, 2, 1, 1]


def test_the_sample_videos_are_small_and_each_has_its_truth():
    videos = list(SAMPLES.glob("*.mp4"))
    assert 0 < sum(video.stat().st_size for video in videos) <= 15_000_000
    assert all(video.with_suffix(".json").exists() for video in videos)
