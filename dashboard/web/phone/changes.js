// Sends a change so that it counts once, in spite of a double tap or a lost answer.

import { newKey, pause, send } from "../shared/api.js";
import { showError } from "./toast.js";

const TRIES = 3;
const DOUBLE_TAP_MS = 450;

let holds = 0;

/** Stops every button taking a tap until `work` is done, and while a tap could be the second half of a double one. */
export async function holdTaps(work = null) {
  holds += 1;
  document.body.classList.add("busy");
  await Promise.allSettled([work, pause(DOUBLE_TAP_MS)]);
  holds -= 1;
  document.body.classList.toggle("busy", holds > 0);
}

/** Sends a change, again if the answer is lost. Resolves to whether it was made. */
export function change(url, body) {
  if (holds) return Promise.resolve(false);
  const key = newKey();
  const attempt = (left) =>
    send(url, { ...body, key }).catch((error) => (error.lost && left ? attempt(left - 1) : Promise.reject(error)));
  const made = attempt(TRIES - 1)
    .then(() => true, showError)
    .then(Boolean);
  holdTaps(made.then(() => dispatchEvent(new Event("changed"))));
  return made;
}
