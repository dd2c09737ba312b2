// A ring for each pocket on a picture, which can be dragged, or moved with the arrow keys.

import { element } from "../shared/dom.js";

const CORNERS = {
  "Top left": [0.25, 0.15],
  "Top right": [0.75, 0.15],
  "Bottom right": [0.75, 0.85],
  "Bottom left": [0.25, 0.85],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.003;

/** Puts the rings on an image, in its parent. Their `places` are shares of its width and height. */
export function pocketRings(image, onMove) {
  const places = Object.values(CORNERS);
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
      onMove();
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
    return image.parentElement.appendChild(made);
  }

  const rings = Object.keys(CORNERS).map(ring);

  const show = (shares) => {
    for (const [n, share] of shares.entries()) place(n, share);
  };
  show(places);
  return { show, inPixels: (size) => places.map(([x, y]) => [x * size[0], y * size[1]]) };
}
