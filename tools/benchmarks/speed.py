"""CPU time beside bare decoding, peak memory, and how soon a live score is out. Linux and macOS."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from carromcam.hardware.cameras.camera import Camera
from carromcam.hardware.cameras.sources import source_named
from carromcam.hardware.clock import Clock
from carromcam.hardware.video.reader import Video
from carromcam.referee.pipeline import Pipeline
from carromcam.referee.referee import Referee
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import CLUB
from carromcam.system.process import use_one_thread
from carromcam.vision.observing.observer import Observer
from simulator.film.film import Film
from simulator.film.writing import write_video
from simulator.play.script import Script
from simulator.trials import truth_of
from tools.tables import Table

SAMPLE = SAMPLES / "whole-board.mp4"
BARE_DECODING = """
import av, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_count = 1
    for frame in container.decode(video=0):
        frame.to_ndarray(format="bgr24")
"""


def cost(*command: str | Path) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and peak megabytes of a command, start-up included.

    The CPU is that of all its processes, and the memory that of the largest.
    """
    began_s = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, time.monotonic() - began_s, peak_mb


def compare(table: Table, name: str, video: Path, beside_decoding: bool = True) -> None:
    with Video(video) as opened:
        length_s = opened.duration_s or 0
    cpu_s, wall_s, peak_mb = cost(Path(sys.executable).with_name("carromcam"), "analyse", video, "--json")
    bare = ["", "", ""]
    if beside_decoding:
        bare_s = cost(sys.executable, "-c", BARE_DECODING, video)[0]
        bare = [f"{bare_s:.1f} s", f"{cpu_s / bare_s:.2f}", f"{wall_s / bare_s:.2f}"]
    table.add(name, f"{length_s:.0f} s", f"{cpu_s:.1f} s", f"{length_s / wall_s:.1f}", f"{peak_mb:.0f} MB", *bare)


def repeat(source: Path, target: Path, times: int) -> Path:
    """The same video again and again, without encoding it anew."""
    with av.open(str(target), "w") as output:
        with av.open(str(source)) as first:
            stream = output.add_stream_from_template(first.streams.video[0])
            length = (first.streams.video[0].duration or 0) + 1
        for turn in range(times):
            with av.open(str(source)) as again:
                for packet in again.demux(video=0):
                    if packet.dts is not None and packet.pts is not None:
                        packet.dts, packet.pts = packet.dts + turn * length, packet.pts + turn * length
                        packet.stream = stream
                        output.mux(packet)
    return target


def still_board(target: Path) -> Path:
    """Ten seconds of a racked board at 720p, with a sensor's noise."""
    film = Film(Script(21, ("",), size_px=(1280, 720)))
    write_video(target, ((number / 30, film.frame(0)[0]) for number in range(300)), 30, 23, "veryfast")
    return target


def latency(video: Path) -> None:
    """Plays the video as a camera would, and times each stroke from its true rest to its entry in the log."""
    referee = Referee(SetUp(CLUB, doubles=False))
    entered_s: dict[float, float] = {}
    observer, pipeline, start_s = Observer(), Pipeline(referee), np.inf
    with Camera(source_named(str(video)), Clock()) as camera:
        while not camera.ended:
            if frame := camera.newest(0.1):
                start_s = min(start_s, time.monotonic() - frame.time_s)
                pipeline.update(observer.observe(frame))
                for row in referee.match.sheet.rows[-1:] if referee.match else ():
                    if isinstance(row.play, Stroke):
                        entered_s.setdefault(row.entry.event.video_s or 0, time.monotonic() - start_s)
    delays_s = [
        min((at_s - true["rest"] for flick_s, at_s in entered_s.items() if abs(flick_s - true["time"]) < 1), default=99)
        for true in truth_of(video)["strokes"]
    ]
    prompt = sum(delay_s <= 0.5 for delay_s in delays_s)
    Table("Live strokes scored within 0.5 s of rest", "Median", "Slowest").add(
        f"{prompt} of {len(delays_s)}", f"{np.median(delays_s):.2f} s", f"{max(delays_s):.2f} s"
    )


def main() -> None:
    parts = ["video", "still", "long", "live"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, default=SAMPLE, help="with its truth beside it")
    parser.add_argument("--only", action="append", choices=parts)
    args = parser.parse_args()
    parts = args.only or parts
    use_one_thread()
    beside = ("Bare decoding to BGR", "CPU time over that", "Time over that")
    table = Table("Video", "Length", "CPU time", "Times real time", "Memory", *beside)
    with TemporaryDirectory() as name:
        folder = Path(name)
        if "video" in parts:
            compare(table, args.video.name, args.video)
        if "still" in parts:
            # In a process of its own: a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as pool:
                once = pool.submit(still_board, folder / "once.mp4").result()
            compare(table, "a still board", repeat(once, folder / "still.mp4", 30))
        if "long" in parts:
            compare(table, "ten times as long", repeat(args.video, folder / "long.mp4", 10), beside_decoding=False)
    if "live" in parts:
        latency(args.video)


if __name__ == "__main__":
    main()
