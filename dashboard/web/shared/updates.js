// Follows the server's view: by an event stream where there can be one, and by polling where there cannot.

import { request } from "./api.js";
import { atTable } from "./screen.js";

const POLL_MS = 1000;
const QUIET_MS = 3000; // Longer than the gap between heartbeats.
const STALE_MS = 6000;
const STREAM_RETRY_MS = 10000;

let aheadS = 0;

/** Unix seconds by the server's clock, which a television's need not agree with. */
export const serverTime = () => Date.now() / 1000 + aheadS;

/**
 * Calls `show[part](value)` with each part of the view as it changes, `showStale(bool)` as the link comes and goes,
 * and `onCue(name)` when a phone asks the screens for something. Returns a function that fetches the view at once.
 * @param {Record<string, (value: any) => unknown>} show
 * @param {(stale: boolean) => unknown} showStale
 * @param {(name: string) => unknown} onCue
 */
export function follow(show, showStale, onCue = () => {}) {
  const query = `?parts=${Object.keys(show)}`;
  /** @type {Record<string, string>} */
  const shown = {};
  /** @type {EventSource | null} */
  let stream = null;
  let heardMs = performance.now();
  let streamedMs = 0;
  let changedMs = 0;
  let refused = false;
  let polling = false;

  /** @type {(part: string, value: any) => void} */
  function take(part, value) {
    heardMs = performance.now();
    showStale(false);
    if (part === "time") aheadS = value - Date.now() / 1000;
    else if (part === "cue") onCue(value.do);
    else if (JSON.stringify(value) !== shown[part]) {
      shown[part] = JSON.stringify(value);
      show[part](value);
    }
  }

  function openStream() {
    const opened = new EventSource(atTable(`/api/events${query}`));
    stream = opened;
    streamedMs = performance.now();
    opened.onerror = () => {
      refused = opened.readyState === EventSource.CLOSED; // The server has no place for it, as against being gone.
      opened.close(); // `check` polls meanwhile, and opens another in its own time.
    };
    for (const part of ["time", "cue", ...Object.keys(show)]) {
      opened.addEventListener(part, (event) => {
        streamedMs = performance.now();
        if (part in show && part !== "bed") changedMs = streamedMs;
        take(part, JSON.parse(event.data));
      });
    }
  }

  async function poll() {
    const askedMs = performance.now();
    polling = true;
    const view = await request(`/api/view${query}`, { patienceMs: QUIET_MS })
      .then((answer) => (answer.ok ? answer.json() : null))
      .catch(() => null); // A lost connection shows as staleness.
    polling = false;
    if (!view || changedMs > askedMs) return; // The stream has said something newer.
    for (const part of ["time", ...Object.keys(show)]) take(part, view[part]);
    if (stream?.readyState === EventSource.CLOSED && !refused) restart();
  }

  function check() {
    if (document.hidden) return;
    const nowMs = performance.now();
    showStale(nowMs - heardMs > STALE_MS);
    if (!polling && (stream?.readyState === EventSource.CLOSED || nowMs - streamedMs > QUIET_MS)) poll();
    if (nowMs - streamedMs > STREAM_RETRY_MS) restart();
  }

  // A browser allows six connections to a server, so a hidden tab gives its stream up.
  function restart() {
    stream?.close();
    if (!document.hidden) openStream();
  }

  document.addEventListener("visibilitychange", restart);
  restart();
  setInterval(check, POLL_MS);
  return poll;
}
