"""Made-up games with the times and places that a camera leaves in a log."""

import random
from typing import NamedTuple

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.terms import Kind, Seat, Source


class Shot(NamedTuple):
    """One stroke of a made-up game, and where the pieces lay before it."""

    time_s: float
    pocketed: tuple[Kind, ...]
    striker: complex
    coins: list[complex]


def game(seed, boards=1, rules=CLUB):
    """Every game opens on the same rosette, with the striker in the same place."""
    rng, match, shots, time_s = random.Random(seed), MatchLog.start(rules), [], 3.0
    while len((state := match.state).boards) < boards:
        board, side = state.board, 1 if state.board.turn == "A" else -1
        pocketed = (board.colour_of(board.turn),) if rng.random() < 0.45 else ()
        if pocketed and board.down_of(board.turn) == 3 and board.queen == "on_board":
            pocketed = (Kind.QUEEN,)
        if board.begun:
            count, along = board.white + board.black, rng.uniform(-219, 219)
            coins = [complex(rng.uniform(-330, 330), rng.uniform(-330, 330)) for _ in range(count)]
        else:
            coins, along = [radius * 1j ** (step / 1.5) for radius in (32, 64) for step in range(6)], 0
        time_s += rng.uniform(4, 12)
        shots.append(Shot(time_s, pocketed, side * complex(along, 251), coins))
        match.record(Stroke(pocketed))
    return shots


def filmed(shots, start_match=MatchLog.start, *, seed=0, place=lambda mm: mm, rules=CLUB, players=()):
    """As one camera saw them: with its own clock, its own errors, and a coin hidden now and then."""
    rng, match = random.Random(seed), start_match(rules, players=players, source=Source.CAMERA)
    clock_s = rng.uniform(0, 100) - shots[0].time_s

    def seen(mm):
        return [round(place(mm).real + rng.gauss(0, 3), 1), round(place(mm).imag + rng.gauss(0, 3), 1)]

    for shot in shots:
        flick_s = round(clock_s + shot.time_s + rng.uniform(-0.05, 0.05), 3)
        pieces = [["white", *seen(coin)] for coin in shot.coins if rng.random() > 0.03]
        evidence = {"rest": flick_s + 1, "from": seen(shot.striker), "pieces": pieces}
        stroke = Stroke(shot.pocketed, seat=Seat.BOTTOM if shot.striker.imag > 0 else Seat.TOP)
        match.record(stroke, source=Source.CAMERA, video_s=flick_s, evidence=evidence)
    return match


def typed(shots, start_match=MatchLog.start):
    match = start_match()
    for shot in shots:
        match.record(Stroke(shot.pocketed))
    return match
