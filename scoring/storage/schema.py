"""The store's format, and how an older one is brought up to date."""

import sqlite3
import zlib
from typing import NamedTuple


class Format(NamedTuple):
    """A kind of SQLite file. `application_id` tells it from any other, and its version counts its `migrations`."""

    application_id: int
    migrations: list[tuple[str, ...]]


APPLICATION_ID = 0x4352524D  # "CRRM"

# Part of a step of both a table's store and a hall's, so never to be edited.
CHECKED_RESULTS_AND_ROUNDS = (
    "ALTER TABLE results ADD checksum INTEGER",
    "ALTER TABLE rounds ADD finish TEXT",
    "ALTER TABLE rounds ADD checksum INTEGER",
    "UPDATE rounds SET finish = id, checksum = row_sum(id, player, started_s, steps, cleared_in, id)",
    "CREATE TABLE taken_back (finish TEXT PRIMARY KEY)",
)

# Likewise. With it the log has paper entries, and a set-up has players' ids, a table and a ticket.
CLUB_LOG = (
    """CREATE TABLE club_log (
        id TEXT PRIMARY KEY, follows TEXT, topic TEXT, changes TEXT, wall_s REAL, checksum INTEGER
    )""",
    "ALTER TABLE rounds ADD player_id TEXT",
)

# Step n takes a store from version n to n + 1. Never edit a step: add one, and a fixture of the new version.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE events (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            match_id TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            key TEXT NOT NULL,
            action TEXT NOT NULL,
            source TEXT NOT NULL,
            wall_s REAL NOT NULL,
            video_s REAL,
            evidence TEXT NOT NULL,
            checksum INTEGER NOT NULL,
            UNIQUE (match_id, sequence),
            UNIQUE (match_id, key)
        )""",
        "CREATE INDEX openings ON events (position, match_id) WHERE sequence = 0",
        "CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'events never change'); END",
        "CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'events never change'); END",
    ),
    (
        # Matches that were scored elsewhere, and so are never the table's own.
        "CREATE TABLE adopted (match_id TEXT PRIMARY KEY)",
        # Each match in one line, as of the event at `position`. It can always be worked out again from the log.
        "CREATE TABLE results (match_id TEXT PRIMARY KEY, position INTEGER NOT NULL, result TEXT NOT NULL)",
        """CREATE TABLE rounds (
            id TEXT PRIMARY KEY, player TEXT NOT NULL, started_s REAL NOT NULL, steps TEXT NOT NULL, cleared_in INTEGER
        )""",
        "CREATE TABLE kept (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (),  # A set-up names its rules' edition and its coins. A program that passed over them would score wrongly.
    (
        # The log has new actions, and a new event's checksum is of all its columns.
        *CHECKED_RESULTS_AND_ROUNDS,
        "ALTER TABLE kept ADD checksum INTEGER",
        "UPDATE kept SET checksum = row_sum(name, value)",
    ),
    CLUB_LOG,
]
FORMAT = Format(APPLICATION_ID, MIGRATIONS)


def row_sum(*values: object) -> int:
    """A row's checksum. SQLite does not notice a flipped bit inside a value, which could turn a 3 into a 7."""
    # A number may come back from SQLite as another type, and a zero without its sign.
    texts = (str(value + 0.0 if isinstance(value, int | float) else value) for value in values)
    return zlib.crc32("\0".join(texts).encode())


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def is_ours(database: sqlite3.Connection, file_format: Format = FORMAT) -> bool:
    """Whether the file is of this format, or so new that it holds nothing at all."""
    application_id, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    return (
        bool(application_id == file_format.application_id and version > 0) or application_id == version == tables == 0
    )


def migrate(database: sqlite3.Connection, file_format: Format) -> None:
    """Take every step that is due, or none."""
    steps = file_format.migrations
    if version_of(database) == len(steps):
        return
    database.create_function("row_sum", -1, row_sum)
    with database:
        database.execute("BEGIN IMMEDIATE")
        for step in steps[version_of(database) :]:  # Asked again: another process may have got there first.
            for statement in step:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(steps)}")
