"""Shortens a long name for a sentence: by whole words where it can, and never so that two players look alike."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

SAID_LETTERS = 24
_VIRAMA = 9  # The combining class of the mark that joins two consonants in India's scripts.


@lru_cache(maxsize=1024)
def shortened(name: str, players: tuple[str, ...]) -> str:
    """A name as it is said among these players."""
    short = _shortened(name, players)
    return name if any(other != name and _shortened(other, players) == short for other in players) else short


def _shortened(name: str, players: Sequence[str]) -> str:
    if _width(name) <= SAID_LETTERS:
        return name
    words, others = name.split(), [other.split() for other in players if other != name]
    kept = {0, *(at for other in others if (at := _alike(words, other)) < len(words))}
    for at in (len(words) - 1, *range(len(words))):
        if _width(_joined(words, kept | {at})) <= SAID_LETTERS:
            kept.add(at)
        elif at < len(words) - 1:
            break
    for at in kept if len(_letters(_joined(words, kept))) > SAID_LETTERS + 2 else ():
        words[at] = _cut(words[at], [other[at] for other in others if other[at:]], SAID_LETTERS // len(kept))
    return _joined(words, kept).replace("… …", "…")


def _width(text: str) -> int:
    """How many of its characters take room in a line. Many vowel signs of India's scripts are as wide as a letter."""
    return sum(unicodedata.category(character) not in {"Mn", "Me", "Cf"} for character in text)


def _alike(one: Sequence[str], other: Sequence[str]) -> int:
    """How many words or letters the two begin with alike."""
    return next((at for at, it in enumerate(one) if list(other[at : at + 1]) != [it]), len(one))


def _joined(words: Sequence[str], kept: set[int]) -> str:
    return " ".join(word if at in kept else "…" for at, word in enumerate(words) if at in kept or at - 1 in kept)


def _cut(word: str, others: Sequence[str], most: int) -> str:
    """The start of a word that is too long by itself, and the part in which it differs from the others."""
    letters = _letters(word)
    if len(letters) <= most:
        return word
    alike = max((_alike(letters, _letters(other)) for other in others if other != word), default=0)
    if alike < most - 2:
        return "".join(letters[: most - 1]) + "…"
    half = most // 2 - 1
    start = min(alike - half // 2, len(letters) - half)
    return "".join([*letters[:half], "…", *letters[start : start + half], "…" * (start + half < len(letters))])


def _letters(text: str) -> list[str]:
    """Each letter with its marks, and with any consonant that it is joined to."""
    letters: list[str] = []
    for character in text:
        is_joined = letters and (unicodedata.combining(letters[-1][-1]) == _VIRAMA or letters[-1][-1] == "\u200d")
        if letters and character != " " and (is_joined or unicodedata.category(character) in {"Mn", "Mc", "Me", "Cf"}):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
