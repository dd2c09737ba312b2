// Fits all the words on the scoreboard.

import { find } from "../shared/dom.js";
import { fit, READABLE, SMALLEST } from "./fit-box.js";

export function fitWords() {
  // A long ruling matters more than a QR code that nobody asked for.
  find("#last").classList.remove("crowded");
  const least = find("#last").matches(".doubtful") ? READABLE : SMALLEST;
  find("#last").classList.toggle("crowded", fit(find("#words")) < least);
  document.querySelectorAll(".fits").forEach(fit);
}
