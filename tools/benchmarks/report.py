"""What the report costs, and how well its statistics agree with the simulator's truth. Linux and macOS."""

import argparse
import json
import sys
import time
from collections import Counter
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from carromcam.offline.analysis import Analysis, AnalysisRequest
from carromcam.offline.progress import watch
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.system.process import use_one_thread
from simulator.statistics_grading import grade_statistics
from simulator.trials import truth_of
from tools.benchmarks.speed import SAMPLE, cost
from tools.tables import Table

ANALYSE = (sys.executable, "-c", "from carromcam.cli.main import app; app()", "analyse")
HOUR_S = 3600
BOARDS_IN_AN_HOUR = 10
RACKED_S = 0.7  # Nothing moves in a sample for this long.


def overhead(video: Path, folder: Path, rounds: int = 3) -> None:
    """Measure `analyse` with and without `--out`, by turns, so that both meet the same load."""
    plain_s = report_s = 0.0
    for _ in range(rounds):
        plain_s += cost(*ANALYSE, video, "--json")[0] / rounds
        report_s += cost(*ANALYSE, video, "--json", "--out", folder)[0] / rounds
    Table("Video", "CPU time", "With `--out`", "Change").add(
        video.name, f"{plain_s:.1f} s", f"{report_s:.1f} s", f"{report_s / plain_s - 1:+.1%}"
    )


def film_an_hour(target: Path) -> Path:
    """Make an hour's video in which the sample's board is played ten times, and lies racked in between."""
    with av.open(str(SAMPLE)) as source, av.open(str(target), "w") as output:
        original = source.streams.video[0]
        stream, tick_s = output.add_stream_from_template(original), original.time_base or Fraction(1)
        board = [(bytes(it), it.pts or 0, it.dts or 0, it.is_keyframe) for it in source.demux(original) if it.size]
        racked, ticks = list(takewhile(lambda packet: packet[1] * tick_s < RACKED_S, board)), 0
        for number in range(1, BOARDS_IN_AN_HOUR + 1):
            part = board  # Packets are copied, so nothing is encoded anew.
            while ticks * tick_s < number * HOUR_S / BOARDS_IN_AN_HOUR:
                for content, shown, decoded, is_key in part:
                    packet = av.Packet(content)
                    packet.pts, packet.dts, packet.is_keyframe = ticks + shown, ticks + decoded, is_key
                    packet.time_base, packet.stream = tick_s, stream
                    output.mux(packet)
                ticks += max(packet[1] for packet in part) + board[2][2] - board[1][2]
                part = racked
    return target


def hour(folder: Path) -> None:
    report = folder / "hour"
    cpu_s, _, peak_mb = cost(*ANALYSE, film_an_hour(folder / "hour.mp4"), "--rules", "home", "--json", "--out", report)
    strokes = sum(len(json.loads(path.read_text())["strokes"]) for path in report.glob("match*.json"))
    Table("Strokes in an hour's video", "CPU time", "Memory").add(strokes, f"{cpu_s:.0f} s", f"{peak_mb:.0f} MB")
    opening(report)


def opening(report: Path) -> None:
    """Measure the time from asking for the page until it shows the video, its overlay and its list of strokes."""
    from tests.dashboard.chromium import chromium

    shown = "document.querySelector('#overlay .man') && document.querySelector('#plays button') && video.readyState > 1"
    table = Table("Try", "The hour's report opens in")
    with chromium() as browser:
        for number in range(1, 4):
            page = browser.new_page()
            began_s = time.monotonic()
            page.goto((report / "index.html").absolute().as_uri())
            page.wait_for_function(shown)
            table.add(number, f"{time.monotonic() - began_s:.2f} s")
            page.close()


def statistics(videos: list[Path]) -> None:
    use_one_thread()
    counts: list[Counter[str]] = []
    for video in videos:
        truth = truth_of(video)
        with Analysis(AnalysisRequest([video], SetUp(RULE_SETS[truth["rules"]], truth["players"] == 4))) as analysis:
            counts.append(grade_statistics(truth, watch(analysis, lambda *_: True).sheets[-1]))
    table = Table("Count", *(video.name for video in videos), "In all")
    for name in dict.fromkeys(name for each in counts for name in each):
        table.add(name, *(each[name] for each in counts), sum(each[name] for each in counts))


def main() -> None:
    parts = ["statistics", "overhead", "hour"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path, help="each with its truth beside it; by default the samples")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the videos and reports here")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, parts = args.keep or Path(name), args.only or parts
        folder.mkdir(parents=True, exist_ok=True)
        if "overhead" in parts:
            overhead((args.videos or [SAMPLE])[0], folder / "overhead")
        if "hour" in parts:
            hour(folder)
    if "statistics" in parts:  # Last: a child's peak memory starts at its parent's.
        statistics(args.videos or sorted(SAMPLE.parent.glob("*.mp4")))


if __name__ == "__main__":
    main()
