"""What the decoder holds possible after each step, and the ways on from there."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np

from carromcam.referee import priors
from carromcam.referee.counts import CoinCount, CountChange, SeenCounts, likeliest
from carromcam.referee.outcomes import Outcome, Outcomes
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.rules.plays import CoinSet, Play, Resync, Seated, Stroke, Void
from carromcam.scoring.rules.sets.by_name import BOOKS
from carromcam.scoring.rules.state import BoardState, MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import FULL_SET, Coins, Flag, Kind, Queen, Seat, Side
from carromcam.vision.evidence.episode import Flick, RestState
from carromcam.vision.geometry import Array

FEWEST_IN_A_SET = 4  # Of each colour.
MOST_MISSED = 2  # Last coins that may have dropped unseen.
SWEPT_SHARE = 0.6  # With so many of the coins moved by hand, the board is over.
_NEGLIGIBLE = 1e-9


class Hypothesis(NamedTuple):
    state: MatchState
    bed: CoinCount | None = None  # As the last stroke left it. None if that was not seen.
    last: RestState | None = None  # The view of that.
    started: bool = True  # The match has a play.
    scattered: bool = False  # A flick broke up the rack, and is taken for no stroke.
    swept_soon: bool = False  # The coins were swept up soon after the last stroke, as when a board has ended.


class Explanation(NamedTuple):
    """What one step enters in the log: calls, and then perhaps a stroke."""

    plays: tuple[Play, ...] = ()
    outcome: Outcome | None = None
    closing: tuple[Play, ...] | None = None  # If it begins a new match: the last calls of the one before.

    @property
    def stroke(self) -> Stroke | None:
        return self.plays[-1] if self.plays and isinstance(self.plays[-1], Stroke) else None


Way = tuple[Hypothesis, float, Explanation]


class _Ready(NamedTuple):
    """The table at a flick."""

    state: MatchState
    weight: float
    calls: tuple[Play, ...] = ()
    closing: tuple[Play, ...] | None = None


def on_the_book(board: BoardState) -> CoinCount:
    return CoinCount(board.white, board.black, int(board.queen is Queen.ON_BOARD))


def after_entry(was: Hypothesis, _least: float, play: Play | None, *, scored: bool, side: Side | None) -> Iterator[Way]:
    """A person has entered this, or taken something out. It stands, and nobody saw what it left on the bed.

    No account is taken under which a `scored` play is impossible or counts for another side, while there is another.
    """
    state, agrees = was.state, not scored
    if play:
        with suppress(ImpossiblePlayError):
            state, ruling = rule(state, play)
            agrees = side in (None, ruling.side)
    yield Hypothesis(state, started=was.started or play is not None), 1.0 if agrees else _NEGLIGIBLE, Explanation()


class Gap:
    """From each hypothesis's last stroke up to one later view of the bed."""

    def __init__(self, seen: SeenCounts, lost_s: float, refused: Collection[Play]) -> None:
        self._seen, self._lost_s, self._refused = seen, lost_s, refused
        self._refused_counts = {CoinCount(it.white, it.black, it.queen) for it in refused if isinstance(it, Resync)}
        self._changes: dict[RestState, CountChange] = {}
        self._tables: dict[float, Array] = {}

    def so_far(self, was: Hypothesis, _least: float, *, final: bool) -> Iterator[Way]:
        """No flick has come yet, so what is due may or may not be back."""
        board, change = was.state.board, self._change(was)
        if not board.broken:
            yield was, max(self._seen.state.racked, priors.HANDLED) if was.scattered else 1.0, Explanation()
            return
        book, seen, fit, swept = on_the_book(board), self._seen.likeliest, 1.0, False
        if change and was.bed and not self._lost(was):
            back = tuple(slice(min(pair), max(pair) + 1) for pair in zip(was.bed, book, strict=True))
            fit = float(change.table(was.bed)[back].max()) * self._undisturbed(was)
            swept = _is_swept(change) and not self._was_left(was)
        if final and not (seen.white and seen.black):  # No later stroke will show whether that colour has gone.
            fit = min(fit, self.whole(was.bed or book, 1))
        yield was, max(fit, priors.HANDLED**2), Explanation()
        if swept or final:
            yield from self.endings(was, swept=swept)

    def endings(self, was: Hypothesis, *, swept: bool) -> Iterator[Way]:
        """A colour's last coins have dropped unseen."""
        book, change = on_the_book(was.state.board), self._change(was)
        for left, count in ((book.white, book._replace(white=0)), (book.black, book._replace(black=0))):
            if left <= MOST_MISSED or not swept:
                call = Resync(count.white, count.black, bool(count.queen))
                weight = priors.LAST_COIN_MISSED ** min(left, 3) * (priors.LAST_COIN_MISSED if count.queen else 1)
                if not swept:
                    weight *= max(change.table(was.bed)[count] if change and was.bed else 0, self._seen.table[count])
                if weight > _NEGLIGIBLE and (state := self._called(was.state, call)) and not state.board.begun:
                    yield Hypothesis(state), weight, Explanation((call,))

    def ready(self, was: Hypothesis, seat: Seat, opening: Callable[[], MatchState], least: float) -> Iterator[_Ready]:
        """Each way in which a stroke can be played from here. Those that weigh less than `least` may be left out."""
        if least > 1:
            return
        state, racked, change = was.state, self._seen.state.racked, self._change(was)
        if state.winner:
            yield from self._racks(_Ready(opening(), racked, closing=()))
        elif not state.board.begun:
            yield from self._racks(_Ready(state, racked))
            prior, turn = priors.BREAK_MISSED if was.started else 1, None
            if was.started and was.last is None:  # A person has ended the board, perhaps wrongly.
                prior, turn = priors.PLAY_AFTER_A_PERSONS_ENDING, _side_at(state, seat)
            elif was.started and not self._lost(was):
                down = sum(state.board.coin_set) - sum(self._seen.likeliest[:2])
                prior *= priors.COIN_DOWN_SINCE_THE_BREAK ** max(down - 2, 0)
            yield from self._mid_board(state, (1 - racked) * prior, turn)
        elif not state.board.broken:
            yield _Ready(state, max(racked, priors.BREAK_MISSED) * self.whole(on_the_book(state.board)))
            yield from self._recounts(was, seat, 1 - racked, least)
        else:
            # A weak break leaves the rosette standing; one that comes back was racked again.
            full = sum(on_the_book(state.board)[:2]) >= sum(self._seen.likeliest[:2]) - 1
            standing = change.moved_share < 0.5 and (full or change.moved > 0) if change else full
            yield from self._play_on(was, seat, 1.0 if standing else 1 - racked, least)
            if racked > 0.01 and not standing:
                yield from self._racked_again(was, racked, opening)

    def _play_on(self, was: Hypothesis, seat: Seat, weight: float, least: float) -> Iterator[_Ready]:
        book, change = on_the_book(was.state.board), self._change(was)
        if change and was.bed:
            fit = self._put_back(change.table(was.bed), was.bed, book) * self.whole(book) * self._undisturbed(was)
        else:
            fit = self.whole(book, 1)
        yield _Ready(was.state, weight * fit)
        yield from self._recounts(was, seat, weight, least)

    @staticmethod
    def _put_back(table: Array, left: CoinCount, book: CoinCount) -> float:
        """The weight of the book's count. What is due goes on the centre's artwork, where it is hardest to see."""
        counts = product(*(range(min(was, due), due + 1) for was, due in zip(left, book, strict=True)))
        return max(float(table[count]) * priors.DUE_UNSEEN ** (sum(book) - sum(count)) for count in counts)

    def _recounts(self, was: Hypothesis, seat: Seat, weight: float, least: float) -> Iterator[_Ready]:
        state, change = was.state, self._change(was)
        book, unseen_play = on_the_book(state.board), self._lost(was) or bool(change and change.moved > 0.7)
        if weight * max(self._recount_prior(was, count) for count in (book, was.bed or book)) < least:
            return
        table = self._tempered(priors.FIRST_COUNT_SAY)
        if change and was.bed:
            table = change.table(was.bed) * self._tempered(priors.COUNT_SAY) + priors.RECOUNT_AFRESH * table
        side = _side_at(state, seat) if unseen_play else None
        for count in likeliest(table, 3):
            turn = side if side is not state.board.turn else None
            own = (count.white, count.black)[state.board.turn is not state.board.white_side]
            covered = (
                state.board.queen is Queen.PENDING and not count.queen and own < state.board.coins_of(state.board.turn)
            )
            call = Resync(
                count.white, count.black, bool(count.queen), False, None, state.board.turn if covered else None, turn
            )
            chance = weight * float(table[count]) * self._recount_prior(was, count)
            possible = (count != book or turn) and count.white and count.black and chance > least
            if possible and count in self._refused_counts:  # It is taken on a person's word, at no stroke's cost.
                yield _Ready(state, chance)
            elif possible and (after := self._called(state, call)):
                yield _Ready(after, chance, (call,))

    def _recount_prior(self, was: Hypothesis, count: CoinCount) -> float:
        change, book = self._change(was), on_the_book(was.state.board)
        if self._lost(was):
            return priors.RECOUNT_AFTER_A_GAP
        if change is None or was.bed is None:
            return priors.RECOUNT_AFTER_A_PERSON
        if count != book and all(left <= now <= due for left, now, due in zip(was.bed, count, book, strict=True)):
            forgotten = priors.RECOUNT_QUEEN_FORGOTTEN if count.queen < book.queen else priors.RECOUNT_DUE_FORGOTTEN
            return forgotten * self._undisturbed(was)
        return priors.RECOUNT_AFTER_UNSEEN_PLAY if change.moved > 0.7 else priors.RECOUNT

    def _racked_again(self, was: Hypothesis, racked: float, opening: Callable[[], MatchState]) -> Iterator[_Ready]:
        prior = priors.VOID_AFTER_A_REST if self._was_left(was) else priors.VOID
        if state := self._called(was.state, Void()):
            yield from self._racks(_Ready(state, racked * prior, (Void(),)))
        for ended, weight, account in self.endings(was, swept=True):
            if ended.state.winner:
                yield from self._racks(_Ready(opening(), racked * weight, closing=account.plays))
            else:
                yield from self._racks(_Ready(ended.state, racked * weight, account.plays))

    def _racks(self, ready: _Ready) -> Iterator[_Ready]:
        """With the set that the book has, or another."""
        known, table = ready.state.board.coin_set, self._seen.table.max(axis=2)
        seen = [Coins(*count[:2]) for count in likeliest(table[..., None], 3)]
        evened = Coins(*[sum(seen[0]) // 2] * 2)
        for coins in dict.fromkeys([known, FULL_SET, evened, *seen]):
            weight = ready.weight * max(table[coins], priors.LEAST_COUNT**2) ** priors.FIRST_COUNT_SAY
            if coins == known:
                yield ready._replace(weight=weight)
            elif min(coins) >= FEWEST_IN_A_SET and (state := self._called(ready.state, call := CoinSet(*coins))):
                uneven = priors.UNEVEN_SET ** (1 + abs(coins.white - coins.black) // 2)
                prior = (
                    priors.FULL_SET_AGAIN if coins == FULL_SET else uneven if len(set(coins)) > 1 else priors.OTHER_SET
                )
                yield _Ready(state, weight * prior, (*ready.calls, call), ready.closing)

    def _mid_board(self, state: MatchState, weight: float, turn: Side | None) -> Iterator[_Ready]:
        for count in likeliest(self._seen.table, 3):
            for side in Side if count.white and count.black else ():
                call = Resync(count.white, count.black, bool(count.queen), mid_board=True, white_side=side, turn=turn)
                prior = priors.JOINED_MID_BOARD * (1 if side is state.board.turn else 0.9)
                if after := self._called(state, call):
                    yield _Ready(after, weight * prior * self.whole(count, priors.FIRST_COUNT_SAY), (call,))

    def _called(self, state: MatchState, call: Play) -> MatchState | None:
        if call in self._refused or (
            isinstance(call, CoinSet) and any(isinstance(it, CoinSet) for it in self._refused)
        ):
            return None
        try:
            return rule(state, call)[0]
        except ImpossiblePlayError:
            return None

    def whole(self, count: CoinCount, say: float = priors.COUNT_SAY) -> float:
        return float(self._tempered(say)[count])

    def _tempered(self, say: float) -> Array:
        if say not in self._tables:
            self._tables[say] = np.maximum(self._seen.table, priors.LEAST_COUNT) ** say
        return self._tables[say]

    def _undisturbed(self, was: Hypothesis) -> float:
        change = self._change(was)
        moved = 0 if change is None or self._lost(was) else int(change.moved + 0.3)
        return priors.MOVED_BY_HAND[min(moved, len(priors.MOVED_BY_HAND) - 1)]

    def _was_left(self, was: Hypothesis) -> bool:
        """The board lay unfinished for minutes, as when its players have gone."""
        rested = was.last is not None and self._seen.state.time_s - was.last.time_s > priors.LEFT_S
        return rested and not (was.swept_soon or self._lost(was))

    def _lost(self, was: Hypothesis) -> bool:
        return was.last is not None and self._lost_s > was.last.time_s

    def _change(self, was: Hypothesis) -> CountChange | None:
        if was.last and was.last not in self._changes:
            self._changes[was.last] = CountChange(was.last, self._seen.state, stroke=False)
        return self._changes[was.last] if was.last else None


class EpisodeStep:
    """One episode: it was no stroke, or a stroke with one of its outcomes."""

    def __init__(self, outcomes: Outcomes, refused: Collection[Play], opening: Callable[[], MatchState]) -> None:
        self._outcomes, self._episode, self._opening = outcomes, outcomes.episode, opening
        self._gap = Gap(outcomes.before, self._episode.lost_s, refused)
        self._played: dict[tuple[MatchState, Seat], list[tuple[Hypothesis, float, Stroke, Outcome]]] = {}
        self._swept: dict[RestState, bool] = {}

    def ways_on(self, was: Hypothesis, least: float) -> Iterator[Way]:
        episode = self._episode
        breaks = min(episode.flicks[0].chance, episode.before.racked, 1 - episode.after.racked) > 0.5
        idle = was._replace(scattered=True) if breaks and not was.state.board.broken else was
        if (
            was.last
            and not was.swept_soon
            and episode.time_s - was.last.time_s < priors.LEFT_S
            and was.state.board.begun
        ):
            idle = idle._replace(swept_soon=self._sweeps(was.last))
        yield idle, self._no_stroke(was), Explanation()
        soon = priors.TOO_SOON if was.last and episode.time_s - was.last.time_s < priors.TOO_SOON_S else 1
        for flick in episode.flicks:
            for found in self._gap.ready(was, flick.seat, self._opening, least / flick.chance):
                ready = _seated(found, flick.seat)
                if (weight := ready.weight * flick.chance * soon * _seat_prior(ready.state, flick.seat)) > least:
                    for now, chance, stroke, outcome in self._strokes(ready.state, flick):
                        yield now, weight * chance, Explanation((*ready.calls, stroke), outcome, ready.closing)

    def _sweeps(self, last: RestState) -> bool:
        if last not in self._swept:
            self._swept[last] = _is_swept(CountChange(last, self._episode.after, stroke=False))
        return self._swept[last]

    def _no_stroke(self, was: Hypothesis) -> float:
        episode, state, seen = self._episode, was.state, self._outcomes.before.likeliest
        weight = 1 - sum(flick.chance for flick in episode.flicks)
        nothing_left = self._nothing_left(on_the_book(state.board) if state.board.begun else seen)
        for flick in episode.flicks:
            on_turn = state.seat_on_turn in (None, flick.seat) or not state.board.begun
            practice = priors.PRACTICE_ON_TURN if state.board.broken else priors.PRACTICE_AT_THE_RACK
            practice *= 1 if flick.lines_left == 2 else priors.PRACTICE_IS_SHORT
            share = (1 - episode.contact) * nothing_left * (practice if on_turn else 1)
            if not state.board.begun:
                idle = priors.PLAY_BETWEEN_BOARDS if seen.white and seen.black else 1
                share += (1 - episode.before.racked) * (episode.contact * idle + 1 - episode.contact)
            weight += flick.chance * min(share, 1)
        if state.board.begun:  # A count that is at odds with the bed is so whether or not this was a stroke.
            weight *= self._gap.whole(on_the_book(state.board)) ** sum(flick.chance for flick in episode.flicks)
        return weight

    def _nothing_left(self, count: CoinCount) -> float:
        by_count = sum(it.weight for it in self._outcomes.of(count) if not (it.drops or it.jumped))
        return max(min(by_count, 1 - float(self._episode.drops.max())), priors.PRACTICE_LOSES_A_PIECE)

    def _strokes(self, state: MatchState, flick: Flick) -> list[tuple[Hypothesis, float, Stroke, Outcome]]:
        if (state, flick.seat) not in self._played:
            played = self._played[state, flick.seat] = []
            for outcome in self._outcomes.of(on_the_book(state.board)):
                for flags, chance in self._flags(state, flick, outcome):
                    stroke = Stroke(outcome.pocketed, outcome.jumped, frozenset(flags), seat=flick.seat)
                    with suppress(ImpossiblePlayError):
                        after, ruling = rule(state, stroke)
                        weight = outcome.weight * chance * _aim_prior(state.board, ruling.side, stroke)
                        seen = (outcome.left, self._episode.after) if after.board.begun else (None, self._episode.after)
                        played.append((Hypothesis(after, *seen), weight, stroke, outcome))
        return self._played[state, flick.seat]

    def _flags(self, state: MatchState, flick: Flick, outcome: Outcome) -> Iterator[tuple[set[Flag], float]]:
        warned, contact = {Flag.OFF_BASELINE} if flick.off_baseline else set(), self._episode.contact
        if any(kind is not Kind.STRIKER for kind in outcome.pocketed + outcome.jumped):
            yield warned, max(contact, 0.1)  # The count has a say in both, and must not have it twice.
            return
        is_short = flick.lines_left < BOOKS[state.rules.name].base_lines_to_clear and not outcome.drops + outcome.jumped
        short = (1 - contact) * (1 - priors.SHORT_MISJUDGED if is_short else priors.SHORT_MISJUDGED**2)
        yield warned | {Flag.SHORT}, short
        if state.board.broken:
            yield warned, 1 - short
        else:
            yield from ((warned | {Flag.NO_CONTACT}, 1 - contact - short), (warned, contact))


def _is_swept(change: CountChange) -> bool:
    return change.moved_share > SWEPT_SHARE and change.moved > 2.5


def _side_at(state: MatchState, seat: Seat) -> Side | None:
    player = state.player_at(seat)
    return None if player is None else (Side.A, Side.B)[player % 2]


def _seated(ready: _Ready, seat: Seat) -> _Ready:
    """After a void board, new players may take seats that were empty."""
    if Void() in ready.calls and ready.state.first_seat and ready.state.player_at(seat) is None:
        state = rule(ready.state, Seated(seat))[0]
        return ready._replace(state=state, weight=ready.weight * priors.OTHER_SEATS, calls=(*ready.calls, Seated(seat)))
    return ready


def _seat_prior(state: MatchState, seat: Seat) -> float:
    if state.seat_on_turn in (None, seat):
        return 1.0
    if state.player_at(seat) is None:
        return priors.EMPTY_SEAT
    return priors.OUT_OF_TURN if state.board.begun else 1.0 if state.board.anyone_may_break else priors.OTHER_BREAKER


def _aim_prior(board: BoardState, side: Side, stroke: Stroke) -> float:
    if board.white_side is None or not board.broken:
        return 1.0
    own, opposing = (stroke.pocketed.count(board.colour_of(each)) for each in (side, side.opponent))
    return priors.OWN_COIN ** min(own, 1) * priors.OPPOSING_COIN ** min(opposing, 1)
