"""Reads what the camera stored with a stroke. A person's stroke has none of it."""

from typing import Any

from carromcam.scoring.log.history import Entry
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Source


def evidence_of(entry: Entry) -> dict[str, Any]:
    """The latest that there is: a person's amendment leaves the camera's paths standing."""
    return next((each.evidence for each in (entry.reading, entry.event) if isinstance(each.evidence, dict)), {})


def confidence_of(entry: Entry) -> float | None:
    """The chance that the camera gave its reading; None for a person's."""
    confidence = evidence_of(entry).get("confidence") if entry.reading.source is Source.CAMERA else None
    return confidence if isinstance(confidence, float | int) else None


def drops_of(entry: Entry) -> list[dict[str, Any]]:
    """When and into which pocket each piece dropped; none once an amendment says that other pieces did."""
    drops = evidence_of(entry).get("drops", [])
    agrees = isinstance(entry.play, Stroke) and tuple(drop["kind"] for drop in drops) == entry.play.pocketed
    return [dict(drop) for drop in drops] if agrees else []
