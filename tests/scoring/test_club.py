import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from carromcam.scoring.club.club import Club
from carromcam.scoring.club.desk import Desk
from carromcam.scoring.club.ladder import Ladder
from carromcam.scoring.errors import LogError
from carromcam.scoring.log.codec import ACTIONS
from carromcam.scoring.log.events import Remove, SetUp, Undo
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.practice import Round
from carromcam.scoring.log.results import Result
from carromcam.scoring.rules.settings import HOME, ICF
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.scoring.text.names import Names, clean_name
from carromcam.scoring.text.wording import describe
from tests.scoring.table import LATER_ACTIONS, go_on


def played(*players, loser="B", store=None):
    start = store.start_match if store else MatchLog.start
    return go_on(start(doubles=len(players) == 4, players=players), f"white | concede_match {loser}")


def ladder_of(results):
    ladder = Ladder()
    for number, result in enumerate(results):
        ladder.put((number,), result)
    return ladder


def ratings(standings):
    return [(standing.name, round(standing.rating, 1)) for standing in standings]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Player\t\xa0One\n", "Player One"),
        ("e\u0301 <b>&", "é <b>&"),
        ("\u202eone\x00\u200b", "one"),
        ("\u0dc1\u0dca\u200d\u0dbb\u0dd3", "\u0dc1\u0dca\u200d\u0dbb\u0dd3"),
        ("q" + "\u0301" * 50, "q" + "\u0301" * 4),
        ("\u200d ", ""),
    ],
)
def test_a_name_as_it_is_typed(typed, kept):
    assert clean_name(typed) == kept


def test_a_name_can_be_too_long():
    with pytest.raises(LogError, match="at most 100"):
        clean_name("x" * 101)


def test_rulings_name_the_player_or_the_pair():
    match = go_on(MatchLog.start(doubles=True, players=("N", "E", "S", "W")), "- | - | white | striker | forfeit A")
    assert [describe(row, Names.of(match.sheet.set_up)) for row in match.sheet.rows[2:]] == [
        "S pockets. S plays again.",
        "Striker pocketed. E & W put one white coin inside the centre circle. W to play black.",
        "N & S forfeit the board. E & W win the board with 12 points. E to break.",
    ]


def test_an_upset_is_worth_more_and_a_name_in_another_case_is_the_same_player():
    results = [Result.of(played(*pair)) for pair in (("one", "two"), ("Two", "One"), ("", "One"), ("x", "y"))]
    results[-1] = results[-1]._replace(winner=None)
    assert ratings(ladder_of(results).standings()) == [("Two", 1501.5), ("One", 1498.5)]
    assert ladder_of(results).head_to_head("ONE") == {"Two": {"won": 1, "lost": 1}}


def test_partners_play_as_their_mean():
    results = [Result.of(played("a", "b")), Result.of(played("a", "c", "b", "d", loser="A"))]
    assert ratings(ladder_of(results).standings()) == [("c", 1516), ("d", 1516), ("a", 1500), ("b", 1468)]
    assert ladder_of(results).head_to_head("c") == {"a": {"won": 1}, "b": {"won": 1}}


def test_the_memory_follows_the_logs_and_reads_each_only_once(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        club, first = Club(store), played("a", "b", store=store)
        played("a", "c", store=store)
        assert [standing.name for standing in club.memory().ladder] == ["a", "c", "b"]
        first.record(Undo())
        remembered = club.memory()
        assert ratings(remembered.ladder) == [("a", 1516), ("c", 1484)]
    monkeypatch.delattr(Store, "match")
    with Store(tmp_path) as store:
        assert Club(store).memory() == remembered


def test_a_damaged_match_hides_no_other(tmp_path):
    with Store(tmp_path) as store:
        played("a", "b", store=store), played("c", "d", store=store)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript("DROP TRIGGER no_update; UPDATE events SET checksum = 0 WHERE position = 1")
    with Store(tmp_path) as store:
        assert [result.players for result in Club(store).results()] == [("c", "d")]


def test_an_adopted_match_is_in_the_history_and_never_the_tables(tmp_path):
    elsewhere = played("a", "b")
    with Store(tmp_path) as store:
        own, desk = store.start_match(), Desk(store)
        desk.adopt(elsewhere), desk.adopt(elsewhere)
        assert desk.view.club.ladder[0].name == "a"
        store.match(elsewhere.id).record(Undo())
        go_on(store.match(elsewhere.id), "concede_match A")
        store.match(elsewhere.id).record(Remove(removed=True))
        desk.adopt(elsewhere)
        assert desk.view.club.ladder[0].name == "b"
    with Store(tmp_path) as store:
        assert Desk(store).match.id == own.id


def test_a_restart_with_the_same_flags_goes_on_with_whatever_a_phone_started(tmp_path):
    with Store(tmp_path) as store:
        Desk(store).ask_for(HOME, None)
        match = store.start_match(ICF, doubles=True)
        for rules, doubles, goes_on in [
            (HOME, None, True),
            (None, True, True),
            (None, False, False),
            (HOME, None, False),
        ]:
            desk = Desk(store)
            assert (desk.ask_for(rules, doubles), desk.match) == ((False, match) if goes_on else (True, None))
            assert desk.next_set_up == SetUp(rules or ICF, doubles is not False)


def test_a_result_that_a_full_disk_refused_is_found_again(tmp_path):
    with Store(tmp_path) as store:
        club = Club(store)
        for players, writable in ((("a", "b"), False), (("c", "d"), True)):
            played(*players, store=store)
            store.run(f"PRAGMA query_only = {not writable}")
            club.memory()
            store.run("PRAGMA query_only = false")
        assert len(club.results()) == len(Club(store).results()) == 2


def test_a_best_is_the_fewest_strokes_that_cleared_the_board(tmp_path):
    with Store(tmp_path) as store:
        club = Club(store)
        for number, (player, misses, coins) in enumerate([("a", 5, 19), ("A", 3, 19), ("a", 0, 18), ("", 0, 19)]):
            round_ = Round(str(number), player, number)
            for _ in range(misses):
                round_ = round_.with_stroke(0, striker=False)
            club.keep_round(round_.with_stroke(coins, striker=False))
        assert club.memory().bests == (("A", 4, 1),)


def test_the_second_format_is_still_read(tmp_path):
    shutil.copyfile(Path(__file__).parents[1] / "stored" / "matches-v2.sqlite3", tmp_path / FILE_NAME)
    with Store(tmp_path) as store:
        desk = Desk(store)
        kinds = {type(event.action) for match_id in store.match_ids() for event in store.match(match_id).events}
        assert kinds == {ACTIONS[name] for name in ACTIONS.keys() - LATER_ACTIONS}
        assert (desk.match.sheet.set_up.players, desk.match.paused) == (("Player One", "Player Two"), True)
        assert (desk.practice.left, desk.next_match.rule_choices["house"].queen_points) == (17, 5)
        assert (desk.view.club.ladder[0].name, desk.view.club.bests[0].strokes) == ("Player Three", 1)
