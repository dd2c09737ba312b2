import subprocess
import sys

import pytest

import carromcam


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("purple", carromcam.NotationError),
        ("", carromcam.NotationError),
        ("white\nblack", carromcam.NotationError),
        ("queen queen", carromcam.ImpossiblePlayError),
    ],
)
def test_a_bad_play_changes_nothing(line, error):
    match = carromcam.Match("icf", doubles=True)
    with pytest.raises(error):
        match.play(line)
    assert match.notation == "rules: icf\nformat: doubles\n"


def test_there_is_nothing_to_undo_at_the_start():
    with pytest.raises(carromcam.ScoringError, match="nothing to undo"):
        carromcam.Match().undo()


def test_importing_loads_no_heavy_library():
    script = "import sys, carromcam; print(*{'av', 'cv2', 'flask', 'numpy', 'pydantic', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
