// The camera's picture, with a ring on each pocket that can be dragged, or moved with the arrow keys.

import { pictureIn, request, send } from "../../shared/api.js";
import { element, find, write } from "../../shared/dom.js";
import { showError, toast } from "../toast.js";

const CORNERS = {
  "Top left": [0.25, 0.15],
  "Top right": [0.75, 0.15],
  "Bottom right": [0.75, 0.85],
  "Bottom left": [0.25, 0.85],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.003;

const picture = find("#picture");
/** @type {HTMLImageElement} */
const image = find("#picture img");
/** @type {HTMLButtonElement} */
const keep = find("#keep-pockets");
const places = Object.values(CORNERS); // As shares of the picture's width and height.
let size = [1, 1];

function place(n, share) {
  places[n] = share.map((part) => Math.min(1, Math.max(0, part)));
  Object.assign(rings[n].style, { left: `${places[n][0] * 100}%`, top: `${places[n][1] * 100}%` });
}

function ring(corner, n) {
  const made = element("button.pocket", {
    type: "button",
    "aria-label": `${corner} pocket: drag it, or use the arrow keys`,
  });
  const move = (from, by) => {
    keep.disabled = false;
    place(n, [from[0] + by[0], from[1] + by[1]]);
  };
  made.onpointerdown = (down) => {
    const from = places[n];
    made.setPointerCapture(down.pointerId);
    made.onpointermove = (now) =>
      move(from, [(now.clientX - down.clientX) / image.width, (now.clientY - down.clientY) / image.height]);
  };
  made.addEventListener("lostpointercapture", () => {
    made.onpointermove = null;
  });
  made.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(
      places[n],
      ARROWS[event.key].map((way) => way * KEY_STEP * (event.shiftKey ? 10 : 1)),
    );
  };
  return picture.appendChild(made);
}

const rings = Object.keys(CORNERS).map(ring);

async function use(pockets, words) {
  await send("/api/equipment/pockets", { pockets }, "PUT");
  keep.disabled = true;
  toast(words);
}

keep.onclick = () =>
  use(
    places.map(([x, y]) => [x * size[0], y * size[1]]),
    "The pockets are remembered.",
  ).catch(showError);
find("#find-pockets").onclick = () => use(null, "Looking for the board.").catch(showError);

export async function showBoard(equipment) {
  const answer = equipment.size && (await request("/api/equipment/picture.jpg"));
  find("#board").hidden = answer?.status !== 200;
  if (find("#board").hidden) return;
  await pictureIn(answer, image);
  size = equipment.size;
  const { pockets, pieces, pockets_given: given } = equipment;
  const shares = pockets?.map(([x, y]) => [x / size[0], y / size[1]]) ?? places;
  if (keep.disabled) for (const [n, share] of shares.entries()) place(n, share);
  const found = `${given ? "Using the pockets that you marked" : "Board found"}, with ${pieces} pieces on it.`;
  write(find("#found"), pieces === null ? "No board found yet: aim the camera at the whole board." : found);
  write(find("#notices"), equipment.notices.join(" "));
}
