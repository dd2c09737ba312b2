"""A decided stroke as the log keeps it: with its doubts, and the evidence beside it."""

from dataclasses import replace
from typing import Any, cast

from carromcam.referee.decoder import Decision
from carromcam.referee.priors import DOUBTFUL_BELOW
from carromcam.scoring.log.evidence import Evidence, PocketName, RestingCoin, SeenDrop, SeenPath
from carromcam.scoring.rules.plays import Stroke
from carromcam.vision.detection.detections import KINDS, STRIKER
from carromcam.vision.evidence.episode import Episode

WORTH_SAYING = 0.03


def marked(stroke: Stroke, decision: Decision, episode: Episode) -> Stroke:
    doubtful = bool(decision.confidence < DOUBTFUL_BELOW or episode.troubles)
    return replace(stroke, doubtful=doubtful, alternatives=decision.alternatives)


def score_is_sure(decision: Decision, episode: Episode) -> bool:
    return bool(decision.score_confidence >= DOUBTFUL_BELOW) and not episode.troubles


def as_evidence(stroke: Stroke, decision: Decision, episode: Episode) -> dict[str, Any]:
    """The `Evidence` to store with a stroke, as JSON, rounded to keep it small."""
    flick = next(flick for flick in episode.flicks if flick.seat is stroke.seat)
    before, line, outcome = episode.before, flick.base_line, decision.explanation.outcome
    coins = zip(before.chances[:, :STRIKER], before.at_mm.round().astype(int).tolist(), strict=True)
    return Evidence(
        confidence=round(decision.confidence, 4),
        doubts=_doubts(stroke, decision, episode) if stroke.doubtful else [],
        score_is_sure=score_is_sure(decision, episode),
        rest_s=round(episode.rest_s, 3),
        from_mm=[round(mm, 1) for mm in flick.from_mm],
        drops=[
            SeenDrop(drop.kind, round(drop.time_s, 3), cast(PocketName, drop.pocket))
            for drop in (outcome.drops if outcome else ())
        ],
        speed_mm_per_s=episode.speed_mm_per_s and round(episode.speed_mm_per_s),
        oversize_striker=episode.oversize_striker,
        paths=[
            SeenPath(path.kind, [[round(t, 3), round(x), round(y)] for t, x, y in path.points])
            for path in episode.paths
        ],
        coins=[RestingCoin(KINDS[chances.argmax()], *at_mm) for chances, at_mm in coins if chances.sum() > 0.5],
        pose=[[float(f"{value:.6g}") for value in row] for row in episode.pose],
        base_line_mm=[round(mm) for mm in (line.middle_mm, line.half_gap_mm, line.end_mm)],
    ).to_json()


def _doubts(stroke: Stroke, decision: Decision, episode: Episode) -> list[str]:
    others = decision.alternatives
    doubts = {
        "It may not have been a stroke.": decision.no_stroke > WORTH_SAYING,
        "A stroke may have been missed just before it.": decision.missed > WORTH_SAYING,
        "It is not clear who played.": any(other.seat is not stroke.seat for other in others),
        "It is not clear what left the board.": any(
            (other.pocketed, other.jumped) != (stroke.pocketed, stroke.jumped) for other in others
        ),
        "The coins on the board may not agree with the score.": decision.recounted > WORTH_SAYING,
    }
    return [*episode.troubles, *(doubt for doubt, holds in doubts.items() if holds)]
