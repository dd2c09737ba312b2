"""What a list of players holds once it is read, and its limits."""

from typing import NamedTuple

from carromcam.scoring.club.players.roster import Player
from carromcam.scoring.errors import ScoringError

MAX_LIST_BYTES = 2_000_000
MAX_LISTED = 5000


class ListError(ScoringError):
    """A list of players cannot be read."""


class Entry(NamedTuple):
    """A player or a pair, whose ids are not yet known. With no rating, the club's ladder gives one."""

    players: tuple[Player, ...]
    rating: float | None = None


class PlayerList(NamedTuple):
    """The entries of one list. `notes` are sentences on whatever was left out or needs a look."""

    title: str
    entries: list[Entry]
    notes: list[str]
