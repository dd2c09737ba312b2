"""Reads every event in a copy of a store, says what is damaged, and leaves a copy that holds only what is sound."""

import json
import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from carromcam.backup.rebuilding import rebuild_if_damaged
from carromcam.backup.stores import STORES, TABLE, RuinedStoreError, StoreKind, opened_leniently
from carromcam.scoring.club.practice_bests import PracticeBests
from carromcam.scoring.errors import StoreError, quoted
from carromcam.scoring.storage import schema
from carromcam.scoring.storage.club_log import ClubLog
from carromcam.scoring.storage.database import DAMAGED
from carromcam.scoring.storage.records import MatchRecords
from carromcam.scoring.storage.result_cache import cached_results
from carromcam.scoring.storage.store import Store
from carromcam.scoring.text.wording import counted

MATCHES_NAMED = 5
_HOLDS = {
    "events": "matches",
    "matches": "matches",
    "rounds": "practice rounds",
    "kept": "settings",
    "club_log": "roster, seasons and tournaments",
}


class Findings(NamedTuple):
    """What mending a store found. `matches` counts the sound ones; `lost` has a phrase for each thing beyond repair."""

    matches: int
    lost: list[str]
    bad_pages: bool
    bad_cache: bool


def mend(copy: Path, *, known_as: Path) -> Findings:
    """Take the damage out of a copy, and bring it up to this release's format. A failing disk raises `OSError`.

    A damaged match is taken out whole: the rest of it would give a wrong result.
    """
    try:
        return _mend(copy, STORES[copy.name])
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        raise RuinedStoreError(f"{known_as} {DAMAGED}") from None


def _mend(copy: Path, kind: StoreKind) -> Findings:
    pages = rebuild_if_damaged(copy)
    with opened_leniently(copy) as database:
        database.execute("PRAGMA writable_schema = OFF")
        schema.migrate(database, kind.file_format)
    with kind.open_in(copy.parent) as store:
        origins = _origins(store, kind)
        short, strays = (pages.short_matches, pages.strays) if pages else (set(), set())
        short |= set() if kind is TABLE else _wrongly_listed(store)
        origins |= {match_id: match_id for match_id in short - origins.keys()}
        damaged = [it for it in origins if it in short or it in strays or not _can_be_read(store, it)]
        lost = _in_words(store, kind, [origins[it] for it in damaged if it not in strays]) + _clear_other_damage(store)
        for held in sorted({_HOLDS[table] for table in pages.short_tables & _HOLDS.keys()}) if pages else ():
            lost.append(f"part of the file that holds its {held}")
        ((cached,),) = store.run("SELECT count(checksum) FROM results")
        bad_cache = len(cached_results(store)) < cached
        if damaged or pages:
            _take_out(store, kind, damaged)
        counting = "events WHERE sequence = 0" if kind is TABLE else "matches WHERE NOT other_version"
        ((matches,),) = store.run(f"SELECT count(*) FROM {counting}")
        return Findings(matches, lost, pages is not None, bad_cache)


def _origins(store: MatchRecords, kind: StoreKind) -> dict[str, str]:
    """Each match's id, with the id that its events bear. The two differ only for a hall's other versions."""
    origins = {origin: origin for (origin,) in store.run(f"SELECT DISTINCT {kind.match_column} FROM events")}
    if kind is TABLE:
        return origins
    listed = dict(store.run("SELECT id, origin FROM matches"))
    return {origin: origin for origin in origins.keys() - set(listed.values())} | listed


def _wrongly_listed(hall: MatchRecords) -> set[str]:
    """The matches whose rows in a hall's list are damaged.

    Those rows have no checksums, so each id in them is checked against the match's events.
    """
    of_it = "SELECT 1 FROM events WHERE events.origin = matches.origin AND events.id = matches.{}"
    is_right = f"EXISTS ({of_it.format('tip')}) AND (id = origin OR EXISTS ({of_it.format('id')}))"
    return {match_id for (match_id,) in hall.run(f"SELECT id FROM matches WHERE NOT ({is_right})")}


def _can_be_read(store: MatchRecords, match_id: str) -> bool:
    try:
        store.match(match_id)
    except StoreError:
        return False
    return True


def _in_words(store: MatchRecords, kind: StoreKind, origins: list[str]) -> list[str]:
    query = f"SELECT wall_s, action FROM events WHERE {kind.match_column} = ? ORDER BY sequence LIMIT 1"
    named = [_title(*row) for origin in origins[:MATCHES_NAMED] for row in store.run(query, (origin,)) or [(None, "")]]
    more = len(origins) - MATCHES_NAMED
    return named + [counted(more, "more match", "more matches")] * (more > 0)


def _title(wall_s: float, action: str) -> str:
    """Words that name a match, from whatever can be read of its first event."""
    title = "a match"
    with suppress(TypeError, ValueError, OverflowError, OSError):
        title = f"the match of {datetime.fromtimestamp(wall_s).astimezone():%Y-%m-%d %H:%M}"
    with suppress(TypeError, ValueError, KeyError, RecursionError):
        if players := [quoted(name) for name in json.loads(action)["players"][:4] if name]:
            title += f" ({', '.join(players)})"
    return title


def _clear_other_damage(store: MatchRecords) -> list[str]:
    """Delete the practice rounds, club's changes and settings that cannot be read. Returns a phrase for each loss."""
    rounds = PracticeBests(store)
    bad_rounds = [row for row, round_id in store.run("SELECT rowid, id FROM rounds") if not rounds.get(round_id)]
    lost = [counted(len(bad_rounds), "practice round")] * bool(bad_rounds)
    for row in bad_rounds:
        store.run("DELETE FROM rounds WHERE rowid = ?", (row,))
    if bad_changes := ClubLog(store).damaged:
        lost.append("a change to the roster, the seasons or a tournament, with the later changes to the same")
    for row in bad_changes:
        store.run("DELETE FROM club_log WHERE rowid = ?", (row,))
    if isinstance(store, Store):
        for row, name in store.run("SELECT rowid, name FROM kept"):
            if store.recall(name) is None:
                lost.append("the house rules" if name == "house_rules" else "one of the table's settings")
                store.run("DELETE FROM kept WHERE rowid = ?", (row,))
    return lost


def _take_out(store: MatchRecords, kind: StoreKind, match_ids: list[str]) -> None:
    if kind is TABLE:
        ((guard,),) = store.run("SELECT sql FROM sqlite_master WHERE name = 'no_delete'")
        store.run("DROP TRIGGER no_delete")
        for match_id in match_ids:
            store.run("DELETE FROM events WHERE match_id = ?", (match_id,))
            store.run("DELETE FROM adopted WHERE match_id = ?", (match_id,))
        store.run(guard)
    else:
        for match_id in match_ids:
            store.run("DELETE FROM matches WHERE ? IN (id, origin)", (match_id,))
        store.run("DELETE FROM events WHERE origin NOT IN (SELECT origin FROM matches)")
        store.run("DELETE FROM marks")  # The hall then asks the tables for everything, and so gets these back.
    for match_id in match_ids:
        store.run("DELETE FROM results WHERE match_id = ?", (match_id,))
