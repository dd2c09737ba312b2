"""How much of a core `live` takes, watching a stream of 720p at 30 frames a second. Linux only."""

import argparse
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.hardware.video.reader import Video
from carromcam.system.process import use_one_thread
from simulator.trials import truth_of
from tools.benchmarks.speed import SAMPLE
from tools.tables import Table

WIDTH_PX, HEIGHT_PX, FPS = 1280, 720, 30
NOISE = 2.0  # A sensor's, in grey levels. The sample's own was mostly compressed away.
CODECS = {
    "H.264": ("libx264", "yuv420p", {"preset": "veryfast", "tune": "zerolatency", "b": "4M", "g": "30"}),
    "MJPEG": ("mjpeg", "yuvj420p", {"qmin": "3", "qmax": "3"}),
}


def pictures(aiming_s: float) -> Iterator[Picture]:
    """The sample's pictures, held still for `aiming_s` before each flick. Its own players take 4 s a stroke."""
    holds_s = [stroke["time"] - 0.3 for stroke in truth_of(SAMPLE)["strokes"]]
    with Video(SAMPLE) as video:
        for frame in video:
            yield frame.bgr
            if holds_s and frame.time_s >= holds_s[0]:
                holds_s.pop(0)
                yield from [frame.bgr] * round(aiming_s * FPS)


def encoded(codec: str, seconds: int, aiming_s: float) -> list[bytes]:
    """The sample's frames as a camera would send them. They are made beforehand, so that sending costs nothing."""
    name, layout, options = CODECS[codec]
    encoder = av.CodecContext.create(name, "w")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.width, encoder.height, encoder.pix_fmt, encoder.options = WIDTH_PX, HEIGHT_PX, layout, options
    encoder.time_base, encoder.framerate, encoder.thread_count = Fraction(1, FPS), Fraction(FPS), 1
    noises = np.random.default_rng(1).normal(0, NOISE, (7, HEIGHT_PX, WIDTH_PX, 1)).astype(np.int8).repeat(3, axis=3)
    packets = []
    for number, bgr in enumerate(islice(pictures(aiming_s), seconds * FPS)):
        wide = cv2.copyMakeBorder(bgr, 0, 0, 0, WIDTH_PX - bgr.shape[1], cv2.BORDER_REPLICATE)
        noisy = np.asarray(cv2.add(wide, noises[number % len(noises)], dtype=cv2.CV_8U), np.uint8)
        picture = av.VideoFrame.from_ndarray(noisy, "bgr24")
        picture.pts = number
        packets += [bytes(packet) for packet in encoder.encode(picture)]
    return packets


def cpu_s(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(packets: list[bytes], aiming_s: float, *options: str) -> tuple[str, str, str]:
    """The share of a core, the strokes scored and the recording's size, as cells of a table.

    It counts from the camera's first frame to its last: the search for the board, but not Python's start.
    """
    with socket.create_server(("127.0.0.1", 0)) as camera, TemporaryDirectory() as data:
        address = f"tcp://127.0.0.1:{camera.getsockname()[1]}"
        program = str(Path(sys.executable).with_name("carromcam"))
        words = [program, "live", "--camera", address, "--data", data, "--port", "0", "--no-browser", *options]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as live:
            try:
                assert live.stdout
                scoreboard = live.stdout.readline().split()[1]
                with camera.accept()[0] as line:
                    began_s, before_s = time.monotonic(), cpu_s(live.pid)
                    for number, packet in enumerate(packets):
                        time.sleep(max(began_s + number / FPS - time.monotonic(), 0))
                        line.sendall(packet)
                    cores = (cpu_s(live.pid) - before_s) / (time.monotonic() - began_s)
                    with urllib.request.urlopen(f"{scoreboard}api/state") as answer:
                        strokes = len(json.load(answer)["strokes"])
                    live.terminate()
                    live.wait()
            finally:
                live.kill()
        gb_an_hour = sum(path.stat().st_size for path in Path(data).rglob("*.mp4")) / len(packets) * FPS * 3600 / 1e9
    rests_s = [stroke["rest"] + nth * aiming_s for nth, stroke in enumerate(truth_of(SAMPLE)["strokes"], 1)]
    played = sum(rest_s + 0.5 < len(packets) / FPS for rest_s in rests_s)
    return f"{cores:.2f}", f"{strokes} of {played}", f"{gb_an_hour:.1f} GB an hour" if options else "Off"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--aiming", type=float, default=8, help="seconds added to each stroke; 0 is the sample's pace")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--codec", action="append", choices=CODECS)
    args = parser.parse_args()
    use_one_thread()
    table = Table("Stream", "Share of a core", "Strokes scored", "Recording")
    for codec in args.codec or CODECS:
        packets = encoded(codec, args.seconds, args.aiming)
        found = measure(packets, args.aiming, *["--record"] * args.record)
        table.add(f"{codec} at {sum(map(len, packets)) * 8 / len(packets) * FPS / 1e6:.0f} Mbit/s", *found)


if __name__ == "__main__":
    main()
