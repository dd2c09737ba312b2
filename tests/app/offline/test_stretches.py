"""A video that is observed on all cores must come out as if it had been read from start to end."""

import json
from contextlib import closing
from itertools import islice

import av
import numpy as np
import pytest

from carromcam.hardware.video.footage import Footage
from carromcam.hardware.video.reader import Video
from carromcam.offline.analysis import Analysis, AnalysisRequest
from carromcam.offline.progress import watch
from carromcam.offline.stretches import pool, reading
from carromcam.offline.stretches.reading import ObservationReader
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.vision.geometry import POCKETS_MM, project
from carromcam.vision.observing.observer import Observer
from simulator.grading import grade_strokes
from tests.app.conftest import SAMPLE, write_video

FOULS = SAMPLE.with_name("fouls.mp4")


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    for name, value in {"READ_FIRST_S": 1.5, "SUBMIT_EVERY_S": 0.2, "STRETCH_S": (1.0, 1.0), "SHORTEST_S": 3.0}.items():
        monkeypatch.setattr(reading, name, value)


@pytest.fixture(scope="module")
def pictures():
    with Video(FOULS) as video:
        return [frame.bgr for frame in islice(video, 300)]


@pytest.fixture(scope="module")
def film(pictures, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("stretches") / "film.mp4", pictures, g="30")


def read(paths, *stretch_s, each=lambda _: None):
    """Checks that the frames, cuts and warnings are those of plain reading."""
    with Footage(paths, *stretch_s) as plain:
        times_s = [frame.time_s for frame in plain]
    observations = []
    with Footage(paths, *stretch_s) as footage, closing(ObservationReader(footage, Observer())) as spread:
        for seen in filter(None, spread):
            observations.append(seen)
            each(spread)
    assert [seen.frame_s for seen in observations] == pytest.approx(times_s)
    assert [cut[1:] for cut in footage.cuts] == [pytest.approx(cut[1:]) for cut in plain.cuts]
    assert (footage.warnings, footage.is_plain) == (plain.warnings, plain.is_plain)
    return observations, spread.passed_over_s, footage


def test_every_stroke_is_right_wherever_the_joins_fall(tmp_path):
    with Video(FOULS) as video:
        film = write_video(tmp_path / "fouls.mp4", [frame.bgr for frame in video], g="40", crf="15")
    truth = json.loads(FOULS.with_suffix(".json").read_text())
    with Analysis(AnalysisRequest([film], SetUp(RULE_SETS[truth["rules"]], doubles=False))) as analysis:
        counts, faults = grade_strokes(truth, watch(analysis, lambda *_: True).to_json())
    assert analysis._reading.passed_over_s > 0.8 * analysis.time_s
    assert (counts["right"], counts["phantom"]) == (len(truth["strokes"]), 0), faults


def test_the_number_of_cores_changes_nothing(film, monkeypatch):
    places = []
    for workers in (1, 3):
        monkeypatch.setattr(pool, "workers_wanted", lambda workers=workers: workers)
        observations, passed_over_s, _ = read([film])
        assert passed_over_s > 5
        places.append(np.concatenate([seen.scene.detections.at_mm for seen in observations]))
    assert np.array_equal(*places)


def test_parts_and_a_start_and_an_end_keep_their_times(film):
    assert read([film, film], 1.2, 17.9)[1] > 7


def test_matroska_is_spread_too(film, tmp_path):
    with av.open(str(film)) as source, av.open(str(tmp_path / "film.mkv"), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux(video=0)):
            packet.stream = stream
            target.mux(packet)
    assert read([tmp_path / "film.mkv"])[1] > 5


@pytest.mark.parametrize("harm", ["damaged", "truncated"])
def test_harm_within_a_stretch_is_told(film, tmp_path, harm):
    data = film.read_bytes()
    at = len(data) * 6 // 10
    rest = bytes(30_000) + data[at + 30_000 :] if harm == "damaged" else b""
    (tmp_path / "bad.mp4").write_bytes(data[:at] + rest)
    _, passed_over_s, footage = read([tmp_path / "bad.mp4"])
    assert passed_over_s > 0
    assert harm in footage.warnings[0]


def test_a_picture_that_is_turned_keeps_its_seats(pictures, tmp_path):
    turned = [*pictures[:120], *(np.ascontiguousarray(picture[::-1, ::-1]) for picture in pictures[120:])]
    observations, passed_over_s, _ = read([write_video(tmp_path / "turned.mp4", turned, g="30")])
    first_px = project(observations[0].scene.pose, POCKETS_MM)
    assert passed_over_s > 0
    assert {round(seen.frame_s) for seen in observations if seen.turned} == {4}
    for seen in observations[135:]:
        assert project(seen.scene.pose, POCKETS_MM) == pytest.approx(np.array(seen.scene.size_px) - 1 - first_px, abs=4)


def test_a_stretch_that_sees_the_board_elsewhere_is_read_again(film, monkeypatch):
    monkeypatch.setattr("carromcam.offline.stretches.stretch.SAME_POSE_MM", 0)
    assert read([film])[1] == 0


def test_workers_that_are_killed_lose_nothing(film):
    def kill(spread):
        for worker in spread._pool._workers if spread.passed_over_s else ():
            worker.kill()

    assert read([film], each=kill)[1] > 0


def test_an_interruption_ends_the_workers_and_the_cut(film):
    with Analysis(AnalysisRequest([film], SetUp(RULE_SETS["club"], doubles=False))) as analysis:
        for seen in analysis:
            if seen and seen.frame_s > 5:
                break
        workers = analysis._reading._pool._workers
        assert "Interrupted at 5.0 s" in analysis.finish(interrupted=True).warning
    assert all(worker.returncode is not None for worker in workers)
    assert analysis.footage.cuts[0].to_s == pytest.approx(5.07, abs=0.02)
