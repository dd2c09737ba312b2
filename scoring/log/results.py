"""A match's result, as the history lists it. It needs no table and no store."""

from typing import Any, NamedTuple

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import ConcedeGame, ConcedeMatch, PaperEntry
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
    `other_version` is a second log of a match, which a hall keeps beside the one that counts. A `superseded` one
    is a tournament's, which has another in its place.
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
    superseded: bool = False
    on_paper: bool = False  # A whole board or game of it was entered by hand.
    game_scores: tuple[PerSide, ...] = ()
    player_ids: tuple[str, ...] = ()
    friendly: bool = False
    table: str = ""
    ticket: str = ""
    conceded: bool = False

    @classmethod
    def of(cls, match: MatchLog, *, other_version: bool = False) -> "Result":
        # The events first: that waits for a change that is already in the store to reach the sheet.
        return cls._of(match, match.events[0].wall_s, match.sheet, other_version)

    @classmethod
    def as_logged(cls, match: MatchLog, *, other_version: bool = False) -> "Result":
        """As `of`, with the names as they were typed."""
        return cls._of(match, match.events[0].wall_s, match.logged_sheet, other_version)

    @classmethod
    def _of(cls, match: MatchLog, started_s: float, sheet: Sheet, other_version: bool) -> "Result":
        state, several_games = sheet.state, sheet.state.rules.games_per_match > 1
        winner = winner_of(state)
        return cls(
            match.id,
            started_s,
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
            on_paper=any(isinstance(row.play, PaperEntry) for row in sheet.rows),
            game_scores=state.game_scores,
            player_ids=sheet.set_up.player_ids,
            friendly=sheet.set_up.friendly,
            table=sheet.set_up.table,
            ticket=sheet.set_up.ticket,
            conceded=ended_by_concession(sheet),
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Result":
        return cls(**fields)._replace(
            players=tuple(fields["players"]),
            player_ids=tuple(fields["player_ids"]),
            score=PerSide(**fields["score"]),
            game_scores=tuple(PerSide(*score) for score in fields["game_scores"]),
        )

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"score": self.score._asdict()}

    @property
    def counts(self) -> bool:
        return not (self.removed or self.other_version or self.superseded)

    @property
    def was_played(self) -> bool:
        return bool(self.strokes or self.on_paper)

    @property
    def rated(self) -> bool:
        """Whether it goes on the ladder: it counts, is no friendly, and was played to a result by named players."""
        named = self.players and all(self.players) and len(set(self.players)) == len(self.players)
        return bool(self.counts and self.winner and self.was_played and named and not self.friendly)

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


def ended_by_concession(sheet: Sheet) -> bool:
    return bool(sheet.state.winner) and isinstance(sheet.rows[-1].play, ConcedeGame | ConcedeMatch)
