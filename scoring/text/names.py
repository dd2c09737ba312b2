"""Players' names: as they are typed, kept, compared and said."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from carromcam.scoring.errors import LogError, quoted
from carromcam.scoring.log.events import SetUp
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.rules.state import side_of
from carromcam.scoring.terms import Side
from carromcam.scoring.text.short_names import shortened

MAX_NAME_CHARACTERS = 100
_MAX_TYPED_CHARACTERS = 10 * MAX_NAME_CHARACTERS  # Normalising a run of accents takes the square of its length.
_JOINERS = "\u200c\u200d"  # The only invisible marks that are kept: Persian, Sinhala and emoji need them.
_STACKED_MARKS = 4  # No script piles more on one letter.


def clean_name(typed: str) -> str:
    """The name with single spaces, and with nothing that could turn or overwrite the text around it."""
    if len(typed) > _MAX_TYPED_CHARACTERS or len(name := _visible(typed)) > MAX_NAME_CHARACTERS:
        raise LogError(f"The name {quoted(typed)} is too long: use at most {MAX_NAME_CHARACTERS} characters.")
    return name if name.strip(_JOINERS + " ") else ""


def clean_players(typed: Sequence[str], doubles: bool) -> tuple[str, ...]:
    """Names in the order of the turn, as `SetUp` keeps them. An empty one is a player who gave none."""
    players, wanted = tuple(map(clean_name, typed)), 4 if doubles else 2
    if not any(players):
        return ()
    if len(players) != wanted:
        raise LogError(f"{'Doubles' if doubles else 'Singles'} takes {wanted} names, not {len(players)}.")
    keys = [name_key(name) for name in players]
    if twice := next((name for name in players if name and keys.count(name_key(name)) > 1), None):
        raise LogError(f"Two players are called {quoted(twice)}. Add an initial to one, to tell them apart.")
    return players


def name_key(name: str) -> str:
    """The form in which names are compared. Two names with one key are one player."""
    return re.sub(f"[{_JOINERS}]", "", unicodedata.normalize("NFKC", name[:_MAX_TYPED_CHARACTERS]).casefold())


@lru_cache(maxsize=50_000)
def id_from_name(name: str, namesakes: int = 0) -> str:
    """The id of a player who first played under this name, after so many others had. Stored logs rely on it."""
    return hashlib.sha256(f"{namesakes} {name_key(name)}".encode(errors="replace")).hexdigest()[:32]


class Names(NamedTuple):
    """What to call the players and sides of a match. With no names they are A and B.

    `whole` is for what is kept or printed, where no name is cut short.
    """

    players: tuple[str, ...] = ()
    whole: bool = False
    doubles: bool = False

    @classmethod
    def of(cls, set_up: SetUp, *, whole: bool = False) -> "Names":
        return cls(set_up.players, whole, set_up.doubles)

    def partners(self, side: Side) -> list[str]:
        return [name for number, name in enumerate(self.players) if name and side_of(number) is side]

    def side(self, side: Side) -> str:
        return " & ".join(map(self._said, self.partners(side))) or side.value

    def player(self, number: int) -> str:
        """What to call a player. In doubles, partners with no names are A1 and A2."""
        is_named = self.players[number : number + 1] not in {(), ("",)}
        return self._said(self.given(number)) + (str(number // 2 + 1) if self.doubles and not is_named else "")

    def given(self, number: int) -> str:
        """A player's name exactly as it was entered, for a cell or a field of its own."""
        return (self.players[number] if number < len(self.players) else "") or side_of(number).value

    def side_does(self, side: Side, verb: str) -> str:
        """A side and a verb that agrees with it: "A wins", or for two named partners "... win"."""
        return f"{self.side(side)} {verb}{'' if len(self.partners(side)) > 1 else 's'}"

    def _said(self, name: str) -> str:
        said = name if self.whole else shortened(name, self.players)
        right_to_left = any(unicodedata.bidirectional(character) in {"R", "AL"} for character in said)
        return f"\u2068{said}\u2069" if right_to_left else said  # Isolated, or it would drag the next number along.


def shooter(row: Row) -> int:
    """The number of the player who played this stroke."""
    state = row.before
    seated = state.player_at(row.play.seat) if isinstance(row.play, Stroke) and row.play.seat else None
    return state.board.player if seated is None else seated


def _visible(typed: str) -> str:
    kept, marks = [], 0
    for character in unicodedata.normalize("NFC", " ".join(typed.split())):
        category = unicodedata.category(character)
        marks = marks + 1 if category in {"Mn", "Me"} else 0
        if marks <= _STACKED_MARKS and (category not in {"Cc", "Cf", "Cs"} or character in _JOINERS):
            kept.append(character)
    return " ".join("".join(kept).split())
