"""What a player's page costs as their matches grow in number, and how soon a stroke's clip is ready.

Every match is the sample's whole board as the camera scored it, with all its paths. Times are on the clock.
"""

import statistics
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from carromcam.dashboard.report.clips import clip_of
from carromcam.dashboard.report.pages import value_in
from carromcam.dashboard.report.segments import VIDEO_NAME
from carromcam.report.worker_process import WorkerProcess
from carromcam.scoring.log.evidence import stored_evidence
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play
from simulator.observed import observations_of, refereed
from simulator.trials import truth_of
from tests.dashboard.chromium import chromium
from tests.dashboard.tables import Pub
from tools.benchmarks.report import ANALYSE
from tools.benchmarks.speed import SAMPLE, cost
from tools.tables import Table

SIZES, MOST_GROWTH, SLOWEST_CLIP_S = (20, 2_000), 3.0, 3.0
PLAYER, MATCH_GAP_S, REPEATS = "Player 0", 12 * 3600, 9


def seconds(work: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    work()
    return time.perf_counter() - began_s


def played_again(sheet: Sheet, number: int) -> MatchLog:
    match = MatchLog.start(players=(PLAYER, f"Player {1 + number % 30}")[:: 1 if number % 2 else -1])
    for row in sheet.rows:
        match.record(
            row.play, source=Source.CAMERA, video_s=row.entry.event.video_s, evidence=stored_evidence(row.entry)
        )
    match.record(read_play(f"concede_match {'AB'[number % 3 % 2]}"))
    return match


def open_page(page: Page, address: str) -> None:
    page.goto("about:blank")
    page.goto(f"{address}/club#player={PLAYER}")
    page.wait_for_function("() => document.querySelector('.season-maps') && !document.querySelector('.caution')")


def page_times_s(sheet: Sheet, folder: Path, matches: int, page: Page) -> tuple[float, ...]:
    """Ever, first after a restart, after one more match, and again."""
    with Store(folder) as store:
        for number in range(matches):
            ago_s = (matches - number) * MATCH_GAP_S
            store._save([replace(it, wall_s=it.wall_s - ago_s) for it in played_again(sheet, number).events])
    first_s = []
    for is_restarted in (False, True):
        with Pub(folder) as pub, pub.served() as address:  # type: ignore[no-untyped-call]
            first_s.append(seconds(lambda: open_page(page, address)))
            again_s, changed_s = [], []
            for number in range(REPEATS * is_restarted):
                pub.store.adopt(played_again(sheet, number).events)
                changed_s.append(seconds(lambda: open_page(page, address)))
                again_s.append(seconds(lambda: open_page(page, address)))
            page.goto("about:blank")
    return *first_s, statistics.median(changed_s), statistics.median(again_s)


def clip_times_s(folder: Path) -> dict[str, list[float]]:
    """Each stroke's, as the dashboard makes them."""
    cost(*ANALYSE, SAMPLE, "--json", "--out", folder)
    match, worker = value_in((folder / "page/data.js").read_text())["matches"][0], WorkerProcess(folder)
    clips = list(filter(None, (clip_of(match, play["id"], lambda _: folder / VIDEO_NAME) for play in match["plays"])))
    return {
        "Filmed": [seconds(partial(worker.clip, clip)) for clip in clips],
        "Drawn": [seconds(partial(worker.clip, clip._replace(video=None))) for clip in clips],
    }


def main() -> None:
    with ExitStack() as opened:
        folder, page = Path(opened.enter_context(TemporaryDirectory())), opened.enter_context(chromium()).new_page()
        page.set_default_timeout(0)
        (video := folder / SAMPLE.name).symlink_to(SAMPLE)
        sheet = refereed(observations_of(video), truth_of(SAMPLE))
        few_s, many_s = (page_times_s(sheet, folder / str(size), size, page) for size in SIZES)
        clips_s = clip_times_s(folder / "report")
    table = Table("A player's page opens", *(f"With {size:,} matches" for size in SIZES), "Growth")
    whens = ("Before any match has been counted", "First after a restart", "After a new match", "Again")
    for when, few, many in zip(whens, few_s, many_s, strict=True):
        table.add(when, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f} times")
    table = Table("Clip", "Strokes", "Median", "Slowest")
    for name, times_s in clips_s.items():
        table.add(name, len(times_s), f"{statistics.median(times_s):.1f} s", f"{max(times_s):.1f} s")
    if many_s[2] > MOST_GROWTH * few_s[2] or max(map(max, clips_s.values())) > SLOWEST_CLIP_S:
        sys.exit(f"The page grew by more than {MOST_GROWTH:g} times, or a clip took over {SLOWEST_CLIP_S:g} s.")


if __name__ == "__main__":
    main()
