// The panel that rises from the bottom of a phone's screen.

import { button, showDialog } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { change, holdTaps } from "./changes.js";

/** Shows a sheet, in place of any that is up. */
export function sheet(title, ...content) {
  closeSheet();
  const top = element("div.spread", element("h2.clipped", title), button("Close", closeSheet, "quiet"));
  const dialog = showDialog("sheet", title, element("div.card", top, content));
  dialog.addEventListener(
    "click",
    (event) => event.target === dialog && !document.body.classList.contains("busy") && closeSheet(),
  );
  holdTaps();
}

export function closeSheet() {
  document.querySelector("dialog.sheet")?.remove();
}

/** Sends a change, and closes the sheet that asked for it if it was made. Resolves to whether it was. */
export async function changeAndClose(url, body) {
  const made = await change(url, body);
  if (made) closeSheet();
  return made;
}
