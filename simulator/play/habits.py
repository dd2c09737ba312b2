"""What players do between and around their strokes. Several may come at once, and none changes what a stroke scores."""

from cmath import rect

import numpy as np

from carromcam.scoring.terms import Seat
from simulator.draw.randomness import pick
from simulator.play.aim import AimedStroke, spot_on_line
from simulator.play.physics import COIN_G, POCKETS, Disc, Quirks, play_out
from simulator.play.table import SimulatedTable
from simulator.play.timeline import SEAT_TURN, Arm, MovingPiece, opposite

# How often a player who has the habit shows it, for each stroke.
HABITS = {
    "thumb shot": 0.3,
    "back shot": 0.2,
    "striker caught": 0.4,
    "striker pushed across": 0.5,
    "striker dragged": 0.4,
    "striker polished": 0.35,
    "practice flicks": 0.15,
    "coins fished out": 0.7,
    "coins tossed back": 0.7,
    "coins fiddled with": 0.25,
    "hand on a corner": 0.3,
    "leaning in": 0.4,
    "powder wiped": 0.08,
    "weak break": 0.8,
    "phone on the bed": 0.15,
    "dues forgotten": 0.4,
    "dues put back late": 0.5,
    "out of turn": 0.03,
    "fast play": 1.0,
    "sweeping up": 1.0,
    "warming up": 1.0,
}
PHONE_REACH_MM = 105.0  # No piece comes this near the middle of a phone that lies on the bed.


def polish(table: SimulatedTable, arm: Arm, striker: MovingPiece) -> None:
    """Rub the striker to and fro, or round and round, to take up powder."""
    rng, middle = table.rng, striker.last.at
    reach_mm, way, round_ = rng.uniform(12, 60), rect(1, rng.normal(0, 0.3)) * middle / abs(middle) * 1j, rng.random()
    for turn in range(int(rng.integers(3, 9))):
        spot = middle + reach_mm * way * (1j**turn * 0.6 if round_ < 0.4 else (-1) ** turn)
        if table.is_clear_way(striker, spot):
            table.slide(arm, striker, spot, rng.uniform(0.1, 0.25))
    table.slide(arm, striker, middle, 0.2)


def practise(table: SimulatedTable, seat: Seat, striker: MovingPiece) -> None:
    """Flick the air behind the striker, or send it a little way to feel the bed."""
    rng, arm = table.rng, table.hands[seat]
    if rng.random() < 0.6:
        flick_freely(table, seat, striker, rng.uniform(300, 900))
        return
    table.carry(arm, striker, spot_on_line(table, seat, striker))
    for _ in range(rng.integers(1, 4)):
        table.reach(arm, arm.behind(striker.last.at, striker.appearance.radius_mm + 30))
        arm.glide(table.now_s, table.now_s + 0.05, arm.behind(striker.last.at, striker.appearance.radius_mm + 2))
        table.wait(0.2, 0.4)


def flick_freely(table: SimulatedTable, seat: Seat, striker: MovingPiece, speed_mm_per_s: float) -> None:
    """A flick from the base line that touches no coin, and is no stroke."""
    arm = table.hands[seat]
    for _ in range(20):
        at, velocity = spot_on_line(table, seat, striker), rect(speed_mm_per_s, table.rng.normal(-np.pi / 2, 0.6))
        outcome = play_out(table.bed, table.discs(striker, at, velocity * SEAT_TURN[seat]), Quirks())
        if not (outcome.contact or outcome.dropped):
            table.carry(arm, striker, at)
            table.reach(arm, arm.behind(at, striker.appearance.radius_mm))
            table.wait(0.2, 0.5)
            table.note("practice flick")
            table.strike(striker, outcome, None)
            table.now_s += outcome.rest_s + 0.1
            return


def send_across(table: SimulatedTable, seat: Seat, striker: MovingPiece, pushed: bool) -> None:
    """The last player sends the striker to this seat: with a tap, or by pushing it some way first."""
    arm, rng = table.hands[table.shooter or opposite(seat)], table.rng
    for _ in range(30):
        way = spot_on_line(table, seat, striker) - striker.last.at
        start = striker.last.at + way * (rng.uniform(0.1, 0.3) if pushed else 0)
        velocity = (striker.last.at + way - start) * (rng.uniform(1.4, 2.8) if pushed else 2.3)
        outcome = play_out(table.bed, table.discs(striker, start, velocity), Quirks())
        if not (outcome.contact or outcome.dropped) and (not pushed or table.is_clear_way(striker, start)):
            table.reach(arm, arm.behind(striker.last.at, striker.appearance.radius_mm * (not pushed)))
            if pushed:
                table.slide(arm, striker, start, rng.uniform(0.12, 0.25))
            table.note("striker sent across")
            table.strike(striker, outcome, None)
            table.withdraw(arm, 0.2)
            table.now_s += outcome.rest_s
            return


def drag(table: SimulatedTable, arm: Arm, striker: MovingPiece, to: complex) -> None:
    """Draw the striker over the bed under a fingertip."""
    if striker.place == "bed" and table.is_clear_way(striker, to):
        table.reach(arm, arm.behind(striker.last.at, striker.appearance.radius_mm * table.rng.uniform(-0.3, 0.8)))
        table.slide(arm, striker, to, 0.25 + abs(to - striker.last.at) / table.rng.uniform(700, 1400))


def catch(table: SimulatedTable, arm: Arm, striker: MovingPiece, flick_s: float) -> None:
    """Stop the striker while it slides, once it has nothing more to hit."""
    times_s = np.arange(striker.last.time_s, flick_s + 0.55, -0.01).tolist()
    fastest, caught_s = table.rng.uniform(100, 600), None
    for time_s in times_s:
        at = striker.at(time_s).at
        gaps = (abs(coin.at(time_s).at - at) - coin.appearance.radius_mm for coin in table.coins)
        if min(gaps) < striker.appearance.radius_mm + 4 or abs(at - striker.at(time_s - 0.01).at) > fastest / 100:
            break
        caught_s = time_s
    if caught_s is None:
        return
    caught, over_s = striker.at(caught_s).at, caught_s + table.rng.uniform(0.4, 0.6)
    arm.glide(caught_s - 0.4, caught_s, arm.behind(caught, table.rng.uniform(-40, 5)))
    arm.glide(caught_s + 0.08, over_s, arm.home)
    striker.glide(caught_s, caught_s + 0.07, caught)
    striker.glide(caught_s + 0.08, over_s, arm.behind(arm.home, 30), 12)
    striker.place = "frame"
    table.now_s = max(table.now_s, over_s)


def fish_out(table: SimulatedTable, dropped: list[MovingPiece], shooter: Seat) -> None:
    """Whoever sits nearest takes each coin from its pocket at once, while other pieces may still slide."""
    rest_s, table.now_s = table.now_s, 0.0
    for coin in dropped:
        seat = min((shooter, opposite(shooter)), key=lambda seat: abs(table.hands[seat].home - coin.last.at))
        table.now_s = max(table.now_s, coin.last.time_s + table.rng.uniform(0, 0.4))
        table.carry(table.other_hands[seat], coin, table.frame_spot(seat), pick(table.rng, ["frame", "frame", "away"]))
        table.withdraw(table.other_hands[seat])
    table.now_s = max(table.now_s, rest_s)


def toss_back(table: SimulatedTable, seat: Seat, coin: MovingPiece, to: complex) -> bool:
    """Let a coin go near the cushion, so that it slides to about this place. False if others are in its way."""
    arm, rng, bed = table.other_hands[seat], table.rng, table.bed
    for _ in range(12):
        start = complex(rng.uniform(-220, 220), rng.uniform(190, 300)) * SEAT_TURN[seat]
        way = to + complex(*rng.normal(0, 12, 2)) - start
        # NumPy rounds complex numbers unlike Python, and a seed must go on giving the same film.
        speed = np.float64(bed.speed_to_slide(abs(way)))
        others = [
            Disc(piece.last.at, piece.appearance.radius_mm, COIN_G) for piece in table.pieces if piece.place == "bed"
        ]
        outcome = play_out(
            bed, [Disc(start, coin.appearance.radius_mm, COIN_G, speed * way / abs(way)), *others], Quirks()
        )
        if not (outcome.contact or outcome.dropped):
            table.carry(arm, coin, start)
            table.note("coin tossed")
            table.run([coin, *(piece for piece in table.pieces if piece.place == "bed" and piece is not coin)], outcome)
            table.withdraw(arm, 0.1)
            table.now_s += outcome.rest_s
            return True
    return False


def fiddle(table: SimulatedTable, seat: Seat) -> None:
    """A waiting player slides a pocketed coin along the frame, or on the edge of the bed, and puts it back."""
    down = [coin for coin in table.coins if coin.place != "bed"]
    if not down:
        return
    rng, arm, coin = table.rng, table.other_hands[seat], pick(table.rng, down)
    on_bed = rng.random() < 0.5
    spot = table.free_near(complex(rng.uniform(-250, 250), 320) * SEAT_TURN[seat], coin)
    table.carry(arm, coin, spot if on_bed else table.frame_spot(seat), "bed" if on_bed else "frame")
    for turn in range(int(rng.integers(2, 6))):
        to = coin.last.at + (-1) ** turn * rng.uniform(15, 60) * SEAT_TURN[seat]
        if not on_bed or table.is_clear_way(coin, to):
            table.slide(arm, coin, to, rng.uniform(0.15, 0.4))
    if on_bed:
        table.carry(arm, coin, table.frame_spot(seat), "frame")
    table.withdraw(arm)


def rest_on_a_corner(table: SimulatedTable, seat: Seat) -> Arm:
    """Lay a hand over a pocket, until it is next needed. The game's clock does not wait for this."""
    arm = table.other_hands[seat]
    pocket = min(POCKETS, key=lambda pocket: abs(pocket - arm.home))
    start_s = max(table.now_s, arm.last.time_s)
    arm.glide(start_s, start_s + 0.5, arm.behind(pocket, table.rng.uniform(-110, -20)))
    return arm


def wipe_powder(table: SimulatedTable, seat: Seat) -> None:
    """Shake powder on the bed, and spread it with the flat of the hand."""
    rng, arm = table.rng, table.hands[seat]
    middle = complex(rng.uniform(-200, 200), rng.uniform(0, 280)) * SEAT_TURN[seat]
    table.reach(arm, middle)
    table.powder.append((table.now_s, middle))
    for turn in range(int(rng.integers(3, 7))):
        table.reach(arm, middle + complex((-1) ** turn * rng.uniform(60, 130), rng.normal(0, 40)) * SEAT_TURN[seat])
    table.withdraw(arm)


def leave_phone(table: SimulatedTable, seat: Seat) -> None:
    spots = (complex(table.rng.uniform(-220, 220), table.rng.uniform(290, 310)) * SEAT_TURN[seat] for _ in range(10))
    if table.phone.place != "bed" and (spot := next((at for at in spots if table.is_free(at, PHONE_REACH_MM)), None)):
        table.carry(table.other_hands[seat], table.phone, spot, grip_mm=20)
        table.withdraw(table.other_hands[seat])


def move_phone_from(table: SimulatedTable, seat: Seat, shot: AimedStroke) -> None:
    """Its owner takes the phone away before a stroke that would hit it."""
    phone, ways = table.phone, (at for disc in shot.outcome.discs for _, at in disc.path)
    if phone.place == "bed" and any(abs(at - phone.last.at) < PHONE_REACH_MM for at in ways):
        arm = table.other_hands[opposite(seat)]
        table.carry(arm, phone, arm.behind(arm.home, 60), "away", grip_mm=20)
        table.withdraw(arm)


def sweep_up(table: SimulatedTable, seat: Seat) -> None:
    """Both players draw what is left on the bed to its centre, a handful at a time."""
    rng, coins = table.rng, table.on_bed()
    table.note("swept up")
    while coins:
        first = coins[0].last.at
        handful = [coin for coin in coins if abs(coin.last.at - first) < 130]
        coins = [coin for coin in coins if coin not in handful]
        arm = pick(rng, [table.hands, table.other_hands])[pick(rng, [seat, opposite(seat)])]
        table.reach(arm, arm.behind(first, rng.uniform(-60, 0)))
        seconds = rng.uniform(0.3, 0.6)
        for coin in handful:
            coin.glide(table.now_s, table.now_s + seconds, table.free_near(complex(*rng.normal(0, 35, 2)), coin))
            coin.touched_s.append(table.now_s)
        arm.glide(table.now_s, table.now_s + seconds, arm.behind(handful[0].last.at, -20))
        table.now_s += seconds
        table.withdraw(arm)
