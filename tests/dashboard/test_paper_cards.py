"""Whole boards and final scores, through the API and in the report."""

import pytest

from carromcam.dashboard.report.content import summary_json
from carromcam.dashboard.report.pages import Report
from carromcam.dashboard.report.segments import on_recordings
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.typed_games import read_game
from tests.dashboard.tables import ONE, TWO
from tests.scoring.table import play


def post(pub, **body):
    return pub.client().post("/api/matches/current/log", json=body)


def files_of(match):
    return {name: make() for name, make in Report("A match", [on_recordings(match.sheet, {})]).files().items()}


def test_the_screens_say_what_was_entered_and_what_undo_takes_back(pub):
    pub.start(ONE, TWO, rules="icf")
    post(pub, do="play", play="board B coins=4 queen=B")
    shown = pub.view()
    assert (shown["last"]["title"], shown["moment"]["detail"]) == ("Whole board", "+7 points")
    assert shown["last"]["call"].startswith(f"{TWO} wins the board with seven points.")
    assert pub.view("control")["undo"] == f"the board won by {TWO}"
    post(pub, do="play", play="result A=25 B=13")
    control = pub.view("control")
    assert (pub.view()["moment"]["title"], control["undo"]) == ("Game won", "the final score 25\u201313")
    assert control["under_way"].endswith("in game 2, board 1")
    post(pub, do="amend", target=pub.view()["last"]["id"], play="result A=13 B=25")
    assert pub.view("control")["undo"] == "the correction of a final score"


def test_an_impossible_score_is_refused_and_starts_no_match(pub):
    answer = post(pub, do="play", play="result A=25 B=25")
    assert (answer.status_code // 100, "both cannot" in answer.json["error"], pub.desk.match) == (4, True, None)


def test_new_players_can_take_over_after_a_paper_board(pub):
    pub.start(ONE, TWO).play("board A 7", "white")
    assert pub.view("control")["board_began"] == pub.desk.match.sheet.rows[1].id


@pytest.mark.parametrize(
    ("rules", "asked"), [("club", (10, 14, True)), ("icf", (10, 12, True)), ("home", (0, 0, False))]
)
def test_the_phone_asks_only_what_the_rules_need(pub, rules, asked):
    paper = pub.start(rules=rules).view("control")["paper"]
    assert (len(paper["coins"]), len(paper["points"]), paper["queen"]) == asked


def test_the_report_says_what_its_statistics_leave_out():
    match = play("white | board A 7 | board B 3 | white | result A=25 B=13 | result A=9 B=25 | board A 4", "icf")
    summary = summary_json(match.sheet, Names())
    assert summary["about"][2:] == ["2 strokes", "3 whole boards", "2 final scores"]
    assert summary["unseen"].endswith(
        "the rest of game 1, board 1; game 1, board 2; from game 1, board 3; game 2; game 3, board 1."
    )
    lines = [(line["points"], line["score"]) for line in summary["boards"]]
    assert lines == [(7, (7, 0)), (3, (7, 3)), (None, (25, 13)), (None, (9, 25)), (4, (4, 0))]
    files = files_of(match)
    assert (summary["unseen"] in files["card.html"], read_game(files["match.txt"]).state) == (True, match.state)


def test_a_match_with_no_strokes_shows_no_statistics():
    card = files_of(play("result A=25 B=13"))["card.html"]
    assert ("there are no statistics" in card, "Pocketing rate" in card, "Won by Side A" in card) == (True, False, True)
