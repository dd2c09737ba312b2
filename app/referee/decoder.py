"""Finds the likeliest account of a run of episodes and people's entries, and how sure each stroke of it is."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from carromcam.referee.counts import SeenCounts
from carromcam.referee.hypotheses import EpisodeStep, Explanation, Gap, Hypothesis, Way, after_entry
from carromcam.referee.lattice import Edge, Lattice
from carromcam.referee.outcomes import Outcomes
from carromcam.scoring.rules.plays import Play, Stroke
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Side
from carromcam.vision.evidence.episode import Episode, RestState

ALTERNATIVES, LEAST_ALTERNATIVE = 3, 0.005


@dataclass(frozen=True)
class PersonsEntry:
    """What a person has put in the log under this id; with no play, that they took something out."""

    id: str
    play: Play | None
    scored: bool = False  # It is possible where it stands.
    side: Side | None = None  # For whom a stroke counts.


@dataclass(frozen=True)
class LatestBed:
    """The bed since the last episode. It can only be the last step."""

    bed: RestState
    lost_s: float
    final: bool = False  # The picture has ended.


DecoderStep = Episode | PersonsEntry | LatestBed


class Decision(NamedTuple):
    step: DecoderStep
    account: Explanation
    after: Hypothesis
    confidence: float = 1.0  # That the stroke is right, and that none was missed since the one before.
    score_confidence: float = 1.0  # That the score and the turn are, whatever else may be wrong.
    no_stroke: float = 0.0
    missed: float = 0.0  # That a stroke was played since the one before.
    recounted: float = 0.0  # That the count had to be put right before it.
    alternatives: tuple[Stroke, ...] = ()


class Decoder:
    """Asked again with much the same steps, it works only from the first that differs."""

    def __init__(self, roots: dict[Hypothesis, float], opening: Callable[[], MatchState]) -> None:
        """`opening` gives the state in which the next match would begin."""
        self.roots, self._opening = roots, opening
        self._lattice = Lattice[Hypothesis, Explanation](roots)
        self._steps: list[DecoderStep] = []
        self._refused: Collection[Play] = ()

    def decode(self, steps: Sequence[DecoderStep], refused: Collection[Play] = frozenset()) -> list[Decision]:
        """`refused` are calls that a person has taken out, and that are not to be made again."""
        differ = (index for index, pair in enumerate(zip(self._steps, steps, strict=False)) if pair[0] != pair[1])
        same = next(differ, min(len(steps), len(self._steps))) if refused == self._refused else 0
        self._lattice.cut(same)
        self._steps, self._refused = list(steps), refused
        for step in steps[same:]:
            self._extend(step)
        decisions, none_missed = [], 1.0
        for step, edge, chances in zip(steps, self._lattice.best_path(), self._lattice.chances(), strict=True):
            if stroke := edge.label.stroke:
                decisions.append(_judged(Decision(step, edge.label, edge.end), stroke, edge, chances, none_missed))
                none_missed = 1.0
            else:
                decisions.append(Decision(step, edge.label, edge.end))
                none_missed *= sum(chance for other, chance in chances if not other.label.stroke)
        return decisions

    def _extend(self, step: DecoderStep) -> None:
        ways_on: Callable[[Hypothesis, float], Iterator[Way]]
        if isinstance(step, Episode):
            ways_on = EpisodeStep(Outcomes(step), self._refused, self._opening).ways_on
        elif isinstance(step, PersonsEntry):
            ways_on = partial(after_entry, play=step.play, scored=step.scored, side=step.side)
        else:
            ways_on = partial(Gap(SeenCounts(step.bed), step.lost_s, self._refused).so_far, final=step.final)
        # Until the next break, play that goes on can still show that the board has not ended.
        state = self._lattice.likeliest.state
        ended = bool(state.boards) and not state.board.begun
        self._lattice.extend(ways_on, lambda it: ended and it.state.board.begun)


def _judged(
    decision: Decision,
    stroke: Stroke,
    best: Edge[Hypothesis, Explanation],
    chances: list[tuple[Edge[Hypothesis, Explanation], float]],
    none_missed: float,
) -> Decision:
    readings, same_score, recounted = defaultdict[Stroke | None, float](float), 0.0, 0.0
    for edge, chance in chances:
        readings[edge.label.stroke] += chance
        same_score += chance * (_standing(edge.end.state) == _standing(best.end.state))
        recounted += chance * (edge.label.stroke == stroke and len(edge.label.plays) > len(best.label.plays))
    others = [other for other in readings if other and other != stroke and readings[other] > LEAST_ALTERNATIVE]
    return decision._replace(
        confidence=(readings[stroke] - recounted) * none_missed,
        score_confidence=same_score,
        no_stroke=readings[None],
        missed=1 - none_missed,
        recounted=recounted,
        alternatives=tuple(sorted(others, key=readings.__getitem__, reverse=True)[:ALTERNATIVES]),
    )


def _standing(state: MatchState) -> tuple[object, ...]:
    board = state.board
    return state.boards, board.player, board.white, board.black, board.queen, board.covered_by, board.owed
