"""Answers aiohttp's requests with the Flask application. Only its routes take a thread; no waiting does."""

import asyncio
import sys
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from concurrent.futures import Executor
from contextlib import nullcontext, suppress
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from aiohttp import web
from flask import Flask
from werkzeug.wsgi import FileWrapper

from carromcam.dashboard.server.access import LARGEST_BODY_BYTES

IDLE_S = 30  # A connection that says nothing, or takes nothing, for this long is closed.
PIECE_BYTES = 2**18  # Of a file, for each trip to a thread.
SHORT_BYTES = 2**15  # Half of what asyncio buffers before it makes a writer wait.
_TOO_MUCH = {"error": f"That is too much to send: the limit is {LARGEST_BODY_BYTES // 2**10} KB."}


class WsgiHandler:
    """aiohttp's handler for every request. A response's body may be an asynchronous iterable."""

    def __init__(self, app: Flask, threads: Executor) -> None:
        self._app, self._threads = app, threads

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        response = web.StreamResponse()
        try:
            if (body := await _body(request)) is None:
                return web.json_response(_TOO_MUCH, status=413)
            await self._answer(request, _environ(request, body), response)
        except (OSError, web.RequestPayloadError):  # The visitor has gone, has stalled, or sent no proper body.
            if request.transport:
                request.transport.abort()
        return response

    async def _answer(self, request: web.BaseRequest, environ: dict[str, Any], response: web.StreamResponse) -> None:
        def start_response(status: str, headers: list[tuple[str, str]], _error: object = None) -> Any:
            response.set_status(int(status[:3]))
            response.headers.extend(headers)

        body = await asyncio.wrap_future(self._threads.submit(self._app, environ, start_response))
        try:
            await response.prepare(request)
            async for piece in body if isinstance(body, AsyncIterable) else self._pieces(body):
                # A timer costs as much as a short write, which cannot wait unless earlier ones are still unsent.
                unsent = request.transport and request.transport.get_write_buffer_size()
                async with asyncio.timeout(IDLE_S) if unsent or len(piece) > SHORT_BYTES else nullcontext():
                    await response.write(piece)
        finally:
            with suppress(AttributeError):
                body.close()  # type: ignore[attr-defined]

    async def _pieces(self, body: Iterable[bytes]) -> AsyncIterator[bytes]:
        pieces = iter(body)
        while (piece := await asyncio.wrap_future(self._threads.submit(next, pieces, None))) is not None:
            yield piece


async def _body(request: web.BaseRequest) -> bytes | None:
    """A request's whole body, or None if it is over the limit."""
    if (request.content_length or 0) > LARGEST_BODY_BYTES:
        return None
    if request.headers.get("Expect", "").lower() == "100-continue":  # curl waits a second for this.
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    while piece := await asyncio.wait_for(request.content.readany(), IDLE_S) if request.can_read_body else b"":
        body += piece
        if len(body) > LARGEST_BODY_BYTES:
            return None
    return bytes(body)


def _environ(request: web.BaseRequest, body: bytes) -> dict[str, Any]:
    if request.transport is None:
        raise ConnectionResetError
    own, far = (request.transport.get_extra_info(end) for end in ("sockname", "peername"))
    environ: dict[str, Any] = {}
    for name, value in request.raw_headers:  # In their order, by which a proxy is known.
        if b"_" not in name:  # It could pass for the header with a hyphen.
            key, text = f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}", value.decode("latin-1")
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ | {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote(request.rel_url.raw_path, "latin-1"),
        "QUERY_STRING": request.rel_url.raw_query_string.encode(errors="surrogateescape").decode("latin-1"),
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_PROTOCOL": f"HTTP/{request.version.major}.{request.version.minor}",
        "SERVER_NAME": own[0],
        "SERVER_PORT": str(own[1]),
        "REMOTE_ADDR": far[0],
        "REMOTE_PORT": str(far[1]),
        "wsgi.url_scheme": request.scheme,
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": lambda file, _size_bytes: FileWrapper(file, PIECE_BYTES),
    }
