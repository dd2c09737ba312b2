// The card that offers to save a corrected stroke as a file.

import { ask } from "../shared/api.js";
import { button } from "../shared/controls.js";
import { element, find, write } from "../shared/dom.js";
import { lastOf } from "../shared/lists.js";
import { atTable } from "../shared/screen.js";
import { correctionWords } from "./equipment.js";
import { redraw } from "./polling.js";

const answered = new Set();

export function showWrongCall(offers) {
  const offer = lastOf(offers.filter(({ id }) => !answered.has(id)));
  const done = () => {
    answered.add(offer.id);
    setTimeout(showWrongCall, 0, offers); // After the link has been followed.
  };
  find("#wrong-call").hidden = !offer;
  redraw(find("#wrong-call"), offer, () => {
    if (!offer) return [];
    const count = element("p.quiet");
    ask("/api/equipment/corrections").then(
      (counted) => write(count, correctionWords(counted)),
      () => {},
    );
    const href = atTable(`/api/wrong-calls/${offer.id}.zip`);
    return [
      element("h2", "Save that wrong call?"),
      element("p", offer.words),
      element(
        "p.quiet",
        "A small file with a clip of the board helps to mend the camera. It has no names, and goes only to this phone.",
      ),
      element(
        "div.grid",
        element("a.button", { href, download: "", onclick: done }, "Save the file"),
        button("No thanks", done, "quiet"),
      ),
      count,
    ];
  });
}
