"""Which matches count, under what name, and that keeping the club's memory up to date changes none of it."""

import random
import sys

import pytest

from carromcam.scoring.club.club import Club
from carromcam.scoring.log.events import Remove, SetUp
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import Result
from carromcam.scoring.rules.settings import CLUB, HOME, with_settings
from carromcam.scoring.storage.store import Store
from tests.dashboard.tables import ONE, THREE, TWO, Pub
from tests.scoring.table import go_on
from tests.scoring.test_club import played


@pytest.mark.parametrize(
    ("settings", "losers", "winner"),
    [({}, "", None), ({}, "B", "A"), ({}, "BA", "draw"), ({}, "BAA", "B"), ({"target_points": 3}, "BB", None)],
)
def test_at_home_rules_the_side_with_more_games_has_won(settings, losers, winner):
    match = MatchLog.start(with_settings(HOME, settings), players=("a", "b"))
    result = Result.of(go_on(match, " | ".join(["-", *(f"concede_game {side}" for side in losers)])))
    assert (result.winner, result.rated, result.in_games) == (winner, bool(winner), True)
    assert result.score == (losers.count("B"), losers.count("A"))


def test_a_removed_match_counts_nowhere_until_it_is_brought_back(tmp_path):
    with Pub(tmp_path) as pub:
        pages = ("club", "matches", f"matches?player={ONE}", f"club/player?name={ONE}", "matches?removed=1")

        def read():
            return [pub.client().get(f"/api/{page}").json for page in pages]

        played(ONE, TWO, store=pub.store)
        without, match = read(), played(THREE, ONE, store=pub.store)
        within = read()
        match.record(Remove(removed=True))
        *counted, removed = read()
        assert (counted, len(pub.desk.club.memory().recent)) == (without[:-1], 1)
        assert [(it["id"], it["removed"], it["rated"]) for it in removed["matches"]] == [(match.id, True, False)]
        match.record(Remove(removed=False))
        assert read() == within != without
        assert pub.client().get("/api/matches?removed=yes").status_code == 400


def test_house_rules_are_named_so(tmp_path):
    with Pub(tmp_path) as pub:
        pub.start(rules=with_settings(CLUB, {"queen_points": 5})).play("-").start(rules="icf").play("-")
        listed = pub.client().get("/api/matches").json["matches"]
        whole = [pub.client().get(f"/api/matches/{match['id']}").json for match in listed]
        assert [match["rules_title"] for match in listed + whole] == ["ICF laws", "House rules"] * 2


@pytest.mark.parametrize("seed", range(3))
def test_a_memory_that_follows_every_change_is_the_same_as_a_new_one(tmp_path, seed):
    rng, names = random.Random(seed), "abcde"

    def whole(club):
        return club.memory(), club.players(), [(club.results(name), club.head_to_head(name)) for name in names]

    with Store(tmp_path) as store:
        store.run("PRAGMA synchronous = OFF")
        club, matches = Club(store), []
        for _ in range(20):
            matches.append(played(*rng.sample(names, rng.choice((2, 4))), loser=rng.choice("AB"), store=store))
            match = rng.choice(matches)
            doubles = match.state.doubles
            renamed = SetUp(CLUB, doubles, tuple(rng.sample(names.upper(), 4 if doubles else 2)))
            match.record(rng.choice([Remove(not match.removed), renamed]))
            assert whole(club) == whole(Club(store))


def test_a_finished_match_and_the_pages_take_the_same_steps_after_a_long_history(tmp_path):
    with Pub(tmp_path) as pub:
        pub.store.run("PRAGMA synchronous = OFF")
        client, costs = pub.client(), []
        for _ in range(3):
            for _ in range(100):
                played(ONE, TWO, store=pub.store)
            pub.desk.club.memory()
            played(ONE, TWO, store=pub.store)
            steps = []
            pub.store._database.set_progress_handler(lambda steps=steps: steps.append(1), 1)
            sys.setprofile(lambda *_, steps=steps: steps.append(1))
            try:
                for page in ("club", f"club/player?name={ONE}", "matches", f"matches?player={ONE}"):
                    client.get(f"/api/{page}")
            finally:
                sys.setprofile(None), pub.store._database.set_progress_handler(None, 1)
            costs.append(len(steps))
        assert costs[2] < costs[1] + 100, costs


@pytest.mark.parametrize(("plays", "conceded"), [("white", False), ("white | concede_match A", True)])
def test_a_result_says_that_it_was_conceded(plays, conceded):
    assert Result.of(go_on(MatchLog.start(CLUB, players=("a", "b")), plays)).conceded == conceded
