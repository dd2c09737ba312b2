"""Network cameras on loopback that behave as real ones have been reported to."""

import hashlib
import re
import socketserver
import threading
from contextlib import contextmanager, suppress

MULTIPART = b"HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=next\r\n"
NOT_FOUND = b"HTTP/1.0 404 Not Found\r\n\r\n"
PAGE = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html>The app's own page</html>"


@contextmanager
def stand_in(answer, tls=None, host="127.0.0.1", asks=True):
    """A server whose `answer(head)` yields what it sends. It gives its `place`, and each request's head in `heads`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), tls.wrap_socket(self.request, server_side=True) if tls else self.request as line:
                head = line.recv(8000).decode("latin-1") if asks else ""
                server.heads += [head] * bool(head)
                for piece in answer(head):
                    line.sendall(piece)

    with socketserver.ThreadingTCPServer((host, 0), Handler) as server:
        server.daemon_threads, server.heads, server.place = True, [], f"{host}:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def part(jpeg):
    return b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b" % (len(jpeg), jpeg)


def mjpeg(jpegs):
    yield MULTIPART + b"\r\n"
    yield from (b"--next\r\n" + part(jpeg) + b"\r\n" for jpeg in jpegs)


def esp32(jpegs):
    """The boundary comes after each part and not before the first, and every piece is a chunk of its own."""
    yield MULTIPART + b"Transfer-Encoding: chunked\r\n\r\n"
    for jpeg in jpegs:
        yield from (b"%x\r\n%b\r\n" % (len(piece), piece) for piece in (part(jpeg), b"\r\n--next\r\n"))


def phone_app(head, jpegs):
    path = head.split()[1] if head.startswith("GET") else ""
    return mjpeg(jpegs) if path == "/video" else [PAGE if path == "/" else NOT_FOUND]


def with_digest(head, jpegs):
    """For club:s3cret."""

    def md5(*words):
        return hashlib.md5(":".join(words).encode()).hexdigest()

    said = dict(re.findall(r'(\w+)="([^"]*)"', head))
    if said.get("response") == md5(md5("club", "camera", "s3cret"), "once", md5("GET", said.get("uri", ""))):
        return mjpeg(jpegs)
    return [b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Digest realm="camera", nonce="once"\r\n\r\n']
