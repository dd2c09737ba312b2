"""The files of a report, by name. `analyse --out` writes them all; the dashboard makes each as it is asked for."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from carromcam.dashboard.report.content import play_json, story_json, summary_json
from carromcam.dashboard.report.segments import SegmentedMatch
from carromcam.scoring.analysis.exports import match_json, players_csv, strokes_csv
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.typed_games import write_game

STATIC = Path(__file__).with_name("static")
FILMS = {"annotated.mp4": "Video with the score", "highlights.mp4": "Highlights"}
_TEMPLATES = Environment(loader=FileSystemLoader(STATIC.with_name("templates")), autoescape=True)
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORTS = {
    "card.html": "Score card to print",
    "strokes.csv": "Strokes for a spreadsheet",
    "players.csv": "Statistics for a spreadsheet",
    "match.txt": "The game as text",
    "match.json": "Everything as JSON",
}


@dataclass(frozen=True)
class Report:
    """`films` are those of FILMS that exist. `extras` goes to the page's script as it is."""

    title: str
    showings: Sequence[SegmentedMatch]
    warning: str | None = None
    films: Sequence[str] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)

    def files(self) -> dict[str, Callable[[], str]]:
        files = page_files() | {"page/data.js": lambda: script_calling("report", self._json())}
        for index, showing in enumerate(self.showings):
            makers = zip(_EXPORTS, (self._card, strokes_csv, players_csv, self._text, self._everything), strict=True)
            files |= {self._numbered(name, index): partial(make, showing.sheet) for name, make in makers}
        return files

    def _numbered(self, name: str, index: int) -> str:
        return name.replace(".", f"-{index + 1}.") if len(self.showings) > 1 else name

    def _json(self) -> dict[str, Any]:
        matches = []
        for index, showing in enumerate(self.showings):
            downloads = [(self._numbered(name, index), words) for name, words in _EXPORTS.items()]
            matches.append(story_json(showing) | {"downloads": downloads + [(it, FILMS[it]) for it in self.films]})
        return {"title": self.title, "warning": self.warning, "matches": matches, **self.extras}

    def _card(self, sheet: Sheet) -> str:
        names = Names.of(sheet.set_up, whole=True)
        plays = [play_json(row, names) for row in sheet.stroke_rows]
        card = _TEMPLATES.get_template("card.html")
        return card.render(summary_json(sheet, names), title=self.title, warning=self.warning, plays=plays)

    def _text(self, sheet: Sheet) -> str:
        return (f"# {' '.join(self.warning.split())}\n" if self.warning else "") + write_game(sheet)

    def _everything(self, sheet: Sheet) -> str:
        return json.dumps(match_json(sheet) | {"warning": self.warning}, indent=1) + "\n"


def page_files() -> dict[str, Callable[[], str]]:
    """Those that are the same in every report."""
    return {
        "index.html": partial(_static, "report.html"),
        "page/report.js": partial(_as_one_script, "report.js"),
        "page/report.css": lambda: "".join(map(_static, ("board.css", "report.css", "figures.css"))),
        "page/card.css": partial(_static, "card.css"),
        "page/icon.svg": partial(_static, "../../static/icon.svg"),
    }


def script_calling(name: str, value: Any) -> str:
    """A page on disk may run a script beside it, but may not fetch one. So its data comes as an event."""
    return f'dispatchEvent(new CustomEvent("{name}", {{detail:\n{json.dumps(value, separators=(",", ":"))}\n}}));\n'


def value_in(script: str) -> Any:
    """What `script_calling` was given."""
    return json.loads(script.splitlines()[1])


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _as_one_script(main: str) -> str:
    """Nor may it import modules, so they are joined, each after those that it needs. They share their names."""
    needs, waiting = {}, [main]
    while waiting:
        name = waiting.pop()
        needs[name] = _IMPORT.findall(_static(name))
        waiting += [other for other in needs[name] if other not in needs]
    joined = "\n".join(_IMPORT.sub("", _static(name)) for name in TopologicalSorter(needs).static_order())
    return '"use strict";\n{\n' + re.sub(r"^export ", "", joined, flags=re.MULTILINE) + "}\n"
