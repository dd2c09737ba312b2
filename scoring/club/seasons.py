"""A club's seasons. Each has a ladder of its own, on which everybody starts level."""

import time
from bisect import bisect_right
from dataclasses import dataclass

from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.text.names import clean_name, name_key

MAX_SEASONS = 500


@dataclass(frozen=True)
class Season:
    """A season, which runs from `starts_s`, in Unix time, until the next one starts."""

    name: str
    starts_s: float


def season_at(seasons: tuple[Season, ...], at_s: float) -> Season | None:
    """The season that this time lies in. There is none before the first."""
    index = bisect_right(seasons, at_s, key=lambda season: season.starts_s)
    return seasons[index - 1] if index else None


def season_named(seasons: tuple[Season, ...], name: str) -> Season:
    if (found := next((it for it in seasons if name_key(it.name) == name_key(name)), None)) is None:
        raise LogError(f"There is no season {quoted(name)}: choose one of those listed.")
    return found


def with_season(seasons: tuple[Season, ...], typed: str, starts_s: float) -> tuple[Season, ...]:
    """The seasons with one more, in order."""
    if not (name := clean_name(typed)):
        raise LogError("Give the season a name, such as 'Winter'.")
    if starts_s > time.time():
        raise LogError("That day has not come yet: start the season on its first day, or later.")
    if clash := next((it for it in seasons if name_key(it.name) == name_key(name) or it.starts_s == starts_s), None):
        raise LogError(f"The season {quoted(clash.name)} has that name or that first day: choose another.")
    if len(seasons) >= MAX_SEASONS:
        raise LogError(f"A club has at most {MAX_SEASONS} seasons: delete an old one.")
    return tuple(sorted((*seasons, Season(name, starts_s)), key=lambda season: season.starts_s))
