// The camera's picture, with its pockets to be put right.

import { pictureIn, request, send } from "../../shared/api.js";
import { find, write } from "../../shared/dom.js";
import { pocketRings } from "../rings.js";
import { showError, toast } from "../toast.js";

/** @type {[HTMLImageElement, HTMLButtonElement]} */
const [image, keep] = [find("#picture img"), find("#keep-pockets")];
const rings = pocketRings(image, () => {
  keep.disabled = false;
});
let size = [1, 1];

async function use(pockets, words) {
  await send("/api/equipment/pockets", { pockets }, "PUT");
  keep.disabled = true;
  toast(words);
}

keep.onclick = () => use(rings.inPixels(size), "The pockets are remembered.").catch(showError);
find("#find-pockets").onclick = () => use(null, "Looking for the board.").catch(showError);

export async function showBoard(equipment) {
  const answer = equipment.size && (await request("/api/equipment/picture.jpg"));
  find("#board").hidden = answer?.status !== 200;
  if (find("#board").hidden) return;
  await pictureIn(answer, image);
  size = equipment.size;
  const { pockets, pieces, pockets_given: given } = equipment;
  if (keep.disabled && pockets) rings.show(pockets.map(([x, y]) => [x / size[0], y / size[1]]));
  const found = `${given ? "Using the pockets that you marked" : "Board found"}, with ${pieces} pieces on it.`;
  write(find("#found"), pieces === null ? "No board found yet: aim the camera at the whole board." : found);
  write(find("#notices"), equipment.notices.join(" "));
}
