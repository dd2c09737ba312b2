// Sends the frames as JPEGs, a few at a time. One request is under way at most, and only the newest frames wait for it.
// It is not a WebSocket, as a browser may refuse one to a certificate that it has only been told to put up with.

import { ask, newKey, pause } from "../../shared/api.js";

const LONG_SIDE_PX = 1280;
const BATCH_MS = 100; // Fewer requests cost the computer less, and each frame waits this long at most.
const HELD_MS = 400;
const PATIENCE_MS = 2000;
const [RETRY_MS, REFUSED_MS] = [250, 2000];
const [SLOW_MS, QUICK_MS] = [300, 120]; // Of a request.
const [CALM_MS, LONGEST_CALM_MS] = [3000, 60000]; // So long must requests be quick before a better step is tried.
// The frame rate matters most, so it is given up last.
const STEPS = [
  { scale: 1, quality: 0.75, gapMs: 20 },
  { scale: 1, quality: 0.5, gapMs: 20 },
  { scale: 0.75, quality: 0.5, gapMs: 20 },
  { scale: 0.55, quality: 0.5, gapMs: 20 },
  { scale: 0.55, quality: 0.4, gapMs: 50 },
];

/** Returns the choice of step, which follows how long the requests take. */
function adapting() {
  let [step, usualMs, changedMs, calmMs, wentUp] = [0, QUICK_MS, 0, CALM_MS, false];
  function note(tookMs) {
    const sinceMs = performance.now() - changedMs;
    usualMs += 0.3 * (tookMs - usualMs);
    const by = usualMs > SLOW_MS && sinceMs > 2 * HELD_MS ? 1 : usualMs < QUICK_MS && sinceMs > calmMs ? -1 : 0;
    if (!by || !STEPS[step + by]) return;
    if (wentUp) calmMs = by > 0 && sinceMs < 2 * calmMs ? Math.min(2 * calmMs, LONGEST_CALM_MS) : CALM_MS;
    [step, changedMs, wentUp, usualMs] = [step + by, performance.now(), by < 0, (SLOW_MS + QUICK_MS) / 2];
  }
  return { note, step: () => step };
}

// `toBlob` waits for an idle moment, which a busy phone may not have for seconds.
function record(canvas, quality, takenMs) {
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(12 + text.length);
  const head = new DataView(bytes.buffer);
  head.setFloat64(0, takenMs, true);
  head.setUint32(8, text.length, true);
  for (let at = 0; at < text.length; at += 1) bytes[12 + at] = text.charCodeAt(at);
  return bytes;
}

function joined(records) {
  const bytes = new Uint8Array(records.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const each of records) {
    bytes.set(each, at);
    at += each.length;
  }
  return bytes;
}

/**
 * Returns `add(ms)`, to be called while the video shows each frame, and `takeOver()`.
 * `onSent` is told of each request: how many `frames` went at which `step`, or the `error`.
 * @param {HTMLVideoElement} video
 */
export function sender(video, battery, onSent) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  const link = adapting();
  let [name, held, size, lastMs] = [newKey(), [], [0, 0], Number.NEGATIVE_INFINITY];

  function add(takenMs) {
    const { scale, quality, gapMs } = STEPS[link.step()];
    if (!name || Math.abs(takenMs - lastMs) < gapMs) return;
    const fit = Math.min(1, LONG_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
    const now = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * fit));
    const [width, height] = now.map((side) => Math.round(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.drawImage(video, 0, 0, width, height);
    held = held.filter((frame) => now[0] === size[0] && takenMs - frame.takenMs < HELD_MS);
    held.push({ takenMs, heldMs: performance.now(), bytes: record(canvas, quality, takenMs) });
    [size, lastMs] = [now, takenMs];
  }

  async function sendHeld() {
    const frames = held.splice(0).filter(({ heldMs }) => performance.now() - heldMs < 2 * HELD_MS);
    if (!frames.length) return 10;
    const [power, beganMs] = [battery(), performance.now()];
    const level = power ? `&battery=${power.percent}${power.charging ? "&charging" : ""}` : "";
    const error = await ask(`/api/camera/frames?sender=${name}&width=${size[0]}&height=${size[1]}${level}`, {
      method: "POST",
      body: joined(frames.map(({ bytes }) => bytes)),
      headers: { "Content-Type": "application/octet-stream" },
      patienceMs: PATIENCE_MS,
    }).then(
      () => null,
      (failure) => failure,
    );
    const tookMs = performance.now() - beganMs;
    if (!error || tookMs > SLOW_MS) link.note(tookMs);
    if (error?.status === 410) name = null;
    onSent({ error, frames: frames.length, step: link.step() });
    return error ? (error.lost ? RETRY_MS : REFUSED_MS) : BATCH_MS - tookMs;
  }

  (async () => {
    for (;;) await pause(await sendHeld());
  })();
  const takeOver = () => {
    name = newKey();
  };
  return { add, takeOver };
}
