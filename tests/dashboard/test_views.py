import time

from carromcam.dashboard.api.updates import PARTS
from carromcam.dashboard.table import CameraStatus, EquipmentHealth, TableView
from carromcam.scoring.club.desk import DeskView
from carromcam.scoring.reminder import Concern, Reminder
from carromcam.scoring.rules.settings import CLUB, with_settings
from carromcam.scoring.terms import Source
from tests.dashboard.tables import EVIDENCE, FOUR, MOVED, ONE, THREE, TWO, Pub


def log(pub, **change):
    return pub.client().post("/api/matches/current/log", json=change)


def test_the_state_has_the_strokes_and_their_drops(pub):
    answer = pub.play("white from_top", evidence=EVIDENCE).client().get("/api/state").json
    assert answer.keys() == {"state", "strokes"}
    assert answer["state"]["on_board"] == {"white": 8, "black": 9}
    assert [(each["time"], each["seat"], each["drops"]) for each in answer["strokes"]] == [
        (4.2, "top", EVIDENCE["drops"])
    ]


def test_a_sheet_alone_makes_a_whole_view(pub):
    view = TableView(DeskView(pub.start(ONE, TWO).play("white").desk.view.sheet))
    assert {name: part(view) for name, part in PARTS.items()}["scoreboard"]["sides"][0]["coins"] == 8


def test_turn_colour_seat_dues_and_queen(pub):
    shown = pub.start(ONE, TWO, THREE, FOUR).play("white from_left", "-", "striker", "queen").view()
    assert [(side["status"], side["colour"], side["coins"], side["dues"]) for side in shown["sides"]] == [
        ("To play", "white", 8, None),
        (None, "black", 9, "Owes 1"),
    ]
    assert [(seat["seat"], seat["name"]) for seat in shown["seats"] if seat["on_turn"]] == [("right", THREE)]
    assert [player["name"] for player in shown["sides"][0]["players"] if player["on_turn"]] == [THREE]
    assert (shown["queen"]["status"], shown["last"]["title"], shown["last"]["by"]) == ("pending", "Stroke 4", THREE)


def test_the_coin_counters_are_as_long_as_the_set(pub):
    shown = pub.start(ONE, TWO).play("coin_set 6 7", "white").view()
    assert [(side["coins"], side["of"]) for side in shown["sides"]] == [(5, 6), (7, 7)]


def test_what_must_go_back_is_apart_from_the_ruling(pub):
    last = pub.start(ONE, TWO).play("white", "striker").view()["last"]
    assert (last["call"], last["sequel"]) == ("Striker pocketed.", f"{TWO} to play black.")
    assert last["put_back"] == [f"{TWO} puts one white coin inside the centre circle."]


def test_a_new_game_starts_a_new_row_of_boards(pub):
    assert pub.start(rules="icf").win_board().view()["boards"][0] == {"number": 1, "winner": "A", "points": 12}
    shown = pub.play("concede_game B").view()
    assert [board["winner"] for board in shown["boards"]] == [None] * 8
    assert (shown["sides"][0]["games"], shown["heading"][1:3]) == (1, ["Game 2", "Board 1 of 8"])


def test_the_moments_of_a_match(pub):
    def moment():
        return [(pub.view()["moment"] or {}).get(key) for key in ("kind", "name", "detail")]

    pub.start(ONE, TWO).play("white", "queen")
    assert moment() == [None] * 3
    pub.play("white")
    assert moment() == ["queen", ONE, ""]
    pub.play("white " * 7)
    assert moment() == ["board", ONE, "+12 points"]
    pub.play("concede_match A")
    assert moment() == ["match", TWO, "By concession"]
    shown = pub.view()
    assert [(side["status"], side["coins"]) for side in shown["sides"]] == [(None, None), ("Winner", None)]
    assert (shown["phase"], shown["queen"], pub.view("club")["ladder"][0]["name"]) == ("over", None, TWO)


def test_the_clocks_run_from_the_last_ruling_and_stop_for_a_pause(pub, monkeypatch):
    now_s = [1000.0]
    monkeypatch.setattr(time, "time", lambda: now_s[0])
    monkeypatch.setattr(time, "monotonic", lambda: now_s[0])
    pub.start(rules=with_settings(CLUB, {"shot_clock_seconds": 15, "time_limit_minutes": 2}))
    assert pub.view()["clocks"]["shot_ends"] is None
    for at_s, change, ends in [
        (1010, {"do": "play", "play": "white"}, (1025, 1130)),
        (1020, {"do": "pause"}, (None, None)),
        (1620, {"do": "resume"}, (1635, 1730)),
        (1630, {"do": "play", "play": "white"}, (1645, 1730)),
    ]:
        now_s[0] = at_s
        log(pub, **change)
        assert tuple(map(pub.view()["clocks"].get, ("shot_ends", "game_ends"))) == ends
    assert not pub.desk.match.state.time_up


def test_each_answer_settles_a_doubtful_stroke(pub):
    assert pub.play("white", evidence=EVIDENCE).view("control")["doubts"] == []
    pub.play("black doubtful off_baseline from_top", evidence=EVIDENCE, source=Source.CAMERA).play("-")
    (doubt,) = pub.view("control")["doubts"]
    assert (doubt["title"], doubt["why"]) == ("Stroke 2", EVIDENCE["doubts"][0])
    assert [answer["label"] for answer in doubt["answers"]] == ["Black", "Nothing", "White", "Striker", "Queen"]
    for answer, pocketed in zip(doubt["answers"], [["black"], [], ["white"], ["striker"], ["queen"]], strict=True):
        assert log(pub, **answer["change"]).status_code == 200
        stroke = pub.client().get("/api/state").json["strokes"][1]
        assert (stroke["pocketed"], stroke["seat"], stroke["flags"]) == (pocketed, "top", ["off_baseline"])
        assert pub.view("control")["doubts"] == []


def test_a_recount_is_one_question_with_the_stroke_after_it(pub):
    pub.play("white").play("resync white=7 black=9 queen=yes", "-", source=Source.CAMERA)
    (doubt,) = pub.view("control")["doubts"]
    assert doubt["why"] == "The camera counts 7 white, 9 black and the queen on the bed."
    log(pub, **doubt["answers"][0]["change"])
    assert (pub.view("control")["doubts"], pub.view()["last"]["doubt"]) == ([], None)


def test_a_warning_costs_nothing_until_it_is_confirmed(pub):
    pub.play("white off_baseline", source=Source.CAMERA).show(reminders=(MOVED,))
    off_line, moved = pub.view("control")["warnings"]
    log(pub, do="dismiss", target=moved["id"])
    assert (pub.view()["warnings"], pub.view()["sides"][0]["coins"]) == ([off_line["text"]], 8)
    log(pub, **off_line["answers"][0]["change"])
    assert (pub.view()["warnings"], pub.view()["sides"][0]["dues"]) == ([], "Owes 1")


def test_a_dismissed_warning_stays_away_after_a_restart(pub):
    (warning,) = pub.play("white off_baseline", source=Source.CAMERA).view("control")["warnings"]
    log(pub, do="dismiss", target=warning["id"])
    with Pub(pub.store.path.parent) as restarted:
        assert restarted.view()["warnings"] == []


def test_a_reminder_is_treated_by_its_concern_whatever_its_words(pub):
    def treatment(concern):
        pub.show(reminders=(Reminder(concern, "Look."),))
        return pub.view()["last"]["awaited"], [len(warning["answers"]) for warning in pub.view("control")["warnings"]]

    pub.play("white")
    assert {concern: treatment(concern) for concern in Concern} == {
        Concern.PUT_BACK: (True, []),
        Concern.FAULT: (False, [2]),
        Concern.REVISED: (False, []),
        Concern.MISCOUNT: (False, [0]),
    }
    assert pub.view()["revisions"] == ["Look."]


def test_every_call_that_is_offered_can_be_made(pub):
    made = set()
    for lines in (["technical_foul A"], ["white from_top", "striker"], ["queen white", "black " * 9 + "striker"]):
        for call in pub.start(rules="icf").play(*lines).view("control")["calls"]:
            for answer in call["answers"]:
                assert log(pub, **answer["change"]).status_code == log(pub, do="undo").status_code == 200
                made.add(answer["change"]["play"].split()[0])
    assert len(made) == 14  # All but a recount, which has a form of its own.


def test_each_camera_status_has_its_own_words(pub):
    shown = [pub.show(health=EquipmentHealth(status)).view() for status in CameraStatus]
    assert len({each["camera"]["words"] for each in shown}) == len(CameraStatus)
    assert len({each["last"]["ruling"] for each in shown}) == len(CameraStatus)


def test_the_form_for_house_rules_is_given_every_setting_with_its_label_and_the_numbers_first(pub):
    rules = pub.client().get("/api/rules").json
    keys = [key for key, _ in rules["labels"]]
    assert set(keys) == rules["choices"]["club"].keys() - {"name", "edition"}
    assert set(keys[: len(rules["ranges"])]) == rules["ranges"].keys()
    assert rules["labels"][0] == ["target_points", "Points that win a game"]
