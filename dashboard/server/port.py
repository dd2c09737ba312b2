"""The scoreboard's port, which listens on loopback or on every network."""

import errno
import socket
from typing import Self

from carromcam.dashboard.errors import PortError


class Port:
    """A claimed port. With `lan` it listens on every network. Raises `PortError`."""

    def __init__(self, number: int, *, lan: bool) -> None:
        """With 0 it takes any free one."""
        self.socket, self.lan = _listening(number, lan), lan
        self.number: int = self.socket.getsockname()[1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def listen(self, *, lan: bool) -> None:
        """Change the networks that it listens on. If it cannot, it stays as it was."""
        self.socket.close()
        try:
            self.socket, self.lan = _listening(self.number, lan), lan
        except PortError:
            self.socket = _listening(self.number, self.lan)
            raise


def _listening(number: int, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", number), backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortError(
                f"Port {number} is in use: stop the program that has it, or choose another with --port."
            ) from None
        raise PortError(f"Port {number} cannot be used ({error.strerror}): choose another with --port.") from None
    listener.setblocking(False)
    return listener
