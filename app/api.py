"""The Python API: score a match play by play, or from a video."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from carromcam.scoring.log.events import SetUp, Undo
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.house_rules import load_rules
from carromcam.scoring.text.notation import read_play
from carromcam.scoring.text.typed_games import write_game
from carromcam.scoring.text.wording import describe


class Match:
    """A match in memory. `rules` is "home", "club", "icf" or the path of a house-rules file.

    Bad input raises a `ScoringError` and changes nothing.
    """

    def __init__(self, rules: str | Path = "club", *, doubles: bool = False) -> None:
        self._match = MatchLog.start(load_rules(rules), doubles)

    def play(self, line: str) -> str:
        """Play one line of the notation, such as "white striker" or "-", and return the ruling in words."""
        event = self._match.record(read_play(line))
        return describe(next(row for row in reversed(self._match.sheet.rows) if row.id == event.id))

    def undo(self) -> None:
        """Take back the last play."""
        self._match.record(Undo())

    @property
    def state(self) -> dict[str, Any]:
        """Where the match stands, as `carromcam score --json` gives it."""
        return self._match.state.to_json()

    @property
    def notation(self) -> str:
        """The match so far, as text that `carromcam score` reads."""
        return write_game(self._match.sheet)


def analyse(
    video: str | Path | Sequence[str | Path],
    rules: str | Path = "club",
    *,
    doubles: bool = False,
    pockets: Sequence[Sequence[float]] | None = None,
    start: float = 0.0,
    end: float | None = None,
) -> dict[str, Any]:
    """Score a video, and return what `carromcam analyse --json` prints.

    `video` may list the files of one recording, in order. `start` and `end` are in seconds.
    `pockets` is the (x, y) pixel of each pocket in the first frame, for a board that is not found by itself.
    Raises `MediaError` for a file that cannot be read or shows no board, and `ScoringError` for bad rules.
    """
    from carromcam.offline.analysis import Analysis, AnalysisRequest  # Here, so that scoring alone never loads OpenCV.

    videos = [Path(each) for each in ([video] if isinstance(video, str | PathLike) else video)]
    request = AnalysisRequest(
        videos, SetUp(load_rules(rules), doubles), pockets, start, math.inf if end is None else end
    )
    with Analysis(request) as analysis:
        for _ in analysis:
            pass
        return analysis.finish().to_json()
