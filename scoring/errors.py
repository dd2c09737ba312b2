"""What can go wrong while scoring. Each error's text is a sentence for the user."""

from collections.abc import Iterable
from difflib import get_close_matches

QUOTED_CHARACTERS = 40


class ScoringError(Exception):
    """An error for bad input of any kind. Nothing was changed."""


class NotationError(ScoringError):
    """A typed game or stroke cannot be understood."""


class ImpossiblePlayError(ScoringError):
    """A play was understood, but cannot happen in this position."""


class RulesError(ScoringError):
    """A rule set or a house rule is unknown, or has an impossible value."""


class LogError(ScoringError):
    """A change to the match log makes no sense, such as an undo with nothing to undo."""


class MovedOnError(LogError):
    """A change was meant for a moment that has passed: somebody else, or the camera, got there first."""


class StoreError(ScoringError):
    """The match store cannot be read or written."""


def quoted(value: object) -> str:
    """A user's text, short and safe to print."""
    text = str(value)
    return repr(text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "...")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The cure for a misspelling: the nearest known word, or all of them if none is near."""
    choices = list(known)
    nearest = get_close_matches(word[:QUOTED_CHARACTERS].lower(), choices, n=1, cutoff=0.5)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Use one of: {', '.join(choices)}."
