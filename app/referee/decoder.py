"""Finds the likeliest explanation of a run of episodes and people's entries, and how sure each of its strokes is.

Each step is one column of a beam search. An episode may be no stroke, or one of many strokes; a person's entry is
fixed; the latest view of the bed tests what came before. So later play can change how an earlier episode is explained.
A stroke's confidence is the share of all paths, by weight, that agree on it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from carromcam.referee.counts import SeenCounts
from carromcam.referee.outcomes import Outcomes
from carromcam.referee.search.episode_step import EpisodeStep
from carromcam.referee.search.gap import Gap
from carromcam.referee.search.hypothesis import Explanation, Hypothesis, Transition, after_entry
from carromcam.referee.search.lattice import Edge, Lattice
from carromcam.scoring.rules.plays import Play, Stroke
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Side
from carromcam.vision.evidence.episode import Episode, RestState

ALTERNATIVES, LEAST_ALTERNATIVE = 3, 0.005  # How many other readings of a stroke are kept, and the least chance of one.


@dataclass(frozen=True)
class PersonsEntry:
    """A step for a play that a person has put in the log, or with no `play` for a row that they took out."""

    id: str
    play: Play | None
    scored: bool = False  # The rules allow it at its place in the log.
    side: Side | None = None  # For whom a stroke counts.


@dataclass(frozen=True)
class LatestBed:
    """A step for the bed as it has looked since the last episode. It can only be the last step."""

    bed: RestState
    lost_s: float  # When the picture last came back after a break.
    final: bool = False  # The video has ended.


DecoderStep = Episode | PersonsEntry | LatestBed


class Decision(NamedTuple):
    """The likeliest explanation of one step, and the hypothesis after it. The numbers are chances, for a stroke."""

    step: DecoderStep
    explanation: Explanation
    after: Hypothesis
    confidence: float = 1.0  # That the stroke is right, and that none was missed since the one before.
    score_confidence: float = 1.0  # That the score and the turn are, whatever else may be wrong.
    no_stroke: float = 0.0  # That the episode was no stroke at all.
    missed: float = 0.0  # That a stroke was played since the one before.
    missed_after: float = 0.0  # For the last stroke before play ended, that another came after it.
    recounted: float = 0.0  # That the count had to be put right before it.
    alternatives: tuple[Stroke, ...] = ()  # Other strokes that it may have been, the likeliest first.


class Decoder:
    """A search over the steps that are still open. Asked again, it works only from the first step that differs."""

    def __init__(self, roots: dict[Hypothesis, float], opening: Callable[[], MatchState]) -> None:
        """`roots` are the hypotheses to start from, with weights. `opening` gives the next match's first state."""
        self.roots, self._opening = roots, opening
        self._lattice = Lattice[Hypothesis, Explanation](roots)
        self._steps: list[DecoderStep] = []
        self._refused: Collection[Play] = ()

    def decode(self, steps: Sequence[DecoderStep], refused: Collection[Play] = frozenset()) -> list[Decision]:
        """A decision for each step. `refused` calls were taken out by a person, and are not made again."""
        differ = (index for index, pair in enumerate(zip(self._steps, steps, strict=False)) if pair[0] != pair[1])
        same = next(differ, min(len(steps), len(self._steps))) if refused == self._refused else 0
        self._lattice.cut(same)
        self._steps, self._refused = list(steps), refused
        for step in steps[same:]:
            self._extend(step)
        decisions, none_missed = [], 1.0
        for step, edge, chances in zip(steps, self._lattice.best_path(), self._lattice.chances(), strict=True):
            if stroke := edge.label.stroke:
                decisions.append(
                    _with_confidence(Decision(step, edge.label, edge.end), stroke, edge, chances, none_missed)
                )
                none_missed = 1.0
            else:
                decisions.append(Decision(step, edge.label, edge.end))
                none_missed *= sum(chance for other, chance in chances if not other.label.stroke)
        ended = bool(steps) and isinstance(steps[-1], LatestBed) and steps[-1].final
        return _doubting_the_last_stroke(decisions, none_missed) if ended else decisions

    def _extend(self, step: DecoderStep) -> None:
        """Add one step to the search."""
        transitions: Callable[[Hypothesis, float], Iterator[Transition]]
        if isinstance(step, Episode):
            transitions = EpisodeStep(Outcomes(step), self._refused, self._opening).transitions
        elif isinstance(step, PersonsEntry):
            transitions = partial(after_entry, play=step.play, scored=step.scored, side=step.side)
        else:
            transitions = partial(Gap(SeenCounts(step.bed), step.lost_s, self._refused).until_now, final=step.final)
        # If the board seems to have ended, keep rivals in which it has not: play before the next break may show it.
        state = self._lattice.likeliest.state
        ended = bool(state.boards) and not state.board.begun
        self._lattice.extend(transitions, lambda it: ended and it.state.board.begun)


def _with_confidence(
    decision: Decision,
    stroke: Stroke,
    best: Edge[Hypothesis, Explanation],
    chances: list[tuple[Edge[Hypothesis, Explanation], float]],
    none_missed: float,
) -> Decision:
    """The decision with its chances and alternatives, from the chance of every edge of its step.

    `none_missed` is the chance that no step since the previous stroke was a stroke too.
    """
    readings, same_score, recounted = defaultdict[Stroke | None, float](float), 0.0, 0.0
    for edge, chance in chances:
        readings[edge.label.stroke] += chance
        same_score += chance * (_score_and_turn(edge.end.state) == _score_and_turn(best.end.state))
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


def _doubting_the_last_stroke(decisions: list[Decision], none_missed: float) -> list[Decision]:
    """The decisions, with the last stroke only as sure as that none was missed after it. No later one can be marked."""
    for index, last in reversed(list(enumerate(decisions))):
        if last.explanation.stroke:
            doubted = last._replace(
                confidence=last.confidence * none_missed,
                score_confidence=last.score_confidence * none_missed,
                missed_after=1 - none_missed,
            )
            return [*decisions[:index], doubted, *decisions[index + 1 :]]
    return decisions


def _score_and_turn(state: MatchState) -> tuple[object, ...]:
    """The parts of a state that players would dispute: the score, the turn, the coins and the queen."""
    board = state.board
    return state.boards, board.player, board.white, board.black, board.queen, board.covered_by, board.owed
