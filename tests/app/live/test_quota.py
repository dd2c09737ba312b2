import signal
from pathlib import Path

import pytest

from carromcam.hardware.recording.notes import recordings
from carromcam.live.rig.remembered import recall


def record_so_many(gigabytes):
    """Sparse files, which take no room."""
    Path("recordings").mkdir()
    for number in range(gigabytes // 4):
        with Path(f"recordings/{number + 1:06}_2026-01-01_2000.mp4").open("wb") as file:
            file.truncate(4 * 10**9)


@pytest.fixture
def record(carromcam, start, wall_video):
    def record(*words):
        live = start("live", "--camera", wall_video, "--data", ".", "--port", 0, "--no-browser", "--record", *words)
        live.wait_for_camera("ended")
        return live.end(signal.SIGTERM)[2]

    return record


def test_the_quota_is_remembered_until_another_is_given(record):
    record_so_many(40)
    record("--record-gb", 50)
    assert "Recordings take 40 GB. The oldest are deleted to stay under 50 GB." in record()
    assert len(recordings(Path())) == 12
    record("--record-gb", 9)
    assert (sum(video.stat().st_size for video in recordings(Path())) // 10**9, recall(Path()).record_bytes) == (8, 9e9)


def test_recordings_from_before_there_was_a_remembered_quota_are_not_cut_down_to_the_first(record):
    record_so_many(40)
    before = recordings(Path())
    record()
    assert recordings(Path())[:-1] == before
