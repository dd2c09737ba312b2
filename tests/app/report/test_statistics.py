import pytest

from carromcam.scoring.analysis.highlights import highlights_of
from carromcam.scoring.analysis.maps import maps_of
from carromcam.scoring.analysis.statistics import statistics_of
from carromcam.scoring.analysis.trails import trails_by_id, trails_of
from carromcam.scoring.log.events import Amend
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play
from carromcam.scoring.text.typed_games import read_game


def figures(text, *keys):
    return [tuple(player.figures()[key] for key in keys) for player in statistics_of(read_game(text).sheet)]


def cleared(colour):
    return f"{colour}\nqueen\n" + f"{colour}\n" * 8


def test_a_board_counted_by_eye():
    game = "no_contact\nwhite white\nqueen\n-\nblack\nblack striker\nblack\nqueen\nblack white\nshort\nwhite foul\n-"
    assert figures(game, "strokes", "scoring_strokes", "pocketing_rate") == [(4, 2, 0.5), (6, 4, 0.667)]
    assert figures(game, "coins", "opposing_coins", "longest_run", "fouls") == [(2, 0, 2, 1), (3, 1, 3, 1)]
    assert figures(game, "breaks", "scoring_breaks", "queens_pocketed", "queens_covered") == [
        (1, 1, 1, 0),
        (0, 0, 1, 1),
    ]


@pytest.mark.parametrize(
    ("game", "slams"),
    [
        (cleared("white"), [(1, 0), (0, 0)]),
        ("no_contact\n" + cleared("white") + cleared("white"), [(1, 0), (1, 0)]),
        ("white\n-\n" + cleared("black"), [(0, 0), (0, 1)]),
        ("-\n-\n" + cleared("white"), [(0, 0), (0, 0)]),
        ("no_contact\n" * 3 + "-\n" + cleared("white"), [(0, 0), (0, 0)]),
        ("resync white=1 black=5 queen=no mid_board=yes\nwhite", [(0, 0), (0, 0)]),
        ("white\n" * 9, [(0, 0), (0, 0)]),
        ("rules: home\n" + cleared("black"), [(0, 1), (0, 0)]),
    ],
    ids=["white", "each", "black", "second turn", "after failed tries", "joined late", "queen left", "home"],
)
def test_a_slam_is_a_board_cleared_in_a_first_turn(game, slams):
    assert figures(game, "white_slams", "black_slams") == slams


def test_the_last_coin_may_cover_the_queen_and_a_run_ends_with_its_board():
    assert figures("white\n" * 8 + "queen\nwhite\n-\nblack", "queens_covered", "longest_run") == [(1, 9), (0, 0)]


def test_partners_are_counted_apart_and_a_stroke_out_of_turn_goes_to_its_seat():
    game = "format: doubles\n- from_bottom\nblack from_right\n- from_right\nblack from_left"
    assert figures(game, "strokes", "coins") == [(1, 0), (2, 1), (0, 0), (1, 1)]


def seen(line, paths, drops=()):
    """After a break from the bottom; the stroke is from the right, and the flick at 10 s."""
    match = MatchLog.start(doubles=True)
    match.record(read_play("- from_bottom"))
    evidence = {
        "from": [250, 100],
        "pieces": [["black", 0, 0], ["black", -100, 200], ["white", 100, 50]],
        "paths": [{"kind": kind, "points": points} for kind, *points in paths],
        "drops": [{"kind": "black", "pocket": pocket, "time": 10.5} for pocket in drops],
    }
    match.record(read_play(line + " from_right"), source=Source.CAMERA, video_s=10, evidence=evidence)
    return match


def second_players_maps(match):
    return maps_of(match.sheet, trails_by_id(match.sheet.rows))[1]


BROKEN_PATHS = [
    ("striker", [10.1, 60, 30], [10.2, 20, 20]),
    ("black", [10.1, 0, 0], [10.15, -60, -60]),
    ("black", [10.3, -200, -200], [10.4, -290, -290]),
]


def test_paths_that_the_camera_lost_are_joined_from_the_start_to_the_pocket():
    striker, potted, *stayed = trails_of(seen("black", BROKEN_PATHS, ["top-left"]).sheet.rows[-1].entry)
    assert (striker.start, striker.end, [len(trail.points) for trail in stayed]) == ((250, 100), (20, 20), [1, 1])
    assert (potted.start, potted.pocket, len(potted.points)) == ((0, 0), "top-left", 5)


@pytest.mark.parametrize(("second", "start"), [([10.34, -260, -260], (0, 0)), ([10.34, -140, -260], (-200, -200))])
def test_a_coin_that_is_first_seen_far_away_is_the_one_that_its_line_leads_back_to(second, start):
    trails = trails_of(seen("-", [BROKEN_PATHS[0], ("black", [10.3, -200, -200], second)]).sheet.rows[-1].entry)
    assert [trail.start for trail in trails[1:] if len(trail.points) > 1] == [start]


def test_the_maps_are_from_the_players_seat_and_follow_a_correction():
    match = seen("black", BROKEN_PATHS, ["top-left"])
    player = second_players_maps(match)
    assert (player.starts, player.made, player.missed) == ([(-0.46, True)], [((0, 0), (346, -346))], [])
    match.record(Amend(match.sheet.rows[-1].id, read_play("- from_right")))
    player = second_players_maps(match)
    assert (player.starts, player.made, player.missed) == ([(-0.46, False)], [], [(0, 0)])


@pytest.mark.parametrize(
    ("left", "made"),
    [([[0, 0], [100, 50]], [((-200, -100), (346, -346))]), ([[30, 30], [100, 50]], [])],
    ids=["one has gone", "either may have"],
)
def test_a_coin_too_fast_to_follow_is_the_one_that_has_gone_by_the_next_stroke(left, made):
    match = seen("black", [], ["top-left"])
    pieces = [[kind, *place] for kind, place in zip(("black", "white"), left, strict=True)]
    evidence = {"from": [250, 0], "pieces": pieces}
    match.record(read_play("- from_right"), source=Source.CAMERA, video_s=15, evidence=evidence)
    assert second_players_maps(match).made == made


def test_highlights_are_the_best_strokes():
    sheet = read_game("white\n-\nblack black\nqueen\n" + "black\n" * 7).sheet
    assert [highlight.title for highlight in highlights_of(sheet).values()] == [
        "Black slam",
        "Queen covered",
        "2 coins at once",
    ]
    assert highlights_of(read_game("-\nstriker").sheet) == {}
