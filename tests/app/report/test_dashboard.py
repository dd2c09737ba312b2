"""Uploads and live matches over HTTP, with the real worker process."""

import shutil

import cv2
import pytest

from carromcam.dashboard.report import uploads
from carromcam.dashboard.report.pages import value_in
from carromcam.scoring.rules.plays import Stroke
from tests.app.report.club import club_with_reports, play_recorded
from tests.app.report.forms import FLICK_S, SAMPLE, STROKE, pictures, unevenly, write
from tests.dashboard.tables import ONE, STRANGER, TWO
from tests.waiting import wait_until


def offer(client, name, size):
    return client.post("/replay/videos/", json={"parts": [{"name": name, "size": size}]})


def upload(client, content, name="Club night.mp4"):
    url, half = f"/replay/videos/{offer(client, name, len(content)).json['id']}/", len(content) // 2
    for offset, piece in ((0, content[:half]), (0, content[:half]), (half, content[half:])):  # One is sent twice.
        assert client.put(f"{url}parts/0?offset={offset}", data=piece).status_code == 200
    assert client.post(f"{url}jobs/analyse", json={}).status_code == 200
    return url


def outcome(client, url):
    return wait_until(lambda: not (status := client.get(f"{url}jobs").json)["jobs"] and status)


def shown(client, url):
    return value_in(client.get(f"{url}page/data.js").text)


@pytest.fixture(scope="module")
def analysed(clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    with club_with_reports(folder) as pub:
        url = upload(pub.client(), clip.read_bytes())
        status = outcome(pub.client(), url)
    assert (status["ready"], status["problem"], status["title"]) == (True, None, "Club night")
    return folder, url


@pytest.fixture
def url(analysed, pub):
    """An upload that was analysed before this dashboard started."""
    shutil.copytree(analysed[0] / "videos", pub.store.path.parent / "videos")
    return analysed[1]


def test_an_upload_becomes_a_report(pub, url):
    client = pub.client()
    stroke = shown(client, url)["matches"][0]["plays"][-1]
    assert (stroke["pocketed"], stroke["at_s"]) == (STROKE["pocketed"], pytest.approx(FLICK_S, abs=0.2))
    with client.get(f"{url}video.mp4", headers={"Range": "bytes=4-7"}) as answer:
        assert answer.data == b"ftyp"
    assert list(pub.store.path.parent.glob("videos/*/part-*")) == []
    for name in ("upload.json", "matches.sqlite3", "../../matches.sqlite3", "page/../upload.json"):
        assert client.get(url + name).status_code == 404


def test_corrections_names_and_rules_reach_the_history_and_leave_the_table_alone(pub, url):
    client, live = pub.client(), pub.start(ONE, TWO).play("white").desk.match

    def change(**body):
        return client.post(f"{url}matches/0", json=body)

    assert change(do="undo").json == {"error": "There is no correction to undo."}
    stroke_id = shown(client, url)["matches"][0]["plays"][-1]["id"]
    assert "only one queen" in change(do="amend", play=stroke_id, line="queen queen").json["error"]
    assert change(do="set_up", rules="chess").status_code == change(do="dance").status_code == 400
    assert change(do="amend", play=stroke_id, line="striker").status_code == 200
    assert client.post(f"{url}matches/0/history", json={}).status_code == 200
    for body in (
        {"do": "set_up", "rules": "icf", "players": [TWO, ONE]},
        {"do": "insert", "line": "-", "time_s": 2.0},
        {"do": "delete", "play": stroke_id},
        {"do": "undo"},
    ):
        assert change(**body).status_code == 200
    (kept,) = (pub.store.match(match_id) for match_id in pub.store.match_ids() if match_id != live.id)
    assert (kept.state.rules.name, kept.sheet.set_up.players) == ("icf", (TWO, ONE))
    assert [row.play.pocketed for row in kept.sheet.rows if isinstance(row.play, Stroke)] == [("striker",), ()]
    assert client.get(f"{url}match.txt").text.endswith("striker\n-\n")
    assert client.get(f"/replay/matches/{kept.id}/").location == f"{url}?match=1"
    assert (pub.desk.match.id, len(live.sheet.rows)) == (live.id, 1)


def test_a_film_is_made_when_asked_for_and_goes_when_the_score_changes(pub, url):
    client = pub.client()
    client.post(f"{url}jobs/highlights.mp4", json={})
    assert outcome(client, url)["problem"] is None
    assert ["highlights.mp4", "Highlights"] in shown(client, url)["matches"][0]["downloads"]
    client.post(f"{url}matches/0", json={"do": "set_up", "rules": "home"})
    assert client.get(f"{url}highlights.mp4").status_code == 404


def test_a_film_goes_when_the_match_is_corrected_under_club(pub, url):
    client = pub.client()
    client.post(f"{url}matches/0/history", json={})
    client.post(f"{url}jobs/highlights.mp4", json={})
    assert outcome(client, url)["problem"] is None
    assert client.head(f"{url}highlights.mp4", buffered=True).status_code == 200
    client.post(f"/api/matches/{pub.store.match_ids()[0]}/log", json={"do": "set_up", "players": [ONE, TWO]})
    assert client.get(f"{url}highlights.mp4").status_code == 404


def test_a_film_is_of_the_match_as_the_history_has_it(pub, url):
    client = pub.client()
    client.post(f"{url}matches/0/history", json={})
    client.post(f"{url}matches/0", json={"do": "delete", "play": shown(client, url)["matches"][0]["plays"][-1]["id"]})
    client.post(f"{url}jobs/highlights.mp4", json={})
    assert "highlights" in outcome(client, url)["problem"]


def test_a_players_smaller_and_shorter_copy_is_known_as_the_same_game(pub, url, tmp_path):
    pub.client().post(f"{url}matches/0/history", json={})
    timed = [(time_s, cv2.resize(bgr, (480, 360), interpolation=cv2.INTER_AREA)) for time_s, bgr in pictures()[4:]]
    again = upload(pub.player(), write(tmp_path / "copy.mkv", unevenly(timed)).read_bytes(), "Copy.mkv")
    assert outcome(pub.client(), again)["ready"]
    answer = pub.client().post(f"{again}matches/0/history", json={}).json
    assert [answer["same_game"]["id"]] == pub.store.match_ids()


def test_cancelling_stops_the_work_and_leaves_nothing(pub):
    client = pub.client()
    url = upload(client, SAMPLE.read_bytes())
    wait_until(lambda: client.get(f"{url}jobs").json["jobs"]["analyse"]["share"])
    assert client.delete(url).status_code == 200
    assert (client.get("/replay/videos/").json["videos"], list(pub.store.path.parent.glob("videos/*"))) == ([], [])


def test_an_upload_is_never_read_as_a_playlist(pub, clip):
    playlist = f"ffconcat version 1.0\nfile {clip}\n".encode()
    status = outcome(pub.client(), upload(pub.client(), playlist, "../list.ffconcat"))
    assert (status["ready"], status["problem"].startswith("../list.ffconcat is not a video")) == (False, True)
    assert [path.name for path in pub.store.path.parent.glob("videos/*/*") if "sqlite" not in path.name] == [
        "upload.json"
    ]


def test_what_is_too_large_or_out_of_order_is_refused_at_once(pub, monkeypatch):
    client = pub.client()
    assert "over 50 GB" in offer(client, "a.mp4", uploads.MAX_BYTES + 1).json["error"]
    assert "is empty" in offer(client, "a.mp4", 0).json["error"]
    url = f"/replay/videos/{offer(client, 'a.mp4', 10).json['id']}/"
    for part, content in (("0?offset=5", b"x"), ("0?offset=0", b"x" * 11), ("1?offset=0", b"x"), ("0", b"x")):
        assert client.put(f"{url}parts/{part}", data=content).status_code == 400
    assert client.post(f"{url}jobs/analyse", json={}).status_code == 409
    monkeypatch.setattr(uploads, "SPARE_BYTES", 10**18)
    assert "too full" in offer(client, "a.mp4", 10).json["error"]


def test_only_a_paired_device_sees_or_changes_an_upload(pub, url):
    stranger = pub.client(STRANGER)
    for name in ("page/data.js", "page/tracks-0.js", "video.mp4", "match.json", "jobs"):
        assert stranger.get(url + name).status_code == 401
    assert {offer(stranger, "a.mp4", 10).status_code, stranger.delete(url).status_code} == {401}
    assert "Club night" not in stranger.get(url).text


def test_a_live_match_is_drawn_for_all_and_filmed_for_the_paired(pub):
    assert pub.client().get("/replay/last").status_code == 404
    url, stranger = f"/replay/matches/{play_recorded(pub).id}/", pub.client(STRANGER)
    last = pub.client().get("/replay/last").json
    assert last["at_s"] == pytest.approx(FLICK_S, abs=0.2)
    assert last["source"] in [segment["source"] for segment in shown(pub.client(), url)["matches"][0]["reels"]]
    assert stranger.get("/replay/last").json == last | {"source": None, "at_s": 0}
    assert [segment["source"] for segment in shown(stranger, url)["matches"][0]["reels"]] == [None]
    assert (stranger.get(last["source"]).status_code, stranger.get("/replay/matches/none/").status_code) == (401, 404)
