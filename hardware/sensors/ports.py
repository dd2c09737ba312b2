"""Which serial port the Arduino may be on. Its name can change each time it is plugged in."""

from os.path import realpath
from typing import NamedTuple

from serial.tools import list_ports

AUTO = "auto"
# USB vendor numbers: Arduino's two, and the makers of the serial chips on Nanos and clones.
MAKERS = {0x2341: "Arduino", 0x2A03: "Arduino", 0x0403: "FTDI", 0x1A86: "CH340", 0x10C4: "CP210x"}
# Opening a port restarts whatever is on it, so a stranger's device is left alone for this long once it has been tried.
LEAVE_ALONE_S = 300.0


class Port(NamedTuple):
    """A USB serial port as the system lists it."""

    name: str
    description: str
    identity: tuple[int | None, int | None, str | None]  # USB vendor, product and serial number.

    @property
    def likely(self) -> bool:
        """Whether its maker is one whose chips Arduinos use."""
        return self.identity[0] in MAKERS


def usb_ports() -> list[Port]:
    try:
        found = list_ports.comports()
    except (OSError, TypeError, ValueError):  # One was pulled out while it was being asked.
        return []
    return sorted(Port(p.device, p.description, (p.vid, p.pid, p.serial_number)) for p in found if p.vid is not None)


class PortFinder:
    """The search for the Arduino's port. `wanted` is a port's name, or AUTO."""

    def __init__(self, wanted: str) -> None:
        self.wanted = wanted
        self._answered: Port | None = None
        self._silent_s: dict[Port, float] = {}

    def worth_trying(self, now_s: float) -> list[str]:
        """The names of the ports to try now. The device that answered before comes first, whatever its name."""
        ports = usb_ports()
        self._silent_s = {p: at_s for p, at_s in self._silent_s.items() if p in ports and now_s - at_s < LEAVE_ALONE_S}
        fresh = [port for port in ports if port not in self._silent_s]
        same = [port.name for port in fresh if self._answered and port.identity == self._answered.identity]
        others = [port.name for port in fresh if port.likely] if self.wanted == AUTO else [self.wanted]
        return list(dict.fromkeys(same + others))

    def answered(self, name: str) -> None:
        self._answered = _port_called(name) or self._answered

    def stayed_silent(self, name: str, now_s: float) -> None:
        if (port := _port_called(name)) and port != self._answered:
            self._silent_s[port] = now_s


def _port_called(name: str) -> Port | None:
    return next((port for port in usb_ports() if realpath(port.name).upper() == realpath(name).upper()), None)
