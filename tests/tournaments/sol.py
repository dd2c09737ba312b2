"""The real SoL, in an environment of its own. It is only ever given local files, and serves nothing."""

import json
import subprocess
from pathlib import Path

from tests.paths import ROOT

BIN = ROOT / ".venv-sol" / "bin"


def run(program, *words, folder=None):
    assert BIN.is_dir(), "SoL is not installed: `make test-tournaments` fetches it."
    done = subprocess.run([BIN / program, *words], capture_output=True, text=True, cwd=folder, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def loaded_by_sol(*dumps):
    """Each dump's tournaments. SoL's own dump of them is left beside it, as NAME.sol.gz."""
    return json.loads(run("python", "-P", Path(__file__).with_name("sol_peer.py"), *dumps))


def assert_same_standings(theirs, lines):
    """`lines` are ours, best first, each with its name."""
    figures = {it["name"].lower(): [it[key] for key in ("points", "buchholz", "net", "total")] for it in lines}
    assert theirs["worked_out"] == theirs["sent"] == figures
    assert theirs["order"] == list(figures)
