import cv2
import numpy as np
import pytest

from tests.dashboard.tables import FilmRig, Pub, first_frame, plain_frame
from tests.dashboard.test_guards import OPEN_TO_ALL, answered, routes
from tests.hardware.test_browser_camera import batch


def camera_phone(pub, table=1, address="192.0.2.20"):
    pub.client().put(f"/api/equipment/camera?table={table}", json={"camera": "browser"})
    code, phone = pub.client().get(f"/api/camera/invitation?table={table}").json["code"], pub.client(address)
    assert phone.post("/api/camera/pairing", json={"code": code}).status_code == 200
    return phone, code


def sent(phone, query="sender=a"):
    url = f"/api/camera/frames?width=64&height=48&{query}"
    return phone.post(url, data=batch(1), content_type="application/octet-stream").status_code


def test_a_cameras_phone_may_send_its_own_tables_pictures_and_nothing_else(tmp_path):
    with Pub(tmp_path, tables=2) as pub:
        camera_phone(pub, 1)
        phone, _ = camera_phone(pub, 2)
        let_in = {f"{method} {path}" for method, path in routes(pub) if answered(phone, method, path, json={}) != 401}
        assert let_in == OPEN_TO_ALL | {"POST /api/camera/frames", "GET /api/camera/aim"}
        assert sent(phone, "sender=a&table=1&battery=41&charging") == 204
        batteries = [pub.client().get(f"/api/equipment?table={table}").json["battery"] for table in (1, 2)]
        assert batteries == [None, {"percent": 41, "charging": True}]
        assert (sent(pub.player()), sent(pub.client("192.0.2.7"))) == (403, 401)


def test_a_cameras_code_works_once_and_for_nothing_else_and_a_new_camera_replaces_the_old(pub):
    other, player_code = pub.client("192.0.2.21"), pub.access.pairing.code()
    unused = pub.client().get("/api/camera/invitation").json["code"]
    assert other.post("/api/pairing", json={"code": unused}).status_code == 403
    assert other.post("/api/camera/pairing", json={"code": player_code}).status_code == 403
    old, code = camera_phone(pub)
    assert other.post("/api/camera/pairing", json={"code": code}).status_code == 403
    new, _ = camera_phone(pub)
    pub.client().delete("/api/labels")
    assert [sent(old), sent(new), sent(new, "sender=b"), sent(new)] == [401, 204, 204, 410]
    pub.client().put("/api/equipment/camera", json={"camera": None})
    assert sent(new, "sender=b") == 409


def test_a_managers_phone_that_was_replaced_sends_to_no_other_table(tmp_path):
    with Pub(tmp_path, tables=2) as pub:
        camera_phone(pub, 1)
        manager = pub.client()
        assert (sent(manager), manager.get("/api/camera/pairing").json["paired"]) == (403, False)
        assert (sent(manager, "sender=a&table=1"), manager.get("/api/camera/aim").status_code) == (204, 200)


def test_a_players_phone_can_be_the_camera_too(pub):
    phone = pub.player()
    pub.client().put("/api/equipment/camera", json={"camera": "browser"})
    phone.post("/api/camera/pairing", json={"code": pub.client().get("/api/camera/invitation").json["code"]})
    assert (sent(phone), phone.get("/api/pairing").json["role"]) == (204, "player")


def aim_at(tmp_path, bgr):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        for number in range(60):
            pub.table.watch(type(first_frame()).from_bgr(number / 30, cv2.add(bgr, (number % 2,) * 3)))
        return pub.client().get("/api/camera/aim").json


def test_aiming_draws_the_board_and_gives_doctors_advice(tmp_path, sample_pockets):
    bgr = first_frame().bgr
    well = aim_at(tmp_path, bgr)
    assert {finding["grade"] for finding in well["findings"]} == {"good"}
    assert (np.abs(np.subtract(well["board"]["pockets"], sample_pockets)).max() < 8, well["board"]["racked"]) == (
        True,
        True,
    )
    worst = aim_at(tmp_path, np.ascontiguousarray(bgr[:, :665]))["findings"][0]
    assert (worst["grade"], "top-right pocket is outside the picture: move the camera back" in worst["advice"]) == (
        "bad",
        True,
    )
    dark = aim_at(tmp_path, plain_frame(0, 10).bgr)
    assert (dark["board"], "is the light on?" in dark["findings"][0]["seen"]) == (None, True)


@pytest.fixture
def sample_pockets():
    return np.array([[172.6, 119.3], [677.8, 129.2], [654.1, 607.9], [185.5, 608.9]])


@pytest.mark.parametrize("moved_px", [(0, 0), (12, -12), (90, 0), (-70, 70), (-70, -70)])
def test_a_pocket_that_is_dragged_to_a_plainly_wrong_place_is_refused(tmp_path, sample_pockets, moved_px):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        pub.rig.frame = first_frame()
        sample_pockets[1] += moved_px
        answer = pub.client().put("/api/equipment/pockets", json={"pockets": sample_pockets.tolist()})
        if max(map(abs, moved_px)) < 20:
            assert answer.status_code == 200
        else:
            assert ("top-right ring is not on a pocket" in answer.json["error"], pub.rig.pockets_px) == (True, None)


def test_pockets_are_believed_where_no_board_is_recognised(tmp_path):
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub:
        pub.rig.frame = plain_frame(0, 150)
        pockets = [[60, 20], [260, 20], [260, 220], [60, 220]]
        assert pub.client().put("/api/equipment/pockets", json={"pockets": pockets}).status_code == 200
