"""From board to board: the score, games, the match, the order of breaking and changes of side."""

from carromcam.scoring.rules.ruling import Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.rules.state import BoardResult, BoardState, MatchState, OpenDemand, PerSide, Winner, side_of
from carromcam.scoring.terms import Coins, Queen


def opening(rules: Rules, doubles: bool) -> MatchState:
    """A match before its first stroke."""
    return MatchState(rules, doubles, _racked(rules, 0, Coins(rules.white_coins, rules.black_coins)))


def rack(state: MatchState, breaker: int) -> BoardState:
    """A new board with the same set."""
    return _racked(state.rules, breaker, state.board.coin_set)


def _racked(rules: Rules, breaker: int, coins: Coins) -> BoardState:
    white_side = side_of(breaker) if FIXED_RULES[rules.name].breaker_has_white else None
    return BoardState(breaker, breaker, white_side, coins.white, coins.black, coin_set=coins)


def with_breaker(state: MatchState, breaker: int) -> MatchState:
    """Give an untouched board to another breaker. Dues from a technical foul stay."""
    board = rack(state, breaker)._replace(owed=state.board.owed)
    return state._replace(board=board, opener=state.opener if state.boards or state.games_played else breaker)


def close_board(
    state: MatchState, ruling: Ruling, result: BoardResult, may_demand: int = 0
) -> tuple[MatchState, Ruling]:
    """Score a finished board, and open the next."""
    rules = state.rules
    if FIXED_RULES[rules.name].board_points_capped:
        loser = result.winner.opponent
        most = state.board.coins_of(loser) + state.board.down_of(loser) + rules.queen_points
        result = result._replace(points=min(result.points, most))
        may_demand = min(may_demand, most - result.points)
    ruling = ruling._replace(board_result=result)
    after = state._replace(
        board=rack(state, state.player_after(state.board.breaker)),
        score=state.score.plus(result.winner, result.points),
        boards=(*state.boards, result),
        boards_in_game=state.boards_in_game + 1,
        demand=OpenDemand(may_demand, state) if may_demand else None,
    )
    if _game_is_over(after):
        return close_game(after, ruling, after.score.leader)
    if _is_half_way_through_decider(after):
        return _change_sides(after._replace(changed_mid_game=True), ruling)
    return after, ruling


def close_game(state: MatchState, ruling: Ruling, winner: Winner) -> tuple[MatchState, Ruling]:
    """Award a game, and open the next unless that settles the match."""
    games = state.games if winner == "draw" else state.games.plus(winner, 1)
    played = state.games_played + 1
    state = state._replace(
        games=games, games_played=played, game_scores=(*state.game_scores, state.score), time_up=False
    )
    ruling = ruling._replace(game_winner=winner)
    to_play = state.rules.games_per_match - played
    if to_play == 0 or abs(games.A - games.B) > to_play:
        return state._replace(winner=games.leader), ruling
    breaker = state.player_after(state.opener) if played % 2 else state.opener
    state = state._replace(board=rack(state, breaker), score=PerSide(), boards_in_game=0)
    return _change_sides(state, ruling)


def stop_match(state: MatchState, winner: Winner) -> MatchState:
    """End the match before its time. The game in play keeps its score, if it has begun."""
    begun = state.boards_in_game or state.board.begun
    return state._replace(winner=winner, game_scores=(*state.game_scores, state.score) if begun else state.game_scores)


def call_time(state: MatchState, ruling: Ruling) -> tuple[MatchState, Ruling]:
    """Make the board in play the game's last, or between boards end the game. First editions play one more board."""
    state = state._replace(time_up=True)
    if state.rules.edition > 1 and is_between_boards(state) and _game_is_over(state):
        return close_game(state, ruling, state.score.leader)
    return state, ruling


def is_between_boards(state: MatchState) -> bool:
    """Whether a board of this game has ended, and the next has not begun."""
    return state.boards_in_game > 0 and not (state.board.begun or state.winner)


def is_under_way(state: MatchState) -> bool:
    """Whether stopping now would leave something undecided. Where a board is a game, one may stop after any."""
    undecided = (state.boards or state.games_played) and not FIXED_RULES[state.rules.name].board_is_a_game
    return not state.winner and bool(state.board.begun or undecided)


def extra_board_is_tossed_for(state: MatchState) -> bool:
    """Whether the next board decides a level game, and the rules give its break by a toss."""
    return FIXED_RULES[state.rules.name].tosses_for_extra_board and is_between_boards(state) and _at_its_limit(state)


def with_turn(state: MatchState, player: int) -> MatchState:
    """Give the turn to this player. Before the first stroke that is the break, and with it white."""
    board = state.board
    if not board.begun:
        return with_breaker(state, player)
    if player == board.player:
        return state
    # The turn has ended, and with it the chance to cover.
    queen = Queen.ON_BOARD if board.queen is Queen.PENDING else board.queen
    return state._replace(board=board._replace(player=player, queen=queen, failed_tries=0))


def _game_is_over(state: MatchState) -> bool:
    rules, score = state.rules, state.score
    if rules.target_points is not None and max(score) >= rules.target_points:
        return True
    return _at_its_limit(state) and (score.A != score.B or rules.draw_when_level)


def _at_its_limit(state: MatchState) -> bool:
    return state.time_up or (state.rules.board_limit is not None and state.boards_in_game >= state.rules.board_limit)


def _is_half_way_through_decider(state: MatchState) -> bool:
    rules = state.rules
    if state.changed_mid_game or not 0 < state.games_played == rules.games_per_match - 1:
        return False
    half_the_target = rules.target_points is not None and 2 * max(state.score) >= rules.target_points
    half_the_boards = rules.board_limit is not None and 2 * state.boards_in_game >= rules.board_limit
    return half_the_target or (half_the_boards and not rules.sides_change_only_at_half_target)


def _change_sides(state: MatchState, ruling: Ruling) -> tuple[MatchState, Ruling]:
    if not FIXED_RULES[state.rules.name].changes_sides:
        return state, ruling
    # Everyone takes the next player's seat: a swap in singles, one seat to the right in doubles.
    return state._replace(first_seat=state.seat_of(1)), ruling._replace(change_sides=True)
