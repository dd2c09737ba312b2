"""Grades the product's answers, in the JSON that it prints, against a film's truth."""

from collections import Counter
from collections.abc import Iterable
from math import dist
from operator import eq
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

SAME_STROKE_S = 1.0
CONFIDENT = 0.99


def grade_strokes(truth: Json, said: Json) -> tuple[Counter[str], list[str]]:
    """The counts, and each fault in words. A stroke is right when its seat and all that left the bed agree.

    An error is silent when the stroke is not marked; for a missed stroke, when the next one is not.
    """
    counts: Counter[str] = Counter()
    faults, unmatched = [], list(said["strokes"])
    for true in truth["strokes"]:
        answer = min(unmatched, key=lambda stroke: abs(stroke["time"] - true["time"]), default=None)
        if answer is None or abs(answer["time"] - true["time"]) > SAME_STROKE_S:
            answer = None
        else:
            unmatched.remove(answer)
        right = answer is not None and _call(answer) == _call(true)
        marked, hardships = bool(answer and answer["doubtful"]), true.get("hardships", [])
        counts["doubtful or wrong"] += marked or not right
        counts.update(strokes=1, right=right, missed=answer is None, doubtful=marked)
        counts["wrong and unmarked"] += answer is not None and not right and not marked
        reported = answer or next((stroke for stroke in said["strokes"] if stroke["time"] > true["time"]), None)
        counts["silent"] += not right and not (reported and reported["doubtful"])
        if answer and (answer.get("confidence") or 0) >= CONFIDENT:
            counts.update({"sure": 1, "sure and right": right})
        for hardship in [*hardships, *true.get("habits", []), *truth.get("set_up", [])]:
            counts.update({f"with {hardship}": 1, f"right with {hardship}": right})
        _count_events(counts, true, answer)
        if not right or marked or (answer and set(answer["flags"]) != set(true["flags"])):
            told = answer and (_call(answer), answer["flags"], "doubtful" * marked)
            faults.append(f"{true['time']:.1f} s {hardships}: {_call(true)} {true['flags']}; said {told}")
    for phantom in unmatched:
        counts.update(phantom=1, silent=not phantom["doubtful"], doubtful=phantom["doubtful"])
        counts["sure"] += (phantom.get("confidence") or 0) >= CONFIDENT
        _count_events(counts, None, phantom)
        faults.append(f"{phantom['time']:.1f} s: phantom {_call(phantom)}{' doubtful' * phantom['doubtful']}")
    boards = truth["final"]["boards"]
    counts.update({"boards": len(boards), "boards right": sum(map(eq, boards, said["state"]["boards"]))})
    counts.update({"films": 1, "final states right": all(said["state"].get(k) == v for k, v in truth["final"].items())})
    return counts, faults


def _call(stroke: Json) -> tuple[str, list[str], list[str]]:
    return stroke["seat"], sorted(stroke["pocketed"]), sorted(stroke["jumped"])


def _events(stroke: Json | None) -> Counter[tuple[str, str]]:
    """A stroke's events, each as the name that it is counted under and the kind of piece."""
    if stroke is None:
        return Counter()
    pocketed = [(f"{'coin' if kind in ('white', 'black') else kind} pocketed", kind) for kind in stroke["pocketed"]]
    jumped = [("jump", kind) for kind in stroke["jumped"]]
    return Counter([("stroke", ""), *pocketed, *jumped, *((flag, "") for flag in stroke["flags"])])


def _count_events(counts: Counter[str], true: Json | None, answer: Json | None) -> None:
    for label, events in (
        ("true", _events(true)),
        ("said", _events(answer)),
        ("found", _events(true) & _events(answer)),
    ):
        counts.update(f"{label} {name}" for name, _ in events.elements())
    drops = [(drop["kind"], drop["pocket"]) for drop in answer["drops"]] if answer else []
    for place, drop in enumerate(true["pocket_events"] if true else []):
        counts.update({"drops": 1, "drops right": drops[place : place + 1] == [(drop["kind"], drop["pocket"])]})


def grade_tracks(truth: Iterable[Json], said: Iterable[Json]) -> Counter[str]:
    """Count pieces frame by frame. A piece is found when an answer of its kind lies within its radius."""
    counts: Counter[str] = Counter()
    names: dict[tuple[int, int], int] = {}  # A piece between two touches -> the id that it was last given.
    for true, answer in zip(truth, said, strict=True):
        for piece in (piece for piece in true["pieces"] if piece["visible"]):
            near = [p for p in answer["pieces"] if p["kind"] == piece["kind"] and _apart(p, piece) < piece["r"]]
            state = "moving" if piece["moving"] else "resting"
            counts.update({state: 1, f"{state} found": bool(near)})
            if near and not piece["moving"]:
                spell, name = (piece["id"], piece["touches"]), min(near, key=lambda p: _apart(p, piece))["id"]
                counts.update(rests=spell not in names, renamed=names.get(spell, name) != name)
                names[spell] = name
        counts["said"] += len(answer["pieces"])
        counts["false"] += sum(all(_apart(p, t) > 2 * t["r"] for t in true["pieces"]) for p in answer["pieces"])
    return counts


def _apart(a: Json, b: Json) -> float:
    return dist((a["x"], a["y"]), (b["x"], b["y"]))
