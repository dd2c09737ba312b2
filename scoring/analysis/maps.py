"""Where each player struck from, and where the coins lay that they pocketed and missed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from carromcam.scoring.analysis.stroke_facts import is_attempt, own_colour, scored
from carromcam.scoring.analysis.trails import POCKETS, Point, Trail, seen_from
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.terms import Kind, Seat
from carromcam.scoring.text.names import shooter

USUAL_LINE_END_MM = 219


@dataclass
class PlayerMaps:
    """One player's strokes as places: in board mm as the player sees them, with their own cushion at the bottom."""

    starts: list[tuple[float, bool]] = field(default_factory=list)  # Along the line from -1 to 1, and if it scored.
    made: list[tuple[Point, Point]] = field(default_factory=list)  # Where a coin lay, and its pocket.
    missed: list[Point] = field(default_factory=list)


def maps_of(sheet: Sheet, trails: Mapping[str, list[Trail]]) -> list[PlayerMaps]:
    """Each player's maps, in the order of play. `trails` are by the play's id."""
    players = [PlayerMaps() for _ in range(sheet.state.players)]
    for row in filter(is_attempt, sheet.rows):
        if isinstance(row.play, Stroke) and row.play.seat and trails[row.id]:
            _add(players[shooter(row)], row, row.play.seat, trails[row.id])
    return players


def _add(player: PlayerMaps, row: Row, seat: Seat, trails: list[Trail]) -> None:
    """Add one stroke. The camera cannot know the aim, so a miss goes to the first own coin, or the queen, to move."""
    (striker, *coins), colour = trails, own_colour(row)
    end_mm = (evidence_of(row.entry).base_line_mm or [USUAL_LINE_END_MM])[-1]
    seen = partial(seen_from, seat, mirrored=row.before.mirrored)
    player.starts.append((round(seen(striker.start)[0] / end_mm, 2), scored(row)))
    own = [coin for coin in coins if len(coin.points) > 1 and (colour is None or coin.kind in {colour, Kind.QUEEN})]
    if scored(row):
        player.made += [(seen(it.start), seen(POCKETS[it.pocket])) for it in own if it.pocket]
    elif own and row.before.board.broken:  # Nobody aims at one coin of the rosette.
        player.missed.append(seen(min(own, key=lambda coin: coin.points[1]).start))
