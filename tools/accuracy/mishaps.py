"""Scores a board with each stroke in turn cut out of its film, and then with each in turn wrongly corrected.

The board's result must be right, or else something in it marked.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from carromcam.hardware.video.reader import Video
from carromcam.referee.decoder import LatestBed
from carromcam.referee.referee import Referee
from carromcam.sample_videos import SAMPLES
from carromcam.scoring.log.events import Amend, SetUp
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.system.process import use_one_thread
from carromcam.vision.evidence.episode import Episode
from carromcam.vision.evidence.episodes import EpisodeFinder
from carromcam.vision.observation import Observation, Patch
from carromcam.vision.observing.observer import Observer
from simulator.observed import refereed
from simulator.trials import truth_of
from tools.accuracy.figures import print_table

SAMPLE = SAMPLES / "whole-board.mp4"
RIGHT, MARKED, UNMARKED = "The board's result is right", "It is wrong, and marked", "It is wrong, and not marked"


def without(observations: list[Observation], start_s: float, end_s: float, *, joined: bool) -> Iterator[Observation]:
    """Yield the observations as if a span's frames were cut out. If the ends are `joined`, no time seems missing."""
    patches, lost_s = list[Patch](), (end_s - start_s) * joined
    for observation in observations:
        if observation.frame_s < start_s:
            yield observation
        elif observation.frame_s < end_s or (patches and not observation.looked):
            patches += observation.patches
        else:
            moved = replace(observation, frame_s=observation.frame_s - lost_s, time_s=observation.time_s - lost_s)
            flashes = tuple(flash._replace(time_s=flash.time_s - lost_s) for flash in observation.flashes)
            yield replace(moved, patches=(*patches, *observation.patches), flashes=flashes)
            patches = []


def miscorrected(episodes: list[Episode], end: LatestBed, set_up: SetUp, number: int) -> Sheet:
    """The sheet after a person wrongly corrects one stroke: to nothing pocketed, or else to the shooter's coin."""
    referee, done = Referee(set_up), False
    for episode in episodes:
        referee.add_episode(episode)
        if not done and referee.match and len(rows := referee.match.sheet.stroke_rows) > number:
            stroke, board, done = rows[number].play, rows[number].before.board, True
            assert isinstance(stroke, Stroke)
            wrong = () if stroke.pocketed else (board.colour_of(board.turn),)
            referee.match.record(Amend(rows[number].id, Stroke(wrong, seat=stroke.seat)))
    referee.add_bed(end)
    return referee.match.sheet if referee.match else Sheet(set_up)


def verdict(sheet: Sheet, truth: dict[str, Any]) -> str:
    if sheet.state.to_json()["boards"] == truth["final"]["boards"]:
        return RIGHT
    return MARKED if any(row.doubtful for row in sheet.rows) else UNMARKED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, default=SAMPLE, help="with its truth beside it")
    video = parser.parse_args().video
    use_one_thread()
    truth, observer, finder = truth_of(video), Observer(), EpisodeFinder(patient=True)
    with Video(video) as frames:
        observations = [observer.observe(frame) for frame in frames]
    episodes = [*(episode for observation in observations for episode in finder.update(observation)), *finder.finish()]
    set_up, bed = SetUp(RULE_SETS[truth["rules"]], truth["players"] == 4), finder.bed()
    assert bed
    results: dict[str, list[str]] = {
        "Cut out of the film": [],
        "Cut out, with the ends joined": [],
        "Wrongly corrected": [],
    }
    for number, stroke in enumerate(truth["strokes"]):
        for name, joined in zip(results, (False, True), strict=False):
            cut = without(observations, stroke["time"] - 0.3, stroke["rest"] + 0.3, joined=joined)
            results[name].append(verdict(refereed(cut, truth), truth))
        results["Wrongly corrected"].append(
            verdict(miscorrected(episodes, LatestBed(bed, 0, True), set_up, number), truth)
        )
    for name, verdicts in results.items():
        for number in (number for number, it in enumerate(verdicts, 1) if it == UNMARKED):
            print(f"Stroke {number}, {name.lower()}: the board's result is wrong, and nothing is marked.")
    rows = [(name, it.count(RIGHT), it.count(MARKED), it.count(UNMARKED)) for name, it in results.items()]
    print_table(("The stroke is", RIGHT, MARKED, UNMARKED), rows)


if __name__ == "__main__":
    main()
