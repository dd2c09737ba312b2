"""One stroke of a sample video, small, and written again in the forms that people's videos have."""

import json
from fractions import Fraction
from functools import cache
from itertools import takewhile

import av
import cv2
import numpy as np
from av.stream import Disposition
from av.video.reformatter import Colorspace

from carromcam.hardware.video.reader import Video
from carromcam.sample_videos import SAMPLES

SAMPLE = SAMPLES / "whole-board.mp4"
TRUTH = json.loads(SAMPLE.with_suffix(".json").read_text())
STROKE = next(stroke for stroke in TRUTH["strokes"][2:] if stroke["pocketed"] in (["white"], ["black"]))
FLICK_S = 1.0
START_S, END_S = STROKE["time"] - FLICK_S, STROKE["rest"] + 0.7
SIZE_PX = (560, 420)
MS = Fraction(1, 1000)
FAST = {
    "libx264": {"preset": "superfast", "crf": "18", "threads": "1", "g": "20"},
    "libx265": {"preset": "ultrafast", "crf": "16", "x265-params": "log-level=none:pools=none:frame-threads=1"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "20", "b": "0", "threads": "1"},
    "libsvtav1": {"preset": "12", "crf": "20", "svtav1-params": "lp=1"},
    "mjpeg": {"qmax": "3"},
}
# From BT.709's primaries to BT.2020's, for blue, green and red.
WIDER = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]], np.float32)


@cache
def pictures():
    """Each with its time."""
    with Video(SAMPLE, START_S) as video:
        frames = list(takewhile(lambda frame: frame.time_s < END_S, video))
    return [(it.time_s - frames[0].time_s, cv2.resize(it.bgr, SIZE_PX, interpolation=cv2.INTER_AREA)) for it in frames]


def unevenly(timed):
    """As a phone films in poor light: frames are left out, and the rest are not on the beat."""
    return [(time_s + 0.004 * (number % 3), bgr) for number, (time_s, bgr) in enumerate(timed) if number % 5 != 4]


def in_hdr(bgr, curve):
    """By ITU-R BT.2100, with white at 203 nits. In 16 bits."""
    nits = np.linspace(0, 203, 4096)
    if curve == "pq":
        power = (nits / 10_000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = (nits / 1000) ** (1 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    light = cv2.transform(cv2.LUT(bgr, (np.linspace(0, 1, 256) ** 2.4).astype(np.float32)), WIDER)
    return (signal * 65535).astype(np.uint16)[(light.clip(0, 1) * 4095).astype(np.uint16)]


def write(path, timed=None, codec="libx264", layout="yuv420p", *, turn=0, hdr=None, sound=None, first_s=0.0, **odd):
    """`odd` may ask for a `cover` picture, `fields`, a pixel `aspect`, or the container's `options`."""
    timed = timed or pictures()
    with av.open(f"file:{path}", "w", container_options=odd.get("options", {})) as container:
        if odd.get("cover"):
            cover = container.add_stream("mjpeg", width=640, height=640, pix_fmt="yuvj420p")
            cover.disposition = Disposition.attached_pic if odd["cover"] == "marked" else Disposition.default
        options = FAST[codec] | ({"flags": "+ildct", "x264-params": "tff=1"} if odd.get("fields") else {})
        stream = container.add_stream(codec, 30, options, pix_fmt=layout)
        coder = stream.codec_context
        if path.suffix != ".avi":
            coder.time_base = MS
        if turn:
            stream.set_display_rotation(turn)
        if hdr:
            coder.color_trc, coder.color_primaries, coder.colorspace = {"pq": 16, "hlg": 18}[hdr], 9, 9
        coder.sample_aspect_ratio = aspect = odd.get("aspect", Fraction(1))
        height, width = np.rot90(timed[0][1], turn // 90).shape[:2]
        stream.width, stream.height = round(width / aspect), height
        voice = sound and container.add_stream(sound, 48_000, layout="mono")
        if odd.get("cover"):
            container.mux(cover.encode(av.VideoFrame(640, 640, "yuvj420p")) + cover.encode())
        if voice:
            container.mux(_tone(voice, first_s, timed[-1][0]))
        for number, (time_s, shown) in enumerate(timed):
            bgr = np.rot90(shown, -turn // 90).copy()
            if odd.get("fields"):  # The second field is of a later moment.
                bgr[1::2] = timed[min(number + 1, len(timed) - 1)][1][1::2]
            frame = av.VideoFrame.from_ndarray(in_hdr(bgr, hdr) if hdr else bgr, "bgr48le" if hdr else "bgr24")
            matrix = Colorspace.BT2020 if hdr else None
            frame = frame.reformat(stream.width, height, layout, dst_colorspace=matrix, threads=1)
            frame.pts, frame.time_base = round((first_s + time_s) / MS), MS
            container.mux(stream.encode(_interlaced(frame) if odd.get("fields") else frame))
        container.mux(stream.encode())
    return path


def _tone(stream, first_s, length_s):
    """It sounds only from the flick on."""
    times_s = np.arange(round(length_s * 48_000)) / 48_000
    samples = np.sin(2 * np.pi * 440 * times_s) * 0.5 * (times_s > FLICK_S)
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate, frame.pts, frame.time_base = 48_000, round(first_s * 48_000), Fraction(1, 48_000)
    return stream.encode(frame) + stream.encode()


def _interlaced(frame):
    graph = av.filter.Graph()
    source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=MS)
    graph.link_nodes(source, graph.add("setfield", "tff"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()


def sound_begins_s(path):
    with av.open(str(path)) as container:
        return next(frame.time for frame in container.decode(audio=0) if np.abs(frame.to_ndarray()).max() > 0.15)
