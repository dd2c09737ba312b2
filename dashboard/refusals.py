"""How a refusal is sent: as JSON, or as a page to a person who followed a link."""

from flask import Flask, Response, jsonify, render_template_string, request
from werkzeug.exceptions import HTTPException

from carromcam.dashboard.errors import CameraReplacedError, TooManyTriesError, WrongCodeError
from carromcam.scoring.errors import MovedOnError, ScoringError, StoreError

_STATUSES = {WrongCodeError: 403, MovedOnError: 409, CameraReplacedError: 410, TooManyTriesError: 429, StoreError: 503}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>carromcam</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/club.css">
<main>
  <section class="card"><p role="alert">{{ words }}</p><p><a href="/club">The club's matches</a></p></section>
</main>
</html>
"""


def explain_refusals(app: Flask) -> None:
    @app.errorhandler(ScoringError)
    def refuse(error: ScoringError) -> tuple[Response, int]:
        return _refusal(str(error)), _STATUSES.get(type(error), 400)

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int, list[tuple[str, str]]]:
        headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
        return _refusal(error.description), error.code or 500, headers


def _refusal(words: str | None) -> Response:
    wants_page = request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html"
    if wants_page and not request.path.startswith("/api/"):
        return Response(render_template_string(_PAGE, words=words))
    return jsonify(error=words)
