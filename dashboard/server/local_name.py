"""Announces a `.local` name by zeroconf, so that a TV needs no IP address."""

import threading
from contextlib import closing, suppress
from typing import Self

from zeroconf import Error, NonUniqueNameException, ServiceInfo, Zeroconf

from carromcam.dashboard.server.addresses import LOCAL_NAMES, own_addresses
from carromcam.dashboard.server.port import Port

LOOK_S = 2.0  # At boot the Wi-Fi may come later, and a router may give another address at any time.
_SERVICE = "_http._tcp.local."


class LocalName:
    """The name of a port on the network. Within a `with` block, it is announced whenever the port listens there."""

    def __init__(self, port: Port) -> None:
        self._port, self._closing = port, threading.Event()
        self._thread = threading.Thread(target=self._follow, name="local name", daemon=True)
        self.name: str | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(LOOK_S)

    def _wanted(self) -> list[str]:
        return own_addresses()[:1] if self._port.lan and not self._closing.is_set() else []

    def _follow(self) -> None:
        while not self._closing.is_set():
            if addresses := self._wanted():
                with suppress(OSError, Error), closing(Zeroconf(addresses)) as zeroconf:  # The address still works.
                    self.name = self._register(zeroconf, addresses)
                    while self._wanted() == addresses:
                        self._closing.wait(LOOK_S)
                self.name = None
            self._closing.wait(LOOK_S)

    def _register(self, zeroconf: Zeroconf, addresses: list[str]) -> str | None:
        for name in LOCAL_NAMES:
            service = f"{name.removesuffix('.local')}.{_SERVICE}"
            info = ServiceInfo(_SERVICE, service, self._port.number, server=f"{name}.", parsed_addresses=addresses)
            with suppress(NonUniqueNameException):
                zeroconf.register_service(info)
                return name
        return None
