import random
import re
import socket
from itertools import islice

import cv2
import numpy as np
import pytest

from carromcam.dashboard.server.certificate import Certificate
from carromcam.hardware.cameras import usual_paths
from carromcam.hardware.cameras.addresses import is_address, parsed
from carromcam.hardware.cameras.jpegs import jpegs_in
from carromcam.hardware.cameras.network import NetworkCamera
from carromcam.hardware.cameras.sources import device_named
from carromcam.hardware.clock import Clock
from carromcam.hardware.files import MediaError
from carromcam.sample_videos import SAMPLES
from tests.app.live.broadcast import RtspCamera, Scene, free_port
from tests.dashboard.tables import Pub
from tests.hardware.stand_ins import NOT_FOUND, PAGE, esp32, mjpeg, phone_app, stand_in, with_digest
from tests.waiting import wait_until

SHADES = [20, 60, 100, 140, 180, 220]
JPEGS = [cv2.imencode(".jpg", np.full((48, 64, 3), shade, np.uint8))[1].tobytes() for shade in SHADES]


def shades_from(camera, count=6):
    camera = device_named(camera) if isinstance(camera, str) else camera
    return [round(frame.bgr.mean() / 20) * 20 for frame in islice(camera.frames(Clock()), count)]


def refusal(address):
    with pytest.raises(MediaError) as raised:
        shades_from(address)
    return str(raised.value)


def test_jpegs_one_after_another_on_a_socket_are_stamped_on_arrival():
    with stand_in(lambda _: JPEGS, asks=False) as pi:
        assert shades_from(f"tcp://{pi.place}") == SHADES
        clock = Clock()
        assert all(
            frame.time_s <= clock.now_s() for frame in islice(NetworkCamera(f"tcp://{pi.place}").frames(clock), 6)
        )


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: esp32(JPEGS),
        lambda _: mjpeg([b"", *JPEGS[:2], b"", b"", *JPEGS[2:]]),
        lambda _: mjpeg([JPEGS[0], JPEGS[5][:-20], *JPEGS[1:]]),
        lambda head: with_digest(head, JPEGS),
    ],
    ids=["esp32", "empty parts", "a part cut short", "digest"],
)
def test_every_whole_picture_of_an_odd_stream_comes_over_one_connection(answer):
    with stand_in(answer) as camera:
        assert shades_from(f"http://club:s3cret@{camera.place}/stream") == SHADES


def test_pictures_are_found_however_the_bytes_are_cut_up_and_a_thumbnail_is_not_one():
    thumbnail = b"\xff\xe1" + (len(JPEGS[0]) + 2).to_bytes(2) + JPEGS[0]
    jpegs = [JPEGS[1][:2] + thumbnail + JPEGS[1][2:], *JPEGS]
    for seed in range(20):
        rng, content = random.Random(seed), bytearray(b"\xff--\r\n".join(jpegs))

        def read(rng=rng, content=content):
            piece = bytes(content[: rng.choice([1, 2, 3, 50, 3000])])
            del content[: len(piece)]
            return piece

        assert list(jpegs_in(read)) == jpegs


@pytest.mark.parametrize("typed", ["{}", "http://{}", "http://{}/", "{}/video", " club:s3cret@{} "])
def test_a_phone_apps_stream_is_found_from_what_it_shows_and_is_then_asked_for_alone(typed):
    with stand_in(lambda head: phone_app(head, JPEGS)) as app:
        camera = device_named(typed.format(app.place))
        assert shades_from(camera) == SHADES
        app.heads.clear()
        assert (shades_from(camera), len(app.heads), "s3cret" in camera.label) == (SHADES, 1, False)


def test_a_host_alone_has_its_usual_ports_tried(monkeypatch):
    with stand_in(lambda head: phone_app(head, JPEGS)) as app:
        monkeypatch.setattr(usual_paths, "HTTP_PORTS", (free_port(), app.server_address[1]))
        monkeypatch.setattr(usual_paths, "RTSP_PORTS", (free_port(),))
        assert shades_from("127.0.0.1") == SHADES


def test_a_search_stays_on_its_host():
    tried = [it for group in usual_paths.addresses_to_try(parsed("club:pw@192.0.2.5")) for it in group]
    assert {(it.hostname, it.password) for it in tried} == {("192.0.2.5", "pw")}
    with stand_in(lambda _: mjpeg(JPEGS), host="127.0.0.2") as other:
        moved = [f"HTTP/1.0 302 Found\r\nLocation: http://{other.place}/video\r\n\r\n".encode()]
        with stand_in(lambda _: moved) as camera:
            assert ("no video at that path" in refusal(f"http://{camera.place}"), other.heads) == (True, [])
            assert shades_from(f"http://{camera.place}/video") == SHADES


@pytest.mark.parametrize("typed", ["ipcam.lan", "cam.home", "camera.fritz.box", "http://ipcam", "http://192.0.2.5"])
def test_a_host_alone_is_searched_on_the_usual_ports(typed):
    assert is_address(typed)
    assert 8080 in {it.port for group in usual_paths.addresses_to_try(parsed(typed)) for it in group}


def test_a_search_gives_a_wrong_password_once():
    asks = [b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n']
    with stand_in(lambda _: asks) as camera:
        assert "password" in refusal(f"http://club:wrong@{camera.place}")
        assert sum("Authorization" in head for head in camera.heads) == 1


@pytest.mark.parametrize(
    ("scheme", "answer", "cause"),
    [
        ("http", b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n" + JPEGS[0], "one still picture"),
        ("http", PAGE, "not video"),
        ("http", NOT_FOUND, "no video at that path"),
        ("http", b"HTTP/1.0 503 Busy\r\n\r\n", "is busy"),
        ("http", b"RTSP/1.0 400 Bad Request\r\n\r\n", "does not speak that protocol"),
        ("https", PAGE, "does not speak that protocol"),
        ("rtsp", PAGE, "does not speak that protocol"),
        ("rtsp", b"RTSP/1.0 404 Not Found\r\nCSeq: 1\r\n\r\n", "no video at that path"),
        ("rtsp", b"RTSP/1.0 403 Forbidden\r\nCSeq: 1\r\n\r\n", "refused the name or the password"),
    ],
)
def test_the_advice_names_the_real_cause(scheme, answer, cause):
    with stand_in(lambda _: [answer]) as camera:
        said = refusal(f"{scheme}://{camera.place}/shot")
    assert (cause in said, "password" in said) == (True, "password" in cause)


@pytest.mark.parametrize("scheme", ["http", "rtsp", "tcp"])
def test_a_closed_port_and_an_unknown_name_are_told_apart(scheme, monkeypatch):
    address = f"{scheme}://127.0.0.1:{free_port()}/video"
    assert "takes no connection on that port" in refusal(address)

    def unknown(*_):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "not known on this network" in refusal(address)


def test_one_self_signed_certificate_can_be_trusted_and_no_other_gets_the_password(tmp_path):
    own, other = (Certificate(tmp_path / name).context() for name in "ab" if not (tmp_path / name).mkdir())
    with stand_in(lambda head: with_digest(head, JPEGS), own) as camera, Pub(tmp_path) as pub:
        client, address = pub.client(), f"https://club:s3cret@{camera.place}/video"
        with pub.rig:
            client.put("/api/equipment/camera", json={"camera": address})
            fingerprint = wait_until(lambda: client.get("/api/equipment").json["certificate"])
            wait_until(lambda: "trust it on the Set-up page" in pub.rig.status.health_text)
            assert (camera.heads, bool(re.fullmatch("[0-9a-f]{64}", fingerprint))) == ([], True)
            assert client.put("/api/equipment/certificate", json={"fingerprint": "0" * 64}).status_code == 400
            assert client.put("/api/equipment/certificate", json={"fingerprint": fingerprint}).status_code == 200
            wait_until(pub.rig.picture)
        with type(pub.rig)(tmp_path) as restarted:
            wait_until(restarted.picture)
    with stand_in(lambda _: mjpeg(JPEGS), other) as impostor:
        device = NetworkCamera(f"https://club:s3cret@{impostor.place}/video")
        device.trusted = fingerprint
        assert ("nobody vouches" in refusal(device), impostor.heads) == (True, [])


@pytest.mark.system
@pytest.mark.parametrize("transport", ["udp", "tcp"])
def test_rtsp_opens_over_whichever_transport_the_camera_has(transport, tmp_path):
    with Scene(SAMPLES / "fouls.mp4") as scene:
        camera = RtspCamera(scene, tmp_path, transport)
        camera.start()
        try:
            frames = list(islice(NetworkCamera(camera.address).frames(Clock()), 10))
            assert np.abs(frames[-1].bgr.astype(int) - scene.picture).mean() < 5
            assert "no video at that path" in refusal(camera.address.replace("/table", "/other"))
            assert "the password" in refusal(camera.address.replace("s3cr", "wrong"))
        finally:
            camera.kill()
