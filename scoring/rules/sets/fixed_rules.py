"""What one rule set does differently from the others, beyond its settings."""

from collections.abc import Callable
from dataclasses import dataclass

from carromcam.scoring.rules.ruling import Place
from carromcam.scoring.rules.shot import Ending, Shot, Verdict


@dataclass(frozen=True, slots=True)
class FixedRules:
    """What differs between the rule sets, besides their settings. Its functions may read any house rule."""

    ending: Callable[[Shot], Ending | None]  # Asked when a colour has no coin left.
    penalty: Callable[[Shot], Verdict]  # Asked for a pocketed striker or a foul.
    queen_exception: Callable[[Shot], Verdict | None] = lambda _: None  # Asked first when she drops cleanly.
    break_tries: int = 3  # With 0, the first stroke is like any other.
    base_lines_to_clear: int = 2  # A striker that clears fewer, and moves no coin, is short.
    break_penalties_owed: bool = True
    breaker_has_white: bool = True
    board_is_a_game: bool = False
    board_points_capped: bool = False
    changes_sides: bool = False
    tosses_for_extra_board: bool = False
    opponent_places_dues: bool = True
    dues_go: Place = Place.CIRCLE
