"""Moves the end of one match to a new one, when other players have taken over the table."""

from contextlib import suppress
from dataclasses import replace

from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.events import Delete
from carromcam.scoring.log.evidence import stored_evidence
from carromcam.scoring.log.history import PART_OF
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import (
    CoinSet,
    OnTurn,
    PaperBoard,
    PaperEntry,
    PaperResult,
    Play,
    Resync,
    Seated,
    SideCall,
    Stroke,
    TimeUp,
    Void,
)
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import shooter


def hand_over(rows: tuple[Row, ...], old: MatchLog, new: MatchLog) -> None:
    """Move the old match's last `rows`, from a rack on, to the new. They are copied first, so a crash loses none."""
    breaker = next((shooter(row) for row in rows if isinstance(row.play, Stroke | PaperEntry)), 0)
    if (coins := rows[0].before.board.coin_set) != new.state.board.coin_set:
        new.record(CoinSet(*coins))
    for entry in (
        row.entry for row in rows[isinstance(rows[0].play, Void) :] if not isinstance(row.play, TimeUp | Seated)
    ):
        play, source = _counted_from(entry.play, breaker, new.state.players), entry.reading.source
        with suppress(ImpossiblePlayError):  # Such as a demand for the old match's last board.
            new.record(play, source=source, video_s=entry.event.video_s, evidence=stored_evidence(entry) or None)
    first = old.record(Delete(rows[0].id))
    for row in rows[1:]:
        old.record(Delete(row.id), evidence={PART_OF: first.id})


def _counted_from(play: Play, breaker: int, players: int) -> Play:
    """The play with its sides and players renumbered, so that whoever broke is the first player, of side A."""

    def renamed(side: Side) -> Side:
        return side.opponent if breaker % 2 else side

    match play:
        case SideCall(side):
            return replace(play, side=renamed(side))
        case PaperBoard(winner=winner, queen=queen):
            return replace(play, winner=renamed(winner), queen=queen and renamed(queen))
        case PaperResult(points_a, points_b) if breaker % 2:
            return PaperResult(points_b, points_a)
        case OnTurn(player):
            return OnTurn((player - 1 - breaker) % players + 1)
        case Resync(white_side=white, covered_by=cover, turn=turn):
            white, cover, turn = (side and renamed(side) for side in (white, cover, turn))
            return replace(play, white_side=white, covered_by=cover, turn=turn)
    return play
