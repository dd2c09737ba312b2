"""Games and clips that were scored independently. They lie beside the checkout, so a clone skips these."""

import json
from pathlib import Path

import pytest

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import rule_set
from carromcam.scoring.terms import Flag, Kind, Seat, Source
from carromcam.scoring.text.typed_games import read_game

SHARED = Path(__file__).parents[3] / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "games.jsonl").exists(), reason="needs the reference games in ../shared")


def only(keys, state):
    return {key: state[key] for key in keys}


def test_every_reference_game_reaches_its_state():
    games = [json.loads(line) for line in (SHARED / "games.jsonl").read_text().splitlines()]
    assert len(games) == 600
    for game in games:
        assert only(game["state"], read_game(game["text"]).state.to_json()) == game["state"], game["text"]


def test_the_true_strokes_of_each_clip_reach_its_state_and_flags():
    truths = [json.loads(path.read_text()) for path in SHARED.glob("clips/*.json")]
    assert truths
    for truth in truths:
        match = MatchLog.start(rule_set(truth["rules"]), truth["players"] == 4)
        for seen in truth["strokes"]:
            pocketed, jumped = (tuple(map(Kind, seen[key])) for key in ("pocketed", "jumped"))
            flags = frozenset(map(Flag, seen["flags"])) - {Flag.OUT_OF_TURN}
            match.record(Stroke(pocketed, jumped, flags, seat=Seat(seen["seat"])), source=Source.CAMERA)
        scored = match.sheet.to_json()
        assert only(truth["final"], scored["state"]) == truth["final"]
        assert [stroke["flags"] for stroke in scored["strokes"]] == [stroke["flags"] for stroke in truth["strokes"]]
