"""Whole boards from the simulator's physics, with no pictures: the truth, told with a camera's kinds of error."""

import numpy as np
import pytest

from carromcam.referee.decoder import LatestBed
from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.terms import Seat
from carromcam.vision.evidence.episode import Episode, Flick, RestState
from carromcam.vision.geometry import POCKET_NAMES
from simulator.film.film import Film
from simulator.grading import grade_strokes
from simulator.play.script import Script
from tests.app.referee.bed import KINDS, LINE

HABITS = frozenset({"practice flicks", "striker caught", "coins fished out", "dues put back late", "sweeping up"})
UNSEEN, UNSURE, PLAIN = 0.02, 0.12, 0.995  # Of rests and of signs; and the chance given to all the others.


def chance(rng, true):
    """An unsure sign leans the right way three times in four."""
    return (
        (0.75 if true == (rng.random() < 0.75) else 0.25) if rng.random() < UNSURE * true else PLAIN if true else 0.001
    )


def view(truth, unseen, time_s, racked=False):
    rests = {n: rest for n, rest in enumerate(truth["rests"]) if rest[3] <= time_s <= rest[4] and not unseen[n]}
    chances = [[PLAIN if rest[0] == kind else 0.001 for kind in KINDS] for rest in rests.values()]
    at_mm, missed = np.reshape([rest[1:3] for rest in rests.values()], (-1, 2)), np.array([0.05, 0.05, 0.02, 0.3])
    keys, hidden = tuple((n, 0.0) for n in rests), np.zeros(len(rests), bool)
    return RestState(time_s, keys, at_mm, np.reshape(chances, (-1, 4)), hidden, missed, PLAIN if racked else 0.0005)


def noisy_episodes(truth, rng):
    unseen, strokes = rng.random(len(truth["rests"])) < UNSEEN, truth["strokes"]
    practice = [
        {"time": at_s, "rest": at_s + 0.5, "seat": next(it for it in strokes if it["time"] > at_s)["seat"]}
        | {"contact": False, "pocket_events": [], "jumped": []}
        for at_s, what in truth["notes"]
        if what == "practice flick"
    ]
    for number, true in enumerate(sorted(strokes + practice, key=lambda stroke: stroke["time"]), 1):
        drops = {(drop["pocket"], drop["kind"]): drop["time"] for drop in true["pocket_events"]}
        yield Episode(
            number,
            true["time"],
            true["rest"],
            (Flick(Seat(true["seat"]), chance(rng, True), (0, 250), LINE),),
            PLAIN if true["contact"] else 0.01,
            view(truth, unseen, true["time"] - 0.02, racked=number == 1),
            view(truth, unseen, true["rest"] + 0.002),
            np.array([[chance(rng, (name, kind) in drops) for kind in KINDS] for name in POCKET_NAMES]),
            np.array([[drops.get((name, kind), true["rest"]) for kind in KINDS] for name in POCKET_NAMES]),
            np.array([chance(rng, kind in true["jumped"]) for kind in KINDS]),
        )
    yield view(truth, unseen, strokes[-1]["rest"] + 9)


@pytest.mark.parametrize(("seed", "rules", "doubles"), [(1, "club", False), (2, "icf", True), (3, "home", False)])
def test_a_board_comes_out_right_and_no_error_is_silent(seed, rules, doubles):
    truth = Film(Script(seed, size_px=(320, 240), rules=rules, doubles=doubles, boards=1, habits=HABITS)).truth()
    *episodes, last = noisy_episodes(truth, np.random.default_rng(seed))
    referee = Referee(SetUp(RULE_SETS[rules], doubles))
    for episode in episodes:
        referee.add_episode(episode)
    referee.add_bed(LatestBed(last, 0, final=True))
    counts, faults = grade_strokes(truth, referee.match.sheet.to_json())
    assert (counts["boards right"], counts["silent"]) == (1, 0), faults
    assert counts["right"] >= counts["strokes"] - 1 > 10, faults
