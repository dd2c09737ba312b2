"""The Flask application: its routes, and the headers on every answer."""

import mimetypes

from flask import Blueprint, Flask, Response, current_app, jsonify

from dashboard.table import Table
from dashboard.updates import Updates, page_parts

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(table: Table, updates: Updates) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Some Windows machines call it plain text, which will not run.
    app = Flask(__name__)
    app.register_blueprint(_api(table))
    app.register_blueprint(_scoreboard(table, updates))

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _api(table: Table) -> Blueprint:
    """What other programs may rely on."""
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.get("/state")
    def state() -> Response:
        return jsonify(table.view.sheet.to_json())

    return routes


def _scoreboard(table: Table, updates: Updates) -> Blueprint:
    """The page, and the two routes that only its own script uses."""
    routes = Blueprint("scoreboard", __name__)

    @routes.get("/")
    def page() -> Response:
        return current_app.send_static_file("scoreboard.html")

    @routes.get("/page/now")
    def now() -> Response:
        return jsonify(page_parts(table.view))

    @routes.get("/page/events")
    def events() -> Response:
        if not updates.take_place():
            return Response(status=204)  # Tells a browser, without an error, not to try again. The page then polls.
        response = Response(updates.stream(), mimetype="text/event-stream")
        response.call_on_close(updates.free_place)
        return response

    return routes
