"""A real Mosquitto on loopback, for the hall's demo, tests and benchmark."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

PATIENCE_S = 60
# A package puts it where only root's PATH looks.
_PLACES = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Mosquitto:
    """A broker that runs within a `with` block, and keeps nothing when it stops.

    `settings` are lines of its configuration, which follow the listener's.
    """

    def __init__(self, folder: Path, settings: str = "allow_anonymous true") -> None:
        if (program := shutil.which("mosquitto", path=_PLACES)) is None:
            raise SystemExit(
                "Mosquitto is not installed: run `sudo apt install mosquitto` or `brew install mosquitto`."
            )
        self._program, self._file, self._log = program, folder / "mosquitto.conf", folder / "mosquitto.log"
        self.port = free_port()
        self.address = f"mqtt://127.0.0.1:{self.port}"
        # As root it would otherwise become a user who cannot read the folder.
        own = f"user {getpass.getuser()}\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n"
        self._file.write_text(f"{own}{settings}\n", encoding="utf-8")

    def start(self) -> None:
        with self._log.open("wb") as log:  # In a session of its own, so that after Ctrl-C it outlives its clients.
            self.process = subprocess.Popen([self._program, "-c", self._file], stderr=log, start_new_session=True)
        deadline_s = time.monotonic() + PATIENCE_S
        while b" running" not in self._log.read_bytes():
            if self.process.poll() is not None or time.monotonic() > deadline_s:
                self.kill()
                raise SystemExit(f"Mosquitto did not start:\n{self._log.read_text(errors='replace')}")
            time.sleep(0.01)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
