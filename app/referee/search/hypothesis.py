"""The values that the decoder searches over: hypotheses, and the transitions between them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from carromcam.referee.counts import CoinCount
from carromcam.referee.outcomes import Outcome
from carromcam.referee.priors import COINS_BACK_AFTER_PAPER
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.plays import Play, Stroke
from carromcam.scoring.rules.state import BoardState, MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Queen, Side
from carromcam.vision.evidence.episode import RestState

NEGLIGIBLE_WEIGHT = 1e-9  # Too little to win against any other explanation.


class Hypothesis(NamedTuple):
    """One way that the match may stand after a step: the score, and what the last stroke left on the bed.

    Explanations that end in equal hypotheses are merged, so it holds only what bears on later steps.
    """

    state: MatchState
    left_on_bed: CoinCount | None = None  # By the last stroke, before any went back. None if that was not seen.
    last_view: RestState | None = None  # The bed just after the last stroke.
    started: bool = True  # The match has a play.
    scattered: bool = False  # A flick broke up the rack, and is taken for no stroke.
    swept_soon: bool = False  # The coins were swept up soon after the last stroke, as when a board has ended.
    paper_left: CoinCount | None = None  # On the bed when a paper entry ended its board, until the next board begins.

    def lies_over_from_paper(self, seen: CoinCount) -> bool:
        """Whether these coins may be of the board that a paper entry ended. It stands for whatever is done to them."""
        return self.paper_left is not None and sum(seen) <= sum(self.paper_left) + COINS_BACK_AFTER_PAPER


class Explanation(NamedTuple):
    """What a step would enter in the log: any calls, and then perhaps a stroke. Empty means that nothing happened."""

    plays: tuple[Play, ...] = ()
    outcome: Outcome | None = None  # Of the stroke.
    closing: tuple[Play, ...] | None = None  # Only if it begins a new match: the calls that end the one before.

    @property
    def stroke(self) -> Stroke | None:
        return self.plays[-1] if self.plays and isinstance(self.plays[-1], Stroke) else None


Transition = tuple[Hypothesis, float, Explanation]  # Where it leads, its weight, and what it enters in the log.


def scored_count(board: BoardState) -> CoinCount:
    """The coins that should be on the bed by the score, once all that is due has been put back."""
    return CoinCount(board.white, board.black, int(board.queen is Queen.ON_BOARD))


def after_entry(
    start: Hypothesis, _least_weight: float, play: Play | None, *, scored: bool, side: Side | None
) -> Iterator[Transition]:
    """The one transition for a person's entry, or with no `play` for their deletion.

    The entry always stands, and nobody saw what it left on the bed. If the log has `scored` it, a hypothesis in which
    it is impossible, or counts for another `side`, gets a negligible weight: it wins only if no other is left.
    """
    state, agrees = start.state, not scored
    if play:
        with suppress(ImpossiblePlayError):
            state, ruling = rule(state, play)
            agrees = side in (None, ruling.side)
    paper_left = None if state.board.begun else start.paper_left
    yield (
        Hypothesis(state, started=start.started or play is not None, paper_left=paper_left),
        1.0 if agrees else NEGLIGIBLE_WEIGHT,
        Explanation(),
    )
