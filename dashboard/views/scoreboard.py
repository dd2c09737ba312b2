"""Everything that the scoreboard says."""

from typing import Any

from carromcam.dashboard.table import Bed, CameraStatus, TableView
from carromcam.dashboard.views.moments import clocks_json, moment_json
from carromcam.dashboard.views.plays import numbered, play_json
from carromcam.dashboard.views.practice import practice_heading, practice_json, practice_words
from carromcam.dashboard.views.questions import (
    awaits_put_back,
    open_question_of_players,
    revisions_of,
    warnings_json,
    why_doubtful,
)
from carromcam.dashboard.views.scoreboard_types import (
    BoardColumnJson,
    CameraJson,
    CorrectableLastPlayJson,
    CorrectablePlayJson,
    LastPlayJson,
    PathJson,
    Phase,
    PlayerJson,
    QueenJson,
    ReturnJson,
    ScoreboardJson,
    SeatJson,
    SensorsJson,
    SideJson,
)
from carromcam.dashboard.views.titles import side_name
from carromcam.scoring.club.desk import DeskView
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.results import ended_by_concession
from carromcam.scoring.rules.progress import is_between_boards
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState, side_of
from carromcam.scoring.terms import Queen, Side
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.wording import ruling_text, what_next

BOARDS_SHOWN = 8
PLAYS_SHOWN = 7
_QUEEN = {Queen.ON_BOARD: "On the board", Queen.PENDING: "To be covered", Queen.COVERED: "Covered"}
_CAMERA = {
    CameraStatus.NONE: "Scored by hand",
    CameraStatus.CONNECTING: "Camera starting",
    CameraStatus.LOOKING: "Looking for the board",
    CameraStatus.WATCHING: "Watching",
    CameraStatus.LOST: "Camera lost",
    CameraStatus.ENDED: "Video ended",
}
_BEFORE_PLAY = {
    CameraStatus.NONE: "Tap in each stroke as it is played.",
    CameraStatus.CONNECTING: "Wait for the camera's picture.",
    CameraStatus.LOOKING: "Aim the camera at the whole board.",
    CameraStatus.WATCHING: "Rack the coins and break.",
    CameraStatus.LOST: "Check the camera, or enter the strokes on the control page.",
    CameraStatus.ENDED: "The video has ended.",
}


def scoreboard_json(view: TableView) -> ScoreboardJson:
    desk, sheet, health = view.desk, view.sheet, view.health
    state, names = sheet.state, Names.of(sheet.set_up)
    latest = [play_json(number, row, names) for number, row in list(numbered(sheet))[-PLAYS_SHOWN:]]
    return ScoreboardJson(
        phase=_phase(desk),
        paused=desk.paused,
        heading=[
            *filter(None, [desk.table]),
            *(practice_heading(desk.practice) if desk.practice else _match_heading(desk)),
        ],
        event=_event(desk),
        camera=CameraJson(status=health.camera, words=_CAMERA[health.camera], detail=health.camera_text),
        sensors=None if health.sensors is None else _sensors(well=health.sensors),
        recording=health.recording,
        troubles=list(health.warnings),
        sides=(_side(state, Side.A, names), _side(state, Side.B, names)),
        seats=[] if desk.practice else _seats(state, names),
        boards=_boards(state),
        queen=None if state.winner else _queen(state, names),
        clocks=clocks_json(desk),
        last=_last_play(view, latest[-1], names) if latest and not desk.practice else _advice(view, names),
        latest=[*latest],
        revisions=revisions_of(view),
        warnings=[*(warning["text"] for warning in warnings_json(view)), *open_question_of_players(view)],
        moment=moment_json(desk),
        practice=practice_json(view),
    )


def bed_json(bed: Bed | None) -> dict[str, Any] | None:
    if bed is None:
        return None
    lines, pieces = [line._asdict() for line in bed.base_lines], [piece._asdict() for piece in bed.pieces]
    return bed._asdict() | {"base_lines": lines, "pieces": pieces}


def _phase(desk: DeskView) -> Phase:
    if desk.practice:
        return "practice"
    return (
        "over" if desk.sheet.state.winner else "playing" if desk.sheet.rows else "ready" if desk.match_id else "waiting"
    )


def _sensors(*, well: bool) -> SensorsJson:
    return SensorsJson(well=well, words="Sensors" if well else "Check sensors")


def _event(desk: DeskView) -> list[str]:
    """The tournament's name and round, if the match is one's."""
    is_its = desk.booking and desk.booking.ticket == desk.sheet.set_up.ticket and not desk.practice
    return list(desk.booking.heading) if desk.booking and is_its else []


def _match_heading(desk: DeskView) -> list[str]:
    title, *standing = _heading(desk.sheet.state)
    if ended_by_concession(desk.sheet):
        standing = ["Conceded"]
    return [*(_event(desk) or [*["Friendly"] * desk.sheet.set_up.friendly, title]), *standing]


def _heading(state: MatchState) -> list[str]:
    rules = state.rules
    parts = [rules.title]
    if state.winner:
        return [*parts, "Final score"]
    if rules.games_per_match > 1:
        parts.append(f"Game {state.games_played + 1}")
    board = state.boards_in_game + 1
    parts.append(f"Board {board} of {rules.board_limit}" if board <= (rules.board_limit or 0) else f"Board {board}")
    if state.time_up:
        return [*parts, "Last board"]
    return [*parts, f"First to {rules.target_points}"] if rules.target_points else parts


def _side(state: MatchState, side: Side, names: Names) -> SideJson:
    """One side's row. Once the match is over, the state's board will never be played, so nothing of it is shown."""
    board, playing = state.board, not state.winner
    on_turn, status = playing and board.turn is side, None
    if state.winner in {side, "draw"}:
        status = "Winner" if state.winner == side else "Drawn"
    elif _has_just_won_a_game(state, side):
        status = "Winner, to break" if on_turn else "Winner"
    elif on_turn:
        status = "To play" if board.broken else "To break"
    owed = board.owed.of(side) if playing else 0
    players = [
        PlayerJson(name=name, on_turn=playing and number == board.player)
        for number, name in enumerate(names.players)
        if name and side_of(number) is side
    ]
    return SideJson(
        name=side_name(names, side),
        players=players,
        score=state.score.of(side),
        games=state.games.of(side) if state.rules.games_per_match > 1 else None,
        lit=on_turn or state.winner == side,
        status=status,
        colour=board.colour_of(side) if playing and board.white_side else None,
        coins=board.coins_of(side) if playing else None,
        of=board.coins_of(side) + board.down_of(side),
        dues=f"Owes {owed}" if owed else None,
    )


def _has_just_won_a_game(state: MatchState, side: Side) -> bool:
    """Whether the side won the last board, where a board is a game, and the next has not begun."""
    between = FIXED_RULES[state.rules.name].board_is_a_game and is_between_boards(state)
    return between and state.boards[-1].winner is side


def _seats(state: MatchState, names: Names) -> list[SeatJson]:
    return [
        SeatJson(seat=seat, name=names.player(player), on_turn=player == state.board.player)
        for player in range(state.players)
        if (seat := state.seat_of(player)) and not state.winner
    ]


def _boards(state: MatchState) -> list[BoardColumnJson]:
    """This game's latest boards, and empty places for those to come."""
    played = state.boards[len(state.boards) - state.boards_in_game :]
    boards = [BoardColumnJson(number=n, winner=it.winner, points=it.points) for n, it in enumerate(played, 1)]
    places = len(played) if state.winner else max(len(played) + 1, min(state.rules.board_limit or 0, BOARDS_SHOWN))
    boards += [BoardColumnJson(number=n, winner=None, points=None) for n in range(len(played) + 1, places + 1)]
    return boards[-BOARDS_SHOWN:]


def _queen(state: MatchState, names: Names) -> QueenJson:
    board = state.board
    words = f"Covered by {names.side(board.covered_by)}" if board.covered_by else _QUEEN[board.queen]
    return QueenJson(status=board.queen, covered_by=board.covered_by, words=words)


def _last_play(view: TableView, play: CorrectablePlayJson, names: Names) -> CorrectableLastPlayJson:
    row = view.sheet.rows[-1]
    text, evidence = ruling_text(row, names), evidence_of(row.entry)
    put_back = row.ruling.put_back if row.ruling else ()
    return {
        **play,
        "put_back": list(text.put_back),
        "sequel": text.sequel,
        "paths": [PathJson(kind=kind, points=[(t, x, y) for t, x, y in points]) for kind, points in evidence.paths],
        "pockets": [drop.pocket for drop in evidence.drops],
        "returns": [ReturnJson(kind=each.kind, number=each.number, place=each.place) for each in put_back],
        "doubt": why_doubtful(row) if row.doubtful else None,
        "awaited": awaits_put_back(view),
    }


def _advice(view: TableView, names: Names) -> LastPlayJson:
    """What stands in the last play's place before the first play, and in practice."""
    title, call, sequel = "Before the break", _BEFORE_PLAY[view.health.camera], ""
    if played := view.desk.practice:
        title, call, sequel = practice_words(view, played, call)
    elif view.desk.match_id:
        sequel = what_next(view.sheet.state, names)
    elif view.health.camera is CameraStatus.NONE:
        call = "The board is free."
    return LastPlayJson(
        id=None,
        by=None,
        stroke=None,
        doubt=None,
        awaited=False,
        put_back=[],
        paths=[],
        pockets=[],
        returns=[],
        title=title,
        call=call,
        sequel=sequel,
        ruling=f"{call} {sequel}".strip(),
    )
