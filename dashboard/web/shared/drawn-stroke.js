// Plays one stroke on a drawn board.

import { drawBoard, Layers, piecesAlong } from "./board.js";

const [BEFORE_S, HOLD_S] = [0.4, 0.8];

/**
 * Resolves when it has been shown, or the picture has left the page. Its paths then stay.
 * @param {SVGElement} svg
 * @param {import("./board.js").Trail[]} trails
 */
export function playStroke(svg, trails, rate = 0.5) {
  const layers = new Layers(drawBoard(svg, null));
  const lastsS = Math.max(0, ...trails.flatMap(({ points }) => points.map(([timeS]) => timeS)));
  const beganMs = performance.now();
  return new Promise((done) => {
    const draw = () => {
      const sinceFlickS = ((performance.now() - beganMs) / 1000) * rate - BEFORE_S;
      layers.show(piecesAlong(trails, sinceFlickS), trails, sinceFlickS);
      if (sinceFlickS < lastsS + HOLD_S && svg.isConnected) requestAnimationFrame(draw);
      else done(undefined);
    };
    requestAnimationFrame(draw);
  });
}
