"""What the screens say of a play, in the cases that are easy to get wrong."""

import pytest

from carromcam.scoring.text.short_names import shortened
from tests.dashboard.tables import ONE, TWO


@pytest.mark.parametrize("how", ["undo", "delete"])
def test_taking_a_stroke_back_does_not_announce_an_old_win_again(pub, how):
    assert pub.start(ONE, TWO).win_board().view()["moment"]["kind"] == "board"
    target = pub.play("white").desk.match.sheet.rows[-1].id
    pub.client().post("/api/matches/current/log", json={"do": how, "target": target})
    assert pub.view()["moment"] is None


def test_a_conceded_match_says_so_beside_its_score(pub):
    assert pub.start(ONE, TWO).win_board("A").play("concede_match A").view()["heading"][-1] == "Conceded"


def test_partners_with_no_names_are_told_apart(pub):
    assert "A2 to play" in pub.start(doubles=True).play("white", "-", "-").view()["last"]["ruling"]


def test_a_recount_is_named_in_words(pub):
    pub.start(ONE, TWO).play("white", "resync white=7 black=9 queen=on")
    assert "resync" not in str([pub.view()["last"]["ruling"], pub.view("control")["undo"]]).lower()


def test_opposing_coins_are_counted(pub):
    assert "an opposing coin" not in pub.start(ONE, TWO).play("white", "black black").view()["last"]["ruling"]


def test_a_name_is_shortened_by_the_room_that_it_takes():
    name = "வெங்கடசுப்பிரமணியன் இராமகிருஷ்ணன் சாமி"
    assert shortened(name, (name, "Zoë")) == "வெங்கடசுப்பிரமணியன் … சாமி"


def test_names_that_begin_alike_are_shortened_by_whole_words_and_stay_apart():
    names = tuple(f"திருவள்ளுவர் சுப்பிரமணியன் வெங்கடேசன் {word} ராமகிருஷ்ணன்" for word in ("முதல்", "இரண்டாம்"))
    said = [shortened(name, names) for name in names]
    assert (said[0] != said[1], max(map(len, said)) < len(names[0])) == (True, True)
    assert all(set(short.split()) <= {*name.split(), "…"} for short, name in zip(said, names, strict=True))
