"""Weighs what may have happened between two strokes: coins put back, a recount, a board that ended, a new rack."""

from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from carromcam.referee import priors
from carromcam.referee.counts import CoinCount, CountChange, SeenCounts, likeliest
from carromcam.referee.search.hypothesis import NEGLIGIBLE_WEIGHT, Explanation, Hypothesis, Transition, scored_count
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.plays import CoinSet, Play, Resync, Void
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import FULL_SET, Coins, Queen, Seat, Side
from carromcam.vision.arrays import Numbers
from carromcam.vision.evidence.episode import RestState

FEWEST_IN_A_SET = 4  # Of each colour.
MOST_COINS_MISSED = 2  # Of a colour's last coins, that may have dropped unseen before the rest were swept up.
SWEPT_SHARE = 0.6  # With so many of the coins moved by hand, the board is over.


class Ready(NamedTuple):
    """One way that the match may stand at a flick, with its weight and the calls that lead to it."""

    state: MatchState
    weight: float
    calls: tuple[Play, ...] = ()
    closing: tuple[Play, ...] | None = None  # As in `Explanation`.


class Gap:
    """The time from a hypothesis's last stroke up to one later view of the bed.

    All hypotheses of a step share one, and each method is given the hypothesis to `start` from. A transition that
    weighs less than `least_weight` would be dropped by the search, so it need not be worked out.
    """

    def __init__(self, seen: SeenCounts, lost_s: float, refused: Collection[Play]) -> None:
        """`lost_s` is when the picture last came back after a break. `refused` calls were taken out by a person."""
        self._seen, self._lost_s, self._refused = seen, lost_s, refused
        self._refused_counts = {CoinCount(it.white, it.black, it.queen) for it in refused if isinstance(it, Resync)}
        self._changes: dict[RestState, CountChange] = {}
        self._tables: dict[float, Numbers] = {}

    def until_now(self, start: Hypothesis, _least_weight: float, *, final: bool) -> Iterator[Transition]:
        """The transitions up to the latest view of the bed. No flick has come, so what is due may not be back yet.

        The board goes on. If its coins were swept up, or the video has ended (`final`), it may also have ended unseen.
        """
        board, change = start.state.board, self._change(start)
        if not board.broken:
            yield start, max(self._seen.state.racked, priors.HANDLED) if start.scattered else 1.0, Explanation()
            return
        scored, seen, fit, swept = scored_count(board), self._seen.likeliest, 1.0, False
        if change and start.left_on_bed and not self._picture_was_lost(start):
            back = tuple(slice(min(pair), max(pair) + 1) for pair in zip(start.left_on_bed, scored, strict=True))
            fit = float(change.table(start.left_on_bed)[back].max()) * self._moved_by_hand_prior(start)
            swept = is_swept(change) and not self._was_abandoned(start)
        if final and not (seen.white and seen.black):  # No later stroke will show whether that colour has gone.
            fit = min(fit, self.count_weight(start.left_on_bed or scored, 1))
        yield start, max(fit, priors.HANDLED**2), Explanation()
        if swept or final:
            yield from self.unseen_endings(start, swept=swept)

    def unseen_endings(self, start: Hypothesis, *, swept: bool) -> Iterator[Transition]:
        """The transitions in which one colour's last coins dropped unseen, and so ended the board.

        Coins that were `swept` up say nothing of the count. Otherwise the view must fit the ending.
        """
        scored, change = scored_count(start.state.board), self._change(start)
        for left, count in ((scored.white, scored._replace(white=0)), (scored.black, scored._replace(black=0))):
            if left <= MOST_COINS_MISSED or not swept:
                call = Resync(count.white, count.black, bool(count.queen))
                weight = priors.LAST_COIN_MISSED ** min(left, 3) * (priors.LAST_COIN_MISSED if count.queen else 1)
                if not swept:
                    weight *= max(
                        change.table(start.left_on_bed)[count] if change and start.left_on_bed else 0,
                        self._seen.table[count],
                    )
                if (
                    weight > NEGLIGIBLE_WEIGHT
                    and (state := self._after_call(start.state, call))
                    and not state.board.begun
                ):
                    yield Hypothesis(state), weight, Explanation((call,))

    def ready(
        self, start: Hypothesis, seat: Seat, opening: Callable[[], MatchState], least_weight: float
    ) -> Iterator[Ready]:
        """Each way that the match may stand when a stroke is played from this seat.

        The cases are: the match is won; no board is under way; a board has begun but its rack is unbroken; and play is
        under way, where the coins either lie as they were left or have been racked again.
        """
        if least_weight > 1:
            return
        state, racked, change = start.state, self._seen.state.racked, self._change(start)
        if state.winner:
            yield from self._with_each_set(Ready(opening(), racked, closing=()))
        elif not state.board.begun:
            yield from self._with_each_set(Ready(state, racked))
            if start.lies_over_from_paper(self._seen.likeliest):
                return
            prior, turn = priors.BREAK_MISSED if start.started else 1, None
            if start.started and start.last_view is None:  # A person has ended the board, perhaps wrongly.
                prior, turn = priors.PLAY_AFTER_A_PERSONS_ENDING, _side_at(state, seat)
            elif start.started and not self._picture_was_lost(start):
                down = sum(state.board.coin_set) - sum(self._seen.likeliest[:2])
                prior *= priors.COIN_DOWN_SINCE_THE_BREAK ** max(down - 2, 0)
            yield from self._joined_mid_board(state, (1 - racked) * prior, turn)
        elif not state.board.broken:
            yield Ready(state, max(racked, priors.BREAK_MISSED) * self.count_weight(scored_count(state.board)))
            yield from self._recounts(start, seat, 1 - racked, least_weight)
        else:
            # A rack that a weak break left standing is the same board. One that has come back was racked again.
            full = sum(scored_count(state.board)[:2]) >= sum(self._seen.likeliest[:2]) - 1
            standing = change.moved_share < 0.5 and (full or change.moved > 0) if change else full
            yield from self._play_on(start, seat, 1.0 if standing else 1 - racked, least_weight)
            if racked > 0.01 and not standing:
                yield from self._racked_again(start, racked, opening)

    def _play_on(self, start: Hypothesis, seat: Seat, weight: float, least_weight: float) -> Iterator[Ready]:
        """The board goes on, either with the count that the score has or after a recount."""
        scored, change = scored_count(start.state.board), self._change(start)
        if change and start.left_on_bed:
            fit = (
                self._put_back_weight(change.table(start.left_on_bed), start.left_on_bed, scored)
                * self.count_weight(scored)
                * self._moved_by_hand_prior(start)
            )
        else:
            fit = self.count_weight(scored, 1)
        yield Ready(start.state, weight * fit)
        yield from self._recounts(start, seat, weight, least_weight)

    @staticmethod
    def _put_back_weight(table: Numbers, left: CoinCount, scored: CoinCount) -> float:
        """The weight of the coins that are due having been put back, given the `table` of later counts.

        They go on the centre's artwork, where they are hardest to see, so some may be there unseen.
        """
        counts = product(*(range(min(fewest, due), due + 1) for fewest, due in zip(left, scored, strict=True)))
        return max(float(table[count]) * priors.DUE_UNSEEN ** (sum(scored) - sum(count)) for count in counts)

    def _recounts(self, start: Hypothesis, seat: Seat, weight: float, least_weight: float) -> Iterator[Ready]:
        """The board goes on after a recount, with each of the three counts that fit the view best.

        If strokes were played unseen, the recount also gives the turn to the side at this seat.
        """
        state, change = start.state, self._change(start)
        scored = scored_count(state.board)
        unseen_play = self._picture_was_lost(start) or bool(change and change.moved > 0.7)
        best_prior = max(self._recount_prior(start, count) for count in (scored, start.left_on_bed or scored))
        if weight * best_prior < least_weight:
            return
        table = self._tempered(priors.FIRST_COUNT_EXPONENT)
        if change and start.left_on_bed:
            by_change = change.table(start.left_on_bed) * self._tempered(priors.COUNT_EXPONENT)
            table = by_change + priors.RECOUNT_AFRESH * table
        side = _side_at(state, seat) if unseen_play else None
        for count in likeliest(table, 3):
            turn = side if side is not state.board.turn else None
            # A queen that was waiting for her cover has it, if the side on turn has one of its coins fewer.
            own = (count.white, count.black)[state.board.turn is not state.board.white_side]
            covered = (
                state.board.queen is Queen.PENDING and not count.queen and own < state.board.coins_of(state.board.turn)
            )
            call = Resync(
                count.white, count.black, bool(count.queen), False, None, state.board.turn if covered else None, turn
            )
            chance = weight * float(table[count]) * self._recount_prior(start, count)
            possible = (count != scored or turn) and count.white and count.black and chance > least_weight
            if possible and count in self._refused_counts:  # Keep the count as a person wants it, and allow the stroke.
                yield Ready(state, chance)
            elif possible and (after := self._after_call(state, call)):
                yield Ready(after, chance, (call,))

    def _recount_prior(self, start: Hypothesis, count: CoinCount) -> float:
        """The chance that the bed has this count and not the score's, before the view is weighed."""
        change, scored = self._change(start), scored_count(start.state.board)
        if self._picture_was_lost(start):
            return priors.RECOUNT_AFTER_A_GAP
        if change is None or start.left_on_bed is None:
            return priors.RECOUNT_AFTER_A_PERSON
        if count != scored and all(
            left <= now <= due for left, now, due in zip(start.left_on_bed, count, scored, strict=True)
        ):
            forgotten = priors.RECOUNT_QUEEN_FORGOTTEN if count.queen < scored.queen else priors.RECOUNT_DUE_FORGOTTEN
            return forgotten * self._moved_by_hand_prior(start)
        return priors.RECOUNT_AFTER_UNSEEN_PLAY if change.moved > 0.7 else priors.RECOUNT

    def _racked_again(self, start: Hypothesis, racked: float, opening: Callable[[], MatchState]) -> Iterator[Ready]:
        """A rack appears in the middle of a board: that board was void, or its last coins dropped unseen."""
        prior = priors.VOID_AFTER_A_REST if self._was_abandoned(start) else priors.VOID
        if state := self._after_call(start.state, Void()):
            yield from self._with_each_set(Ready(state, racked * prior, (Void(),)))
        for ended, weight, explanation in self.unseen_endings(start, swept=True):
            if ended.state.winner:
                yield from self._with_each_set(Ready(opening(), racked * weight, closing=explanation.plays))
            else:
                yield from self._with_each_set(Ready(ended.state, racked * weight, explanation.plays))

    def _with_each_set(self, ready: Ready) -> Iterator[Ready]:
        """A rack of the set of coins that the match has had so far, or of another set that fits the view."""
        known, table = ready.state.board.coin_set, self._seen.table.max(axis=2)
        seen = [Coins(*count[:2]) for count in likeliest(table[..., None], 3)]
        evened = Coins(*[sum(seen[0]) // 2] * 2)
        for coins in dict.fromkeys([known, FULL_SET, evened, *seen]):
            weight = ready.weight * max(table[coins], priors.LEAST_COUNT**2) ** priors.FIRST_COUNT_EXPONENT
            if coins == known:
                yield ready._replace(weight=weight)
            elif min(coins) >= FEWEST_IN_A_SET and (state := self._after_call(ready.state, call := CoinSet(*coins))):
                uneven = priors.UNEVEN_SET ** (1 + abs(coins.white - coins.black) // 2)
                prior = (
                    priors.FULL_SET_AGAIN if coins == FULL_SET else uneven if len(set(coins)) > 1 else priors.OTHER_SET
                )
                yield Ready(state, weight * prior, (*ready.calls, call), ready.closing)

    def _joined_mid_board(self, state: MatchState, weight: float, turn: Side | None) -> Iterator[Ready]:
        """A board is under way whose break was not seen: each likely count, with either side playing white."""
        for count in likeliest(self._seen.table, 3):
            for side in Side if count.white and count.black else ():
                call = Resync(count.white, count.black, bool(count.queen), mid_board=True, white_side=side, turn=turn)
                prior = priors.JOINED_MID_BOARD * (1 if side is state.board.turn else 0.9)
                if after := self._after_call(state, call):
                    yield Ready(after, weight * prior * self.count_weight(count, priors.FIRST_COUNT_EXPONENT), (call,))

    def _after_call(self, state: MatchState, call: Play) -> MatchState | None:
        """The state after a call. None if the rules forbid it, or a person has refused it."""
        if call in self._refused or (
            isinstance(call, CoinSet) and any(isinstance(it, CoinSet) for it in self._refused)
        ):
            return None
        try:
            return rule(state, call)[0]
        except ImpossiblePlayError:
            return None

    def count_weight(self, count: CoinCount, exponent: float = priors.COUNT_EXPONENT) -> float:
        """How well this count fits the view, beside the best count's 1. A lower `exponent` trusts the view less."""
        return float(self._tempered(exponent)[count])

    def _tempered(self, exponent: float) -> Numbers:
        """`count_weight` for every count, as a table."""
        if exponent not in self._tables:
            self._tables[exponent] = np.maximum(self._seen.table, priors.LEAST_COUNT) ** exponent
        return self._tables[exponent]

    def _moved_by_hand_prior(self, start: Hypothesis) -> float:
        """The chance that players move as many coins as have changed places since the last stroke."""
        change = self._change(start)
        moved = 0 if change is None or self._picture_was_lost(start) else int(change.moved + 0.3)
        return priors.MOVED_BY_HAND[min(moved, len(priors.MOVED_BY_HAND) - 1)]

    def _was_abandoned(self, start: Hypothesis) -> bool:
        """Whether the board lay unfinished for minutes, as when its players have gone."""
        rested = (
            start.last_view is not None and self._seen.state.time_s - start.last_view.time_s > priors.ABANDONED_AFTER_S
        )
        return rested and not (start.swept_soon or self._picture_was_lost(start))

    def _picture_was_lost(self, start: Hypothesis) -> bool:
        """Whether the picture has been lost since the last stroke, so that anything may have happened."""
        return start.last_view is not None and self._lost_s > start.last_view.time_s

    def _change(self, start: Hypothesis) -> CountChange | None:
        """How the bed has changed since the last stroke. None if the camera did not see that stroke."""
        if start.last_view and start.last_view not in self._changes:
            self._changes[start.last_view] = CountChange(start.last_view, self._seen.state, stroke=False)
        return self._changes[start.last_view] if start.last_view else None


def is_swept(change: CountChange) -> bool:
    """Whether so many coins have moved that they must have been swept up."""
    return change.moved_share > SWEPT_SHARE and change.moved > 2.5


def _side_at(state: MatchState, seat: Seat) -> Side | None:
    player = state.player_at(seat)
    return None if player is None else (Side.A, Side.B)[player % 2]
