"""A sample video played as a real table is: it goes on whether or not its camera, or `live`, is working."""

import json
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from fractions import Fraction
from itertools import count, cycle, islice

import av
import cv2

from carromcam.hardware.video.reader import Video
from tests.hardware.peers import Phone
from tests.waiting import PATIENCE_S, wait_until

FPS = 30
WAITING_FRAMES = 8


class Scene:
    """The players wait, with only the sensor's noise, until `play`. Then the video runs again and again."""

    def __init__(self, video):
        self._video, self._news, self._playing, self._over = video, threading.Condition(), False, False
        self._strokes = json.loads(video.with_suffix(".json").read_text())["strokes"]
        self.picture, self.time_s, self.began_wall_s = None, 0.0, None
        self._thread = threading.Thread(target=self._run, daemon=True)
        with Video(video) as opened:
            self.length_s = opened.duration_s

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._over = True
        self._thread.join()

    def play(self):
        self._playing = True

    def next_picture(self):
        with self._news:
            self._news.wait(1)
            return self.picture

    def strokes_until(self, end_s):
        laps = range(int(end_s // self.length_s) + 1)
        strokes = [s | {"time": s["time"] + lap * self.length_s} for lap in laps for s in self._strokes]
        return [stroke for stroke in strokes if stroke["time"] < end_s]

    def _pictures(self):
        with Video(self._video) as video:
            still = [frame.bgr for frame in islice(video, WAITING_FRAMES)]
        for number, picture in enumerate(cycle(still)):
            if self._playing:
                break
            yield cv2.add(picture, (number % 2,) * 3)
        self.began_wall_s = time.time()
        for lap in count():
            with Video(self._video) as video:
                for frame in video:
                    self.time_s = lap * self.length_s + frame.time_s
                    yield frame.bgr

    def _run(self):
        began_s = time.monotonic()
        for number, picture in enumerate(self._pictures()):
            time.sleep(max(began_s + number / FPS - time.monotonic(), 0))
            with self._news:
                self.picture = picture
                self._news.notify_all()
            if self._over:
                return


class MjpegCamera:
    """A phone's app. `start` returns once a client could get pictures."""

    def __init__(self, scene, _folder):
        self._scene, self._phone = scene, None
        self._port = free_port()
        self.address = f"http://club:s3cret@127.0.0.1:{self._port}/video"

    def start(self):
        self._phone = Phone(self._jpeg, self._port)

    def kill(self):
        self._phone.__exit__()

    def stall(self):
        self._phone.mood = "stalls"

    def resume(self):
        self._phone.mood = "streams"

    def _jpeg(self):
        return cv2.imencode(".jpg", self._scene.next_picture(), [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


class RtspCamera:
    """mediamtx, fed with H.264 that has a key frame every second. `start` returns once it has pictures to give."""

    def __init__(self, scene, folder, transport="tcp"):
        """With "udp" it answers 461 to RTP over TCP."""
        self._transport, rtp_port = transport, free_port() // 2 * 2
        self._scene, self._settings, port = scene, folder / "mediamtx.yml", free_port()
        self.address = f"rtsp://club:s3cr%65t@127.0.0.1:{port}/table"
        rights = [{"action": "publish"}, {"action": "read"}]
        settings = {
            "logLevel": "error",
            "rtspAddress": f"127.0.0.1:{port}",
            "rtspTransports": [transport],
            "rtpAddress": f"127.0.0.1:{rtp_port}",
            "rtcpAddress": f"127.0.0.1:{rtp_port + 1}",
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "authInternalUsers": [{"user": "club", "pass": "s3cret", "permissions": rights}],
            "paths": {"table": {}, "other": {}},
        }
        self._settings.write_text(json.dumps(settings))

    def start(self):
        self._server, self._publishing = subprocess.Popen(["mediamtx", self._settings]), threading.Event()
        self._publisher = threading.Thread(target=self._keep_publishing, args=[self._server], daemon=True)
        self._publisher.start()
        assert self._publishing.wait(PATIENCE_S)

    def kill(self):
        self._server.kill()
        self._server.wait()
        self._publisher.join()

    def stall(self):
        self._server.send_signal(signal.SIGSTOP)

    def resume(self):
        self._server.send_signal(signal.SIGCONT)

    def _keep_publishing(self, server):
        while server.poll() is None:
            with suppress(av.FFmpegError):
                self._publish(server)
            time.sleep(0.05)

    def _publish(self, server):
        height, width = wait_until(lambda: self._scene.picture is not None and self._scene.picture.shape[:2])
        with av.open(self.address, "w", "rtsp", container_options={"rtsp_transport": self._transport}) as container:
            options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "18", "g": str(FPS), "threads": "1"}
            stream = container.add_stream("libx264", FPS, options)
            stream.width, stream.height, stream.codec_context.time_base = width, height, Fraction(1, 1000)
            began_s, last_ms = time.monotonic(), -1
            while server.poll() is None:
                planes = cv2.cvtColor(self._scene.next_picture(), cv2.COLOR_BGR2YUV_I420)
                frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
                frame.pts = last_ms = max(last_ms + 1, round((time.monotonic() - began_s) * 1000))
                frame.time_base = Fraction(1, 1000)
                container.mux(stream.encode(frame))
                self._publishing.set()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
