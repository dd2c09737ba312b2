"""Tells a request that a proxy on this computer passed on from one that began here. Both arrive on loopback."""

from flask import Request

from carromcam.dashboard.server.peers import is_from_web_server

_HEADERS = ("forwarded", "via", "x-forwarded", "x-original-")  # How their names start.
_ADDRESS_HEADERS = ("-ip",)  # How their names end: X-Real-IP, True-Client-IP, CF-Connecting-IP and the like.


def is_forwarded(request: Request) -> bool:
    """Whether a proxy passed the request on. It takes several signs, as nginx names no visitor unless told to."""
    names = [name.lower() for name, _ in request.headers]
    return (
        any(name.startswith(_HEADERS) or name.endswith(_ADDRESS_HEADERS) for name in names)
        or request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"  # What nginx speaks before version 1.29.7.
        or _names_another_port(request)
        or _connection_was_rewritten(request.headers.get("Connection", ""), names)
        or _is_from_web_server(request)
    )


def _names_another_port(request: Request) -> bool:
    port = request.headers.get("Host", "").rpartition("]")[2].partition(":")[2] or "80"
    return bool(port != request.environ["SERVER_PORT"])


def _connection_was_rewritten(connection: str, names: list[str]) -> bool:
    """Whether the Connection header is a proxy's.

    A proxy never passes on a visitor's: it leaves it out, or puts its own before the visitor's other headers.
    """
    if not connection:
        return "accept-language" in names  # Only browsers send this unasked, and they always send both.
    # Python's urllib asks to close too, but only after it has named itself.
    return connection.lower() != "keep-alive" and "user-agent" not in names[: names.index("connection")]


def _is_from_web_server(request: Request) -> bool:
    address, port = request.remote_addr, request.environ.get("REMOTE_PORT")
    return bool(address and port and is_from_web_server(address, int(port), int(request.environ["SERVER_PORT"])))
