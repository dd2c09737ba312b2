"""Each kind of evidence, by the shipped models, on sketches that are unlike the films that they were fitted to."""

import numpy as np
import pytest

from carromcam.referee.counts import SeenCounts
from carromcam.scoring.terms import Seat
from carromcam.vision.board.layout import FACING
from carromcam.vision.detection.detections import BLACK, STRIKER, WHITE
from carromcam.vision.evidence.episodes import EpisodeFinder
from carromcam.vision.evidence.hand_changes import hand_changes
from carromcam.vision.evidence.rest_states import rests_after
from carromcam.vision.evidence.trees import Trees
from carromcam.vision.observation import Flash
from carromcam.vision.tracking.tracker import Tracker
from tests.vision.sketch import Disc, lying, observations, slide

OTHERS = [lying("white", -200, -90), lying("white", -120, 60), lying("black", -60, -180), lying("queen", -250, 100)]
HAND = Disc("white", [(0, 0, 274), (1.5, 0, 274), (1.55, 0, 255), (1.9, 0, 255), (2.3, 0, 520)])
HIT = [(0, 0, 251), (1.5, 0, 251), (1.66, 110, 20)]  # The striker, up to the coin.
STOPS = [*HIT, *slide(1.66, (110, 20), (60, -120), 0.7), (99, 60, -120)]
WAITS = [(0, 128, -12), (1.66, 128, -12)]
STRUCK = [*WAITS, *slide(1.66, (128, -12), (250, -200), 0.8), (99, 250, -200)]


def episodes(discs, hands=(HAND,), **options):
    finder = EpisodeFinder(patient=True)
    found = [it for seen in observations([*discs, *OTHERS], hands, 5, **options) for it in finder.update(seen)]
    return found + finder.finish()


def stroke(striker=STOPS, coin=STRUCK, **options):
    found = episodes([Disc("striker", list(striker)), Disc("black", list(coin))], **options)
    return max(found, key=lambda episode: episode.flicks[0].chance)


def test_a_plain_stroke():
    episode = stroke()
    assert (episode.flicks[0].seat, episode.time_s) == (Seat.BOTTOM, pytest.approx(1.5, abs=0.05))
    assert min(episode.flicks[0].chance, episode.contact) > 0.9
    assert max(episode.drops.max(), episode.jumps.max(), episode.after.unseen.max()) < 0.1
    assert SeenCounts(episode.before).likeliest == SeenCounts(episode.after).likeliest == (2, 2, 1)


@pytest.mark.parametrize("seat", list(Seat)[1:])
def test_the_evidence_is_the_same_from_every_seat(seat):
    def turned(disc):
        return Disc(disc.kind, [(time_s, *np.array(at) @ FACING[seat]) for time_s, *at in disc.keys])

    coin = Disc("black", STRUCK)
    flick = episodes([turned(Disc("striker", STOPS)), turned(coin)], [turned(HAND)])[0].flicks[0]
    assert (flick.seat, flick.chance > 0.9) == (seat, True)


def test_a_striker_that_a_hand_keeps_up_with_is_not_flicked():
    way = [(0, 0, 251), (1.5, 0, 251), (1.7, 20, 220), (2.0, 150, 60), (2.2, 170, 30), (99, 170, 30)]
    found = episodes([Disc("striker", way)], [Disc("white", [(time_s, x, y + 20) for time_s, x, y in way])])
    assert all(episode.flicks[0].chance < 0.3 for episode in found)


def test_a_coin_tossed_back_is_no_flick():
    coin = Disc("white", [(1.2, 0, 400), *slide(1.5, (0, 220), (0, 30), 0.7), (99, 0, 30)])
    hand = Disc("white", [(1.2, 0, 415), (1.5, 0, 235), (1.6, 0, 235), (2, 0, 520)])
    assert all(episode.flicks[0].chance < 0.5 for episode in episodes([coin], [hand]))


def test_a_striker_that_touches_nothing():
    episode = stroke([(0, 0, 251), *slide(1.5, (0, 251), (280, -250), 1), (99, 280, -250)], [(0, -50, 0), (99, -50, 0)])
    assert (episode.flicks[0].chance > 0.5, episode.contact < 0.3, episode.flicks[0].lines_left) == (True, True, 2)


def test_a_coin_that_runs_into_a_pocket():
    episode = stroke(coin=[*WAITS, (2.05, 346, -346), (2.09, 346, -346)])
    assert (episode.drops[1, BLACK] > 0.8, np.sort(episode.drops, axis=None)[-2] < 0.1) == (True, True)
    assert episode.drop_times_s[1, BLACK] == pytest.approx(2.03, abs=0.07)
    assert SeenCounts(episode.after).likeliest == (2, 1, 1)


def test_a_coin_that_runs_into_a_pocket_shows_a_stroke_whose_striker_was_never_seen():
    (episode,) = episodes([Disc("black", [*WAITS, (2.05, 346, -346), (2.09, 346, -346)])])
    assert sum(flick.chance for flick in episode.flicks) > 0.29
    assert episode.flicks[0].seat is Seat.BOTTOM


def test_a_coin_that_slides_under_a_lamp_shade_may_have_stopped_short_of_the_pocket():
    shade = [lying("white", *at) for at in ((290, -320), (320, -290), (330, -325), (325, -330))]
    coin = [*WAITS, *slide(1.66, (128, -12), (325, -315), 1.0), (99, 325, -315)]
    episode = stroke(coin=coin, hands=(HAND, *shade))
    assert 0.1 < episode.drops[:, BLACK].max() < 0.9
    assert episode.after.unseen[BLACK] > 0.1 > episode.after.unseen[WHITE]


def test_a_coin_that_flies_on_over_the_frame():
    flashes = [Flash(1.8 + n / 30, 128 + 1900 * (0.14 + n / 30), -12, 0.4) for n in range(3)]
    episode = stroke(coin=[*WAITS, (1.78, 356, -12)], flashes=flashes)
    assert episode.jumps[BLACK] > max(0.5, 5 * episode.drops[:, BLACK].sum(), 5 * episode.jumps[WHITE])


def test_a_striker_caught_by_a_hand_is_unseen_and_not_pocketed():
    catcher = Disc("white", [(1.6, 70, -400), (1.95, 70, -70), (2.1, 70, -70), (2.5, 70, -500)])
    episode = stroke([key for key in STOPS if key[0] < 2.05], hands=(HAND, catcher))
    assert episode.after.unseen[STRIKER] > 10 * max(episode.drops[:, STRIKER].sum(), 0.02)


def test_a_coin_put_back_after_the_stroke_is_no_part_of_it():
    hand = Disc("white", [(2.9, 0, -400), (3.3, 0, -20), (3.4, 0, -20), (3.8, 0, -500)])
    due = Disc("white", [(time_s, x, y + 18) for time_s, x, y in hand.keys[:3]] + [(99, 0, -2)])
    coin = Disc("black", STRUCK)
    finder = EpisodeFinder(patient=True)
    found = [
        it
        for seen in observations([Disc("striker", STOPS), coin, due, *OTHERS], [HAND, hand], 8)
        for it in finder.update(seen)
    ]
    assert SeenCounts(found[0].after).likeliest == (2, 2, 1)
    assert [piece.kind for piece in hand_changes(found[0].after, finder.bed()).added] == ["white"]


def test_nor_is_one_that_is_tossed_back_as_the_last_piece_stops():
    due = Disc("white", [(2.3, 0, -380), *slide(2.6, (0, -220), (0, -20), 0.7), (99, 0, -20)])
    hand = Disc("white", [(2.3, 0, -395), (2.6, 0, -235), (2.7, 0, -235), (3.1, 0, -520)])
    episode = episodes([Disc("striker", STOPS), Disc("black", STRUCK), due], [HAND, hand])[0]
    assert (episode.rest_s > 3, SeenCounts(episode.after).likeliest) == (True, (2, 2, 1))


def test_nor_is_one_that_is_first_seen_when_the_hand_has_left():
    hand = Disc("white", [(3.3, 0, -400), (3.6, 0, -10), (4.25, 0, -10)])
    tracker = Tracker()
    for seen in observations([Disc("white", [(4.25, 0, -2), (99, 0, -2)]), *OTHERS], [hand], 6):
        tracker.update(seen)
    assert (len(rests_after(2.5, tracker)), len(rests_after(3.8, tracker))) == (len(OTHERS), len(OTHERS) + 1)


@pytest.mark.parametrize("picked_up", [False, True])
def test_a_coin_that_goes_from_the_lip_later_fell_unless_a_hand_was_just_there(picked_up):
    coin = [*WAITS, *slide(1.66, (128, -12), (329, -326), 0.8), (4.0, 329, -326)]
    hand = Disc("white", [(3.6, 350, -326), (3.85, 350, -326)])
    assert (stroke(coin=coin, hands=(HAND, *[hand] * picked_up)).drops[:, BLACK].max() < 0.5) == picked_up


def test_trees_send_a_missing_measure_the_way_that_was_fitted():
    one_split = {"names": ["a"], "features": [[0]], "limits": [[1.0]], "nan_left": [[False]], "leaves": [[-2.0, 3.0]]}
    trees = Trees("model", {f"model.{part}": np.array(values) for part, values in one_split.items()})
    assert trees.logits([{"a": 1.0}, {"a": 1.5}, {}]).tolist() == [-2, 3, 3]


def test_a_coin_by_the_base_line_is_not_where_an_unseen_striker_began():
    coin = Disc("black", [(0, 85, 215), (1.55, 85, 215), *slide(1.55, (85, 215), (300, 120), 0.8), (99, 300, 120)])
    way = [(0, 0, 251), (1.5, 0, 251), (1.55, 52, 230), *slide(1.55, (52, 230), (40, -60), 0.8), (99, 40, -60)]
    flick = episodes([Disc("striker", way, undetected_s=(-1, 1.7)), coin])[0].flicks[0]
    assert (flick.seat, flick.from_mm) == (Seat.BOTTOM, pytest.approx((0, 251), abs=45))
