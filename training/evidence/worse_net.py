"""Spoils a film's detections, as boards unlike any that the net has met do, so that the models learn to cope."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from carromcam.vision.detection.detections import BLACK, QUEEN, STRIKER, WHITE, Detections, normalised
from carromcam.vision.observation import Observation
from carromcam.vision.observing.flat_view import LEAST_CONFIDENCE
from simulator.draw.randomness import Rng, pick

Fault = Callable[[Detections], Detections]

# A kind, and what it is taken for.
_MISTAKES = [*[(BLACK, WHITE)] * 2, (WHITE, BLACK), (WHITE, QUEEN), (QUEEN, WHITE), (STRIKER, WHITE), (STRIKER, QUEEN)]


def with_a_worse_net(rng: Rng, observations: Iterable[Observation]) -> Iterator[Observation]:
    """The observations, with one kind of piece either seen less surely or misnamed."""
    fault = _less_confident(rng) if rng.random() < 0.55 else _misnaming(rng)
    was = scene = None
    for observation in observations:
        if observation.scene and observation.scene is not was:
            was, scene = observation.scene, replace(observation.scene, detections=fault(observation.scene.detections))
        yield replace(observation, scene=observation.scene and scene)


def _less_confident(rng: Rng) -> Fault:
    """The net can be far less confident of one colour, above all on the centre's artwork."""
    kind, on_artwork = pick(rng, [WHITE, WHITE, WHITE, BLACK, QUEEN, STRIKER]), rng.uniform(0.05, 0.6)
    everywhere = rng.uniform(0.5, 1)

    def fault(detections: Detections) -> Detections:
        share = everywhere * np.interp(np.hypot(*detections.at_mm.T), (50, 90), (on_artwork, 1))
        confidence = detections.confidence * np.where(detections.kind_logs.argmax(axis=1) == kind, share, 1)
        return replace(detections, confidence=confidence).where(confidence > LEAST_CONFIDENCE)

    return fault


def _misnaming(rng: Rng) -> Fault:
    """Light and print make the net misname one kind on some parts of the bed, and leave it unsure on others."""
    (kind, taken_for), waves, phases = pick(rng, _MISTAKES), rng.normal(0, 0.012, (2, 3)), rng.uniform(0, 7, 3)
    usual = rng.uniform(0, 0.6)

    def fault(detections: Detections) -> Detections:
        logs = detections.kind_logs.copy()
        share = np.clip(usual + 0.3 * np.sin(detections.at_mm @ waves + phases).sum(axis=1), 0, 1)
        moved = (logs[:, kind] - logs[:, taken_for]) * share * (logs.argmax(axis=1) == kind)
        logs[:, kind] -= moved
        logs[:, taken_for] += moved
        return replace(detections, kind_logs=normalised(logs))

    return fault
