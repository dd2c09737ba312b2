"""The Flask application: its pages and its API."""

import mimetypes
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from flask import Blueprint, Flask, Response, request

from carromcam.dashboard.api.broadcast import broadcast_routes
from carromcam.dashboard.api.camera import camera_routes
from carromcam.dashboard.api.club import club_routes
from carromcam.dashboard.api.computer import computer_routes
from carromcam.dashboard.api.phones import phone_routes
from carromcam.dashboard.api.playing import playing_routes
from carromcam.dashboard.api.queue import queue_routes
from carromcam.dashboard.api.roster import roster_routes
from carromcam.dashboard.api.season import season_routes
from carromcam.dashboard.api.setting_up import setting_up_routes
from carromcam.dashboard.api.tables import Tables, table_routes
from carromcam.dashboard.api.tournaments import tournament_routes
from carromcam.dashboard.api.watching import watching_routes
from carromcam.dashboard.computer import Computer
from carromcam.dashboard.refusals import explain_refusals
from carromcam.dashboard.server.access import Access, guard, open_to_all
from carromcam.scoring.club.director import Director
from carromcam.scoring.errors import StoreError
from carromcam.scoring.rules.settings import Rules

# A page holds nothing of its own: whatever it shows, it asks the API for.
CLUB_PAGES = {f"/{name}": name for name in ("club", "tournaments", "print")}
_OWN_PAGES = ("overlay", "control", "set-up", "start", "camera", "wall")
PAGES = {"/": "scoreboard"} | {f"/{name}": name for name in _OWN_PAGES} | CLUB_PAGES


def create_app(
    tables: Tables,
    access: Access,
    computer: Computer,
    extras: Iterable[Blueprint] = (),
    opening_view: str | None = None,
) -> Flask:
    """Return the application of one computer's tables.

    `extras` are guarded like everything else. `opening_view` wins over the view that a screen remembers.
    """
    app, venue = guarded_app(access), tables.venue
    add_club(app, venue.director, lambda: venue.first.next_match.rule_choices, venue.follow)
    for routes in (
        watching_routes(tables),
        playing_routes(tables),
        setting_up_routes(tables),
        table_routes(tables, access),
        queue_routes(tables),
        phone_routes(access),
        camera_routes(tables, access),
        computer_routes(computer),
        broadcast_routes(tables, access),
    ):
        app.register_blueprint(routes, url_prefix="/api" + (routes.url_prefix or ""))
    for routes in extras:
        app.register_blueprint(routes)

    @open_to_all
    def page(name: str) -> Response:
        if name == "scoreboard" and opening_view:
            return marked_page(app, name, f'data-opening="{opening_view}"')
        return app.send_static_file(f"{name}.html")

    for path, name in PAGES.items():
        app.add_url_rule(path, name, page, defaults={"name": name})

    return app


def add_club(
    app: Flask, director: Director, rule_choices: Callable[[], Mapping[str, Rules]], follow: Callable[[], None]
) -> None:
    """Give an application the club's routes, which a `live` and a hall share. `follow` is called after each change."""
    club = director.club
    for routes in (
        club_routes(club),
        season_routes(club),
        roster_routes(director),
        tournament_routes(director, rule_choices),
    ):
        app.register_blueprint(routes, url_prefix="/api")

    @app.after_request
    def pass_on(response: Response) -> Response:
        if request.method in {"POST", "PUT", "DELETE"} and response.status_code == 200:
            with suppress(StoreError):  # The change itself was saved, and `follow` is called again soon.
                follow()
        return response


def marked_page(app: Flask, name: str, attribute: str) -> Response:
    """Return a page with an attribute on its root, for its scripts to read."""
    html = Path(app.static_folder or "", f"{name}.html").read_text(encoding="utf-8")
    return Response(html.replace("<html ", f"<html {attribute} ", 1))


def guarded_app(access: Access | None, *, lan: bool = False) -> Flask:
    """Return an application with what a table and a hall share: the static files, the guards, and the refusals."""
    mimetypes.add_type("text/javascript", ".js")  # Some Windows machines call it plain text, which will not run.
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # A page compares what it polls with what was streamed.
    guard(app, access, lan=lan)
    explain_refusals(app)
    return app
