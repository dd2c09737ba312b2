"""What a broadcast needs besides the overlay: the club's logo, and a table's picture from above."""

import asyncio
import base64
import re
import threading
import time
from collections.abc import AsyncGenerator, Callable

from flask import Blueprint, Response, abort, jsonify, request

from carromcam.dashboard.api.tables import Tables, watched_table
from carromcam.dashboard.server.access import Access, body_limit, open_to_all
from carromcam.dashboard.server.async_body import AsyncBody
from carromcam.dashboard.server.pairing import Role

LARGEST_LOGO_BYTES = 2**20
MOST_STREAMS = 4
FRAME_S, REPEAT_S = 1 / 30, 0.5  # The key is checked, and even an unchanged picture is sent, at the second.
# Not SVG, which may hold scripts.
_LOGO_TYPES = {rb"\x89PNG\r\n": "image/png", rb"\xff\xd8\xff": "image/jpeg", rb"RIFF....WEBP": "image/webp"}


class _PictureStream(AsyncBody):
    """Pictures as MJPEG, for as long as they are allowed. A slow reader is sent fewer, and never a backlog."""

    def __init__(self, picture: Callable[[], bytes], is_allowed: Callable[[], bool], leave: Callable[[], None]) -> None:
        self._picture, self._is_allowed, self._leave = picture, is_allowed, [leave]

    async def __aiter__(self) -> AsyncGenerator[bytes]:
        sent = None
        while await asyncio.to_thread(self._is_allowed):
            until_s, is_due = time.monotonic() + REPEAT_S, True
            while (began_s := time.monotonic()) < until_s:
                if (jpeg := await asyncio.to_thread(self._picture)) is not sent or is_due:
                    sent, is_due = jpeg, False
                    yield b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
                await asyncio.sleep(began_s + FRAME_S - time.monotonic())

    def close(self) -> None:
        while self._leave:
            self._leave.pop()()


def broadcast_routes(tables: Tables, access: Access) -> Blueprint:
    routes, store, places = Blueprint("broadcast", __name__), tables.venue.store, threading.Semaphore(MOST_STREAMS)

    @routes.get("/logo")
    @open_to_all
    def logo() -> Response:
        content = base64.b64decode(store.recall("logo") or "")
        return Response(content, mimetype=_type_of(content)) if content else Response(status=204)

    @routes.put("/logo")
    @body_limit(LARGEST_LOGO_BYTES)
    def keep_logo() -> Response:
        if _type_of(content := request.get_data()) is None:
            abort(400, "That is not a PNG, JPEG or WebP picture: save the logo as one of those.")
        store.keep("logo", base64.b64encode(content).decode())
        return jsonify({})

    @routes.delete("/logo")
    def remove_logo() -> Response:
        store.keep("logo", None)
        return jsonify({})

    @routes.post("/overhead/key")
    def new_key() -> Response:
        return jsonify(key=access.pairing.stream_key(watched_table(tables).desk.number))

    @routes.get("/overhead.mjpg")
    @open_to_all
    def overhead() -> Response:
        key, paths = request.args.get("key", ""), request.args.get("paths", "0") not in {"0", ""}
        holder = access.pairing.phone_with(key)
        if not (holder and holder.role is Role.STREAM and (table := tables.open.get(holder.table or 0))):
            abort(401, "That address is wrong or was withdrawn: a manager makes a new one in Set-up.")
        if not places.acquire(blocking=False):
            abort(429, f"{MOST_STREAMS} streams are open already: close one.")
        body = _PictureStream(
            lambda: table.equipment.overhead_picture(paths=paths),
            lambda: access.pairing.phone_with(key) is not None and table in tables.open.values(),
            places.release,
        )
        return Response(body, content_type="multipart/x-mixed-replace; boundary=next", direct_passthrough=True)

    return routes


def _type_of(content: bytes) -> str | None:
    return next((name for start, name in _LOGO_TYPES.items() if re.match(start, content, re.DOTALL)), None)
