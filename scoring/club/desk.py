"""The scorer's desk: what is being played at one table. The camera and every phone work through it, one at a time."""

import json
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from carromcam.scoring.club.booking import Booking
from carromcam.scoring.club.club import Club, ClubView
from carromcam.scoring.club.hand_over import hand_over
from carromcam.scoring.club.next_match import NextMatch
from carromcam.scoring.errors import LogError, MovedOnError, StoreError
from carromcam.scoring.log.drills import Drill, DrillRound
from carromcam.scoring.log.events import Event, Remove, SetUp
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.history import no_such_play
from carromcam.scoring.log.idleness import Idleness, last_activity
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.practice import Round
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Void
from carromcam.scoring.rules.settings import CLUB, Rules, latest_edition
from carromcam.scoring.storage.store import Store
from carromcam.scoring.terms import Source
from carromcam.scoring.text.names import id_from_name

KEYS_REMEMBERED = 256
DOUBT_WAIT_S = 120.0  # A result that the camera doubts keeps its table for so long, for somebody to settle it.
DISMISSALS_REMEMBERED = 20  # Warnings are only ever about the last stroke.


class DeskView(NamedTuple):
    """The desk at one moment. `version` changes with every change to the match or the round."""

    sheet: Sheet
    match_id: str | None = None
    version: str = "none"
    changed_s: float = 0.0  # Unix time.
    undoable: Event | None = None
    redoable: Event | None = None
    removed: bool = False
    previous: tuple[str, Sheet] | None = None  # The match that was on the table before, and its id.
    next_rules: Rules = CLUB
    paused: bool = False
    game_ends_s: float | None = None  # Unix time.
    practice: Round | DrillRound | None = None
    dismissed: frozenset[str] = frozenset()
    club: ClubView = ClubView()
    table: str = ""  # Its name, where that is worth showing.
    booking: Booking | None = None
    is_booked: bool = False
    is_free: bool = False


class Desk:
    """The keeper of which match or practice round is on a table.

    `view` may be read at any time. Make every change inside `changing()`.
    """

    def __init__(
        self, store: Store, club: Club | None = None, number: int = 1, desks: Callable[[], Iterable["Desk"]] = tuple
    ) -> None:
        """Several `desks` may share a store and its club. Each has a `number` of its own."""
        self.store, self.club, self.number, self._desks = store, club or Club(store), number, desks
        self.shown_name = ""  # A lone table needs none.
        self.booking: Booking | None = None
        # While this table was closed, another may have taken its match.
        self.match, self._previous = (None if self._others_with(it) else it for it in self._recall_matches())
        self.practice = self.club.round(store.recall(self.own_setting("round")) or "")
        self.next_match = NextMatch(store, self._last_set_up, self.own_setting)
        self._lock = self.club.lock
        self._listeners: list[Callable[[], None]] = []
        self._keys: deque[str] = deque(maxlen=KEYS_REMEMBERED)
        self._dismissed: list[str] = json.loads(store.recall(self.own_setting("dismissed")) or "[]")
        self._round_changes = 0
        self.practice_stroke_entered_s = 0.0  # When a person last entered one, in Unix time.
        self._idle_match = Idleness(*last_activity(self.match))
        self._idle_round = Idleness(0, self.practice.started_s if self.practice else 0)
        self._ticked_s = 0.0
        self._follow_time()
        self.view = self._view(None)

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def changing(
        self, *, after: str | None = None, key: str | None = None, about: MatchLog | None = None
    ) -> Iterator[bool]:
        """Lock the desk, and tell the listeners afterwards. Yields False if the change with this key was made before.

        Raises `MovedOnError` if `after` is given, and is no longer the version of the table or of the match `about`.
        """
        with self._lock:
            match = about or self.match
            repeated = key is not None and (key in self._keys or (match is not None and match.has_key(key)))
            if not repeated and after not in (None, self.view.version, about and about.version):
                raise MovedOnError("The score changed just before your tap, so nothing was entered. Look again.")
            try:
                yield not repeated
                if key and not repeated:
                    self._keys.append(key)
            finally:
                self._show()

    def tick(self) -> None:
        """Call this often. It calls time if that has run out between two boards, and notices a wall clock being set."""
        if self.view.game_ends_s is not None and time.monotonic() - self._ticked_s >= 1:
            self._ticked_s = time.monotonic()
            with self.changing():
                if self.match and not self.practice:
                    self.match.call_time()
                    if self.booking and self._booked_match():
                        self.booking.call_time(self.match)

    def refresh(self) -> None:
        """Bring the view up to date with what was changed elsewhere, such as a name, or a match from another table."""
        with self._lock:
            self._show()

    @property
    def is_stale(self) -> bool:
        """Whether `refresh` would change the view, though the club has not changed."""
        match, view = self.match, self.view
        return self.is_free != view.is_free or bool(match and not self.practice and match.version != view.version)

    @property
    def is_abandoned(self) -> bool:
        """Whether nobody has played for a long time in the round, or in a match that is not over."""
        if self.practice:
            return self._idle_round.is_long
        return bool(self.match and not self.match.state.winner and self._idle_match.is_long and not self.is_booked)

    @property
    def is_free(self) -> bool:
        """Whether another match may be put on the table with nobody's play cut short."""
        match = self.match
        if self.is_abandoned or (match is None and not self.practice):
            return True
        if self.practice or match is None or _result_is_in_doubt(match):
            return False
        return bool(match.state.winner or match.removed or not (match.sheet.rows or match.sheet.set_up.players))

    @property
    def is_booked(self) -> bool:
        """Whether the table has a tournament's match that is not over."""
        return bool((match := self._booked_match()) and not match.state.winner)

    def require_unbooked(self) -> None:
        if self.is_booked:
            raise LogError("This table has a tournament's match: finish it, or ask the manager to enter its result.")

    def book(self, booking: Booking) -> None:
        """Take a tournament's match, or news of it. It goes on the table if that is free, unless it has been played."""
        if self.booking and self.booking.ticket == booking.ticket:
            self.booking = booking
            return
        self.club.catch_up()
        result = self.club.result_with(booking.ticket)
        match = result and self.store.match(result.match_id)
        needs_table = match is None or not (match is self.match or match.state.winner or match.removed)
        if needs_table and not self.is_free:
            return
        if match is None:
            self.start_match(booking.set_up)
        elif needs_table:
            with suppress(LogError):  # Its players have moved to another table.
                self.resume(match)
        self.booking = booking

    def cancel_booking(self, ticket: str) -> None:
        """Give up this booking. If its match is not over, that leaves the table, and is kept."""
        if self.booking and self.booking.ticket == ticket:
            if self.is_booked:
                self._put_on_table(None)
            self.booking = None

    def own_setting(self, setting: str) -> str:
        """The name under which the store keeps this table's value of a setting."""
        return setting if self.number == 1 else f"{setting} {self.number}"

    def is_recent(self, match: MatchLog) -> bool:
        """Whether the match is on the table, or was the one before."""
        return match is self.match or match is self._previous

    def answers_for(self, match_id: str) -> bool:
        """Whether news of this match is this table's. The first table's is also that of matches on no table."""
        at = (it for it in self._desks() if match_id in {it.match and it.match.id, it._previous and it._previous.id})
        return next((desk.number for desk in at), 1) == self.number

    @property
    def next_set_up(self) -> SetUp:
        return self.next_match.set_up

    def ask_for(self, rules: Rules | None, doubles: bool | None) -> bool:
        """Have the next match played so. True if that takes an unfinished match with other settings off the table.

        Asking for the same as last time is only a restart, and never ends a match that a phone set up otherwise.
        """
        changed, state = self.next_match.ask_for(rules, doubles), self.match.state if self.match else None
        if not (changed and state and not state.winner):
            return False
        if rules not in (None, latest_edition(state.rules)) or doubles is (not state.doubles):
            self.match, self._previous = None, self.match
        return self.match is None

    def start_match(self, set_up: SetUp, source: Source = Source.PERSON) -> MatchLog:
        self.set_round(None)
        opening = replace(set_up, mirrored=False, table=self.shown_name)
        match = self.store.start_as(opening, source, at_first_table=self.number == 1)
        if set_up.mirrored:
            match.record(set_up, source=Source.CAMERA)
        self._put_on_table(match)
        self.next_match.reset()
        return match

    def clear_table(self) -> None:
        """Take the match off the table. It is kept, and can be resumed."""
        self.set_round(None)
        self._put_on_table(None)

    def resume(self, match: MatchLog) -> None:
        if match.state.winner or match.removed:
            why = "was removed: bring it back first" if match.removed else "is over: start a rematch, or correct it"
            raise LogError(f"That match {why}.")
        if match is not self.match:
            self.require_unbooked()
        for other in self._others_with(match):
            if other.match is match:
                raise LogError(f"That match is on {other.shown_name}: start another one there first.")
            other._keep_matches(other.match, None)
        self.set_round(None)
        if match is not self.match:
            self._put_on_table(match)
        self._idle_match.note(None)

    def set_removed(self, match: MatchLog, *, removed: bool) -> None:
        if match.removed != removed:
            match.record(Remove(removed))
        if removed and match is self.match:
            self._put_on_table(None)

    def hand_over(self, match: MatchLog, first_id: str) -> None:
        """Move the plays from this one on to a match of their own, as they were new players'."""
        rows, set_up = match.sheet.rows, match.sheet.set_up
        if (first := next((n for n, row in enumerate(rows) if row.id == first_id), None)) is None:
            raise no_such_play(first_id)
        begins_a_board = isinstance(rows[first].play, Void) or not rows[first].before.board.begun
        if not (first and begins_a_board):
            raise LogError("New players take over from a rack: give the first play of a board after the match's first.")
        if match is not self.match:
            raise MovedOnError("Another match is on the table by now, so nothing was changed.")
        self.require_unbooked()
        theirs = SetUp(latest_edition(set_up.rules), set_up.doubles, mirrored=set_up.mirrored)
        hand_over(rows[first:], match, self.start_match(theirs))

    def match_in_play(self) -> MatchLog:
        """The table's match; before the first, one is started."""
        if self.practice:
            raise LogError("Somebody is practising: end the practice, or start a new match.")
        return self.match if self.match and not self.match.removed else self.start_match(self.next_set_up)

    def adopt(self, match: MatchLog) -> None:
        """Add a match that was scored elsewhere to the club's history, or bring it back. The table's own goes on."""
        with self.changing():
            is_new, set_up = not self.store.has_match(match.id), match.sheet.set_up
            with_ids = self.club.roster.to_log(set_up, None) if is_new else set_up
            if with_ids != set_up:  # It knew no roster, by which its names may be other players'.
                (match := match.copy()).record(with_ids)
            self.store.adopt(match.events)
            self.set_removed(self.store.match(match.id), removed=False)

    def dismiss(self, warning_id: str) -> None:
        dismissed = [*self._dismissed, warning_id][-DISMISSALS_REMEMBERED:]
        self.store.keep(self.own_setting("dismissed"), json.dumps(dismissed))
        self._dismissed = dismissed

    def start_round(self, player: str, drill: Drill | None = None) -> None:
        """Start a round of solo practice, or of this drill."""
        self.require_unbooked()
        player_id = self.club.roster.id_for(player) if player else id_from_name(player)
        begun, own_id = (uuid.uuid4().hex, player, time.time()), "" if player_id == id_from_name(player) else player_id
        self.set_round(DrillRound(*begun, drill, (), own_id) if drill else Round(*begun, (), own_id))

    def set_round(self, played: Round | DrillRound | None) -> None:
        """Put a practice round on the table. With None, the practice ends, and the table goes back to its match."""
        if played:
            self.club.keep_round(played)
        if (played and played.id) != (self.practice and self.practice.id):
            self.store.keep(self.own_setting("round"), played and played.id)
        self.practice = played
        self._round_changes += 1

    def _others_with(self, match: MatchLog | None) -> list["Desk"]:
        return [desk for desk in self._desks() if match and desk is not self and desk.is_recent(match)]

    def _last_set_up(self) -> SetUp | None:
        last = self.match or self._previous
        return last.sheet.set_up if last else None

    def _booked_match(self) -> MatchLog | None:
        match = self.match
        return match if match and self.booking and match.sheet.set_up.ticket == self.booking.ticket else None

    def _put_on_table(self, match: MatchLog | None) -> None:
        """Make this the table's match. The one that it replaces becomes the previous one, unless it has no play yet."""
        previous = None if self._previous is match else self._previous
        previous = self.match if self.match and (self.match.sheet.rows or not previous) else previous
        self._keep_matches(match, previous)

    def _latest_match(self) -> MatchLog | None:
        return self.store.latest_match() if self.number == 1 else None

    def _keep_matches(self, match: MatchLog | None, previous: MatchLog | None) -> None:
        ids = [each and each.id for each in (self._latest_match(), match, previous)]
        self.store.keep(self.own_setting("table"), json.dumps(ids))
        self.match, self._previous = match, previous

    def _recall_matches(self) -> tuple[MatchLog | None, MatchLog | None]:
        """The table's match and the one before, as they were saved. A match started in the store since then wins."""
        latest, previous = self._latest_match(), None
        latest_id, match_id, previous_id = json.loads(
            self.store.recall(self.own_setting("table")) or "[null, null, null]"
        )
        if latest_id != (latest and latest.id):
            return latest, None
        with suppress(StoreError):  # A damaged match of the past must not stop play.
            previous = self.store.match(previous_id) if previous_id else None
        return self.store.match(match_id) if match_id else None, previous

    def _follow_time(self) -> None:
        """Run the clock of only the match that is being played, and note any activity."""
        for match in filter(None, (self._previous, self.match)):
            match.run_clock(match is self.match and not self.practice)
        self._idle_match.note(last_activity(self.match)[0])
        self._idle_round.note(self._round_changes)

    def _show(self) -> None:
        self._follow_time()
        if (view := self._view(self.view)) != self.view:
            self.view = view
            for listener in self._listeners:
                listener()

    def _view(self, earlier: DeskView | None) -> DeskView:
        match = self.match
        set_up, previous = self.next_set_up, self._previous
        view = DeskView(match.sheet if match else Sheet(set_up), dismissed=frozenset(self._dismissed))
        view = view._replace(next_rules=set_up.rules, table=self.shown_name, is_free=self.is_free)
        view = view._replace(booking=self.booking, is_booked=self.is_booked)
        if previous and not previous.removed:
            view = view._replace(previous=(previous.id, previous.sheet))
        if match:
            view = view._replace(match_id=match.id, version=match.version, changed_s=match.events[-1].wall_s)
            view = view._replace(undoable=match.undoable, redoable=match.redoable, removed=match.removed)
            view = view._replace(paused=match.paused and not match.state.winner)
            if not match.paused and (left_s := match.sheet.time_left_s(match.clock)) is not None:
                view = view._replace(game_ends_s=time.time() + left_s)
                if earlier and earlier.game_ends_s and abs(earlier.game_ends_s - time.time() - left_s) < 0.5:
                    view = view._replace(game_ends_s=earlier.game_ends_s)
        if self.booking and match and self.is_booked and (ends_s := self.booking.ends_for(match)):
            view = view._replace(game_ends_s=min(ends_s, view.game_ends_s or ends_s))
        if self.practice:
            name = self.practice.player and self.club.roster.player(self.practice.player_id, self.practice.player).name
            version = f"{self.practice.id}.{self._round_changes}"
            changed_s = earlier.changed_s if earlier and earlier.version == version else time.time()
            view = view._replace(practice=self.practice._replace(player=name), version=version)
            view = view._replace(changed_s=changed_s, paused=False)
        # Only screens between matches show the club, so a stroke in play need not wait for it.
        state = view.sheet.state
        in_play = earlier and earlier.match_id == view.match_id and state.board.begun and not state.winner
        return view._replace(club=earlier.club if earlier and in_play and not self.practice else self.club.memory())


def _result_is_in_doubt(match: MatchLog) -> bool:
    """Whether the camera has just ended the match with a call that could be wrong in a way that matters."""
    if not match.state.winner or match.removed or not 0 <= time.time() - match.events[-1].wall_s < DOUBT_WAIT_S:
        return False
    last = match.sheet.last_ending
    return bool(last and last.doubtful and not evidence_of(last.entry).score_is_sure)
