"""Applies one play to a match's state. A match's score is this, done for each play in turn."""

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.calls import rule_call
from carromcam.scoring.rules.paper.boards import rule_paper_board
from carromcam.scoring.rules.paper.results import rule_paper_result
from carromcam.scoring.rules.plays import Demand, PaperBoard, PaperResult, Play, Stroke
from carromcam.scoring.rules.progress import with_turn
from carromcam.scoring.rules.ruling import Ruling
from carromcam.scoring.rules.state import BoardState, MatchState
from carromcam.scoring.rules.strokes import TOUCHED_NOTHING, rule_stroke
from carromcam.scoring.terms import Kind, Queen, Seat


def rule(state: MatchState, play: Play) -> tuple[MatchState, Ruling]:
    """The state after a play, and its ruling. Raises `ImpossiblePlayError` for a play that cannot happen here."""
    if not isinstance(play, Demand):  # A demand may follow the last board of the match.
        if state.winner:
            raise ImpossiblePlayError("The match is over: start a new one, or correct an earlier stroke.")
        if state.demand:
            state = state._replace(demand=None)
    if not isinstance(play, Stroke):
        if isinstance(play, PaperBoard):
            return rule_paper_board(state, play)
        return rule_paper_result(state, play) if isinstance(play, PaperResult) else rule_call(state, play)
    if play.seat and play.seat is not state.seat_on_turn:
        return _from_another_seat(state, play, play.seat)
    return _checked_stroke(state, play)


def _checked_stroke(state: MatchState, stroke: Stroke) -> tuple[MatchState, Ruling]:
    if stroke.pocketed or stroke.jumped:
        _check_pieces(state.board, stroke)
    return rule_stroke(state, stroke)


def _from_another_seat(state: MatchState, stroke: Stroke, seat: Seat) -> tuple[MatchState, Ruling]:
    """Rule on a stroke out of turn. It counts for whoever sits there, and play goes on from it."""
    if state.first_seat is None:
        return _checked_stroke(state.seating_player_on_turn(seat), stroke)
    board, player = state.board, state.player_at(seat)
    if player is not None:
        state = with_turn(state, player)
    state, ruling = _checked_stroke(state, stroke)
    invited = player is not None and board.anyone_may_break and not board.begun
    return state, ruling._replace(out_of_turn=not invited, empty_seat=player is None)


def _check_pieces(board: BoardState, stroke: Stroke) -> None:
    gone = stroke.pocketed + stroke.jumped
    strikers, queens = gone.count(Kind.STRIKER), gone.count(Kind.QUEEN)
    if strikers > 1 or queens > 1:
        raise ImpossiblePlayError(f"There is only one {'striker' if strikers > 1 else 'queen'}: name it once.")
    if len(gone) > strikers and (flags := stroke.flags & TOUCHED_NOTHING):
        raise ImpossiblePlayError(f"A {min(flags)} stroke moves no coin: remove either that word or the coins.")
    if queens and board.queen is not Queen.ON_BOARD:
        raise ImpossiblePlayError(f"The queen is not on the bed, but {board.queen}: check the earlier strokes.")
    for colour, left in ((Kind.WHITE, board.white), (Kind.BLACK, board.black)):
        if gone.count(colour) > left:
            raise ImpossiblePlayError(
                f"{gone.count(colour)} {colour} coins cannot leave a bed that has {left}: check the earlier strokes."
            )
