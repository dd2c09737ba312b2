"""What a manager decides before a tournament: its plan and its entrants, and the limits on both."""

import datetime
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Literal

from carromcam.scoring.errors import ScoringError
from carromcam.scoring.log.results import is_open_ended
from carromcam.scoring.rules.progress import opening
from carromcam.scoring.rules.settings import Rules
from carromcam.scoring.text.names import clean_name

MAX_ENTRANTS = 512
MAX_SWISS_ROUNDS = 30
MAX_GROUPS = len(ascii_uppercase)
MAX_GROUP_SIZE = 32
MAX_COUNTDOWN_MINUTES = 600
MAX_TABLES = MAX_ENTRANTS // 2

System = Literal["swiss", "round_robin", "knock_out"]
Seeding = Literal["random", "rating"]


class TournamentError(ScoringError):
    """A change to a tournament is not possible as things stand."""


@dataclass(frozen=True, slots=True)
class Plan:
    """How a tournament is to be played.

    `groups` is read only for a round-robin, and `swiss_rounds` only for a Swiss. Either may be followed by a knock-out
    of the best `knock_out_size` entrants; None is no knock-out. Empty `tables` means all of the club's. A
    tournament `on_paper` uses none.
    """

    name: str
    date: datetime.date
    rules: Rules
    doubles: bool = False
    system: System = "swiss"
    groups: int = 1
    swiss_rounds: int = 5
    knock_out_size: int | None = None
    seeding: Seeding = "random"
    countdown_minutes: int = 45
    warning_minutes: int = 5
    tables: tuple[str, ...] = ()
    on_paper: bool = False

    def uses(self, table: str) -> bool:
        return not self.on_paper and (not self.tables or table in self.tables)

    @property
    def has_knock_out(self) -> bool:
        return self.system == "knock_out" or self.knock_out_size is not None


@dataclass(frozen=True, slots=True)
class EnteredPlayer:
    """A player's id in the roster, and their name when they were entered."""

    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Entrant:
    """A player, or a pair of partners, in a tournament. With no rating they are seeded after all who have one."""

    id: str
    players: tuple[EnteredPlayer, ...]
    rating: float | None = None

    @property
    def name(self) -> str:
        return " & ".join(player.name for player in self.players)


def group_title(group: int) -> str:
    """The name of a group, which is numbered from 0."""
    return f"Group {ascii_uppercase[group]}"


def checked_plan(plan: Plan) -> Plan:
    """The plan with its name tidied, if it can be played."""
    if not (name := clean_name(plan.name)):
        raise TournamentError("The tournament has no name: give it one.")
    if is_open_ended(opening(plan.rules, plan.doubles)):
        raise TournamentError(
            "A match under these rules never ends: give them a target, a board limit or a time limit."
        )
    size = None if plan.system == "knock_out" else plan.knock_out_size
    for what, number, lowest, highest in (
        ("The number of groups", plan.groups, 1, MAX_GROUPS),
        ("The number of Swiss rounds", plan.swiss_rounds, 1, MAX_SWISS_ROUNDS),
        ("The size of the knock-out", size, 2, MAX_ENTRANTS),
        ("The countdown's minutes", plan.countdown_minutes, 1, MAX_COUNTDOWN_MINUTES),
        ("The warning's minutes", plan.warning_minutes, 0, plan.countdown_minutes),
        ("The number of tables", len(plan.tables), 0, MAX_TABLES),
    ):
        if number is not None and not lowest <= number <= highest:
            raise TournamentError(f"{what} cannot be {number}: give from {lowest} to {highest}.")
    if plan.system == "round_robin" and size is not None and size < plan.groups:
        raise TournamentError(f"A knock-out of {size} has no room for {plan.groups} groups' winners: make it larger.")
    return replace(plan, name=name, knock_out_size=size, tables=tuple(dict.fromkeys(plan.tables)))
