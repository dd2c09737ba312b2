"""Where the broker is, and how to be let in."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from carromcam.scoring.errors import ScoringError
from carromcam.scoring.text_files import read_text

USUAL_PORTS = {"mqtt": 1883, "mqtts": 8883}
MAX_LOGIN_CHARACTERS = 1000
# It never quotes the address, which may hold a password in any place if it is mistyped.
_NOT_AN_ADDRESS = (
    "--mqtt is not a broker's address: give one such as mqtt://192.168.1.10:1883, or mqtts://USER@HOST for TLS. "
    "A password belongs in --mqtt-password-file."
)


class BrokerError(ScoringError):
    """The broker's address, its password or its certificate cannot be used."""


@dataclass(frozen=True)
class Broker:
    """An MQTT broker's address, and what it takes to be let in."""

    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_broker(address: str, password_file: Path | None = None, authority_file: Path | None = None) -> Broker:
    """The broker, from what was typed. Raises `BrokerError`, before any connection is tried."""
    address = address.strip()
    try:
        url = urlsplit(address if "://" in address else f"mqtt://{address}")
        host, port = url.hostname, url.port
        if not host or port == 0 or url.scheme not in USUAL_PORTS or url.path.strip("/") or url.query or url.fragment:
            raise ValueError
        host.encode("idna")
        user, password = (part and unquote(part) for part in (url.username, url.password))
        f"{user}{password}".encode()
    except ValueError:
        raise BrokerError(_NOT_AN_ADDRESS) from None
    if password_file:
        password = _read_password(password_file)
    if password and not user:
        raise BrokerError(f"A password needs a user's name: give --mqtt as {url.scheme}://USER@HOST.")
    if len(user or "") + len(password or "") > MAX_LOGIN_CHARACTERS:
        raise BrokerError(f"The broker's user and password have over {MAX_LOGIN_CHARACTERS} characters: check them.")
    if authority_file and url.scheme != "mqtts":
        raise BrokerError("--mqtt-ca is for TLS: start the address with mqtts://, or leave the option out.")
    tls = _trusting(authority_file) if url.scheme == "mqtts" else None
    return Broker(host, port or USUAL_PORTS[url.scheme], user or None, password or None, tls)


def _read_password(path: Path) -> str:
    lines = [line.strip() for line in read_text(path, BrokerError).splitlines() if line.strip()]
    if len(lines) != 1:
        raise BrokerError(f"{path} has {len(lines)} lines: it must hold the password and nothing else.")
    return lines[0]


def _trusting(authority_file: Path | None) -> ssl.SSLContext:
    """A TLS context that trusts only the club's own authority if it has one; otherwise the system's."""
    if authority_file is None:
        return ssl.create_default_context()
    try:
        return ssl.create_default_context(
            cadata=read_text(authority_file, BrokerError).encode("ascii", "ignore").decode() or "-"
        )
    except (ssl.SSLError, ValueError):
        raise BrokerError(f"{authority_file} is not a certificate: give the club's ca.crt, in PEM form.") from None
