"""The worker process for one task on an upload. It prints its progress, and then how it ended, as lines of JSON."""

import json
import math
import os
import re
import sys
import threading
import time
from pathlib import Path

from carromcam.dashboard.report.jobs import ANALYSE
from carromcam.dashboard.report.uploads import Analysed, Upload
from carromcam.hardware.files import MediaError
from carromcam.scoring.errors import ScoringError
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.scoring.terms import Source
from carromcam.system.process import use_one_thread

PROGRESS_EVERY_S = 0.25
_WAY_OUT = "If one is there, show when play begins, or where its pockets are."


def main(task: str, folder: Path) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    use_one_thread()
    upload = Upload.at(folder)
    try:
        problem = _analyse(upload) if task == ANALYSE else _film(upload, task)
    except ScoringError as error:
        problem = str(error)
    except OSError as error:
        problem = f"The video cannot be kept ({error.strerror}): make room on the disk, and try again."
    except MediaError as error:
        problem = _for_the_page(str(error), upload)
    print(json.dumps({"problem": problem}), flush=True)


def _analyse(upload: Upload) -> str | None:
    from carromcam.offline.analysis import Analysis, AnalysisRequest, NoBoardInVideoError
    from carromcam.report.making import watch_and_keep

    folder, record, set_up = upload.folder, upload.record, upload.record.set_up
    request = AnalysisRequest(upload.paths, set_up, record.pockets_px, record.start_s)
    for left in [*folder.glob("page/*"), *folder.glob(f"{FILE_NAME}*")]:  # By a try that was cut short.
        left.unlink()
    try:
        with Store(folder) as store, Analysis(request, store.start_match) as analysis:
            result, segment = watch_and_keep(analysis, folder, _ProgressPrinter())
            if not store.match_ids():  # A person may yet enter the strokes.
                store.start_match(set_up.rules, set_up.doubles, players=set_up.players, source=Source.CAMERA)
            warning = result.warning and _for_the_page(result.warning, upload)
            upload.note(analysed=Analysed(segment=segment, warning=warning, match_ids=store.match_ids()[::-1]))
    except MediaError as error:
        words = _for_the_page(str(error), upload)
        if isinstance(error, NoBoardInVideoError):
            words = f"{words.partition(': film the whole')[0].removesuffix('.')}. {_WAY_OUT}"
        needs_help = isinstance(error, NoBoardInVideoError) or record.start_s > 0  # Else another try would fail too.
        upload.note(error=words, needs_help=needs_help)
        if needs_help:
            return None
    for path in upload.paths:
        path.unlink()
    return None


def _film(upload: Upload, name: str) -> str | None:
    from carromcam.report.films import make_film

    if (analysed := upload.record.analysed) is None:
        return "This video has not been analysed yet."
    with Store(upload.folder) as own, Store(upload.data) as history:
        sheets = [match.sheet for match in upload.matches(own, history)]
    return make_film(name, upload.folder, analysed.segment, sheets, _ProgressPrinter())


def _for_the_page(words: str, upload: Upload) -> str:
    """An error's text with the uploaded files' own names, and without advice that needs a command line."""
    words = re.sub(r" If [^.]* --\w+\.", "", words)
    names = {str(path): part.name for path, part in zip(upload.paths, upload.record.parts, strict=True)}
    return re.sub("|".join(map(re.escape, names)), lambda path: names[path[0]], words)


class _ProgressPrinter:
    """A `GoOn` that prints the share that is done, a few times a second. It never says to stop."""

    def __init__(self) -> None:
        self._printed_s = -math.inf

    def __call__(self, _doing: str, done_s: float, total_s: float | None) -> bool:
        if time.monotonic() - self._printed_s > PROGRESS_EVERY_S:
            self._printed_s = time.monotonic()
            print(json.dumps({"share": min(done_s / total_s, 1) if total_s else None}), flush=True)
        return True


def _end_with_parent() -> None:
    """Exit when standard input closes, as it does if the dashboard is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
