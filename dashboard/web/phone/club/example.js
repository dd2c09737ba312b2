// One stroke played on a drawn board, with the ways on from it: its report, and a drill of it.

import { ask } from "../../shared/api.js";
import { button } from "../../shared/controls.js";
import { element, shape } from "../../shared/dom.js";
import { playStroke } from "../../shared/drawn-stroke.js";
import { inHall } from "../../shared/screen.js";
import { startDrill } from "../drills.js";
import { role } from "../pairing.js";
import { sheet } from "../sheet.js";
import { showError } from "../toast.js";

/** Plays the strokes in turn, as a person asks. Each is a `match` and a `play`. */
export async function showExamples(examples, at = 0) {
  const { match, play } = examples[at];
  const stroke = await ask(`/api/matches/${match}/strokes/${play}`).catch(showError);
  if (!stroke) return;
  const board = shape("svg.example", { role: "img", "aria-label": "The stroke, drawn" });
  const drill = () => startDrill({ match, play, player: stroke.player }).catch(showError);
  sheet(
    [stroke.title, stroke.kind].filter(Boolean).join(" · "),
    board,
    element("p", stroke.ruling),
    element(
      "div.row",
      button(examples.length > 1 ? `Next (${at + 1} of ${examples.length})` : "Again", () =>
        showExamples(examples, (at + 1) % examples.length),
      ),
      !inHall && element("a.button", { href: `/replay/matches/${match}/?stroke=${play}` }, "Share it"),
      !inHall && stroke.may_drill && (await role()) && button("Make a drill of it", drill, "primary"),
    ),
  );
  playStroke(board, stroke.trails);
}
