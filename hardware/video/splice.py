"""Puts stretches of H.264 pictures and of sound into one MP4, without encoding the pictures again.

Nothing else is carried over, so the place that a phone notes in its videos stays behind.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from fractions import Fraction
from heapq import merge
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.audio.stream import AudioStream
from av.container import InputContainer, OutputContainer
from av.stream import Stream

from carromcam.hardware.video.containers import go_towards, moving_pictures, open_container
from carromcam.hardware.video.footage import Cut
from carromcam.hardware.video.writer import TICK_S

Packet: TypeAlias = "av.Packet[Any]"
SAMPLES_PER_S = 48_000
MOST_REORDERED = 16  # H.264's limit on the frames that may wait to be shown.


def splice(target: Path, pictures: Sequence[Cut], sound: Sequence[Cut]) -> float:
    """Write the cuts as one MP4. Returns when it starts on the cuts' clock, which is at a key frame.

    Raises `av.FFmpegError` if the pictures cannot be copied as they are, and `OSError` if the disk is full.
    """
    with ExitStack() as opened:
        options = {"movflags": "+faststart"}
        output = opened.enter_context(av.open(f"file:{target.absolute()}", "w", "mp4", container_options=options))
        with open_container(pictures[0].path) as first:
            stream = output.add_stream_from_template(moving_pictures(first, pictures[0].path))
        stream.time_base = TICK_S
        packets = chain.from_iterable(map(_picture_packets, pictures))
        if (opening := next(packets, None)) is None:
            raise av.InvalidDataError(0, "There is no key frame to start from")
        start_s = opening[0]
        tracks = [_restamped(chain([opening], packets), stream, start_s), _sound(output, sound, start_s)]
        for packet in merge(*tracks, key=lambda packet: (packet.dts or 0) * (packet.time_base or 0)):
            output.mux(packet)
    return start_s


def _picture_packets(cut: Cut) -> Iterator[tuple[float, float | None, Packet]]:
    """A cut's video packets, each with when it is shown and when it is decoded, on the cut's clock."""
    with open_container(cut.path) as container, suppress(av.InvalidDataError, av.EOFError):
        stream = moving_pictures(container, cut.path)
        tick_s = float(stream.time_base or 0)
        if cut.from_s - cut.shift_s > (stream.start_time or 0) * tick_s + 1:
            go_towards(container, stream, cut.from_s - cut.shift_s - 1)
        held: list[tuple[float, float | None, Packet]] = []  # Since the last key frame that comes soon enough.
        key_s = None
        for packet in container.demux(stream):
            if packet.pts is None or not packet.size:
                continue
            shown_s = packet.pts * tick_s + cut.shift_s
            decoded_s = None if packet.dts is None else packet.dts * tick_s + cut.shift_s
            if packet.is_corrupt or (decoded_s is not None and decoded_s >= cut.to_s):
                break
            if packet.is_keyframe and (key_s is None or shown_s <= cut.from_s + 1e-3):
                held, key_s = [], shown_s
            if key_s is not None and shown_s >= key_s:
                held.append((shown_s, decoded_s, packet))
            if decoded_s is not None and decoded_s > cut.from_s:
                yield from held
                held = []
        yield from held


def _restamped(
    packets: Iterator[tuple[float, float | None, Packet]], stream: Stream, start_s: float
) -> Iterator[Packet]:
    last = -MOST_REORDERED - 1  # Matroska gives no time of decoding for its first few.
    for number, (shown_s, decoded_s, packet) in enumerate(packets):
        ticks = last + 1 if decoded_s is None else round((decoded_s - start_s) / TICK_S)
        last = max(ticks, last + 1) if number else ticks
        packet.duration = round((packet.duration or 0) * (packet.time_base or 0) / TICK_S)
        packet.pts, packet.dts, packet.time_base = round((shown_s - start_s) / TICK_S), last, TICK_S
        packet.stream = stream
        yield packet


def _sound(output: OutputContainer, cuts: Sequence[Cut], start_s: float) -> Iterator[Packet]:
    """Add a sound stream now, and return its packets to come. AAC is copied if all of it is alike."""
    formats = {path: _sound_format(path) for path in {cut.path for cut in cuts}}
    cuts = [cut for cut in cuts if formats[cut.path]]
    if not cuts:
        return iter(())
    kinds = {each for each in formats.values() if each}
    if len(kinds) > 1 or kinds.pop()[0] != "aac":
        return _encoded(output.add_stream("aac", SAMPLES_PER_S, layout="stereo"), cuts, start_s)
    with open_container(cuts[0].path) as first:
        return _copied(output.add_stream_from_template(_sound_streams(first)[0]), cuts, start_s)


def _sound_streams(container: InputContainer) -> list[AudioStream]:
    return [each for each in container.streams.audio if each.codec_context and each.codec_context.sample_rate]


def _sound_format(path: Path) -> tuple[Any, ...] | None:
    with open_container(path) as container:
        coders = (stream.codec_context for stream in _sound_streams(container))
        return next(((it.name, it.sample_rate, it.layout.name, it.extradata) for it in coders), None)


def _sound_packets(cut: Cut, start_s: float) -> Iterator[tuple[float, Packet]]:
    """A cut's sound packets, each with its time in the new file. Damage ends the sound, and nothing else."""
    with open_container(cut.path) as container, suppress(av.FFmpegError):
        if cut.from_s - cut.shift_s > 5:
            go_towards(container, moving_pictures(container, cut.path), cut.from_s - cut.shift_s - 2)
        for packet in container.demux(_sound_streams(container)[0]):
            if packet.pts is not None and packet.size and packet.time_base and not packet.is_corrupt:
                time_s = float(packet.pts * packet.time_base) + cut.shift_s
                if time_s >= cut.to_s:
                    return
                if time_s >= max(cut.from_s, start_s):
                    yield time_s - start_s, packet


def _copied(stream: AudioStream, cuts: Sequence[Cut], start_s: float) -> Iterator[Packet]:
    last = -1
    for time_s, packet in chain.from_iterable(_sound_packets(cut, start_s) for cut in cuts):
        ticks = round(time_s / TICK_S)
        if ticks > last + 0.005 / TICK_S or last < 0:
            packet.duration = round((packet.duration or 0) * (packet.time_base or 0) / TICK_S)
            packet.pts = packet.dts = last = ticks
            packet.time_base, packet.stream = TICK_S, stream
            yield packet


def _encoded(stream: AudioStream, cuts: Sequence[Cut], start_s: float) -> Iterator[Packet]:
    done = 0
    for cut in cuts:
        resampler, fresh = av.AudioResampler("fltp", "stereo", SAMPLES_PER_S), True
        for time_s, packet in _sound_packets(cut, start_s):
            if fresh or time_s - done / SAMPLES_PER_S > 0.1:  # Sound runs on unbroken, unless there is a real gap.
                done, fresh = max(done, round(time_s * SAMPLES_PER_S)), False
            with suppress(av.FFmpegError, ValueError):  # A damaged packet, or sound that changes its sort.
                decoded: list[Any] = packet.decode()
                for sound in chain.from_iterable(map(resampler.resample, decoded)):
                    sound.pts, sound.time_base = done, Fraction(1, SAMPLES_PER_S)
                    done += sound.samples
                    yield from stream.encode(sound)
    yield from stream.encode()
