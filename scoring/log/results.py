"""A match's result, as the history lists it. It needs no table and no store."""

from typing import Any, NamedTuple

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState, PerSide, Winner
from carromcam.scoring.terms import Side

# A match's place in the history. No two share one, and a table's matches are in the order of its log.
Order = tuple[float, ...]


class ListedMatch(NamedTuple):
    """A match as its store lists it. `position` is of its last change, and rises with every change to any match."""

    match_id: str
    position: int
    order: Order
    other_version: bool = False


class Result(NamedTuple):
    """A match as one line of the history.

    `score` is in games where the match has several, else in points. `winner` is None while it is unfinished. An
    `other_version` is a second log of a match, which a hall keeps beside the one that counts.
    """

    match_id: str
    started_s: float
    players: tuple[str, ...]
    doubles: bool
    rules: str
    rules_title: str
    score: PerSide
    in_games: bool
    winner: str | None
    strokes: int
    removed: bool = False
    other_version: bool = False

    @classmethod
    def of(cls, match: MatchLog, *, other_version: bool = False) -> "Result":
        # The events first: that waits for a change that is already in the store to reach the sheet.
        opening, sheet = match.events[0], match.sheet
        state, several_games = sheet.state, sheet.state.rules.games_per_match > 1
        winner = winner_of(state)
        return cls(
            match.id,
            opening.wall_s,
            sheet.set_up.players,
            state.doubles,
            state.rules.name,
            state.rules.title,
            final_score(state),
            several_games or FIXED_RULES[state.rules.name].board_is_a_game,
            winner and str(winner),
            len(sheet.stroke_rows),
            match.removed,
            other_version,
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Result":
        return cls(**fields)._replace(players=tuple(fields["players"]), score=PerSide(**fields["score"]))

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"score": self.score._asdict()}

    @property
    def counts(self) -> bool:
        return not (self.removed or self.other_version)

    @property
    def rated(self) -> bool:
        """Whether it goes on the ladder: it counts, and was played to a result by players who all gave their names."""
        return bool(self.counts and self.winner and self.strokes and self.players and all(self.players))

    def outcome(self, side: Side) -> str:
        return "drawn" if self.winner == "draw" else "won" if self.winner == side else "lost"


def winner_of(state: MatchState) -> Winner | None:
    """The winner as the history has it. In a match with no set end, that is the side with more games."""
    return state.winner or (state.score.leader if is_open_ended(state) and state.boards else None)


def final_score(state: MatchState) -> PerSide:
    """The score of the result: in games where the match has several, else in points."""
    return state.games if state.rules.games_per_match > 1 and not is_open_ended(state) else state.score


def is_open_ended(state: MatchState) -> bool:
    """Whether the match has no set end: each board is a game, and no target or limit stops it."""
    rules = state.rules
    has_an_end = rules.target_points or rules.board_limit or rules.time_limit_minutes
    return FIXED_RULES[rules.name].board_is_a_game and not has_an_end
