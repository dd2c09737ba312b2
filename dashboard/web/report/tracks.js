// Every frame's pieces and pose, loaded half a minute at a time. app/report/chunks.py writes them.

import { runScript } from "../shared/dom.js";
import { lastIndexWhere, lastOf } from "../shared/lists.js";

const CHUNKS_KEPT = 6;
const AHEAD_S = 5; // This near its end, or its start, a chunk's neighbour is fetched too.

/** The tracks of a segment, of which only a few chunks are held at a time. */
export class Tracks {
  #starts = [];
  #chunks = new Map(); // Null while one is on its way.

  constructor(onLoad) {
    addEventListener("tracks", (/** @type {CustomEvent} */ event) => {
      const { number, frames } = event.detail;
      this.#chunks.set(number, unpacked(frames));
      for (const old of [...this.#chunks.keys()].slice(0, -CHUNKS_KEPT)) this.#chunks.delete(old);
      onLoad();
    });
  }

  use(segment) {
    this.#starts = segment.chunks_s;
  }

  // The frame that is shown at this time, or `steps` frames from it. Undefined until it has loaded.
  frameAt(time, steps = 0) {
    if (!this.#starts.length) return undefined;
    const number = Math.max(
      lastIndexWhere(this.#starts, (start) => start <= time + 0.0015),
      0,
    );
    const frames = this.#chunk(number);
    const before = time < this.#starts[number] + AHEAD_S ? this.#chunk(number - 1) : null;
    const after = time > this.#starts[number + 1] - AHEAD_S || steps > 0 ? this.#chunk(number + 1) : null;
    if (!frames) return undefined;
    const index = Math.max(
      lastIndexWhere(frames, (frame) => frame.time <= time + 0.0015),
      0,
    );
    return frames[index + steps] ?? (steps < 0 ? lastOf(before ?? []) : after?.[0]) ?? frames[index];
  }

  #chunk(number) {
    if (number in this.#starts && !this.#chunks.has(number)) {
      this.#chunks.set(number, null);
      runScript(`page/tracks-${number}.js`);
    }
    return this.#chunks.get(number);
  }
}

function unpacked(lines) {
  const onBed = new Map();
  let [pieces, pose] = [[], null];
  return lines.map(([ms, moved, gone, newPose]) => {
    if (moved) {
      for (const piece of moved) onBed.set(piece[0], piece);
      for (const id of gone) onBed.delete(id);
      pieces = [...onBed.values()];
    }
    if (newPose !== undefined) pose = newPose; // Null when the board is lost.
    return { time: ms / 1000, pieces, pose };
  });
}
