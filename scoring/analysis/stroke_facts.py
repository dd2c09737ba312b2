"""Small questions about the strokes on a score sheet, which the statistics and the report both ask."""

from collections.abc import Iterator, Sequence

from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Kind, Queen, Side
from carromcam.scoring.text.names import shooter

_PLAYED_AGAIN = frozenset({Reason.SHORT, Reason.BREAK_AGAIN, Reason.BREAK_FAILED})


def is_attempt(row: Row) -> bool:
    """Whether it is a stroke that counts. A short one, or a break that touched nothing, is no chance missed."""
    return isinstance(row.play, Stroke) and row.ruling is not None and row.ruling.reason not in _PLAYED_AGAIN


def is_foul(row: Row) -> bool:
    """Whether the striker was pocketed, or a person declared a foul."""
    return isinstance(row.play, Stroke) and (row.play.foul or Kind.STRIKER in row.play.pocketed)


def own_colour(row: Row) -> Kind | None:
    """The shooter's colour, if it has one by the end of this stroke."""
    if row.ruling is None:
        return None
    board = row.before.board
    if board.white_side and not board.begun:  # Whoever really breaks has white, whoever was due to.
        return Kind.WHITE
    return board.colour_of(row.ruling.side) if board.white_side else row.ruling.took_colour


def coins_made(row: Row) -> int:
    """How many own coins were pocketed with no foul."""
    return row.play.pocketed.count(own_colour(row)) if isinstance(row.play, Stroke) and not is_foul(row) else 0


def scored(row: Row) -> bool:
    """Whether an own coin or the queen went down, with no foul."""
    queen = isinstance(row.play, Stroke) and Kind.QUEEN in row.play.pocketed and not is_foul(row)
    return row.ruling is not None and (queen or coins_made(row) > 0)


def covers_queen(row: Row) -> bool:
    """Whether the stroke covered the queen. It may also have won the board, and then the state is the next board's."""
    if row.ruling is None or not isinstance(row.play, Stroke):
        return False
    at_stake = Kind.QUEEN in row.play.pocketed or row.before.board.queen is Queen.PENDING
    won = row.ruling.board_result is not None and row.ruling.board_result.winner is row.ruling.side
    return row.ruling.reason is Reason.QUEEN_COVERED or (at_stake and won)


def turns_of(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Each unbroken series of one player's strokes within a board."""
    turn: list[Row] = []
    for row in rows:
        if row.ruling is None:
            continue
        is_stroke = isinstance(row.play, Stroke)
        if turn and (not row.before.board.begun or (is_stroke and shooter(row) != shooter(turn[0]))):
            yield turn
            turn = []
        if is_stroke:
            turn.append(row)
            if not row.ruling.turn_kept:
                yield turn
                turn = []
    if turn:
        yield turn


def slams_of(rows: Sequence[Row]) -> Iterator[tuple[Row, Kind]]:
    """The last stroke of each board that a side cleared in its first turn, and the colour that it cleared."""
    have_played, last_board = set(Side), (-1, -1)
    for turn in turns_of(rows):
        before, last, side = turn[0].before, turn[-1], side_of(shooter(turn[0]))
        board = before.games_played, before.boards_in_game
        if not before.board.begun:
            have_played = set()
        elif board != last_board:  # A board that was joined half-way shows nobody's first turn.
            have_played = set(Side)
        cleared = last.ruling is not None and last.ruling.reason is Reason.CLEARED
        if cleared and side not in have_played and (colour := own_colour(last)):
            yield last, colour
        have_played.add(side)
        last_board = board
