"""Turns observations into episodes."""

from dataclasses import replace

import cv2
import numpy as np

from carromcam.vision.board.hidden_pockets import pockets_outside
from carromcam.vision.detection.detections import KINDS, QUEEN, STRIKER
from carromcam.vision.evidence.beams import Beams
from carromcam.vision.evidence.chances import estimate_episode, estimate_flicks, estimate_rest_state
from carromcam.vision.evidence.episode import Episode, Flick, RestState
from carromcam.vision.evidence.measuring import (
    MeasuredFlicks,
    flights_in,
    measure_bed_before,
    measure_flicks,
    measure_outcome,
)
from carromcam.vision.evidence.movements import Movement
from carromcam.vision.evidence.scheduler import EpisodeScheduler, Spell
from carromcam.vision.evidence.trees import fitted_models
from carromcam.vision.geometry import POCKET_NAMES
from carromcam.vision.observation import Observation
from carromcam.vision.results import PiecePath
from carromcam.vision.speed.striker_speed import launch_speed

CHOPPY_S = 0.21  # With longer between two frames, a piece can cross the bed and drop unseen.
OVERSIZE = 1.5  # Of a coin's width. Regulation is at most 1.37; the rest is the benefit of the doubt.
CLEAR, POSSIBLE = 0.9, 0.05  # The chance of a drop, for learning which beam is which pocket.


class EpisodeFinder:
    """A finder of episodes in one board's observations. Give it each in turn."""

    def __init__(self, *, patient: bool = False) -> None:
        """A `patient` one gives each episode once, when all is known. Any other gives it at once, then revises it."""
        self.scheduler, self.beams = EpisodeScheduler(patient=patient), Beams()
        self._models = fitted_models()
        self._starts: dict[Spell, tuple[Movement, MeasuredFlicks, tuple[Flick, ...]]] = {}
        self._speeds: dict[Movement, float | None] = {}
        self._stroke_ended_s = -np.inf

    def update(self, observation: Observation) -> list[Episode]:
        """Take in one observation. Returns the episodes that are new or revised."""
        return [episode for spell in self.scheduler.update(observation) if (episode := self._episode_of(spell))]

    def finish(self) -> list[Episode]:
        """The episodes that were still waiting when the picture ended."""
        return [episode for spell in self.scheduler.finish() if (episode := self._episode_of(spell))]

    def bed(self) -> RestState | None:
        """The bed as it lies now; None before a board has been seen."""
        if (pause := self.scheduler.pause()) is None:
            return None
        earlier = self.scheduler.picture_before(pause.start_s)
        return estimate_rest_state(measure_bed_before(pause, self.scheduler.tracker, earlier), self._models)

    def _episode_of(self, spell: Spell) -> Episode | None:
        """Measure a spell of sliding as it is known now. Returns None if it is too unlike a stroke."""
        tracker = self.scheduler.tracker
        if spell not in self._starts:  # How it began is known as soon as it is over.
            starts = [measure_flicks(movement, tracker) for movement in spell]
            best, flicks = estimate_flicks(starts, self._models)
            self._starts[spell] = spell[best], starts[best], flicks
        movement, start, flicks = (
            self._starts[spell] if self.scheduler.will_measure_again(spell) else self._starts.pop(spell)
        )
        if not flicks:
            return None
        outcome = measure_outcome(movement, tracker, self.scheduler.picture_before(movement.start_s))
        episode, scene = estimate_episode(movement.number, flicks, start, outcome, self._models), movement.scene
        radius_mm = start.striker_radius_mm[[it.seat for it in start.flicks].index(flicks[0].seat)]
        paths = self._paths(movement)
        if movement not in self._speeds:
            self._speeds[movement] = _speed(movement, flicks[0], episode.before, paths)
            if flicks[0].chance > 0.5:
                self.beams.open_stroke(self._stroke_ended_s, movement.start_s)
                self._stroke_ended_s = max([movement.sliding_s, *episode.drop_times_s[episode.drops > POSSIBLE]])
        episode = replace(
            episode,
            beam_drops=tuple(self._beam_drops(pocket, episode) for pocket in range(4)),
            lost_s=movement.lost_s,
            troubles=_troubles(movement, episode),
            pose=tuple(
                map(tuple, (scene.pose / [[scene.size_px[0]], [scene.size_px[1]], [1]] / scene.pose[2, 2]).tolist())
            ),
            paths=paths,
            oversize_striker=bool(radius_mm > OVERSIZE * tracker.set_appearance.coin_radius_mm),
            speed_mm_per_s=self._speeds[movement],
        )
        if not self.scheduler.will_measure_again(spell):
            del self._speeds[movement]
            self._teach_beams(movement, episode)
        return episode

    def _paths(self, movement: Movement) -> tuple[PiecePath, ...]:
        paths = []
        for flight in flights_in(movement, self.scheduler.tracker):
            steps = [step for step in flight.steps if step.time_s >= movement.start_s - 1.3 * movement.frame_s]
            if len(steps) > 2 and flight.length_mm > 10 and max(step.gap_mm for step in steps) > 10:
                pooled = flight.landed.pooled if flight.landed else flight.pooled
                points = tuple((step.time_s, float(step.at_mm[0]), float(step.at_mm[1])) for step in steps)
                paths.append(PiecePath(KINDS[int(pooled.logs.argmax())], points))
        return tuple(paths)

    def _beam_drops(self, pocket: int, episode: Episode) -> int | None:
        """How many drops this pocket's beam reported during an episode; None if it cannot say."""
        end_s = max([episode.rest_s + 0.3, *episode.drop_times_s[pocket, episode.drops[pocket] > POSSIBLE]])
        reported = len(self.beams.drops(pocket, episode.time_s + 0.3, end_s))
        return reported or (0 if self.beams.silent(pocket, episode.time_s + 2, end_s) else None)

    def _teach_beams(self, movement: Movement, episode: Episode) -> None:
        if episode.flicks[0].chance < CLEAR:
            return
        hidden = np.reshape(movement.pocket_clearances_mm, (-1, 4)).min(axis=0, initial=99) < 15
        clear_drops = [
            (POCKET_NAMES[at], float(episode.drop_times_s[at, kind])) for at, kind in np.argwhere(episode.drops > CLEAR)
        ]
        possible = {POCKET_NAMES[at] for at in np.flatnonzero((episode.drops.sum(axis=1) > POSSIBLE) | hidden)}
        self.beams.learn(clear_drops, possible, movement.start_s, movement.sliding_s)


def _speed(movement: Movement, flick: Flick, before: RestState, paths: tuple[PiecePath, ...]) -> float | None:
    if flick.chance < 0.1:
        return None
    thumbnails = [(time_s, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)) for time_s, picture in movement.thumbnails]
    coins_mm = before.at_mm[before.chances[:, :STRIKER].sum(axis=1) > 0.5]
    return launch_speed(thumbnails, movement.flick_s, np.array(flick.from_mm), list(coins_mm), paths)


def _troubles(movement: Movement, episode: Episode) -> tuple[str, ...]:
    """The conditions of this stroke that the models were not fitted to, each as a sentence."""
    scene, before, after = movement.scene, episode.before, episode.after
    outside = [POCKET_NAMES.index(name) for name in pockets_outside(scene.pose, scene.size_px[::-1])]
    coin_left = before.chances[:, :STRIKER].sum() - after.chances[:, :STRIKER].sum() > 0.5
    queen_stayed = any(
        key in after.keys for key, it in zip(before.keys, before.chances, strict=True) if it[QUEEN] > 0.5
    )
    missing = coin_left or after.chances[:, STRIKER].sum() < 0.5
    troubles = {
        "The picture was lost during the stroke.": movement.longest_step_s > CHOPPY_S,
        "The picture's colours changed during the stroke.": movement.recoloured,
        "With no colour, the queen is hard to tell from a coin.": scene.grey and coin_left and not queen_stayed,
        "A piece may have gone where a pocket is outside the picture.": (
            outside and missing and np.delete(episode.drops, outside, axis=0).max(initial=0) < CLEAR
        ),
    }
    return tuple(trouble for trouble, holds in troubles.items() if holds)
