"""Gives the ruling on a stroke by the player on turn: the break, then an ending, then the stroke itself, then dues."""

from carromcam.scoring.rules.dues import NOTHING, dues_to_place, pay_dues
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.progress import close_board
from carromcam.scoring.rules.ruling import Place, PutBack, Reason, Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.sets.fixed_rules import FixedRules
from carromcam.scoring.rules.shot import Shot, Verdict
from carromcam.scoring.rules.state import BoardResult, BoardState, MatchState
from carromcam.scoring.terms import Flag, Kind, Queen

COLOURS = (Kind.WHITE, Kind.BLACK)
TOUCHED_NOTHING = frozenset({Flag.NO_CONTACT, Flag.SHORT})


def rule_stroke(state: MatchState, stroke: Stroke) -> tuple[MatchState, Ruling]:
    """The state after a stroke, and its ruling. The stroke must be possible: `scoring.rules.umpire` sees to that."""
    fixed, board = FIXED_RULES[state.rules.name], state.board
    shot = Shot.of(stroke, state)
    if fixed.break_tries and not board.broken and stroke.flags & TOUCHED_NOTHING:
        return _failed_break(state, shot, fixed)
    if Flag.SHORT in stroke.flags and not shot.penalties:
        return state, Ruling(Reason.SHORT, shot.side, turn_kept=True)
    if board.white_side is None:
        return _with_colours_open(state, stroke, shot)
    if not (shot.own_left and shot.opposing_left) and (ending := fixed.ending(shot)):
        may_demand = 0 if ending.winner is shot.side else shot.penalties
        result = BoardResult(ending.winner, ending.points)
        return close_board(state, Ruling(ending.reason, shot.side), result, may_demand)
    return _play_on(state, stroke, shot, fixed.penalty(shot) if shot.penalties else _fair_stroke(shot, fixed))


def _failed_break(state: MatchState, shot: Shot, fixed: FixedRules) -> tuple[MatchState, Ruling]:
    board = state.board._replace(begun=True, failed_tries=state.board.failed_tries + 1)
    if not shot.penalties and board.failed_tries < fixed.break_tries:
        return state._replace(board=board), Ruling(Reason.BREAK_AGAIN, shot.side, turn_kept=True)
    owed = board.owed.plus(shot.side, shot.penalties if fixed.break_penalties_owed else 0)
    board = board._replace(player=state.player_after(board.player), failed_tries=0, owed=owed)
    reason = shot.penalty_reason if shot.penalties else Reason.BREAK_FAILED
    return state._replace(board=pay_dues(state.rules, board)), Ruling(reason, shot.side)


def _with_colours_open(state: MatchState, stroke: Stroke, shot: Shot) -> tuple[MatchState, Ruling]:
    colour = next((kind for kind in stroke.pocketed if kind in COLOURS), None)
    if colour and not shot.penalties:
        white_side = shot.side if colour is Kind.WHITE else shot.side.opponent
        state, ruling = rule_stroke(state._replace(board=state.board._replace(white_side=white_side)), stroke)
        return state, ruling._replace(took_colour=colour)
    board = state.board._replace(player=state.player_after(state.board.player), begun=True, broken=True)
    put_back = _to_centre_spot(stroke, shot, queen_returns=shot.queen) + tuple(
        PutBack(kind, stroke.pocketed.count(kind), Place.CIRCLE, shot.side)
        for kind in COLOURS
        if kind in stroke.pocketed
    )
    reason = shot.penalty_reason if shot.penalties else Reason.COLOURS_OPEN if shot.queen else Reason.MISSED
    return state._replace(board=board), Ruling(reason, shot.side, put_back)


def _fair_stroke(shot: Shot, fixed: FixedRules) -> Verdict:
    if shot.queen:
        return fixed.queen_exception(shot) or _queen_pocketed(shot)
    if shot.queen_pending:
        return _covered(shot) if shot.own else Verdict(Reason.QUEEN_NOT_COVERED)
    if shot.spoilt:
        return Verdict(Reason.OPPOSING_COIN)
    return Verdict(Reason.POCKETED, turn_kept=True) if shot.own else Verdict(Reason.MISSED)


def _queen_pocketed(shot: Shot) -> Verdict:
    if shot.own and shot.rules.queen_covered_at_once:
        return _covered(shot)
    if shot.spoilt:
        return Verdict(Reason.QUEEN_WITH_OPPOSING_COIN)
    if shot.rules.queen_needs_earlier_coin and not (shot.own or shot.had_a_coin):
        return Verdict(Reason.QUEEN_TOO_EARLY)
    return Verdict(Reason.QUEEN_PENDING, turn_kept=True, queen=Queen.PENDING)


def _covered(shot: Shot) -> Verdict:
    return Verdict(Reason.QUEEN_COVERED, shot.earns_another, Queen.COVERED)


def _play_on(state: MatchState, stroke: Stroke, shot: Shot, verdict: Verdict) -> tuple[MatchState, Ruling]:
    side = shot.side
    # Only at home can a colour run out without ending the board. It gets a coin back, and the turn passes.
    if not (shot.own_left + verdict.returns and shot.opposing_left) and not shot.penalties:
        verdict = Verdict(Reason.LAST_COIN_BEFORE_QUEEN)
    board = pay_dues(state.rules, _board_after(state, shot, verdict))
    returning = board.just_paid.plus(side, verdict.returns) if verdict.returns else board.just_paid
    if not (board.white and board.black):
        for cleared in [each for each in (side, side.opponent) if not board.coins_of(each)]:
            board, returning = board.plus_coins(cleared, 1), returning.plus(cleared, 1)
    queen_returns = shot.queen_at_stake and board.queen is Queen.ON_BOARD
    put_back = _to_centre_spot(stroke, shot, queen_returns) + dues_to_place(state.rules, board, returning, side)
    return state._replace(board=board), Ruling(verdict.reason, side, put_back, verdict.turn_kept)


def _board_after(state: MatchState, shot: Shot, verdict: Verdict) -> BoardState:
    board, side = shot.board, shot.side
    own, opposing = shot.own_left + verdict.returns, shot.opposing_left
    white, black = (own, opposing) if side is board.white_side else (opposing, own)
    had = board.had
    if shot.own and not shot.penalties:
        had |= {board.colour_of(side)}
    if shot.opposing:
        had |= {board.colour_of(side.opponent)}
    return BoardState(
        breaker=board.breaker,
        player=board.player if verdict.turn_kept else state.player_after(board.player),
        white_side=board.white_side,
        white=white,
        black=black,
        queen=verdict.queen if shot.queen_at_stake else board.queen,
        covered_by=side if verdict.queen is Queen.COVERED else board.covered_by,
        owed=board.owed.plus(side, verdict.owes) if verdict.owes else board.owed,
        just_paid=NOTHING,
        had=had,
        begun=True,
        broken=True,
        coin_set=board.coin_set,
    )


def _to_centre_spot(stroke: Stroke, shot: Shot, queen_returns: bool) -> tuple[PutBack, ...]:
    """What goes on the centre spot: the queen first, then jumped coins of the shooter's colour, then the others."""
    if not (stroke.jumped or queen_returns):
        return ()
    pieces = (*stroke.jumped, Kind.QUEEN) if queen_returns else stroke.jumped
    colours = COLOURS if shot.side is shot.board.white_side else COLOURS[::-1]
    return tuple(
        PutBack(kind, pieces.count(kind), Place.CENTRE_SPOT) for kind in (Kind.QUEEN, *colours) if kind in pieces
    )
