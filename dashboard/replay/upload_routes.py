"""Uploading a video, following its analysis, and then its report with the means to correct it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Response, abort, jsonify, request, send_from_directory

from dashboard.api.bodies import read
from dashboard.guards import LARGEST_BODY_BYTES, body_limit, for_players, open_to_all
from dashboard.replay.corrections import Choices, Correction, can_undo
from dashboard.replay.jobs import ANALYSE, Jobs
from dashboard.replay.pages import FILMS, Report, page_files
from dashboard.replay.reels import VIDEO_NAME, on_one_reel
from dashboard.replay.serving import made_file
from dashboard.replay.uploads import Analysed, Part, Upload, Uploads
from dashboard.views.titles import HOUSE_RULES, RULE_NAMES
from scoring.desk import Desk
from scoring.match import Match
from scoring.names import clean_name
from scoring.settings import CLUB
from scoring.store import Store

_TRACKS = re.compile(r"page/tracks-\d+\.js")


class _Offer(Choices):
    parts: list[Part]


def upload_routes(desk: Desk, uploads: Uploads, jobs: Jobs) -> Blueprint:
    routes, shelf = Blueprint("uploads", __name__), _Shelf(desk, uploads, jobs)

    @routes.get("/")
    @for_players
    def listing() -> Response:
        return jsonify(videos=[shelf.status(upload) for upload in uploads.all()], rules=shelf.rule_names)

    @routes.post("/")
    def offer() -> Response:
        asked = read(_Offer)
        parts = [Part(clean_name(part.name[-100:]) or "Video", part.size) for part in asked.parts]
        upload = uploads.add(parts, asked.set_up(desk.rule_choices, CLUB))
        return jsonify(id=upload.folder.name)

    @routes.put("/<upload_id>/parts/<int:number>")
    @body_limit(LARGEST_BODY_BYTES)
    def receive(upload_id: str, number: int) -> Response:
        shelf.upload(upload_id).receive(number, request.args.get("offset", -1, int), request.get_data())
        return jsonify({})

    @routes.post("/<upload_id>/jobs/<task>")
    def start(upload_id: str, task: str) -> Response:
        upload = shelf.upload(upload_id)
        if not (task in FILMS if upload.record.analysed else task == ANALYSE and upload.is_whole):
            abort(409, "That cannot be done with this video now.")
        jobs.start(upload.folder, task)
        return jsonify(shelf.status(upload))

    @routes.get("/<upload_id>/jobs")
    @for_players
    def status(upload_id: str) -> Response:
        return jsonify(shelf.status(shelf.upload(upload_id)))

    @routes.delete("/<upload_id>/jobs")
    def stop(upload_id: str) -> Response:
        jobs.stop(shelf.upload(upload_id).folder)
        return status(upload_id)

    @routes.delete("/<upload_id>/")
    def remove(upload_id: str) -> Response:
        upload = shelf.upload(upload_id)
        jobs.stop(upload.folder)
        with shelf.lock:
            uploads.remove(upload)
        return jsonify({})

    @routes.post("/<upload_id>/matches/<int:number>")
    def correct(upload_id: str, number: int) -> Response:
        shelf.correct(shelf.upload(upload_id), number, read(Correction))
        return jsonify({})

    @routes.post("/<upload_id>/matches/<int:number>/history")
    def keep(upload_id: str, number: int) -> Response:
        with shelf.match(shelf.upload(upload_id), number) as match:
            desk.adopt(match)
        return jsonify({})

    @routes.get("/<upload_id>/<path:name>")
    @for_players
    def file(upload_id: str, name: str) -> Response:
        upload = shelf.upload(upload_id)
        if name in {VIDEO_NAME, *FILMS} or _TRACKS.fullmatch(name):
            return send_from_directory(upload.folder, name)
        make = shelf.report(upload).files().get(name)
        return made_file(name, make() if make else None)

    @open_to_all
    def page(upload_id: str, name: str) -> Response:
        return made_file(name, page_files()[name]())

    for name in page_files():
        routes.add_url_rule(f"/<upload_id>/{name.removeprefix('index.html')}", view_func=page, defaults={"name": name})
    return routes


class _Shelf:
    """The uploads, with their jobs and their matches. A match's log is open to one request at a time."""

    def __init__(self, desk: Desk, uploads: Uploads, jobs: Jobs) -> None:
        self._desk, self._uploads, self._jobs = desk, uploads, jobs
        self.lock = threading.Lock()

    @property
    def rule_names(self) -> dict[str, str]:
        return {name: RULE_NAMES.get(name, HOUSE_RULES) for name in self._desk.rule_choices}

    def upload(self, upload_id: str) -> Upload:
        return self._uploads.get(upload_id) or abort(404, "There is no such video: it may have been deleted.")

    def status(self, upload: Upload) -> dict[str, Any]:
        record, jobs = upload.record, self._jobs.of(upload.folder).items()
        return {
            "id": upload.folder.name,
            "title": upload.title,
            "added_s": record.added_s,
            "ready": record.analysed is not None,
            "whole": upload.is_whole,
            "problem": record.error or next((job.problem for _, job in jobs if job.problem), None),
            "jobs": {task: {"begun": job.begun, "share": job.share} for task, job in jobs if not job.future.done()},
        }

    @contextmanager
    def match(self, upload: Upload, number: int) -> Iterator[Match]:
        ids = _analysed(upload).match_ids
        if number >= len(ids):
            abort(404, "This video has no such match.")
        with self.lock, Store(upload.folder) as store:
            yield store.match(ids[number])

    def correct(self, upload: Upload, number: int, correction: Correction) -> None:
        with self.match(upload, number) as match:
            correction.apply(match, self._desk.rule_choices)
            self._jobs.stop(upload.folder)
            for name in FILMS:  # They show the score as it was.
                (upload.folder / name).unlink(missing_ok=True)
            if self._desk.store.has_match(match.id):
                self._desk.adopt(match)

    def report(self, upload: Upload) -> Report:
        analysed = _analysed(upload)
        with self.lock, Store(upload.folder) as store:
            matches = [store.match(match_id) for match_id in analysed.match_ids]
        films = [name for name in FILMS if (upload.folder / name).exists()]
        editing = {
            "rules": self.rule_names,
            "films": {name: words for name, words in FILMS.items() if name not in films},
            "matches": list(map(self._editing, matches)),
        }
        extras = {"home": "/replay/", "editor": "/replay/static/editor.js", "editing": editing}
        showings = [on_one_reel(match.sheet, analysed.reel) for match in matches]
        return Report(upload.title, showings, analysed.warning, films, extras)

    def _editing(self, match: Match) -> dict[str, Any]:
        set_up = match.sheet.set_up
        return {
            "rules": next((name for name, rules in self._desk.rule_choices.items() if rules == set_up.rules), None),
            "doubles": set_up.doubles,
            "players": set_up.players,
            "can_undo": can_undo(match),
            "in_history": self._desk.store.has_match(match.id),
        }


def _analysed(upload: Upload) -> Analysed:
    return upload.record.analysed or abort(409, "This video has not been analysed yet.")
