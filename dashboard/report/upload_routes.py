"""Uploading a video, following its analysis, and then its report with the means to correct it."""

import re
from typing import Annotated, Any

from flask import Blueprint, Response, jsonify, request, send_from_directory
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.api.setting_up import PocketsChange
from carromcam.dashboard.report.clip_serving import ServedClips
from carromcam.dashboard.report.clips import clip_of
from carromcam.dashboard.report.content import describe_match, match_content_json
from carromcam.dashboard.report.corrections import Choices, Correction
from carromcam.dashboard.report.jobs import Jobs
from carromcam.dashboard.report.pages import FILMS, page_files
from carromcam.dashboard.report.segments import VIDEO_NAME
from carromcam.dashboard.report.serving import made_file
from carromcam.dashboard.report.upload_matches import UploadMatches
from carromcam.dashboard.report.uploads import Part, Uploads
from carromcam.dashboard.server.access import (
    LARGEST_BODY_BYTES,
    body_limit,
    for_players,
    open_to_all,
    require_manager,
    visitor,
)
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.text.names import clean_name

_TRACKS = re.compile(r"page/tracks-\d+\.js")
_Seconds = Annotated[float, Field(ge=0, le=1e6)]


class _Offer(Choices):
    """A request to start an upload: its set-up, and the files that will be sent."""

    parts: list[Part]
    start_s: _Seconds = 0.0


class _Help(PocketsChange):
    """A request to score an upload again from this time, and by these pockets if there are any."""

    start_s: _Seconds


class _Addition(Body):
    """A request to add an upload's match to the history.

    If the history seems to have the game, it is added only `anyway`, or `instead_of` the match with that id.
    """

    anyway: bool = False
    instead_of: str | None = None


def upload_routes(desk: Desk, uploads: Uploads, jobs: Jobs, clips: ServedClips) -> Blueprint:
    routes, upload_matches = Blueprint("uploads", __name__), UploadMatches(desk, uploads, jobs)

    @routes.get("/")
    @for_players
    def listing() -> Response:
        return jsonify(
            videos=[upload_matches.status(upload) for upload in uploads.all()], rules=upload_matches.rule_names
        )

    @routes.post("/")
    @for_players
    def offer() -> Response:
        asked = read(_Offer)
        parts = [Part(clean_name(part.name[-100:]) or "Video", part.size) for part in asked.parts]
        upload = uploads.add(parts, asked.set_up(desk.next_match.rule_choices, CLUB), visitor(), asked.start_s)
        return jsonify(id=upload.folder.name)

    @routes.put("/<upload_id>/parts/<int:number>")
    @for_players
    @body_limit(LARGEST_BODY_BYTES)
    def receive(upload_id: str, number: int) -> Response:
        upload_matches.visitors_own(upload_id).receive(number, request.args.get("offset", -1, int), request.get_data())
        return jsonify({})

    @routes.post("/<upload_id>/jobs/<task>")
    @for_players
    def start(upload_id: str, task: str) -> Response:
        upload_matches.start(upload_id, task)
        return status(upload_id)

    @routes.get("/<upload_id>/picture.jpg")
    @for_players
    def picture(upload_id: str) -> Response:
        found = jobs.worker.picture(upload_matches.needing_help(upload_id).paths, request.args.get("at", 0.0, float))
        headers = {"Video-Size": ",".join(map(str, found.size_px)), "Video-Length": str(found.length_s or "")}
        return Response(found.jpeg, mimetype="image/jpeg", headers=headers)

    @routes.post("/<upload_id>/help")
    @for_players
    def start_with_help(upload_id: str) -> Response:
        asked = read(_Help)
        upload_matches.start_with_help(upload_id, asked.start_s, asked.pockets)
        return status(upload_id)

    @routes.get("/<upload_id>/jobs")
    @for_players
    def status(upload_id: str) -> Response:
        return jsonify(upload_matches.status(upload_matches.upload(upload_id)))

    @routes.delete("/<upload_id>/jobs")
    @for_players
    def stop(upload_id: str) -> Response:
        jobs.stop(upload_matches.visitors_own(upload_id).folder)
        return status(upload_id)

    @routes.delete("/<upload_id>/")
    @for_players
    def remove(upload_id: str) -> Response:
        upload_matches.remove(upload_id)
        return jsonify({})

    @routes.get("/<upload_id>/stroke-<play_id>.mp4")
    @for_players
    def clip(upload_id: str, play_id: str) -> Response:
        folder, matches = upload_matches.upload(upload_id).folder, upload_matches.report(upload_id).matches
        found = (clip_of(match_content_json(match), play_id, folder.joinpath) for match in matches)
        return clips.response(next(filter(None, found), None))

    @routes.get("/<upload_id>/<path:name>")
    @for_players
    def file(upload_id: str, name: str) -> Response:
        if name in FILMS:
            upload_matches.drop_stale_films(upload_id)
        if name in {VIDEO_NAME, *FILMS} or _TRACKS.fullmatch(name):
            return send_from_directory(upload_matches.upload(upload_id).folder, name)
        make = upload_matches.report(upload_id).files().get(name)
        return made_file(name, make() if make else None)

    @open_to_all
    def page(upload_id: str, name: str) -> Response:
        if name == "index.html":
            upload_matches.upload(upload_id)  # Else a stranger would pair a phone, only to learn that it is gone.
        return made_file(name, page_files()[name]())

    for name in page_files():
        routes.add_url_rule(f"/<upload_id>/{name.removeprefix('index.html')}", view_func=page, defaults={"name": name})
    routes.register_blueprint(_match_routes(upload_matches), url_prefix="/<upload_id>/matches")
    return routes


def _match_routes(upload_matches: UploadMatches) -> Blueprint:
    """The routes of an upload's matches. An answer that names the `same_game` has changed nothing: the page asks."""
    routes = Blueprint("matches", __name__)

    @routes.post("/<int:number>")
    @for_players
    def correct(upload_id: str, number: int) -> Response:
        return jsonify(consequences=upload_matches.correct(upload_id, number, read(Correction)))

    @routes.post("/<int:number>/history")
    @for_players
    def add(upload_id: str, number: int) -> Response:
        require_manager("add a match to the history")
        asked = read(_Addition)
        same = upload_matches.add_to_history(upload_id, number, anyway=asked.anyway, instead_of=asked.instead_of)
        return jsonify(same_game=same and _same_game_json(same))

    @routes.get("/<int:number>/missed.txt")
    def own_game(upload_id: str, number: int) -> Response:
        return made_file("missed.txt", upload_matches.own_game(upload_id, number))

    @routes.delete("/<int:number>/missed")
    def drop_missed_changes(upload_id: str, number: int) -> Response:
        upload_matches.drop_missed_changes(upload_id, number)
        return jsonify({})

    return routes


def _same_game_json(match: MatchLog) -> dict[str, Any]:
    return {"id": match.id, "started_s": match.events[0].wall_s, "words": describe_match(match.sheet)}
