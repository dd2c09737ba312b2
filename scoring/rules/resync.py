"""Brings the state into line with what is really on the bed."""

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.dues import NOTHING
from carromcam.scoring.rules.plays import Resync, Stroke
from carromcam.scoring.rules.ruling import Reason, Ruling
from carromcam.scoring.rules.state import BoardState, MatchState
from carromcam.scoring.rules.strokes import rule_stroke
from carromcam.scoring.terms import COINS_PER_COLOUR, Coins, Kind, Queen


def on_the_bed(board: BoardState) -> Resync:
    """The count that agrees with the board."""
    return Resync(board.white, board.black, board.queen is Queen.ON_BOARD)


def room_for(stroke: Stroke, board: BoardState) -> Resync:
    """The count nearest to the board's that has every piece which this stroke sent off the bed."""
    gone = stroke.pocketed + stroke.jumped
    queen = board.queen is Queen.ON_BOARD or Kind.QUEEN in gone
    return Resync(max(board.white, gone.count(Kind.WHITE)), max(board.black, gone.count(Kind.BLACK)), queen)


def leaves_colours_unknown(count: Resync, board: BoardState) -> bool:
    """Whether colours have been taken, and neither the count nor the board says by whom."""
    return count.white_side is None and (count.mid_board if board.white_side else bool(_colours_down(count, board)))


def resynchronise(state: MatchState, count: Resync) -> tuple[MatchState, Ruling]:
    if not (0 <= count.white <= COINS_PER_COLOUR and 0 <= count.black <= COINS_PER_COLOUR):
        raise ImpossiblePlayError(f"A colour has from 0 to {COINS_PER_COLOUR} coins on the bed: count again.")
    if not (count.white or count.black):
        raise ImpossiblePlayError("An empty bed does not show who won: enter the strokes that cleared it.")
    if count.queen and count.covered_by:
        raise ImpossiblePlayError("The queen cannot be both on the bed and covered: give one or the other.")
    state = state._replace(board=_counted_board(state, count))
    if not (count.white and count.black):
        return _last_coin_fell_unseen(state, Kind.BLACK if count.white else Kind.WHITE)
    return state, Ruling(Reason.JOINED_MID_BOARD if count.mid_board else Reason.RESYNCHRONISED, state.board.turn)


def with_set(state: MatchState, coins: Coins) -> tuple[MatchState, Ruling]:
    """Change the size of the set. The coins that it gains or loses count as on the bed, as none was seen to drop."""
    board = state.board
    if not 1 <= min(coins) <= max(coins) <= COINS_PER_COLOUR:
        raise ImpossiblePlayError(f"A set has from 1 to {COINS_PER_COLOUR} coins of each colour: count again.")
    white, black = board.white + coins.white - board.coin_set.white, board.black + coins.black - board.coin_set.black
    if min(white, black) < 1:
        raise ImpossiblePlayError("That would leave a colour no coin on the bed: enter it before the last one dropped.")
    board = board._replace(white=white, black=black, coin_set=coins)
    return state._replace(board=board), Ruling(Reason.SET_COUNTED, board.turn)


def _colours_down(count: Resync, board: BoardState) -> set[Kind]:
    short = {Kind.WHITE: count.white < board.coin_set.white, Kind.BLACK: count.black < board.coin_set.black}
    return {kind for kind, is_short in short.items() if is_short}


def _counted_board(state: MatchState, count: Resync) -> BoardState:
    board = state.board
    player = state.next_player_of(count.turn) if count.turn else board.player
    still_pending = board.queen is Queen.PENDING and player == board.player and not count.covered_by
    down = _colours_down(count, board)
    broken = board.broken or count.mid_board or bool(down) or not count.queen
    return board._replace(
        player=player,
        white_side=board.turn if leaves_colours_unknown(count, board) else count.white_side or board.white_side,
        white=count.white,
        black=count.black,
        queen=Queen.ON_BOARD if count.queen else Queen.PENDING if still_pending else Queen.COVERED,
        covered_by=None if count.queen else count.covered_by or board.covered_by,
        just_paid=NOTHING,
        had=board.had | down,
        begun=board.begun or broken,
        broken=broken,
        coin_set=Coins(max(board.coin_set.white, count.white), max(board.coin_set.black, count.black)),
    )


def _last_coin_fell_unseen(state: MatchState, colour: Kind) -> tuple[MatchState, Ruling]:
    """Rule on a colour that a count finds gone. The likeliest reading is that its own side pocketed it."""
    board = state.board
    side = board.turn if board.colour_of(board.turn) is colour else board.turn.opponent
    board = board.plus_coins(side, 1)._replace(player=state.next_player_of(side))
    return rule_stroke(state._replace(board=board), Stroke((colour,)))
