"""Which beam is which pocket, and which are believed."""

from carromcam.hardware.beam import Beam
from carromcam.vision.evidence.beams import Beams


def drop(beams, time_s, pocket, number, lag_s=0.4):
    """A drop that the camera saw clearly, reported by this beam or by none."""
    if number is not None:
        beams.add(Beam(number, time_s - lag_s, 0.02))
    beams.learn([(pocket, time_s)], {pocket}, time_s - 1, time_s + 1)


def test_a_plain_drop_shows_which_pocket_a_beam_is_in_and_how_late_the_frames_are():
    beams = Beams()
    drop(beams, 10, "top-right", 3)
    beams.add(Beam(3, 19.6, 0.02))
    assert beams.pockets == {3: "top-right"}
    assert [round(time_s, 2) for time_s in beams.drops(1, 19.9, 20.1)] == [20]
    assert beams.drops(0, 19.9, 20.1) == []


def test_swapped_wires_are_learnt_again():
    beams = Beams()
    beams.pockets.update({0: "top-left", 1: "top-right"})
    for time_s in (10, 20):
        drop(beams, time_s, "top-left", 1)
    assert beams.pockets == {1: "top-left"}


def test_a_hand_in_a_pocket_is_no_drop_and_no_silence():
    beams = Beams()
    drop(beams, 10, "top-left", 0)
    assert beams.silent(0, 20, 21)
    beams.add(Beam(0, 20, 0.6))
    assert (beams.drops(0, 20, 21), beams.silent(0, 20, 21)) == ([], False)


def test_silence_says_nothing_of_a_beam_that_is_unproven_or_unplugged():
    beams = Beams()
    beams.pockets[0] = "top-left"
    assert not beams.silent(0, 5, 6)
    drop(beams, 10, "top-left", 0)
    beams.deaf = frozenset({0})
    assert not beams.silent(0, 20, 21)


def test_a_dead_beam_is_set_aside_until_it_feels_a_drop_again():
    beams = Beams()
    for time_s, number in ((10, 2), (20, None), (30, None)):
        drop(beams, time_s, "bottom-left", number)
    assert "bottom-left beam has missed drops" in beams.set_aside[2]
    drop(beams, 40, "bottom-left", 2)
    assert beams.set_aside == {}


def test_a_chattering_beam_is_set_aside_until_it_has_been_calm():
    beams = Beams()
    beams.pockets[0] = "top-left"
    for tenth in range(30):
        beams.add(Beam(0, tenth / 10, 0.01))
    assert "chattering" in beams.set_aside[0]
    assert beams.drops(0, 0, 3) == []
    beams.add(Beam(0, 100, 0.02))
    assert len(beams.drops(0, 100, 101)) == 1


def test_a_beam_that_felt_a_drop_between_strokes_is_not_believed_for_a_minute():
    beams = Beams()
    drop(beams, 10, "top-left", 0)
    beams.add(Beam(0, 15, 0.02))
    for start_s, believed in ((20, 0), (90, 1)):
        beams.add(Beam(0, start_s + 0.5, 0.02))
        beams.open_stroke(start_s - 8, start_s)
        assert len(beams.drops(0, start_s, start_s + 2)) == believed


def test_a_beam_that_reports_drops_that_did_not_happen_is_set_aside():
    beams = Beams()
    beams.pockets[0] = "top-left"
    for time_s in (10, 20, 30):
        beams.add(Beam(0, time_s, 0.02))
        beams.learn([], set(), time_s - 1, time_s + 1)
    assert "do not happen" in beams.set_aside[0]
