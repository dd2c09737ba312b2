"""Plays a drill: its coins are set up by hand, again and again, and each attempt is made or missed as asked."""

from carromcam.scoring.club.drills import on_board
from carromcam.scoring.log.drills import Drill
from carromcam.scoring.terms import Seat
from simulator.play.aim import StrokeGoal, find_shot
from simulator.play.goals import MISS
from simulator.play.physics import POCKETS, PhysicsOutcome
from simulator.play.table import SimulatedTable
from simulator.play.timeline import OUT_OF_SIGHT, Keyframe

MISPLACED_MM = 90 + 60j


def play_drill(table: SimulatedTable, drill: Drill, seat: Seat, attempts: tuple[str, ...]) -> None:
    """Each attempt is "made", "missed", or "misplaced" for a pot from somewhere else."""
    arm, striker, coins = table.hands[seat], table.strikers[0], table.coins[1 : 1 + len(drill.coins)]
    pocket = POCKETS.index(complex(*on_board(seat, drill.pocket)))

    def is_made(outcome: PhysicsOutcome, target: int) -> bool:
        return outcome.dropped == [target] and outcome.discs[target].pocket == pocket

    for coin in table.coins:
        coin.keyframes, coin.place = [Keyframe(0, 0j, OUT_OF_SIGHT)], "away"
    for attempt in attempts:
        table.carry(arm, striker, table.frame_spot(seat), "frame")
        for coin, place in zip(coins, drill.coins, strict=True):
            off_mm = complex(*table.rng.normal(0, 4, 2)) + MISPLACED_MM * (attempt == "misplaced")
            table.carry(arm, coin, complex(*on_board(seat, place)) + off_mm)
        shot = find_shot(
            table, seat, striker, coins[:1], MISS if attempt == "missed" else StrokeGoal(is_made, tries=400)
        )
        assert shot is not None
        table.withdraw(arm)
        table.wait(1, 1.2)
        table.carry(arm, striker, shot.at)
        table.reach(arm, arm.behind(shot.at, striker.appearance.radius_mm))
        table.wait(0.5, 0.8)
        table.strike(striker, shot.outcome, None)
        table.withdraw(arm, 0.3)
        table.now_s += shot.outcome.rest_s + 1
