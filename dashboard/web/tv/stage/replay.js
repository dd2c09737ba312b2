// The TV's replay of the last stroke, in slow motion: on the recording for a paired screen, and otherwise as a drawing.

import { ask, pause } from "../../shared/api.js";
import { drawBoard, Layers, piecesAlong } from "../../shared/board.js";
import { element, shape } from "../../shared/dom.js";
import { Playback } from "../../shared/playback.js";

const [BEFORE_S, AFTER_S, RATE] = [0.5, 0.6, 0.4];
const PATIENCE_MS = 2500; // For the recording. After that the stroke is drawn.
const HOLD_MS = 1500;

/** Covers `container` with the last stroke, if the camera saw one. Resolves when it has been shown. */
export async function replayLastStroke(container) {
  const play = await ask("/replay/last").catch(() => ({}));
  if (!play.trails?.length) return;
  const source = play.source && (await playable(play));
  const video = element("video", { playsInline: true, muted: true });
  const svg = shape(source ? "svg.overlay" : "svg", { role: "img", "aria-label": "The last stroke" });
  const layers = new Layers(source ? svg : drawBoard(svg, play.base_lines));
  const cover = container.appendChild(element("div.last-stroke", source && video, svg, element("b", "Replay")));
  const playback = new Playback(video, () => {
    const sinceFlickS = playback.time - play.at_s;
    if (source) layers.showOver(video, play.pose, [], play.trails, sinceFlickS);
    else layers.show(piecesAlong(play.trails, sinceFlickS), play.trails, sinceFlickS);
  });
  playback.load({ source, zero_s: 0, from_s: source ? 0 : -BEFORE_S, to_s: play.at_s + play.lasts_s + AFTER_S });
  playback.rate = RATE;
  playback.seek(play.at_s - BEFORE_S);
  playback.play();
  await pause(((BEFORE_S + play.lasts_s + AFTER_S) / RATE) * 1000 + HOLD_MS);
  playback.pause();
  release(video);
  cover.remove();
}

/** Resolves to the recording's address, or to null: it may not be on disk yet, or be more than this screen can play. */
function playable({ source, at_s: flick, lasts_s: lasts }) {
  const [video, fresh] = [element("video", { preload: "metadata" }), `${source}?at=${Date.now()}`];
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
