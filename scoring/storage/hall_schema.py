"""The format of a hall's store, as the steps that bring any older one up to date."""

from carromcam.scoring.storage.schema import CHECKED_RESULTS_AND_ROUNDS, CLUB_LOG, Format

APPLICATION_ID = 0x43524D48  # "CRMH"

# Step n takes a store from version n to n + 1. Never edit a step: add one, and a fixture of the new version.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE events (
            id TEXT PRIMARY KEY,
            follows TEXT,
            origin TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            action TEXT NOT NULL,
            source TEXT NOT NULL,
            wall_s REAL NOT NULL,
            video_s REAL,
            checksum INTEGER NOT NULL
        )""",
        "CREATE INDEX branches ON events (origin, sequence)",
        # The places in the tables' logs that have been taken in. With each, all before it in its log are here.
        "CREATE TABLE marks (position INTEGER, event_id TEXT, PRIMARY KEY (position, event_id)) WITHOUT ROWID",
        # `origin` is the match's id at its table. `position` rises with every change to any match.
        """CREATE TABLE matches (
            id TEXT PRIMARY KEY,
            origin TEXT NOT NULL,
            tip TEXT NOT NULL,
            table_key TEXT NOT NULL,
            run TEXT NOT NULL,
            position INTEGER NOT NULL UNIQUE
        )""",
        "CREATE INDEX versions ON matches (origin)",
        "CREATE TABLE results (match_id TEXT PRIMARY KEY, position INTEGER NOT NULL, result TEXT NOT NULL)",
        """CREATE TABLE rounds (
            id TEXT PRIMARY KEY, player TEXT NOT NULL, started_s REAL NOT NULL, steps TEXT NOT NULL, cleared_in INTEGER
        )""",
        # What each table last showed, as its message. There is none once the table has been forgotten.
        "CREATE TABLE tables (key TEXT PRIMARY KEY, view BLOB)",
    ),
    (),  # A set-up names its rules' edition, as in a table's store.
    (
        # The log has new actions, and a new event's checksum is of all its columns.
        *CHECKED_RESULTS_AND_ROUNDS,
        # The `order_s` of the last match that was opened in that log by then.
        "ALTER TABLE marks ADD order_s REAL",
        # The history is in the order of `order_s`, then `arrival`. Neither ever goes back within one table's log.
        """CREATE TABLE listed (
            id TEXT PRIMARY KEY,
            origin TEXT NOT NULL,
            tip TEXT NOT NULL,
            position INTEGER NOT NULL UNIQUE,
            order_s REAL NOT NULL,
            arrival INTEGER NOT NULL,
            other_version INTEGER NOT NULL
        )""",
        """INSERT INTO listed
            SELECT matches.id, matches.origin, tip, position,
                max(opening.wall_s) OVER (PARTITION BY table_key ORDER BY opening.rowid),
                row_number() OVER (ORDER BY opening.rowid) - (SELECT count(*) FROM matches), 0
            FROM matches JOIN events AS opening ON opening.origin = matches.origin AND opening.sequence = 0""",
        "DROP TABLE matches",
        "ALTER TABLE listed RENAME TO matches",
        "CREATE INDEX versions ON matches (origin)",
        "CREATE INDEX latest ON matches (order_s)",
        # A version that a restored table replaced was dropped from the history, but its events stayed.
        """INSERT OR IGNORE INTO matches
            SELECT id, origin, id, position, order_s, position, 1 FROM (
                SELECT id, origin, (SELECT max(position) FROM matches) + row_number() OVER () AS position,
                    (SELECT min(order_s) FROM matches WHERE origin = tip.origin) AS order_s
                FROM events AS tip
                WHERE id NOT IN (SELECT tip FROM matches) AND NOT EXISTS (
                    SELECT 1 FROM events WHERE origin = tip.origin AND sequence = tip.sequence + 1 AND follows = tip.id
                )
            )""",
    ),
    CLUB_LOG,
]
FORMAT = Format(APPLICATION_ID, MIGRATIONS)
