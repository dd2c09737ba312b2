"""Where cameras usually have their video, for an address that gives only a host."""

from urllib.parse import SplitResult

HTTP_PORTS = (8080, 4747, 8081, 81, 80)  # Phones' apps, ESP32 cameras, and the rest.
RTSP_PORTS = (554, 8554)
PATHS = {
    "http": (
        *("/", "/video", "/stream", "/?action=stream", "/videofeed", "/mjpegfeed", "/stream.mjpg", "/video.mjpg"),
        *("/mjpg/video.mjpg", "/cgi-bin/mjpg/video.cgi"),
    ),
    "rtsp": (
        *("/", "/stream1", "/stream", "/live", "/cam", "/Streaming/Channels/101", "/h264Preview_01_main"),
        *("/cam/realmonitor?channel=1&subtype=0", "/axis-media/media.amp", "/live/ch0", "/11", "/onvif1"),
    ),
}


def addresses_to_try(given: SplitResult) -> list[list[SplitResult]]:
    """The whole addresses that this one may mean, all on its host. Those of one scheme and port are listed together.

    What was given is kept: only a missing scheme, port or path is guessed.
    """
    ports = {"rtsp": RTSP_PORTS, "http": HTTP_PORTS}
    has_path = given.path not in {"", "/"} or given.query or given.scheme == "tcp"
    if given.scheme:
        others = () if given.port or has_path else ports.get(given.scheme, ())
        places = [(given.scheme, given.netloc)]
        places += [(given.scheme, f"{given.netloc}:{port}") for port in others if port not in {80, 554}]
    elif given.port:
        places = [(scheme, given.netloc) for scheme in ("http", "rtsp")[:: -1 if given.port in RTSP_PORTS else 1]]
    else:
        places = [(scheme, f"{given.netloc}:{port}") for scheme in ports for port in ports[scheme]]
    return [
        [given._replace(scheme=scheme, netloc=host)]
        if has_path
        else [SplitResult(scheme, host, *path.partition("?")[::2], "") for path in PATHS[scheme.removesuffix("s")]]
        for scheme, host in places
    ]
