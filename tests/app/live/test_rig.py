import json

import pytest

from carromcam.hardware.cameras.camera import CameraState
from carromcam.hardware.files import MediaError
from carromcam.hardware.recording.notes import notes_path, recordings
from carromcam.hardware.recording.recorder import Recorder
from carromcam.hardware.sensors.listener import BeamState
from carromcam.live.rig.remembered import FILE_NAME, camera_key
from carromcam.live.rig.rig import Rig
from carromcam.live.rig.stroke_notes import StrokeNoter
from carromcam.scoring.errors import StoreError
from carromcam.scoring.log.events import Amend, Redo, Undo
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play
from tests.hardware.peers import Phone, PretendArduino
from tests.hardware.test_camera import jpeg
from tests.hardware.test_recording import PLAIN, POCKETS, frame
from tests.waiting import wait_until


def test_the_camera_is_switched_while_running_and_remembered_with_its_own_pockets(tmp_path):
    with Phone(jpeg) as phone:
        with Rig(tmp_path, "none") as rig:
            assert (rig.status.health, rig.picture(), rig.next_frame(0)) == (CameraState.NONE, None, None)
            rig.use_camera(phone.address)
            first = wait_until(lambda: rig.next_frame(1))
            rig.use_pockets([list(point) for point in POCKETS])
            rig.use_camera(phone.address + "?another")
            assert wait_until(lambda: rig.next_frame(1)).time_s > first.time_s
            assert rig.pockets_px is None
            rig.use_camera(phone.address)
        with Rig(tmp_path) as rig:
            wait_until(rig.picture)
            assert (rig.pockets_px, rig.status.camera) == (POCKETS, f"http://{phone.host}")
            assert "s3cret" not in repr(rig.status)
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
    assert Rig(tmp_path, "none").status.camera is None
    assert Rig(tmp_path).status.camera


def test_what_cannot_work_is_refused_and_changes_nothing(tmp_path, wall_video):
    rig = Rig(tmp_path, "none")
    unshowable = ("/dev/v4l/\0", "\udcff")
    for name in (str(wall_video), "missing.mp4", "rstp://club:s3cret@127.0.0.1/", " ", "x" * 9000, *unshowable):
        with pytest.raises(MediaError) as raised:
            rig.use_camera(name)
        assert "s3cret" not in str(raised.value)
    for points in ([], POCKETS[:3], [(1, "x")] * 4, [(1, float("nan"))] * 4, [1, 2, 3, 4]):
        with pytest.raises(MediaError, match="not four points"):
            rig.use_pockets(points)
    assert list(tmp_path.iterdir()) == []


def test_beams_are_shown_with_what_was_learnt_and_are_deaf_while_unplugged(tmp_path):
    with Rig(tmp_path, "none") as rig:
        assert (rig.status.beams, rig.deaf_beams) == ((), {0, 1, 2, 3})
        with PretendArduino() as arduino:
            rig.use_sensors(arduino.port)
            arduino.stuck = 0b0100
            wait_until(lambda: rig.deaf_beams == {2})
            arduino.drop(1)
            wait_until(lambda: rig.status.beams[1].count)
            rig.learn({1: "top-right"}, {3: "Beam 4 chatters."})
            assert rig.status.beams[1] == (1, 1, BeamState.CLEAR, "top-right", None)
            assert [warning[:6] for warning in rig.status.warnings] == ["Beam 3", "Beam 4"]
        wait_until(lambda: rig.deaf_beams == {0, 1, 2, 3})
    later = Rig(tmp_path, "none")
    assert (later.beam_pockets, len(later.status.beams)) == ({1: "top-right"}, 4)
    assert Rig(tmp_path, "none", "none").status.beams == ()


def test_a_file_of_version_1_opens_even_as_notepad_saves_it(tmp_path):
    assert camera_key("2") == "d4735e3a265e16ee"
    kept = {"version": 1, "camera": "2", "sensors": None, "pockets_px": {"d4735e3a265e16ee": POCKETS}}
    text = json.dumps(kept | {"beam_pockets": {"0": "bottom-left"}}, indent=1)
    (tmp_path / FILE_NAME).write_text(text, encoding="utf-8-sig", newline="\r\n")
    rig = Rig(tmp_path)
    assert (rig.status.camera, rig.pockets_px, rig.beam_pockets) == ("Camera 2", POCKETS, {0: "bottom-left"})


@pytest.mark.parametrize(("text", "cause"), [('{"version": 2}', "newer"), ('{"camera": "rtsp://a:s3cret@', "damaged")])
def test_a_file_that_is_not_understood_is_left_alone(tmp_path, text, cause):
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(StoreError, match=cause) as raised:
        Rig(tmp_path)
    assert ((tmp_path / FILE_NAME).read_text(), "s3cret" in str(raised.value)) == (text, False)


def test_a_recordings_notes_hold_each_call_and_each_correction(tmp_path):
    match = MatchLog.start()
    match.record(read_play("-"), source=Source.CAMERA, video_s=900.0)  # In an earlier run.
    with Recorder(tmp_path, 10**9) as recorder:
        noter = StrokeNoter(recorder, match.id, match.sheet)
        recorder.add_frame(frame(1), PLAIN)
        called = match.record(read_play("-"), source=Source.CAMERA, video_s=3.5)
        noter.follow(match.id, match.sheet)
        for action in (Amend(called.id, read_play("black")), read_play("-"), Undo(), Redo()):
            match.record(action)
            noter.follow(match.id, match.sheet)
    _, *notes = map(json.loads, notes_path(recordings(tmp_path)[0]).read_text().splitlines())
    assert [(note["time"], note.get("by"), note.get("pocketed")) for note in notes] == [
        (2.5, "camera", []),
        (2.5, "person", ["black"]),
        (None, "person", []),
        (None, None, None),
        (None, "person", []),
    ]
    assert (notes[0]["stroke"], notes[1]["stroke"], notes[3]["removed"]) == (called.id, called.id, True)
