"""Serves the dashboard with waitress, on a thread of its own."""

import errno
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from dashboard.app import create_app
from dashboard.errors import PortError
from dashboard.table import Table
from dashboard.updates import MAX_STREAMS, Updates

SPARE_THREADS = 8  # For ordinary requests while every stream is taken.
MAX_CONNECTIONS = 480  # Windows can watch 512 sockets.
MAX_BODY_BYTES = 4096  # No route takes a body.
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
def serving(table: Table, listener: socket.socket) -> Iterator[None]:
    """Serve this table until the block ends, then close every connection and the listener."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any request that waits a moment.
    updates, sockets = Updates(table), dict[int, Any]()
    server: Any = create_server(
        create_app(table, updates),
        map=sockets,
        sockets=[listener],
        threads=MAX_STREAMS + SPARE_THREADS,
        connection_limit=MAX_CONNECTIONS,
        max_request_body_size=MAX_BODY_BYTES,
        outbuf_high_watermark=MAX_UNREAD_BYTES,
    )
    thread = threading.Thread(target=server.run, name="dashboard", daemon=True)
    thread.start()
    try:
        yield
    finally:
        updates.close()
        server.task_dispatcher.shutdown(timeout=CLOSING_S)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))  # Its own thread must do the closing.
        thread.join(CLOSING_S)
