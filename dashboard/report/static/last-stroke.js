// The TV's replay of the last stroke, in slow motion: on the recording for a paired screen, and otherwise as a drawing.
import { bareBoard, Layers, piecesAlong, showOver } from "./board.js";
import { figure, make } from "./making.js";
import { Projector } from "./projector.js";

const [BEFORE_S, AFTER_S, RATE] = [0.5, 0.6, 0.4];
const PATIENCE_MS = 2500; // For the recording. After that the stroke is drawn.
const HOLD_MS = 1500;

const styled = Promise.all(["board.css", "last-stroke.css"].map((name) => new Promise((done) =>
  document.head.append(make("link", { rel: "stylesheet", href: new URL(name, import.meta.url), load: done, error: done })))));
let endLast = () => {};

// Covers `container` until the stroke has been shown. Resolves to false if the camera saw no stroke to show.
export async function replayLastStroke(container = document.body) {
  const play = await fetch("/report/last").then((answer) => answer.json()).catch(() => ({}));
  if (!play.trails?.length) return false;
  const [source] = await Promise.all([play.source && playable(play), styled]);
  endLast();
  const [video, svg] = [Object.assign(make("video", { playsinline: "" }), { muted: true }), figure("svg", { role: "img", "aria-label": "The last stroke" })];
  svg.classList.toggle("overlay", Boolean(source));
  const layers = new Layers(source ? svg : bareBoard(svg, play.base_lines));
  const cover = make("div", { class: "last-stroke" }, source && video, svg, make("b", {}, "Replay"));
  container.append(cover);
  return new Promise((done) => {
    const reel = { source, zero_s: 0, from_s: source ? 0 : -BEFORE_S, to_s: play.at_s + play.lasts_s + AFTER_S };
    const projector = new Projector(video, () => {
      const sinceFlick = projector.time - play.at_s;
      if (source) showOver(svg, layers, video, play.pose, [], play.trails, sinceFlick);
      else layers.show(piecesAlong(play.trails, sinceFlick), play.trails, sinceFlick);
    });
    const timer = setTimeout(() => endLast(), ((BEFORE_S + play.lasts_s + AFTER_S) / RATE) * 1000 + HOLD_MS);
    endLast = () => {
      endLast = () => {};
      clearTimeout(timer);
      projector.pause();
      release(video);
      cover.remove();
      done(true);
    };
    projector.load(reel);
    projector.rate = RATE;
    projector.seek(play.at_s - BEFORE_S);
    projector.play();
  });
}

// The recording may not have reached the disk yet, or be more than this screen can play.
function playable({ source, at_s: flick, lasts_s: lasts }) {
  const [video, fresh] = [make("video", { preload: "metadata" }), `${source}?at=${Date.now()}`];
  return new Promise((done) => {
    video.onloadedmetadata = () => done(video.duration > flick + lasts ? fresh : null);
    video.onerror = () => done(null);
    setTimeout(() => done(null), PATIENCE_MS);
    video.src = fresh;
  }).finally(() => release(video));
}

function release(video) {
  video.removeAttribute("src");
  video.load();
}
