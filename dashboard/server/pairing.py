"""Which phones may change things. It is kept in a file of its own, which `carromcam pair` shares with the server."""

import hashlib
import secrets
import sqlite3
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum, auto
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from carromcam.dashboard.errors import TooManyTriesError, WrongCodeError
from carromcam.scoring.errors import StoreError

FILE_NAME = "pairing.sqlite3"
CODE_DIGITS = 8
CODE_LIFE_S = 15 * 60
CODE_MARGIN_S = 5 * 60  # A code that is shown has at least this long to live.
TRIES_WINDOW_S = 60
TRIES_EACH = 5  # Wrong codes from one address in that time.
TRIES_IN_ALL = 60  # At this rate, guessing for five hours has under one chance in 2,000.
MAX_PHONES = 500  # In each role. Beyond these, one must pair again.

_MIGRATIONS = (
    (
        "CREATE TABLE IF NOT EXISTS codes (code TEXT NOT NULL, made_s REAL NOT NULL)",
        "CREATE TABLE IF NOT EXISTS phones (id TEXT PRIMARY KEY, token_hash TEXT UNIQUE, label TEXT, paired_s REAL)",
        "CREATE TABLE IF NOT EXISTS serving (one INTEGER PRIMARY KEY CHECK (one = 1), lan_port INTEGER)",
    ),
    (
        "ALTER TABLE codes ADD COLUMN role TEXT NOT NULL DEFAULT 'player'",
        "ALTER TABLE phones ADD COLUMN role TEXT NOT NULL DEFAULT 'player'",
    ),
    (
        "CREATE TABLE labels (table_number INTEGER PRIMARY KEY, secret TEXT NOT NULL)",
        "ALTER TABLE phones ADD COLUMN table_number INTEGER",
    ),
    ("ALTER TABLE codes ADD COLUMN table_number INTEGER",),
)
# The oldest of the device that has paired most often, so that pairing over and over pushes out nobody else.
_MAKE_ROOM = """
    DELETE FROM phones WHERE (SELECT count(*) FROM phones WHERE role = ?) > ? AND rowid =
        (SELECT min(rowid) FROM phones WHERE role = ? GROUP BY label ORDER BY count(*) DESC, min(rowid))
"""


class Role(StrEnum):
    """What a paired phone may do."""

    PLAYER = auto()  # Runs and corrects the match in play and the one just finished.
    MANAGER = auto()  # Does the rest too.
    CAMERA = auto()  # Sends one table's pictures, and does nothing else.
    STREAM = auto()  # Gets one table's picture from above, and does nothing else.


class Phone(NamedTuple):
    """A paired phone. A camera, or one that a printed label paired, has its `table`'s number, and no other's use."""

    id: str
    label: str
    paired_s: float
    role: Role
    table: int | None = None


class Pairing:
    """The pairing codes and the paired phones.

    Safe to use from several threads and processes. A token is kept only as its hash.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._lock = threading.Lock()
        self._wrong: deque[tuple[float, str]] = deque()
        with self._opened(create=True) as database:
            if self._format(database) < len(_MIGRATIONS):
                self._migrate(database)

    def code(self, role: Role = Role.PLAYER, table: int | None = None) -> str:
        """The code to show now. The manager's, and that of a `table`'s camera, exist only once they are asked for."""
        with self._lock:
            for code, *whose in self._codes(CODE_LIFE_S - CODE_MARGIN_S):
                if whose == [role, table]:
                    return code
            code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
            self._run("DELETE FROM codes WHERE abs(? - made_s) > ?", time.time(), CODE_LIFE_S)
            self._run("INSERT INTO codes VALUES (?, ?, ?, ?)", code, time.time(), role, table)
            return code

    def pair(self, typed: str, address: str, label: str, known: Phone | None = None) -> str:
        """Pair a phone, and return its new token. A `known` phone keeps its id, and stays a manager if it was one.

        Raises `WrongCodeError` or `TooManyTriesError`.
        """
        return self._pair(*self._role_for(typed, address, {Role.PLAYER, Role.MANAGER}), label, known)

    def pair_camera(self, typed: str, address: str, label: str) -> str:
        """As `pair`, for a table's camera. It takes the place of the one before, and its code works only once."""
        role, table = self._role_for(typed, address, {Role.CAMERA})
        for kept in ("codes", "phones"):
            self._run(f"DELETE FROM {kept} WHERE role = ? AND table_number = ?", role, table)
        return self._pair(role, table, label, None)

    def stream_key(self, table: int) -> str:
        """A new token for a table's stream, in place of any that it had."""
        self._run("DELETE FROM phones WHERE role = ? AND table_number = ?", Role.STREAM, table)
        return self._pair(Role.STREAM, table, f"The picture of table {table}", None)

    def renew(self, phone: Phone) -> str:
        """Give a phone a new token in place of its old one."""
        token = secrets.token_urlsafe(32)
        self._run("UPDATE phones SET token_hash = ? WHERE id = ?", _hash(token), phone.id)
        return token

    def label(self, table: int) -> str:
        """The secret on this table's printed label. It lasts until the labels are voided."""
        self._run("INSERT OR IGNORE INTO labels VALUES (?, ?)", table, secrets.token_urlsafe(16))
        return str(self._run("SELECT secret FROM labels WHERE table_number = ?", table)[0][0])

    def pair_by_label(self, secret: str, label: str, known: Phone | None = None) -> tuple[str, int]:
        """Pair a phone for one table, and return its token and that table. One that has every table keeps them."""
        for table, kept in self._run("SELECT table_number, secret FROM labels"):
            if secrets.compare_digest(_hash(secret), _hash(kept)):
                return self._pair(Role.PLAYER, None if known and known.table is None else table, label, known), table
        raise WrongCodeError("That label is out of date: ask a manager to print new ones.")

    def void_labels(self) -> None:
        """Make every printed label useless, and unpair the phones that used one."""
        self._run("DELETE FROM labels")
        self._run("DELETE FROM phones WHERE table_number NOT NULL AND role = ?", Role.PLAYER)

    def _pair(self, role: Role, table: int | None, label: str, known: Phone | None) -> str:
        role, token = known.role if known and known.role is Role.MANAGER else role, secrets.token_urlsafe(32)
        phone = (known.id if known else secrets.token_hex(8), _hash(token), label, time.time(), role, table)
        self._run("INSERT OR REPLACE INTO phones VALUES (?, ?, ?, ?, ?, ?)", *phone)
        self._run(_MAKE_ROOM, role, MAX_PHONES, role)
        return token

    def _role_for(self, typed: str, address: str, roles: set[Role]) -> tuple[Role, int | None]:
        digits = "".join(str(unicodedata.digit(each)) for each in typed if each.isdigit())  # In any script.
        with self._lock:
            now_s = time.monotonic()
            while self._wrong and now_s - self._wrong[0][0] > TRIES_WINDOW_S:
                self._wrong.popleft()
            if len(self._wrong) >= TRIES_IN_ALL or sum(who == address for _, who in self._wrong) >= TRIES_EACH:
                raise TooManyTriesError("Too many wrong codes. Wait a minute, then try again.")
            for code, role, table in self._codes(CODE_LIFE_S):
                if secrets.compare_digest(digits, code) and role in roles:
                    return role, table
            self._wrong.append((now_s, address))
            raise WrongCodeError("That code is wrong or has run out. Use the one that is shown now.")

    def phone_with(self, token: str) -> Phone | None:
        return next(iter(self._phones("WHERE token_hash = ?", _hash(token))), None)

    def phones(self) -> list[Phone]:
        return self._phones("ORDER BY rowid DESC")

    def revoke(self, phone_id: str | None = None) -> None:
        """Unpair one phone, or all. The codes change too, or the phone could come straight back."""
        self._run("DELETE FROM codes")
        self._run("DELETE FROM phones WHERE id = coalesce(?, id)", phone_id)

    @property
    def lan_port(self) -> int | None:
        """Where phones can reach the server that was started last; None if that was on loopback only."""
        return next((port for (port,) in self._run("SELECT lan_port FROM serving")), None)

    def serve_on(self, lan_port: int | None) -> None:
        if lan_port != self.lan_port:
            self._run("INSERT OR REPLACE INTO serving VALUES (1, ?)", lan_port)

    def _phones(self, clause: str, *values: object) -> list[Phone]:
        rows = self._run(f"SELECT id, label, paired_s, role, table_number FROM phones {clause}", *values)
        return [Phone(phone_id, label, paired_s, Role(role), table) for phone_id, label, paired_s, role, table in rows]

    def _codes(self, age_s: float) -> list[tuple[str, Role, int | None]]:
        """The codes up to this age, newest first. A clock set back makes a code as stale as one set forward."""
        query = "SELECT code, role, table_number FROM codes WHERE abs(? - made_s) <= ? ORDER BY rowid DESC"
        return [(code, Role(role), table) for code, role, table in self._run(query, time.time(), age_s)]

    def _format(self, database: sqlite3.Connection) -> int:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > len(_MIGRATIONS):
            raise StoreError(f"{self._path} was written by a newer carromcam: upgrade to use it.")
        return version

    def _migrate(self, database: sqlite3.Connection) -> None:
        """Bring the file up to date, all or nothing, and once, though two programs may start together."""
        database.execute("BEGIN IMMEDIATE")
        for statement in chain(*_MIGRATIONS[self._format(database) :]):
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
        database.execute("COMMIT")

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._opened() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(0o600)  # Whoever can read the code can pair.
            with closing(sqlite3.connect(self._path, isolation_level=None)) as database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"{self._path} cannot be used ({getattr(error, 'strerror', error)}): check the disk and the folder's "
                "permissions, or delete the file, start again and pair the phones afresh."
            ) from error


def spaced(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
