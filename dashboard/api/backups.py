"""Downloading a backup, and restoring one."""

from flask import Blueprint, Response, abort, jsonify, request, send_file

from carromcam.dashboard.api.bodies import Body, read
from carromcam.dashboard.computer import Backups
from carromcam.dashboard.server.access import LARGEST_BODY_BYTES, body_limit


class BackupWanted(Body):
    """A request to make a backup."""

    videos: bool = False


def backup_routes(backups: Backups) -> Blueprint:
    routes = Blueprint("backups", __name__, url_prefix="/api")

    @routes.post("/backup")
    def make() -> Response:
        return jsonify(backups.make(with_videos=read(BackupWanted).videos))

    @routes.get("/backup")
    def download() -> Response:
        made = backups.made or abort(404, "No backup is waiting to be downloaded: make another.")
        return send_file(made, "application/zip", as_attachment=True)

    @routes.put("/restore/file")
    @body_limit(LARGEST_BODY_BYTES)
    def receive() -> Response:
        backups.receive(request.args.get("offset", -1, int), request.get_data())
        return jsonify({})

    @routes.post("/restore/preview")
    def preview() -> Response:
        return jsonify(backups.preview())

    @routes.post("/restore")
    def restore() -> Response:
        backups.restore()
        return ending()

    @routes.get("/restore")
    def ending() -> Response:
        return jsonify(last=backups.last_restore)

    return routes
