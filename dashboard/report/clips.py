"""What the clip of one stroke shows. It is taken from a report's JSON, so a report on disk has all that it needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class StrokeClip(NamedTuple):
    """One stroke, as `content.play_json` gives it. `flick_s` is its time in the `video`. With none, it is drawn."""

    play: dict[str, Any]
    sides: tuple[str, str]
    score_before: tuple[int, int]
    video: Path | None
    flick_s: float


def clip_of(match: dict[str, Any], play_id: str, video_at: Callable[[str], Path]) -> StrokeClip | None:
    """None unless the match has this stroke, and a camera saw it. `video_at` finds a segment's source."""
    for play in match["plays"]:
        if play["id"] == play_id and play["trails"]:
            segment, (one, other) = match["reels"][play["reel"]], (side["name"] for side in match["sides"])
            video = video_at(segment["source"]) if segment["source"] else None
            score = tuple(play.get("score_before", play["score"]))  # An earlier release's report has only the second.
            return StrokeClip(play, (one, other), score, video, play["at_s"] - segment["zero_s"])
    return None
