// Locks the camera's focus, exposure and colour where the browser can. Left free, they follow every arm.

import { pause } from "../../shared/api.js";

const LOCKS = [
  { words: "focus", mode: "focusMode", values: ["focusDistance"] },
  { words: "exposure", mode: "exposureMode", values: ["exposureTime", "iso"] },
  { words: "colour", mode: "whiteBalanceMode", values: [] },
];
const SETTLE_MS = 700;
const STEADY_LOOKS = 3;
const HARM = 0.25; // Some phones lock to another value than the one in use.
const RELIT = 1 / 3; // The room's light has changed.
const SIDE_PX = 128;

/** Returns the picture's brightness, and the sharpness of its middle. */
function measure(video) {
  const pen = Object.assign(document.createElement("canvas"), { width: SIDE_PX, height: SIDE_PX }).getContext("2d");
  const greens = (left, top, across, down) => {
    pen.drawImage(video, left, top, across, down, 0, 0, SIDE_PX, SIDE_PX);
    return pen.getImageData(0, 0, SIDE_PX, SIDE_PX).data.filter((_, at) => at % 4 === 1);
  };
  const { videoWidth: width, videoHeight: height } = video;
  const level = greens(0, 0, width, height).sort()[SIDE_PX ** 2 / 2] + 1;
  const middle = greens(width / 2 - SIDE_PX, height / 2 - SIDE_PX, 2 * SIDE_PX, 2 * SIDE_PX);
  const edges = middle.reduce((sum, green, at) => sum + (green - (middle[at - 1] ?? green)) ** 2, 0);
  return { level, sharpness: Math.sqrt(edges) / level };
}

/** Returns a function to call each second with whether the board is in view. It resolves to a sentence on the lens. */
export function lens(video, track) {
  const able = LOCKS.filter(({ mode }) => track.getCapabilities?.()[mode]?.includes("manual"));
  const set = (constraint) =>
    track.applyConstraints({ advanced: [constraint] }).then(
      () => true,
      () => false,
    );
  let [locked, lockedAt, seen, unseen] = [[], null, 0, 0];

  async function lock({ mode, values }) {
    const [before, now] = [measure(video), track.getSettings()];
    const kept = Object.fromEntries(values.filter((name) => now[name]).map((name) => [name, now[name]]));
    if (!(await set({ [mode]: "manual", ...kept }))) return false;
    await pause(SETTLE_MS);
    const after = measure(video);
    const harmed = Math.abs(after.level / before.level - 1) > HARM || after.sharpness < (1 - HARM) * before.sharpness;
    if (harmed) await set({ [mode]: "continuous" });
    return !harmed;
  }

  return async (boardInView) => {
    if (!able.length || !video.videoWidth) return "This browser cannot lock the focus or the exposure.";
    const asLocked = boardInView && (!lockedAt || Math.abs(measure(video).level / lockedAt - 1) < RELIT);
    [seen, unseen] = asLocked ? [seen + 1, 0] : [0, unseen + 1];
    if (!lockedAt && seen >= STEADY_LOOKS) {
      for (const each of able) if (await lock(each)) locked.push(each);
      lockedAt = measure(video).level;
    } else if (lockedAt && unseen >= STEADY_LOOKS) {
      for (const { mode } of locked) await set({ [mode]: "continuous" });
      [locked, lockedAt] = [[], null];
    }
    return locked.length > 0 && `Locked: ${locked.map(({ words }) => words).join(", ")}.`;
  };
}
