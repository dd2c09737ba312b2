// For the parts of a page that the server does not stream.

import { pause } from "../shared/api.js";
import { fill } from "../shared/dom.js";

const drawn = new WeakMap();

/** Calls `show` again and again while the page is in view. `onLost` is told when the scoreboard does not answer. */
export async function keepUp(show, everyMs, onLost = (_error) => {}) {
  for (;;) {
    if (!document.hidden) await show().catch((error) => error.lost && onLost(error));
    await pause(everyMs);
  }
}

/** Redraws a part only when its data has changed, or a button could be replaced under a finger. */
export function redraw(part, from, content) {
  if (drawn.get(part) !== JSON.stringify(from)) fill(part, content());
  drawn.set(part, JSON.stringify(from));
}
