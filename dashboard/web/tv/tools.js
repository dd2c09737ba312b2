// The row of buttons, which keeps out of sight until a pointer moves or a key is pressed.

import { find } from "../shared/dom.js";
import { atTable, inHall, keyOf, offerFullScreen } from "../shared/screen.js";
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

export function offerWall(severalTables) {
  Object.assign(find("#to-wall"), { hidden: !inHall && !severalTables, href: inHall ? "./" : "wall" });
}

for (const link of document.querySelectorAll("a.at-table, #invitation"))
  link.setAttribute("href", atTable(link.getAttribute("href")));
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
