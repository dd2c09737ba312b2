import json
import shutil
from io import BytesIO
from itertools import takewhile
from zipfile import ZipFile

import av
import pytest

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.hardware.video.reader import Video
from carromcam.live.wrong_calls import ring
from carromcam.scoring.terms import Source
from tests.dashboard.tables import ONE, TWO, FilmRig, Pub
from tools.add_wrong_call import add_wrong_call

LOG = "/api/matches/current/log"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A table after the sample's first four strokes: nothing, a black, nothing and a white."""
    folder = tmp_path_factory.mktemp("table")
    with Pub(folder, FilmRig(folder, "none")) as pub, Video(DEMO_VIDEO) as video:
        pub.start(ONE, TWO)
        for frame in takewhile(lambda frame: frame.time_s < 17.6, video):
            pub.table.watch(frame)
            pub.table.tick()
        assert [row.play.pocketed for row in pub.table.view.sheet.stroke_rows] == [(), ("black",), (), ("white",)]
        yield pub


@pytest.fixture
def correct(played):
    """Makes changes, and gives what is then offered. They are undone afterwards."""
    made = []

    def correct(*changes):
        for change in changes:
            made.append(played.client().post(LOG, json=change))
            assert made[-1].status_code == 200, made[-1].json
        played.table.tick()
        return played.view("control")["wrong_calls"]

    assert correct() == []
    yield correct
    for _ in made:
        played.client().post(LOG, json={"do": "undo"})


def ids(pub):
    return [row.id for row in pub.table.view.sheet.stroke_rows]


def saved(pub, offer):
    return pub.player().get(f"/api/wrong-calls/{offer['id']}.zip").data


def test_a_correction_offers_a_small_file_of_only_that_stroke_and_only_the_board(played, correct):
    before = sorted(played.store.path.parent.rglob("*"))
    (offer,) = correct({"do": "amend", "target": ids(played)[1], "play": "black black"})
    assert offer["words"] == "The camera called “black”, and it was “2 black”."
    content = saved(played, offer)
    assert (len(content) < 1_500_000, sorted(played.store.path.parent.rglob("*"))) == (True, before)
    with ZipFile(BytesIO(content)) as archive, av.open(BytesIO(archive.read("clip.mp4"))) as clip:
        notes, lines = json.loads(archive.read("call.json")), archive.read("observations.jsonl").splitlines()
        pictures = [frame.to_ndarray(format="gray") for frame in clip.decode(video=0)]
    assert (notes["call"].split()[0], notes["truth"].split()[:2], "Player" in json.dumps(notes)) == (
        "black",
        ["black"] * 2,
        False,
    )
    assert 1 < notes["flick"] < 4 < json.loads(lines[-1])["time"] < 7.4
    assert (len(lines), len(json.loads(lines[0])["pieces"]) >= 19) == (len(pictures), True)
    assert (max(pictures[0].shape), pictures[0][-3:, -3:].max() < 20) == (ring.LONG_SIDE_PX, True)
    assert played.client().get("/api/equipment/corrections").json == {"matches": 1, "strokes": 4, "corrected": 1}


def test_a_foul_that_a_person_calls_is_no_fault_of_the_cameras(played, correct):
    assert correct({"do": "amend", "target": ids(played)[3], "play": "white foul"}) == []


def test_a_stroke_that_is_taken_out_and_typed_again_is_one_wrong_call(played, correct):
    (offer,) = correct({"do": "delete", "target": ids(played)[3]}, {"do": "play", "play": "-"})
    assert offer["words"] == "The camera called “white”, and it was “nothing”."


def test_a_missed_stroke_and_a_false_one_at_other_places_are_two_wrong_calls(played, correct):
    _, second, third, _ = ids(played)
    offers = correct({"do": "insert", "target": second, "play": "queen"}, {"do": "delete", "target": third})
    assert {it["words"] for it in offers} == {
        "The camera missed a stroke.",
        "The camera called a stroke that never happened.",
    }


def test_evaluate_scores_a_folder_of_them_and_one_becomes_a_test(played, correct, carromcam, tmp_path):
    _, second, third, _ = ids(played)
    offers = correct({"do": "amend", "target": second, "play": "queen"}, {"do": "delete", "target": third})
    (folder := tmp_path / "calls").mkdir()
    for name, offer in zip(("a.zip", "b.zip"), offers, strict=True):
        (folder / name).write_bytes(saved(played, offer))
    shutil.unpack_archive(folder / "a.zip", mended := folder / "c")  # As if the camera had been wrong, and is mended.
    notes = json.loads((mended / "call.json").read_text())
    (mended / "call.json").write_text(json.dumps(notes | {"call": notes["truth"], "truth": notes["call"]}))
    (folder / "d.zip").write_text("something else")
    result = carromcam("evaluate", folder, "--json")
    said = json.loads(result.stdout)
    assert [(it.get("right"), [line.split()[0] for line in it.get("now", ())]) for it in said["calls"]] == [
        (False, ["black"]),
        (False, ["-"]),
        (True, ["black"]),
        (None, []),
    ]
    assert (result.exit_code, "d.zip is not a saved wrong call" in result.stderr) == (1, True)
    assert "1 of 1 are right now" in carromcam("evaluate", add_wrong_call(mended, "a-black", tmp_path)).stdout


def test_a_missed_stroke_is_offered_with_the_time_between_its_neighbours(played, correct):
    (offer,) = correct({"do": "insert", "target": ids(played)[2], "play": "-"})
    with ZipFile(BytesIO(saved(played, offer))) as archive:
        notes, last = json.loads(archive.read("call.json")), archive.read("observations.jsonl").splitlines()[-1]
    assert (offer["words"], notes["call"], json.loads(last)["time"] < 3.4) == (
        "The camera missed a stroke.",
        None,
        True,
    )


def test_the_ring_is_bounded_and_a_stroke_that_has_left_it_is_not_offered(tmp_path, monkeypatch):
    monkeypatch.setattr(ring, "KEPT_BYTES", 200_000)
    with Pub(tmp_path, FilmRig(tmp_path, "none")) as pub, Video(DEMO_VIDEO) as video:
        for frame in takewhile(lambda frame: frame.time_s < 6.5, video):
            pub.table.watch(frame)
        (row,) = pub.table.view.sheet.stroke_rows
        assert row.entry.event.source is Source.CAMERA
        pub.client().post(LOG, json={"do": "amend", "target": row.id, "play": "white"})
        pub.table.tick()
        assert pub.view("control")["wrong_calls"] == []
        assert pub.client().get(f"/api/wrong-calls/{row.id}.zip").status_code == 404
