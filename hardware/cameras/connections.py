"""Connects to a camera by HTTP, HTTPS or plain TCP. FFmpeg cannot trust one certificate, nor tell most causes apart."""

import hashlib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead
from io import BufferedReader
from typing import Any, NamedTuple
from urllib import request
from urllib.error import HTTPError, URLError
from urllib.parse import SplitResult, quote, unquote, urlsplit

from carromcam.hardware.cameras.faults import Fault, StreamError, fault_of_status

USUAL_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}


class Terms(NamedTuple):
    """How to connect. `trusted` is the fingerprint of a certificate that a person has accepted."""

    open_s: float
    read_s: float
    trusted: str | None = None
    other_hosts: bool = True  # Whether a redirection to one is followed.


@contextmanager
def explained() -> Iterator[None]:
    """Raise any failure of the network as a `StreamError`."""
    try:
        yield
    except HTTPError as error:
        error.close()
        raise StreamError(fault_of_status(error.code)) from None
    except (OSError, HTTPException, ValueError) as error:
        raise StreamError(_fault_of(error.reason if isinstance(error, URLError) else error)) from None


def _fault_of(error: object) -> Fault:
    match error:
        case socket.gaierror() | UnicodeError():
            return Fault.NO_HOST
        case ConnectionRefusedError():
            return Fault.CLOSED_PORT
        case ConnectionError() | IncompleteRead():
            return Fault.STOPPED
        case ssl.SSLError() | HTTPException() | ValueError() | str():
            return Fault.OTHER_PROTOCOL
    return Fault.SILENT


def connect(address: SplitResult, terms: Terms) -> socket.socket:
    """A connection to an address's host and port, with TLS if its scheme asks for that."""
    place = address.hostname or "", address.port or USUAL_PORTS.get(address.scheme, 0)
    if address.scheme not in {"https", "rtsps"}:
        return socket.create_connection(place, terms.open_s)
    with suppress(ssl.SSLCertVerificationError):
        if terms.trusted is None:
            return _tls(True).wrap_socket(socket.create_connection(place, terms.open_s), server_hostname=place[0])
    connection = _tls(False).wrap_socket(socket.create_connection(place, terms.open_s), server_hostname=place[0])
    if (fingerprint := hashlib.sha256(connection.getpeercert(binary_form=True) or b"").hexdigest()) != terms.trusted:
        connection.close()
        raise StreamError(Fault.UNTRUSTED, fingerprint)
    return connection


@cache
def _tls(verified: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = verified, ssl.CERT_REQUIRED if verified else ssl.CERT_NONE
    return context


def open_tcp(address: SplitResult, terms: Terms) -> BufferedReader:
    """A stream whose first bytes have come."""
    with connect(address, terms) as connection:
        stream = connection.makefile("rb")
        stream.peek()
        connection.settimeout(terms.read_s)
        return stream


def open_http(address: SplitResult, terms: Terms) -> HTTPResponse:
    """An answer whose first bytes have come. No proxy is used, as a camera's password is no business of one."""
    site = f"{address.scheme}://{address.netloc.rpartition('@')[2]}/"
    passwords, caller, opener = (
        request.HTTPPasswordMgrWithDefaultRealm(),
        _Caller(address, terms),
        request.OpenerDirector(),
    )
    if address.username is not None:
        passwords.add_password(None, site, unquote(address.username), unquote(address.password or ""))
    for handler in (
        caller,
        request.HTTPDigestAuthHandler(passwords),
        request.HTTPBasicAuthHandler(passwords),
        request.HTTPRedirectHandler(),
        request.HTTPErrorProcessor(),
        request.HTTPDefaultErrorHandler(),
        request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    path = address.path.removeprefix("/") + f"?{address.query}" * bool(address.query)
    answer: HTTPResponse = opener.open(site + quote(path, safe="%/?=&:@;,+!$*'()[]"))
    answer.peek()
    with suppress(OSError):  # It is closed if that was the whole answer.
        caller.socket.settimeout(terms.read_s)
    return answer


class _Caller(request.AbstractHTTPHandler):
    """urllib's handler for both schemes, over our own connections."""

    socket: socket.socket  # The latest.

    def __init__(self, first: SplitResult, terms: Terms) -> None:
        super().__init__()
        self._first, self._terms = first, terms

    def http_open(self, asked: request.Request) -> HTTPResponse:
        address = urlsplit(asked.full_url)
        if address.hostname != self._first.hostname and not self._terms.other_hosts:
            raise StreamError(Fault.NO_PATH)

        def connected(host: str, **_options: Any) -> HTTPConnection:
            connection = HTTPConnection(host)
            connection.sock = self.socket = connect(address, self._terms)
            return connection

        return self.do_open(connected, asked)

    https_open = http_open
    http_request = https_request = request.AbstractHTTPHandler.do_request_
