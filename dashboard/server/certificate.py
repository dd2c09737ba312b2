"""The product's own certificate for HTTPS. A browser warns of it at first, as nobody vouches for it."""

import logging
import ssl
import threading
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from carromcam.dashboard.server.addresses import LOCAL_NAMES, own_addresses

FILE_NAME = "certificate.pem"  # It holds the key too.
LIFE = timedelta(days=820)  # Apple's devices take none that lasts over 825 days.


class Certificate:
    """A data folder's certificate. It is kept when the computer's address changes, or every phone would warn again."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / FILE_NAME, threading.Lock()
        self._context: ssl.SSLContext | None = None

    def context(self) -> ssl.SSLContext | None:
        """What the server needs for HTTPS, or None if the disk fails. The certificate is made when first needed."""
        with self._lock:
            try:
                self._context = self._context or self._loaded() or self._made()
            except OSError as error:
                logging.getLogger(__name__).warning(
                    "%s cannot be written (%s), so there is no HTTPS: check the disk.", self._path, error.strerror
                )
            return self._context

    def _loaded(self) -> ssl.SSLContext | None:
        """None if the file is missing, damaged or out of date."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(self._path)
            ends = x509.load_pem_x509_certificate(self._path.read_bytes()).not_valid_after_utc
        except (OSError, ValueError):
            return None
        return context if datetime.now(UTC) < ends else None

    def _made(self) -> ssl.SSLContext | None:
        key, begins = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "carromcam")])
        hosts: list[x509.GeneralName] = [x509.DNSName(host) for host in ("localhost", *LOCAL_NAMES)]
        hosts += [x509.IPAddress(ip_address(address)) for address in ("127.0.0.1", *own_addresses())]
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), begins, begins + LIFE)
            .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .sign(key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        self._path.unlink(missing_ok=True)
        self._path.touch(0o600)
        self._path.write_bytes(certificate.public_bytes(pem) + secret)
        return self._loaded()
