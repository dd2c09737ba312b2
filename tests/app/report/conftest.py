import shutil

import pytest
from typer.testing import CliRunner

from carromcam.cli.main import app
from tests.app.conftest import carromcam, start  # noqa: F401
from tests.app.report import forms
from tests.app.report.club import club_with_reports


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    return forms.write(path, sound="aac", options={"movflags": "faststart"})


@pytest.fixture(scope="session")
def written_report(clip, tmp_path_factory):
    """With both films, and names that would do harm if they were ever more than text."""
    folder = tmp_path_factory.mktemp("report")
    names = ("--player", "=1+1<img src=x>", "--player", "খেলোয়াড়")
    result = CliRunner().invoke(
        app, ["analyse", str(clip), "--out", str(folder), *names, "--annotated", "--highlights"]
    )
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture
def report(written_report, tmp_path):
    return shutil.copytree(written_report, tmp_path / "report")


@pytest.fixture
def pub(tmp_path):
    with club_with_reports(tmp_path / "data") as pub:
        yield pub
