// The switch between the drawing, the camera's picture and both. Only a paired screen has it.

import { find } from "../../shared/dom.js";
import { keyOf } from "../../shared/screen.js";

const VIEWS = ["drawing", "camera", "both"];
const PEEK_MS = 8000; // Between matches, how long a switch shows the board before the club comes back.

const button = find("#view");
// The demo names a view of its own. It shares an address with a real table, so neither takes the other's choice.
const opening = document.documentElement.dataset.opening;
const memory = opening ? sessionStorage : localStorage;
let chosen = [new URLSearchParams(location.search).get("view"), memory.getItem("view"), opening, "drawing"].find(
  (name) => VIEWS.includes(name),
);
let paired = false;
let peek = null;
let changed = () => {};

export function onViewChange(listener) {
  changed = listener;
}

/** The view that this screen may show, and whether somebody has only just switched to it. */
export function offerViews(hasCamera) {
  button.hidden = !(paired && hasCamera);
  button.textContent = `View: ${chosen}`;
  return button.hidden ? { view: "drawing", peeking: false } : { view: chosen, peeking: peek !== null };
}

export function setPaired(now) {
  if (paired === now) return;
  paired = now;
  changed();
}

function endPeek() {
  peek = null;
  changed();
}

function switchView() {
  if (button.hidden) return;
  chosen = VIEWS[(VIEWS.indexOf(chosen) + 1) % VIEWS.length];
  memory.setItem("view", chosen);
  clearTimeout(peek);
  peek = setTimeout(endPeek, PEEK_MS);
  changed();
}

button.onclick = switchView;
addEventListener("keydown", (event) => keyOf(event) === "v" && !event.repeat && switchView());
addEventListener("unpaired", () => setPaired(false));
