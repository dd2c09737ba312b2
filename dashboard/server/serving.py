"""Serves the dashboard with aiohttp, on a thread of its own. One port speaks both HTTP and HTTPS."""

import asyncio
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

from aiohttp import web
from aiohttp.http import HttpProcessingError
from flask import Flask

from carromcam.dashboard.server.addresses import is_loopback
from carromcam.dashboard.server.live_pictures import MAX_WAITING
from carromcam.dashboard.server.port import Port
from carromcam.dashboard.server.streams import Streams
from carromcam.dashboard.server.wsgi import IDLE_S, WsgiHandler

SPARE_THREADS = 12  # For ordinary requests, while screens wait for the camera's picture.
MAX_CONNECTIONS = 480  # Windows can watch 512 sockets.
MAX_HEADERS, MAX_HEADER_BYTES = 64, 8 * 2**10
CLOSING_S = 0.5  # The longest that each step of stopping waits for a slow request or a stalled viewer.
FULL_S = 0.1  # How often to look for room, once there is none for another connection.
_TLS_HANDSHAKE = b"\x16"  # The first byte of HTTPS. No method of HTTP starts with it.

_LOG = logging.getLogger(__name__)
_LOG.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class Server:
    """A server that runs within a `with` block, and then closes every connection and the port."""

    def __init__(
        self, app: Flask, streams: Streams, port: Port, tls: Callable[[], ssl.SSLContext | None] = lambda: None
    ) -> None:
        """`tls` is asked for each visitor who speaks HTTPS. With None, they are turned away."""
        self._streams, self._port, self._tls = streams, port, tls
        self._threads = ThreadPoolExecutor(MAX_WAITING + SPARE_THREADS, "request")
        self._loop = asyncio.SelectorEventLoop()  # Windows' usual one cannot look at a byte without taking it.
        self._loop.set_default_executor(self._threads)
        self._thread = threading.Thread(target=self._loop.run_forever, name="dashboard", daemon=True)
        self._http = web.Server(
            WsgiHandler(app, self._threads),
            loop=self._loop,
            logger=_LOG,
            access_log=None,
            keepalive_timeout=IDLE_S,
            max_headers=MAX_HEADERS,
            max_field_size=MAX_HEADER_BYTES,
            auto_decompress=False,
        )
        self._greeting: set[asyncio.Task[None]] = set()  # One for each connection that has not yet spoken.

    def __enter__(self) -> Self:
        self._loop.call_soon(self._take_connections)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._streams.close()
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def listen(self, *, lan: bool) -> None:
        """Listen on every network, or only on loopback, from now on. Raises `PortError`."""
        self._run(self._listen(lan))

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self, lan: bool) -> None:
        self._loop.remove_reader(self._port.socket)
        try:
            self._port.listen(lan=lan)
        finally:
            self._take_connections()
        self._loop.call_later(CLOSING_S, self._drop_other_computers)  # The phone that asked still gets its answer.

    def _drop_other_computers(self) -> None:
        for transport in () if self._port.lan else self._transports():
            if not is_loopback(transport.get_extra_info("peername", ("",))[0]):
                transport.abort()

    def _transports(self) -> list[asyncio.Transport]:
        return [connection.transport for connection in self._http.connections if connection.transport]

    def _take_connections(self) -> None:
        if self._port.socket.fileno() >= 0:
            self._loop.add_reader(self._port.socket, self._accept)

    def _accept(self) -> None:
        with suppress(OSError):  # As when the system has no more files to give.
            if len(self._http.connections) + len(self._greeting) < MAX_CONNECTIONS:
                self._greeting.add(task := self._loop.create_task(self._greet(self._port.socket.accept()[0])))
                task.add_done_callback(self._greeting.discard)
                return
        self._loop.remove_reader(self._port.socket)
        self._loop.call_later(FULL_S, self._take_connections)

    async def _greet(self, connection: socket.socket) -> None:
        """Hand a connection to aiohttp, once its first byte has shown whether it is HTTPS."""
        handed_over = False
        try:
            with suppress(OSError):  # It has gone, is silent, or has refused the certificate.
                secure = await self._first_byte(connection) == _TLS_HANDSHAKE
                tls = await self._loop.run_in_executor(self._threads, self._tls) if secure else None
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                if hasattr(socket, "TCP_USER_TIMEOUT"):  # Else a phone that left the room keeps its stream for long.
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_S * 1000)
                if (tls or not secure) and (self._port.lan or is_loopback(connection.getpeername()[0])):
                    await self._loop.connect_accepted_socket(self._http, connection, ssl=tls)
                    handed_over = True
        finally:
            if not handed_over:
                connection.close()

    async def _first_byte(self, connection: socket.socket) -> bytes:
        connection.setblocking(False)
        self._loop.add_reader(connection, (spoken := asyncio.Event()).set)
        try:
            await asyncio.wait_for(spoken.wait(), IDLE_S)
        finally:
            self._loop.remove_reader(connection)
        return connection.recv(1, socket.MSG_PEEK)

    async def _close(self) -> None:
        self._loop.remove_reader(self._port.socket)
        self._port.socket.close()
        for task in self._greeting:
            task.cancel()
        transports = self._transports()
        await self._http.shutdown(CLOSING_S)
        for transport in transports:
            transport.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, asyncio.sleep(0), return_exceptions=True)
        await self._loop.shutdown_asyncgens()
