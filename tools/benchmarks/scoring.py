"""How long it takes to re-score a long match, and to open a large store. Times are CPU time."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.events import Amend
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import CLUB, RULE_SETS, Rules, with_settings
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Kind, Seat
from tools.tables import Table

STROKES = 1000
MATCHES = 10_000
STROKES_A_STORED_MATCH = 10
MATCHES_A_COMMIT = 500  # In play each stroke waits for the disk, which would make filling the store take minutes.


def median_ms(work: Callable[[], object], repeats: int) -> float:
    times_s = []
    for _ in range(repeats):
        began_s = time.process_time()
        work()
        times_s.append(time.process_time() - began_s)
    return 1000 * statistics.median(times_s)


def play_on(match: MatchLog, strokes: int, rng: random.Random) -> MatchLog:
    while len(match.sheet.rows) < strokes:
        pocketed = rng.choices(list(Kind), (5, 5, 1, 1), k=rng.choice((0, 0, 1, 1, 1, 2)))
        with suppress(ImpossiblePlayError):
            match.record(Stroke(tuple(pocketed), seat=match.state.seat_on_turn))
    return match


def endless(rules: Rules) -> Rules:
    return with_settings(rules, {"target_points": None, "board_limit": None})


def time_rescoring(table: Table) -> None:
    for name, rules in RULE_SETS.items():
        match = MatchLog.start(endless(rules))
        first = Stroke(seat=Seat.BOTTOM)
        event = match.record(first)
        play_on(match, STROKES, random.Random(0))
        amend_ms = median_ms(partial(match.record, Amend(event.id, first)), repeats=21)
        table.add(f"Amend the first of {STROKES:,} strokes and re-score them all, {name}", f"{amend_ms:.1f} ms")


def time_opening(table: Table) -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        empty, full = Path(scratch, "empty"), Path(scratch, "full")
        Store(empty).close()
        with Store(full) as store:
            for _ in range(MATCHES // MATCHES_A_COMMIT):
                matches = [play_on(MatchLog.start(CLUB), STROKES_A_STORED_MATCH, rng) for _ in range(MATCHES_A_COMMIT)]
                store._save([event for match in matches for event in match.events])
        for folder, holding in ((empty, "no match"), (full, f"{MATCHES:,} matches")):
            open_ms = median_ms(partial(open_and_close, folder), repeats=201)
            table.add(f"Open a store with {holding}", f"{open_ms:.2f} ms")


def open_and_close(folder: Path) -> None:
    Store(folder).close()


if __name__ == "__main__":
    figures = Table("What", "CPU time")
    time_rescoring(figures)
    time_opening(figures)
