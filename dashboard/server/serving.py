"""Serves the dashboard with waitress, on a thread of its own."""

import errno
import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from weakref import WeakSet

from flask import Flask
from waitress.server import create_server

from carromcam.dashboard.errors import PortError
from carromcam.dashboard.server.access import LARGEST_BODY_BYTES
from carromcam.dashboard.server.live_pictures import MAX_WAITING
from carromcam.dashboard.server.streams import MAX_STREAMS, Streams

SPARE_THREADS = 8  # For ordinary requests while every stream is taken.
MAX_CONNECTIONS = 480  # Windows can watch 512 sockets.
MAX_HEADER_BYTES = 32 * 2**10
IDLE_S = 30  # A connection that says nothing, or takes nothing, for this long is closed.
MAX_UNREAD_BYTES = 256_000  # A stream waits when its viewer is this far behind.
CLOSING_S = 0.5  # The longest that each step of stopping waits for a slow request or a stalled viewer.
LOOK_S = 0.005
WAKING_S = 5.0  # The server's thread answers at once unless the computer is very busy.


class ListeningSocket(socket.socket):
    """The server's port, which can also end the server.

    waitress has no call for that, but its `run` returns on a `SystemExit`, and `accept` is called from within it.
    """

    def __init__(self, fileno: int) -> None:
        super().__init__(fileno=fileno)
        self._lock = threading.Lock()
        self._connections: WeakSet[socket.socket] = WeakSet()
        self._ending, self._ended = threading.Event(), threading.Event()

    def accept(self) -> tuple[socket.socket, Any]:
        if self._ending.is_set():
            self._ended.set()
            raise SystemExit
        connection, address = super().accept()
        with self._lock:
            self._connections.add(connection)
        return connection, address

    def end_server(self) -> None:
        """Close every connection, make the server's `run` return, and free the port."""
        self._hang_up(socket.SHUT_RD)  # Answers that are under way may still finish.
        self._hang_up(socket.SHUT_RDWR)
        self._ending.set()
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.getsockname()[1]), WAKING_S):
            self._ended.wait(WAKING_S)
        for connection in self._open_connections():
            connection.close()
        self.close()

    def _hang_up(self, how: int) -> None:
        """Shut each connection down, and wait for the server to notice and close it."""
        deadline_s = time.monotonic() + CLOSING_S
        while (connections := self._open_connections()) and time.monotonic() < deadline_s:
            for connection in connections:
                with suppress(OSError):
                    connection.shutdown(how)
            time.sleep(LOOK_S)

    def _open_connections(self) -> list[socket.socket]:
        with self._lock:
            return [connection for connection in self._connections if connection.fileno() >= 0]


def listen(port: int, *, lan: bool) -> ListeningSocket:
    """Claim a port, or any free one for 0: on loopback, or with `lan` on every network. Raises `PortError`."""
    try:
        return ListeningSocket(socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port)).detach())
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortError(
                f"Port {port} is in use: stop the program that has it, or choose another with --port."
            ) from None
        raise PortError(f"Port {port} cannot be used ({error.strerror}): choose another with --port.") from None


@contextmanager
def serving(app: Flask, streams: Streams, listener: ListeningSocket) -> Iterator[None]:
    """Serve until the block ends, then close every connection and the listener."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any request that waits a moment.
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Else a phone that left the room keeps its stream for many minutes.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_S * 1000)
    server = create_server(
        app,
        sockets=[listener],
        threads=MAX_STREAMS + MAX_WAITING + SPARE_THREADS,
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_S,
        cleanup_interval=IDLE_S // 3,
        clear_untrusted_proxy_headers=False,  # The guards must see them, to tell a proxy from this computer's browser.
        max_request_header_size=MAX_HEADER_BYTES,
        max_request_body_size=LARGEST_BODY_BYTES + 1,
        outbuf_high_watermark=MAX_UNREAD_BYTES,
    )

    def run() -> None:
        with closing(server):
            server.run()

    thread = threading.Thread(target=run, name="dashboard", daemon=True)
    thread.start()
    try:
        yield
    finally:
        streams.close()
        listener.end_server()
        thread.join(CLOSING_S)
