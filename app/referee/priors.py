"""The decoder's numbers that are set by hand. They say how people play, which a simulator cannot teach.

Each is a chance, or a weight beside the usual case's 1. The numbers for what the camera saw are fitted instead: see
`vision.evidence`. Breaking a rule is only made unlikely, or real play out of turn would be explained away.
"""

# Who plays.
OUT_OF_TURN = 0.01
EMPTY_SEAT = 0.001  # In singles, a flick from where nobody sits.
OTHER_BREAKER = 0.1  # Players often forget whose break it is.
TOO_SOON, TOO_SOON_S = 0.003, 0.7  # Nobody sets the striker so soon after the pieces have stopped.
MIRRORED = 0.04  # Of the picture. Likelier than one stroke out of turn, so that the second player's seat settles it.

# What a stroke does.
OWN_COIN, OPPOSING_COIN = 1.5, 0.35  # Players aim at their own.
SHORT_MISJUDGED = 0.03  # The striker's furthest place was measured on the wrong side of a line.

# A flick that is no stroke.
PRACTICE_ON_TURN = 0.3  # The player on turn touches nothing. That is scored as a miss, unless they then play again.
PRACTICE_AT_THE_RACK = 0.02  # There it would be a try at the break.
PRACTICE_IS_SHORT = 0.2  # The striker does not leave both base lines.
PRACTICE_LOSES_A_PIECE = 0.01
PLAY_BETWEEN_BOARDS = 0.005  # Coins are struck, with both colours on the bed, though no board is under way.

# The bed differs from the score.
RECOUNT = 0.0008  # With no cause to be seen.
RECOUNT_DUE_FORGOTTEN, RECOUNT_QUEEN_FORGOTTEN = 0.05, 0.005  # A due coin, or the queen, was not put back.
DUE_UNSEEN = 0.02  # It was put back, and the camera cannot see it.
UNSEEN_BY_THE_SPOT, BY_THE_SPOT_MM = 0.07, 45.0  # A coin appears where coins go back, but was there all along.
PUT_BACK_FAR_OUT, FAR_OUT_MM = 0.3, 110.0  # A coin is put back well outside the big circle.
RECOUNT_AFTER_UNSEEN_PLAY = 0.001  # Several coins have changed places with no stroke seen.
RECOUNT_AFTER_A_GAP = 0.4  # The picture was lost.
RECOUNT_AFTER_A_PERSON = 0.01  # A person entered the last play, so the camera has no view of it.
ASK_AGAIN_AFTER_PLAYS = 5  # A recount that a person has taken out comes back then, if the bed still shows it.
RECOUNT_AFRESH = 0.02  # The count goes by what is in view alone, and not by what has changed.
MOVED_BY_HAND = (1.0, 0.1, 0.03, 0.01, 0.004)  # By how many coins have changed places between two strokes.
HANDLED = 0.005  # Until the next flick, coins may be anywhere: in a hand, or not yet put back.

# How boards begin and end.
JOINED_MID_BOARD = 0.3  # The camera starts while a board is under way.
BREAK_MISSED = 0.003
COIN_DOWN_SINCE_THE_BREAK = 0.4  # For each coin gone beyond two, as more than the break must then have been missed.
PLAY_AFTER_A_PERSONS_ENDING = 0.03  # With both colours still on the bed.
COINS_BACK_AFTER_PAPER = 2  # Dues and miscounts. With more coins than a paper entry left, a new board is in play.
LAST_COIN_MISSED = 0.02  # For each coin that must have dropped unseen, for the board to have ended.
VOID = 0.0001  # Below the weight of two last coins missed, so a board is void only if nobody can have won it.
VOID_AFTER_A_REST, ABANDONED_AFTER_S = 0.1, 120.0  # Players who end a board do not leave its coins lying so long.
OTHER_SEATS = 0.3  # New players sit where nobody sat.
# A rack has another number of coins than the last: as many of each colour, more of one, or the full nine again.
OTHER_SET, UNEVEN_SET, FULL_SET_AGAIN = 0.01, 0.003, 0.1

# Pocket sensors. A row for a beam that counted no drop, one, or more: the weights of no piece there, one, or more.
BEAM_WEIGHTS = ((1.0, 0.03, 0.01), (0.004, 1.0, 0.3), (0.002, 0.2, 1.0))

# A miscounted coin repeats from view to view, and must not count as new evidence each time. So the change since the
# last view is weighed in full, but the weight of the whole count is raised to this power.
COUNT_EXPONENT = 0.15
FIRST_COUNT_EXPONENT = 0.7  # At a rack, or where a count starts afresh.
LEAST_COUNT = 1e-5  # The least weight that a view gives any count.

DOUBTFUL_BELOW = 0.9  # Higher asks a person more often, and is silently wrong less often.
AT_ODDS_DOUBTFUL_BELOW = 0.98  # The same where the ruling is at odds with the coins in view, or with a drop.
