"""What the camera stores with a stroke. A stroke that a person entered has none of it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from carromcam.scoring.log.history import Entry
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Kind, Source

PocketName = Literal["top-left", "top-right", "bottom-right", "bottom-left"]


class SeenDrop(NamedTuple):
    """A piece dropping into a pocket."""

    kind: Kind
    time_s: float
    pocket: PocketName

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind.value, "time": self.time_s, "pocket": self.pocket}


class SeenPath(NamedTuple):
    """The stretch of a piece's way that the camera followed. Each of `points` is seconds, x and y."""

    kind: Kind
    points: Sequence[Sequence[float]]


class RestingCoin(NamedTuple):
    """A coin where it lay before the stroke."""

    kind: Kind
    x_mm: float
    y_mm: float


class Evidence(NamedTuple):
    """What the camera saw of one stroke, and how sure it was. Places are board mm, and times are the frames'.

    Earlier versions stored fewer fields, so each has a default.
    """

    confidence: float | None = None  # The chance that the stroke was read rightly.
    doubts: Sequence[str] = ()  # Sentences, for a doubtful stroke.
    score_is_sure: bool = False  # Any doubt leaves the score and the turn as they are.
    rest_s: float | None = None  # When all was still again.
    from_mm: Sequence[float] | None = None  # Where the striker lay: x and y.
    drops: Sequence[SeenDrop] = ()
    speed_mm_per_s: float | None = None  # The striker's.
    oversize_striker: bool = False
    paths: Sequence[SeenPath] = ()
    coins: Sequence[RestingCoin] = ()
    pose: Sequence[Sequence[float]] | None = None  # The 3 x 3 homography from the board to the picture.
    base_line_mm: Sequence[float] | None = None  # The shooter's: its middle, half gap and end.

    @classmethod
    def from_json(cls, stored: object) -> "Evidence":
        """Read an event's `evidence`. Keys that this version does not know are passed over."""
        if not isinstance(stored, dict):
            return cls()
        confidence = stored.get("confidence")
        return cls(
            confidence=confidence if isinstance(confidence, float | int) else None,
            doubts=stored.get("doubts", ()),
            score_is_sure=bool(stored.get("score_is_sure")),
            rest_s=stored.get("rest"),
            from_mm=stored.get("from"),
            drops=[SeenDrop(Kind(it["kind"]), it["time"], it["pocket"]) for it in stored.get("drops", ())],
            speed_mm_per_s=stored.get("speed"),
            oversize_striker=bool(stored.get("oversize_striker")),
            paths=[SeenPath(Kind(it["kind"]), it["points"]) for it in stored.get("paths", ())],
            coins=[RestingCoin(Kind(kind), x, y) for kind, x, y, *_ in stored.get("pieces", ())],
            pose=stored.get("pose"),
            base_line_mm=stored.get("base_line"),
        )

    def to_json(self) -> dict[str, Any]:
        """The form that is stored. Its keys never change."""
        return {
            "confidence": self.confidence,
            "doubts": self.doubts,
            "score_is_sure": self.score_is_sure,
            "rest": self.rest_s,
            "from": self.from_mm,
            "drops": [drop.to_json() for drop in self.drops],
            "speed": self.speed_mm_per_s,
            "oversize_striker": self.oversize_striker,
            "paths": [path._asdict() for path in self.paths],
            "pieces": self.coins,
            "pose": self.pose,
            "base_line": self.base_line_mm,
        }


def stored_evidence(entry: Entry) -> dict[str, Any] | None:
    """A play's latest evidence, as it is stored. A person's amendment leaves the camera's standing."""
    return next((each.evidence for each in (entry.reading, entry.event) if isinstance(each.evidence, dict)), None)


def evidence_of(entry: Entry) -> Evidence:
    """A play's latest evidence, without what a person has overruled.

    There is no `confidence` in a person's reading. Only those `drops` stay that are still said to have dropped.
    """
    evidence, drops = Evidence.from_json(stored_evidence(entry)), []
    pocketed = list(entry.play.pocketed) if isinstance(entry.play, Stroke) else []
    for drop in evidence.drops:
        if drop.kind in pocketed:
            pocketed.remove(drop.kind)
            drops.append(drop)
    return evidence._replace(
        confidence=evidence.confidence if entry.reading.source is Source.CAMERA else None, drops=drops
    )
