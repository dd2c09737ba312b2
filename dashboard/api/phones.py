"""Pairing a phone, and unpairing it."""

from functools import lru_cache
from typing import Annotated
from urllib.parse import urlencode

import segno
from flask import Blueprint, Response, abort, jsonify, request
from pydantic import Field

from carromcam.dashboard.api.bodies import Body, needed, read
from carromcam.dashboard.server.access import (
    Access,
    is_behind_proxy,
    is_manager,
    is_paired,
    open_to_all,
    own_table,
    role,
    visitor,
)
from carromcam.dashboard.server.addresses import is_loopback, own_addresses, pairing_link
from carromcam.dashboard.server.pairing import Role, spaced
from carromcam.scoring.errors import quoted
from carromcam.scoring.text.names import MAX_NAME_CHARACTERS

COOKIE_LIFE_S = 400 * 24 * 3600  # The longest that a browser allows.
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Macintosh", "Linux")


class Code(Body):
    """A request to pair, with the code that was typed or the secret on a table's label."""

    code: Annotated[str, Field(max_length=40)] | None = None
    label: Annotated[str, Field(max_length=40)] | None = None


def phone_routes(access: Access) -> Blueprint:
    routes, pairing = Blueprint("phones", __name__), access.pairing

    @routes.get("/pairing")
    @open_to_all
    def invitation() -> Response:
        """How to pair. Only a manager is told the players' code. Its browser may be the TV, so none gets its own."""
        you = {"paired": is_paired(), "role": role(), "table": own_table(), "secure": _secure_json(access)}
        if not access.lan:
            return jsonify(**you, code=None, address=None, qr=None)
        code = pairing.code() if is_manager() else None
        table = request.args.get("table", "")[:MAX_NAME_CHARACTERS]
        qr = qr_code(pairing_link(access.port, code, f"control?{urlencode({'table': table})}" if table else "control"))
        response = jsonify(**you, code=code and spaced(code), address=pairing_link(access.port, None), qr=qr)
        plain = request.cookies.get(access.cookie())
        if request.is_secure and plain and (phone := access.phone()) and phone == pairing.phone_with(plain):
            set_token(response, access, pairing.renew(phone))  # The old one has crossed the network in the clear.
        return response

    @routes.post("/pairing/manager")
    def invite_manager() -> Response:
        """The manager's code. It takes a tap, as the manager's browser may be the TV."""
        return jsonify(invitation_json(access, pairing.code(Role.MANAGER), "set-up"))

    @routes.post("/pairing")
    @open_to_all
    def pair() -> Response:
        body, table, address, label = read(Code), None, request.remote_addr or "unknown", device_label()
        if body.label is None:
            token = pairing.pair(needed(body.code, "code"), address, label, access.phone())
        else:
            token, table = pairing.pair_by_label(body.label, label, access.phone())
        phone = pairing.phone_with(token)
        response = jsonify(token=token, role=phone and phone.role, table=table)
        set_token(response, access, token)
        return response

    @routes.get("/phones")
    def phones() -> Response:
        return jsonify(phones=[phone._asdict() | {"yours": phone.id == visitor()} for phone in pairing.phones()])

    @routes.delete("/phones")
    @routes.delete("/phones/<phone_id>")
    def revoke(phone_id: str | None = None) -> Response:
        if phone_id not in {None, *(phone.id for phone in pairing.phones())}:
            abort(404, f"No phone {quoted(phone_id)} is paired, so none was unpaired: check the id.")
        pairing.revoke(phone_id)
        return jsonify({})

    return routes


def device_label() -> str:
    device = next((name for name in _DEVICES if name in request.user_agent.string), "Device")
    return f"{device} behind a proxy" if is_behind_proxy() else f"{device} at {request.remote_addr or 'unknown'}"


def invitation_json(access: Access, code: str, page: str) -> dict[str, str | None]:
    """A code, with the page that takes it and a QR code of both. Those two need the network."""
    if not access.lan:
        return {"code": spaced(code), "address": None, "qr": None, "warning": None}
    link = pairing_link(access.port, code, page)
    warning = None if own_addresses() else "This computer is on no network. Join it to the Wi-Fi, or plug in a cable."
    return {"code": spaced(code), "address": link.partition("#")[0], "qr": qr_code(link), "warning": warning}


def set_token(response: Response, access: Access, token: str, *kinds: str) -> None:
    """Give a browser its token. Over HTTPS, it is also marked as one that has got past the certificate's warning."""
    if request.is_secure:
        response.set_cookie(access.cookie("https"), "1", COOKIE_LIFE_S, httponly=True, samesite="Strict")
        if not kinds:
            response.delete_cookie(access.cookie())
    name = access.cookie(*(kinds or ["secure"] * request.is_secure))
    response.set_cookie(name, token, COOKIE_LIFE_S, httponly=True, samesite="Strict", secure=request.is_secure)


def _secure_json(access: Access) -> dict[str, object] | None:
    """For a visitor who should move to HTTPS: its port, and whether their browser has been there."""
    if request.is_secure or is_loopback(request.remote_addr):
        return None
    return {"port": access.port, "known": access.cookie("https") in request.cookies}


@lru_cache(maxsize=128)  # Every open TV view asks for one now and then.
def qr_code(link: str) -> str:
    return segno.make_qr(link, error="l").svg_data_uri(border=3, light="#fff", omitsize=True)
