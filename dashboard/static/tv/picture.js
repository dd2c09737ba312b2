// The camera's picture, fetched one at a time for as long as it is on the screen.

import { find } from "../dom.js";

const PATIENCE_MS = 5000;
const RETRY_MS = 1000;

const [figure, canvas] = [find("#picture"), find("#picture canvas")];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
let shown = null;
let wanted = false;
let fetching = false;

// It fills its panel as far as it can without cutting the board.
function draw() {
  figure.classList.toggle("blank", !shown);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((px) => Math.round(px * Math.min(devicePixelRatio, 2)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  if (!shown) return;
  const { bitmap, box: [left, top, right, bottom] } = shown;
  const [across, down] = [width / bitmap.width, height / bitmap.height];
  const scale = Math.min(Math.max(across, down), across / (right - left), down / (bottom - top));
  const [wide, high] = [scale * bitmap.width, scale * bitmap.height];
  const start = (room, size, middle) => (size < room ? (room - size) / 2 : Math.min(0, Math.max(room - size, room / 2 - middle * size)));
  context.drawImage(bitmap, start(width, wide, (left + right) / 2), start(height, high, (top + bottom) / 2), wide, high);
}

function show(picture) {
  shown?.bitmap.close();
  shown = picture;
  draw();
}

async function fetchNext() {
  const answer = await fetch(`/api/equipment/live.jpg?after=${shown?.number ?? ""}`, { signal: AbortSignal.timeout?.(PATIENCE_MS) });
  if (answer.status === 401) dispatchEvent(new Event("unpaired"));
  if (answer.status === 200) {
    const bitmap = await createImageBitmap(await answer.blob());
    if (wanted) show({ bitmap, number: answer.headers.get("Picture-Number"), box: answer.headers.get("Board-Box").split(",").map(Number) });
  }
  await pause(answer.ok ? answer.headers.get("Retry-After") * 1000 : RETRY_MS);
}

export async function showPicture(on) {
  wanted = on;
  if (!wanted && shown) show(null);
  if (fetching) return;
  fetching = true;
  while (wanted) {
    await fetchNext().catch(() => pause(RETRY_MS)); // A lost link shows as staleness.
    if (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
  }
  fetching = false;
}

new ResizeObserver(draw).observe(canvas);
