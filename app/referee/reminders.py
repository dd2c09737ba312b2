"""Compares the bed with the score, and says what the players have yet to put right. The score does not change."""

from collections import Counter
from math import hypot

from carromcam.referee.counts import CoinCount
from carromcam.scoring.log.evidence import Evidence
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.reminder import Concern, Reminder
from carromcam.scoring.rules.resync import on_the_bed
from carromcam.scoring.rules.ruling import Place
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Kind
from carromcam.vision.evidence.hand_changes import HandChanges
from carromcam.vision.results import DetectedBoard, Piece

BIG_CIRCLE_MM = 85.0
TOLERANCE_MM = 10.0
_PLACES = {
    Place.CENTRE_SPOT: "on the centre spot",
    Place.CIRCLE: "inside the centre circle",
    Place.CIRCLE_OFF_SPOT: "inside the centre circle, off the red spot",
}


def reminders(row: Row, by_hand: HandChanges, board: DetectedBoard) -> tuple[Reminder, ...]:
    """What is still due back after the stroke in `row`, and what has been done wrongly by hand since."""
    if row.ruling is None or row.ruling.board_result:
        return ()
    faint = [piece for piece in by_hand.faint if hypot(*piece.at_mm) < BIG_CIRCLE_MM]
    found, added = [], sorted([*by_hand.added, *faint], key=lambda piece: hypot(*piece.at_mm))
    for due in row.ruling.put_back:
        placed = [piece for piece in added if piece.kind is due.kind][: due.number]
        added = [piece for piece in added if piece not in placed]
        if len(placed) < due.number:
            missing = _some(due.kind, due.number - len(placed))
            found.append(Reminder(Concern.PUT_BACK, f"Still to go back {_PLACES[due.place]}: {missing}."))
        if misplaced := sum(not _in_place(piece, due.place, board) for piece in placed):
            text = f"Misplaced: {_some(due.kind, misplaced)} should be {_PLACES[due.place]}."
            found.append(Reminder(Concern.FAULT, text))
    for what, kinds in (
        ("Put on the board, but not due", [piece.kind for piece in added if piece not in faint]),
        ("Moved by hand", [piece.kind for piece in by_hand.moved]),
        ("Taken off the board", list(by_hand.removed)),
    ):
        if kinds:
            pieces = " and ".join(_some(kind, number) for kind, number in Counter(kinds).items())
            found.append(Reminder(Concern.FAULT, f"{what}: {pieces}."))
    if Evidence.from_json(row.entry.reading.evidence).oversize_striker:
        found.append(Reminder(Concern.FAULT, "The striker looks oversize."))
    return tuple(found)


def after_a_gap(state: MatchState, now: CoinCount) -> tuple[Reminder, ...]:
    """A question for the players, if the picture was lost and the bed no longer matches the score.

    Nothing changes until a person answers or play goes on.
    """
    scored = on_the_bed(state.board)
    if (
        state.winner
        or not state.board.begun
        or (scored.white, scored.black, scored.queen) == (now.white, now.black, now.queen)
    ):
        return ()
    seen, kept = _coins(now.white, now.black, now.queen > 0), _coins(scored.white, scored.black, scored.queen)
    text = (
        f"The board shows {seen}, but the score has {kept}. Was there play while the camera was away? "
        "Enter what was missed, or play on and the score will follow the board."
    )
    return (Reminder(Concern.MISCOUNT, text),)


def _coins(white: int, black: int, queen: bool) -> str:
    return f"{white} white, {black} black and {'the' if queen else 'no'} queen"


def _some(kind: Kind, number: int) -> str:
    return "the queen" if kind is Kind.QUEEN else f"one {kind} coin" if number == 1 else f"{number} {kind} coins"


def _in_place(piece: Piece, place: Place, board: DetectedBoard) -> bool:
    """Whether a piece that was put back lies where the rules want it."""
    out_mm = hypot(*(piece.at_mm - board.layout.centre_mm))
    if place is Place.CENTRE_SPOT:
        # Where other pieces cover the spot, beside them is right.
        taken = any(p.id != piece.id and hypot(*p.at_mm) < 2 * p.radius_mm + TOLERANCE_MM for p in board.pieces)
        return out_mm < TOLERANCE_MM + (5 * piece.radius_mm if taken else 5)
    scale = max(piece.radius_mm / 15.5, 1)  # A small board's circle is larger for its size.
    inside = out_mm < BIG_CIRCLE_MM * scale - piece.radius_mm + TOLERANCE_MM
    return inside and (place is Place.CIRCLE or out_mm > 2 * piece.radius_mm - TOLERANCE_MM)
