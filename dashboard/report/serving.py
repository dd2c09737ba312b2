"""Serves a file of a report that was made just now."""

from pathlib import PurePosixPath

from flask import Response, abort

# By hand: Windows lets any program change what `mimetypes` says.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".txt": "text/plain",
    ".json": "application/json",
}


def made_file(name: str, text: str | None) -> Response:
    if text is None:
        abort(404, "This report has no such file.")
    return Response(text.encode(errors="replace"), mimetype=_TYPES[PurePosixPath(name).suffix])
