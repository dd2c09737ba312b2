import pytest

from tests.app.conftest import carromcam, start
from tests.app.hall.evening import Evening
from tests.dashboard.conftest import browser, visit

__all__ = ["browser", "carromcam", "start", "visit"]


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        yield evening
