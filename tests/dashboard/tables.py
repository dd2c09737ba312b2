"""Tables for the dashboard to show: a real match, with strokes typed in place of a camera's."""

from dashboard.table import Bed, CameraStatus, SeenLine, SeenPiece, TableView
from scoring.match import Match
from scoring.notation.lines import read_play
from scoring.settings import RULE_SETS
from scoring.words import Kind, Seat, Source

PIECES = [(Kind.WHITE, 120, -40), (Kind.WHITE, -200, 130), (Kind.BLACK, 30, 180), (Kind.QUEEN, -60, -90)]
BED = Bed(
    346,
    22,
    tuple(SeenLine(seat, 251, 16, 219) for seat in Seat),
    tuple(SeenPiece(number, *piece, 16) for number, piece in enumerate(PIECES)),
)
EVIDENCE = {
    "doubts": ["A coin may lie under a hand."],
    "drops": [{"kind": "white", "time": 4.6, "pocket": "top-left"}],
    "paths": [
        {"kind": "striker", "points": [[4.2, 60, 251], [4.3, -150, -120], [4.9, -300, -60]]},
        {"kind": "white", "points": [[4.3, -170, -150], [4.6, -346, -346]]},
    ],
}


class TypedTable:
    def __init__(self, rules="club", doubles=False):
        self.match = Match.start(RULE_SETS[rules], doubles)
        self.view = TableView(self.match.sheet, CameraStatus.WATCHING, BED)
        self._listeners = []

    def on_change(self, listener):
        self._listeners.append(listener)

    def show(self, **changes):
        self.view = self.view._replace(sheet=self.match.sheet, **changes)
        for listener in self._listeners:
            listener()
        return self

    def play(self, *lines, evidence=None, source=Source.PERSON):
        for line in lines:
            self.match.record(read_play(line), source=source, video_s=4.2, evidence=evidence)
        return self.show()

    def win_board(self):
        """The side on turn takes the queen and all its coins."""
        board = self.match.state.board
        colour = board.colour_of(board.turn)
        return self.play(f"{colour}", f"queen {colour}", " ".join([colour] * (board.coins_of(board.turn) - 2)))
