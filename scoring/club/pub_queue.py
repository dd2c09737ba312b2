"""A pub's queue: the winner stays on, and plays whoever has waited longest."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from carromcam.scoring.club.booking import RESULT_SHOWN_S
from carromcam.scoring.club.club import Club
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.idleness import Idleness, last_activity
from carromcam.scoring.log.results import is_open_ended
from carromcam.scoring.rules.progress import is_between_boards
from carromcam.scoring.rules.state import Winner
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names, clean_name, name_key

MAX_WAITING = 100
STALE_S = 6 * 3600  # Whoever joined so long ago has gone home.
TICKET = "queue"


@dataclass(frozen=True)
class Challenger:
    """A player or a pair in the queue. `joined_by` is the id of the phone that put them there."""

    id: str
    names: tuple[str, ...]
    player_ids: tuple[str, ...]
    joined_s: float
    joined_by: str = ""


@dataclass(frozen=True)
class QueueState:
    """The queue as it is stored. `stepped_down` has the ids of the latest matches whose winners will not stay on."""

    is_on: bool = False
    doubles: bool = False
    waiting: tuple[Challenger, ...] = ()
    stepped_down: tuple[str, ...] = ()


_STATE = TypeAdapter(QueueState)


class PubQueue:
    """The queue for all of a venue's tables. Call its methods while holding the club's lock."""

    def __init__(self, store: Store, club: Club) -> None:
        self._store, self._club = store, club
        self.state = _STATE.validate_json(store.recall("queue") or "{}")
        self._ended_s: dict[int, tuple[str, float]] = {}  # By table: the version that has a result, and since when.

    def names_of(self, challenger: Challenger) -> tuple[str, ...]:
        return self._club.roster.names(challenger.names, challenger.player_ids)

    def switch(self, *, is_on: bool, doubles: bool) -> None:
        waiting = self.state.waiting if is_on and doubles == self.state.doubles else ()
        self._keep(QueueState(is_on, doubles, waiting, self.state.stepped_down))

    def join(self, typed: Sequence[str], joined_by: str) -> None:
        state, roster = self.state, self._club.roster
        if not state.is_on:
            raise LogError("There is no queue now: a manager can start one under Set-up.")
        names = tuple(filter(None, map(clean_name, typed)))
        if len(set(map(name_key, roster.names(names, list(map(roster.id_for, names)))))) != 1 + state.doubles:
            raise LogError(
                "Give both partners' names: the queue is for doubles." if state.doubles else "Give one name."
            )
        waiting = {name_key(name) for each in state.waiting for name in self.names_of(each)}
        if again := next((name for name in names if name_key(roster.named(name).name) in waiting), None):
            raise LogError(f"{quoted(again)} is in the queue already. If you are somebody else, add an initial.")
        if len(state.waiting) >= MAX_WAITING:
            raise LogError(f"The queue is full, with {MAX_WAITING} waiting: try again after the next game.")
        self._keep(replace(state, waiting=(*state.waiting, self._challenger(names, joined_by))))

    def leave(self, challenger_id: str) -> None:
        self._keep(replace(self.state, waiting=tuple(it for it in self.state.waiting if it.id != challenger_id)))

    def step_down(self, desk: Desk, side: Side) -> None:
        """Take a side off the table: a winner who will not stay on, or somebody who has not come to play."""
        if desk.match and winner_at(desk) is side:
            self._keep(replace(self.state, stepped_down=(*self.state.stepped_down[-100:], desk.match.id)))
        elif desk.match and is_waiting_to_begin(desk):
            self.put_back(desk, [side.opponent])
        else:
            raise LogError("Only a winner can step down, or a side whose game has not begun. In play, concede instead.")

    def put_back(self, desk: Desk, sides: Sequence[Side] = tuple(Side)) -> None:
        """Call off a game that the queue has called and nobody has begun. These sides go to the queue's head."""
        if desk.match and is_waiting_to_begin(desk):
            names = Names.of(desk.match.sheet.set_up)
            back = [self._challenger(tuple(names.partners(side)), "") for side in sides]
            self._keep(replace(self.state, waiting=(*back, *self.state.waiting)))
            desk.clear_table()

    def holder(self, desk: Desk) -> tuple[str, ...]:
        """The names of the winners who are staying on at this table, if any."""
        match, winner = desk.match, winner_at(desk)
        if match is None or not isinstance(winner, Side) or match.id in self.state.stepped_down:
            return ()
        set_up = match.sheet.set_up
        names = tuple(Names.of(set_up).partners(winner))
        has_left = set_up.ticket not in {"", TICKET} or Idleness(*last_activity(match)).is_long
        return names if len(names) == 1 + self.state.doubles and not has_left else ()

    def follow(self, desks: Sequence[Desk]) -> None:
        """Start a match on each table that is ready for one, while there are players for it."""
        fresh = tuple(it for it in self.state.waiting if abs(time.time() - it.joined_s) < STALE_S)
        self._keep(replace(self.state, waiting=fresh))
        ready = [desk for desk in desks if self._is_ready(desk)] if self.state.is_on else []
        for desk in sorted(ready, key=lambda desk: not self.holder(desk)) if self.state.waiting else ():
            holder = self.holder(desk)
            busy = {name_key(name) for other in desks for name in self._players_at(other, other in ready)}
            can_play = [it for it in self.state.waiting if busy.isdisjoint(map(name_key, self.names_of(it)))]
            if len(called := can_play[: 1 if holder else 2]) + bool(holder) == 2:
                sides = [*map(self.names_of, called), holder][:2]  # The challenger breaks.
                players = tuple(name for partners in zip(*sides, strict=True) for name in partners)
                with desk.changing():
                    desk.start_match(SetUp(desk.next_set_up.rules, self.state.doubles, players, ticket=TICKET))
                self._keep(replace(self.state, waiting=tuple(it for it in self.state.waiting if it not in called)))
                ready.remove(desk)

    def _players_at(self, desk: Desk, is_ready: bool) -> tuple[str, ...]:
        """Who cannot be called now, because of this table."""
        if is_ready or winner_at(desk):
            return self.holder(desk)
        return () if desk.is_free else desk.view.sheet.set_up.players

    def _is_ready(self, desk: Desk) -> bool:
        """Whether the table is free, and any result on it has been shown for long enough to be put right."""
        if desk.booking or desk.match is None or not winner_at(desk):
            return desk.is_free and not desk.booking
        version, since_s = self._ended_s.get(desk.number, ("", 0.0))
        if version != desk.match.version:
            version, since_s = self._ended_s[desk.number] = desk.match.version, time.monotonic()
        return time.monotonic() - since_s >= RESULT_SHOWN_S

    def _challenger(self, names: tuple[str, ...], joined_by: str) -> Challenger:
        return Challenger(uuid.uuid4().hex, names, tuple(map(self._club.roster.id_for, names)), time.time(), joined_by)

    def _keep(self, state: QueueState) -> None:
        if state != self.state:
            self._store.keep("queue", _STATE.dump_json(state).decode())
            self.state = state
            self._club.note_change()


def winner_at(desk: Desk) -> Winner | None:
    """Who has just won at this table. Where a match has no set end, that is the winner of its last board."""
    if desk.match is None or desk.practice or desk.match.removed:
        return None
    state = desk.match.state
    return state.winner or (state.boards[-1].winner if is_open_ended(state) and is_between_boards(state) else None)


def is_waiting_to_begin(desk: Desk) -> bool:
    """Whether the table has a match from the queue, in which nothing has been played."""
    return bool(desk.match and desk.match.sheet.set_up.ticket == TICKET and not desk.match.sheet.rows)
