"""Stand-ins for a phone and an Arduino, on loopback and on a pty."""

import os
import threading
import time
import tty
from binascii import crc_hqx
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Phone(ThreadingHTTPServer):
    """A server that streams whatever JPEG `picture()` gives, to club:s3cret. Its `mood` may change at any time."""

    def __init__(self, picture, port=0):
        super().__init__(("127.0.0.1", port), _Streamer)
        self.picture, self.mood, self.calls, self.wakes_s = picture, "streams", 0, 0.0
        self.host = f"127.0.0.1:{self.server_port}"
        self.address = f"http://club:s3cret@{self.host}/video"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.mood = "hangs up"
        self.shutdown()
        self.server_close()


class _Streamer(BaseHTTPRequestHandler):
    """The phone's answer to one request."""

    def do_GET(self):
        if self.headers["Authorization"] != "Basic Y2x1YjpzM2NyZXQ=":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="phone"')
            self.end_headers()
            return
        if self.path in {"/", "/about"}:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html>The app's own page</html>")
            return
        if self.path == "/shot.jpg":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n" + self.server.picture())
            return
        self.server.calls += 1
        time.sleep(self.server.wakes_s)
        with suppress(ConnectionError):
            if self.server.mood == "streams":
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=next")
                self.end_headers()
            while self.server.mood == "streams":
                jpeg = self.server.picture()
                head = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")
            if self.server.mood == "stalls":  # This connection never speaks again, whatever later ones do.
                self.rfile.read()

    def log_message(self, *_):
        pass


def line(*fields, version=1):
    body = ",".join(map(str, (f"CC{version}", *fields))).encode()
    return b"$%b*%04X\r\n" % (body, crc_hqx(body, 0xFFFF))


class PretendArduino:
    """An Arduino on a pty, for tests that need no firmware. Leaving the `with` block unplugs it."""

    def __init__(self, version=1):
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.port, self.stuck, self.silent = os.ttyname(self._far), 0, False
        self._version, self._number, self._counts = version, 0, [0] * 4
        self._lock, self._unplugged = threading.RLock(), threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self):
        self._heart.start()
        return self

    def __exit__(self, *_):
        self._unplugged.set()
        self._heart.join()
        os.close(self._near)
        os.close(self._far)

    def drop(self, beam, blocked_us=8000, lost=False):
        with self._lock:
            self._counts[beam] += 1
            cleared_us = _now_us()
            for _ in range(0 if lost else 2):
                self._send("DROP", beam, self._counts[beam], cleared_us, blocked_us)

    def _beat(self):
        while not self._unplugged.wait(0.05):
            with self._lock:
                if not self.silent:
                    self._send("BEAT", self.stuck, *self._counts)

    def _send(self, kind, *fields):
        with suppress(BlockingIOError):
            os.write(self._near, line(kind, self._number, _now_us(), *fields, version=self._version))
        self._number += 1


def _now_us():
    return time.monotonic_ns() // 1000 % 2**32
