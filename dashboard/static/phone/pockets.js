// The camera's picture, with a ring on each pocket that can be dragged, or moved with the arrow keys.

import { report, send, toast } from "../api.js";
import { element, find, write } from "../dom.js";

const CORNERS = { "Top left": [0.25, 0.15], "Top right": [0.75, 0.15], "Bottom right": [0.75, 0.85], "Bottom left": [0.25, 0.85] };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.003;

const [picture, image, keep] = [find("#picture"), find("#picture img"), find("#keep-pockets")];
const places = Object.values(CORNERS); // As shares of the picture's width and height.
let size = [1, 1];

function place(n, share) {
  places[n] = share.map((part) => Math.min(1, Math.max(0, part)));
  Object.assign(rings[n].style, { left: `${places[n][0] * 100}%`, top: `${places[n][1] * 100}%` });
}

function ring(corner, n) {
  const made = element("button.pocket", { type: "button", "aria-label": `${corner} pocket: drag it, or use the arrow keys` });
  const move = ([x, y], [dx, dy]) => {
    keep.disabled = false;
    place(n, [x + dx, y + dy]);
  };
  made.onpointerdown = (down) => {
    const from = places[n];
    made.setPointerCapture(down.pointerId);
    made.onpointermove = (now) => move(from, [(now.clientX - down.clientX) / image.width, (now.clientY - down.clientY) / image.height]);
  };
  made.onlostpointercapture = () => (made.onpointermove = null);
  made.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(places[n], ARROWS[event.key].map((way) => way * KEY_STEP * (event.shiftKey ? 10 : 1)));
  };
  return picture.appendChild(made);
}

const rings = Object.keys(CORNERS).map(ring);

async function use(pockets, words) {
  await send("/api/equipment/pockets", { pockets }, "PUT");
  keep.disabled = true;
  toast(words);
}

keep.onclick = () => use(places.map(([x, y]) => [x * size[0], y * size[1]]), "The pockets are remembered.").catch(report);
find("#find-pockets").onclick = () => use(null, "Looking for the board.").catch(report);

export async function showBoard(equipment) {
  const answer = equipment.size && (await fetch("/api/equipment/picture.jpg"));
  find("#board").hidden = answer?.status !== 200;
  if (find("#board").hidden) return;
  const earlier = image.src;
  image.src = URL.createObjectURL(await answer.blob());
  await image.decode();
  URL.revokeObjectURL(earlier);
  size = equipment.size;
  const { pockets, pieces, pockets_given: given } = equipment;
  if (keep.disabled) places.forEach((usual, n) => place(n, pockets ? [pockets[n][0] / size[0], pockets[n][1] / size[1]] : usual));
  const found = `${given ? "Using the pockets that you marked" : "Board found"}, with ${pieces} pieces on it.`;
  write(find("#found"), pieces === null ? "No board found yet: aim the camera at the whole board." : found);
  write(find("#notices"), equipment.notices.join(" "));
}
