"""The camera and the phones at one table."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from socket import socket

import cv2
import numpy as np
import pytest

from carromcam.hardware.frame import Frame
from carromcam.live import stroke_pictures
from carromcam.live.rig.rig import Rig
from carromcam.live.stroke_router import StrokeRouter
from carromcam.scoring.terms import Source
from carromcam.vision.geometry import square_view
from tests.app.referee.bed import Bed
from tests.dashboard.tables import ONE, TWO, Pub
from tests.waiting import wait_until

LOG = "/api/matches/current/log"


@pytest.fixture
def pub(tmp_path):
    with Pub(tmp_path) as pub:
        pub.router = StrokeRouter(pub.desk, lambda *_: None)
        pub.bed = Bed()
        pub.add_episode = lambda *episodes: [pub.router.add_episode(episode) for episode in episodes]
        pub.flick = lambda *stroke, **changes: pub.add_episode(pub.bed.stroke(*stroke, **changes))
        pub.pocketed = lambda: [stroke["pocketed"] for stroke in pub.table.view.sheet.to_json()["strokes"]]
        yield pub


def two_versions(bed, seat, *kinds):
    """A hand hides the drop at first, and then lifts."""
    last = bed.stroke(seat, *kinds, drops=dict.fromkeys(kinds, 0.02))
    return replace(last, after=replace(last.after, unseen=np.array([0.9, 0.9, 0.9, 0.005]))), last


def test_the_camera_scores_the_match_that_a_phone_started_and_then_starts_one_without_names(pub):
    first, again = two_versions(pub.bed, "top", "white")
    pub.add_episode(first)
    pub.start(ONE, TWO, rules="icf")
    pub.add_episode(again, pub.bed.lay().stroke("top", "black"))  # The first is of the old match.
    assert (pub.pocketed(), pub.view()["last"]["by"]) == ([["black"]], ONE)
    pub.play("concede_match A").add_episode(pub.bed.lay().stroke())
    assert (pub.pocketed(), pub.view("control")["players"], pub.view()["heading"][0]) == ([[]], [], "ICF laws")


def test_the_screens_have_a_ruling_before_its_pictures_are_made(pub):
    shown = []
    StrokeRouter(pub.desk, lambda *_: shown.append(pub.pocketed())).add_episode(pub.bed.stroke("top", "white"))
    assert shown == [[["white"]]]


def test_nothing_is_scored_during_a_pause(pub):
    pub.flick("top", "white")
    pub.client().post(LOG, json={"do": "pause"})
    first, again = two_versions(pub.bed, "top", "black")
    pub.add_episode(first)
    pub.client().post(LOG, json={"do": "resume"})
    pub.add_episode(again, pub.bed.put("black").stroke("top", "queen"))
    assert pub.pocketed() == [["white"], ["queen"]]


def test_a_stroke_that_a_person_has_just_entered_or_undone_is_not_entered_again(pub):
    first, again = two_versions(pub.bed, "top", "white")
    pub.add_episode(first)
    pub.client().post(LOG, json={"do": "undo"})
    pub.add_episode(again)
    pub.play("white").router.now_s = 600
    pub.add_episode(*two_versions(pub.bed.lay(), "top", "white"))
    pub.bed.time_s = 600
    pub.flick("top", "queen")
    assert pub.pocketed() == [["white"], ["queen"]]


def test_a_practice_stroke_that_a_person_has_just_entered_is_not_counted_again(pub):
    for change in ({"do": "start"}, {"do": "stroke", "coins": 1}):
        assert pub.client().post("/api/practice", json=change).status_code == 200
    pub.router.now_s = 600
    pub.flick("top", "white")
    assert pub.desk.practice.left == 18
    pub.bed.time_s = 600
    pub.flick("top", "black")
    assert pub.desk.practice.left == 17


def test_one_undo_takes_back_a_stroke_however_often_the_camera_told_it(pub):
    def after(**change):
        assert pub.client().post(LOG, json=change).status_code == 200
        return pub.pocketed()

    pub.flick("top", "white")
    first, again = two_versions(pub.bed, "top", "black")
    pub.add_episode(first, again, first, again)
    assert after(do="undo") == [["white"]]
    assert after(do="redo") == [["white"], ["black"]]
    assert after(do="amend", target=pub.view()["last"]["id"], play="-") == [["white"], []]
    assert after(do="undo") == [["white"], ["black"]]
    assert [after(do=do) for do in ("undo", "undo", "redo", "redo", "redo")] == [
        [["white"]],
        [],
        [["white"]],
        [["white"], ["black"]],
        [["white"], []],
    ]


def test_a_person_is_asked_only_what_could_change_the_score_and_only_until_play_settles_it(pub):
    pub.flick("top", "striker", jumps={"striker": 0.4}, unseen={"striker": 0.4})
    assert (pub.table.view.sheet.rows[0].doubtful, pub.view("control")["doubts"]) == (True, [])
    pub.flick("bottom", "black", drops={"black": 0.3}, jumps={"black": 0.3})
    assert [doubt["why"] for doubt in pub.view("control")["doubts"]] == ["It is not clear what left the board."]
    pub.flick("bottom")
    assert pub.view("control")["doubts"] == []


def test_the_screens_say_for_a_while_what_the_camera_has_revised(pub, rosette):
    router = pub.table._pipeline.referee
    for episode in (pub.bed.stroke("top"), pub.bed.stroke("bottom", contact=0.002), pub.bed.stroke("bottom")):
        router.add_episode(episode)
    said = []
    for time_s in (0, 20):
        pub.table.watch(Frame.from_bgr(time_s, rosette * 0))
        said.append(pub.view()["revisions"])
    assert said == [["Stroke 2 was taken out: later play shows that it was no stroke."], []]


def test_the_camera_and_phones_writing_at_once_lose_nothing(pub):
    def camera():
        return [pub.flick(seat) for seat in ("bottom", "top") * 20]

    def phone():
        return [pub.client().post(LOG, json={"do": "play", "play": "time_up"}).status_code for _ in range(20)]

    pub.flick("top")
    with ThreadPoolExecutor(3) as pool:
        assert [job.result() for job in map(pool.submit, (camera, phone, phone))][1:] == [[200] * 20] * 2
    sources = [row.entry.event.source for row in pub.table.view.sheet.rows]
    assert (sources.count(Source.CAMERA), sources.count(Source.PERSON)) == (41, 40)


def test_the_camera_counts_a_practice_round_from_a_full_rack(pub):
    def standing():
        return [pub.view()["practice"][key] for key in ("strokes", "left", "best")]

    pub.client().post("/api/practice", json={"do": "start", "player": ONE})
    pub.add_episode(pub.bed.lay(5, 5, racked=False).stroke("top", "white"))
    first = pub.bed.lay().stroke("top", "white", "queen", "striker")
    pub.add_episode(replace(first, after=first.before), first)
    assert standing() == [2, 17, None]
    pub.add_episode(pub.bed.lay(2, 1, 0, racked=False).stroke("top"))
    assert standing() == [3, 17, None]
    pub.flick("top", "white", "white", "black")
    pub.flick("top", contact=0.002)
    assert standing() == [4, 0, 4]
    pub.add_episode(pub.bed.lay().stroke("top", "black"))
    assert (standing(), pub.desk.match) == ([1, 18, 4], None)


def test_a_weak_break_in_practice_does_not_start_the_round_again(pub):
    pub.client().post("/api/practice", json={"do": "start"})
    pub.flick(moved=0)
    pub.add_episode(pub.bed.take("white").stroke())
    assert pub.view()["practice"]["strokes"] == 2


def test_pictures_are_of_before_the_flick_and_after_and_only_the_latest_are_kept(tmp_path, monkeypatch):
    def frame(time_s):
        return Frame.from_bgr(time_s, np.full((200, 200, 3), 20 * time_s, np.uint8))

    def second_of(jpeg):
        return round(cv2.imdecode(np.frombuffer(jpeg, np.uint8), 0)[240, 240] / 20)

    monkeypatch.setattr(stroke_pictures, "STROKES_KEPT", 2)
    album, pose = stroke_pictures.StrokePictures(tmp_path), square_view(200, 0.2)
    for time_s in range(8):
        album.sample(frame(time_s), pose)
    for play_id, flick_s, told_s in [("early", 0, 8), ("a", 2, 8), ("b", 3.05, 8), ("c", 4.5, 8), ("c", 4.5, 9)]:
        album.keep(play_id[0] * 32, flick_s, frame(told_s), pose)
    (tmp_path / stroke_pictures.FOLDER / "garden-after.jpg").touch()
    again = stroke_pictures.StrokePictures(tmp_path)
    assert (again.ids, len(list(tmp_path.glob("*/*")))) == ({"b" * 32, "c" * 32}, 5)
    assert [second_of(again.read(it * 32, when)) for it in "bc" for when in ("before", "after")] == [2, 8, 4, 9]


def test_pockets_that_do_not_fit_the_picture_are_a_warning(pub, rosette, sample_truth):
    pub.rig.use_pockets(np.array(sample_truth["pockets"]) + 5000)
    for time_s in (0, 1):
        pub.table.watch(Frame.from_bgr(time_s, rosette))
    assert ("do not fit" in pub.view()["troubles"][0], pub.table.found_a_board) == (True, True)
    pub.rig.use_pockets(None)
    pub.table.tick()
    assert pub.view()["troubles"] == []


def test_viewers_are_not_told_the_address_of_a_camera_that_is_lost(tmp_path):
    with socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with Rig(tmp_path, camera=f"http://{address}/video") as rig, Pub(tmp_path, rig) as pub:
            wait_until(lambda: pub.table.tick() or pub.view()["camera"]["status"] == "lost")
            assert pub.view()["camera"]["detail"].startswith("The camera takes no connection")
            assert address not in pub.client("192.0.2.7").get("/api/view").text
            player = pub.player()
            assert not any(address in player.get(f"/api/{route}").text for route in ("view", "equipment", "rules"))
            assert address in pub.client().get("/api/equipment").json["health_text"]
