"""What the scoreboard says of a round of solo practice, or of a drill."""

from carromcam.dashboard.table import TableView
from carromcam.dashboard.views.scoreboard_types import DrillJson, PracticeJson
from carromcam.scoring.club.drills import Placing, on_board
from carromcam.scoring.log.drills import ATTEMPTS, DrillRound
from carromcam.scoring.log.practice import FULL_BOARD, Round
from carromcam.scoring.text.wording import counted


def practice_heading(played: Round | DrillRound) -> list[str]:
    return ["Drill", played.drill.title] if isinstance(played, DrillRound) else ["Solo practice"]


def practice_json(view: TableView) -> PracticeJson | None:
    if (played := view.desk.practice) is None:
        return None
    if isinstance(played, DrillRound):
        drill = _drill_json(played, _placing(view, played))
        return PracticeJson(
            player=played.player, strokes=len(played.steps), left=played.left, of=ATTEMPTS, best=None, drill=drill
        )
    best = view.desk.club.best_of(played.player)
    return PracticeJson(
        player=played.player,
        strokes=played.strokes,
        left=played.left,
        of=FULL_BOARD,
        best=best and best.strokes,
        drill=None,
    )


def practice_words(view: TableView, played: Round | DrillRound, before_play: str) -> tuple[str, str, str]:
    """The title, the call and the sequel that stand in the last play's place."""
    if isinstance(played, DrillRound):
        return _drill_words(played, _placing(view, played))
    if not played.steps:
        return "Before the break", before_play, "Clear all 19 in as few strokes as you can."
    title = f"Stroke {played.strokes}"
    if played.cleared:
        return title, f"Cleared in {played.strokes} strokes.", "Rack the coins for another round."
    step, down = played.steps[-1], played.undone().left - played.left
    call = f"{down} down." if down else "Nothing pocketed."
    if step.strokes != 1:
        call = f"{call} The striker costs a stroke." if step.strokes else "The count now follows the board."
    return title, call, f"{played.left} to go."


def _placing(view: TableView, played: DrillRound) -> Placing | None:
    """None too for one that was of the drill before."""
    return view.placing if view.placing and len(view.placing.placed) == len(played.drill.coins) else None


def _drill_json(played: DrillRound, placing: Placing | None) -> DrillJson:
    drill, seat = played.drill, placing.seat if placing else played.seat
    placed = placing.placed if placing else [False] * len(drill.coins)
    coins = [(*on_board(seat, at), is_there) for at, is_there in zip(drill.coins, placed, strict=True)]
    return DrillJson(
        coins=coins,
        pocket=on_board(seat, drill.pocket),
        striker=on_board(seat, drill.striker),
        marks=list(played.steps),
    )


def _drill_words(played: DrillRound, placing: Placing | None) -> tuple[str, str, str]:
    if played.cleared:
        return "Round over", f"{played.made} of {ATTEMPTS} made.", "Start another round on the phone."
    title, last = (
        f"Attempt {len(played.steps) + 1} of {ATTEMPTS}",
        "Made." if played.steps[-1:] == (True,) else "Missed.",
    )
    if placing and placing.is_ready:
        return title, "Ready: play from the blue ring.", played.drill.hint
    step = "Put a coin on each ring." if played.drill.coins[1:] else "Put a coin on the ring."
    if placing and placing.extra:
        step = f"Take {counted(placing.extra, 'coin')} off the board."
    return (title, last, step) if played.steps else (title, step, played.drill.hint)
