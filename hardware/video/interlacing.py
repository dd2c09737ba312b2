"""Deinterlaces video from camcorders and capture cards, whose two moments in one picture comb whatever moves."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby

import av
from av.filter import Graph

Timed = tuple[float, av.VideoFrame]


def progressive(pictures: Iterable[Timed]) -> Iterator[Timed]:
    """The same pictures at the same times, with each interlaced one rebuilt from its first field."""
    for (interlaced, *_), run in groupby(pictures, lambda timed: _layout(timed[1])):
        if interlaced:
            yield from _rebuilt(run)
        else:
            yield from run


def _layout(picture: av.VideoFrame) -> tuple[bool, int, int, str]:
    return picture.interlaced_frame, picture.width, picture.height, picture.format.name


def _rebuilt(run: Iterable[Timed]) -> Iterator[Timed]:
    graph, times_s = Graph(), deque[float]()
    graph.threads = 1
    for number, (time_s, picture) in enumerate(run):
        picture.pts, picture.time_base = number, Fraction(1, 25)  # The filter needs some; the true times wait here.
        if not number:
            source = graph.add_buffer(None, picture.width, picture.height, picture.format, time_base=picture.time_base)
            graph.link_nodes(source, graph.add("bwdif", "send_frame"), graph.add("buffersink")).configure()
        times_s.append(time_s)
        graph.vpush(picture)
        yield from _ready(graph, times_s)
    graph.vpush(None)
    yield from _ready(graph, times_s)


def _ready(graph: Graph, times_s: deque[float]) -> Iterator[Timed]:
    with suppress(av.BlockingIOError, av.EOFError):
        while times_s:
            picture = graph.vpull()
            yield times_s.popleft(), picture
