"""Every wrong call in this folder must be scored rightly. `make wrong-call` adds one."""

from pathlib import Path

import pytest

from carromcam.offline.wrong_calls import replay, wrong_calls_in


@pytest.mark.parametrize("path", wrong_calls_in(Path(__file__).parent), ids=lambda path: path.stem)
def test_it_is_called_rightly(path):
    call = replay(path)
    assert call["right"], call
