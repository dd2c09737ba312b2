"""What a coach would ask of a match, for each player. It all follows from the score sheet, so corrections count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import median
from typing import Any

from carromcam.scoring.analysis.trails import POCKETS, Point, Trail, trails_by_id
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.ruling import Reason, Ruling
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Kind, Queen, Seat, Side
from carromcam.scoring.text.names import Names, shooter

USUAL_LINE_END_MM = 219
# A stroke that was too short, or a break that touched nothing, is played again: it is no chance missed.
_NO_STROKE = frozenset({Reason.SHORT, Reason.BREAK_AGAIN, Reason.BREAK_FAILED})


@dataclass
class PlayerStatistics:
    """Places are board mm as the player sees them: own cushion at the bottom."""

    name: str
    side: Side
    strokes: int = 0
    scoring_strokes: int = 0
    coins: int = 0
    opposing_coins: int = 0
    longest_run: int = 0
    breaks: int = 0
    scoring_breaks: int = 0
    queens_pocketed: int = 0
    queens_covered: int = 0
    fouls: int = 0
    white_slams: int = 0
    black_slams: int = 0
    speeds_mm_per_s: list[float] = field(default_factory=list)
    starts: list[tuple[float, bool]] = field(default_factory=list)  # Along the line from -1 to 1, and if it scored.
    made: list[tuple[Point, Point]] = field(default_factory=list)  # Where a coin lay, and its pocket.
    missed: list[Point] = field(default_factory=list)

    def figures(self) -> dict[str, Any]:
        """The numbers, under the names that the exports use."""
        speeds = self.speeds_mm_per_s
        return {
            **{key: value for key, value in vars(self).items() if not isinstance(value, list)},
            "pocketing_rate": round(self.scoring_strokes / self.strokes, 3) if self.strokes else None,
            "speeds_measured": len(speeds),
            "median_speed_mm_per_s": round(median(speeds)) if speeds else None,
            "top_speed_mm_per_s": round(max(speeds)) if speeds else None,
        }


def statistics_of(sheet: Sheet) -> list[PlayerStatistics]:
    """In the order of play."""
    names = Names.of(sheet.set_up)
    players = [PlayerStatistics(names.player(number), side_of(number)) for number in range(sheet.state.players)]
    trails = trails_by_id(sheet.rows)
    for row in sheet.rows:
        if row.ruling and isinstance(row.play, Stroke):
            _count(players[shooter(row)], row, row.play, row.ruling, trails[row.id])
    for turn in turns_of(sheet.rows):
        player = players[shooter(turn[0])]
        player.longest_run = max(player.longest_run, sum(map(coins_made, turn)))
    for row, colour in slams_of(sheet.rows):
        players[shooter(row)].white_slams += colour is Kind.WHITE
        players[shooter(row)].black_slams += colour is Kind.BLACK
    return players


def is_foul(row: Row) -> bool:
    """The striker was pocketed, or a person declared a foul."""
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
    """Own coins pocketed with no foul."""
    return row.play.pocketed.count(own_colour(row)) if isinstance(row.play, Stroke) and not is_foul(row) else 0


def scored(row: Row) -> bool:
    """An own coin or the queen went down, with no foul."""
    queen = isinstance(row.play, Stroke) and Kind.QUEEN in row.play.pocketed and not is_foul(row)
    return row.ruling is not None and (queen or coins_made(row) > 0)


def covers_queen(row: Row) -> bool:
    """She may be covered by the very stroke that wins the board, when the state is already the next board's."""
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
    have_played, boards_done = set(Side), -1
    for turn in turns_of(rows):
        before, last, side = turn[0].before, turn[-1], side_of(shooter(turn[0]))
        if not before.board.begun:
            have_played = set()
        elif len(before.boards) != boards_done:  # A board that was joined half-way shows nobody's first turn.
            have_played = set(Side)
        cleared = last.ruling is not None and last.ruling.reason is Reason.CLEARED
        if cleared and side not in have_played and (colour := own_colour(last)):
            yield last, colour
        have_played.add(side)
        boards_done = len(before.boards)


def _count(player: PlayerStatistics, row: Row, stroke: Stroke, ruling: Ruling, trails: list[Trail]) -> None:
    player.fouls += is_foul(row)
    if ruling.reason in _NO_STROKE:
        return
    colour, breaks = own_colour(row), not row.before.board.broken
    player.strokes += 1
    player.scoring_strokes += scored(row)
    player.coins += coins_made(row)
    player.opposing_coins += stroke.pocketed.count(Kind.BLACK if colour is Kind.WHITE else Kind.WHITE) if colour else 0
    player.breaks += breaks
    player.scoring_breaks += breaks and scored(row)
    player.queens_pocketed += Kind.QUEEN in stroke.pocketed
    player.queens_covered += covers_queen(row)
    if speed_mm_per_s := evidence_of(row.entry).get("speed"):
        player.speeds_mm_per_s.append(speed_mm_per_s)
    if stroke.seat and trails:
        _map(player, row, stroke.seat, trails)


def _map(player: PlayerStatistics, row: Row, seat: Seat, trails: list[Trail]) -> None:
    """The camera cannot know what was meant, so a miss is put down to the first own coin, or the queen, to move."""
    (striker, *coins), colour = trails, own_colour(row)
    end_mm = evidence_of(row.entry).get("base_line", [USUAL_LINE_END_MM])[-1]
    seen = partial(_seen_from, seat, mirrored=row.before.mirrored)
    player.starts.append((round(seen(striker.start)[0] / end_mm, 2), scored(row)))
    own = [coin for coin in coins if len(coin.points) > 1 and (colour is None or coin.kind in {colour, Kind.QUEEN})]
    if scored(row):
        player.made += [(seen(it.start), seen(POCKETS[it.pocket])) for it in own if it.pocket]
    elif own and row.before.board.broken:  # Nobody aims at one coin of the rosette.
        player.missed.append(seen(min(own, key=lambda coin: coin.points[1]).start))


def _seen_from(seat: Seat, place: Point, *, mirrored: bool) -> Point:
    x, y = place
    for _ in range(list(Seat).index(seat)):
        x, y = -y, x
    return round(-x if mirrored else x), round(y)
