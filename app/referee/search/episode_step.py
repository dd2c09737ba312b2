"""Weighs what one episode may have been: no stroke, or a stroke from some seat with some outcome."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from carromcam.referee import priors
from carromcam.referee.counts import CoinCount, CountChange
from carromcam.referee.outcomes import Outcome, Outcomes
from carromcam.referee.search.gap import Gap, Ready, is_swept
from carromcam.referee.search.hypothesis import Explanation, Hypothesis, Transition, scored_count
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.plays import Play, Seated, Stroke, Void
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import BoardState, MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Flag, Kind, Seat, Side
from carromcam.vision.evidence.episode import Flick, RestState


class EpisodeStep:
    """The search's step for one episode. All hypotheses share it, so that each stroke is ruled on only once."""

    def __init__(self, outcomes: Outcomes, refused: Collection[Play], opening: Callable[[], MatchState]) -> None:
        self._outcomes, self._episode, self._opening = outcomes, outcomes.episode, opening
        self._gap = Gap(outcomes.before, self._episode.lost_s, refused)
        self._played: dict[tuple[MatchState, Seat], list[tuple[Hypothesis, float, Stroke, Outcome]]] = {}
        self._swept: dict[RestState, bool] = {}

    def transitions(self, start: Hypothesis, least_weight: float) -> Iterator[Transition]:
        """The transition for no stroke, then one for each seat, each way to be `Ready`, and each outcome."""
        episode = self._episode
        breaks = min(episode.flicks[0].chance, episode.before.racked, 1 - episode.after.racked) > 0.5
        # Even as no stroke, the episode may have scattered the rack, or swept the coins up.
        idle = start._replace(scattered=True) if breaks and not start.state.board.broken else start
        if (
            start.last_view
            and not start.swept_soon
            and episode.time_s - start.last_view.time_s < priors.ABANDONED_AFTER_S
            and start.state.board.begun
        ):
            idle = idle._replace(swept_soon=self._sweeps_up(start.last_view))
        yield idle, self._no_stroke_weight(start), Explanation()
        soon = priors.TOO_SOON if start.last_view and episode.time_s - start.last_view.time_s < priors.TOO_SOON_S else 1
        for flick in episode.flicks:
            for found in self._gap.ready(start, flick.seat, self._opening, least_weight / flick.chance):
                ready = _seated(found, flick.seat)
                if (weight := ready.weight * flick.chance * soon * _seat_prior(ready.state, flick.seat)) > least_weight:
                    for now, chance, stroke, outcome in self._strokes(ready.state, flick):
                        yield now, weight * chance, Explanation((*ready.calls, stroke), outcome, ready.closing)

    def _sweeps_up(self, last_view: RestState) -> bool:
        """Whether the coins have been swept up between that view and the end of this episode."""
        if last_view not in self._swept:
            self._swept[last_view] = is_swept(CountChange(last_view, self._episode.after, stroke=False))
        return self._swept[last_view]

    def _no_stroke_weight(self, start: Hypothesis) -> float:
        """The chance that nobody flicked, plus the chance of a flick that does not count.

        Such a flick is practice that touches nothing and pockets nothing, or play while no board is under way.
        """
        episode, state, seen = self._episode, start.state, self._outcomes.before.likeliest
        weight = 1 - sum(flick.chance for flick in episode.flicks)
        nothing_left = self._chance_nothing_left_the_bed(scored_count(state.board) if state.board.begun else seen)
        for flick in episode.flicks:
            on_turn = state.seat_on_turn in (None, flick.seat) or not state.board.begun
            practice = priors.PRACTICE_ON_TURN if state.board.broken else priors.PRACTICE_AT_THE_RACK
            practice *= 1 if flick.lines_left == 2 else priors.PRACTICE_IS_SHORT
            share = (1 - episode.contact) * nothing_left * (practice if on_turn else 1)
            if not state.board.begun:
                playable = seen.white and seen.black and not start.lies_over_from_paper(seen)
                idle = priors.PLAY_BETWEEN_BOARDS if playable else 1
                share += (1 - episode.before.racked) * (episode.contact * idle + 1 - episode.contact)
            weight += flick.chance * min(share, 1)
        if state.board.begun:  # A stroke pays for a count that does not fit the bed, so no stroke must pay too.
            weight *= self._gap.count_weight(scored_count(state.board)) ** sum(flick.chance for flick in episode.flicks)
        return weight

    def _chance_nothing_left_the_bed(self, count: CoinCount) -> float:
        by_count = sum(it.weight for it in self._outcomes.of(count) if not (it.drops or it.jumped))
        return max(min(by_count, 1 - float(self._episode.drops.max())), priors.PRACTICE_LOSES_A_PIECE)

    def _strokes(self, state: MatchState, flick: Flick) -> list[tuple[Hypothesis, float, Stroke, Outcome]]:
        """Each stroke that the flick may have been and the rules allow, with the hypothesis after it and its weight."""
        if (state, flick.seat) not in self._played:
            played = self._played[state, flick.seat] = []
            for outcome in self._outcomes.of(scored_count(state.board)):
                for flags, chance in self._flags(state, flick, outcome):
                    stroke = Stroke(outcome.pocketed, outcome.jumped, frozenset(flags), seat=flick.seat)
                    with suppress(ImpossiblePlayError):
                        after, ruling = rule(state, stroke)
                        weight = outcome.weight * chance * _aim_prior(state.board, ruling.side, stroke)
                        seen = (outcome.left, self._episode.after) if after.board.begun else (None, self._episode.after)
                        played.append((Hypothesis(after, *seen), weight, stroke, outcome))
        return self._played[state, flick.seat]

    def _flags(self, state: MatchState, flick: Flick, outcome: Outcome) -> Iterator[tuple[set[Flag], float]]:
        """Each set of flags that the stroke may have, with its chance."""
        warned, contact = {Flag.OFF_BASELINE} if flick.off_baseline else set(), self._episode.contact
        if any(kind is not Kind.STRIKER for kind in outcome.pocketed + outcome.jumped):
            # The count bears on both the contact and the outcome, and must not be weighed twice.
            yield warned, max(contact, 0.1)
            return
        is_short = (
            flick.lines_left < FIXED_RULES[state.rules.name].base_lines_to_clear and not outcome.drops + outcome.jumped
        )
        short = (1 - contact) * (1 - priors.SHORT_MISJUDGED if is_short else priors.SHORT_MISJUDGED**2)
        yield warned | {Flag.SHORT}, short
        if state.board.broken:
            yield warned, 1 - short
        else:
            yield from ((warned | {Flag.NO_CONTACT}, 1 - contact - short), (warned, contact))


def _seated(ready: Ready, seat: Seat) -> Ready:
    """`ready`, with the players seated anew if a void board is followed by a flick from a seat that was empty."""
    if Void() in ready.calls and ready.state.first_seat and ready.state.player_at(seat) is None:
        state = rule(ready.state, Seated(seat))[0]
        return ready._replace(state=state, weight=ready.weight * priors.OTHER_SEATS, calls=(*ready.calls, Seated(seat)))
    return ready


def _seat_prior(state: MatchState, seat: Seat) -> float:
    """The weight of a flick from this seat, beside 1 for the player on turn."""
    if state.seat_on_turn in (None, seat):
        return 1.0
    if state.player_at(seat) is None:
        return priors.EMPTY_SEAT
    return priors.OUT_OF_TURN if state.board.begun else 1.0 if state.board.anyone_may_break else priors.OTHER_BREAKER


def _aim_prior(board: BoardState, side: Side, stroke: Stroke) -> float:
    """The weight of what was pocketed, given that players aim at their own colour."""
    if board.white_side is None or not board.broken:
        return 1.0
    own, opposing = (stroke.pocketed.count(board.colour_of(each)) for each in (side, side.opponent))
    return priors.OWN_COIN ** min(own, 1) * priors.OPPOSING_COIN ** min(opposing, 1)
