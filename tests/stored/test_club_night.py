"""A store with two tables, a roster, a season and a tournament, as the product wrote it."""

import json
import shutil
from pathlib import Path

from carromcam.scoring.storage.store import FILE_NAME
from tests.dashboard.tables import Pub

FROZEN = Path(__file__).with_name("club-night")


def test_it_opens_with_the_same_fixtures_standings_and_ladder(tmp_path):
    shutil.copyfile(FROZEN / FILE_NAME, tmp_path / FILE_NAME)
    expected = json.loads((FROZEN / "expected.json").read_text())
    with Pub(tmp_path) as pub:
        shown, club = (pub.client().get(f"/api/{route}").json for route in (f"tournaments/{expected['id']}", "club"))
        assert (len(pub.venue.desks), club["season"], shown["champion"]) == (2, "Spring", expected["champion"])
    fixtures = [[*it["names"], it["state"], it["score"]] for each in shown["rounds"] for it in each["fixtures"]]
    lines = [[line[key] for key in ("name", "points", "buchholz", "net")] for line in shown["standings"][0]["lines"]]
    assert (fixtures, lines) == (expected["fixtures"], expected["standings"])
    assert [[line["name"], line["rating"]] for line in club["ladder"]] == expected["ladder"]
