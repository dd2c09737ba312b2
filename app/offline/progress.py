"""Runs an analysis while showing its progress, and stops it when asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from carromcam.offline.analysis import Analysis, AnalysisResult
from carromcam.system.process import Interruption
from carromcam.vision.observation import Observation
from carromcam.vision.results import DetectedBoard

# Takes what is being done, and the seconds of video done and in all. Returns whether to go on.
GoOn = Callable[[str, float, float | None], bool]
# Is given each frame's observation, and the board as it is known then.
FrameListener = Callable[[Observation, DetectedBoard | None], None]

INTERRUPTED_STATUS = 130  # What a shell reports after Ctrl-C.


def watch(analysis: Analysis, go_on: GoOn, listeners: Sequence[FrameListener] = ()) -> AnalysisResult:
    """Run an analysis to its end, or until it is told to stop."""
    start_s, length_s = analysis.footage.start_s, analysis.footage.length_s
    for seen in analysis:
        if seen:
            for listener in listeners:
                listener(seen, analysis.board)
        if not go_on("Watching", analysis.time_s - start_s, length_s):
            return analysis.finish(interrupted=True)
    return analysis.finish()


@contextmanager
def progress_bar(interruption: Interruption) -> Iterator[GoOn]:
    """A `GoOn` that draws a bar if standard error is a terminal, and says to stop after an interruption."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal) as progress:
        task = progress.add_task("Watching", total=None)

        def go_on(doing: str, done_s: float, total_s: float | None) -> bool:
            progress.update(task, description=doing, completed=done_s, total=total_s)
            return not interruption.asked

        yield go_on
