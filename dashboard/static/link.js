// The link to the server: an event stream where there can be one, and polling where there cannot.

const POLL_MS = 1000;
const QUIET_MS = 3000; // Longer than the gap between heartbeats.
const STALE_MS = 6000;
const STREAM_RETRY_MS = 10000;

/** Calls `show[part](value)` with each part of the page as it changes, and `showStale(bool)` as the link comes and goes. */
export function follow(show, showStale) {
  const shown = {};
  let stream = null;
  let heardMs = performance.now();
  let streamedMs = 0;
  let polling = false;

  function heard() {
    heardMs = performance.now();
    showStale(false);
  }

  function take(part, value) {
    const text = JSON.stringify(value);
    if (text !== shown[part]) show[part](value);
    shown[part] = text;
  }

  function openStream() {
    stream = new EventSource("page/events");
    streamedMs = performance.now();
    stream.onerror = () => stream.close(); // `check` polls meanwhile, and opens another in its own time.
    for (const name of [...Object.keys(show), "heartbeat"]) {
      stream.addEventListener(name, (event) => {
        heard();
        streamedMs = heardMs;
        if (name in show) take(name, JSON.parse(event.data));
      });
    }
  }

  async function poll() {
    const askedMs = performance.now();
    polling = true;
    const parts = await fetch("page/now", { signal: AbortSignal.timeout(QUIET_MS) })
      .then((answer) => (answer.ok ? answer.json() : null))
      .catch(() => null); // A lost link shows as staleness.
    polling = false;
    if (!parts || heardMs > askedMs) return; // The stream has said something newer.
    heard();
    for (const part of Object.keys(show)) take(part, parts[part]);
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
}
