"""What a phone as the camera costs the computer, beside an MJPEG camera, and how soon it is scored: `make bench-phone`.

Both send the same JPEGs at 720p and 30 frames a second. The phone is a stand-in that sends as the camera's page does,
over HTTPS, and asks for its aim as often. A real browser would take the cores that are being measured. Linux only.
"""

import argparse
import json
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPSConnection
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np

from carromcam.hardware.cameras.browser import HEAD
from carromcam.system.process import use_one_thread
from simulator.trials import truth_of
from tools.benchmarks.live import FPS, HEIGHT_PX, WIDTH_PX, cpu_s, encoded
from tools.benchmarks.speed import SAMPLE
from tools.processes import running
from tools.tables import Table

BATCH_FRAMES, AIM_FRAMES = 3, 60
Send = Callable[[int, bytes], None]  # Takes each frame's number and JPEG, at the time when it is taken.


def _phone(port: int) -> Send:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    line, held = HTTPSConnection("127.0.0.1", port, context=tls), list[bytes]()
    headers = {"Content-Type": "application/json", "X-Forwarded-For": "phone"}

    def ask(method: str, route: str, body: bytes | None = None) -> None:
        line.request(method, f"/api/camera/{route}", body, headers)
        with line.getresponse() as answer:
            assert answer.status < 300, answer.read()
            answer.read()
            cookies = [cookie.partition(";")[0] for cookie in answer.headers.get_all("Set-Cookie", [])]
            headers.update(
                {"Cookie": "; ".join(cookies), "Content-Type": "application/octet-stream"} if cookies else {}
            )

    def send(number: int, jpeg: bytes) -> None:
        held.append(HEAD.pack(1000 * number / FPS, len(jpeg)) + jpeg)
        if len(held) == BATCH_FRAMES:
            ask("POST", f"frames?sender=1&width={WIDTH_PX}&height={HEIGHT_PX}&battery=80", b"".join(held))
            held.clear()
        if number % AIM_FRAMES == BATCH_FRAMES - 1:
            ask("GET", "aim")

    with urlopen(f"http://127.0.0.1:{port}/api/camera/invitation") as invited:
        ask("POST", "pairing", json.dumps({"code": json.load(invited)["code"]}).encode())
    return send


def _mjpeg(camera: socket.socket) -> Send:
    line = camera.accept()[0]
    line.recv(2**16)
    line.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n")
    return lambda _, jpeg: line.sendall(b"--next\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg))


@contextmanager
def _watching(port: int) -> Iterator[dict[str, float]]:
    """When each stroke first reached a screen."""
    shown_s: dict[str, float] = {}

    def watch() -> None:
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/api/events?parts=scoreboard") as stream:
            for line in stream:
                if line.startswith(b"data: {") and (last := json.loads(line[6:])["last"])["stroke"]:
                    shown_s.setdefault(last["id"], time.monotonic())

    threading.Thread(target=watch, daemon=True).start()
    yield shown_s


def measure(jpegs: list[bytes], *, phone: bool) -> tuple[float, list[float], int]:
    """The share of a core, each stroke's wait from its last piece stopping, and how many strokes were scored."""
    with socket.create_server(("127.0.0.1", 0)) as camera, TemporaryDirectory() as data:
        name = "browser" if phone else f"http://127.0.0.1:{camera.getsockname()[1]}/video"
        with running(
            "live", "--camera", name, "--data", data, "--port", 0, "--no-browser", stdout=subprocess.PIPE
        ) as live:
            assert live.stdout
            port = int(live.stdout.readline().split(b":")[3].split(b"/")[0])
            with _watching(port) as shown_s:
                send = _phone(port) if phone else _mjpeg(camera)
                began_s, before_s = time.monotonic(), cpu_s(live.pid)
                for number, jpeg in enumerate(jpegs):
                    time.sleep(max(began_s + number / FPS - time.monotonic(), 0))
                    send(number, jpeg)
                cores, times_s = (cpu_s(live.pid) - before_s) / (time.monotonic() - began_s), [*shown_s.values()]
    strokes = [it for it in truth_of(SAMPLE)["strokes"] if it["rest"] + 1 < len(jpegs) / FPS]
    waits_s = [
        min([np.inf, *(s for s in times_s if s > began_s + it["time"])]) - began_s - it["rest"] for it in strokes
    ]
    return cores, waits_s, len(times_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=100)
    args = parser.parse_args()
    use_one_thread()
    jpegs = encoded("MJPEG", args.seconds, aiming_s=0)
    table = Table("Camera", "Share of a core", "Strokes scored", "Within 0.7 s of stopping", "Median", "Slowest")
    for name in ("MJPEG", "Phone"):
        cores, waits_s, scored = measure(jpegs, phone=name == "Phone")
        within = f"{sum(wait_s <= 0.7 for wait_s in waits_s)} of {len(waits_s)}"
        table.add(name, f"{cores:.3f}", scored, within, f"{np.median(waits_s):.2f} s", f"{max(waits_s):.2f} s")


if __name__ == "__main__":
    main()
