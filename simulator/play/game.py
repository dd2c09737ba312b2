"""Plays a game by the rules, with whatever hardships and habits are asked for, and keeps its truth."""

from cmath import rect
from dataclasses import dataclass, replace

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Resync, Stroke
from carromcam.scoring.rules.ruling import Place, PutBack, Ruling
from carromcam.scoring.rules.settings import RULE_SETS
from carromcam.scoring.terms import Flag, Kind, Queen, Seat, Side, StrokeKind
from carromcam.vision.geometry import POCKET_NAMES
from simulator.draw.randomness import pick
from simulator.play import habits
from simulator.play.aim import AimedStroke, StrokeGoal, find_shot, spot_on_line
from simulator.play.goals import ALL_GOALS, BACK_SHOT, BREAK, GOALS, LAST_RESORTS, MISS, POT, WEAK_BREAK
from simulator.play.physics import POCKETS, Quirks, play_out
from simulator.play.script import Script
from simulator.play.table import SimulatedTable
from simulator.play.timeline import OUT_OF_SIGHT, SEAT_TURN, Arm, Keyframe, MovingPiece, opposite
from simulator.play.true_kinds import true_kind
from simulator.rosette import rosette

BETWEEN_STROKES = ("pockets emptied", "coin moved by hand", "coin knocked", "pointing", "practice taps")
DURING_STROKES = ("arm on the bed", "head leans in", "striker snatched", "striker under the hand")
IN_THE_ROOM = ("bump", "bump during the stroke", "lights switched")
# "rosette nudged" is one too, for a break only.
HARDSHIPS = (*GOALS, "short", "out of turn", "striker slid across", *BETWEEN_STROKES, *DURING_STROKES, *IN_THE_ROOM)


@dataclass(frozen=True)
class PlayedStroke:
    """The truth of one stroke."""

    time_s: float
    rest_s: float
    stroke: Stroke
    drops: list[tuple[float, str, Kind]]
    hardships: list[str]
    speed_mm_per_s: float
    habits: frozenset[str]
    from_mm: complex
    jumps: list[tuple[float, Kind]]
    contact: bool
    ends_board: bool
    kind: StrokeKind | None


class Game:
    """A match played at a simulated table, a stroke at a time."""

    def __init__(self, table: SimulatedTable, script: Script, first: Seat) -> None:
        coins = script.coin_set
        rules = replace(RULE_SETS[script.rules], white_coins=coins.white, black_coins=coins.black)
        self.table, self.match, self._rng = table, MatchLog.start(rules, script.doubles), table.rng
        self.played: list[PlayedStroke] = []
        self._script, self._first_seat = script, first
        self._habits: frozenset[str] = frozenset()  # Those that show in this stroke.
        self._late: tuple[PutBack, ...] = ()  # What goes back only while the next player sets up.
        table.pace = 3 if "fast play" in script.habits else 1
        table.wait(0.8, 1.2)
        if "warming up" in script.habits:
            for coin in table.coins:
                coin.keyframes, coin.place = [Keyframe(0, 0j, OUT_OF_SIGHT)], "away"
            self._warm_up()
            self.rack()

    def _warm_up(self) -> None:
        for seat in [self._seat(), opposite(self._seat())][: self._rng.integers(1, 3)]:
            for _ in range(self._rng.integers(1, 3)):
                habits.flick_freely(self.table, seat, self.table.strikers[0], self._rng.uniform(800, 3000))
            self.table.withdraw(self.table.hands[seat])

    def rack(self) -> None:
        """Gather the coins into a new rosette, two hands at a time."""
        table, seat = self.table, self._seat()
        if "warming up" in self._script.habits and self.played and self._rng.random() < 0.5:
            self._warm_up()
        for striker in table.strikers if self._script.habits else ():
            if striker.place == "bed":
                table.carry(table.hands[seat], striker, table.frame_spot(seat), "frame")
                table.withdraw(table.hands[seat])
        waiting = sorted(table.coins, key=lambda coin: coin.place != "bed")
        layout = rosette(table.shape.coin_radius_mm, self._rng.uniform(0, 7), self.match.state.board.coin_set)
        for number, (kind, at) in enumerate(layout):
            coin = next(coin for coin in waiting if coin.appearance.kind is kind)
            waiting.remove(coin)
            arm = (table.hands, table.other_hands)[number % 2][seat if number % 4 < 2 else opposite(seat)]
            table.carry(arm, coin, complex(*at))
            table.withdraw(arm)
            table.now_s -= 0.8 if waiting else -0.8

    def play_stroke(self, hardship: str = "") -> None:
        """Play the next stroke. A hardship that the position does not allow is left out of it, and of its truth."""
        table, board = self.table, self.match.state.board
        self._habits = frozenset(h for h in sorted(self._script.habits) if self._rng.random() < habits.HABITS[h])
        out_of_turn = "out of turn" in (hardship, *self._habits) and board.broken and board.queen is not Queen.PENDING
        seat = self._seat()
        if out_of_turn:
            seat = opposite(seat) if hardship else self._next_seat()
        striker = table.strikers["own strikers" in self._script.set_up and board.turn is Side.B]
        self._before_stroke(hardship, seat, striker)
        self._habits_before(seat, striker)
        shot, achieved = self._choose(hardship, seat, striker)
        achieved &= out_of_turn or hardship != "out of turn"
        habits.move_phone_from(table, seat, shot)
        self._set(seat, striker, shot, hardship)
        flick_s, pieces, outcome = table.now_s, [striker, *table.on_bed()], shot.outcome
        table.strike(striker, outcome, shot.quirks.roller)
        self._follow_through(seat, shot, hardship if achieved else "")
        flags = {Flag.OFF_BASELINE} if achieved and hardship == "off the base line" else set()
        if achieved and hardship == "short":
            flags.add(Flag.SHORT)
        elif not outcome.contact and not board.broken:
            flags.add(Flag.NO_CONTACT)
        pocketed, jumped = (
            tuple(pieces[i].appearance.kind for i in gone) for gone in (outcome.dropped, outcome.jumped)
        )
        stroke = Stroke(pocketed, jumped, frozenset(flags), seat=seat)
        self.match.record(stroke)
        ruling = self.match.sheet.rows[-1].ruling
        assert ruling is not None
        stroke = replace(stroke, flags=stroke.flags | ({Flag.OUT_OF_TURN} if ruling.out_of_turn else set()))
        discs = [outcome.discs[i] for i in outcome.dropped]
        drops = [(flick_s + d.left_s, POCKET_NAMES[d.pocket], kind) for d, kind in zip(discs, pocketed, strict=True)]
        hardships = [hardship] if hardship and achieved else []
        jumps = [(flick_s + outcome.discs[i].left_s, pieces[i].appearance.kind) for i in outcome.jumped]
        rest_s, speed, ended = flick_s + outcome.rest_s, abs(shot.velocity), ruling.board_result is not None
        kind = true_kind(outcome, -1j * SEAT_TURN[seat]) if board.broken else None
        seen = shot.at, jumps, outcome.contact, ended, kind
        self.played.append(PlayedStroke(flick_s, rest_s, stroke, drops, hardships, speed, self._habits, *seen))
        table.now_s, table.shooter = rest_s, seat
        self._after_stroke(hardship, seat, striker, [pieces[i] for i in outcome.dropped if i], ruling)

    def _next_seat(self) -> Seat:
        state = self.match.state
        return state.seat_of(state.player_after(state.board.player)) or self._first_seat

    def _seat(self) -> Seat:
        return self.match.state.seat_on_turn or self._first_seat

    def _before_stroke(self, hardship: str, seat: Seat, striker: MovingPiece) -> None:
        table, arm = self.table, self.table.other_hands[opposite(seat)]
        for other in table.strikers:
            if other is not striker and other.place in ("bed", "pocket"):
                table.carry(arm, other, table.frame_spot(opposite(seat)), "frame")
                table.withdraw(arm)
        if hardship == "pockets emptied":
            for coin in [coin for coin in table.coins if coin.place == "pocket"][:3]:
                table.carry(arm, coin, table.frame_spot(opposite(seat)), "frame")
        elif hardship == "coin moved by hand":
            coin = pick(self._rng, table.on_bed())
            table.carry(arm, coin, table.free_near(coin.last.at + rect(50, self._rng.uniform(0, 7)), coin))
        elif hardship == "coin knocked":
            table.knock(arm, pick(self._rng, table.on_bed()))
        elif hardship == "rosette nudged":
            table.nudge_rosette(arm)
        elif hardship == "three pieces":
            pocket = pick(self._rng, [POCKETS[0], POCKETS[1]]) * SEAT_TURN[seat]
            for place, coin in enumerate(table.on_bed()[:3]):
                table.carry(arm, coin, table.free_near(pocket * (0.92 - 0.068 * place), coin))
        elif hardship == "pointing":
            for coin in table.on_bed()[-3:]:
                table.reach(arm, arm.behind(coin.last.at, 12))
                table.wait(0.2, 0.6)
        elif hardship == "striker slid across" and striker.place == "bed":
            habits.send_across(table, seat, striker, pushed=False)
        table.withdraw(arm)

    def _habits_before(self, seat: Seat, striker: MovingPiece) -> None:
        table, shown = self.table, self._habits
        if "striker pushed across" in shown and striker.place == "bed" and table.shooter not in (None, seat):
            habits.send_across(table, seat, striker, pushed=self._rng.random() < 0.7)
        if self._late:
            table.carry(table.hands[seat], striker, spot_on_line(table, seat, striker))
            table.withdraw(table.hands[seat])
            self._put_back(self._late, opposite(seat))
            self._late = ()
        if "powder wiped" in shown:
            habits.wipe_powder(table, pick(self._rng, [seat, opposite(seat)]))
        if "phone on the bed" in shown:
            habits.leave_phone(table, opposite(seat))
        if "coins fiddled with" in shown:
            habits.fiddle(table, opposite(seat))
        if "practice flicks" in shown and self.match.state.board.broken:  # Before that, it would be a try at the break.
            habits.practise(table, seat, striker)
        if "hand on a corner" in shown:
            habits.rest_on_a_corner(table, opposite(seat))

    def _choose(self, hardship: str, seat: Seat, striker: MovingPiece) -> tuple[AimedStroke, bool]:
        """The stroke to play, and whether it has the hardship that was asked for."""
        table, board = self.table, self.match.state.board
        coins = table.on_bed()
        own = [c for c in coins if c.appearance.kind is board.colour_of(board.turn)] or coins
        queen = [c for c in coins if c.appearance.kind is Kind.QUEEN]
        targets = queen if queen and (len(own) == 1 or (len(own) < 8 and self._rng.random() < 0.35)) else own
        if hardship == "short" and self.match.state.rules.name != "icf":  # There it would hardly move at all.
            at, velocity = spot_on_line(table, seat, striker), -1j * SEAT_TURN[seat] * self._rng.uniform(165, 195)
            outcome = play_out(table.bed, table.discs(striker, at, velocity), Quirks())
            if not outcome.contact:
                return AimedStroke(at, velocity, Quirks(), outcome), True
        elif goal := ALL_GOALS.get(hardship):
            aims = coins if goal.any_coin else targets
            if hardship == "three pieces":
                aims = coins[:3]
            if shot := find_shot(table, seat, striker, aims, goal):
                return shot, True
        if board.broken:
            usual = POT if self._rng.random() < self._script.skill else MISS
        else:
            usual = WEAK_BREAK if "weak break" in self._habits else BREAK
        shot = find_shot(table, seat, striker, targets, BACK_SHOT) if "back shot" in self._habits else None
        self._habits -= set() if shot else {"back shot"}
        shot = shot or find_shot(table, seat, striker, coins if usual.any_coin else targets, usual)
        shot = shot or find_shot(
            table, seat, striker, targets, StrokeGoal(lambda outcome, _: outcome.contact, force=(1.5, 3))
        )
        for goal in LAST_RESORTS:
            shot = shot or find_shot(table, seat, striker, targets, goal)
        assert shot is not None
        return shot, hardship not in ALL_GOALS and hardship != "short"

    def _set(self, seat: Seat, striker: MovingPiece, shot: AimedStroke, hardship: str) -> None:
        """Put the striker on the line, shift it about, and take aim."""
        table, rng, arm = self.table, self._rng, self.table.hands[seat]
        along = SEAT_TURN[seat] * (-1 if (shot.at / SEAT_TURN[seat]).real > 0 else 1)
        first = shot.at + along * rng.uniform(0, 50)
        clear = all(
            table.is_free(shot.at + along * mm, striker.appearance.radius_mm, striker) for mm in range(0, 130, 10)
        )
        if hardship == "practice taps" and clear:
            table.carry(arm, striker, shot.at, grip_mm=striker.appearance.radius_mm)
            table.wait(0.3, 0.5)
            tap = play_out(table.bed, table.discs(striker, shot.at, along * rng.uniform(300, 420)), Quirks())
            if not tap.contact:
                table.strike(striker, tap, None)
                table.now_s += tap.rest_s + 0.2
        if "striker dragged" in self._habits:
            habits.drag(table, arm, striker, first if clear else shot.at)
        table.carry(arm, striker, first if clear else shot.at, grip_mm=-25 if "under" in hardship else None)
        if "striker polished" in self._habits:
            habits.polish(table, arm, striker)
        table.slide(arm, striker, shot.at, rng.uniform(0.25, 0.6))
        if self._habits & {"thumb shot", "back shot"}:  # The fingers stand on the bed beyond the striker.
            table.reach(arm, arm.behind(shot.at, rng.uniform(-90, -25)) + rng.uniform(-45, 45) * SEAT_TURN[seat])
        elif hardship != "striker under the hand":
            table.reach(arm, arm.behind(shot.at, striker.appearance.radius_mm * rng.uniform(0.6, 1.2)))
        if hardship == "arm on the bed":
            table.reach(table.other_hands[opposite(seat)], complex(*rng.uniform(-170, 170, 2)))
        elif hardship == "head leans in" or "leaning in" in self._habits:
            head = table.heads[seat]
            table.reach(head, complex(rng.uniform(-250, 250), rng.uniform(330, 400)) * SEAT_TURN[seat])
        table.wait(0.25, 0.8)

    def _follow_through(self, seat: Seat, shot: AimedStroke, hardship: str) -> None:
        table, arm, outcome = self.table, self.table.hands[seat], shot.outcome
        jab_mm = 3 if hardship == "short" else self._rng.uniform(8, 30)
        arm.glide(table.now_s, table.now_s + 0.05, arm.last.at + shot.velocity / abs(shot.velocity) * jab_mm)
        table.withdraw(arm, self._rng.uniform(0.15, 0.9))
        table.withdraw(table.heads[seat], outcome.rest_s + 0.3)
        other = table.other_hands[opposite(seat)]
        if hardship.startswith("hand hides"):
            ends = [outcome.discs[index] for index in outcome.dropped[:1]] or [d for d in outcome.discs[1:] if d.path]
            pocket = min(POCKETS, key=lambda pocket: min(abs(disc.at - pocket) for disc in ends))
            other.glide(table.now_s - 0.5, table.now_s + 0.1, other.behind(pocket, -110))
        if "hand on a corner" not in self._habits:
            table.withdraw(other, outcome.rest_s + self._rng.uniform(0.3, 1.5))

    def _after_stroke(
        self, hardship: str, seat: Seat, striker: MovingPiece, dropped: list[MovingPiece], ruling: Ruling
    ) -> None:
        table, shown = self.table, self._habits
        if hardship == "striker snatched" and striker.place == "bed":
            self._snatch(table.hands[opposite(seat)], striker)
        elif "striker caught" in shown and striker.place == "bed" and self.played[-1].contact:
            habits.catch(table, table.hands[pick(self._rng, [seat, self._seat()])], striker, self.played[-1].time_s)
        if ruling.board_result and "sweeping up" in shown:
            table.wait(-0.2, 0.3)
            habits.sweep_up(table, seat)
        elif "coins fished out" in shown:
            habits.fish_out(table, dropped, seat)
        table.wait(0.3, 0.7)
        put_back = () if ruling.board_result else ruling.put_back
        dues = tuple(due for due in put_back if due.place is not Place.CENTRE_SPOT)
        if "dues forgotten" in shown and dues and self._forget(dues):
            put_back = tuple(due for due in put_back if due not in dues)
        if "dues put back late" in shown:
            self._late = put_back
        else:
            self._put_back(put_back, opposite(seat))

    def _forget(self, dues: tuple[PutBack, ...]) -> bool:
        """Leave these dues off the bed, unless that would leave a colour no coin. Returns whether they were left."""
        board = self.match.state.board
        white, black = (sum(due.number for due in dues if due.kind is kind) for kind in (Kind.WHITE, Kind.BLACK))
        if white >= board.white or black >= board.black:
            return False
        self.table.note("due forgotten")
        self.match.record(Resync(board.white - white, board.black - black, board.queen is Queen.ON_BOARD))
        return True

    def _put_back(self, put_back: tuple[PutBack, ...], seat: Seat) -> None:
        table, arm = self.table, self.table.other_hands[seat]
        for due in put_back:
            for _ in range(due.number):
                coin = table.off_bed(due.kind)
                spot = 0j if due.place is Place.CENTRE_SPOT else rect(50, self._rng.uniform(0, 7))
                if not ("coins tossed back" in self._habits and habits.toss_back(table, seat, coin, spot)):
                    table.carry(arm, coin, table.free_near(spot, coin))
                    table.withdraw(arm)
                table.wait(0.2, 0.4)

    def _snatch(self, arm: Arm, striker: MovingPiece) -> None:
        table = self.table
        caught_s = striker.last.time_s - 0.08
        caught = striker.at(caught_s).at
        arm.glide(caught_s - 0.45, caught_s, arm.behind(caught, -30))
        arm.glide(caught_s + 0.05, caught_s + 0.55, arm.home)
        striker.glide(caught_s + 0.05, caught_s + 0.55, arm.behind(arm.home, 30), 12)
        striker.place = "frame"
        table.wait(0.3, 0.5)
