"""Lets a manager switch the network, recording and starting at boot while the tables are in play."""

import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from typing import Any

from carromcam.dashboard.errors import PortError, SetUpError
from carromcam.dashboard.server.access import Access
from carromcam.live.choices import keep_choices, recall_choices
from carromcam.live.rig.quota import choose_quota, used_bytes
from carromcam.live.tables import LiveTables
from carromcam.scoring.errors import StoreError
from carromcam.system.boot import Boot


class LiveComputer:
    """The dashboard's `Computer`."""

    def __init__(self, tables: LiveTables, access: Access, listen: Callable[[bool], None], boot: Boot | None) -> None:
        """`listen` opens the server to the network, or closes it. With no `boot` it cannot start by itself."""
        self._tables, self._access, self._listen = tables, access, listen
        self._boot, self._folder = boot if boot and boot.is_possible else None, tables.venue.store.path.parent
        self._waits_for_log_in: bool | None = None  # Asking takes a process.
        self._lock = threading.Lock()

    def to_json(self) -> dict[str, Any]:
        at_boot = self._boot.is_on if self._boot else None
        if self._boot and at_boot and self._waits_for_log_in is None:
            self._waits_for_log_in = self._boot.waits_for_log_in()
        return {
            "version": metadata.version("carromcam"),
            "network": self._access.lan,
            "addresses": self._access.addresses(),
            "recording": self._tables.quota_bytes is not None,
            "quota_gb": (self._tables.quota_bytes or choose_quota(self._folder, None)) / 1e9,
            "recorded_gb": used_bytes(self._folder) / 1e9,
            "free_gb": shutil.disk_usage(self._folder).free / 1e9,
            "at_boot": at_boot,
            "waits_for_log_in": bool(at_boot and self._waits_for_log_in),
        }

    def use_network(self, on: bool) -> None:
        with self._lock:
            if not on:  # First, so that a disk that fails cannot keep it open.
                self._switch_network(on)
            keep_choices(self._folder, network=on)
            self._switch_network(on)

    def use_recording(self, on: bool, quota_gb: float | None) -> None:
        with self._lock:
            quota_bytes = choose_quota(self._folder, quota_gb)
            if not on:
                self._tables.record(None)
            self._tables.live[1].rig.remember_quota(quota_bytes)
            keep_choices(self._folder, recording=on)
            self._tables.record(quota_bytes if on else None)

    def record_this_run(self, quota_bytes: int) -> None:
        with suppress(StoreError):  # A full disk must not stop the table; the recorder warns of it.
            self._tables.live[1].rig.remember_quota(quota_bytes)
        self._tables.record(quota_bytes)

    def start_at_boot(self, on: bool) -> None:
        """It will start as it is running now, even if that is only by the options of this run."""
        if self._boot is None:
            raise SetUpError("This scoreboard cannot start by itself: it is a demo, or the system has no systemd.")
        with self._lock:
            if on:
                keep_choices(self._folder, network=self._access.lan, recording=self._tables.quota_bytes is not None)
                for table in self._tables.live.values():
                    table.rig.remember_equipment()
            self._boot.turn(on=on)
            self._waits_for_log_in = None

    def end_first_run(self) -> None:
        with self._lock:
            if recall_choices(self._folder).first_run:
                keep_choices(self._folder, first_run=False)

    def _switch_network(self, on: bool) -> None:
        if on != self._access.lan:
            try:
                self._listen(on)
            except PortError as error:
                raise SetUpError(str(error)) from None
            self._access.lan = on
            self._access.pairing.serve_on(self._access.port if on else None)
