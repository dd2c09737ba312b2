"""Starts carromcam by itself when the computer starts. It needs no administrator, as it is all the user's own."""

import os
import plistlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from carromcam.scoring.errors import StoreError

PATIENCE_S = 5
_UNIT = """\
[Unit]
Description=Carrom scoreboard
StartLimitIntervalSec=0

[Service]
ExecStart={command}
Restart=always
RestartSec=5

[Install]
WantedBy=default.target
"""


class Boot:
    """The entry that runs one command: a systemd user's service, a launch agent, or a file in the Startup folder."""

    def __init__(self, words: Sequence[str], system: str = sys.platform) -> None:
        """`words` follow `carromcam`."""
        self._command, self._system = [sys.executable, "-P", "-m", "carromcam", *words], system
        self._link: Path | None = None  # What enables a service.
        if system == "win32":
            self._path = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Startup/carromcam.cmd")
        elif system == "darwin":
            self._path = Path.home() / "Library/LaunchAgents/carromcam.plist"
        else:
            self._path = user_config_path("systemd") / "user/carromcam.service"
            self._command.append("--no-browser")  # A service has no screen.
            self._link = self._path.parent / "default.target.wants" / self._path.name

    @property
    def is_possible(self) -> bool:
        return self._link is None or shutil.which("systemctl") is not None

    @property
    def is_on(self) -> bool:
        return (self._link or self._path).exists()

    def turn(self, *, on: bool) -> None:
        """Raises `StoreError`."""
        if not all(word.isprintable() for word in self._command):
            raise StoreError("A folder's name has a character that cannot go into a start-up entry: rename it.")
        try:
            for path in filter(None, (self._link, self._path)):
                path.unlink(missing_ok=True)
            if on:
                (self._link or self._path).parent.mkdir(parents=True, exist_ok=True)
                self._path.write_bytes(self._entry())
                if self._link:
                    self._link.symlink_to(self._path)
                    _loginctl("enable-linger")
        except OSError as error:
            raise StoreError(f"{self._path} cannot be changed ({error.strerror}): check its permissions.") from None

    def waits_for_log_in(self) -> bool:
        """Whether it starts only once the user has logged in. On Linux the system may allow it sooner."""
        return self._link is None or _loginctl("show-user", str(os.getuid()), "--property=Linger") != "Linger=yes"

    def _entry(self) -> bytes:
        if self._system == "win32":
            words = " ".join(f'"{word}"'.replace("%", "%%") for word in self._command)
            return f'@chcp 65001 >nul\r\n@start "carromcam" /min {words}\r\n'.encode()
        if self._system == "darwin":
            agent = {"Label": "carromcam", "ProgramArguments": self._command, "RunAtLoad": True}
            return plistlib.dumps(agent | {"KeepAlive": {"SuccessfulExit": False}})
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})
        return _UNIT.format(command=" ".join(f'"{it.translate(escapes)}"' for it in self._command)).encode()


def _loginctl(*words: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["loginctl", "--no-ask-password", *words]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=True).stdout.strip()
    return ""
