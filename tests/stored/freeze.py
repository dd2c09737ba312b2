"""`python -m tests.stored.freeze RELEASE` plays a short evening on the real commands, and keeps what they stored."""

import json
import shutil
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from carromcam.dashboard.server import pairing
from carromcam.live.rig.remembered import Remembered, camera_key, keep
from carromcam.report.folder import LIST_NAME
from tests.app.conftest import Running
from tests.app.report import forms
from tests.dashboard.tables import AWKWARD, ONE, TWO
from tests.hardware.peers import PretendArduino
from tests.stored.reading import reading_of
from tools.mosquitto import Mosquitto

QUIETLY = ("--port", 0, "--no-browser")
HOUSE_RULES = 'rules = "icf"\ntarget_points = 29\nboard_limit = "none"\ndues_carry = false\n'
LOG = "/api/matches/current/log"


def send(running, route, body, method="POST"):
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    with urlopen(
        Request(f"http://127.0.0.1:{running.port}{route}", content, {"Content-Type": kind}, method=method)
    ) as answer:
        return json.load(answer)


def by_hand(live, clip):
    live.get("/api/state")
    send(live, "/api/rules/house", {"rules": "club", "settings": {"queen_points": 5}}, "PUT")
    send(live, "/api/matches", {"players": [ONE, AWKWARD[3]], "rules": "house"})
    for play in ("white", "queen white", "striker", "black jumped_white", "forfeit B", "concede_match B"):
        send(live, LOG, {"do": "play", "play": play})
    for body in ({"do": "start", "player": TWO}, {"do": "stroke", "coins": 19}, {"do": "stop"}):
        send(live, "/api/practice", body)
    parts = [{"name": "Club night.mp4", "size": clip.stat().st_size}]
    upload = f"/replay/videos/{send(live, '/replay/videos/', {'parts': parts})['id']}"
    send(live, f"{upload}/parts/0?offset=0", clip.read_bytes(), "PUT")
    send(live, f"{upload}/jobs/analyse", {})
    live.wait_until(lambda: live.get(f"{upload}/jobs")["ready"] and not live.get(f"{upload}/jobs")["jobs"])
    send(live, f"{upload}/matches/0", {"do": "set_up", "players": [ONE, TWO]})
    send(live, f"{upload}/matches/0/history", {})


def by_camera(live, arduino):
    live.wait_until(lambda: live.get("/api/view")["scoreboard"]["sensors"]["well"])
    arduino.drop(3, blocked_us=900_000)
    live.wait_for_camera("ended")
    (stroke,) = live.get("/api/state")["strokes"]
    send(live, LOG, {"do": "amend", "target": stroke["id"], "play": f"{stroke['pocketed'][0]} off_baseline"})
    send(live, LOG, {"do": "dismiss", "target": live.get("/api/view")["control"]["warnings"][0]["id"]})


def play(scratch, data, clip):
    corners = ((10, 10), (500, 12.5), (490, 400), (12, 410))
    keep(data, Remembered(camera="C920", pockets_px={camera_key("C920"): corners}, beam_pockets={0: "top-left"}))
    with Mosquitto(scratch) as broker, PretendArduino() as arduino:
        shared = ("--mqtt", broker.address, "--data", data, *QUIETLY)
        hall = Running("hall", *shared)
        live = Running("live", "--table", "Table 1", "--camera", "none", *shared)
        try:
            by_hand(live, clip)
            live.end(signal.SIGTERM)
            live = Running(
                "live", "--table", "Table 1", "--camera", clip, "--sensors", arduino.port, "--record", *shared
            )
            by_camera(live, arduino)
            latest = live.get("/api/matches")["matches"][0]["id"]
            hall.wait_until(lambda: hall.get("/api/matches") == live.get("/api/matches"))
            hall.wait_until(lambda: hall.get(f"/api/matches/{latest}") == live.get(f"/api/matches/{latest}"))
        finally:
            live.end(signal.SIGTERM)
            hall.end(signal.SIGTERM)


def run(*words):
    status, out, error = Running(*words).end()
    assert status == 0, error
    return out


def main(release):
    frozen = Path(__file__).with_name(release)
    frozen.mkdir()
    with TemporaryDirectory() as name:
        scratch, data = Path(name), Path(name) / "data"
        play(scratch, data, clip := forms.write(scratch / "clip.mp4"))
        (frozen / "house.toml").write_text(HOUSE_RULES)
        run("analyse", clip, "--rules", frozen / "house.toml", "--out", scratch / "report")
        for file in ("match.txt", LIST_NAME):
            shutil.copyfile(scratch / "report" / file, frozen / file)
        for video in data.rglob("*.mp4"):  # Plain H.264 is no format of ours, and would be most of the size.
            forms.write(video, forms.pictures()[:2])
        run("backup", frozen / "backup.zip", "--data", data, "--videos")
        phones = pairing.Pairing(frozen)
        kept = {
            "token": phones.pair(phones.code(), "192.0.2.1", "Android at 192.0.2.1"),
            "game": json.loads(run("score", frozen / "match.txt", "--json"))["state"],
            "data": reading_of(data),
        }
    (frozen / "reading.json").write_text(json.dumps(kept) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
