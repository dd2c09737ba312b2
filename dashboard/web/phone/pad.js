// Keeps score by hand, in the way that this phone last chose: stroke by stroke, board by board, or by the final score.

import { button, choices, enabled } from "../shared/controls.js";
import { element, fill } from "../shared/dom.js";
import { countOf } from "../shared/lists.js";
import { boardForm, resultForm } from "./paper.js";
import { pick } from "./strokes.js";

/** @type {[string, string][]} */
const WAYS = [
  ["strokes", "Each stroke"],
  ["boards", "Each board"],
  ["result", "Final score"],
];

function strokePad({ on_turn: player, colour, on_bed: bed, broken }, enter, otherStroke) {
  const [own, other] = colour === "black" ? ["black", "white"] : ["white", "black"];
  const drop = (...kinds) =>
    enabled(
      pick(kinds, () => enter(kinds.join(" ") || "-")),
      kinds.every((kind) => !(countOf(kinds, kind) > bed[kind])),
    );
  return [
    element("h2.clipped", `${player}: what went down?`),
    element("div.grid.picks", drop(), drop(own)),
    element(
      "div.grid.three.picks",
      [drop(own, own), drop(other), drop("striker"), drop("queen")],
      broken ? button("Foul", () => enter("foul")) : button("No contact", () => enter("no_contact")),
      button("Something else", otherStroke),
    ),
  ];
}

/** Returns a function that gives the pad for the table as it stands. `enter` is given a play's line. */
export function scoringPad(enter, otherStroke) {
  const body = element("div.stack");
  let way = WAYS.find(([name]) => name === localStorage.getItem("score-by"))?.[0] ?? "strokes";
  let [control, drawn] = [null, ""];

  function content() {
    const { paper } = control;
    if (way === "boards") return [element("h2", paper.board), boardForm(paper, enter)];
    if (way === "result") return [element("h2", paper.game ?? "Final score"), resultForm(paper, enter)];
    return strokePad(control, enter, otherStroke);
  }

  // Only a change to the match starts it afresh, so that other news from the table wipes nothing half entered.
  function draw() {
    const now = JSON.stringify([way, control.version, control.on_turn, control.paper]);
    if (drawn !== now) fill(body, content());
    drawn = now;
  }

  function choose(chosen) {
    way = chosen;
    localStorage.setItem("score-by", way);
    draw();
  }

  const pad = element("div.stack", choices("How to keep score", WAYS, way, choose), body);
  return (latest) => {
    control = latest;
    draw();
    return pad;
  };
}
