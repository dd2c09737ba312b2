"""What is sent under each of a table's topics. Fields may be added; a reader passes over those it does not know."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from carromcam.dashboard.table import Bed, CameraStatus
from carromcam.dashboard.views.scoreboard_types import ScoreboardJson, Text
from carromcam.scoring.errors import ScoringError, quoted
from carromcam.scoring.log.codec import action_from_json, action_to_json
from carromcam.scoring.log.events import Event, SetUp
from carromcam.scoring.log.practice import PracticeStep
from carromcam.scoring.rules.settings import house_settings, in_edition, rule_set, with_settings
from carromcam.scoring.rules.state import StateJson
from carromcam.scoring.storage.store import LogMark, StoredEvent
from carromcam.scoring.terms import FULL_SET, Source
from carromcam.scoring.text.names import clean_name, clean_players

MAX_MESSAGE_BYTES = 512_000  # Far above a full stretch of log, or a view with the paths of a break.
MAX_DEPTH = 16
MAX_EVENTS = 100  # In one message.
MAX_ROUNDS = 1000

_STRINGS = re.compile(rb'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_BRACKETS = re.compile(rb"[][{}]")


class MessageError(ScoringError):
    """A message cannot be understood. The text goes on from "The message ..."."""


def _with_coin_set(state: StateJson) -> StateJson:
    state.setdefault("coin_set", {"white": FULL_SET.white, "black": FULL_SET.black})
    return state


CheckedState = Annotated[StateJson, AfterValidator(_with_coin_set)]
Count = Annotated[int, Field(ge=0, lt=10**12)]
Time = Annotated[float, Field(ge=0, lt=1e11)]
Id = Annotated[str, Field(pattern=r"^[0-9A-Za-z_-]{1,64}$")]
Name = Annotated[str, AfterValidator(clean_name)]


class Payload(BaseModel):
    """The base of every message and part of one. It converts no types, and passes over unknown fields."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)


class Message(Payload):
    """The base of a table's messages. `run` is new at each start, which tells two tables of one name apart."""

    name: Annotated[Name, Field(min_length=1)]
    run: Id


class StatusMessage(Message):
    """A table's `status`: whether it is online."""

    online: bool


class TableStanding(Message):
    """A table's `state`: its match, and where that stands."""

    match: Id | None
    players: list[Text]
    phase: Text
    paused: bool
    needs: list[Text]
    state: CheckedState


class EquipmentCondition(Message):
    """A table's `health`: how its camera and sensors are doing."""

    camera: CameraStatus
    sensors: bool | None
    recording: bool
    warnings: list[Text]


def checked_set_up(set_up: SetUp) -> SetUp:
    """The set-up, if its rules and names are possible. Raises `ScoringError`."""
    rules = in_edition(with_settings(rule_set(set_up.rules.name), house_settings(set_up.rules)), set_up.rules.edition)
    return replace(set_up, rules=rules, players=clean_players(set_up.players, set_up.doubles))


class MatchEvent(Payload):
    """An event of the match log, without the camera's evidence."""

    id: Id
    match: Id
    sequence: Count
    time: Time
    video_time: float | None
    source: Source
    action: dict[str, Any]

    @classmethod
    def of(cls, event: Event) -> "MatchEvent":
        when = {"time": event.wall_s, "video_time": event.video_s}
        where = {"id": event.id, "match": event.match_id, "sequence": event.sequence}
        return cls.model_construct(**where, **when, source=event.source, action=action_to_json(event.action))  # type: ignore[arg-type]

    def event(self) -> Event:
        """The event as the log holds it. Raises `MessageError`."""
        try:
            if isinstance(action := action_from_json(self.action), SetUp):
                action = checked_set_up(action)
        except (ValueError, ScoringError):
            raise MessageError("holds an event that is unknown or impossible") from None
        return Event(self.id, self.match, self.sequence, self.id, action, self.source, self.time, self.video_time)


class EventMessage(Message, MatchEvent):
    """One of a table's `events`, as it happens."""


class ViewMessage(Message):
    """What the table's own screen shows. `serial` rises with each; `time` and `up_s` are of its sending.

    `is_free` is whether it can take a tournament's match, and `playing` are the names in a match that is not over.
    """

    serial: Count
    time: Time
    up_s: Time
    needs: Annotated[list[Text], Field(max_length=10)]
    state: CheckedState
    scoreboard: ScoreboardJson
    is_free: bool = False
    is_booked_by_hall: bool = False
    playing: Annotated[list[Name], Field(max_length=4)] = []


class PiecesMessage(Message):
    """A table's `bed`: where its pieces lie."""

    bed: Bed | None


class LogEntry(Payload):
    """One place in a table's log. `event` is None if the table cannot read it."""

    position: Count
    id: Id
    follows: Id | None
    event: MatchEvent | None

    def logged(self) -> StoredEvent:
        if self.event and self.event.id != self.id:
            raise MessageError("holds an event with two ids")
        return StoredEvent(LogMark(self.position, self.id), self.follows, self.event.event() if self.event else None)


class LogMessage(Message):
    """A stretch of the table's log; an empty one is its heartbeat.

    `after` are the marks of the place that the stretch follows, `last` is the whole log's last position, and `serial`
    is the latest view's. `time` is of its sending, and `store_version` is that of the table's store.
    """

    # Older tables call it `marks`. Halls of their age would drop what is new in an event, so they must find none.
    after: Annotated[list[tuple[Count, Id]], Field(max_length=64, validation_alias=AliasChoices("after", "marks"))]
    entries: Annotated[list[LogEntry], Field(max_length=MAX_EVENTS)]
    last: Count
    serial: Count
    time: Time | None = None
    store_version: Count = 0


class Practised(Payload):
    """A cleared practice round. `id` is of this finish: the round gets another if it is undone and cleared again."""

    id: Id
    player: Name
    started_s: Time
    strokes: Count
    left: Count

    @property
    def steps(self) -> tuple[PracticeStep, ...]:
        return (PracticeStep(self.strokes, self.left),)


class RoundsMessage(Message):
    """A table's `rounds`: its practice bests, and the ids of finishes that were undone."""

    rounds: Annotated[list[Practised], Field(max_length=MAX_ROUNDS)]
    taken_back: Annotated[list[Text], Field(max_length=MAX_ROUNDS)] = []


class LogRequest(Payload):
    """A hall's request to one run of a table: for its log `after` this position, or with None for all that it shows."""

    run: Id
    after: Count | None


class BookingMessage(Payload):
    """A hall's match for one run of a table, or with no `set_up` the end of it. `left_s` is of the room's countdown."""

    run: Id
    set_up: dict[str, Any] | None
    heading: Annotated[list[Name], Field(max_length=2)] = []
    left_s: Annotated[float, Field(gt=-1e9, lt=1e9)] | None = None


MODELS: dict[str, type[Payload]] = {
    "status": StatusMessage,
    "state": TableStanding,
    "health": EquipmentCondition,
    "events": EventMessage,
    "view": ViewMessage,
    "bed": PiecesMessage,
    "log": LogMessage,
    "rounds": RoundsMessage,
    "ask": LogRequest,
    "booking": BookingMessage,
}
Model = TypeVar("Model", bound=Payload)


def encode(fields: Mapping[str, Any]) -> bytes:
    """The fields as a payload. What is not valid Unicode, as a file's name in a warning may be, is replaced."""
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def decode(model: type[Model], payload: bytes) -> Model:
    """The message in a payload. Raises `MessageError`."""
    if len(payload) > MAX_MESSAGE_BYTES:
        raise MessageError(f"is over {MAX_MESSAGE_BYTES // 1000} KB")
    steps = (1 if bracket in b"[{" else -1 for bracket in _BRACKETS.findall(_STRINGS.sub(b"", payload)))
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise MessageError(f"is nested over {MAX_DEPTH} deep")
    try:
        return model.model_validate_json(payload)
    except ValidationError as error:
        place = ".".join(map(str, error.errors(include_input=False)[0]["loc"]))
        raise MessageError(f"has no valid {quoted(place)}" if place else "is not a JSON object") from None
    except ScoringError:
        raise MessageError("holds a name that is too long") from None
