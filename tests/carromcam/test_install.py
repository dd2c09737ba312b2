"""The product as a user gets it: installed in an environment of its own, away from the checkout."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.system


def run(*words):
    subprocess.run([str(word) for word in words], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_demo_serves_a_scoreboard(source, tmp_path, start):
    """The git URL gives what is committed; the wheel, what is in the working tree."""
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", package)
    demo = start("demo", "--port", 0, "--no-browser", program=programs / "carromcam", cwd=tmp_path)
    assert "static/scoreboard.js" in demo.get("/")
    assert "follow(" in demo.get("/static/scoreboard.js")
    demo.wait_until(lambda: demo.get("/api/state")["strokes"])
    assert demo.end(signal.SIGTERM)[0] == 0
