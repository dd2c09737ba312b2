"""What the dashboard needs to know of a table. Places are mm from the board's centre, x right and y down."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple, Protocol

from carromcam.scoring.club.desk import Desk, DeskView
from carromcam.scoring.club.drills import Placing
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.reminder import Reminder
from carromcam.scoring.terms import Kind, Seat


class CameraStatus(StrEnum):
    """What the camera is doing, as the pages show it."""

    NONE = auto()
    CONNECTING = auto()
    LOOKING = auto()
    WATCHING = auto()
    LOST = auto()
    ENDED = auto()


class SeenPiece(NamedTuple):
    """A piece where the camera sees it."""

    id: int
    kind: Kind
    x_mm: int
    y_mm: int
    radius_mm: int


class SeenLine(NamedTuple):
    """A seat's base lines: from the centre to midway between them, from there to each, and out to an end circle."""

    seat: Seat
    middle_mm: int
    half_gap_mm: int
    end_mm: int


class Bed(NamedTuple):
    """The board as the camera sees it. `pocket_mm` is from the centre to a pocket's, along either axis."""

    pocket_mm: int
    pocket_radius_mm: int
    base_lines: tuple[SeenLine, ...]
    pieces: tuple[SeenPiece, ...]
    moving: bool = False  # A stroke is being played.


class EquipmentHealth(NamedTuple):
    """How the equipment is. `sensors` is None with none, else whether they are all well."""

    camera: CameraStatus = CameraStatus.NONE
    camera_text: str = ""
    sensors: bool | None = None
    recording: bool = False
    warnings: tuple[str, ...] = ()


class LivePicture(NamedTuple):
    """One of the camera's pictures for the scoreboard. Each new one has another `number`."""

    number: int
    jpeg: bytes
    board_box: tuple[float, ...]  # Left, top, right and bottom, as shares of the picture: what a screen must not crop.


class WrongCallOffer(NamedTuple):
    """A corrected stroke whose clip can still be saved."""

    id: str
    words: str


class CorrectionCount(NamedTuple):
    """How many strokes a camera's latest matches had, and how many of those people corrected."""

    matches: int
    strokes: int
    corrected: int


class SentFrames(NamedTuple):
    """What the camera page of a phone sends at one time. `sender` tells one page from another."""

    sender: str
    size_px: tuple[int, int]
    content: bytes
    battery_percent: int | None
    charging: bool


class TableView(NamedTuple):
    """A table at one moment. It never changes, so any thread may read it. A desk's view alone makes one."""

    desk: DeskView
    health: EquipmentHealth = EquipmentHealth()
    bed: Bed | None = None
    reminders: tuple[Reminder, ...] = ()
    pictured: frozenset[str] = frozenset()  # The strokes that have pictures of before and after.
    placing: Placing | None = None  # During a drill, while the camera sees the bed.
    wrong_calls: tuple[WrongCallOffer, ...] = ()

    @property
    def sheet(self) -> Sheet:
        return self.desk.sheet


class Table(Protocol):
    """A table as the dashboard needs it: its desk, and its view as that changes."""

    @property
    def desk(self) -> Desk: ...

    @property
    def view(self) -> TableView:
        """The table now. It is asked for from many threads."""

    def on_change(self, listener: Callable[[], None]) -> None:
        """Call this, from any thread, whenever `view` has become another."""


class Equipment(Protocol):
    """The camera and the sensors, for the set-up page. It is used from many threads, and raises `SetUpError`."""

    def to_json(self) -> dict[str, Any]: ...

    def cameras(self) -> list[dict[str, str]]:
        """The `name` and `label` of each camera that is plugged in."""

    def use_camera(self, name: str | None) -> None: ...

    def trust_certificate(self, fingerprint: str) -> None: ...

    def receive_frames(self, sent: SentFrames) -> None:
        """Raises `CameraReplacedError` if another page has become the camera, and `MovedOnError` if no phone is one."""

    def aim_json(self) -> dict[str, Any]:
        """What is found in the picture now, and advice on it."""

    def wrong_call(self, play_id: str) -> bytes | None:
        """A corrected stroke as a zip, if its pictures are still there."""

    def corrections(self) -> CorrectionCount: ...

    def use_pockets(self, points_px: Sequence[tuple[float, float]] | None) -> None:
        """Find the board by these four pockets. With None, it is searched for."""

    def use_sensors(self, on: bool) -> None: ...

    def picture(self) -> bytes | None:
        """What the camera sees, with what was found drawn on it, as a JPEG."""

    def live_picture(self) -> LivePicture | None:
        """The part of that picture around the board, for the scoreboard. It may be asked for many times a second."""

    def overhead_picture(self, *, paths: bool) -> bytes:
        """The board from straight above, as a JPEG. `paths` are those of the last stroke."""

    def stroke_picture(self, play_id: str, when: str) -> bytes | None:
        """The bed "before" or "after" a stroke, as a JPEG."""
