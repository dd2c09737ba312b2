// Every frame's pieces and pose, loaded half a minute at a time. carromcam/report/chunks.py writes them.

const CHUNKS_KEPT = 6;
const AHEAD_S = 5; // This near its end, or its start, a chunk's neighbour is fetched too.

export class Tracks {
  #starts = [];
  #chunks = new Map(); // Null while one is on its way.

  constructor(onLoad) {
    addEventListener("tracks", ({ detail: { number, frames } }) => {
      this.#chunks.set(number, unpacked(frames));
      for (const old of [...this.#chunks.keys()].slice(0, -CHUNKS_KEPT)) this.#chunks.delete(old);
      onLoad();
    });
  }

  use(reel) {
    this.#starts = reel.chunks_s;
  }

  // The frame that is shown at this time, or `steps` frames from it. Undefined until it has loaded.
  frameAt(time, steps = 0) {
    if (!this.#starts.length) return undefined;
    const number = Math.max(this.#starts.findLastIndex((start) => start <= time + 0.0015), 0);
    const frames = this.#chunk(number);
    const before = time < this.#starts[number] + AHEAD_S ? this.#chunk(number - 1) : null;
    const after = time > this.#starts[number + 1] - AHEAD_S || steps > 0 ? this.#chunk(number + 1) : null;
    if (!frames) return undefined;
    const index = Math.max(frames.findLastIndex((frame) => frame.time <= time + 0.0015), 0);
    return frames[index + steps] ?? (steps < 0 ? before?.at(-1) : after?.[0]) ?? frames[index];
  }

  #chunk(number) {
    if (number in this.#starts && !this.#chunks.has(number)) {
      this.#chunks.set(number, null);
      const script = Object.assign(document.createElement("script"), { src: `page/tracks-${number}.js` });
      script.onload = script.onerror = () => script.remove();
      document.head.append(script);
    }
    return this.#chunks.get(number);
  }
}

function unpacked(lines) {
  const onBed = new Map();
  let [pieces, pose] = [[], null];
  return lines.map(([ms, moved, gone, ...poses]) => {
    if (moved) {
      for (const piece of moved) onBed.set(piece[0], piece);
      for (const id of gone) onBed.delete(id);
      pieces = [...onBed.values()];
    }
    if (poses.length) [pose] = poses;
    return { time: ms / 1000, pieces, pose };
  });
}
