"""Asks Linux whose program is at the other end of a connection on loopback."""

import os
import socket
import struct
import sys
from contextlib import suppress
from functools import lru_cache

_WEB_SERVERS = {"www-data", "nginx", "http", "www", "wwwrun", "apache", "caddy", "haproxy", "lighttpd", "nobody"}
_OWN_ADDRESSES = ("127.0.0.1", "127.0.1.1")  # Debian gives the second to the computer's own name.

# As in sock_diag(7). /proc/net/tcp says the same, but takes a hundred times as long.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, _ANY = 4, 20, 1, -1
_QUESTION = struct.Struct("=IHH8x BBxxi 36s Iii")  # The header, the kind of socket, its two ends, its interface.
_ANSWER = struct.Struct("=4xH10x 64x II")  # The message's type; the socket's user and inode.


def is_from_web_server(address: str, port: int, server_port: int) -> bool:
    """Whether the caller runs under a web server's account. False where the system does not say."""
    if sys.platform == "linux":
        with suppress(OSError, struct.error):
            for own in _OWN_ADDRESSES:
                if found := _socket_between(address, port, own, server_port):
                    user, inode = found
                    # A closed socket has no user, and a visitor can make a proxy close one, by hanging up.
                    return inode == 0 or (user != os.getuid() and _serves_the_web(user))
    return False


if sys.platform == "linux":
    import pwd

    def _socket_between(address: str, port: int, far_address: str, far_port: int) -> tuple[int, int] | None:
        ends = struct.pack("!HH16s16s", port, far_port, socket.inet_aton(address), socket.inet_aton(far_address))
        header = (_QUESTION.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST)
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(_QUESTION.pack(*header, socket.AF_INET, socket.IPPROTO_TCP, _ANY, ends, 0, _ANY, _ANY))
            kind, user, inode = _ANSWER.unpack_from(kernel.recv(4096, socket.MSG_DONTWAIT))
        return (user, inode) if kind == _SOCK_DIAG_BY_FAMILY else None

    @lru_cache(maxsize=64)
    def _serves_the_web(user: int) -> bool:
        try:
            return pwd.getpwuid(user).pw_name in _WEB_SERVERS
        except KeyError:
            return True  # An account of a container, such as nginx's own image.
