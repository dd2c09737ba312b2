// A television cannot scroll, so words are set smaller until they fit their box, and past a point are cut short.

export const READABLE = 0.55;
export const SMALLEST = 0.35;
const SPILL = 0.03; // Tall letters reach a little beyond their line.

/** Sets the box's `--fit`, the share of its usual font size at which its words fit, and returns that. */
export function fit(box) {
  const fits = () =>
    box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight + Math.min(1, box.clientHeight * SPILL);
  let size = 1;
  box.style.setProperty("--fit", size);
  while (!fits() && size > SMALLEST) {
    size -= 0.04;
    box.style.setProperty("--fit", size);
  }
  return size;
}
