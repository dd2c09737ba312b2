"""Seeded tournaments with late entries, withdrawals, walkovers and draws, played through the engine alone."""

import datetime
from dataclasses import replace
from random import Random

from carromcam.scoring.club import tournament as t
from carromcam.scoring.rules.settings import CLUB, ICF

TABLES = ("One", "Two", "Three")


class Played:
    """A tournament, its log, and the outcomes of its matches."""

    def __init__(self, seed, entrants, **plan):
        self.rng, self.outcomes, self.log, self.now = Random(seed), {}, [], t.fold([])
        rules = plan.pop("rules", replace(CLUB, draw_when_level=True))
        self.do(t.create(t.Plan(f"Night {seed}", datetime.date(2027, 1, 8), rules, **plan)))
        for _ in range(entrants):
            self.enter()

    def do(self, changes):
        self.log += changes
        self.now = self.now.after(changes)

    def enter(self):
        number = len(self.now.entrants) + 1
        names = [f"Player {number}{letter}" for letter in "ab"[: 1 + self.now.plan.doubles]]
        entrant = t.Entrant(f"e{number}", tuple(t.EnteredPlayer(name, name) for name in names), 2000 - number)
        self.do(t.enter(self.now, [entrant], checked_in=True))

    def pair(self):
        self.do(t.pair_next_round(self.now, self.outcomes, self.rng))
        self.do(t.start_round(self.now))
        return self.now.rounds[-1]

    def send(self, tables=TABLES):
        sittings = t.next_sittings(self.now, self.outcomes, tables)
        self.do([t.Sent(fixture.id, table, f"{fixture.id}/{len(self.log)}") for fixture, table in sittings])
        return t.on_tables(self.now, self.outcomes)

    def end(self, sent, score=None):
        rng, fixture = self.rng, self.now.fixtures[sent.fixture_id]
        games = [score or tuple(rng.sample(range(0, 31, 5), 2))]
        if self.now.plan.rules.games_per_match > 1:
            games = rng.choice(([(25, 3), (20, 9)], [(3, 25), (25, 0), (8, 14)], [(1, 25), (0, 9)]))
        elif not score and self.now.rules_of(fixture).draw_when_level and rng.random() < 0.2:
            games = [(rng.choice((0, 10)),) * 2]
        one, two = games[-1]
        self.outcomes[sent.ticket] = t.MatchOutcome(tuple(games), None if one == two else 1 if one > two else 2)

    def play_round(self, mishaps=False):
        for fixture in self.pair().fixtures:
            if mishaps and fixture.two and self.rng.random() < 0.06:
                winners = (1, 2) if self.now.rounds[-1].is_knock_out else (1, 2, None)
                self.do(t.give_walkover(self.now, fixture.id, self.rng.choice(winners)))
        while playing := self.send():
            self.end(self.rng.choice(playing))

    def play(self, mishaps=True):
        while t.next_round_title(self.now, self.outcomes):
            self.play_round(mishaps)
            if mishaps and len(self.now.present) > 6 and self.rng.random() < 0.2:
                self.do(t.withdraw(self.now, self.outcomes, self.rng.choice(self.now.present).id))
            is_early = len(self.now.rounds) < self.now.league_length and self.now.plan.system == "swiss"
            if mishaps and is_early and self.rng.random() < 0.15:
                self.enter()
        self.do(t.finish(self.now, self.outcomes))
        return self


def seeded(seed):
    """Even seeds are Swiss, and odd ones are groups."""
    rng = Random(seed)
    entrants = rng.randint(7, 19)
    plan = {"doubles": rng.random() < 0.25, "knock_out_size": rng.choice((None, 4, 6))}
    plan |= {"rules": ICF} if rng.random() < 0.15 else {}
    if seed % 2:
        return Played(seed, entrants, system="round_robin", groups=rng.randint(1, 3), **plan).play()
    return Played(seed, entrants, swiss_rounds=rng.randint(3, 5), **plan).play()
