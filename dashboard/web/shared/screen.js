// What a page knows of the screen that it is on, and asks of it.

/** A hall serves some of a table's pages, where nothing can be changed or replayed. */
export const inHall = "hall" in document.documentElement.dataset;

/** The name or number of the table that this page is about, if its address gives one. */
export const tableAsked = new URLSearchParams(location.search).get("table");

/**
 * Returns an address of this server, made to be about this page's table unless it names one.
 * @param {string} url
 */
export function atTable(url) {
  if (tableAsked === null || /[?&]table=/.test(url)) return url;
  return `${url}${url.includes("?") ? "&" : "?"}table=${encodeURIComponent(tableAsked)}`;
}

/**
 * Has the button switch full screen on and off, or hides it if the browser cannot.
 * @param {HTMLElement} button
 */
export function offerFullScreen(button) {
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}

/** Keeps the screen on where the browser allows it, which is on the scoreboard's computer or over HTTPS. */
export function stayAwake() {
  const hold = () => !document.hidden && navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", hold); // The browser lets go whenever the page is hidden.
  hold();
}

/**
 * Returns the key that was pressed, a letter in lower case; or null if it is one of the browser's own short cuts.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return null;
  return key.length === 1 ? key.toLowerCase() : key;
}
