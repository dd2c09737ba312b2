"""What a correction does besides the play that it names: to the result, and to who played the later strokes."""

from carromcam.scoring.log.events import Event, Insert
from carromcam.scoring.log.history import PART_OF
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import final_score, winner_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import OnTurn
from carromcam.scoring.rules.state import MatchState, PerSide, Winner, side_of
from carromcam.scoring.text.names import Names, name_key, shooter
from carromcam.scoring.text.wording import counted


def consequences(before: Sheet, after: Sheet, *, undoing: bool) -> dict[str, str | None]:
    """In words, how the `result` changes, and the `turns` of later strokes. An undo only puts turns back."""
    return {"result": _result_change(before, after), "turns": None if undoing else _turn_change(before, after)}


def _result_change(before: Sheet, after: Sheet) -> str | None:
    """How the result changes, in words, if it does. A player who changes sides changes it too."""
    sides = {name_key(name): side_of(number) for number, name in enumerate(before.set_up.players) if name}
    swapped = any(sides.get(name_key(name), side_of(n)) != side_of(n) for n, name in enumerate(after.set_up.players))
    result = _result(before.state)
    if result == _result(after.state) and not (result and swapped):
        return None
    return f"This changes the result, from “{_result_words(before)}” to “{_result_words(after)}”."


def _turn_change(before: Sheet, after: Sheet) -> str | None:
    """Which strokes go to other players, in words. One entered by hand has no seat, so it follows the turn."""
    if not (moved := _moved(before, after)):
        return None
    (row, was), names = moved[0], Names.of(after.set_up)
    first = (
        f"Stroke {after.stroke_rows.index(row) + 1} would go to {names.player(shooter(row))}, not {names.player(was)}."
    )
    return f"This changes whose turn it was for {counted(len(moved), 'later stroke')}. {first}"


def keep_players(match: MatchLog, before: Sheet, correction: Event) -> None:
    """Give each stroke back to whoever played it on the sheet `before`. An undo takes that back with the correction."""
    tried: set[str] = set()
    while moved := [(row, was) for row, was in _moved(before, match.sheet) if row.id not in tried]:
        row, was = moved[0]
        tried.add(row.id)
        match.record(
            Insert(row.id, OnTurn(was + 1)), video_s=row.entry.event.video_s, evidence={PART_OF: correction.id}
        )


def _moved(before: Sheet, after: Sheet) -> list[tuple[Row, int]]:
    """Each stroke that has another player now, and the one that it had."""
    if before.set_up.doubles != after.set_up.doubles:
        return []
    players = {row.id: shooter(row) for row in before.stroke_rows if row.ruling}
    rows = (row for row in after.stroke_rows if row.id in players and not row.before.winner)
    return [(row, players[row.id]) for row in rows if shooter(row) != players[row.id] and _has_no_seat(row)]


def _has_no_seat(row: Row) -> bool:
    return getattr(row.play, "seat", None) is None


def _result(state: MatchState) -> tuple[Winner, PerSide] | None:
    return (winner, final_score(state)) if (winner := winner_of(state)) else None


def _result_words(sheet: Sheet) -> str:
    if (result := _result(sheet.state)) is None:
        return "unfinished"
    winner, score = result
    if winner == "draw":
        return f"drawn, {score.A}\u2013{score.B}"
    return f"{Names.of(sheet.set_up).side(winner)} won, {score.of(winner)}\u2013{score.of(winner.opponent)}"
