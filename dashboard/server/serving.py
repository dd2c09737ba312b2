"""Serves the dashboard with waitress, on a thread of its own."""

import errno
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Flask
from waitress import wasyncore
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
CLOSING_S = 1.0


def listen(port: int, *, lan: bool) -> socket.socket:
    """Claim a port, or any free one for 0: on loopback, or with `lan` on every network. Raises `PortError`."""
    try:
        return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortError(
                f"Port {port} is in use: stop the program that has it, or choose another with --port."
            ) from None
        raise PortError(f"Port {port} cannot be used ({error.strerror}): choose another with --port.") from None


@contextmanager
def serving(app: Flask, streams: Streams, listener: socket.socket) -> Iterator[None]:
    """Serve until the block ends, then close every connection and the listener."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any request that waits a moment.
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Else a phone that left the room keeps its stream for many minutes.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_S * 1000)
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=sockets,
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
    thread = threading.Thread(target=server.run, name="dashboard", daemon=True)
    thread.start()
    try:
        yield
    finally:
        streams.close()
        server.task_dispatcher.shutdown(timeout=CLOSING_S)
        with suppress(OSError):  # If it was awake already, it may have closed the trigger before the pull.
            server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))  # Its own thread must do the closing.
        thread.join(CLOSING_S)
