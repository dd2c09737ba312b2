"""Turns measurements into chances, by the fitted models."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from carromcam.vision.arrays import Numbers
from carromcam.vision.detection.detections import STRIKER
from carromcam.vision.evidence.episode import CLEAR_DROP, Episode, Flick, RestState
from carromcam.vision.evidence.measuring import MeasuredBed, MeasuredFlicks, MeasuredOutcome
from carromcam.vision.evidence.rest_states import kind_features
from carromcam.vision.evidence.trees import Models
from carromcam.vision.geometry import POCKETS_MM
from carromcam.vision.tracking.rack import racked_chance

LEAST_FLICK = 0.001  # An episode less likely than this to be a stroke is not passed on.
# The models have met only drawn boards, so they are believed only so far. These limits are set by hand.
MOST_CHANCE, MOST_STROKE_CHANCE = 0.9985, 0.9999  # A stroke shows in many ways at once.
UNFOLLOWED_STROKE = 0.05  # Nothing was seen to slide.
# The least chance of a stroke if a coin ran into a pocket. The flick itself can be hidden, or the striker too clear.
STROKE_THAT_POCKETS, BY_A_POCKET_MM = 0.3, 50.0
LEAST_UNSEEN, LEAST_EXIT = 0.004, 0.0005
# The least chance, for each Kind, that a stroke leaves one unseen on the bed, and that one jumps with no sign of it.
# Players snatch the striker, and a coin can clear the frame between two pictures.
LEAST_UNSEEN_AFTER, LEAST_JUMP = (LEAST_UNSEEN,) * 3 + (0.06,), (0.003,) * 3 + (LEAST_EXIT,)
ON_LIP = 0.98  # The least for a coin that the pixels show on a pocket's lip. Films have too few to fit to.
DROP_MISNAMED, JUMP_MISNAMED = 0.005, 0.15  # A piece that jumps is only a smear.


def estimate_flicks(starts: Sequence[MeasuredFlicks], models: Models) -> tuple[int, tuple[Flick, ...]]:
    """The index of the start that is most like a flick, and its flick from each likely seat, the likeliest first."""
    each = models.chances("flick", [row for start in starts for row in start.rows]).reshape(len(starts), -1)
    best, seat = divmod(int(each.argmax()), each.shape[1])
    stroke = min(
        models.chances("stroke", [starts[best].rows[seat]])[0],
        MOST_STROKE_CHANCE if starts[best].glides else UNFOLLOWED_STROKE,
    )
    odds = each[best] / (1.001 - each[best])
    chances = (stroke * odds / odds.sum()).tolist()
    flicks = (replace(flick, chance=chance) for flick, chance in zip(starts[best].flicks, chances, strict=True))
    return best, tuple(sorted((it for it in flicks if it.chance > LEAST_FLICK), key=lambda flick: -flick.chance))


def estimate_rest_state(measured: MeasuredBed, models: Models) -> RestState:
    """The rest state that the models make of a measured bed."""
    kinds = models.chances("kind", [kind_features(piece, kind) for piece in measured.pieces for kind in range(4)])
    kinds = kinds.reshape(-1, 4).clip(1 - MOST_CHANCE, MOST_CHANCE)
    least = [ON_LIP * piece["on_lip"] for piece in measured.pieces]
    there = models.chances("piece", measured.pieces).clip(least, MOST_CHANCE)
    chances, kept = kinds / kinds.sum(axis=1, keepdims=True) * there[:, None], there > 1 - MOST_CHANCE
    return RestState(
        measured.time_s,
        tuple(key for key, keep in zip(measured.keys, kept, strict=True) if keep),
        measured.at_mm[kept],
        chances[kept],
        measured.unconfirmed[kept],
        models.chances("unseen", measured.unseen).clip(LEAST_UNSEEN, 0.95),
        racked_chance(measured.at_mm, chances, measured.coin_radius_mm),
        measured.coin_radius_mm,
    )


def estimate_episode(
    number: int, flicks: tuple[Flick, ...], start: MeasuredFlicks, outcome: MeasuredOutcome, models: Models
) -> Episode:
    """The episode that the models make of a movement's measurements."""
    row = start.rows[[flick.seat for flick in start.flicks].index(flicks[0].seat)]
    drops = models.chances("drop", outcome.drops).reshape(4, 4)
    out_of_sight = np.array([it["hidden"] == 1 or it["outside"] for it in outcome.drops]).reshape(4, 4)
    before, after = estimate_rest_state(outcome.before, models), estimate_rest_state(outcome.after, models)
    boost = STROKE_THAT_POCKETS / sum(flick.chance for flick in flicks)
    if boost > 1 and _pocketed_from_afar(before, after, drops):
        flicks = tuple(replace(flick, chance=flick.chance * boost) for flick in flicks)
    return Episode(
        number,
        outcome.before.time_s,
        outcome.after.time_s,
        flicks,
        float(np.clip(models.chances("contact", [row])[0], 1 - MOST_CHANCE, MOST_CHANCE)),
        before,
        _allowing_for_unseen_pieces(after, drops * out_of_sight),
        _allowing_for_misnaming(drops, DROP_MISNAMED),
        outcome.drop_times_s.reshape(4, 4),
        _allowing_for_misnaming(models.chances("jump", outcome.jumps), JUMP_MISNAMED).clip(LEAST_JUMP),
    )


def _pocketed_from_afar(before: RestState, after: RestState, drops: Numbers) -> bool:
    """Whether a coin was seen to drop, and is gone from the bed, and cannot just have fallen from that pocket's lip."""
    pocket, kind = np.unravel_index(drops[:, :STRIKER].argmax(), (4, STRIKER))
    by_the_pocket = np.hypot(*(before.at_mm - POCKETS_MM[pocket]).T) < BY_A_POCKET_MM
    gone = before.chances[~by_the_pocket, kind].sum() - after.chances[:, kind].sum()
    return bool(drops[pocket, kind] > CLEAR_DROP and gone > 0.5)


def _allowing_for_unseen_pieces(after: RestState, unseen_drops: Numbers) -> RestState:
    """Raise the chance that a stroke left a piece unseen on the bed, so that its absence proves no drop.

    The striker may have been snatched, and any piece may have stopped short of a pocket that is out of sight.
    """
    stopped_short = np.minimum(unseen_drops, 1 - unseen_drops).max(axis=0)
    return replace(after, unseen=np.maximum(after.unseen, stopped_short).clip(LEAST_UNSEEN_AFTER))


def _allowing_for_misnaming(chances: Numbers, misnamed: float) -> Numbers:
    """Give each kind a share of the likeliest one's chance: a sign of one kind is a weak sign of the others."""
    return np.asarray(np.maximum(chances, misnamed * chances.max(axis=-1, keepdims=True)).clip(LEAST_EXIT, MOST_CHANCE))
