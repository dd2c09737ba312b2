"""Scores videos that have a truth beside them, as they are and as copies: turned, recoloured, small and slow."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

import carromcam
from carromcam.hardware.frame import Picture
from carromcam.hardware.video.reader import Video
from carromcam.scoring.terms import Seat
from carromcam.system.process import use_one_thread
from simulator.film.writing import write_video
from simulator.grading import grade_strokes
from simulator.trials import truth_of
from tools.accuracy.figures import out_of, print_table

_RECOLOUR = np.array([[0.85, 0.2, 0.0], [0.05, 0.8, 0.08], [0.05, 0.1, 0.62]])  # Colder, dimmer and washed out.


def _to_480p(picture: Picture) -> Picture:
    height, width = (round(side * 240 / min(picture.shape[:2])) * 2 for side in picture.shape[:2])
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


COPIES: dict[str, Callable[[Picture], Picture]] = {
    "turned": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE),
    "recoloured": lambda picture: cv2.transform(picture, _RECOLOUR),
    "480p": _to_480p,
    "15fps": lambda picture: picture,
}


def _copied(video: Video, name: str) -> Iterator[tuple[float, Picture]]:
    due_s = 0.0
    for frame in video:
        if frame.time_s >= due_s:
            due_s = (int(frame.time_s * 15 + 0.01) + 0.99) / 15 if name == "15fps" else 0
            yield frame.time_s, COPIES[name](frame.bgr)


def grade(source: Path, name: str, folder: Path) -> Counter[str]:
    truth, video = truth_of(source), source
    if name != "original":
        video = folder / f"{source.stem}-{name}.mp4"
        if not video.exists():
            with Video(source) as original:
                write_video(video, _copied(original, name), 30, 21, "ultrafast")
    for stroke in truth["strokes"] if name == "turned" else []:
        stroke["seat"] = list(Seat)[(list(Seat).index(stroke["seat"]) + 1) % 4].value
    counts, faults = grade_strokes(truth, carromcam.analyse(video, rules=truth["rules"], doubles=truth["players"] == 4))
    print("".join(f"{source.stem}, {name}: {fault}\n" for fault in faults), end="", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--copy", action="append", choices=["original", *COPIES], help="only these")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the copies for the next run")
    args = parser.parse_args()
    use_one_thread()
    rows = []
    with TemporaryDirectory() as temporary:
        for name in args.copy or ["original", *COPIES]:
            counts = sum((grade(video, name, args.keep or Path(temporary)) for video in args.videos), Counter[str]())
            right = out_of(counts["right"], counts["strokes"])
            faults = (counts[fault] for fault in ("missed", "phantom", "wrong and unmarked", "doubtful"))
            rows.append((name, right, *faults, out_of(counts["final states right"], counts["films"])))
    faults_shown = ("Missed", "Phantoms", "Wrong and unmarked", "Doubtful")
    print_table(("Copy", "Strokes right", *faults_shown, "Final states right"), rows)


if __name__ == "__main__":
    main()
