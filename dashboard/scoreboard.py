"""Everything that the scoreboard says, already in words, so that its script only has to place them."""

from typing import Any

from dashboard.table import Bed, CameraStatus, TableView
from scoring.evidence import drops_of, evidence_of
from scoring.plays import Stroke
from scoring.settings import house_settings
from scoring.sheet import Sheet
from scoring.state import State, side_of
from scoring.wording import REASONS, describe, describe_marks
from scoring.words import Queen, Side

BOARDS_SHOWN = 8
_RULE_NAMES = {"home": "Home rules", "club": "Club rules", "icf": "ICF laws"}
_CAMERA = {
    CameraStatus.NONE: "No camera",
    CameraStatus.LOOKING: "Looking for the board",
    CameraStatus.WATCHING: "Watching",
    CameraStatus.ENDED: "Video ended",
}
_BEFORE_PLAY = {
    CameraStatus.NONE: "There is no camera, so no stroke will be seen.",
    CameraStatus.LOOKING: "Aim the camera so that all four pockets are in view.",
    CameraStatus.WATCHING: "Rack the coins and break. The first to play is side A.",
    CameraStatus.ENDED: "The video ended before any stroke was seen.",
}


def scoreboard_json(view: TableView) -> dict[str, Any]:
    state = view.sheet.state
    return {
        "heading": _heading(state),
        "camera": {"status": view.camera, "words": _CAMERA[view.camera]},
        "sides": [_side(state, side) for side in Side],
        "seats": _seats(state),
        "boards": _boards(state),
        "queen": None if state.winner else {"status": state.board.queen, "words": _queen(state)},
        "last": _last_play(view.sheet) if view.sheet.rows else _play("Before the break", _BEFORE_PLAY[view.camera]),
        "reminders": view.reminders,
    }


def bed_json(bed: Bed | None) -> dict[str, Any] | None:
    if bed is None:
        return None
    lines, pieces = [line._asdict() for line in bed.base_lines], [piece._asdict() for piece in bed.pieces]
    return bed._asdict() | {"base_lines": lines, "pieces": pieces}


def _heading(state: State) -> list[str]:
    rules = state.rules
    parts = ["House rules" if house_settings(rules) else _RULE_NAMES[rules.name]]
    parts.append("Doubles" if state.doubles else "Singles")
    if state.winner:
        return [*parts, "Final score"]
    if rules.games_per_match > 1:
        parts.append(f"Game {state.games_played + 1}")
    board = state.boards_in_game + 1
    parts.append(f"Board {board} of {rules.board_limit}" if board <= (rules.board_limit or 0) else f"Board {board}")
    return [*parts, f"Playing to {rules.target_points}"] if rules.target_points else parts


def _side(state: State, side: Side) -> dict[str, Any]:
    """Once the match is over, the state's board is one that will never be played, so nothing of it is shown."""
    board, playing = state.board, not state.winner
    on_turn, status = playing and board.turn is side, None
    if state.winner in {side, "draw"}:
        status = "Winner" if state.winner == side else "Drawn"
    elif on_turn:
        status = "To play" if board.broken else "To break"
        status += f" from the {state.seat_on_turn}" if state.seat_on_turn else ""
    owed = board.owed.of(side) if playing else 0
    return {
        "name": f"Side {side}",
        "score": state.score.of(side),
        "games": f"Games {state.games.of(side)}" if state.rules.games_per_match > 1 else None,
        "lit": on_turn or state.winner == side,
        "status": status,
        "colour": board.colour_of(side) if playing and board.white_side else None,
        "coins": board.coins_of(side) if playing else None,
        "dues": f"Owes {owed}" if owed else None,
    }


def _seats(state: State) -> list[dict[str, Any]]:
    return [
        {"seat": state.seat_of(player), "side": side_of(player), "on_turn": player == state.board.player}
        for player in range(state.players)
        if state.first_seat and not state.winner
    ]


def _boards(state: State) -> list[dict[str, Any]]:
    """This game's latest boards, and empty places for those to come."""
    played = state.boards[len(state.boards) - state.boards_in_game :]
    boards = [{"number": number, **result._asdict()} for number, result in enumerate(played, 1)]
    places = len(played) if state.winner else max(len(played) + 1, min(state.rules.board_limit or 0, BOARDS_SHOWN))
    boards += [{"number": number, "winner": None, "points": None} for number in range(len(played) + 1, places + 1)]
    return boards[-BOARDS_SHOWN:]


def _queen(state: State) -> str:
    board = state.board
    if board.queen is Queen.COVERED:
        return f"Covered by {board.covered_by}" if board.covered_by else "Covered"
    return f"{board.turn} must cover" if board.queen is Queen.PENDING else "On the board"


def _play(title: str, ruling: str) -> dict[str, Any]:
    return {"title": title, "ruling": ruling, "pocketed": [], "marks": [], "doubt": None, "paths": [], "pockets": []}


def _last_play(sheet: Sheet) -> dict[str, Any]:
    row = sheet.rows[-1]
    doubt = {"doubt": _doubt(sheet) if row.doubtful else None}
    if not isinstance(row.play, Stroke):
        return _play("Call", describe(row)) | doubt
    number = sum(isinstance(each.play, Stroke) for each in sheet.rows)
    title = f"Stroke {number}, by {row.ruling.side}" if row.ruling else f"Stroke {number}"
    paths = evidence_of(row.entry).get("paths", [])
    seen = {
        "pocketed": row.play.pocketed,
        "marks": describe_marks(row.play),
        "paths": [{"kind": path["kind"], "points": [point[1:] for point in path["points"]]} for path in paths],
        "pockets": [drop["pocket"] for drop in drops_of(row.entry)],
    }
    return _play(title, describe(row)) | seen | doubt


def _doubt(sheet: Sheet) -> str:
    """Why a person should check: what the camera could not see, and any call that it made just before."""
    reasons = list(evidence_of(sheet.rows[-1].entry).get("doubts", []))
    before = sheet.rows[-2] if len(sheet.rows) > 1 else None
    if before and before.doubtful and before.ruling and not isinstance(before.play, Stroke):
        reasons.append(REASONS[before.ruling.reason].format(side=before.ruling.side))
    return " ".join(reasons) or "Check this against the board."
