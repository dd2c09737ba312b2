// The shot clock and the game's clock. They are only shown: neither changes the score.

import { find, write } from "../shared/dom.js";
import { serverTime } from "../shared/updates.js";

let clocks = {};
let heldS = null;

function draw() {
  const face = find("#shot-clock");
  const leftS = Math.min(clocks.shot_seconds, Math.max(0, clocks.shot_ends - (heldS ?? serverTime())));
  write(face, clocks.shot_ends ? Math.ceil(leftS) : null);
  face.style.setProperty("--left", String(leftS / clocks.shot_seconds));
  face.classList.toggle("out", leftS === 0);
  const gameS = Math.ceil(clocks.game_ends - serverTime());
  const words = gameS > 0 ? `${Math.floor(gameS / 60)}:${String(gameS % 60).padStart(2, "0")} left` : "Time";
  write(find("#game-clock"), clocks.game_ends ? words : null);
}

export function showClocks(now) {
  clocks = now;
  draw();
}

/** The shot clock stands still once the stroke has been played. */
export function holdShotClock(held) {
  heldS = held ? (heldS ?? serverTime()) : null;
}

setInterval(() => (clocks.shot_ends || clocks.game_ends) && draw(), 200);
