"""Makes a stroke's clip from a report on disk."""

from pathlib import Path

from carromcam.dashboard.report.clips import clip_of
from carromcam.dashboard.report.pages import value_in
from carromcam.dashboard.report.segments import VIDEO_NAME
from carromcam.hardware.files import MediaError
from carromcam.report.clips import make_clip
from carromcam.scoring.text.wording import counted


def save_clip(report: Path, match: int, stroke: int, path: Path) -> Path:
    """Both numbers count from 1. Raises `MediaError`, and never replaces a file."""
    if path.suffix.lower() != ".mp4":
        raise MediaError(f"A clip is an MP4, so {path} would not play: give a name that ends in .mp4.")
    folder = report.parent if report.name == "index.html" else report
    try:
        matches = value_in((folder / "page/data.js").read_text(encoding="utf-8"))["matches"]
        if match > len(matches):
            raise MediaError(f"{folder} has only {counted(len(matches), 'match', 'matches')}: give a lower --match.")
        ids = [play["id"] for play in matches[match - 1]["plays"] if play["number"]]
        if stroke > len(ids):
            raise MediaError(
                f"That match has only {counted(len(ids), 'stroke')}: give the number that its report shows."
            )
        clip = clip_of(matches[match - 1], ids[stroke - 1], lambda _: folder / VIDEO_NAME)
    except (OSError, ValueError, LookupError, TypeError):
        raise MediaError(f"{report} is not a whole report: name the folder that `analyse --out` wrote.") from None
    if clip is None:
        raise MediaError(f"The camera did not follow stroke {stroke}, so there is nothing to show: choose another.")
    content = make_clip(clip)
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise MediaError(f"{path} cannot be written ({error.strerror}): give another name with --out.") from None
    return path
