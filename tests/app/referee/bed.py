"""A bed with no pictures: it gives the episodes that a camera would, as plain or as unsure as a test asks."""

from dataclasses import replace
from itertools import count

import numpy as np

from carromcam.referee.decoder import LatestBed
from carromcam.referee.referee import Referee
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import CLUB
from carromcam.scoring.terms import Kind, Seat
from carromcam.vision.board.layout import BaseLine
from carromcam.vision.evidence.episode import Episode, Flick, RestState

KINDS = list(Kind)
SURE = 0.998
LINE = BaseLine(251, 16, 219)


class Bed:
    """A coin is its kind, its place and the chance that the camera gives it. With a chance of 0 it is unseen."""

    def __init__(self, white=9, black=9, queen=1, *, racked=True):
        self.time_s, self.lost_s = 0.0, -np.inf
        self._numbers, self._keys, self._rng = count(1), count(), np.random.default_rng(0)
        self.lay(white, black, queen, racked=racked)

    def lay(self, white=9, black=9, queen=1, *, racked=True):
        """Every coin is picked up, and these are put down."""
        self.coins, self.racked = {}, racked
        return self.put(*["white"] * white, *["black"] * black, *["queen"] * queen)

    def put(self, *kinds, chance=SURE, at_mm=None):
        for kind in kinds:
            anywhere_mm = self._rng.uniform(-3000, 3000, 2)
            self.coins[next(self._keys), 0.0] = Kind(kind), anywhere_mm if at_mm is None else np.array(at_mm), chance
        return self

    def take(self, *kinds):
        for kind in kinds:
            del self.coins[next(key for key, coin in reversed(self.coins.items()) if coin[0] == kind)]
        return self

    def shuffle(self, number):
        """So many coins change places."""
        for key in list(self.coins)[:number]:
            kind, _, chance = self.coins.pop(key)
            self.put(kind, chance=chance)
        return self

    def lose_picture(self):
        self.time_s += 30
        self.lost_s = self.time_s
        return self

    def view(self, unseen=(0.005,) * 4, striker=0.0):
        self.time_s += 2
        coins = {key: coin for key, coin in self.coins.items() if coin[2]}
        coins |= {(next(self._keys), 0.0): (Kind.STRIKER, np.zeros(2), striker)} if striker else {}
        chances = [[chance if kind is each else 3e-4 for each in KINDS] for kind, _, chance in coins.values()]
        at_mm = np.reshape([at for _, at, _ in coins.values()], (-1, 2))
        hidden, racked = np.zeros(len(coins), bool), 0.995 if self.racked else 0.0005
        return RestState(
            self.time_s, tuple(coins), at_mm, np.reshape(chances, (-1, 4)), hidden, np.array(unseen), racked
        )

    def now(self, *, final=False):
        return LatestBed(self.view(), self.lost_s, final)

    def stroke(self, seat="bottom", *gone, chance=0.999, contact=SURE, drops=None, jumps=None, moved=2, **changes):
        """`gone` leave the bed. The movement shows them dropping, unless `drops` or `jumps` give a chance for a kind.

        `lost` is a coin that moves to where it cannot be seen, and `unseen` the chance that the camera gives that.
        """
        before, flick = self.view(), Flick(Seat(seat), chance, (0, 250), LINE, changes.pop("lines_left", 2))
        self.take(*(kind for kind in gone if kind != "striker"))
        if contact > 0.5:
            self.shuffle(len(self.coins) if self.racked and moved else moved)
            self.racked &= not moved
        if lost := changes.pop("lost", None):
            self.take(lost).put(lost, chance=0)
        unseen = [changes.get("unseen", {}).get(kind, 0.005) for kind in KINDS]
        after = self.view(unseen, 0 if "striker" in gone or changes.pop("caught", False) else SURE)
        drops = dict.fromkeys(gone, SURE) if drops is None and jumps is None else drops or {}
        dropped = np.full((4, 4), 3e-4)
        dropped[0] = [drops.get(kind, 3e-4) for kind in KINDS]
        times_s = np.tile([before.time_s + 0.1 * (gone.index(it) if it in gone else 9) for it in KINDS], (4, 1))
        jumped = np.array([(jumps or {}).get(kind, 3e-4) for kind in KINDS])
        episode = Episode(
            next(self._numbers), before.time_s, after.time_s, (flick,), contact, before, after, dropped, times_s, jumped
        )
        changes.pop("unseen", None)
        return replace(episode, lost_s=self.lost_s, **changes)


class Table(Bed):
    """A bed with a referee."""

    def __init__(self, *coins, rules=CLUB, doubles=False, racked=True, referee=None):
        super().__init__(*coins, racked=racked)
        self.referee = referee or Referee(SetUp(rules, doubles))

    def play(self, *stroke, **changes):
        self.referee.add_episode(self.stroke(*stroke, **changes))
        return self

    def misses(self, seats):
        for seat in seats.split():
            self.play(seat)
        return self

    def look(self, *, final=False):
        self.referee.add_bed(self.now(final=final))
        return self

    @property
    def match(self):
        return self.referee.match

    @property
    def rows(self):
        return self.match.sheet.rows

    @property
    def plays(self):
        return [type(row.play) for row in self.rows]

    @property
    def pocketed(self):
        return [" ".join(row.play.pocketed) for row in self.match.sheet.stroke_rows]

    @property
    def marked(self):
        return [number for number, row in enumerate(self.match.sheet.stroke_rows) if row.doubtful]
