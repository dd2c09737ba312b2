from carromcam.scoring.log.events import Amend
from carromcam.scoring.log.evidence import Evidence, RestingCoin, SeenDrop, SeenPath, evidence_of
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.terms import Kind, Source
from carromcam.scoring.text.notation import read_play

STORED = {
    "confidence": 0.9,
    "doubts": ["A hand was in the way."],
    "score_is_sure": True,
    "rest": 5.5,
    "from": [60.5, 251.0],
    "drops": [{"kind": "white", "time": 4.6, "pocket": "top-left"}],
    "speed": 2100,
    "oversize_striker": False,
    "paths": [{"kind": "white", "points": [[4.3, -170, -150], [4.6, -346, -346]]}],
    "pieces": [["white", -170, -150]],
    "pose": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    "base_line": [251, 16, 219],
}


def seen(evidence):
    match = MatchLog.start()
    match.record(read_play("white"), source=Source.CAMERA, evidence=evidence)
    return match


def test_evidence_is_stored_as_it_is_read():
    evidence = evidence_of(seen(STORED).sheet.rows[0].entry)
    assert evidence.drops == [SeenDrop(Kind.WHITE, 4.6, "top-left")]
    assert evidence.paths == [SeenPath(Kind.WHITE, STORED["paths"][0]["points"])]
    assert evidence.coins == [RestingCoin(Kind.WHITE, -170, -150)]
    assert seen(evidence.to_json()).events[-1].evidence == STORED


def test_missing_and_unknown_keys_are_passed_over():
    evidence = Evidence.from_json({"speed": 900, "spin": 3, "pieces": [["queen", 1, 2, 0.8]]})
    assert (evidence.speed_mm_per_s, evidence.coins) == (900, [RestingCoin(Kind.QUEEN, 1, 2)])
    assert (evidence.from_mm, evidence.rest_s, evidence.paths, evidence.score_is_sure) == (None, None, [], False)
    assert Evidence.from_json(["no", "object"]) == Evidence()


def test_a_persons_correction_overrules_the_confidence_and_the_drops_but_not_the_paths():
    match = seen(STORED)
    match.record(Amend(match.sheet.rows[0].id, read_play("black")))
    evidence = evidence_of(match.sheet.rows[0].entry)
    assert (evidence.confidence, evidence.drops, len(evidence.paths)) == (None, [], 1)
