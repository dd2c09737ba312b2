"""Choosing the broadcast's logo on the set-up page."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.chromium import PHONE
from tests.dashboard.test_broadcast import LOGO

pytestmark = pytest.mark.system


def test_a_damaged_logo_is_refused_and_the_good_one_stays(pub, visit, address):
    page = visit(PHONE, f"{address}/set-up")
    for content, words in ((LOGO, "The logo is saved"), (LOGO[:20], "cannot be opened")):
        page.set_input_files(
            "#broadcast input[type=file]", {"name": "a.png", "mimeType": "image/png", "buffer": content}
        )
        expect(page.locator("body")).to_contain_text(words)
        assert pub.client().get("/api/logo").data == LOGO
