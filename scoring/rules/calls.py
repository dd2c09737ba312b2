"""Gives the ruling on a call that a person makes, under any rule set."""

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules import plays
from carromcam.scoring.rules.dues import dues_to_place, pay_dues
from carromcam.scoring.rules.progress import (
    call_time,
    close_board,
    close_game,
    rack,
    stop_match,
    with_breaker,
    with_turn,
)
from carromcam.scoring.rules.resync import resynchronise, with_set
from carromcam.scoring.rules.ruling import Reason, Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.shot import queen_points
from carromcam.scoring.rules.state import BoardResult, MatchState
from carromcam.scoring.terms import Coins, Queen, Side


def rule_call(state: MatchState, call: plays.Call) -> tuple[MatchState, Ruling]:
    board = state.board
    match call:
        case plays.Resync():
            return resynchronise(state, call)
        case plays.CoinSet(white, black):
            return with_set(state, Coins(white, black))
        case plays.Demand(points):
            return _demand(state, points)
        case plays.Seated(seat):
            return state.seating_player_on_turn(seat), Ruling(Reason.SEATED, board.turn)
        case plays.Replay():
            return state._replace(board=rack(state, board.breaker)), Ruling(Reason.REPLAYED, board.turn)
        case plays.Void():
            racked = rack(state, board.breaker)._replace(anyone_may_break=True)
            return state._replace(board=racked), Ruling(Reason.VOID, board.turn)
        case plays.TimeUp():
            return call_time(state, Ruling(Reason.TIME_UP, board.turn))
        case plays.OnTurn(player):
            return _put_on_turn(state, player)
        case plays.EndMatch():
            return _end_match(state)
        case plays.SideCall(side):
            return _SIDE_CALLS[type(call)](state, side)


def _demand(state: MatchState, points: int) -> tuple[MatchState, Ruling]:
    if state.demand is None:
        raise ImpossiblePlayError(
            "No point can be demanded now: only straight after a board lost with the striker or a foul, "
            "and within what a board can be worth."
        )
    allowed, before = state.demand
    if not 1 <= points <= allowed:
        raise ImpossiblePlayError(
            f"Demand at least 1 point and at most {allowed}: one for the striker, one for a foul."
        )
    winner, won = state.boards[-1]
    return close_board(before, Ruling(Reason.DEMANDED, winner), BoardResult(winner, won + points), allowed - points)


def _put_on_turn(state: MatchState, player: int) -> tuple[MatchState, Ruling]:
    if not 1 <= player <= state.players:
        raise ImpossiblePlayError(
            f"There is no player {player}: count from 1 to {state.players}, in the order of play."
        )
    state = with_turn(state, player - 1)
    return state, Ruling(Reason.ON_TURN, state.board.turn)


def _end_match(state: MatchState) -> tuple[MatchState, Ruling]:
    """End the match as it stands. The game in play counts as one for its leader."""
    leader = state.score.leader
    games = state.games if leader == "draw" else state.games.plus(leader, 1)
    return stop_match(state._replace(games=games), games.leader), Ruling(Reason.ENDED, state.board.turn)


def _waive(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    board = state.board
    owed, just_paid = board.owed.of(side), board.just_paid.of(side)
    if not (owed or just_paid):
        raise ImpossiblePlayError(f"Side {side} has no due to waive.")
    # The last ruling counted its dues as back on the bed already. A waiver never takes a side's last coin.
    board = board.plus_coins(side, -min(just_paid, board.coins_of(side) - 1))
    board = board._replace(owed=board.owed.plus(side, -owed), just_paid=board.just_paid.plus(side, -just_paid))
    return state._replace(board=board), Ruling(Reason.WAIVED, side)


def _technical_foul(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    board = pay_dues(state.rules, state.board._replace(owed=state.board.owed.plus(side, 1)))
    put_back = dues_to_place(state.rules, board, board.just_paid, side)
    return state._replace(board=board), Ruling(Reason.TECHNICAL_FOUL, side, put_back)


def _queen_covered(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    if not state.board.broken:
        raise ImpossiblePlayError("The queen cannot be covered before the break.")
    if state.board.covered_by:
        raise ImpossiblePlayError(f"Side {state.board.covered_by} has covered the queen already.")
    board = state.board._replace(queen=Queen.COVERED, covered_by=side)
    return state._replace(board=board), Ruling(Reason.QUEEN_COVERED, side)


def _forfeit(state: MatchState, offender: Side) -> tuple[MatchState, Ruling]:
    board, winner = state.board, offender.opponent
    points = 1 if FIXED_RULES[state.rules.name].board_is_a_game else board.coins_of(offender)
    if board.queen is Queen.ON_BOARD:
        points += queen_points(state.rules, state.score.of(winner))
    return close_board(state, Ruling(Reason.FORFEITED, offender), BoardResult(winner, points))


def _concede_game(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    ruling = Ruling(Reason.GAME_CONCEDED, side)
    if FIXED_RULES[state.rules.name].board_is_a_game:
        return close_board(state, ruling, BoardResult(side.opponent, 1))
    return close_game(state, ruling, side.opponent)


def _concede_match(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    return stop_match(state, side.opponent), Ruling(Reason.MATCH_CONCEDED, side)


def _toss(state: MatchState, side: Side) -> tuple[MatchState, Ruling]:
    if state.board.begun:
        raise ImpossiblePlayError("The board has begun: toss before its first stroke, or replay it.")
    return with_breaker(state, state.next_player_of(side)), Ruling(Reason.TOSS, side)


_SIDE_CALLS = {
    plays.Waive: _waive,
    plays.TechnicalFoul: _technical_foul,
    plays.QueenCovered: _queen_covered,
    plays.Forfeit: _forfeit,
    plays.ConcedeGame: _concede_game,
    plays.ConcedeMatch: _concede_match,
    plays.Toss: _toss,
}
