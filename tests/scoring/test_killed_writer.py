"""`make test-kill` runs this with 200 kills."""

import os
import random
import subprocess
import sys
import time

from carromcam.scoring.storage.store import Store

KILLS = int(os.environ.get("KILLS", "6"))

WRITER = """
import os, sys
from pathlib import Path
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.storage.store import Store

os.write(1, b"ready\\n")
while True:
    with Store(Path(sys.argv[1])) as store:  # Opening, recovery and closing are all among the moments.
        match = store.latest_match()
        if match is None or len(match.events) > 100:
            match = store.start_match()
        for size in (0, 10, 100, 1000, 20_000) * 4:
            event = match.record(Stroke(), evidence="x" * size)
            os.write(1, f"{match.id} {event.id}\\n".encode())
"""


def test_a_killed_writer_loses_no_acknowledged_event(tmp_path):
    rng = random.Random(0)
    acknowledged_in_all = 0
    for kill in range(KILLS):
        folder = tmp_path / str(kill // 5)  # Every fifth writer has to create its store, and dies sooner.
        with subprocess.Popen([sys.executable, "-c", WRITER, folder], stdout=subprocess.PIPE, text=True) as writer:
            assert writer.stdout.readline() == "ready\n"
            lines = [writer.stdout.readline()] if kill % 5 > 1 else []  # Most die while writing, on any machine.
            time.sleep(rng.uniform(0, 0.15 if kill % 5 else 0.02))
            assert writer.poll() is None
            writer.kill()
            acknowledged = [line.split() for line in lines + writer.stdout.readlines()]
        with Store(folder) as store:
            kept = {(match_id, event.id) for match_id in store.match_ids() for event in store.match(match_id).events}
        assert kept >= set(map(tuple, acknowledged))
        acknowledged_in_all += len(acknowledged)
    assert acknowledged_in_all > 0
    print(f"{KILLS} kills, {acknowledged_in_all} acknowledged events, none lost")
