// What stands in the board's place: the latest strokes, or the ladder and results.

import { disc, element, fill, find } from "../../shared/dom.js";
import { fittedName, fittedSide } from "../../shared/fitted-name.js";
import { signed } from "../../shared/words.js";

const ROWS = 9; // Between the lobby's two panels.

function panelParts(title, note, rows, empty = "") {
  const strap = element("div.strap", element("h2", title), rows.length > 0 && element("small", note));
  return [strap, rows.length ? element("ol", rows) : element("p.empty", empty)];
}

const panel = (title, note, rows, empty = "") =>
  element("section.panel", { "aria-label": title }, panelParts(title, note, rows, empty));

export function showFeed(plays) {
  const row = ({ title, by, stroke, call }) =>
    stroke
      ? element(
          "li",
          element("span.place", title.split(" ")[1]),
          fittedName(by),
          element("span.what", stroke.pocketed.slice(0, 4).map(disc), fittedName(stroke.words)),
        )
      : element("li", element("span.place"), element("span.clipped", call));
  fill(find("#feed"), panelParts("Stroke by stroke", "Latest first", plays.map(row).reverse()));
}

function ladderRow({ place, name: player, won, drawn, lost, change, rating }) {
  const record = [won, ...(drawn ? [drawn] : []), lost].join("–");
  return element(
    "li",
    element("span.place", place),
    fittedName(player),
    element("span.aside", record),
    element("span.aside", signed(change)),
    element("b.figure", rating),
  );
}

function resultRow({ sides, conceded }) {
  const [first, second] = sides[1].won ? [sides[1], sides[0]] : sides;
  const named = (side) => fittedSide(side, `span.${side.won ? "won" : "lost"}`);
  const score = conceded ? "beat" : `${first.score} – ${second.score}`;
  return element("li.result", named(first), element("b", score), named(second));
}

const bestRow = (best, n) =>
  element("li", element("span.place", n + 1), fittedName(best.name), element("b.figure", best.strokes));

const STEPS = [
  "Open the control page, and give your names.",
  "Play. A wrong call is put right in two taps.",
  "Win, and climb the club ladder.",
];

function welcome() {
  const steps = STEPS.map((words, n) => element("li", element("span.place", n + 1), words));
  return Object.assign(panel("Fancy a game?", "", steps), { id: "welcome" });
}

export function showLobby({ ladder, results, bests }, practising) {
  if (practising) {
    fill(find("#lobby"), panel("Personal bests", "Strokes", bests.map(bestRow), "Clear the board to set the first."));
    return;
  }
  const recent = results.slice(0, ROWS - ladder.length);
  fill(
    find("#lobby"),
    ladder.length > 0 && panel("Club ladder", "Won–lost · Rating", ladder.map(ladderRow)),
    results.length === 0 && welcome(),
    recent.length > 0 && panel("Recent results", "Winner first", recent.map(resultRow)),
  );
}
