// The page of a phone that is the table's camera. It sends the pictures, and shows what the scoreboard finds in them.

import { ask } from "../../shared/api.js";
import { fill, find, shape, write } from "../../shared/dom.js";
import { stayAwake } from "../../shared/screen.js";
import { batteryWords, findingList } from "../equipment.js";
import { pairedAsCamera } from "../pairing.js";
import { keepUp, redraw } from "../polling.js";
import { capture } from "./capture.js";
import { lens } from "./lens.js";
import { sender } from "./sender.js";

const [AIMING_MS, AIMED_MS] = [500, 2000]; // Each look costs the computer a little.
const COUNT_MS = 2000;
const VERDICTS = { good: "The view is good", fair: "The view could be better", bad: "Aim the camera" };

/** @type {[HTMLVideoElement, SVGElement, HTMLButtonElement]} */
const [video, drawing, again] = [find("video"), find("svg"), find("#again")];
const troubles = { camera: null, link: null };
const sent = [];
let [battery, steps, grade, lookedMs, keepLens] = [null, 0, "bad", 0, null];

function showTrouble(which, words, retry = null) {
  troubles[which] = words && { words, retry };
  const first = troubles.camera || troubles.link;
  write(find("#trouble"), first?.words);
  Object.assign(again, { hidden: !first?.retry, onclick: first?.retry });
}

function drawBoard({ size, board }) {
  if (size) drawing.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  const circle = (kind, [cx, cy], r) => shape(`circle.${kind}`, { cx, cy, r });
  const kind = grade === "good" ? "" : "unwell";
  fill(
    drawing,
    board && [
      shape(`polygon.${kind}`, { points: board.pockets.join(" ") }),
      board.pockets.map((at) => circle(kind, at, board.pocket_radius)),
      board.pieces.map((piece) => circle(piece.kind, piece.at, piece.radius)),
    ],
  );
}

async function showAim() {
  if (grade === "good" && performance.now() - lookedMs < AIMED_MS) return;
  lookedMs = performance.now();
  const idle = { size: null, board: null, findings: [], table: "" };
  const aim = troubles.camera || troubles.link ? idle : await ask("/api/camera/aim");
  grade = aim.findings[0]?.grade ?? "bad";
  const verdict = aim.size ? VERDICTS[grade] : "Camera";
  write(Object.assign(find("#verdict"), { className: grade }), aim.table ? `${aim.table}: ${verdict}` : verdict);
  const wanting = aim.findings.filter((finding) => finding.grade !== "good");
  redraw(find("#advice"), wanting, () => wanting.length > 0 && findingList(wanting));
  drawBoard(aim);
  if (aim.size && keepLens) write(find("#lens"), await keepLens(Boolean(aim.board)));
}

function showSending() {
  while (sent[0]?.atMs < performance.now() - COUNT_MS) sent.shift();
  const rate = Math.round((1000 * sent.reduce((sum, { frames }) => sum + frames, 0)) / COUNT_MS);
  const poor = steps > 0 ? " The Wi-Fi is slow, so they are less sharp." : "";
  write(find("#sending"), rate ? `Sending ${rate} pictures a second.${poor}` : "No pictures are being sent.");
  const power = battery && batteryNow();
  write(find("#battery"), power && `Battery: ${batteryWords(power)}.${power.charging ? "" : " Plug the phone in."}`);
}

const batteryNow = () => battery && { percent: Math.round(battery.level * 100), charging: battery.charging };

pairedAsCamera().then(() => {
  find("main").hidden = false;
  stayAwake();
  const sleeps = navigator.wakeLock ? "" : " This browser cannot keep the screen on: set Auto-Lock to Never.";
  write(find("#awake"), `Leave this page open, and stand the phone where it cannot move.${sleeps}`);
  /** @type {any} */ (navigator).getBattery?.().then((found) => {
    battery = found;
  });
  const link = sender(video, batteryNow, ({ error, frames, step }) => {
    if (error?.status === 403) location.reload();
    if (!error) sent.push({ atMs: performance.now(), frames });
    steps = step;
    const words = error?.lost ? "The scoreboard does not answer. Trying again…" : error?.message;
    showTrouble("link", words, error?.status === 410 && link.takeOver);
  });
  const reopen = capture(video, link.add, ({ track, trouble, refused }) => {
    keepLens = track && lens(video, track);
    showTrouble("camera", trouble, refused && (() => reopen()));
  });
  keepUp(showAim, AIMING_MS);
  setInterval(showSending, COUNT_MS / 4);
});
