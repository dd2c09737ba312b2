"""Short ways to set up a position. Plays are written in the notation, with | between them."""

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.settings import rule_set, with_settings
from carromcam.scoring.terms import Source
from carromcam.scoring.text.notation import read_play
from carromcam.scoring.text.wording import describe

# Later than the second format of the store.
LATER_ACTIONS = {"coin_set", "on_turn", "end_match", "remove", "clock_jump", "board", "result"}


def play(plays="", rules="club", doubles=False, source=Source.PERSON, **settings):
    return go_on(MatchLog.start(with_settings(rule_set(rules), settings), doubles), plays, source)


def go_on(match, plays, source=Source.PERSON):
    for line in plays.split("|"):
        if line.strip():
            match.record(read_play(line), source=source)
    return match


def bed(white, black, queen="yes"):
    """A position with A on turn, playing white. `queen` is "yes", or the side that covered her."""
    covered = "yes" if queen == "yes" else f"no covered_by={queen}"
    return f"resync white={white} black={black} queen={covered} white_side=A turn=A |"


def won_by(side, points):
    """A whole board, of 4 to 12 points while the queen counts."""
    return f"resync white=1 black={points - 3} queen=no covered_by={side} white_side={side} turn={side} | white |"


def position(match):
    """Turn, white coins, black coins, queen."""
    board = match.state.board
    return board.turn, board.white, board.black, board.queen


def said(match):
    return describe(match.sheet.rows[-1])
