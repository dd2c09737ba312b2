"""What a correction does besides the play that it names: to the result, and to who played the later strokes."""

from scoring.events import Event, Insert
from scoring.history import PART_OF
from scoring.match import Match
from scoring.names import Names, shooter
from scoring.plays import OnTurn
from scoring.rules.books import BOOKS
from scoring.sheet import Row, Sheet
from scoring.state import State, Tally, Winner
from scoring.wording import counted


def result_change(before: Sheet, after: Sheet) -> str | None:
    """In words, if the match has or had a result, and it is another now."""
    if _result(before.state) == _result(after.state):
        return None
    return f"This changes the result, from “{_result_words(before)}” to “{_result_words(after)}”."


def turn_change(before: Sheet, after: Sheet) -> str | None:
    """In words, if strokes go to other players. One that was entered by hand has no seat, so it follows the turn."""
    if not (moved := _moved(before, after)):
        return None
    (row, was), names = moved[0], Names.of(after.set_up)
    first = (
        f"Stroke {after.stroke_rows.index(row) + 1} would go to {names.player(shooter(row))}, not {names.player(was)}."
    )
    return f"This changes whose turn it was for {counted(len(moved), 'later stroke')}. {first}"


def keep_players(match: Match, before: Sheet, correction: Event) -> None:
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


def _result(state: State) -> tuple[Winner, Tally] | None:
    if state.winner:
        return state.winner, state.games if state.rules.games_per_match > 1 else state.score
    return (state.score.leader, state.score) if BOOKS[state.rules.name].board_is_a_game and state.boards else None


def _result_words(sheet: Sheet) -> str:
    if (result := _result(sheet.state)) is None:
        return "unfinished"
    winner, tally = result
    if winner == "draw":
        return f"drawn, {tally.A}\u2013{tally.B}"
    return f"{Names.of(sheet.set_up).side(winner)} won, {tally.of(winner)}\u2013{tally.of(winner.opponent)}"
