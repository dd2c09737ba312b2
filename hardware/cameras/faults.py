"""Why a network camera gives no pictures, and what a person can do about it."""

from enum import Enum


class Fault(Enum):
    """A cause and its cure. When several addresses were tried, the first of these that any of them met is told."""

    UNTRUSTED = "has a certificate that nobody vouches for: if it is your own camera, trust it on the Set-up page"
    PASSWORD = "refused the name or the password: give them as user:password@ before the host"
    BUSY = "is busy or failing: close any other program that shows its picture, or restart it"
    STILL = "gives one still picture at that address: give the address of its video stream"
    NOT_VIDEO = "sends something that is not video: give the address of its video stream"
    NO_PATH = "has no video at that path: give the address of its video stream, from its app or its manual"
    OTHER_PROTOCOL = "does not speak that protocol there: check the port, and whether it is rtsp, http or https"
    STOPPED = "has stopped sending pictures: check its power and its network"
    SILENT = "gave no answer in time: check that it is on, and on the same network as this computer"
    CLOSED_PORT = "takes no connection on that port: check the port, and that its stream or its app is started"
    NO_HOST = "is not known on this network: check the name, or give its IP address"


class StreamError(Exception):
    """The error for one address. It never holds the address, which may have a password."""

    def __init__(self, fault: Fault, fingerprint: str | None = None) -> None:
        """`fingerprint` is that of an untrusted certificate."""
        super().__init__(fault.name)
        self.fault, self.fingerprint = fault, fingerprint


def fault_of_status(status: int) -> Fault:
    """What an HTTP or RTSP status means."""
    return Fault.PASSWORD if status in {401, 403} else Fault.BUSY if status >= 500 else Fault.NO_PATH
