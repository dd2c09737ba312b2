"""A player's season is the sum of their matches, whatever is done to those."""

import csv
import time
from collections import Counter
from datetime import datetime, timedelta

import pytest

from carromcam.scoring.analysis.form import strongest_and_weakest
from carromcam.scoring.analysis.match_counts import SUMMED
from carromcam.scoring.analysis.statistics import statistics_of
from carromcam.scoring.errors import StoreError
from carromcam.scoring.terms import Source
from tests.dashboard.drawn_strokes import WAYS, attempts, evidence
from tests.dashboard.tables import FOUR, ONE, THREE, TWO, Pub

DAY_S = 86400


def season(pub, name=ONE, **span):
    return pub.client("192.0.2.7").get("/api/club/player/season", query_string={"name": name, **span}).json


def kinds(pub, name=ONE):
    return {it["kind"]: (it["made"], it["strokes"]) for it in season(pub, name)["kinds"] if it["strokes"]}


def totals(pub, name=ONE, **span):
    return {key: number for key, number in season(pub, name, **span)["totals"].items() if key in SUMMED}


def sums(matches, name):
    """From the statistics that each match's own report shows."""
    theirs = [
        statistics_of(it.sheet)[it.sheet.set_up.players.index(name)].figures()
        for it in matches
        if name in it.sheet.set_up.players
    ]
    return {key: sum(figures[key] for figures in theirs) for key in SUMMED}


def played(pub, *players):
    attempts(pub.start(*players).play("white"), "cut", made=2, missed=1).play("striker", "black", "queen", "black")
    return pub.play("concede_match B").desk.match


def id_of(pub, name):
    return next(it["id"] for it in pub.client().get("/api/players").json["players"] if it["name"] == name)


def test_a_season_is_the_sum_of_its_matches_also_after_a_correction_a_merge_and_a_removal(pub):
    matches = [played(pub, ONE, TWO), played(pub, TWO, ONE), played(pub, THREE, TWO), played(pub, ONE, "A", FOUR, "B")]
    before = totals(pub)
    assert (before, totals(pub, TWO), before["coins"] > 5) == (sums(matches, ONE), sums(matches, TWO), True)
    change = {"do": "amend", "target": matches[0].sheet.stroke_rows[1].id, "play": "white white"}
    assert pub.client().post(f"/api/matches/{matches[0].id}/log", json=change).status_code == 200
    assert totals(pub) == sums(matches, ONE) == before | {"coins": before["coins"] + 1}
    apart = Counter(totals(pub)) + Counter(totals(pub, THREE))
    assert pub.client().post(f"/api/players/{id_of(pub, THREE)}/merge", json={"into": id_of(pub, ONE)}).json
    assert (+Counter(totals(pub)), totals(pub, THREE)["strokes"]) == (apart, 0)
    pub.client().post(f"/api/matches/{matches[1].id}/remove", json={})
    assert totals(pub) == sums([matches[0], *matches[2:]], ONE)


def test_the_counts_are_the_same_after_a_restart_and_follow_what_changed_meanwhile(tmp_path):
    with Pub(tmp_path) as pub:
        match, before = played(pub, ONE, TWO), season(pub)
    with Pub(tmp_path) as pub:
        assert season(pub) == before
    with Pub(tmp_path) as pub:
        change = {"do": "amend", "target": match.sheet.stroke_rows[1].id, "play": "white white"}
        pub.client().post(f"/api/matches/{match.id}/log", json=change)
        assert totals(pub)["coins"] == before["totals"]["coins"] + 1


def test_any_span_of_dates_has_only_its_own_matches(pub, monkeypatch):
    now_s, matches = time.time(), []
    for days_ago in (70, 40, 39, 0):
        monkeypatch.setattr(time, "time", lambda days=days_ago: now_s - days * DAY_S)
        matches.append(played(pub, ONE, TWO))
    today = datetime.fromtimestamp(now_s).astimezone().date()
    span = {"from": today - timedelta(days=39), "to": today - timedelta(days=1)}
    assert (totals(pub, **span), totals(pub)) == (sums(matches[2:3], ONE), sums(matches, ONE))
    assert [len(it["points"]) for it in season(pub)["figures"]] == [4] * 7
    assert "give a date" in season(pub, to="March")["error"]


def test_a_match_that_joins_the_history_late_moves_the_rating_on_its_own_day(pub, monkeypatch):
    now_s = time.time()
    for days_ago in (4, 2, 6):  # The last is as an upload that waited to be added.
        monkeypatch.setattr(time, "time", lambda days=days_ago: now_s - days * DAY_S)
        played(pub, ONE, TWO)
    rating, standing = season(pub)["figures"][0], pub.desk.club.ladder(None)[0]
    assert [own for own, _ in rating["points"]] == [1513, 1529, 1544]
    assert rating["value"] == round(standing.rating)


def test_a_match_that_could_not_be_read_is_counted_after_a_restart(tmp_path, monkeypatch):
    def fail(_):
        raise StoreError("The disk is busy.")

    with Pub(tmp_path) as pub:
        played(pub, ONE, TWO)
        pub.desk.club.catch_up()
        monkeypatch.setattr(pub.store, "match", fail)
        assert season(pub)["totals"]["matches"] == 0
    with Pub(tmp_path) as pub:
        assert season(pub)["totals"]["matches"] == 1


def test_a_season_that_starts_within_a_day_has_the_same_matches_as_its_ladder(pub):
    matches = {}
    for name in ("Autumn", "Winter"):
        assert pub.client().post("/api/seasons", json={"name": name}).status_code == 200
        matches[name] = [played(pub, ONE, TWO) for _ in range(1 + len(matches))]
    assert {name: totals(pub, season=name) for name in matches} == {name: sums(it, ONE) for name, it in matches.items()}
    assert totals(pub) == sums(matches["Autumn"] + matches["Winter"], ONE)


def test_somebody_who_has_only_played_a_drill_is_among_the_players(pub):
    for change in ({"do": "drill", "drill": "double", "player": FOUR}, {"do": "attempt"}):
        pub.client().post("/api/practice", json=change)
    assert pub.client().post(f"/api/players/{id_of(pub, FOUR)}/rename", json={"name": ONE}).status_code == 200
    assert len(pub.client().get("/api/club/player/rounds", query_string={"name": ONE}).json["rounds"]) == 1


def test_the_spreadsheet_adds_up_to_the_page_and_keeps_names_as_text(pub):
    for other in ("=1+1", TWO):
        played(pub, ONE, other)
    text = pub.client().get("/api/club/player/season.csv", query_string={"name": ONE}).data.decode("utf-8-sig")
    lines = list(csv.DictReader(text.splitlines()))
    assert {key: sum(int(line[key]) for line in lines) for key in SUMMED} == totals(pub)
    assert [line["against"] for line in lines] == ["'=1+1", TWO]


@pytest.mark.parametrize("kind", WAYS)
def test_a_stroke_is_sorted_by_its_paths(pub, kind):
    attempts(pub.start(ONE, TWO).play("white"), kind, made=1, missed=1).play("concede_match B")
    assert kinds(pub) == {kind: (1, 2)}


def test_a_coin_on_the_base_line_is_not_taken_for_where_the_striker_lay(pub):
    seen = evidence("straight")
    seen |= {"from": [-100, 251], "pieces": [*seen["pieces"], ["black", -100, 251]]}
    pub.start(ONE, TWO).play("white").play("white from_bottom", evidence=seen, source=Source.CAMERA)
    assert kinds(pub) == {"straight": (1, 1)}


def test_a_corrected_stroke_keeps_the_coin_that_the_camera_followed(pub):
    match = attempts(pub.start(ONE, TWO).play("white"), "straight", made=1).play("concede_match B").desk.match
    before = season(pub)["maps"]["player"]
    change = {"do": "amend", "target": match.sheet.stroke_rows[1].id, "play": "white white"}
    pub.client().post(f"/api/matches/{match.id}/log", json=change)
    assert season(pub)["maps"]["player"] == before == [[-259, -185, 1, 0]]


@pytest.mark.parametrize(
    ("straight", "cut", "named"),
    [((19, 0), (0, 19), None), ((12, 8), (9, 11), None), ((17, 3), (4, 16), ("straight", "cut"))],
)
def test_the_weakest_kind_is_named_only_when_there_are_enough_strokes_to_tell(straight, cut, named):
    keys = ("straight made", "straight missed", "cut made", "cut missed")
    assert strongest_and_weakest(Counter(dict(zip(keys, (*straight, *cut), strict=True)))) == named


def with_a_weak_cut(pub):
    now_s = time.time()
    for days_ago, made in ((30, 1), (21, 0), (7, 2), (0, 1)):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "time", lambda days=days_ago: now_s - days * DAY_S)
            attempts(attempts(pub.start(ONE, TWO).play("white"), "straight", made=5, missed=made), "cut", made, 5)
            pub.play("concede_match B")


def test_the_weakest_kind_suggests_a_drill_and_its_example_becomes_another(pub):
    with_a_weak_cut(pub)
    shown = season(pub)
    assert (shown["strongest"], shown["weakest"], shown["drill"]) == ("straight", "cut", "gentle-cut")
    example = next(it for it in shown["kinds"] if it["kind"] == "cut")["missed_examples"][0]
    assert pub.player().post("/api/practice", json={"do": "drill", "player": ONE, **example}).status_code == 200
    drill = pub.desk.practice.drill
    assert (drill.coins, drill.pocket) == (((-230, -190),), (-346.5, -346.5))


def test_every_round_of_a_drill_is_kept_and_a_pass_leads_to_the_next(tmp_path):
    with Pub(tmp_path) as pub:
        with_a_weak_cut(pub)
        for made in (8, 3):
            pub.client().post("/api/practice", json={"do": "drill", "drill": "gentle-cut", "player": ONE})
            for number in range(10):
                pub.client().post("/api/practice", json={"do": "attempt", "made": number < made})
        assert "another round" in pub.client().post("/api/practice", json={"do": "attempt"}).json["error"]
    with Pub(tmp_path) as pub:
        rounds = pub.client().get("/api/club/player/rounds", query_string={"name": ONE}).json["rounds"]
        assert ([it["words"] for it in rounds], season(pub)["drill"]) == (["3 of 10", "8 of 10"], "past-a-guard")
