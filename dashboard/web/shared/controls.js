// Buttons, the fields of forms, and dialogs. controls.css styles them.

import dialogPolyfill from "dialog-polyfill";
import { element, fill } from "./dom.js";

/** @import { Content } from "./dom.js" */

/**
 * @param {Content} words
 * @param {() => unknown} onclick
 */
export const button = (words, onclick, kind = "") => element(`button.${kind}`, { type: "button", onclick }, words);

/**
 * Enables or disables a button, and returns it.
 * @param {HTMLButtonElement} made
 * @param {unknown} on
 */
export const enabled = (made, on) => Object.assign(made, { disabled: !on });

let groups = 0;

/**
 * Returns a row of radio buttons. The row's `value` is the chosen one's.
 * @template Value
 * @param {string} label
 * @param {(readonly [value: Value, words: string])[]} options
 * @param {Value} chosen
 * @param {(value: Value) => unknown} onchange
 */
export function choices(label, options, chosen, onchange = () => {}) {
  const row = Object.assign(element("div.choices", { role: "radiogroup", "aria-label": label }), { value: chosen });
  groups += 1;
  const name = `choices-${groups}`;
  const radios = options.map(([value, words]) => {
    const choose = () => {
      row.value = value;
      onchange(value);
    };
    return choice(words, { type: "radio", name, checked: value === chosen, onchange: choose });
  });
  return fill(row, radios);
}

/**
 * Returns the options of a row of numbers, both ends included.
 * @type {(from: number, to: number) => [number, string][]}
 */
export const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => [from + n, String(from + n)]);

/**
 * Returns a tick box for a row of class "choices".
 * @param {string} words
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onchange
 */
export function tick(words, checked, onchange) {
  const changed = (/** @type {{ target: HTMLInputElement }} */ { target }) => onchange(target.checked);
  return choice(words, { type: "checkbox", checked, onchange: changed });
}

/** @type {(words: string, input: object) => HTMLElement} */
const choice = (words, input) => element("label", element("input", input), element("span.clipped", words));

/**
 * Fills a drop-down list, and returns it.
 * @param {string[][]} options Each is a value and its words.
 * @param {string} chosen
 */
export function dropDown(options, chosen, select = element("select")) {
  fill(
    select,
    options.map(([value, words]) => element("option", { value }, words)),
  );
  return Object.assign(select, { value: chosen });
}

/** Returns a box for a player's name. */
export const nameBox = (value = "") =>
  element("input", {
    value,
    maxLength: 100,
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "words",
    spellcheck: false,
    placeholder: "Name",
  });

/**
 * Returns a control under its label.
 * @param {string} words
 * @param {HTMLElement} control
 */
export const field = (words, control) =>
  element(control.matches("input, select, textarea") ? "label.field" : "div.field", element("small", words), control);

/**
 * Returns a form's `onsubmit`, which calls `act` in place of leaving the page.
 * @type {(act: () => unknown) => (event: Event) => void}
 */
export const submitting = (act) => (event) => {
  event.preventDefault();
  act();
};

/**
 * Shows a modal dialog, which leaves the page when it is closed.
 * @param {string} kind Its class.
 * @param {string} title
 * @param {Content} content
 */
export function showDialog(kind, title, content) {
  const dialog = document.body.appendChild(element(`dialog.${kind}`, { "aria-label": title }, content));
  dialogPolyfill.registerDialog(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  return dialog;
}
