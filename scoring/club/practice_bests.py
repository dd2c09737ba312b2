"""The practice rounds in a store, and each player's best.

Each time that a round is cleared, that finish gets an id. A hall keeps finishes, and drops one only when its table says
that it was undone. So a finish that a table loses by being restored from a backup stays at the hall.
"""

import json
import uuid
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from carromcam.scoring.club.players.roster import Roster
from carromcam.scoring.log.practice import PracticeStep, Round
from carromcam.scoring.storage.database import Database
from carromcam.scoring.storage.schema import row_sum
from carromcam.scoring.text.names import id_from_name, name_key

_COLUMNS = "id, player, started_s, steps, cleared_in, finish, player_id, checksum"


class PracticeBest(NamedTuple):
    """A player's fewest strokes to clear the board, and when that round began."""

    name: str
    strokes: int
    started_s: float


class PracticeBests:
    """A store's practice rounds. Use it from one thread at a time. A round whose row is damaged is left out."""

    def __init__(self, store: Database) -> None:
        self._store = store
        self._finishes: dict[
            str, dict[str, PracticeBest]
        ] = {}  # By the player's id as it was logged, then by their own.
        self._all: dict[str, Round] | None = None
        self._best: dict[str, str] = {}  # By player, the id of a finish.
        for played, finish in _sound(store.run(f"SELECT {_COLUMNS} FROM rounds WHERE cleared_in IS NOT NULL")):
            self._count(played, finish)

    def bests(self, roster: Roster) -> dict[str, PracticeBest]:
        """Each player's best by the id of its finish, the best first."""
        logged = [(self._finishes[player_id][finish], player_id, finish) for player_id, finish in self._best.items()]
        found: dict[str, tuple[str, PracticeBest]] = {}
        for best, player_id, finish in sorted(logged, key=lambda each: each[0][1:]):
            if not (player := roster.player(player_id, best.name)).removed:
                found.setdefault(name_key(player.name), (finish, best._replace(name=player.name)))
        return dict(found.values())

    def get(self, round_id: str) -> Round | None:
        return next((played for played, _ in self._kept(round_id)), None)

    def all(self) -> list[Round]:
        """Every round. They are read from the store when this is first asked."""
        if self._all is None:
            self._all = {it.id: it for it, _ in _sound(self._store.run(f"SELECT {_COLUMNS} FROM rounds"))}
        return list(self._all.values())

    def keep(self, played: Round) -> None:
        """Save a round as it now stands at this table."""
        for earlier, finish in self._kept(played.id):
            if earlier == played:
                return
            if earlier.cleared:
                self._take_back(earlier, finish)
        self._write(played, uuid.uuid4().hex)

    def taken_back(self, most: int) -> list[str]:
        """The ids of the latest finishes that were undone."""
        query = "SELECT CAST(finish AS TEXT) FROM taken_back ORDER BY rowid DESC LIMIT ?"
        return [finish for (finish,) in self._store.run(query, (most,)) if finish and finish.isascii()]

    def merge(self, finishes: Iterable[Round], taken_back: Iterable[str]) -> None:
        """At a hall, take in a table's finishes and those that it has undone. Each round's id is that of its finish."""
        for finish in taken_back:
            if not self._is_taken_back(finish):
                self._take_back(self.get(finish), finish)
                self._store.run("DELETE FROM rounds WHERE id = ?", (finish,))
                self._all = None
        for played in finishes:
            earlier = self.get(played.id)
            is_news = not (earlier and earlier.cleared and earlier.strokes <= played.strokes)
            if played.cleared and is_news and not self._is_taken_back(played.id):
                self._write(played, played.id)

    def _is_taken_back(self, finish: str) -> bool:
        return bool(self._store.run("SELECT 1 FROM taken_back WHERE finish = ?", (finish,)))

    def _kept(self, round_id: str) -> list[tuple[Round, str]]:
        return _sound(self._store.run(f"SELECT {_COLUMNS} FROM rounds WHERE id = ?", (round_id,)))

    def _write(self, played: Round, finish: str) -> None:
        steps, cleared_in = json.dumps(played.steps), played.strokes if played.cleared else None
        row = (played.id, played.player, played.started_s, steps, cleared_in, finish)
        kept_sum = _checksum(row, played.player_id)
        self._store.run(
            f"INSERT OR REPLACE INTO rounds ({_COLUMNS}) VALUES (?,?,?,?,?,?,?,?)", (*row, played.player_id, kept_sum)
        )
        self._count(played, finish)
        if self._all is not None:
            self._all[played.id] = played

    def _take_back(self, played: Round | None, finish: str) -> None:
        self._store.run("INSERT OR IGNORE INTO taken_back VALUES (?)", (finish,))
        if played and self._finishes.get(key := _player_id(played), {}).pop(finish, None):
            del self._best[key]
            if finishes := self._finishes[key]:
                self._best[key] = min(finishes, key=lambda other: finishes[other][1:])

    def _count(self, played: Round, finish: str) -> None:
        if played.cleared and played.player:
            finishes = self._finishes.setdefault(key := _player_id(played), {})
            finishes[finish] = PracticeBest(played.player, played.strokes, played.started_s)
            self._best[key] = min(self._best.get(key, finish), finish, key=lambda other: finishes[other][1:])


def _player_id(played: Round) -> str:
    return played.player_id or id_from_name(played.player)


def _checksum(row: Sequence[object], player_id: str | None) -> int:
    return row_sum(*row, player_id) if player_id else row_sum(*row)


def _sound(rows: list[Any]) -> list[tuple[Round, str]]:
    """The rounds in these rows that are not damaged, each with the id that its finish has if it is cleared."""
    found = []
    for *row, player_id, kept_sum in rows:
        round_id, player, started_s, steps, cleared_in, finish = row
        try:
            steps = tuple(PracticeStep(*step) for step in json.loads(steps))
            played = Round(round_id, player, started_s, steps, player_id or "")
            # The rest finds what was damaged before rounds had checksums.
            if kept_sum == _checksum(row, player_id) and cleared_in == (played.strokes if played.cleared else None):
                found.append((played, finish))
        except (ValueError, TypeError):
            continue
    return found
