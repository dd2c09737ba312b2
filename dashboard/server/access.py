"""Who may do what. A route is for managers, unless it is marked `@for_players`, `@for_cameras` or `@open_to_all`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from flask import Flask, Response, abort, current_app, g, request

from carromcam.dashboard.server.addresses import is_loopback, is_our_host, lan_address
from carromcam.dashboard.server.forwarding import is_forwarded
from carromcam.dashboard.server.pairing import Pairing, Phone, Role

USUAL_BODY_BYTES = 16 * 2**10
LARGEST_BODY_BYTES = 4 * 2**20  # The server takes in a whole body before any guard has seen it.
THIS_COMPUTER = "this computer"

# A page of another site can send these only with leave from this server, which never gives it.
_UNFORGEABLE_TYPES = {"application/json", "application/octet-stream"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob: data:; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_PAIR_FIRST = "Pair this phone first: scan the code on the scoreboard."
_MANAGERS_ONLY = (
    "Only a manager may {}: use the scoreboard's own computer, or get the manager's code from its Set-up page."
)

Route = TypeVar("Route", bound=Callable[..., object])


@dataclass
class Access:
    """What decides who is asking: the paired phones, the port, and whether the server listens beyond loopback."""

    pairing: Pairing
    port: int
    lan: bool = False
    local_name: Callable[[], str | None] = lambda: None

    def addresses(self) -> list[str]:
        """Where other devices find the scoreboard, the easiest to type first."""
        hosts = (self.local_name(), lan_address()) if self.lan else ()
        return [f"http://{host}:{self.port}/" for host in hosts if host]

    def cookie(self, *kinds: str) -> str:
        return "_".join(["carromcam", str(self.port), *kinds])  # A browser sends a host's cookies to all its ports.

    def phone(self) -> Phone | None:
        """The paired phone that is asking. What it was given over HTTPS is never sent in the clear."""
        return self._holder((self.cookie("secure"), self.cookie()), {Role.PLAYER, Role.MANAGER})

    def camera(self) -> Phone | None:
        """The camera that is asking. It has a cookie of its own, as the same phone may be a player's too."""
        return self._holder((self.cookie("camera"),), {Role.CAMERA})

    def _holder(self, cookies: tuple[str, ...], roles: set[Role]) -> Phone | None:
        bearer = request.authorization and request.authorization.token
        tokens = [bearer] if bearer else filter(None, map(request.cookies.get, cookies))
        return next((it for it in map(self.pairing.phone_with, tokens) if it and it.role in roles), None)


class _Visitor(NamedTuple):
    """Who is making a request. A stranger has no id and no role."""

    id: str | None = None
    role: Role | None = None
    table: int | None = None


def open_to_all(view: Route) -> Route:
    vars(view)["open_to_all"] = True
    return view


def for_players(view: Route) -> Route:
    """Mark a route as being for any paired phone. It may still call `require_manager` for some of what it does."""
    vars(view)["for_players"] = True
    return view


def for_cameras(view: Route) -> Route:
    """Mark a route as being for a table's camera, and for managers."""
    vars(view)["for_cameras"] = True
    return view


def camera_table() -> int | None:
    """In a route that is for cameras: the number of the table whose camera is asking, or None for a manager."""
    return g.camera.table if g.camera else None


def body_limit(size_bytes: int) -> Callable[[Route], Route]:
    def mark(view: Route) -> Route:
        vars(view)["body_limit"] = min(size_bytes, LARGEST_BODY_BYTES)
        return view

    return mark


def is_behind_proxy() -> bool:
    """Whether the request was passed on for somebody else by a proxy on this computer."""
    return is_loopback(request.remote_addr) and visitor() != THIS_COMPUTER


def visitor() -> str | None:
    """The id of the paired phone that is asking, or `THIS_COMPUTER`; None for anybody else."""
    return _visitor().id


def role() -> Role | None:
    return _visitor().role


def own_table() -> int | None:
    """The number of the only table that the phone may use, if a label paired it."""
    return _visitor().table


def is_paired() -> bool:
    return role() is not None


def is_manager() -> bool:
    return role() is Role.MANAGER


def require_manager(deed: str = "do that") -> None:
    """Refuse a player with 403, in a sentence of "Only a manager may" and the `deed`. A stranger gets 401."""
    _require_pairing()
    if not is_manager():
        abort(403, _MANAGERS_ONLY.format(deed))


def guard(app: Flask, access: Access | None, *, lan: bool = False) -> None:
    """Check every request to the app. With no `access` no phone can pair, and `lan` says where it listens."""
    app.extensions["access"] = access

    @app.before_request
    def check() -> None:
        if "Host" in request.headers and not is_our_host(request.headers["Host"], lan=access.lan if access else lan):
            abort(421, "This scoreboard does not answer to that name. Use the address that it printed on starting.")
        if request.endpoint is None:
            return  # It is about to be told that there is no such route.
        if request.method not in {"GET", "HEAD", "OPTIONS"}:
            _refuse_forgery()
        view = app.view_functions[request.endpoint]
        if getattr(view, "for_players", False):
            _require_pairing()
        elif getattr(view, "for_cameras", False):
            g.camera = access and access.camera()
            if not (g.camera or is_manager()):
                abort(403 if is_paired() else 401, "This phone is not the table's camera: scan its code in Set-up.")
        elif not (getattr(view, "open_to_all", False) or request.endpoint.rpartition(".")[2] == "static"):
            require_manager()
        request.max_content_length = limit = getattr(view, "body_limit", USUAL_BODY_BYTES)
        if (request.content_length or 0) > limit:
            abort(413, f"That is too much to send: the limit is {limit // 2**10} KB.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _visitor() -> _Visitor:
    if "visitor" not in g:
        access: Access | None = current_app.extensions["access"]
        if is_loopback(request.remote_addr) and not is_forwarded(request):
            g.visitor = _Visitor(THIS_COMPUTER, Role.MANAGER)
        else:
            phone = access.phone() if access else None
            g.visitor = _Visitor(phone.id, phone.role, phone.table) if phone else _Visitor()
    found: _Visitor = g.visitor
    return found


def _require_pairing() -> None:
    if not is_paired():
        can_pair = current_app.extensions["access"] is not None
        abort(401, _PAIR_FIRST if can_pair else "That can be done only on the computer that serves this page.")


def _refuse_forgery() -> None:
    origin = request.headers.get("Origin")
    foreign = origin is not None and not _is_our_origin(origin.partition("://")[2])
    if foreign or request.headers.get("Sec-Fetch-Site", "same-origin") not in {"same-origin", "none"}:
        abort(403, "Changes are taken only from the scoreboard's own pages.")
    if request.method == "POST" and request.mimetype not in _UNFORGEABLE_TYPES:
        abort(415, "Send JSON, with the header Content-Type: application/json.")


def _is_our_origin(host: str) -> bool:
    if host == request.headers.get("Host"):
        return True
    # A proxy rewrites the Host. Over HTTPS the browser vouches for the page; else it must bear one of our names.
    vouched = request.headers.get("Sec-Fetch-Site") == "same-origin"
    return is_behind_proxy() and (vouched or is_our_host(host, lan=True))
