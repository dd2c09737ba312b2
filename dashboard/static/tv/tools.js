// The row of buttons, which keeps out of sight until somebody stirs.

import { find, inHall, offerFullScreen } from "../dom.js";

const LINGER_MS = 4000;
let timer = null;

function stir() {
  document.body.classList.add("stirred");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("stirred"), LINGER_MS);
}

for (const kind of ["pointermove", "pointerdown", "keydown"]) addEventListener(kind, stir);
stir();

offerFullScreen(find("#full-screen"));

find("#to-wall").hidden = !inHall;
for (const tool of document.querySelectorAll("#tools .at-table")) tool.hidden = inHall;

let replaying = false;

export const offerReplay = (possible) => (find("#replay").hidden = inHall || !possible);

export async function replay() {
  if (replaying || find("#replay").hidden) return;
  replaying = true;
  await import("/report/static/last-stroke.js").then((module) => module.replayLastStroke(find("#stage"))).finally(() => (replaying = false));
}

find("#replay").onclick = replay;
addEventListener("keydown", (event) => event.key.toLowerCase() === "r" && !event.ctrlKey && !event.metaKey && replay());
