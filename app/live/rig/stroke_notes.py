"""Tells the recorder of each stroke and each correction, so that a recording shows what was scored wrongly."""

from carromcam.hardware.recording.recorder import NotedStroke, Recorder
from carromcam.scoring.log.sheet import Sheet

KEPT_KEYS = ("seat", "pocketed", "jumped", "flags", "foul", "doubtful")


class StrokeNoter:
    """A follower of the table's sheet, which notes its changes. The strokes that it starts with are not noted."""

    def __init__(self, recorder: Recorder, match_id: str | None, sheet: Sheet) -> None:
        self.recorder, self._match_id, self._sheet = recorder, match_id, sheet
        self._strokes = _strokes_in(sheet)

    def follow(self, match_id: str | None, sheet: Sheet) -> None:
        if sheet is self._sheet:
            return
        strokes = _strokes_in(sheet)
        if match_id != self._match_id:  # One that already has several strokes is an old match, taken up again.
            self._strokes = strokes if len(strokes) > 1 else {}
        gone = {id_: NotedStroke(id_, None, {"removed": True}) for id_ in self._strokes.keys() - strokes.keys()}
        for stroke in (strokes | gone).values():
            if stroke.id not in self._strokes:
                self.recorder.note_stroke(stroke, ends_match=sheet.state.winner is not None)
            elif stroke != self._strokes[stroke.id]:
                self.recorder.note_correction(stroke)
        self._sheet, self._strokes, self._match_id = sheet, strokes | gone, match_id


def _strokes_in(sheet: Sheet) -> dict[str, NotedStroke]:
    return {
        row.id: NotedStroke(
            row.id, stroke["time"], {key: stroke[key] for key in KEPT_KEYS} | {"by": row.entry.reading.source}
        )
        for row, stroke in zip(sheet.stroke_rows, sheet.to_json()["strokes"], strict=True)
    }
