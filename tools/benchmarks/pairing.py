"""How long the pairing of a Swiss round takes: `python -m tools.benchmarks.pairing`."""

import datetime
import time
from random import Random

from carromcam.scoring.club import tournament as commands
from carromcam.scoring.club.tournament import CardEntered, EnteredPlayer, Entrant, MatchOutcome, Plan
from carromcam.scoring.rules.settings import CLUB
from tools.tables import Table

ROUNDS = 9


def slowest_round_s(entrants: int) -> float:
    rng, outcomes = Random(entrants), dict[str, MatchOutcome]()
    now = commands.fold(commands.create(Plan("Benchmark", datetime.date(2027, 1, 1), CLUB, swiss_rounds=ROUNDS)))
    field = [Entrant(name, (EnteredPlayer(name, name),)) for name in map(str, range(entrants))]
    now, times_s = now.after(commands.enter(now, field, checked_in=True)), []
    for _ in range(ROUNDS):
        started_s = time.perf_counter()
        now = now.after(commands.pair_next_round(now, outcomes, rng))
        times_s.append(time.perf_counter() - started_s)
        now = now.after(commands.start_round(now))
        for fixture in now.rounds[-1].fixtures:
            one, two = rng.sample(range(26), 2)
            outcomes[fixture.id] = MatchOutcome(((one, two),), 1 if one > two else 2)
        now = now.after(CardEntered(it.id, it.id) for it in now.rounds[-1].fixtures)
    return max(times_s)


if __name__ == "__main__":
    figures = Table("Players", f"The slowest of {ROUNDS} rounds")
    for players in (256, 64, 128, 512):  # The first also loads the matching library.
        figures.add(players, f"{slowest_round_s(players):.2f} s")
