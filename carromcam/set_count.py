"""How many coins the set has, from the rack and from the views after it.

A coin can lie unseen in a rack or a cluster. So a set grows on one plain view, but loses a coin or two only after
several views in which that coin had nowhere to hide.
"""

from collections import deque

from scoring.plays import CoinSet, Stroke
from scoring.sheet import Row, Sheet
from scoring.state import Board
from scoring.words import COINS_PER_COLOUR, FULL_SET, Coins, Kind, Queen, Source
from vision.stroke import Census

UNSEEN_IN_A_RACK = 2  # A rack that is no more coins off the set in use is taken for that set.
MOST_UNEVEN = 2  # One misnamed coin makes this difference between the colours.
AGREEING_VIEWS = 3  # Fewer take a coin on the artwork for a lost one; more leave the scoreboard a coin out for longer.
NEARLY_CLEARED = 3  # With no more of a colour in view, the board may end before a cluster is broken up.


def opens_a_board(bed: Census, board: Board | None) -> bool:
    """The coins lie as a rack, and are not what play has left of a larger set."""
    if bed.racked or bed.rack is None or abs(bed.rack.white - bed.rack.black) > MOST_UNEVEN:
        return bed.racked
    if board is None or not board.broken:
        return True
    on_the_bed = board.white + board.black
    if bed.after_gap:  # Nobody saw whether they were gathered, or have lain so since the break.
        return sum(bed.rack) > on_the_bed + UNSEEN_IN_A_RACK
    return sum(bed.rack) > on_the_bed or sum(bed.rack) >= sum(board.coin_set) - UNSEEN_IN_A_RACK


class SetCount:
    """Follows one board from its break. Each method gives the set, if it is not the one that the book has."""

    def __init__(self) -> None:
        self._most: int | None = None  # The most coins that any view has shown. None if no rack was seen.
        self._settled = True  # A view with no cluster has agreed with the rack.
        self._views: deque[Coins] = deque(maxlen=AGREEING_VIEWS)
        self._entered: set[Coins] = set()  # If a person takes one back, it is not entered again.

    def at_rack(self, bed: Census, board: Board) -> Coins | None:
        seen = bed.rack or FULL_SET
        self._most, self._settled, self._entered = sum(seen), False, set()
        self._views.clear()
        if abs(sum(seen) - sum(board.coin_set)) <= UNSEEN_IN_A_RACK:
            return None  # The views after the break will tell.
        coins = FULL_SET if bed.racked else _evened(seen)
        return None if coins == board.coin_set else coins

    def in_play(self, bed: Census, sheet: Sheet) -> Coins | None:
        """`bed` has been seen whole since the last stroke."""
        board = sheet.state.board
        known = board.coin_set
        if bed.after_gap:  # Coins may have dropped unseen.
            self._most, self._settled = None, True
            return None
        shown = Coins(bed.white + known.white - board.white, bed.black + known.black - board.black)
        self._views.append(shown)
        plain = sum(shown) - bed.faint
        self._most = self._most and max(self._most, plain)
        self._settled |= shown == known and not (bed.clustered or self._entered)
        if shown == known or max(shown) > COINS_PER_COLOUR or not (bed.white and bed.black):
            return None
        if sum(shown) > sum(known):
            # Once the set is settled, a coin too many is likelier one that was wrongly called pocketed.
            beyond_the_set = bed.white > known.white or bed.black > known.black
            return shown if plain > sum(known) and (beyond_the_set or not self._settled) else None
        if self._is_proven(shown, bed) and not any(map(_counted_by_a_person, sheet.rows)):
            self._entered.add(shown)
            return shown
        return None

    def _is_proven(self, shown: Coins, bed: Census) -> bool:
        """No view has shown more coins, the rack included, and the last few have all shown these."""
        steady = self._views.count(shown) == AGREEING_VIEWS and shown not in self._entered
        in_the_open = not bed.clustered or min(bed.white, bed.black) <= NEARLY_CLEARED
        return steady and in_the_open and self._most is not None and self._most <= sum(shown)


def set_if_not_cleared(bed: Census, sheet: Sheet) -> Coins | None:
    """The last stroke ended the board, yet play goes on with a coin of the cleared colour that no hand has brought."""
    last = sheet.rows[-1]
    board, stroke = last.before.board, last.play
    if not (isinstance(stroke, Stroke) and last.ruling and last.ruling.board_result) or bed.after_gap or not bed.sure:
        return None
    left = (board.white - stroke.pocketed.count(Kind.WHITE), board.black - stroke.pocketed.count(Kind.BLACK))
    more = (bed.white - left[0], bed.black - left[1])
    coins = Coins(board.coin_set.white + more[0], board.coin_set.black + more[1])
    fits = all(0 < extra <= UNSEEN_IN_A_RACK if not kept else not extra for kept, extra in zip(left, more, strict=True))
    plain = sum(more) > bed.faint and not any(bed.gained)
    return coins if fits and plain and max(coins) <= COINS_PER_COLOUR else None


def set_if_cleared(bed: Census, sheet: Sheet) -> Coins | None:
    """The coins were racked again just as the book had a colour down to those that this rack lacks."""
    board, stroke = sheet.state.board, sheet.rows[-1].play
    if not isinstance(stroke, Stroke) or bed.rack is None or bed.after_gap or board.queen is not Queen.COVERED:
        return None
    known = board.coin_set
    lacking = min(sum(known) - sum(bed.rack), UNSEEN_IN_A_RACK)
    if Kind.WHITE in stroke.pocketed and board.white <= lacking:
        return Coins(known.white - board.white, known.black)
    if Kind.BLACK in stroke.pocketed and board.black <= lacking:
        return Coins(known.white, known.black - board.black)
    return None


def _evened(seen: Coins) -> Coins:
    """Sets are sold with as many of each colour, and a coin in a rack is easily misnamed."""
    half = sum(seen) // 2
    return seen if sum(seen) % 2 else Coins(half, half)


def _counted_by_a_person(row: Row) -> bool:
    return isinstance(row.play, CoinSet) and row.entry.reading.source is Source.PERSON
