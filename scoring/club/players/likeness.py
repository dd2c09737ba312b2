"""Finds the players whose names are like what is being typed, so that one person does not become two."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nlargest

from carromcam.scoring.text.names import name_key

LEAST_LIKENESS = 0.75  # One wrong letter in four.


def like(typed: str, names: Iterable[str], most: int) -> list[str]:
    """The names most like this one, best first. It may be only begun, misspelt, or have its words in another order."""
    words = _words(typed)
    scored = ((_likeness(words, _words(name)), name) for name in names) if words else ()
    return [name for score, name in nlargest(most, scored, key=lambda pair: pair[0]) if score >= LEAST_LIKENESS]


def _likeness(typed: tuple[str, ...], known: tuple[str, ...]) -> float:
    if sorted(typed) == sorted(known):
        return 3.0
    if _each_begins_a_word(typed, known):
        return 2.0 + known[0].startswith(typed[0]) / 2
    if len(known) > 1 and _each_begins_a_word(known, typed):  # The roster has only an initial.
        return 1.5
    whole = "".join(typed)
    others = {"".join(known), "".join(reversed(known)), *(known if len(typed) == 1 else ())}
    matchers = (SequenceMatcher(None, whole, other) for other in others)
    return max((it.ratio() for it in matchers if it.quick_ratio() >= LEAST_LIKENESS), default=0.0)


def _each_begins_a_word(beginnings: tuple[str, ...], words: tuple[str, ...]) -> bool:
    left = list(words)
    for beginning in sorted(beginnings, key=len, reverse=True):
        if (word := next((it for it in left if it.startswith(beginning)), None)) is None:
            return False
        left.remove(word)
    return True


@lru_cache(maxsize=50_000)
def _words(name: str) -> tuple[str, ...]:
    """The name's words, without case, punctuation or the accents of Latin letters."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(name)))
    return tuple(re.sub(r"[-.,'\u2019]", " ", bare).split())
