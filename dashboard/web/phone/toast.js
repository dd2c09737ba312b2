// Short messages that come and go at the top of the screen.

import { element } from "../shared/dom.js";

const TOAST_MS = 6000;

export const dismissToast = () => document.querySelector(".toast")?.remove();

export function toast(words, kind = "news") {
  dismissToast();
  const shown = element(`p.toast.${kind}`, { role: "alert", onclick: () => shown.remove() }, words);
  (document.querySelector("dialog[open]") ?? document.body).append(shown);
  setTimeout(() => shown.remove(), kind === "news" ? TOAST_MS / 2 : TOAST_MS);
}

export const showError = (error) => toast(error.message, "trouble");
