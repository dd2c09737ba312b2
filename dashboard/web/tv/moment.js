// Shows a band across the screen when a queen is covered, or a board or a match is won.

import { disc, element, fill, find } from "../shared/dom.js";
import { fittedSide } from "../shared/fitted-name.js";
import { serverTime } from "../shared/updates.js";

const SECONDS = { queen: 3, board: 5, game: 6, match: 9, practice: 6 };
const FADE_MS = 400;

let timers = [];
let showing = null;

export function showMoment(moment) {
  const stage = find("#moment");
  const leftMs = moment ? (moment.at + SECONDS[moment.kind] - serverTime()) * 1000 : 0;
  if (leftMs > 0 && JSON.stringify(moment) === showing) return;
  showing = JSON.stringify(moment);
  timers.forEach(clearTimeout);
  fill(stage).className = "";
  if (leftMs <= 0) return;
  const { kind, title, name, detail } = moment;
  const whose = name && fittedSide({ name }, "p.whose");
  fill(
    stage,
    element(
      `div.band.${kind}`,
      element("p.what", kind === "queen" && disc("queen"), title),
      whose,
      detail && element("p.detail", detail),
    ),
  );
  timers = [setTimeout(() => stage.classList.add("leaving"), leftMs), setTimeout(() => fill(stage), leftMs + FADE_MS)];
}
