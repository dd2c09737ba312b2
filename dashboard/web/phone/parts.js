// The cards, forms and rows that the phone's pages are made of.

import { button, submitting } from "../shared/controls.js";
import { element } from "../shared/dom.js";
import { sheet } from "./sheet.js";

export const card = (title, ...content) =>
  element("section.card", { "aria-label": title }, element("h2", title), content);

/** Returns a form whose one button has these words. */
export const form = (content, words, submit) =>
  element("form.stack", { onsubmit: submitting(submit) }, content, element("button.primary", words));

/** Returns a row of a list: a name that may wrap, a remark under it, and what can be done. */
export const listRow = (words, remark, ...tools) =>
  element("li.spread.listed", element("p", element("bdi", words), remark && element("small", remark)), tools);

/** Returns a button for a row, which a screen reader tells apart from the other rows' by its `subject`. */
export function rowButton(words, subject, onclick, kind = "") {
  const made = button(words, onclick, kind);
  made.setAttribute("aria-label", `${words}: ${subject}`);
  return made;
}

/** Asks before something is done. `why` says what will follow. */
export const confirmFirst = (title, why, words, act) => sheet(title, element("p", why), button(words, act, "primary"));
