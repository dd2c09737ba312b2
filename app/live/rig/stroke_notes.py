"""Tells the recorder of each stroke and each correction, so that a recording shows what was called wrongly."""

from carromcam.hardware.recording.recorder import NotedStroke, Recorder
from carromcam.scoring.log.sheet import Sheet

KEPT_KEYS = ("seat", "pocketed", "jumped", "flags", "foul", "doubtful")


class StrokeNoter:
    """The strokes of `sheet` are from before this run, so only changes to them are noted."""

    def __init__(self, recorder: Recorder, match_id: str | None, sheet: Sheet) -> None:
        self._recorder, self._match_id, self._sheet = recorder, match_id, sheet
        self._calls = _calls(sheet)

    def follow(self, match_id: str | None, sheet: Sheet) -> None:
        if sheet is self._sheet:
            return
        calls = _calls(sheet)
        if match_id != self._match_id:  # One that already has several strokes is an old match, taken up again.
            self._calls = calls if len(calls) > 1 else {}
        gone = {id_: NotedStroke(id_, None, {"removed": True}) for id_ in self._calls.keys() - calls.keys()}
        for call in (calls | gone).values():
            if call.id not in self._calls:
                self._recorder.note_stroke(call, ends_match=sheet.state.winner is not None)
            elif call != self._calls[call.id]:
                self._recorder.note_correction(call)
        self._sheet, self._calls, self._match_id = sheet, calls | gone, match_id


def _calls(sheet: Sheet) -> dict[str, NotedStroke]:
    return {
        row.id: NotedStroke(
            row.id, stroke["time"], {key: stroke[key] for key in KEPT_KEYS} | {"by": row.entry.reading.source}
        )
        for row, stroke in zip(sheet.stroke_rows, sheet.to_json()["strokes"], strict=True)
    }
