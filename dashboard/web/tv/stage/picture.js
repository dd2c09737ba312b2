// The camera's picture, fetched one at a time for as long as it is on the screen.

import { pause, pictureIn, request } from "../../shared/api.js";
import { find } from "../../shared/dom.js";

const PATIENCE_MS = 5000;
const RETRY_MS = 1000;

const figure = find("#picture");
/** @type {HTMLCanvasElement} */
const canvas = find("#picture canvas");
let shown = null;
let wanted = false;
let fetching = false;

// It fills its panel as far as it can without cutting the board.
function draw() {
  figure.classList.toggle("blank", !shown);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((px) =>
    Math.round(px * Math.min(devicePixelRatio, 2)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  if (!shown) return;
  const {
    image,
    box: [left, top, right, bottom],
  } = shown;
  const [across, down] = [width / image.width, height / image.height];
  const scale = Math.min(Math.max(across, down), across / (right - left), down / (bottom - top));
  const [wide, high] = [scale * image.width, scale * image.height];
  const start = (room, size, middle) =>
    size < room ? (room - size) / 2 : Math.min(0, Math.max(room - size, room / 2 - middle * size));
  context.drawImage(image, start(width, wide, (left + right) / 2), start(height, high, (top + bottom) / 2), wide, high);
}

function show(picture) {
  shown = picture;
  draw();
}

async function fetchNext() {
  const answer = await request(`/api/equipment/live.jpg?after=${shown?.number ?? ""}`, { patienceMs: PATIENCE_MS });
  if (answer.status === 200) {
    const image = await pictureIn(answer);
    if (wanted)
      show({
        image,
        number: answer.headers.get("Picture-Number"),
        box: answer.headers.get("Board-Box").split(",").map(Number),
      });
  }
  await pause(answer.ok ? Number(answer.headers.get("Retry-After")) * 1000 : RETRY_MS);
}

export async function showPicture(on) {
  wanted = on;
  if (!wanted && shown) show(null);
  if (fetching) return;
  fetching = true;
  while (wanted) {
    await fetchNext().catch(() => pause(RETRY_MS)); // A lost connection shows as staleness.
    if (document.hidden)
      await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
  }
  fetching = false;
}

new ResizeObserver(draw).observe(canvas);
