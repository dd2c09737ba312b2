"""Opens a video file's container, and finds its moving pictures and its length."""

from pathlib import Path

import av
import cv2
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from carromcam.hardware.files import MediaError, is_heic, is_mp4_family, read_head
from carromcam.hardware.video.opening import MAX_SIDE_PX, open_input

# Only containers that hold their own pictures: a playlist could open other files or addresses.
# The sound formats are here so that they get their own message.
_OPEN_OPTIONS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,dv,nut,ivf,yuv4mpegpipe,wav,mp3,flac,aac",
}


def open_container(path: Path) -> InputContainer:
    """Open a video file. Raises `MediaError`."""
    head = read_head(path, "video")
    if is_heic(head):
        raise still_picture(path)
    try:
        # The prefix keeps a name with a colon from being taken for an address.
        return open_input(f"file:{path.absolute()}", _OPEN_OPTIONS)
    except av.FFmpegError:
        if str(path).isprintable() and cv2.haveImageReader(str(path)):  # OpenCV crashes on undecodable names.
            raise still_picture(path) from None
        if is_mp4_family(head):
            raise MediaError(
                f"{path} is truncated or damaged, and has lost its index: copy it again from the camera."
            ) from None
        raise MediaError(f"{path} is not a video: give an MP4, MOV, MKV, WebM, AVI or MPEG-TS file.") from None


def family_of(container: InputContainer) -> str:
    """FFmpeg's name for the container's format: "mov" for MP4 too, and "matroska" for WebM too."""
    return container.format.name.partition(",")[0]


def go_towards(container: InputContainer, stream: VideoStream, stamp_s: float) -> bool:
    """Jump to the last key frame before a timestamp, if the container has an index to trust. True if it did."""
    if family_of(container) not in {"mov", "matroska"} or not stream.time_base:
        return False
    try:
        container.seek(int(stamp_s / stream.time_base), stream=stream)
    except av.FFmpegError:
        return False
    return True


def key_frame_stamps_s(path: Path) -> list[float]:
    """The timestamps of the key frames that `go_towards` can reach. Raises `MediaError`."""
    with open_container(path) as container:
        stream = moving_pictures(container, path)
        if not go_towards(container, stream, 0):  # Matroska reads its index at the first jump.
            return []
        return [entry.timestamp * float(stream.time_base or 0) for entry in stream.index_entries if entry.is_keyframe]


def moving_pictures(container: InputContainer, path: Path) -> VideoStream:
    """The container's main video stream. Raises `MediaError`."""
    streams = [stream for stream in container.streams.video if Disposition.attached_pic not in stream.disposition]
    if not streams:
        holds = "only sound" if container.streams.audio else "no pictures"
        raise MediaError(f"{path} holds {holds}: give a video of the board.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise MediaError(f"{path} uses a codec that cannot be decoded: convert it to H.264.")
    # A cover picture or a preview may come first, and is not always marked as one.
    stream = max(streams, key=lambda it: (it.frames != 1, it.codec_context.name != "mjpeg", _area_px(it)))
    coder = stream.codec_context
    width = round(coder.width * (stream.sample_aspect_ratio or 1))
    if max(width, coder.width, coder.height) > MAX_SIDE_PX:
        raise MediaError(f"{path} is {width} by {coder.height} pixels: scale it to at most {MAX_SIDE_PX} a side.")
    return stream


def declared_duration_s(container: InputContainer, stream: VideoStream) -> float | None:
    # FFmpeg shortens a cut AVI's duration to fit, but leaves its count of ticks.
    ticks = stream.frames if container.format.name == "avi" else stream.duration
    if ticks and stream.time_base:
        return float(ticks * stream.time_base)
    return container.duration / av.time_base if container.duration else None


def still_picture(path: Path) -> MediaError:
    return MediaError(f"{path} is a still picture: give a video, or use `carromcam detect` for photos.")


def _area_px(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height
