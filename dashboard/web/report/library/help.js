// For a video in which no board was found: a person shows when play begins, and if need be where the pockets are.

import { pocketRings } from "../../phone/rings.js";
import { closeSheet, sheet } from "../../phone/sheet.js";
import { showError } from "../../phone/toast.js";
import { pictureIn, request, send } from "../../shared/api.js";
import { button, tick } from "../../shared/controls.js";
import { element, write } from "../../shared/dom.js";

const UNKNOWN_LENGTH_S = 3 * 3600;
const PATIENCE_MS = 60000; // A video with no index is read up to that time.

/** Returns the seconds in "1:12:30" or "12:30". A number alone is minutes. */
export function secondsIn(typed) {
  const parts = typed.split(/[:.]/).map(Number);
  return (parts.length > 1 ? parts : [parts[0], 0]).reduce((sum, part) => 60 * sum + part);
}

const inMinutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export function showTheBoard({ id }, done) {
  const image = element("img", { alt: "The video at that time", draggable: false });
  const picture = element("div.ringed.unmarked", image);
  const rings = pocketRings(image, () => {});
  const [when, slider] = [element("span"), element("input", { type: "range", min: "0", max: "0", value: "0" })];
  let [size, shownS, asking] = [null, null, false];

  async function showPicture() {
    write(when, `Play begins at ${inMinutes(slider.valueAsNumber)}`);
    if (asking || shownS === slider.valueAsNumber) return;
    [asking, shownS] = [true, slider.valueAsNumber];
    try {
      const answer = await request(`videos/${id}/picture.jpg?at=${shownS}`, { patienceMs: PATIENCE_MS });
      if (!answer.ok) throw new Error((await answer.json()).error);
      size = answer.headers.get("Video-Size").split(",").map(Number);
      if (!shownS)
        slider.max = String(Math.floor((Number(answer.headers.get("Video-Length")) || UNKNOWN_LENGTH_S) - 1));
      await pictureIn(answer, image);
    } catch (error) {
      showError(error);
    }
    asking = false;
    showPicture();
  }

  function score() {
    const pockets = size && !picture.matches(".unmarked") ? rings.inPixels(size) : null;
    send(`videos/${id}/help`, { start_s: slider.valueAsNumber, pockets }).then(closeSheet).then(done, showError);
  }

  slider.oninput = showPicture;
  sheet(
    "Show it the board",
    picture,
    element("label.field", when, slider),
    element(
      "div.choices",
      tick("Mark the pockets by hand", false, (on) => picture.classList.toggle("unmarked", !on)),
    ),
    element(
      "p.quiet",
      "Slide to just before the first break. If the board is still not found, drag a ring onto each pocket.",
    ),
    button("Score it from here", score, "primary"),
  );
  showPicture();
}
