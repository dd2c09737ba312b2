"""What people do to put a match right, at the table and afterwards."""

import time
from dataclasses import replace

import pytest

from carromcam.live.reruns import Reruns
from carromcam.live.stroke_router import StrokeRouter
from carromcam.scoring.log.events import ClockJump
from carromcam.scoring.log.idleness import ABANDONED_S
from carromcam.scoring.rules.settings import CLUB, ICF
from carromcam.scoring.terms import Source
from tests.app.referee.bed import Bed
from tests.dashboard.tables import FOUR, ONE, THREE, TWO, Pub

TIMED = replace(CLUB, time_limit_minutes=20)


class Clocks:
    """The wall clock can jump; the monotonic one only runs."""

    def __init__(self, monkeypatch):
        self.passed_s = self.jumped_s = 0.0
        wall, steady = time.time, time.monotonic
        monkeypatch.setattr(time, "time", lambda: wall() + self.passed_s + self.jumped_s)
        monkeypatch.setattr(time, "monotonic", lambda: steady() + self.passed_s)


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


def log(pub, match="current", client=None, status=200, **body):
    answer = (client or pub.client()).post(f"/api/matches/{match}/log", json=body)
    assert answer.status_code == status, answer.json
    return answer.json


def get(pub, path):
    return pub.client().get(f"/api/{path}").json


def plays(pub, match=None):
    return get(pub, f"matches/{match or pub.desk.match.id}")["plays"]


def pocketed(pub, match=None):
    return [" ".join(play["stroke"]["pocketed"]) for play in plays(pub, match) if play["stroke"]]


def camera_of(pub):
    router, bed = StrokeRouter(pub.desk, lambda *_: None), Bed()
    bed.flick = lambda *stroke, **changes: router.add_episode(bed.stroke(*stroke, **changes)) or bed
    bed.look = lambda: router.add_bed(bed.now()) or bed
    return bed


def test_in_doubles_the_camera_credits_the_right_partner_when_side_b_breaks(pub):
    pub.client().post("/api/matches", json={"players": [ONE, TWO, THREE, FOUR], "breaker": "B"})
    camera_of(pub).flick("right").flick("top").flick("left").flick("bottom")
    assert [play["by"] for play in plays(pub)] == [TWO, THREE, FOUR, ONE]
    pub.client().post("/api/matches", json={"rematch": True})
    assert pub.view("control")["players"] == [THREE, FOUR, ONE, TWO]


@pytest.mark.parametrize("before", [[], ["white"]])
def test_any_of_the_four_can_be_put_on_turn(pub, before):
    pub.start(ONE, TWO, THREE, FOUR).play(*before)
    (call,) = (call for call in pub.view("control")["calls"] if "turn of" in call["title"])
    assert [answer["label"] for answer in call["answers"]] == [TWO, THREE, FOUR]
    log(pub, **call["answers"][2]["change"])
    assert [play["by"] for play in plays(pub.play("-", "-"))[-2:]] == [FOUR, ONE]


def test_undo_takes_a_persons_change_before_the_cameras_later_strokes_and_says_so(pub):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "white")
    log(pub, do="amend", target=plays(pub)[0]["id"], play="white white")
    bed.take("white").flick("bottom")
    assert pub.view("control")["undo"] == "the correction of stroke 1"
    log(pub, do="undo")
    control = pub.view("control")
    assert (pocketed(pub), control["redo"]) == (["white", ""], "the correction of stroke 1")
    assert control["undo"] == "the camera's stroke 2: nothing"
    log(pub, do="redo")
    assert pocketed(pub) == ["white white", ""]


def test_a_stroke_that_a_person_added_can_be_undone_after_the_camera_has_built_on_it(tmp_path):
    with Pub(tmp_path) as pub:
        pub.start().play("white").play("black from_bottom", source=Source.CAMERA)
        log(pub, do="undo")
        assert pocketed(pub) == ["black"]
    with Pub(tmp_path) as pub:
        log(pub, do="redo")
        assert pocketed(pub) == ["white", "black"]


def test_an_old_correction_is_no_longer_what_undo_means(pub):
    pub.start().play("white").play(*["-"] * 10, source=Source.CAMERA)
    assert pub.view("control")["undo"] == "the camera's stroke 11: nothing"
    log(pub, do="undo")
    assert pub.view("control")["undo"] == "the camera's stroke 10: nothing"


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_break_after_half_an_hour_is_other_players(tmp_path, clocks, restarted, paused):
    with Pub(tmp_path) as pub:
        bed = camera_of(pub.start(ONE, TWO, rules="icf")).flick("bottom", "white")
        old = pub.desk.match.id
        log(pub, do="pause" if paused else "resume")
        clocks.passed_s += ABANDONED_S + 1
        if not restarted:
            bed.lay().flick("left", "black")
    with Pub(tmp_path) as pub:
        if restarted:
            camera_of(pub).flick("left", "black")
        control = pub.view("control")
        assert (control["players"], pocketed(pub), pub.view()["heading"][0]) == ([], ["black"], "ICF laws")
        assert (control["left"]["match"], [play["play"] for play in plays(pub, old)]) == (old, ["white from_bottom"])
        assert pub.player().post(f"/api/matches/{old}/resume", json={}).status_code == 200
        assert pub.view("control")["players"] == [ONE, TWO]


def test_players_who_come_back_to_their_board_after_an_hour_go_on_with_it(pub, clocks):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "white")
    clocks.passed_s += 3600
    bed.flick("bottom", "white")
    assert (pub.view("control")["players"], pocketed(pub)) == ([ONE, TWO], ["white", "white"])


def test_after_a_new_rack_the_screens_ask_and_new_players_get_their_strokes(pub):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "white").flick("bottom")
    old = pub.desk.match.id
    bed.lay().flick("top", "white").flick("top", "white")
    (doubt, *_), (warning,) = pub.view("control")["doubts"], pub.view()["warnings"]
    assert "new players" in doubt["why"].lower()
    assert "new players" in warning.lower()
    log(pub, old, pub.player(), **next(it["change"] for it in doubt["answers"] if it["label"] == "New players"))
    bed.flick("top").flick("bottom", "black")
    assert (pub.view("control")["players"], pocketed(pub)) == ([], ["white", "white", "", "black"])
    assert (pub.view("control")["doubts"], pub.view()["warnings"]) == ([], [])
    assert [play["play"] for play in plays(pub, old)] == ["white from_bottom", "- from_bottom"]


def test_a_board_that_new_players_began_between_boards_goes_to_them_with_its_calls(pub):
    old = pub.start(ONE, TWO).win_board("A").play("white", "technical_foul B").desk.match
    log(pub, do="new_players", target=pub.view("control")["board_began"])
    assert [play["play"] for play in plays(pub)] == ["white", "technical_foul A"]
    assert (len(old.state.boards), old.state.board.begun) == (1, False)


def test_a_video_that_is_played_twice_counts_once(pub, tmp_path):
    video = tmp_path / "game.mp4"
    video.write_bytes(b"pictures")

    def run(strokes):
        reruns, bed = Reruns(pub.desk, video), camera_of(pub)
        for seat in ["bottom", "top"] * strokes:
            bed.flick(seat)
            reruns.follow()
        reruns.follow(ended=True)
        return [len(plays(pub, match["id"])) for match in get(pub, "matches")["matches"]]

    assert (run(1), run(2), run(2)) == ([2], [4], [4])
    assert (pub.view("control")["removed"], len(get(pub, "state")["strokes"])) == (True, 4)
    pub.player().post(f"/api/matches/{pub.desk.match.id}/bring_back", json={})
    assert len(get(pub, "matches")["matches"]) == 2


def test_a_match_can_be_removed_and_brought_back(pub):
    match = pub.start(ONE, TWO).win_match().desk.match.id
    assert pub.player().post(f"/api/matches/{match}/remove", json={}).status_code == 403
    pub.client().post(f"/api/matches/{match}/remove", json={})
    assert (get(pub, "club")["ladder"], get(pub, "matches")["matches"], pub.view()["phase"]) == ([], [], "waiting")
    assert pub.player().post(f"/api/matches/{match}/bring_back", json={}).status_code == 403
    pub.client().post(f"/api/matches/{match}/bring_back", json={})
    assert get(pub, "club")["ladder"][0]["name"] == ONE


def test_any_unfinished_match_can_be_resumed_and_a_restart_keeps_it(tmp_path):
    with Pub(tmp_path) as pub:
        first = pub.start(ONE, TWO).play("white").desk.match.id
        over = pub.start().play("concede_match A").desk.match.id
        pub.start(THREE, FOUR).play("-")
        assert pub.player().post(f"/api/matches/{first}/resume", json={}).status_code == 403
        assert pub.client().post(f"/api/matches/{over}/resume", json={}).status_code == 400
        assert pub.client().post(f"/api/matches/{first}/resume", json={}).status_code == 200
    with Pub(tmp_path) as pub:
        assert (pocketed(pub.play("black"), first), THREE in pub.view("control")["left"]["words"]) == (
            ["white", "black"],
            True,
        )


def test_a_player_changes_only_the_match_in_play_and_the_one_before(pub):
    matches = [pub.start(ONE, TWO).play("white", "concede_match B").desk.match.id for _ in range(2)]
    pub.start().start(THREE, FOUR)  # One with no play takes nobody's place.
    log(pub, matches[0], pub.player(), 403, do="undo")
    log(pub, matches[1], pub.player(), do="undo")
    log(pub, matches[0], pub.manager(), do="undo")


def test_a_past_match_has_calls_an_ending_and_its_own_undo(pub):
    past = pub.start(ONE, TWO).win_board("A").play("concede_match A").desk.match.id
    pub.start(THREE, FOUR).play("white")
    said = log(pub, past, do="undo", preview=True)["result"]
    assert said == f"This changes the result, from “{TWO} won, 0\u201312” to “unfinished”."
    assert get(pub, f"matches/{past}")["winner"] == "B"
    log(pub, past, do="undo", after=get(pub, f"matches/{past}/control")["version"])
    offered = {
        it["label"]: it["change"] for call in get(pub, f"matches/{past}/control")["calls"] for it in call["answers"]
    }
    log(pub, past, **offered["End as it stands"])
    assert (get(pub, f"matches/{past}")["winner"], pocketed(pub)) == ("A", ["white"])


def test_a_correction_by_hand_says_that_later_strokes_change_hands_and_can_keep_them(pub):
    pub.start(ONE, TWO).play("white", "white", "-", "black")
    correction = {"do": "amend", "target": plays(pub)[0]["id"], "play": "-"}
    said = log(pub, **correction, preview=True)
    assert (said["result"], f"Stroke 2 would go to {TWO}, not {ONE}." in said["turns"]) == (None, True)
    log(pub, **correction, keep_players=True)
    assert ([play["by"] for play in plays(pub) if play["by"]], pocketed(pub)[0]) == ([ONE, ONE, ONE, TWO], "")
    log(pub, do="undo")
    assert [play["play"] for play in plays(pub)] == ["white", "white", "-", "black"]
    log(pub, do="redo")
    assert [play["play"] for play in plays(pub)] == ["-", "on_turn 1", "white", "-", "black"]


def test_a_game_at_home_has_a_winner_on_the_screens_and_the_ladder(pub):
    shown = pub.start(ONE, TWO, rules="home").play("-", "white", "queen white", "white " * 7).view()
    assert (shown["moment"]["title"], shown["moment"]["name"]) == ("Game won", TWO)
    assert (shown["sides"][1]["status"], f"{TWO} wins the game." in shown["last"]["ruling"]) == (
        "Winner, to break",
        True,
    )
    assert pub.view("club")["ladder"][0]["name"] == get(pub, "club")["ladder"][0]["name"] == TWO


def by_hand(pub, *lines):
    for line in lines:
        log(pub, do="play", play=line)


def test_time_that_runs_out_between_boards_ends_the_game(pub, clocks):
    by_hand(pub.start(ONE, TWO, rules=TIMED), "white", "queen white", "white " * 7)
    clocks.passed_s += 19 * 60
    pub.table.tick()
    assert pub.view()["phase"] == "playing"
    clocks.passed_s += 61
    pub.table.tick()
    assert (pub.view()["phase"], get(pub, "state")["state"]["winner"], pub.view("control")["doubts"]) == (
        "over",
        "A",
        [],
    )
    log(pub, do="undo")
    pub.table.tick()
    assert (pocketed(pub), pub.view()["phase"]) == (["white", "queen white"], "playing")


def test_a_level_icf_game_prompts_for_the_toss(pub):
    pub.start(ONE, TWO, rules=replace(ICF, board_limit=2)).play("forfeit A", "forfeit B")
    (warning,) = pub.view("control")["warnings"]
    assert "toss" in pub.view()["last"]["sequel"]
    log(pub, **warning["answers"][1]["change"])
    assert (pub.view("control")["warnings"], pub.view()["last"]["sequel"]) == ([], f"{TWO} to break.")


@pytest.mark.parametrize("jump_s", [86400, -86400])
def test_a_wall_clock_that_jumps_takes_no_time_from_a_game_and_gives_none(tmp_path, clocks, jump_s):
    def left_min(pub):
        clocks.passed_s += 1
        pub.table.tick()
        return round((pub.view()["clocks"]["game_ends"] - time.time()) / 60)

    with Pub(tmp_path) as pub:
        by_hand(pub.start(rules=TIMED), "white")
        clocks.passed_s, clocks.jumped_s = 5 * 60, jump_s
        assert left_min(pub) == 15
        by_hand(pub, "white")
        assert (left_min(pub), pub.desk.match.state.time_up) == (15, False)
        assert sum(isinstance(event.action, ClockJump) for event in pub.desk.match.events) == 1
    clocks.jumped_s += jump_s
    with Pub(tmp_path) as pub:
        by_hand(pub, "white")
        assert left_min(pub) == 15


def test_a_rematch_keeps_its_rules_though_house_rules_were_saved(pub):
    pub.start(ONE, TWO, rules=TIMED).play("concede_match A")
    pub.client().put("/api/rules/house", json={"rules": "club", "settings": {"target_points": 29}})
    pub.client().post("/api/matches", json={"rematch": True})
    assert pub.desk.match.state.rules == TIMED


@pytest.mark.parametrize("rest_s", [300, 7 * 86400])
@pytest.mark.parametrize("whites_down", [1, 8])
@pytest.mark.parametrize("seats", [("top", "bottom"), ("left", "right")])
def test_racking_after_others_have_left_changes_nothing_of_theirs(pub, clocks, rest_s, whites_down, seats):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "queen", "white")
    for _ in range(whites_down - 1):
        bed.flick("bottom", "white")
    bed.flick("bottom")
    old, rows = pub.desk.match, pub.desk.match.sheet.rows
    clocks.passed_s, bed.time_s = rest_s, bed.time_s + rest_s
    bed.lay(4, 4, racked=False).look().lay().look().flick(seats[0], "white").flick(seats[0]).flick(seats[1])
    if rest_s < ABANDONED_S:
        log(pub, **pub.view("control")["doubts"][0]["answers"][1]["change"])
    assert [row.play.pocketed for row in old.sheet.rows] == [row.play.pocketed for row in rows]
    assert (old.state.boards, pub.view("control")["players"], pocketed(pub)) == ((), [], ["white", "", ""])


def test_a_stroke_at_other_coins_after_half_an_hour_is_other_players_too(pub, clocks):
    bed = camera_of(pub.start(ONE, TWO)).flick("bottom", "white")
    old, clocks.passed_s = pub.desk.match, 3600
    bed.lay(3, 5, racked=False).flick("bottom")
    assert (len(old.sheet.rows), pub.desk.match is old) == (1, False)


def test_practice_neither_keeps_a_match_alive_nor_lasts_for_ever(tmp_path, clocks):
    with Pub(tmp_path) as pub:
        old, clocks.passed_s = pub.start(ONE, TWO).play("white").desk.match, 3600
        for do in ("start", "stop"):
            pub.client().post("/api/practice", json={"do": do})
        camera_of(pub).flick("bottom")
        assert (len(old.sheet.rows), pub.view("control")["players"]) == (1, [])
        pub.client().post("/api/practice", json={"do": "start"})
    clocks.passed_s += 3600
    with Pub(tmp_path) as pub:
        camera_of(pub).flick("bottom", "black")
        assert (pub.desk.practice, pocketed(pub)) == (None, ["black"])


@pytest.mark.parametrize("away", ["practice", "another match"])
def test_a_timed_games_clock_runs_only_while_it_is_on_the_table(pub, clocks, away):
    bed = camera_of(pub.start(ONE, TWO, rules=TIMED)).flick("bottom", "queen", *["white"] * 3)
    bed.flick("bottom", *["white"] * 3).flick("bottom", *["white"] * 3)
    match = pub.desk.match
    pub.client().post("/api/practice", json={"do": "start"}) if away == "practice" else pub.start().play("-")
    clocks.passed_s, bed.time_s = 25 * 60, bed.time_s + 25 * 60
    log(pub, match.id, do="set_up", players=[ONE, THREE])
    pub.client().post(f"/api/matches/{match.id}/resume", json={})
    bed.lay().flick("top")
    assert (pub.desk.match, len(match.state.boards), len(match.sheet.stroke_rows)) == (match, 1, 4)
    assert round((pub.view()["clocks"]["game_ends"] - time.time()) / 60) == 20


def test_a_video_that_is_played_again_leaves_a_corrected_match_and_a_refusal_leaves_the_copy(pub, tmp_path):
    (video := tmp_path / "game.mp4").write_bytes(b"pictures")
    for correct in (True, False):
        reruns = Reruns(pub.desk, video)
        camera_of(pub).flick("bottom").flick("top").flick("bottom")
        reruns.follow(ended=True)
        if correct:
            corrected = pub.desk.match
            log(pub, do="delete", target=plays(pub)[2]["id"])
    copy = pub.desk.match
    log(pub, do="redo", preview=True, status=400), log(pub, do="delete", target="none", status=400)
    assert (corrected.removed, copy.removed, pub.desk.match) == (False, True, copy)


def test_names_and_rules_say_what_they_change(pub):
    pub.start(ONE, TWO).play("white black", "-", "black", "concede_match A")
    assert f"{TWO} won" in log(pub, do="set_up", players=[TWO, ONE], preview=True)["result"]
    assert log(pub, do="set_up", players=[ONE, THREE], preview=True) == {"result": None, "turns": None}
    assert "Stroke 2 would go to" in log(pub, do="set_up", rules="icf", preview=True)["turns"]


def test_new_players_take_over_only_from_a_later_rack(pub):
    match = pub.start(ONE, TWO).win_match().desk.match
    for row in match.sheet.rows[:2]:
        log(pub, do="new_players", target=row.id, status=400)
    assert (pub.desk.match, match.state.winner) == (match, "A")
