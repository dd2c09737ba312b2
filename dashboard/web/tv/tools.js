// The row of buttons, which keeps out of sight until a pointer moves or a key is pressed.

import { find } from "../shared/dom.js";
import { inHall, keyOf, offerFullScreen } from "../shared/screen.js";
import { replayLastStroke } from "./stage/replay.js";

const LINGER_MS = 4000;
let timer = null;

function stir(event = null) {
  document.body.classList.toggle("by-keyboard", event?.type === "keydown");
  document.body.classList.add("stirred");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("stirred"), LINGER_MS);
}

for (const kind of ["pointermove", "pointerdown", "keydown"]) addEventListener(kind, stir);
stir();

offerFullScreen(find("#full-screen"));

find("#to-wall").hidden = !inHall;
for (const tool of document.querySelectorAll("#tools .at-table")) tool.toggleAttribute("hidden", inHall);

let replaying = false;

export function offerReplay(possible) {
  find("#replay").hidden = inHall || !possible;
}

export async function replay() {
  if (replaying || find("#replay").hidden) return;
  replaying = true;
  try {
    await replayLastStroke(find("#stage"));
  } finally {
    replaying = false;
  }
}

find("#replay").onclick = replay;
addEventListener("keydown", (event) => keyOf(event) === "r" && replay());
