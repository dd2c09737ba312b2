"""A board with its pieces and players, and the things that hands do at it."""

from cmath import rect

import numpy as np

from carromcam.scoring.terms import Coins, Kind, Seat
from simulator.draw.people import Person, random_grip
from simulator.draw.pieces import PieceSet
from simulator.draw.randomness import Rng, pick
from simulator.play.physics import COIN_G, POCKETS, STRIKER_G, BedPhysics, Disc, PhysicsOutcome, Quirks, play_out
from simulator.play.timeline import OUT_OF_SIGHT, SEAT_TURN, Arm, Keyframe, MovingPiece
from simulator.rosette import rosette


class SimulatedTable:
    """A board with its pieces and players' hands. Each action goes on their timelines, and moves `now_s` on."""

    def __init__(
        self,
        rng: Rng,
        bed: BedPhysics,
        pieces: PieceSet,
        people: dict[Seat, Person],
        deep_pockets: bool,
        coin_set: Coins,
    ) -> None:
        self.rng, self.bed, self.shape, self.now_s = rng, bed, bed.shape, 0.0
        self._people, self._deep_pockets = people, deep_pockets
        layout = rosette(self.shape.coin_radius_mm, rng.uniform(0, 7), coin_set)
        self.coins = [MovingPiece([Keyframe(0, complex(*at))], pieces.coin(kind)) for kind, at in layout]
        self.strikers = [MovingPiece([Keyframe(0, 0j, OUT_OF_SIGHT)], pieces.striker(), "away") for _ in range(2)]
        self.spares: list[MovingPiece] = []
        self.phone = MovingPiece(
            [Keyframe(0, 0j, OUT_OF_SIGHT)], self.strikers[0].appearance, "away"
        )  # Drawn elsewhere.
        self.powder: list[tuple[float, complex]] = []  # When and where it was shaken on.
        self.notes: list[tuple[float, str]] = []  # What was done that is no stroke, and might pass for one.
        self.shooter: Seat | None = None  # Of the last stroke.
        self.pace = 1.0  # Waits are shorter by this factor.
        self.beams: list[tuple[float, int, float]] = []  # When a beam in a pocket would be broken, which, and how long.
        self.hands = {seat: self._arm(seat, 170, pointing=rng.random() < 0.6) for seat in Seat}
        self.other_hands = {seat: self._arm(seat, -200, pointing=False) for seat in Seat}
        self.heads = {
            seat: Arm([Keyframe(0, 900j * turn)], people[seat], None, 1000j * turn, 900j * turn)
            for seat, turn in SEAT_TURN.items()
        }

    def _arm(self, seat: Seat, side_mm: float, pointing: bool) -> Arm:
        turn = SEAT_TURN[seat]
        home = complex(side_mm, self.rng.uniform(470, 600)) * turn
        grip = random_grip(self.rng, pointing, level=True)
        return Arm([Keyframe(0, home)], self._people[seat], grip, complex(side_mm, 950) * turn, home, side_mm < 0)

    @property
    def pieces(self) -> list[MovingPiece]:
        return [*self.coins, *self.strikers, *self.spares]

    @property
    def arms(self) -> list[Arm]:
        return [*self.other_hands.values(), *self.hands.values(), *self.heads.values()]

    def on_bed(self) -> list[MovingPiece]:
        return [coin for coin in self.coins if coin.place == "bed"]

    def is_free(self, at: complex, radius_mm: float, ignoring: MovingPiece | None = None) -> bool:
        others = [p for p in self.pieces if p.place == "bed" and p is not ignoring]
        return all(abs(p.last.at - at) > p.appearance.radius_mm + radius_mm + 0.3 for p in others)

    def is_clear_way(self, piece: MovingPiece, to: complex) -> bool:
        """Whether a piece can be pushed there without meeting another piece, a pocket or a cushion."""
        radius_mm, way = piece.appearance.radius_mm, np.linspace(piece.last.at, to, 30)[1:].tolist()
        inside = max(abs(to.real), abs(to.imag)) < self.shape.cushion_mm - radius_mm
        over_pocket = any(abs(at - pocket) < self.shape.pocket_radius_mm for at in way for pocket in POCKETS)
        return inside and not over_pocket and all(self.is_free(at, radius_mm, piece) for at in way)

    def note(self, what: str) -> None:
        self.notes.append((self.now_s, what))

    def free_near(self, at: complex, piece: MovingPiece) -> complex:
        spots = (at + rect(ring, angle) for ring in range(0, 200, 3) for angle in self.rng.uniform(0, 7, 12))
        limit = self.shape.cushion_mm - piece.appearance.radius_mm
        inside = (spot for spot in spots if max(abs(spot.real), abs(spot.imag)) < limit)
        safe = (spot for spot in inside if min(abs(spot - p) for p in POCKETS) > self.shape.pocket_radius_mm + 6)
        return next(spot for spot in safe if self.is_free(spot, piece.appearance.radius_mm, piece))

    def frame_spot(self, seat: Seat) -> complex:
        across = self.shape.cushion_mm + max(self.shape.frame_width_mm / 2, 20)
        return complex(self.rng.uniform(-250, 250), across) * SEAT_TURN[seat]

    def wait(self, least_s: float, most_s: float) -> None:
        self.now_s += self.rng.uniform(least_s, most_s) / self.pace

    def _travel_s(self, distance_mm: float) -> float:
        return float((0.2 + distance_mm / self.rng.uniform(1100, 1700)) / self.pace**0.25)

    def reach(self, arm: Arm, to: complex) -> None:
        start_s = self.now_s
        self.now_s += self._travel_s(abs(to - arm.at(start_s).at))
        arm.glide(start_s, self.now_s, to)

    def withdraw(self, arm: Arm, after_s: float = 0.0) -> None:
        """Take an arm back to its place. The game's clock does not wait for this."""
        start_s = self.now_s + after_s
        arm.glide(start_s, start_s + self._travel_s(abs(arm.home - arm.at(start_s).at)), arm.home)

    def carry(
        self, arm: Arm, piece: MovingPiece, to: complex, place: str = "bed", grip_mm: float | None = None
    ) -> None:
        """Fetch a piece from wherever it is. The hand stays on it; `grip_mm` is from its centre to the fingertip."""
        grip_mm = piece.appearance.radius_mm * self.rng.uniform(0, 0.9) if grip_mm is None else grip_mm
        start = arm.home if piece.place == "away" else piece.at(self.now_s + 0.3).at
        self.reach(arm, arm.behind(start, grip_mm))
        if piece.place == "pocket":
            self.beams.append((self.now_s - 0.05, min(range(4), key=lambda i: abs(POCKETS[i] - start)), 0.3))
        self.wait(0.05, 0.2)
        start_s = self.now_s
        self.reach(arm, arm.behind(to, grip_mm))
        piece.keyframes = [
            *(key for key in piece.keyframes if key.time_s < start_s),
            Keyframe(start_s - 1e-3, *piece.at(start_s)[1:]),
        ]
        piece.keyframes.append(Keyframe(start_s, start, 12))
        piece.glide(start_s + 1e-3, self.now_s, to, 12)
        lift = {"bed": 0, "frame": self.shape.frame_height_mm, "away": OUT_OF_SIGHT}[place]
        self.now_s += 0.05
        piece.keyframes.append(Keyframe(self.now_s, to, lift))
        piece.place = place
        piece.touched_s.append(start_s)

    def slide(self, arm: Arm, piece: MovingPiece, to: complex, seconds: float) -> None:
        """Push a piece that the hand is already on."""
        arm.glide(self.now_s, self.now_s + seconds, arm.last.at + to - piece.last.at)
        piece.glide(self.now_s, self.now_s + seconds, to)
        piece.touched_s.append(self.now_s)
        self.now_s += seconds

    def knock(self, arm: Arm, coin: MovingPiece) -> None:
        """Run a hand into a coin on its way in, so that the coin slides on by itself."""
        way = -(arm.behind(coin.last.at, 1) - coin.last.at) * rect(1, self.rng.uniform(-0.6, 0.6))
        others = [p for p in self.pieces if p.place == "bed" and p is not coin]
        discs = [Disc(p.last.at, p.appearance.radius_mm, COIN_G) for p in (coin, *others)]
        discs[0].velocity = way * self.rng.uniform(200, 450)
        outcome = play_out(self.bed, discs, Quirks())
        if not outcome.dropped:
            self.reach(arm, arm.behind(coin.last.at, coin.appearance.radius_mm))
            self.note("coin knocked")
            self.run([coin, *others], outcome)
            self.withdraw(arm, 0.1)
            self.now_s += outcome.rest_s + 0.3

    def nudge_rosette(self, arm: Arm) -> None:
        """Turn and shift the whole rosette under the fingers."""
        spin, move = rect(1, self.rng.uniform(0.15, 0.5)), complex(*self.rng.uniform(-5, 5, 2))
        self.reach(arm, arm.behind(0j, 30))
        arm.glide(self.now_s, self.now_s + 0.6, arm.last.at * spin + move)
        for coin in self.on_bed():
            coin.glide(self.now_s, self.now_s + 0.6, coin.last.at * spin + move)
            coin.touched_s.append(self.now_s)
        self.now_s += 0.7

    def discs(self, striker: MovingPiece, at: complex, velocity: complex) -> list[Disc]:
        coins = [Disc(coin.last.at, coin.appearance.radius_mm, COIN_G) for coin in self.on_bed()]
        return [Disc(at, striker.appearance.radius_mm, STRIKER_G, velocity), *coins]

    def strike(self, striker: MovingPiece, outcome: PhysicsOutcome, roller: int | None) -> None:
        """Put a stroke that starts now on the timeline."""
        self.run([striker, *self.on_bed()], outcome, roller)

    def run(self, pieces: list[MovingPiece], outcome: PhysicsOutcome, roller: int | None = None) -> None:
        """Put on the timeline what these pieces do from now, one for each of the outcome's discs."""
        for index, (piece, disc) in enumerate(zip(pieces, outcome.discs, strict=True)):
            if not disc.path:
                continue
            piece.touched_s.append(self.now_s + disc.path[0][0])
            for time_s, at in disc.path:
                # Not at its first keyframe, or it would rise all the while that it lay there.
                flying = disc.left_by == "jump" and time_s >= disc.left_s - 0.01 and time_s > disc.path[0][0]
                piece.keyframes.append(Keyframe(self.now_s + time_s, at, 30 if flying else 0, index == roller))
            if disc.left_by == "jump":
                piece.place = "away"
                piece.keyframes.append(Keyframe(piece.last.time_s + 1e-3, disc.at, OUT_OF_SIGHT))
            elif disc.left_by == "pocket":
                self._sink(piece, disc)

    def _sink(self, piece: MovingPiece, disc: Disc) -> None:
        piece.place, time_s = "pocket", self.now_s + disc.left_s
        self.beams.append((time_s + 0.04, disc.pocket, piece.appearance.radius_mm / 800))
        resting = POCKETS[disc.pocket] + complex(*self.rng.normal(0, 2.5, 2))
        depth_mm = 60 if self._deep_pockets else pick(self.rng, [10, 16, 24])
        piece.keyframes += [
            Keyframe(time_s + 1e-4, disc.at),
            Keyframe(time_s + float(np.sqrt(depth_mm / 4900)), resting, -depth_mm),
        ]
        if self._deep_pockets:
            piece.keyframes.append(Keyframe(piece.last.time_s + 1e-3, resting, OUT_OF_SIGHT))

    def off_bed(self, kind: Kind) -> MovingPiece:
        return [coin for coin in self.coins if coin.place != "bed" and coin.appearance.kind is kind][-1]
