"""The dashboard's report pages. The addresses are the pages' own, and may change in any version."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, current_app, jsonify, redirect, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from carromcam.dashboard.api.club import stored_match
from carromcam.dashboard.api.tables import Tables, watched_table
from carromcam.dashboard.report.clip_serving import ServedClips
from carromcam.dashboard.report.clips import clip_of
from carromcam.dashboard.report.content import match_content_json, play_json
from carromcam.dashboard.report.jobs import Jobs, Worker
from carromcam.dashboard.report.pages import Report
from carromcam.dashboard.report.segments import base_lines_of, on_recordings
from carromcam.dashboard.report.serving import made_file
from carromcam.dashboard.report.upload_routes import upload_routes
from carromcam.dashboard.report.uploads import Uploads
from carromcam.dashboard.server.access import for_players, is_paired, open_to_all
from carromcam.scoring.analysis.trails import trails_of
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.text.names import Names


@contextmanager
def report_routes(tables: Tables, worker: Worker) -> Iterator[Blueprint]:
    """Yield the routes under /replay. Work that is under way is stopped when the block ends."""
    routes = Blueprint("report", __name__, url_prefix="/replay")
    desk = tables.venue.first  # Uploads are no table's, but reach the history through a desk.
    uploads = Uploads(desk.store.path.parent)
    with closing(Jobs(worker)) as jobs:
        clips = ServedClips(worker)
        routes.register_blueprint(upload_routes(desk, uploads, jobs, clips), url_prefix="/videos")
        routes.register_blueprint(_live_matches(tables, uploads, worker, clips))

        @routes.get("/")
        @open_to_all
        def library() -> Response:
            return current_app.send_static_file("library.html")

        yield routes


def _live_matches(tables: Tables, uploads: Uploads, worker: Worker, clips: ServedClips) -> Blueprint:
    """Return the reports of the history's matches.

    Anyone may see them as a drawing. Only a paired device is given their recordings.
    """
    routes, store = Blueprint("live", __name__), tables.venue.store

    def recorded(rows: tuple[Row, ...]) -> dict[str, tuple[str, float]]:
        places = worker.find_recorded(row.id for row in rows).items() if is_paired() else ()
        return {key: (url_for(".recording", name=path.name), time_s) for key, (path, time_s) in places}

    def report(match: MatchLog) -> Report:
        sheet, title = match.sheet, f"{'Removed from' if match.removed else 'From'} the club's history"
        return Report(
            title,
            [on_recordings(sheet, recorded(sheet.rows))],
            extras={"home": "/club", "shared_at": [f"/replay/matches/{match.id}/"]},
        )

    @lru_cache(maxsize=16)  # A whole pub may look at once.
    def drawn(match_id: str, _version: tuple[int, tuple[str, ...]], name: str) -> str | None:
        make = report(store.match(match_id)).files().get(name)
        return make() if make else None

    @routes.get("/matches/<match_id>/", defaults={"name": "index.html"})
    @routes.get("/matches/<match_id>/<path:name>")
    @open_to_all
    def match_file(match_id: str, name: str) -> ResponseReturnValue:
        match = stored_match(store, match_id)
        if not is_paired():
            return made_file(name, drawn(match_id, (len(match.events), match.sheet.set_up.players), name))
        for upload in uploads.all() if name == "index.html" else ():
            if match_id in (ids := upload.match_ids):
                query = urlencode({**request.args, "match": ids.index(match_id) + 1})
                return redirect(f"/replay/videos/{upload.folder.name}/?{query}")
        make = report(match).files().get(name)
        return made_file(name, make() if make else None)

    @routes.get("/matches/<match_id>/stroke-<play_id>.mp4")
    @open_to_all
    def clip(match_id: str, play_id: str) -> Response:
        match = match_content_json(report(stored_match(store, match_id)).matches[0])
        return clips.response(clip_of(match, play_id, lambda source: worker.recordings_folder / Path(source).name))

    @routes.get("/recordings/<name>")
    @for_players
    def recording(name: str) -> Response:
        return send_from_directory(worker.recordings_folder.absolute(), name)

    @routes.get("/last")
    @open_to_all
    def last_stroke() -> Response:
        sheet = watched_table(tables).desk.view.sheet
        row = next(reversed(sheet.stroke_rows), None)
        if row is None:
            abort(404, "No stroke has been played yet.")
        source, at_s = recorded((row,)).get(row.id, (None, 0.0))
        place = {"source": source, "at_s": at_s, "base_lines": base_lines_of([row])}
        return jsonify(play_json(row, Names.of(sheet.set_up), trails_of(row.entry)) | place)

    return routes
