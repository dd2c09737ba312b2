"""The scorer's desk: what is being played at one table. The camera and every phone work through it, one at a time."""

import json
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from scoring.club import Club, Memory
from scoring.errors import LogError, MovedOnError
from scoring.events import SetUp
from scoring.match import Match
from scoring.practice import Round
from scoring.settings import CLUB, RULE_SETS, Rules, house_settings, latest_edition, rule_set, with_settings
from scoring.sheet import Sheet
from scoring.store import Store
from scoring.words import Source

KEYS_REMEMBERED = 256
DISMISSALS_REMEMBERED = 20  # Warnings are only ever about the last stroke.


class DeskView(NamedTuple):
    """The desk at one moment. `version` is another after every change to the match or the round."""

    sheet: Sheet
    match_id: str | None = None
    version: str = "none"
    changed_s: float = 0.0  # Unix time.
    can_undo: bool = False
    can_redo: bool = False
    paused: bool = False
    game_ends_s: float | None = None  # Unix time.
    practice: Round | None = None
    dismissed: frozenset[str] = frozenset()
    club: Memory = Memory()


class Desk:
    """`view` may be read at any time. Make every change inside `changing()`."""

    def __init__(self, store: Store) -> None:
        self.store, self.club = store, Club(store)
        self.match = store.latest_match()
        self.practice = self.club.round(store.recall("round") or "")
        self._asked: SetUp | None = None
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []
        self._keys: deque[str] = deque(maxlen=KEYS_REMEMBERED)
        self._dismissed: list[str] = json.loads(store.recall("dismissed") or "[]")
        self._round_changes = 0
        self.view = self._view(None)

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def changing(self, *, after: str | None = None, key: str | None = None) -> Iterator[bool]:
        """Hold the desk, and tell the listeners afterwards. It gives False if the change with this key was made before.

        Raises `MovedOnError` if `after` is given, and is no longer the version.
        """
        with self._lock:
            repeated = key is not None and (key in self._keys or (self.match is not None and self.match.has_key(key)))
            if not repeated and after not in (None, self.view.version):
                raise MovedOnError("The score changed just before your tap, so nothing was entered. Look again.")
            try:
                yield not repeated
                if key and not repeated:
                    self._keys.append(key)
            finally:
                self._show()

    @property
    def next_set_up(self) -> SetUp:
        """For a match that starts with nobody to ask: the last one's settings, without its names."""
        last = self._asked or (self.match.sheet.set_up if self.match else SetUp(CLUB, doubles=False))
        chosen = None if self._asked else self._recall_rules("next_rules")
        return SetUp(chosen or latest_edition(last.rules), last.doubles)

    @property
    def rule_choices(self) -> dict[str, Rules]:
        choices = dict(RULE_SETS)
        if house := self._recall_rules("house_rules"):
            choices["house"] = house
        if (rules := self.next_set_up.rules) not in choices.values():
            choices["last"] = rules
        return choices

    def ask_for(self, rules: Rules | None, doubles: bool | None) -> bool:
        """Have the next match played so. True if that leaves an unfinished match of another sort behind.

        Asking for the same as last time is only a restart, and never ends a match that a phone set up otherwise.
        """
        asked, usual = json.dumps([rules and _rules_json(rules), doubles]), self.next_set_up
        if changed := asked != self.store.recall("asked"):
            self.store.keep("asked", asked)
        if rules or doubles is not None:
            self._asked = SetUp(rules or usual.rules, usual.doubles if doubles is None else doubles)
        state = self.match.state if self.match else None
        if (
            changed
            and state
            and not state.winner
            and (rules not in (None, latest_edition(state.rules)) or doubles is (not state.doubles))
        ):
            self.match = None
        return state is not None and self.match is None

    def keep_house_rules(self, rules: Rules) -> None:
        """They are offered from now on, and are the next match's."""
        text = json.dumps(_rules_json(rules))
        self.store.keep("house_rules", text)
        self.store.keep("next_rules", text)
        self._asked = self._asked and replace(self._asked, rules=rules)

    def start_match(self, set_up: SetUp, source: Source = Source.PERSON) -> Match:
        self.set_round(None)
        self.match = self.store.start_match(set_up.rules, set_up.doubles, players=set_up.players, source=source)
        self._asked = None
        self.store.keep("next_rules", None)
        return self.match

    def match_in_play(self) -> Match:
        """The table's match; before the first, one is started."""
        if self.practice:
            raise LogError("Somebody is practising: end the practice, or start a new match.")
        return self.match or self.start_match(self.next_set_up)

    def adopt(self, match: Match) -> None:
        """Add a match that was scored elsewhere to the club's history. The table's own goes on undisturbed."""
        with self.changing():
            self.store.adopt(match.events)

    def dismiss(self, warning_id: str) -> None:
        dismissed = [*self._dismissed, warning_id][-DISMISSALS_REMEMBERED:]
        self.store.keep("dismissed", json.dumps(dismissed))
        self._dismissed = dismissed

    def start_round(self, player: str) -> None:
        self.set_round(Round(uuid.uuid4().hex, player, time.time()))

    def set_round(self, played: Round | None) -> None:
        """With None, the practice ends, and the table goes back to its match."""
        if played:
            self.club.keep_round(played)
        if (played and played.id) != (self.practice and self.practice.id):
            self.store.keep("round", played and played.id)
        self.practice = played
        self._round_changes += 1

    def _recall_rules(self, name: str) -> Rules | None:
        kept = json.loads(self.store.recall(name) or "null")
        return with_settings(rule_set(kept["rules"]), kept["settings"]) if kept else None

    def _show(self) -> None:
        if (view := self._view(self.view)) != self.view:
            self.view = view
            for listener in self._listeners:
                listener()

    def _view(self, earlier: DeskView | None) -> DeskView:
        match = self.match
        view = DeskView(match.sheet if match else Sheet(self.next_set_up), dismissed=frozenset(self._dismissed))
        if match:
            events = match.events
            view = view._replace(match_id=match.id, version=f"{match.id}.{len(events)}", changed_s=events[-1].wall_s)
            view = view._replace(can_undo=match.can_undo, can_redo=match.can_redo)
            view = view._replace(paused=match.paused and not match.state.winner)
            if not match.paused and (left_s := match.sheet.time_left_s(match.clock)) is not None:
                view = view._replace(game_ends_s=time.time() + left_s)
                if earlier and earlier.game_ends_s and abs(earlier.game_ends_s - time.time() - left_s) < 0.5:
                    view = view._replace(game_ends_s=earlier.game_ends_s)
        if self.practice:
            version = f"{self.practice.id}.{self._round_changes}"
            changed_s = earlier.changed_s if earlier and earlier.version == version else time.time()
            view = view._replace(practice=self.practice, version=version, changed_s=changed_s, paused=False)
            view = view._replace(can_undo=bool(self.practice.steps), can_redo=False)
        # Only screens between matches show the club, so a stroke in play need not wait for it.
        in_play = earlier and earlier.match_id == view.match_id and view.sheet.rows and not view.sheet.state.winner
        return view._replace(club=earlier.club if earlier and in_play and not self.practice else self.club.memory())


def _rules_json(rules: Rules) -> dict[str, object]:
    return {"rules": rules.name, "settings": house_settings(rules)}
