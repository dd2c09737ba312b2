// A television cannot scroll, so words are set smaller until they fit their box, and past a point are cut short.

import { find } from "../shared/dom.js";

const READABLE = 0.55;
const SMALLEST = 0.35;
const SPILL = 0.03; // Tall letters reach a little beyond their line.

function fit(box) {
  const fits = () =>
    box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight + Math.min(1, box.clientHeight * SPILL);
  let size = 1;
  box.classList.remove("cut");
  box.style.setProperty("--fit", size);
  while (!fits() && size > SMALLEST) {
    size -= 0.04;
    box.style.setProperty("--fit", size);
  }
  box.classList.toggle("cut", !fits());
  return size;
}

export function fitWords() {
  // A long ruling matters more than a QR code that nobody asked for.
  find("#last").classList.remove("crowded");
  const least = find("#last").matches(".doubtful") ? READABLE : SMALLEST;
  find("#last").classList.toggle("crowded", fit(find("#words")) < least);
  document.querySelectorAll(".fits").forEach(fit);
}

addEventListener("resize", fitWords);
document.fonts.addEventListener("loadingdone", fitWords);
