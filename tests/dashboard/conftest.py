import pytest
from playwright.sync_api import expect

from tests.dashboard.chromium import PATIENCE_MS, Visit, chromium, close_pages
from tests.dashboard.tables import Pub


@pytest.fixture
def pub(tmp_path):
    with Pub(tmp_path) as pub:
        yield pub


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens pages. The test fails if any logged an error, or asked anything of another host."""
    visits = []

    def visit(size, address=None, **options):
        visits.append(Visit(browser, size, **options))
        visits[-1].page.errors = visits[-1].errors
        if address:
            visits[-1].page.goto(address)
        return visits[-1].page

    yield visit
    for each in visits:
        each.close()


@pytest.fixture
def address(pub, request):
    with pub.served() as address:
        yield address
        if "visit" in request.fixturenames:
            close_pages(request.getfixturevalue("browser"))
