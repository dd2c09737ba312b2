"""The files of a report, by name. `analyse --out` writes them all; the dashboard makes each as it is asked for."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from carromcam.dashboard.report.content import match_content_json, play_json, summary_json
from carromcam.dashboard.report.segments import SegmentedMatch
from carromcam.dashboard.views.plays import numbered
from carromcam.scoring.analysis.exports import match_json, players_csv, strokes_csv
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules.plays import PaperEntry, Stroke
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.typed_games import write_game

_STATIC = Path(__file__).parents[1] / "static"
FILMS = {"annotated.mp4": "Video with the score", "highlights.mp4": "Highlights"}
_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)
_EXPORTS = {
    "card.html": "Score card to print",
    "strokes.csv": "Strokes for a spreadsheet",
    "players.csv": "Statistics for a spreadsheet",
    "match.txt": "The game as text",
    "match.json": "Everything as JSON",
}


@dataclass(frozen=True)
class Report:
    """The report of one video or one match: a page, a score card and exports.

    `films` are those of FILMS that exist. `extras` goes to the page's script as it is.
    """

    title: str
    matches: Sequence[SegmentedMatch]
    warning: str | None = None
    films: Sequence[str] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)

    def files(self) -> dict[str, Callable[[], str]]:
        """Return what makes each file's text, by the file's name."""
        files = page_files() | {"page/data.js": lambda: script_calling("report", self._json())}
        for index, match in enumerate(self.matches):
            makers = zip(_EXPORTS, (self._card, strokes_csv, players_csv, self._text, self._everything), strict=True)
            files |= {self._numbered(name, index): partial(make, match.sheet) for name, make in makers}
        return files

    def _numbered(self, name: str, index: int) -> str:
        return name.replace(".", f"-{index + 1}.") if len(self.matches) > 1 else name

    def _json(self) -> dict[str, Any]:
        shown = []
        for index, match in enumerate(self.matches):
            downloads = [(self._numbered(name, index), words) for name, words in _EXPORTS.items()]
            shown.append(match_content_json(match) | {"downloads": downloads + [(it, FILMS[it]) for it in self.films]})
        return {"title": self.title, "warning": self.warning, "matches": shown, **self.extras}

    def _card(self, sheet: Sheet) -> str:
        names = Names.of(sheet.set_up, whole=True)
        plays = [
            play_json(row, names) | {"number": number if isinstance(row.play, Stroke) else None}
            for number, row in numbered(sheet)
            if isinstance(row.play, Stroke | PaperEntry) and sheet.stroke_rows
        ]
        card = _TEMPLATES.get_template("card.html")
        return card.render(summary_json(sheet, names), title=self.title, warning=self.warning, plays=plays)

    def _text(self, sheet: Sheet) -> str:
        return (f"# {' '.join(self.warning.split())}\n" if self.warning else "") + write_game(sheet)

    def _everything(self, sheet: Sheet) -> str:
        return json.dumps(match_json(sheet) | {"warning": self.warning}, indent=1) + "\n"


def page_files() -> dict[str, Callable[[], str]]:
    """Return what makes each of the files that are the same in every report."""
    return {
        "index.html": partial(_static, "report.html"),
        "page/report.js": partial(_static, "report.js"),
        "page/report.css": partial(_static, "report.css"),
        "page/card.css": partial(_static, "card.css"),
        "page/icon.svg": partial(_static, "icon.svg"),
    }


def script_calling(name: str, value: Any) -> str:
    """Return a script that sends the page an event with this value. A page on disk may run a script, but not fetch."""
    return f'dispatchEvent(new CustomEvent("{name}", {{detail:\n{json.dumps(value, separators=(",", ":"))}\n}}));\n'


def value_in(script: str) -> Any:
    """Return the value that `script_calling` was given."""
    return json.loads(script.splitlines()[1])


def _static(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")
