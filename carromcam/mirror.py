"""Finds a mirrored picture from the play. A board has no left and right, but in doubles the turn has a way round."""

from dataclasses import replace

from carromcam.hindsight import out_of_turn
from scoring.events import SetUp
from scoring.sheet import Sheet
from vision.stroke import SeenStroke


def better_set_up(sheet: Sheet, seen: SeenStroke) -> SetUp | None:
    """The sheet's set-up the other way round, if that leaves fewer strokes out of turn, this new one included.

    One stroke by the wrong partner looks the same as a mirror. Later turns tell, and a tie goes to the plain picture.
    """
    set_up = sheet.set_up
    if not (set_up.doubles and out_of_turn(seen, sheet.state)):
        return None
    other = sheet.rescored(replace(set_up, mirrored=not set_up.mirrored), [row.entry for row in sheet.rows])
    best = min(sheet, other, key=lambda each: (_strokes_out_of_turn(each, seen), each.set_up.mirrored))
    return other.set_up if best is other else None


def _strokes_out_of_turn(sheet: Sheet, seen: SeenStroke) -> int:
    return sum(row.ruling.out_of_turn for row in sheet.rows if row.ruling) + out_of_turn(seen, sheet.state)
