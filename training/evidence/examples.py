"""Makes the models' examples from one film: each measurement, with the answer that the film's truth gives."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from carromcam.scoring.terms import Seat
from carromcam.system.process import use_one_thread
from carromcam.vision.detection.detections import KINDS, STRIKER
from carromcam.vision.evidence.measuring import (
    MeasuredBed,
    MeasuredFlicks,
    MeasuredOutcome,
    measure_flicks,
    measure_outcome,
)
from carromcam.vision.evidence.rest_states import kind_features
from carromcam.vision.evidence.scheduler import EpisodeScheduler, Spell
from carromcam.vision.evidence.trees import Features
from carromcam.vision.geometry import POCKET_NAMES
from carromcam.vision.observation import Observation
from simulator.observed import observations_of
from simulator.play.script import Script
from simulator.trials import trial_film, truth_of
from training.evidence.worse_net import with_a_worse_net

Json = dict[str, Any]
Example = tuple[Features, bool]
Examples = dict[str, list[Example]]  # By the model's name.

DELAYS_S = (0.0, 4.0)  # The first and the last of the product's delays.
SAME_PLACE_MM = 20.0  # A wide lens moves a place by most of this.


class MeasuredSpell(NamedTuple):
    """One spell of sliding, measured at one time."""

    spell: Spell
    starts: list[MeasuredFlicks]
    outcome: Callable[[int], MeasuredOutcome]  # For one of the starts. It holds only until the next spell is measured.
    final: bool


def examples_in(folder: Path, script: Script) -> Examples:
    """The examples in a script's film, as it was seen and as a worse net would see it. It is rendered if need be."""
    use_one_thread()
    video, examples = trial_film(folder, script), defaultdict[str, list[Example]](list)
    truth = truth_of(video)
    observations = observations_of(video)
    for seen in (observations, with_a_worse_net(np.random.default_rng(script.seed), observations)):
        for measured in measured_spells(seen):
            add_examples(examples, measured, truth)
    return examples


def measured_spells(observations: Iterable[Observation]) -> Iterator[MeasuredSpell]:
    """Yield each spell of sliding, measured after each of the delays."""
    scheduler = EpisodeScheduler(delays_s=DELAYS_S)

    def outcome(spell: Spell, start: int) -> MeasuredOutcome:
        return measure_outcome(spell[start], scheduler.tracker, scheduler.picture_before(spell[start].start_s))

    for observation in [*observations, None]:
        for spell in scheduler.update(observation) if observation else scheduler.finish():
            starts = [measure_flicks(movement, scheduler.tracker) for movement in spell]
            yield MeasuredSpell(spell, starts, cache(partial(outcome, spell)), not scheduler.will_measure_again(spell))


def add_examples(examples: Examples, measured: MeasuredSpell, truth: Json) -> None:
    spell, starts = measured.spell, measured.starts
    stroke = next(
        (it for it in _flicks(truth) if spell[0].flick_s - 0.6 < it["time"] < spell[-1].sliding_s + 0.05), None
    )
    if stroke is None:
        if any(it["time"] < spell[0].flick_s < it["rest"] for it in truth["strokes"]):
            examples["stroke"] += [(max(starts[0].rows, key=_like_a_flick), False)]
            return
        examples["flick"] += ((row, False) for start in starts for row in start.rows)
        examples["stroke"].append((max((row for start in starts for row in start.rows), key=_like_a_flick), False))
        if measured.final and spell[0].number % 5 == 0:
            _add_bed(examples, measured.outcome(0).before, truth, spell[0].flick_s - 0.1, None)
    elif stroke["seat"]:
        best = min(range(len(spell)), key=lambda index: abs(spell[index].flick_s - stroke["time"]))
        true = starts[best].rows[list(Seat).index(stroke["seat"])]
        examples["flick"] += ((row, row is true) for start in starts for row in start.rows)
        examples["stroke"].append((true, True))
        examples["contact"].append((true, stroke["contact"]))
        if "pocketed" in stroke:
            _add_outcome(examples, measured.outcome(best), stroke, truth, final=measured.final)


def _like_a_flick(row: Features) -> float:
    """A rough score of how like a flick a row is. It stands in for the model `flick`, which is not fitted yet."""
    return row.get("set_striker", 0) + ("traced_hand_mm" in row) / 2 - float(row["hand_at_start_mm"]) / 150


def _flicks(truth: Json) -> Iterator[Json]:
    """Yield the true strokes, and the practice flicks too: they look the same, and only the decoder can tell.

    Who warms up is not recorded.
    """
    yield from truth["strokes"]
    for time_s in (time_s for time_s, what in truth["notes"] if what == "practice flick"):
        stroke = next((stroke for stroke in truth["strokes"] if stroke["time"] > time_s), None)
        in_play = stroke and stroke["time"] - time_s < 7
        yield {"time": time_s, "seat": stroke["seat"] if stroke and in_play else None, "contact": False}


def _add_outcome(examples: Examples, outcome: MeasuredOutcome, stroke: Json, truth: Json, *, final: bool) -> None:
    _add_bed(examples, outcome.before, truth, stroke["time"] - 0.02, None)
    if final or "late drop" not in stroke["hardships"]:
        _add_bed(examples, outcome.after, truth, stroke["rest"] + 0.002, stroke)
        drops = {(drop["pocket"], drop["kind"]) for drop in stroke["pocket_events"]}
        examples["drop"] += zip(
            outcome.drops, ((name, kind) in drops for name in POCKET_NAMES for kind in KINDS), strict=True
        )
        examples["jump"] += zip(outcome.jumps, (kind in stroke["jumped"] for kind in KINDS), strict=True)


def _add_bed(examples: Examples, bed: MeasuredBed, truth: Json, time_s: float, stroke: Json | None) -> None:
    """Add the examples in one measured bed. `stroke` is the one that has just ended, if any."""
    lying = [rest for rest in truth["rests"] if rest[3] <= time_s <= rest[4]]
    if stroke and "striker" not in stroke["pocketed"] + stroke["jumped"]:
        # It may be picked up as soon as it stops, or before.
        strikers = [it for it in truth["rests"] if it[0] == "striker" and stroke["time"] < it[3] < time_s]
        lying += [] if any(it in lying for it in strikers) else strikers[:1] or [["striker", 9999, 9999, 0, 0]]
    kinds = [KINDS.index(rest[0]) for rest in lying]
    apart_mm = np.abs((bed.at_mm @ (1, 1j))[:, None] - np.array([complex(*rest[1:3]) for rest in lying]))
    untimely = np.array([max(piece["empty_s"], 0) + np.nan_to_num(max(-piece["gone_s"], 0)) for piece in bed.pieces])
    costs = np.where(apart_mm < SAME_PLACE_MM, apart_mm / 20 + np.minimum(5 * untimely, 5)[:, None], 99)
    costs -= np.array([piece["best_sureness"] for piece in bed.pieces])[:, None]
    pairs = {
        int(row): int(column)
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < 50
    }
    for row, piece in enumerate(bed.pieces):
        examples["piece"].append((piece, row in pairs))
        # A piece's kind counts each time that it comes to rest, and now and then while it lies there.
        if row in pairs and ((stroke and piece["born_after_flick_s"] > 0) or (row + int(time_s)) % 12 == 0):
            examples["kind"] += ((kind_features(piece, kind), kind == kinds[pairs[row]]) for kind in range(4))
    missed = {kind for column, kind in enumerate(kinds) if column not in pairs.values()}
    examples["unseen"] += ((bed.unseen[kind], kind in missed) for kind in range(4 if stroke else STRIKER))
