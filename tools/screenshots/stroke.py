"""Draws the pictures of `stroke.md` from the sample video, and prints the chances that its text gives."""

from itertools import pairwise

import cv2
import numpy as np

from carromcam.cli.commands.live import DEMO_VIDEO
from carromcam.hardware.video.reader import Video
from carromcam.system.process import use_one_thread
from carromcam.vision.detection.detections import KINDS
from carromcam.vision.evidence.episodes import EpisodeFinder
from carromcam.vision.geometry import POCKET_NAMES, VIEW, VIEW_PX, flatten, project
from carromcam.vision.observing.observer import Observer
from simulator.trials import truth_of
from tools.paths import IMAGES

INKS = [(255, 255, 255), (255, 200, 0), (255, 0, 255), (0, 255, 0)]  # For each Kind.


def ring(picture, at_mm, ink, label=""):
    x, y = project(VIEW, at_mm).round().astype(int).tolist()
    cv2.circle(picture, (x, y), 13, ink, 2, cv2.LINE_AA)
    cv2.putText(picture, label, (x + 15, y + 5), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0), 1, cv2.LINE_AA)


def with_sightings(view, scene):
    hidden = cv2.resize(scene.clearance_mm, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_NEAREST) == 0
    picture = np.where(hidden[..., None], view // 2 + np.uint8((120, 60, 0)), view)
    for at_mm, logs, confidence in zip(
        scene.detections.at_mm, scene.detections.kind_logs, scene.detections.confidence, strict=True
    ):
        if confidence > 0.3:
            ring(picture, at_mm, INKS[logs.argmax()])
    return picture


def with_changes(view, state, other):
    picture = view.copy()
    for key, at_mm, chances in zip(state.keys, state.at_mm, state.chances, strict=True):
        if key not in other.keys and chances.max() > 0.1:
            ring(picture, at_mm, INKS[chances.argmax()], f"{chances.max():.2f}")
    return picture


def with_paths(view, paths):
    picture = view.copy()
    for path in paths:
        for start, end in pairwise(project(VIEW, np.array(path.points)[:, 1:]).round().astype(int).tolist()):
            cv2.line(picture, start, end, INKS[KINDS.index(path.kind)], 2, cv2.LINE_AA)
            cv2.circle(picture, end, 3, INKS[KINDS.index(path.kind)], -1, cv2.LINE_AA)
    return picture


def main():
    use_one_thread()
    true = next(stroke for stroke in truth_of(DEMO_VIDEO)["strokes"][3:] if len(stroke["pocketed"]) == 1)
    observer, finder, looks = Observer(), EpisodeFinder(patient=True), {}
    with Video(DEMO_VIDEO) as video:
        for frame in video:
            seen = observer.observe(frame)
            for name, time_s in (("before", true["time"] - 0.1), ("after", true["rest"] + 0.2)):
                if frame.time_s > time_s and name not in looks:
                    looks[name] = frame.bgr, flatten(frame.bgr, seen.scene.pose), seen.scene
            if told := [episode for episode in finder.update(seen) if abs(episode.time_s - true["time"]) < 0.5]:
                break
    (frame, before, scene), (_, after, _), episode = looks["before"], looks["after"], told[0]
    frame = cv2.resize(frame, (VIEW_PX * frame.shape[1] // len(frame), VIEW_PX), interpolation=cv2.INTER_AREA)
    changes = [with_changes(before, episode.before, episode.after), with_changes(after, episode.after, episode.before)]
    cv2.imwrite(str(IMAGES / "stroke-observed.jpg"), np.hstack([frame, with_sightings(before, scene)]))
    cv2.imwrite(
        str(IMAGES / "stroke-evidence.jpg"), np.hstack([changes[0], with_paths(after, episode.paths), changes[1]])
    )
    pocket, kind = np.unravel_index(episode.drops.argmax(), episode.drops.shape)
    print(true, episode.flicks[0], episode.contact, POCKET_NAMES[pocket], KINDS[kind], sep="\n")
    print(episode.drops.max(), episode.jumps.max(), episode.after.unseen.max())


if __name__ == "__main__":
    main()
