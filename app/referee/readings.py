"""A decided stroke as the log keeps it: with its doubts, and the evidence beside it."""

from dataclasses import replace
from typing import Any, cast

from carromcam.referee.decoder import Decision
from carromcam.referee.priors import AT_ODDS_DOUBTFUL_BELOW, DOUBTFUL_BELOW
from carromcam.scoring.log.evidence import Evidence, PocketName, RestingCoin, SeenDrop, SeenPath
from carromcam.scoring.rules.plays import Stroke
from carromcam.vision.detection.detections import KINDS, STRIKER
from carromcam.vision.evidence.episode import CLEAR_DROP, Episode

WORTH_SAYING = 0.03
CLEARLY_GONE = 0.7  # Of a coin.


def marked(stroke: Stroke, decision: Decision, episode: Episode) -> Stroke:
    doubtful = bool(decision.confidence < _doubtful_below(decision, episode) or episode.troubles)
    return replace(stroke, doubtful=doubtful, alternatives=decision.alternatives)


def score_is_sure(decision: Decision, episode: Episode) -> bool:
    return bool(decision.score_confidence >= _doubtful_below(decision, episode)) and not episode.troubles


def _doubtful_below(decision: Decision, episode: Episode) -> float:
    at_odds = _loses_a_coin(decision, episode) or _leaves_out_a_drop(decision, episode)
    return AT_ODDS_DOUBTFUL_BELOW if at_odds else DOUBTFUL_BELOW


def _leaves_out_a_drop(decision: Decision, episode: Episode) -> bool:
    """Whether a piece was seen to drop that, by this decision, did not."""
    stroke = decision.explanation.stroke
    seen = (kind for kind, chance in zip(KINDS, episode.drops.max(axis=0), strict=True) if chance > CLEAR_DROP)
    return any(kind not in (stroke.pocketed if stroke else ()) for kind in seen)


def _loses_a_coin(decision: Decision, episode: Episode) -> bool:
    """Whether a coin has gone from view that, by this decision, is still on the bed."""
    stroke, gone = decision.explanation.stroke, episode.before.chances.sum(axis=0) - episode.after.chances.sum(axis=0)
    off = stroke.pocketed + stroke.jumped if stroke else ()
    return any(gone[kind] - off.count(KINDS[kind]) > CLEARLY_GONE for kind in range(STRIKER))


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
        "A stroke may have been missed after it.": decision.missed_after > WORTH_SAYING,
        "It is not clear who played.": any(other.seat is not stroke.seat for other in others),
        "It is not clear what left the board.": any(
            (other.pocketed, other.jumped) != (stroke.pocketed, stroke.jumped) for other in others
        ),
        "A coin that should be on the board is out of sight.": _loses_a_coin(decision, episode),
        "A piece seemed to drop that was not scored.": _leaves_out_a_drop(decision, episode),
        "The coins on the board may not agree with the score.": decision.recounted > WORTH_SAYING,
    }
    return [*episode.troubles, *(doubt for doubt, holds in doubts.items() if holds)]
