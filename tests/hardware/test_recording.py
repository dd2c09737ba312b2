import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from carromcam.hardware.beam import Beam
from carromcam.hardware.files import MediaError
from carromcam.hardware.frame import Frame
from carromcam.hardware.recording.notes import (
    RecordedStroke,
    RecordingNotes,
    find_recorded,
    notes_beside,
    notes_path,
    recordings,
    serial_number,
)
from carromcam.hardware.recording.recorder import NotedStroke, Recorder, RecordingState
from carromcam.hardware.recording.writer import RecordingWriter, ScoringSetUp
from carromcam.hardware.video.reader import Video
from tests.waiting import wait_until

PLAIN = ScoringSetUp(None, {}, frozenset())
POCKETS = ((1.0, 2.0), (90.0, 2.0), (90.0, 60.0), (1.0, 60.0))
NO_NOTES = RecordingNotes([], {}, None, [])
GB = 10**9


@pytest.fixture(autouse=True)
def no_frame_is_skipped(monkeypatch):
    monkeypatch.setattr("carromcam.hardware.recording.recorder.MOST_FRAMES_WAITING", 10_000)


def frame(time_s, shape=(65, 99), noise=0):
    bgr = np.random.default_rng(round(time_s * 100)).normal((30, 120, 220), noise, (*shape, 3))
    return Frame.from_bgr(time_s, bgr.clip(0, 255).astype(np.uint8))


def times_of(path):
    with Video(path) as video:
        return [each.time_s for each in video]


def test_times_colours_and_notes_come_back_on_the_videos_clock(tmp_path):
    times_s = [100, 100.031, 100.07, 100.6, 108.2, 108.233, 108.9, 108.95]
    with Recorder(tmp_path, GB) as recorder:
        for time_s in times_s:
            recorder.add_frame(
                frame(time_s), ScoringSetUp(POCKETS, {2: "top-left"}, frozenset([1] if time_s > 108 else []))
            )
        recorder.note_beam(Beam(2, 108.5, 0.008))
        recorder.note_beam(Beam(0, 108.25, 0.4))
        recorder.note_stroke(NotedStroke("a", 108.3, {}), ends_match=False)
    (path,) = recordings(tmp_path)
    assert times_of(path) == pytest.approx([time_s - 100 for time_s in times_s], abs=2e-4)
    with Video(path) as video:
        assert np.abs(next(video).bgr.astype(int) - (30, 120, 220)).max() <= 3
    assert notes_beside(path) == ([(0, 8.25, 0.4), (2, 8.5, 0.008)], {2: "top-left"}, POCKETS, [(8.2, {1})])
    assert find_recorded(tmp_path, ["a", "b"]) == {"a": RecordedStroke(path, 8.3)}


def test_a_file_that_was_never_closed_and_stops_at_any_byte_can_be_read(tmp_path):
    writer = RecordingWriter(tmp_path, frame(0), PLAIN)
    for number in range(90):
        writer.add(frame(number / 30, noise=9), frozenset())
    written, cut = writer.path.read_bytes(), tmp_path / "cut.mp4"
    writer.close()
    for share in (1, *np.linspace(0.4, 0.99, 25)):
        cut.write_bytes(written[: int(len(written) * share)])
        assert times_of(cut)[-1] > 2.4 * share - 0.6 * (share < 1)


def test_a_new_file_starts_after_a_match_and_when_the_view_changes(tmp_path):
    with Recorder(tmp_path, GB) as recorder:
        for number in range(60):
            set_up = PLAIN if number < 50 else PLAIN._replace(pockets_px=POCKETS)
            recorder.add_frame(frame(number / 10, (64, 96) if number < 40 else (32, 32)), set_up)
            if number == 10:
                recorder.note_stroke(NotedStroke("last", 0.5, {}), ends_match=True)
            if number == 21:
                recorder.note_stroke(NotedStroke("called late", 1.9, {}), ends_match=False)
    paths = recordings(tmp_path)
    assert [len(times_of(path)) for path in paths] == [20, 20, 10, 10]
    assert find_recorded(tmp_path, ["called late"])["called late"] == (paths[0], 1.9)


@pytest.mark.parametrize("flick_s", [0.2, None], ids=["called by the camera", "entered by a person"])
def test_the_quota_holds_and_takes_empty_film_first_and_never_a_strangers_file(tmp_path, flick_s):
    (tmp_path / "recordings").mkdir()
    (keepsake := tmp_path / "recordings" / "final.mp4").write_bytes(b"mine")
    quota, used = 600_000, []
    with Recorder(tmp_path, quota) as recorder:
        for number in range(900):
            recorder.add_frame(frame(number / 10, noise=9), PLAIN)
            recorder._jobs.put(lambda: used.append(sum(path.stat().st_size for path in keepsake.parent.iterdir())))
            if number == 5:
                recorder.note_stroke(NotedStroke("early", flick_s, {}), ends_match=False)
        wait_until(lambda: len(used) == 900)
    assert 0.7 * quota < max(used) <= quota
    assert serial_number(recordings(tmp_path)[-1]) > 2 * len(recordings(tmp_path))
    assert (serial_number(recordings(tmp_path)[0]), keepsake.read_bytes()) == (1, b"mine")
    assert len(list(keepsake.parent.glob("*.jsonl"))) == len(recordings(tmp_path))


@pytest.mark.parametrize("fault", ["nearly full", "cannot be written"])
def test_a_failing_disk_is_a_warning_and_recording_resumes(tmp_path, monkeypatch, fault):
    disk = SimpleNamespace(free=1000 if fault == "nearly full" else GB)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    (tmp_path / "recordings").write_text("in the way")
    with Recorder(tmp_path, GB) as recorder:
        recorder.add_frame(frame(0), PLAIN)
        assert fault in wait_until(lambda: recorder.warning)
        assert recorder.state is RecordingState.FAILING
        (tmp_path / "recordings").unlink()
        disk.free = GB
        for time_s in (1, 40, 41):
            recorder.add_frame(frame(time_s), PLAIN)
    assert (recorder.warning, times_of(recordings(tmp_path)[0])) == (None, [0, 1])


def test_a_correction_after_a_restart_joins_its_stroke_past_half_a_line(tmp_path):
    with Recorder(tmp_path, GB) as recorder:
        recorder.add_frame(frame(0), PLAIN)
        recorder.note_stroke(NotedStroke("a", 0.5, {"pocketed": []}), ends_match=False)
    with notes_path(recordings(tmp_path)[0]).open("a") as notes:
        notes.write('{"beam": 1, "ti')
    with Recorder(tmp_path, GB) as recorder:
        recorder.add_frame(frame(0), PLAIN)
        recorder.note_correction(NotedStroke("a", 0.5, {"pocketed": ["queen"]}))
    last_line = notes_path(recordings(tmp_path)[0]).read_text().splitlines()[-1]
    assert json.loads(last_line) == {"stroke": "a", "time": 0.5, "pocketed": ["queen"]}


def test_notes_of_version_1_stay_readable_and_other_files_are_not_taken_for_notes(tmp_path):
    video, notes = tmp_path / "a.mp4", tmp_path / "a.jsonl"
    assert notes_beside(video) == NO_NOTES
    notes.write_text('{"time": 4.2, "pieces": []}\n{"beam": 1, "time": 2, "blocked": 0.01}\n')
    assert notes_beside(video) == NO_NOTES
    head = '{"carromcam_recording": 1, "began": "2026-01-01T20:00:00+00:00", "pockets": null, "beam_pockets": {}}'
    spoilt = ['{"beam": 1, "time": NaN, "blocked": 1}', "[" * 5000, "\0\0\0", '{"deaf": [[]], "time": 1}', "x" * 30_000]
    notes.write_text("\r\n".join([head, *spoilt, '{"beam": 1, "time": 2, "blocked": 0.01}']))
    assert notes_beside(video) == NO_NOTES._replace(beams=[(1, 2, 0.01)])
    notes.write_text('{"carromcam_recording": 2}')
    with pytest.raises(MediaError, match="newer carromcam"):
        notes_beside(video)
