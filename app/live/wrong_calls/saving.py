"""Makes the file of one wrong call from the ring's pictures."""

import json
from collections.abc import Sequence
from importlib import metadata
from io import BytesIO

import cv2
import numpy as np

from carromcam.hardware.frame import Picture
from carromcam.hardware.video.writer import LONG_SIDE_PX, Encoding, H264Writer
from carromcam.live.wrong_calls.ring import REACH, KeptFrame
from carromcam.offline.wrong_calls import CallNotes, WrongCall, stroke_line
from carromcam.scoring.analysis.corrected_calls import CorrectedCall
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.text.typed_games import write_game
from carromcam.vision.detection.detections import KINDS
from carromcam.vision.geometry import POCKETS_MM, project

_ENCODING = Encoding({"preset": "veryfast", "crf": "20", "bf": "0"}, long_side_px=LONG_SIDE_PX)


def wrong_call_file(corrected: CorrectedCall, frames: Sequence[KeptFrame], *, marked: bool) -> bytes:
    """The zip. It has no names, and shows nothing around the board. `marked` says that a person gave the pockets."""
    first, call, set_up = frames[0], corrected.call, corrected.before.set_up
    with H264Writer(clip := BytesIO(), _ENCODING) as writer:
        for frame in frames:
            writer.add(frame.time_s - first.time_s, _only_the_board(frame))
    nameless = corrected.before._replace(set_up=SetUp(set_up.rules, set_up.doubles, mirrored=set_up.mirrored))
    flick_s = call and call.event.video_s
    notes = CallNotes(
        carromcam=metadata.version("carromcam"),
        call=stroke_line(call.stroke) if call else None,
        truth=stroke_line(corrected.truth) if corrected.truth else None,
        confidence=call.evidence.confidence if call else None,
        flick=None if flick_s is None else round(flick_s - first.time_s, 3),
        game=write_game(nameless),
        pockets=project(first.pose, POCKETS_MM).round(1).tolist() if marked else None,
    )
    return WrongCall(notes, clip.getvalue()).zipped("".join(_observed(frame, first.time_s) for frame in frames))


def _only_the_board(frame: KeptFrame) -> Picture:
    """From a tripod the crop's corners show the players, so all beyond the board's outline is blanked."""
    picture = np.asarray(cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
    board = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(board, project(frame.pose, REACH * POCKETS_MM).astype(np.int32), (1,))
    picture[board == 0] = 0
    return picture


def _observed(frame: KeptFrame, first_s: float) -> str:
    found = frame.detections
    pieces = [
        {
            "at": at_mm.round(1).tolist(),
            "radius": round(float(radius_mm), 1),
            "confidence": round(float(confidence), 3),
            "kinds": {kind: round(float(chance), 3) for kind, chance in zip(KINDS, np.exp(logs), strict=True)},
        }
        for at_mm, radius_mm, confidence, logs in zip(
            found.at_mm, found.radius_mm, found.confidence, found.kind_logs, strict=True
        )
    ]
    pockets_px = project(frame.pose, POCKETS_MM).round(1).tolist()
    return json.dumps({"time": round(frame.time_s - first_s, 3), "pockets": pockets_px, "pieces": pieces}) + "\n"
