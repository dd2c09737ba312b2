"""The moments that a screen celebrates, and the clocks that it runs. Times are Unix seconds."""

from carromcam.dashboard.views.scoreboard_types import ClocksJson, MomentJson, MomentKind
from carromcam.dashboard.views.titles import side_name
from carromcam.scoring.club.desk import DeskView
from carromcam.scoring.log.drills import DrillRound
from carromcam.scoring.log.events import Delete
from carromcam.scoring.rules.plays import ConcedeGame, ConcedeMatch
from carromcam.scoring.rules.ruling import Reason
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.terms import Side
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.wording import counted


def moment_json(desk: DeskView) -> MomentJson | None:
    """What the last play gives to celebrate. Its time keeps an undo, or a page opened later, from showing it again."""
    if isinstance(played := desk.practice, DrillRound):
        detail = f"{played.made} of {len(played.steps)}"
        return (
            _moment("practice", played.drill.title, played.player, detail, desk.changed_s) if played.cleared else None
        )
    if played:
        best = desk.club.best_of(played.player)
        title = "Personal best" if best and best.started_s == played.started_s else "Board cleared"
        detail = f"{played.strokes} strokes"
        return _moment("practice", title, played.player, detail, desk.changed_s) if played.cleared else None
    row = desk.sheet.rows[-1] if desk.sheet.rows else None
    is_uncovered = desk.redoable or (desk.undoable and isinstance(desk.undoable.action, Delete))  # So it is old.
    if row is None or row.ruling is None or is_uncovered:
        return None
    names, state, ruling, at_s = Names.of(desk.sheet.set_up), row.after, row.ruling, row.entry.reading.wall_s
    standing = state.games if state.rules.games_per_match > 1 and ruling.game_winner else state.score
    score = f"{max(standing)} \u2013 {min(standing)}"
    if isinstance(row.play, ConcedeGame | ConcedeMatch):
        kind: MomentKind = "match" if state.winner else "game"
        return _moment(
            kind, f"{kind.capitalize()} won", side_name(names, row.play.side.opponent), "By concession", at_s
        )
    if state.winner == "draw":
        return _moment("match", "Match drawn", " v ".join(side_name(names, side) for side in Side), score, at_s)
    if state.winner:
        lead = f"{standing.of(state.winner)} \u2013 {standing.of(state.winner.opponent)}"
        return _moment("match", "Match won", side_name(names, state.winner), lead, at_s)
    if isinstance(winner := ruling.game_winner, Side):
        games = f"Games {standing.of(winner)} \u2013 {standing.of(winner.opponent)}"
        return _moment("game", "Game won", side_name(names, winner), games, at_s)
    if (result := ruling.board_result) and FIXED_RULES[state.rules.name].board_is_a_game:
        games = f"Games {standing.of(result.winner)} \u2013 {standing.of(result.winner.opponent)}"
        return _moment("game", "Game won", side_name(names, result.winner), games, at_s)
    if result:
        points = f"+{counted(result.points, 'point')}"
        return _moment("board", "Board won", side_name(names, result.winner), points, at_s)
    if ruling.reason is Reason.QUEEN_COVERED:
        return _moment("queen", "Queen covered", side_name(names, ruling.side), "", at_s)
    return None


def clocks_json(desk: DeskView) -> ClocksJson:
    """When each clock runs out; None for one that is not running. Any change at the desk restarts the shot clock."""
    state, rows = desk.sheet.state, desk.sheet.rows
    shot_s = state.rules.shot_clock_seconds
    clocks = ClocksJson(shot_seconds=shot_s, shot_ends=None, game_ends=None)
    if desk.paused or desk.practice or state.winner or not (rows or desk.booking):
        return clocks
    if shot_s and rows and state.board.begun:
        clocks["shot_ends"] = desk.changed_s + shot_s
    return clocks | {"game_ends": desk.game_ends_s}


def _moment(kind: MomentKind, title: str, name: str, detail: str, at_s: float) -> MomentJson:
    return MomentJson(kind=kind, title=title, name=name, detail=detail, at=at_s)
