from tests.app.conftest import start  # noqa: F401
from tests.dashboard.conftest import browser, visit  # noqa: F401
