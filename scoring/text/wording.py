"""Puts rulings into English. The rules themselves hold no display text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import PaperEntry, PaperResult, Stroke
from carromcam.scoring.rules.progress import extra_board_is_tossed_for
from carromcam.scoring.rules.ruling import Place, PutBack, Reason, Ruling
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState, PerSide, side_of
from carromcam.scoring.terms import Flag, Kind, Side
from carromcam.scoring.text.names import Names, shooter

UNNAMED = Names()
TOSS_FOR_THE_EXTRA_BOARD = "The game is level: toss for who breaks the extra board."
REASONS = {
    Reason.MISSED: "Nothing pocketed.",
    Reason.POCKETED: "{side} pockets.",
    Reason.OPPOSING_COIN: "{side} pocketed an opposing coin, which stays down.",
    Reason.SHORT: "Too short to be a stroke.",
    Reason.BREAK_AGAIN: "No break.",
    Reason.BREAK_FAILED: "No break in three tries.",
    Reason.COLOURS_OPEN: "The queen cannot be taken while colours are open.",
    Reason.STRIKER: "Striker pocketed.",
    Reason.FOUL: "Foul by {side}.",
    Reason.STRIKER_AND_FOUL: "Striker pocketed, and a foul by {side}.",
    Reason.QUEEN_PENDING: "Queen pocketed: {side} must cover her.",
    Reason.QUEEN_COVERED: "Queen covered by {side}.",
    Reason.QUEEN_NOT_COVERED: "Queen not covered.",
    Reason.QUEEN_TOO_EARLY: "{side} needs a coin down before the queen.",
    Reason.QUEEN_WHILE_OWING: "{side} cannot take the queen while owing a coin.",
    Reason.QUEEN_WITH_OPPOSING_COIN: "The queen went down with an opposing coin.",
    Reason.CLEARED: "{side} has no coins left.",
    Reason.LAST_COIN_BEFORE_QUEEN: "A last coin went down before the queen was covered.",
    Reason.OPPOSING_LAST_COIN: "{side} pocketed the last opposing coin.",
    Reason.BOTH_LAST_COINS: "Both last coins went down.",
    Reason.BOTH_LAST_COINS_WITH_PENALTY: "Both last coins went down, with the striker or a foul.",
    Reason.RESYNCHRONISED: "The count now follows the board.",
    Reason.JOINED_MID_BOARD: "Scoring starts in the middle of a board.",
    Reason.SET_COUNTED: "The set has {coins.white} white and {coins.black} black coins.",
    Reason.DEMANDED: "{side} demands the penalty.",
    Reason.SEATED: "Seats noted.",
    Reason.WAIVED: "The dues of {side} are waived.",
    Reason.TECHNICAL_FOUL: "Technical foul by {side}.",
    Reason.FORFEITED: "{side} forfeits the board.",
    Reason.GAME_CONCEDED: "{side} concedes the game.",
    Reason.MATCH_CONCEDED: "{side} concedes the match.",
    Reason.TOSS: "Toss made.",
    Reason.REPLAYED: "The board is replayed.",
    Reason.VOID: "The coins were racked again, so that board is void.",
    Reason.TIME_UP: "Time is up.",
    Reason.ON_TURN: "The turn is put right.",
    Reason.ENDED: "The match ends as it stands.",
}
PLACES = {
    Place.CENTRE_SPOT: "on the centre spot",
    Place.CIRCLE: "inside the centre circle",
    Place.CIRCLE_OFF_SPOT: "inside the centre circle, off the red spot",
}
_FLAGS = {Flag.OFF_BASELINE: "off the base line", Flag.NO_CONTACT: "no contact", Flag.SHORT: "short"}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class RulingText(NamedTuple):
    """A ruling in its parts, each of whole sentences: what happened, what to do by hand, what follows."""

    call: str
    put_back: tuple[str, ...] = ()
    sequel: str = ""


def describe(row: Row, names: Names = UNNAMED) -> str:
    """What happened and what to do next, such as "Striker pocketed. B puts one white coin inside..."."""
    call, put_back, sequel = ruling_text(row, names)
    return " ".join([call, *put_back, sequel]).strip()


def ruling_text(row: Row, names: Names = UNNAMED) -> RulingText:
    if (ruling := row.ruling) is None:
        return RulingText(f"Not scored. {row.problem}")
    sequel = " ".join(_sequel(ruling, row.before, row.after, names))
    if isinstance(row.play, PaperEntry):
        return RulingText(" ".join(_card_words(row.play, row.after, names)), (), sequel)
    # A stroke is one player's, but a call, like coins and dues, is a side's.
    by_one = isinstance(row.play, Stroke) and side_of(shooter(row)) is ruling.side
    who = names.player(shooter(row)) if by_one else names.side(ruling.side)
    reason = REASONS[ruling.reason]
    if not by_one and len(names.partners(ruling.side)) > 1:
        reason = re.sub(r"^(\{side\} \w+)s\b", r"\1", reason)
    if isinstance(row.play, Stroke) and "an opposing coin" in reason:
        opposing = row.play.pocketed.count(row.before.board.colour_of(ruling.side.opponent))
        reason = (
            reason.replace("an opposing coin", _some(opposing, "opposing coin")).replace("stays", "stay")
            if opposing > 1
            else reason
        )
    call = ["Played out of turn."] * ruling.out_of_turn + [reason.format(side=who, coins=row.after.board.coin_set)]
    if ruling.took_colour:
        call.append(f"{names.side_does(ruling.side, 'play')} {ruling.took_colour} from now on.")
    put_back = tuple(describe_put_back(each, names) for each in ruling.put_back)
    return RulingText(" ".join(call), put_back, sequel)


def describe_marks(stroke: Stroke) -> list[str]:
    """What was irregular about a stroke, in a few words each, such as "black jumped"."""
    flags = [words for flag, words in _FLAGS.items() if flag in stroke.flags]
    return [*(f"{kind} jumped" for kind in stroke.jumped), *flags, *["foul"] * stroke.foul]


def describe_reading(stroke: Stroke) -> str:
    """What a stroke did, as a button would say it: "2 white, queen", or "Nothing"."""
    dropped = [f"{number} {kind}" if number > 1 else kind.value for kind, number in Counter(stroke.pocketed).items()]
    return ", ".join([*(dropped or ["nothing"]), *describe_marks(stroke)]).capitalize()


def describe_put_back(put_back: PutBack, names: Names = UNNAMED) -> str:
    """One thing to do by hand, for a ruling or a reminder."""
    kind, number, place, by = put_back
    pieces = "the queen" if kind is Kind.QUEEN else _some(number, f"{kind} coin")
    return f"{names.side_does(by, 'put') if by else 'Put'} {pieces} {PLACES[place]}."


def describe_speed(mm_per_s: float) -> str:
    return f"{mm_per_s / 1000:.1f} m/s"


def describe_state(state: MatchState, names: Names = UNNAMED) -> str:
    """Where the match stands, in a few lines."""
    board, lines = state.board, [f"Score: {_each_side(state.score, names)}"]
    if state.rules.games_per_match > 1:
        lines.append(f"Games: {_each_side(state.games, names)}")
        if state.game_scores:
            lines.append("Game scores: " + ", ".join(f"{score.A}-{score.B}" for score in state.game_scores))
    if state.boards:
        lines.append("Boards: " + ", ".join(f"{names.side(winner)} {points}" for winner, points in state.boards))
    if not state.winner:
        lines.append(f"On the bed: {board.white} white, {board.black} black; queen {board.queen.replace('_', ' ')}")
        lines += _debts(state, names)
    return "\n".join([*lines, what_next(state, names)])


def _each_side(numbers: PerSide, names: Names) -> str:
    return ", ".join(f"{names.side(side)} {numbers.of(side)}" for side in Side)


def _card_words(card: PaperEntry, after: MatchState, names: Names) -> Iterator[str]:
    if isinstance(card, PaperResult):
        yield f"Final score: {_each_side(PerSide(card.points_a, card.points_b), names)}."
        return
    yield _last_board_won(after, names)
    if card.coins is not None:
        yield f"{_some(card.coins, 'coin').capitalize()} left."
    if card.queen:
        yield f"Queen covered by {names.side(card.queen)}."


def _last_board_won(state: MatchState, names: Names) -> str:
    winner, points = state.boards[-1]
    if FIXED_RULES[state.rules.name].board_is_a_game:
        return f"{names.side_does(winner, 'win')} the game."
    return f"{names.side_does(winner, 'win')} the board with {_some(points, 'point')}."


def _sequel(ruling: Ruling, before: MatchState, after: MatchState, names: Names) -> Iterator[str]:
    if after.board.owed != before.board.owed:
        yield from _debts(after, names)
    if ruling.reason is Reason.TIME_UP and not ruling.game_winner:
        yield "This is the game's last board."
    if ruling.board_result and ruling.reason is not Reason.PAPER_BOARD:  # There it is the call itself.
        yield _last_board_won(after, names)
    if after.demand:
        yield f"{names.side(after.boards[-1].winner)} may demand {_some(after.demand.points, 'more point')}."
    if (winner := ruling.game_winner) and not after.winner:
        yield "The game is drawn." if winner == "draw" else f"{names.side_does(winner, 'win')} the game."
    if ruling.change_sides:
        yield "Everyone moves one seat to the right." if after.doubles else "Change sides."
    if extra_board_is_tossed_for(after) and ruling.reason not in {Reason.TOSS, Reason.ON_TURN}:
        yield TOSS_FOR_THE_EXTRA_BOARD
    else:
        yield what_next(after, names, ruling.turn_kept)


def what_next(state: MatchState, names: Names = UNNAMED, turn_kept: bool = False) -> str:
    board, player = state.board, names.player(state.board.player)
    if state.winner:
        return "The match is drawn." if state.winner == "draw" else f"{names.side_does(state.winner, 'win')} the match."
    if turn_kept:
        return f"{player} plays again."
    if not board.broken:
        return f"{player} to break."
    return f"{player} to play {board.colour_of(board.turn)}." if board.white_side else f"{player} to play."


def _debts(state: MatchState, names: Names = UNNAMED) -> list[str]:
    owing = [(side, state.board.owed.of(side)) for side in Side]
    return [f"{names.side_does(side, 'owe')} {_some(owed, 'coin')}." for side, owed in owing if owed]


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number} {thing if number == 1 else things or f'{thing}s'}"


def _some(number: int, thing: str) -> str:
    """As `counted`, with a small number spelt out."""
    return counted(number, thing).replace(str(number), _NUMBERS[number] if number < len(_NUMBERS) else str(number), 1)
