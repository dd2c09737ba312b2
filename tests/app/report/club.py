"""A real dashboard with its report pages, and a live match in it that was recorded."""

import json
from contextlib import contextmanager

from carromcam.dashboard.app import create_app
from carromcam.dashboard.report.routes import report_routes
from carromcam.dashboard.report.segments import Segment, base_lines_of
from carromcam.dashboard.report.uploads import Analysed, Uploads
from carromcam.hardware.recording import notes
from carromcam.offline.analysis import Analysis, AnalysisRequest
from carromcam.offline.progress import watch
from carromcam.report.worker_process import WorkerProcess
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.evidence import stored_evidence
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Source
from tests.app.report.forms import write
from tests.dashboard.tables import Pub

LIVE_CLOCK_S = 500.0  # A live match's clock is not its recording's.


@contextmanager
def club_with_reports(folder):
    worker = WorkerProcess(folder, lowest_priority=False)  # At the lowest, a busy machine all but stops it.
    with Pub(folder) as pub, report_routes(pub.tables, worker) as routes:
        pub.app = create_app(pub.tables, pub.access, pub.computer, [routes])
        yield pub


def uploaded(pub, match, client=None, name="Club night.mp4"):
    """The address of an upload that is as if the camera had scored this match from it. It is only drawn."""
    offer = (client or pub.client()).post("/replay/videos/", json={"parts": [{"name": name, "size": 1}]})
    upload = Uploads(pub.store.path.parent).get(offer.json["id"])
    with Store(upload.folder) as store:
        store.adopt(match.events)
    segment = Segment(None, to_s=max(event.video_s or 0 for event in match.events) + 5, base_lines=base_lines_of([]))
    upload.note(analysed=Analysed(segment=segment, warning=None, match_ids=[match.id]))
    return f"/replay/videos/{upload.folder.name}/"


def own_store(pub, url):
    return Store(pub.store.path.parent / url.removeprefix("/replay/"))


def play_recorded(pub):
    """The clip's stroke is played at the table, and left on film as `live --record` leaves it."""
    video = pub.store.path.parent / notes.FOLDER / "000001_2026-01-01_2000.mp4"
    video.parent.mkdir()
    write(video, options={"movflags": "frag_keyframe+empty_moov+default_base_moof"})
    with Analysis(AnalysisRequest([video], SetUp(CLUB, doubles=False))) as analysis:
        rows = watch(analysis, lambda *_: True).sheets[0].rows
    with pub.desk.changing():
        match = pub.desk.match_in_play()
        for row in rows:
            evidence, flick_s = _later(stored_evidence(row.entry)), row.entry.event.video_s
            event = match.record(
                row.entry.play, source=Source.CAMERA, video_s=flick_s + LIVE_CLOCK_S, evidence=evidence
            )
    lines = [{notes.FORMAT: notes.VERSION}, {"stroke": event.id, "time": flick_s}]
    notes.notes_path(video).write_text("".join(json.dumps(note) + "\n" for note in lines))
    return match


def _later(evidence):
    return evidence and evidence | {
        "rest": evidence["rest"] + LIVE_CLOCK_S,
        "drops": [drop | {"time": drop["time"] + LIVE_CLOCK_S} for drop in evidence["drops"]],
        "paths": [it | {"points": [[t + LIVE_CLOCK_S, *at] for t, *at in it["points"]]} for it in evidence["paths"]],
    }
