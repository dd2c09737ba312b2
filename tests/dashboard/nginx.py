"""The system's own nginx, on loopback, in front of a server of the test's."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.waiting import wait_until
from tools.mosquitto import free_port


@contextmanager
def nginx(folder, upstream, lines="", user="root"):
    """Gives its address. `lines` follow the `proxy_pass`. nginx heeds `user` only when root starts it."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "nginx is not on the PATH: install it."
    port, settings, pid = free_port(), folder / "nginx.conf", folder / "nginx.pid"
    spools = (f"{kind}_temp_path {folder}/spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings.write_text(
        f"""daemon off; user {user}; pid {pid}; events {{}}
        http {{
            access_log off; {" ".join(spools)}
            server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {upstream}; {lines} }} }}
        }}"""
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", settings]) as process:
        try:
            wait_until(lambda: pid.exists() or process.poll() is not None)  # It listens before it writes that.
            assert process.poll() is None
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
