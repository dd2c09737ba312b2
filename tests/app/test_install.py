"""The product as a user gets it: installed away from the checkout, with the newest dependencies and no pins."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from simulator.grading import grade_strokes
from tests.hardware.test_video import film_with_latin_1_tags
from tests.paths import ROOT

SAMPLE = ROOT / "sample_videos" / "jumps.mp4"
# Dependencies have no wheels for a preview or a free-threaded build.
ASK_VERSION = """
import ensurepip, json, sys, sysconfig
assert sys.implementation.name == "cpython" and sys.version_info.releaselevel == "final"
assert not sysconfig.get_config_var("Py_GIL_DISABLED")
print(json.dumps(sys.version_info[:3]))
"""
pytestmark = pytest.mark.system


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def version_of(python):
    """Empty for one that cannot make an environment, such as pyenv's shim for a version that is not selected."""
    asked = subprocess.run([python, "-c", ASK_VERSION], capture_output=True, check=False)
    return [] if asked.returncode else json.loads(asked.stdout)


def newest_python():
    folders = list(map(Path, os.get_exec_path()))
    if shutil.which("pyenv"):
        folders += Path(run("pyenv", "root").strip()).glob("versions/*/bin")
    found = (path for folder in folders for path in folder.glob("python3*"))
    pythons = {path.resolve() for path in found if re.fullmatch(r"python3(\.\d+)?", path.name) and shutil.which(path)}
    return max([sys.executable, *sorted(pythons)], key=version_of)


def install(python, package, folder):
    programs = folder / "environment" / "bin"
    run(python, "-m", "venv", programs.parent)
    run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", package)
    print(run(programs / "python", "--version"), run(programs / "python", "-m", "pip", "freeze"))  # Shown on a failure.
    return programs


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """What is in the working tree. It is built from a copy, as setuptools would add what an earlier build left."""
    folder = tmp_path_factory.mktemp("wheel")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, folder / "source")
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def from_wheel(wheel):
    """On the newest Python: only that gets the newest of every dependency."""
    return install(newest_python(), wheel, wheel.parent)


@pytest.fixture
def from_git(tmp_path):
    """What is committed, on this Python."""
    return install(sys.executable, f"git+{ROOT.as_uri()}", tmp_path)


def test_the_wheel_has_one_typed_package_with_every_file_but_the_pages_sources(wheel):
    with ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {name.partition("/")[0] for name in names} == {"carromcam"}
    sources = run("git", "ls-files", "app", "dashboard", "hardware", "sample_videos", "scoring", "vision", cwd=ROOT)
    shipped = {f"carromcam/{name.removeprefix('app/')}" for name in sources.splitlines() if (ROOT / name).is_file()}
    pages_sources = {name for name in shipped if name.startswith("carromcam/dashboard/web/")}
    assert "carromcam/py.typed" in names
    assert shipped - names == pages_sources != set()


def test_a_users_own_modules_in_the_working_folder_break_nothing(from_wheel, tmp_path):
    for name in ("scoring", "vision", "hardware", "dashboard", "app"):
        (tmp_path / f"{name}.py").write_text(f"WHOSE = 'my own {name}'\n")
    script = "import scoring, carromcam.api, carromcam.cli.main, carromcam.dashboard.app; print(scoring.WHOSE)"
    assert run(from_wheel / "python", "-c", script, cwd=tmp_path) == "my own scoring\n"


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_an_installed_demo_serves_a_scoreboard(source, request, tmp_path, start):
    program = request.getfixturevalue(source) / "carromcam"
    demo = start("demo", "--port", 0, "--no-browser", program=program, cwd=tmp_path)
    assert "static/scoreboard.js" in demo.get("/")
    assert "/api/events" in demo.get("/static/scoreboard.js")
    demo.wait_until(lambda: demo.get("/api/state")["strokes"])
    assert demo.end(signal.SIGTERM)[0] == 0


def test_the_newest_dependencies_score_a_sample_and_make_its_report(from_wheel, tmp_path):
    truth = json.loads(SAMPLE.with_suffix(".json").read_text())
    options = ["--rules", truth["rules"], *["--doubles"] * (truth["players"] == 4), "--out", "report", "--json"]
    strict = os.environ | {"PYTHONWARNINGS": "error::FutureWarning"}  # A user would see those.
    said = json.loads(run(from_wheel / "carromcam", "analyse", SAMPLE, *options, cwd=tmp_path, env=strict))
    counts, faults = grade_strokes(truth, said)
    assert (faults, counts["final states right"]) == ([], 1)
    assert {"index.html", "video.mp4"} <= {path.name for path in (tmp_path / "report").iterdir()}


def test_the_newest_dependencies_read_tags_that_are_not_utf_8(from_wheel, tmp_path):
    count = "import sys, pathlib, carromcam.hardware.video.reader as v\n"
    count += "print(len(list(v.Video(pathlib.Path(sys.argv[1])))))"
    assert run(from_wheel / "python", "-I", "-c", count, film_with_latin_1_tags(tmp_path / "a.mkv")) == "4\n"
