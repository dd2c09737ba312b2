"""A table's store of version 4 and a hall's of version 3, and what an upgrade finds in an older hall's."""

import shutil
from pathlib import Path

from carromcam.scoring.log.codec import action_to_json
from tests.app.hall.evening import Evening, results
from tests.dashboard.tables import ONE, THREE, Pub

STORED = Path(__file__).parent


def test_stores_with_removals_clock_jumps_and_whole_checksums_are_still_read(tmp_path):
    shutil.unpack_archive(STORED / "stores-v4.zip", tmp_path)
    with Pub(tmp_path) as pub, Evening(tmp_path) as evening:
        hall = evening.hall(".")
        for store, club in ((pub.store, pub.desk.club), (hall.store, hall.club)):
            (removed,) = club.results(removed=True)
            actions = [action_to_json(event.action) for event in store.match(removed.match_id).events]
            assert {"remove", "clock_jump", "undo", "on_turn", "end_match"} <= {action["type"] for action in actions}
            assert [line.name for line in club.memory().ladder] == [ONE, THREE]
            assert [(best.name, best.strokes) for best in club.memory().bests] == [(ONE, 2)]
        assert results(hall) == results(pub)
        assert [result.other_version for result in hall.club.results()] == [True, False]


def test_a_finished_match_that_an_older_hall_dropped_after_a_restore_is_listed_again(tmp_path):
    shutil.unpack_archive(STORED / "hall-v2-after-restore.zip", tmp_path)
    with Evening(tmp_path) as evening:
        found = [(it.players[0], it.winner, it.other_version) for it in evening.hall(".").club.results()]
    assert found == [(ONE, "A", True), (ONE, None, False), (THREE, "A", False)]
